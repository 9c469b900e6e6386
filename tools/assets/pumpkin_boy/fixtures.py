"""Tiny models in pure colours, whose pictures the engine's tests can predict."""

import math

import numpy as np
from mathutils import Vector

from tools.assets.pumpkin_boy.mesh import IDENTITY, Finish, Mesh, map_faces
from tools.assets.pumpkin_boy.props import picture
from tools.assets.pumpkin_boy.rig import Key, animate_bones, animate_node, skin

WHITE = "#ffffff"


def quad() -> None:
    """A 2 m square that faces +z, red on its left and blue on its right."""
    # The space in the name makes the exporter escape the image's URI.
    picture("red blue", np.array([[(1, 0, 0)] * 16 + [(0, 0, 1)] * 16] * 32))
    mesh = Mesh()
    mesh.points = [Vector((x, y, 0)) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    mesh.colors = [Vector((1, 1, 1))] * 4
    mesh.faces = [([0, 1, 2, 3], Finish("halves", 1, image="red blue"), False)]
    map_faces(mesh.build("quad"), 2)


def slide() -> None:
    """A green 1 m cube about the origin, which moves to x = 2 in a second."""
    mesh = Mesh(Finish("green", 1, color="#00ff00"))
    mesh.box((1, 1, 1), WHITE, IDENTITY)
    animate_node(mesh.build("cube"), "slide", 1, lambda share: Key(move=(2 * share, 0, 0)))


def bend() -> None:
    """A yellow bar from y = 0 to 2, whose upper half turns to point along +x in a second."""
    mesh = Mesh(Finish("yellow", 1, color="#ffff00"))
    square = ((-0.2, -0.2), (0.2, -0.2), (0.2, 0.2), (-0.2, 0.2))
    rings = [[Vector((x, y, z)) for x, z in square] for y in (0, 0.8, 1, 1.2, 2)]
    mesh.loft(rings, WHITE, IDENTITY, False)
    node = mesh.build("bar")
    lower, upper = node.vertex_groups.new(name="lower"), node.vertex_groups.new(name="upper")
    for index, point in enumerate(mesh.points):
        weight = min(max(round((point.y - 0.8) / 0.4, 2), 0), 1)
        lower.add([index], 1 - weight, "REPLACE")
        upper.add([index], weight, "REPLACE")
    rig = skin(node, {"lower": ("", (0, 0, 0)), "upper": ("lower", (0, 1, 0))})
    animate_bones(rig, "bend", 1, lambda share: {"upper": Key((0, 0, -share * math.pi / 2))})
