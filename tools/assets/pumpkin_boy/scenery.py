"""Trees, graves, the cottage and the other things that only decorate."""

import math
import random

from mathutils import Vector

from tools.assets.pumpkin_boy.mesh import MATTE, Finish, Mesh, Paint, Triple, at, ramp
from tools.assets.pumpkin_boy.props import FOLIAGE, LEAF, STONES, gourd
from tools.assets.pumpkin_boy.rig import Key, animate_node

TIMBER = "#54362a"
MOSS = "#5c7f3c"


def heading(lowest: float) -> Vector:
    """A random direction whose y is at least `lowest`."""
    y, angle = random.uniform(lowest, 1), random.uniform(0, math.tau)
    return Vector(
        (math.sqrt(1 - y * y) * math.cos(angle), y, math.sqrt(1 - y * y) * math.sin(angle))
    )


def clump(mesh: Mesh, pos: Triple, radius: float, dark: str, light: str, leaves: int) -> None:
    paint = ramp(dark, light, pos[1] - radius * 0.6, pos[1] + radius * 0.8, 0.5)
    mesh.ball(radius, paint, at(*pos, scale=(1, 0.85, 1)), 2, 0.25)
    size = 0.1 + radius * 0.36
    for i in range(leaves):
        # Leaves spiral down by the golden angle and hang like shingles.
        down, around = math.acos(1 - 1.2 * (i + 0.5) / leaves), i * 2.4 + pos[0]
        way = Vector((math.sin(around), 0, math.cos(around))) * math.sin(down)
        way.y = 0.86 * math.cos(down)
        place = at(*(Vector(pos) + way * radius * 1.05), (down - 2, around, 0), (size,) * 3)
        twist = at(0, 0, 0, (0, 0, math.pi + random.uniform(-0.5, 0.5)))
        mesh.sheet(LEAF, light if i % 7 else FOLIAGE[1], place @ twist)


def roots(mesh: Mesh, bark: Paint) -> None:
    for i in range(5):
        x, z = math.cos(i * 1.26), math.sin(i * 1.26)
        path = [(0.08 * x, 0.45, 0.08 * z), (0.22 * x, 0.13, 0.22 * z), (0.5 * x, 0, 0.5 * z)]
        mesh.tube(path, (0.14, 0.04), bark)


def tree() -> None:
    bark = ramp("#46302c", "#7d5238", 0, 2, 0.4)
    trunk = Mesh()
    trunk.tube([(0, 0, 0), (0.05, 0.7, 0), (-0.06, 1.4, 0), (0, 2.6, 0)], (0.25, 0.12), bark, 8)
    roots(trunk, bark)
    crown = Mesh()
    shades = (("#7c1f2b", "#dc5230"), ("#a8401f", "#f09a30"), ("#b0561c", "#f7bd45"))
    for i in range(6):
        x, y, z = 0.85 * math.cos(i * 1.05), 2.25 + 0.3 * (i % 2), 0.85 * math.sin(i * 1.05)
        trunk.tube([(-0.04, 1.3, 0), (x * 0.6, 1.7, z * 0.6), (x, y, z)], (0.09, 0.04), bark)
        clump(crown, (x, y, z), random.uniform(0.6, 0.72), *shades[i % 2], 16)
    for i in range(3):
        pos = (0.5 * math.cos(i * 2.1), 3.0, 0.5 * math.sin(i * 2.1))
        clump(crown, pos, 0.66, *shades[1 + i % 2], 16)
    clump(crown, (0, 3.48, 0), 0.56, *shades[2], 16)
    trunk.build("trunk")

    def sway(share: float) -> Key:
        return Key((0.02 * math.sin(2 * math.tau * share), 0, 0.04 * math.sin(math.tau * share)))

    animate_node(crown.build("crown", (0, 1.4, 0)), "sway", 4, sway)


def dead_tree() -> None:
    mesh = Mesh()
    bark = ramp("#3d3348", "#7d7090", 0, 3, 0.3)

    def grow(start: Vector, way: Vector, length: float, radius: float, forks: int) -> None:
        path = [start]
        for _ in range(3):
            way = (way + heading(-0.4) * 0.38).normalized()
            path.append(path[-1] + way * length / 3)
        mesh.tube(
            [point[:] for point in path],
            (radius, radius * (0.6 if forks else 0.1)),
            bark,
            5 if forks < 3 else 8,
        )
        twist = random.uniform(0, math.tau)
        for i in range(forks):
            angle = twist + i * math.tau / forks
            aside = (way + Vector((math.cos(angle), -0.1, math.sin(angle))) * 1.2).normalized()
            grow(
                path[3 - i % 2],
                aside,
                length * 0.68,
                radius * 0.56,
                forks - 1 - i % 2 * (forks > 2),
            )

    grow(Vector((0, -0.08, 0)), Vector((0, 1, 0)), 1.5, 0.24, 4)
    roots(mesh, bark)
    mesh.build("dead_tree")


def grave() -> None:
    mesh = Mesh()
    stone = ramp("#587050", "#a6a2bb", 0, 0.5, 0.6)
    mesh.box((0.72, 0.13, 0.34), stone, at(0, 0.065, 0), 0.03)
    for x, z in ((-0.3, 0.14), (0.33, 0.05), (-0.18, 0.2)):
        mesh.ball(0.1, MOSS, at(x, 0.04, z, scale=(1.2, 0.8, 1)), 2, 0.3)
    mesh.frame = at(0, 0.08, 0, (-0.07, 0, 0.05))
    dome = [(math.cos(i * math.pi / 8), math.sin(i * math.pi / 8)) for i in range(9)]
    rings = [
        [Vector((x, y, z)) for x, y in [(-r, 0), (r, 0), *((r * c, 0.55 + r * s) for c, s in dome)]]
        for r, z in ((0.245, -0.08), (0.27, -0.055), (0.27, 0.055), (0.245, 0.08))
    ]
    mesh.loft(rings, stone, at(0, 0, 0), False)
    for width, height, y in (
        (0.05, 0.26, 0.57),
        (0.19, 0.05, 0.61),
        (0.3, 0.025, 0.34),
        (0.2, 0.025, 0.27),
    ):
        mesh.box((width, height, 0.166), "#57536f", at(0, y, 0))
    mesh.build("grave")


def fence() -> None:
    mesh = Mesh()
    wood = ramp("#5e4638", "#b89872", 0, 0.8, 0.4)
    for y in (0.24, 0.56):
        mesh.box((1, 0.08, 0.045), wood, at(0, y, -0.035), 0.008)
    for x in (-0.375, -0.125, 0.125, 0.375):
        top = random.uniform(0.76, 0.9)
        picket = [(-0.07, 0), (0.07, 0), (0.075, top - 0.11), (0, top), (-0.075, top - 0.11)]
        mesh.prism(picket, 0.04, wood, at(x, 0, 0.005, (0, 0, random.uniform(-0.06, 0.06))))
    mesh.build("fence")


def bush() -> None:
    mesh = Mesh()
    for pos, radius in (((0, 0.36, 0), 0.42), ((0.33, 0.22, 0.1), 0.3), ((-0.3, 0.22, 0.13), 0.31)):
        clump(mesh, pos, radius, "#24452f", "#6f9440", 14)
        for _ in range(4):
            berry = Vector(pos) + heading(0.1) * Vector((1, 0.87, 1)) * radius
            mesh.ball(0.035, "#e5473f", at(*berry), 1)
    mesh.build("bush")


def mushrooms() -> None:
    mesh = Mesh()
    for x, z, size, lean in ((0, 0, 1, 0.08), (0.2, 0.1, 0.65, -0.3), (-0.15, 0.13, 0.5, 0.35)):
        mesh.frame = at(x, 0, z, (0, 0, lean), (size, size, size))
        mesh.finish = Finish("stalk", emission="#39463c")
        mesh.lathe([(0.05, 0), (0.055, 0.06), (0.032, 0.26)], "#e8dfc4", sides=8)
        mesh.finish = Finish("cap", 0.5, emission="#1f7d72")
        cap = [(0.15, 0.23), (0.165, 0.255), (0.135, 0.32), (0.075, 0.365), (0.01, 0.378)]
        mesh.lathe(cap, ramp("#2f7f8c", "#63c9ac", 0.1, 0.38))
        mesh.finish = Finish("spot", emission="#b6e8c0")
        for i in range(5):
            radius, y = (0.125, 0.32) if i % 2 else (0.07, 0.36)
            mesh.ball(
                0.02, "#808070", at(radius * math.cos(i * 1.3), y, radius * math.sin(i * 1.3)), 1
            )
    mesh.build("mushrooms")


def hay() -> None:
    mesh = Mesh()
    straw = ramp("#a5762c", "#ecc563", 0, 0.55, 0.5)
    for i in range(7):
        size = (0.17, random.uniform(0.53, 0.57), random.uniform(0.6, 0.65))
        mesh.box(size, straw, at((i - 3) * 0.138, size[1] / 2, 0), 0.045)
    for x in (-0.21, 0.21):
        mesh.box((0.035, 0.58, 0.66), "#8a3b26", at(x, 0.29, 0), 0.012)
    for _ in range(24):
        turn = (random.uniform(0.9, 1.5), random.uniform(0, math.tau), 0)
        pos = (random.uniform(-0.46, 0.46), random.choice((0, 0.55)), random.uniform(-0.3, 0.3))
        mesh.sheet([(-0.012, 0), (0.012, 0), (0, 0.24)], "#f7dc8a", at(*pos, turn))
    mesh.build("hay")


def window(mesh: Mesh, x: float, y: float, z: float, size: float) -> None:
    mesh.box((size + 0.16, size + 0.16, 0.08), TIMBER, at(x, y, z))
    mesh.box((0.05, size, 0.14), TIMBER, at(x, y, z))
    mesh.box((size, 0.05, 0.13), TIMBER, at(x, y, z))
    mesh.box((size + 0.26, 0.07, 0.24), TIMBER, at(x, y - size / 2 - 0.08, z))
    mesh.finish = Finish("window", emission="#ffc65c")
    mesh.box((size, size, 0.1), "#604818", at(x, y, z))
    mesh.finish = MATTE


def cottage() -> None:
    mesh = Mesh()
    gable = [(-1.6, 0), (1.6, 0), (1.65, 1.9), (0, 3.5), (-1.65, 1.9)]
    mesh.prism(gable, 2.8, ramp("#a08f80", "#e6d3b0", 0, 2.5))
    mesh.box((3.4, 0.4, 2.95), ramp("#4f6350", STONES[1], 0, 0.4), at(0, 0.2, 0), 0.05)
    mesh.box((3.36, 0.14, 2.9), TIMBER, at(0, 1.85, 0))
    mesh.box((0.2, 0.2, 3.4), TIMBER, at(0, 3.66, 0, (0, 0, math.pi / 4)))
    for side in (-1, 1):
        for z in (-1.38, 1.38):
            mesh.box((0.16, 1.5, 0.16), TIMBER, at(1.6 * side, 1.15, z))
        window(mesh, 1.0 * side, 1.15, 1.41, 0.56)
        mesh.frame = at(0, 0, 0, (0, side * math.pi / 2, 0))
        window(mesh, 0, 1.1, 1.63, 0.6)
        mesh.frame = at(0, 3.58, 0, (0, 0, -0.77 * side))
        mesh.box((2.7, 0.14, 3.24), TIMBER, at(1.33 * side, -0.04, 0))
        for row in range(6):
            for column in range(7):
                z = (column - 3) * 0.46 + 0.05 * (-1) ** row
                place = at(
                    (0.25 + row * 0.44) * side,
                    0.08,
                    z,
                    (0, random.uniform(-0.05, 0.05), 0.11 * side),
                )
                mesh.box(
                    (0.52, 0.05, 0.44), random.choice(("#8f3a34", "#a54a36", "#7a3038")), place
                )
        mesh.frame = at(0, 0, 0)
    window(mesh, 0, 2.5, 1.41, 0.5)
    dome = [
        (0.38 * math.cos(i * math.pi / 6), 1.1 + 0.38 * math.sin(i * math.pi / 6)) for i in range(7)
    ]
    door = [(-0.38, 0), (0.38, 0), *dome]
    mesh.prism(door, 0.14, TIMBER, at(0, 0.05, 1.44, scale=(1.22, 1.1, 1)))
    mesh.prism(door, 0.14, ramp("#27566a", "#3f8499", 0, 1.5), at(0, 0.1, 1.47))
    mesh.ball(0.05, "#ffc857", at(0.24, 0.8, 1.57), 1)
    mesh.box((1.1, 0.14, 0.5), STONES[0], at(0, 0.07, 1.68), 0.03)
    mesh.box((0.5, 1.5, 0.5), STONES[1], at(0.95, 3.2, -0.4, (0, 0, -0.04)), 0.04)
    mesh.box((0.64, 0.14, 0.64), STONES[2], at(0.98, 3.95, -0.4, (0, 0, -0.04)), 0.03)
    mesh.box((0.36, 0.02, 0.36), "#1b1836", at(0.98, 4.02, -0.4, (0, 0, -0.04)))
    gourd(mesh, at(0.95, 0.22, 1.78, scale=(0.8, 0.65, 0.8)))
    mesh.build("cottage")


def bat() -> None:
    mesh = Mesh()
    fur = "#4b3d6b"
    mesh.ball(0.075, fur, at(0, 0, -0.02, scale=(1, 0.95, 1.4)))
    mesh.ball(0.065, fur, at(0, 0.03, 0.09))
    for side in (-1, 1):
        mesh.finish = MATTE
        mesh.lathe(
            [(0.03, 0), (0.002, 0.09)], fur, at(0.035 * side, 0.07, 0.08, (0, 0, -0.3 * side)), 6
        )
        mesh.finish = Finish("eye", emission="#ffd873")
        mesh.ball(0.014, "#604818", at(0.027 * side, 0.045, 0.143), 1)
    mesh.build("bat")
    outline = [(0, 0.06), (0.17, 0.14), (0.4, 0.02), (0.3, 0), (0.26, -0.09), (0.18, -0.04)]
    outline += [(0.12, -0.12), (0.07, -0.07), (0, -0.09)]
    for side in (-1, 1):
        wing = Mesh(frame=at(0.04 * side, 0.01, 0, (math.pi / 2, 0, 0)))
        wing.sheet([(x * side, y) for x, y in outline][::-side], "#66508c", at(0, 0, 0))
        wing.tube([(x * side, y, 0) for x, y in outline[:3]], (0.016, 0.006), fur)

        def flap(share: float, side: int = side) -> Key:
            return Key((0, 0, side * (0.1 + 0.75 * math.sin(math.tau * share))))

        animate_node(wing.build("wing", (0.04 * side, 0.01, 0)), "flap", 1 / 3, flap)
