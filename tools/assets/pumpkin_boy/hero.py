"""The boy's body, with its animations, and his pumpkin head."""

import math

import bpy
from mathutils import Vector

from tools.assets.pumpkin_boy.mesh import (
    IDENTITY,
    TO_BLENDER,
    Finish,
    Mesh,
    Outline,
    at,
    linear,
    ramp,
)
from tools.assets.pumpkin_boy.rig import Key, Pose, animate_bones, skin

SIDES = {"left": 1, "right": -1}
COAT = ramp("#2c6486", "#58a5bd", 0.25, 0.8)
SCARF = ramp("#a3222f", "#e5473f", 0.55, 0.9)
CREAM = "#f6e3b8"
RIBS = 10


def body() -> None:
    mesh = Mesh(bone="chest")
    flat = at(0, 0, 0, scale=(1, 1, 0.85))
    coat = [(0.235, 0.27), (0.25, 0.3), (0.205, 0.46), (0.195, 0.6), (0.18, 0.72), (0.1, 0.8)]
    mesh.lathe(coat, COAT, flat, 16)
    mesh.lathe([(0.245, 0.255), (0.263, 0.28), (0.245, 0.315)], CREAM, flat, 16)
    mesh.lathe([(0.218, 0.43), (0.207, 0.485)], "#5a3524", flat, 16)
    mesh.box((0.075, 0.07, 0.02), "#ffc857", at(0, 0.457, 0.182), 0.008)
    for y, z in ((0.55, 0.168), (0.64, 0.16)):
        mesh.ball(0.022, "#ffc857", at(0, y, z), 1)
    mesh.box((0.1, 0.09, 0.012), "#d9892f", at(0.06, 0.59, -0.16, (0.05, -0.3, 0.2)))
    for radius, y, tilt in ((0.185, 0.765, 0.12), (0.15, 0.83, -0.06)):
        roll = [(-0.06, -0.05), (-0.015, -0.035), (0, 0), (-0.015, 0.035), (-0.06, 0.05)]
        mesh.lathe([(radius + r, h) for r, h in roll], SCARF, at(0, y, 0, (tilt, 0, 0)), 14)
    mesh.lathe([(0.07, 0.85), (0.06, 0.89), (0.03, 0.9)], "#e0b455", sides=8)
    for i in range(4):
        stripe = CREAM if i == 2 else SCARF
        mesh.box((0.085, 0.05, 0.03), stripe, at(0.09 + i * 0.005, 0.72 - i * 0.048, 0.165))
    mesh.bone = "scarf"
    for i in range(7):
        stripe = CREAM if i in (3, 5) else SCARF
        place = at(-0.07, 0.77 - i * 0.046, -0.175 - i * 0.012, (0.25, 0, 0))
        mesh.box((0.1 + i * 0.004, 0.05, 0.028), stripe, place)

    bones = {
        "hips": ("", (0, 0.34, 0)),
        "chest": ("hips", (0, 0.34, 0)),
        "scarf": ("chest", (-0.07, 0.79, -0.16)),
    }
    for name, side in SIDES.items():
        mesh.bone = f"arm_{name}"
        bones[mesh.bone] = ("chest", (0.19 * side, 0.7, 0))
        mesh.frame = at(0.19 * side, 0.7, 0, (0, 0, 0.2 * side))
        mesh.lathe([(0.02, 0.05), (0.055, 0.02), (0.06, -0.1), (0.064, -0.23)], COAT, sides=10)
        mesh.lathe([(0.06, -0.21), (0.074, -0.235), (0.06, -0.26)], CREAM, sides=10)
        mesh.ball(0.066, "#f0a830", at(0, -0.305, 0, scale=(0.85, 1.1, 1)))
        mesh.ball(0.03, "#f0a830", at(-0.015 * side, -0.285, 0.06), 1)
        mesh.bone = f"leg_{name}"
        bones[mesh.bone] = ("hips", (0.1 * side, 0.34, 0))
        mesh.frame = at(0.1 * side, 0, 0)
        mesh.lathe([(0.055, 0.14), (0.068, 0.36)], "#3b3358", sides=8)
        leather = ramp("#5a3020", "#9a5a32", 0, 0.16)
        mesh.lathe([(0.074, 0.02), (0.068, 0.13), (0.082, 0.14), (0.08, 0.18)], leather, sides=10)
        mesh.ball(0.074, leather, at(0, 0.062, 0.06, scale=(1, 0.8, 1.2)))
        mesh.lathe([(0.082, 0), (0.082, 0.028)], "#2e2024", at(0, 0, 0.036, scale=(1, 1, 1.5)), 10)

    rig = skin(mesh.build("body"), bones)
    for pose, seconds in ((idle, 2), (walk, 0.5), (push, 0.75), (throw, 1), (slump, 2)):
        animate_bones(rig, pose.__name__, seconds, pose)


def arms(forward: float, outward: float, stretch: float = 1) -> Pose:
    return {
        f"arm_{name}": Key((-forward, 0, outward * side), scale=(1, stretch, 1))
        for name, side in SIDES.items()
    }


def stride(share: float, reach: float) -> Pose:
    swing = math.sin(math.tau * share)
    legs = {f"leg_{name}": Key((reach * swing * side, 0, 0)) for name, side in SIDES.items()}
    return {**legs, "hips": Key(move=(0, 0.025 - 0.04 * swing**2, 0))}


def idle(share: float) -> Pose:
    breath = math.sin(math.tau * share)
    return {
        **arms(0.05 * breath, 0.1 + 0.05 * breath),
        "chest": Key(scale=(1 + 0.015 * breath, 1 + 0.02 * breath, 1 + 0.015 * breath)),
        "scarf": Key((0.15 + 0.1 * breath, 0, 0.15 * math.cos(math.tau * share))),
    }


def walk(share: float) -> Pose:
    swing = math.sin(math.tau * share)
    return {
        **stride(share, 0.75),
        **{f"arm_{n}": Key((-0.8 * swing * side, 0, 0.15 * side)) for n, side in SIDES.items()},
        "chest": Key((0.07, 0.12 * swing, 0.03 * swing)),
        "scarf": Key((0.85 + 0.25 * math.cos(2 * math.tau * share), 0.3 * swing, 0)),
    }


def push(share: float) -> Pose:
    swing = math.sin(math.tau * share)
    return {
        **stride(share, 0.55),
        **arms(1.75, 0, 1.1),
        "chest": Key((0.22, 0, 0.04 * swing)),
        "scarf": Key((0.2, 0, 0.2 * swing)),
    }


def throw(share: float) -> Pose:
    strain = math.sin(math.tau * share)
    return {
        **arms(0.1, 2.55 + 0.03 * strain, 1.35),
        "chest": Key((-0.06 + 0.02 * strain, 0, 0)),
        "scarf": Key((0.3, 0, 0.15 * strain)),
        "leg_left": Key((-0.25, 0, 0.08)),
        "leg_right": Key((0.25, 0, -0.08)),
    }


def slump(share: float) -> Pose:
    drift = math.sin(math.tau * share)
    return {
        **arms(0.5 + 0.06 * drift, -0.04, 1.08),
        "chest": Key((0.42 + 0.02 * drift, 0, 0.06), (0, -0.02, 0), (1, 0.94, 1)),
        "leg_left": Key((0, -0.4, 0)),
        "leg_right": Key((0, 0.4, 0)),
    }


def swell(angle: float) -> float:
    """From 0 in a groove of the pumpkin to 1 on the crest of a rib."""
    return abs(math.cos(angle * RIBS / 2)) ** 0.7


def rind(point: Vector) -> Vector:
    rib = linear("#b8400c").lerp(linear("#ff8c1f"), swell(math.atan2(point.x, point.z)))
    return rib * (0.85 + 0.4 * point.y)


def pumpkin(mesh: Mesh, steps: int, rows: int) -> None:
    """A gourd of radius 0.35 about the mesh's `frame`, with `steps` faces across each rib."""

    def point(angle: float, down: float) -> Vector:
        radius = 0.35 * math.sin(down) ** 0.8 * (0.9 + 0.1 * swell(angle))
        y = 0.345 * math.cos(down) * (0.95 + 0.05 * swell(angle))
        y -= 0.075 * math.exp(-((down / 0.42) ** 2))
        return Vector((radius * math.sin(angle), y, radius * math.cos(angle)))

    angles = [math.tau * i / (RIBS * steps) for i in range(RIBS * steps)]
    downs = [0.05 + (math.pi - 0.1) * row / rows for row in range(rows + 1)]
    rings = [[point(angle, down) for angle in angles] for down in downs]
    mesh.loft(rings, lambda world: rind(mesh.frame.inverted() @ world), IDENTITY)


def stem(mesh: Mesh) -> None:
    path = [(0, 0.25, 0), (0, 0.34, 0), (0.015, 0.41, -0.01), (0.06, 0.46, -0.02)]
    mesh.tube(path, (0.062, 0.028), "#5d7a2e", 7)


def face() -> list[Outline]:
    """The outlines of two round-topped eyes, a nose and a smile with one tooth."""
    dome = [(0.06 * math.cos(i * math.pi / 7), 0.115 * math.sin(i * math.pi / 7)) for i in range(8)]
    eyes = [[(0.125 * side + x, 0.055 + y) for x, y in dome] for side in SIDES.values()]
    chin = [(0.2 * math.cos(i * math.pi / 9), 0.135 * math.sin(i * math.pi / 9)) for i in range(10)]
    lip = [(-0.12, -0.062), (-0.02, -0.076), (0.03, -0.075), (0.033, -0.112), (0.083, -0.107)]
    smile = [(x, -0.03 - y) for x, y in chin] + lip + [(0.086, -0.068), (0.14, -0.057)]
    return [*eyes, [(-0.03, -0.02), (0.03, -0.02), (0.001, 0.035)], smile]


def head() -> None:
    shell = Mesh(Finish("rind", 0.55, emission="#4a1c04"))
    pumpkin(shell, 4, 14)
    node = shell.build("head")
    knife = Mesh(Finish("flesh", emission="#ffc63f"))
    for outline in face():
        knife.prism(outline, 0.3, "#803808", at(0, 0, 0, (-0.2, 0, 0)) @ at(0, 0, 0.29))
    blade = knife.build("knife")
    node.data.materials.append(knife.finish.material())
    cut = node.modifiers.new("carve", "BOOLEAN")
    cut.object = blade
    bpy.context.view_layer.objects.active = node
    bpy.ops.object.modifier_apply(modifier=cut.name)
    bpy.data.objects.remove(blade)
    # The cut makes vertices that have no colour.
    for vertex, entry in zip(node.data.vertices, node.data.color_attributes[0].data):
        entry.color = (*rind(TO_BLENDER.inverted() @ vertex.co), 1)

    parts = Mesh(Finish("candlelight", emission="#ffe98c"))
    parts.ball(0.305, "#604818", at(0, -0.01, 0.004, scale=(1, 0.9, 1)))
    parts.finish = Finish()
    stem(parts)
    leaf = [(0, 0), (0.06, 0.06), (0.13, 0.055), (0.21, 0), (0.13, -0.055), (0.06, -0.06)]
    parts.prism(leaf, 0.012, "#76a03c", at(-0.02, 0.325, 0, (math.pi / 2, 2.7, -0.05)))
    curl = [
        (0.04 + i * 0.012, 0.33 + 0.025 * math.sin(i), -0.05 + 0.025 * math.cos(i))
        for i in range(14)
    ]
    parts.tube(curl, (0.009, 0.005), "#76a03c", 4)
    parts.build("stem")
