"""Builds vertex-coloured Blender meshes from simple solids.

Every coordinate is glTF's: metres, y up, front +z. They become Blender's only in `Mesh.build`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import bmesh
import bpy
from mathutils import Euler, Matrix, Vector, noise

Triple = tuple[float, float, float]
Outline = Sequence[tuple[float, float]]
# A colour such as "#ff8800", or a function from a vertex's position to its linear colour.
Paint = str | Callable[[Vector], Vector]

TO_BLENDER = Matrix.Rotation(math.pi / 2, 4, "X")
IDENTITY = Matrix.Identity(4)
CREASE = math.radians(62)


def linear(color: str) -> Vector:
    channels = [byte / 255 for byte in bytes.fromhex(color[1:])]
    return Vector([c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels])


def ramp(low: str, high: str, bottom: float, top: float, mottle: float = 0) -> Paint:
    """A blend from one colour to another between two heights, disturbed by `mottle`."""

    def paint(point: Vector) -> Vector:
        share = (point.y - bottom) / (top - bottom) + mottle * noise.noise(point * 4.3)
        return linear(low).lerp(linear(high), min(max(share, 0), 1))

    return paint


def at(x: float, y: float, z: float, turn: Triple = (0, 0, 0), scale: Triple = (1, 1, 1)) -> Matrix:
    return Matrix.LocRotScale(Vector((x, y, z)), Euler(turn), Vector(scale))


@dataclass(frozen=True)
class Finish:
    """A material. Its base colour is white, so that vertex colours or `image` show."""

    name: str = "matte"
    roughness: float = 0.85
    metal: float = 0
    emission: str = "#000000"
    color: str = "#ffffff"
    image: str = ""

    def material(self) -> bpy.types.Material:
        if self.name in bpy.data.materials:
            return bpy.data.materials[self.name]
        material = bpy.data.materials.new(self.name)
        material.use_nodes = True
        material.use_backface_culling = True
        tree = material.node_tree
        inputs = tree.nodes["Principled BSDF"].inputs
        inputs["Base Color"].default_value = (*linear(self.color), 1)
        inputs["Roughness"].default_value = self.roughness
        inputs["Metallic"].default_value = self.metal
        inputs["Emission"].default_value = (*linear(self.emission), 1)
        if self.image:
            texture = tree.nodes.new("ShaderNodeTexImage")
            texture.image = bpy.data.images[self.image]
            tree.links.new(texture.outputs["Color"], inputs["Base Color"])
        return material


MATTE = Finish()


@dataclass
class Mesh:
    """Collects solids. Each takes the `finish`, `bone` and `frame` of the time it is added."""

    finish: Finish = MATTE
    bone: str = ""
    frame: Matrix = field(default_factory=IDENTITY.copy)
    points: list[Vector] = field(default_factory=list)
    colors: list[Vector] = field(default_factory=list)
    bones: list[str] = field(default_factory=list)
    faces: list[tuple[list[int], Finish, bool]] = field(default_factory=list)

    def add(self, solid: bmesh.types.BMesh, paint: Paint, place: Matrix, smooth: bool) -> None:
        solid.transform(self.frame @ place)
        bmesh.ops.recalc_face_normals(solid, faces=solid.faces)
        solid.verts.index_update()
        first = len(self.points)
        for vertex in solid.verts:
            self.points.append(vertex.co.copy())
            self.colors.append(linear(paint) if isinstance(paint, str) else paint(vertex.co))
            self.bones.append(self.bone)
        for face in solid.faces:
            self.faces.append(([first + v.index for v in face.verts], self.finish, smooth))
        solid.free()

    def box(self, size: Triple, paint: Paint, place: Matrix, bevel: float = 0) -> None:
        solid = bmesh.new()
        bmesh.ops.create_cube(solid, size=1, matrix=at(0, 0, 0, scale=size))
        if bevel:
            bmesh.ops.bevel(solid, geom=solid.edges, offset=bevel, segments=1, affect="EDGES")
        self.add(solid, paint, place, False)

    def ball(
        self, radius: float, paint: Paint, place: Matrix, detail: int = 2, lumps: float = 0
    ) -> None:
        solid = bmesh.new()
        bmesh.ops.create_icosphere(solid, subdivisions=detail, radius=radius)
        for vertex in solid.verts:
            vertex.co *= 1 + lumps * noise.noise(vertex.co * 2.2 / radius + place.translation * 7)
        self.add(solid, paint, place, True)

    def loft(
        self, rings: Sequence[Sequence[Vector]], paint: Paint, place: Matrix, smooth: bool = True
    ) -> None:
        """A closed skin over rings of equally many points."""
        solid = bmesh.new()
        rows = [[solid.verts.new(point) for point in ring] for ring in rings]
        for row, following in zip(rows, rows[1:]):
            for i in range(len(row)):
                solid.faces.new((row[i - 1], row[i], following[i], following[i - 1]))
        solid.faces.new(rows[0])
        solid.faces.new(rows[-1])
        self.add(solid, paint, place, smooth)

    def lathe(
        self, profile: Outline, paint: Paint, place: Matrix = IDENTITY, sides: int = 12
    ) -> None:
        """Turns (radius, height) pairs about y."""
        angles = [math.tau * (i + 0.5) / sides for i in range(sides)]
        rings = [
            [Vector((r * math.sin(a), y, r * math.cos(a))) for a in angles] for r, y in profile
        ]
        self.loft(rings, paint, place, sides > 4)

    def prism(self, outline: Outline, depth: float, paint: Paint, place: Matrix = IDENTITY) -> None:
        rings = [[Vector((x, y, z)) for x, y in outline] for z in (-depth / 2, depth / 2)]
        self.loft(rings, paint, place, False)

    def sheet(self, outline: Outline, color: str, place: Matrix) -> None:
        """A flat shape, wound anticlockwise, that shows from both sides."""
        for corners, z in ((outline, 0.002), (outline[::-1], -0.002)):
            first = len(self.points)
            self.points += [self.frame @ place @ Vector((x, y, z)) for x, y in corners]
            self.colors += [linear(color)] * len(corners)
            self.bones += [self.bone] * len(corners)
            self.faces.append((list(range(first, len(self.points))), self.finish, False))

    def tube(
        self, path: Sequence[Triple], radii: tuple[float, float], paint: Paint, sides: int = 6
    ) -> None:
        """A limb along `path`, tapering from the first radius to the second."""
        points = [Vector(point) for point in path]
        last = len(points) - 1
        across = (points[1] - points[0]).orthogonal()
        rings = []
        for i, point in enumerate(points):
            ahead = (points[min(i + 1, last)] - points[max(i - 1, 0)]).normalized()
            across = (across - across.project(ahead)).normalized()
            spoke = across * (radii[0] + (radii[1] - radii[0]) * i / last)
            turns = [Matrix.Rotation(math.tau * k / sides, 3, ahead) for k in range(sides)]
            rings.append([point + turn @ spoke for turn in turns])
        self.loft(rings, paint, IDENTITY)

    def build(self, name: str, pivot: Triple = (0, 0, 0)) -> bpy.types.Object:
        """Adds the mesh to the scene, as an object that turns about `pivot`."""
        data = bpy.data.meshes.new(name)
        points = [TO_BLENDER @ (point - Vector(pivot)) for point in self.points]
        data.from_pydata(points, [], [corners for corners, _, _ in self.faces])
        finishes = list(dict.fromkeys(finish for _, finish, _ in self.faces))
        for finish in finishes:
            data.materials.append(finish.material())
        for polygon, (_, finish, smooth) in zip(data.polygons, self.faces):
            polygon.material_index = finishes.index(finish)
            polygon.use_smooth = smooth
        data.use_auto_smooth = True
        data.auto_smooth_angle = CREASE
        # Blender 3.4's exporter scrambles colours that are stored on corners.
        layer = data.color_attributes.new("Color", "BYTE_COLOR", "POINT")
        data.color_attributes.render_color_index = 0
        for vertex, color in zip(layer.data, self.colors):
            vertex.color = (*color, 1)
        node = bpy.data.objects.new(name, data)
        node.location = TO_BLENDER @ Vector(pivot)
        for bone in filter(None, dict.fromkeys(self.bones)):
            members = [i for i, owner in enumerate(self.bones) if owner == bone]
            node.vertex_groups.new(name=bone).add(members, 1, "REPLACE")
        bpy.context.collection.objects.link(node)
        return node


def map_faces(node: bpy.types.Object, size: float) -> None:
    """Lays the whole texture over each side of a cube of `size` about the origin."""
    data = node.data
    layer = data.uv_layers.new()
    for polygon in data.polygons:
        facing = max(range(3), key=lambda axis: abs(polygon.normal[axis]))
        for loop in polygon.loop_indices:
            point = data.vertices[data.loops[loop].vertex_index].co
            layer.data[loop].uv = [point[axis] / size + 0.5 for axis in range(3) if axis != facing]
