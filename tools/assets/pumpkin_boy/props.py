"""The pieces of a puzzle: crate, pressure plate, gate, lantern and exit arch."""

import math
import random

import bpy
import numpy as np
from mathutils import Matrix

from tools.assets.pumpkin_boy.hero import pumpkin, stem
from tools.assets.pumpkin_boy.mesh import MATTE, Finish, Mesh, Triple, at, map_faces, ramp

IRON = Finish("iron", 0.5, 0.2)
IRON_PAINT = ramp("#45425e", "#77739a", 0, 2)
BRASS = "#d9a441"
FOLIAGE = ("#c2452b", "#e8922e", "#a3222f", "#f0b840")
STONES = ("#8b87a3", "#7a7794", "#9a94aa")
LEAF = [(0, -0.5), (0.36, -0.1), (0, 0.6), (-0.36, -0.1)]


def leaf(mesh: Mesh, pos: Triple, size: float, color: str) -> None:
    turn = (random.uniform(-1.1, 0), random.uniform(-0.7, 0.7), random.uniform(0, math.tau))
    mesh.sheet(LEAF, color, at(*pos, turn, (size, size, size)))


def gourd(mesh: Mesh, place: Matrix) -> None:
    """A small uncarved pumpkin."""
    outer = mesh.frame
    mesh.frame = outer @ place
    pumpkin(mesh, 2, 6)
    stem(mesh)
    mesh.frame = outer


def picture(name: str, pixels: np.ndarray) -> None:
    """Adds an image from rows of sRGB colours, the bottom row first."""
    height, width, _ = pixels.shape
    image = bpy.data.images.new(name, width, height)
    image.pixels = np.dstack([pixels, np.ones((height, width))]).ravel().tolist()
    image.pack()


def crate() -> None:
    rng = np.random.default_rng(random.getrandbits(32))
    y, x = np.mgrid[0:128, 0:128]
    plank = x // 26
    wave = np.sin(y / 17 + plank * 2.3) * 1.6 + np.sin(y / 6.1 + plank) * 0.4
    grain = np.interp(x + wave, np.arange(128), rng.uniform(-0.08, 0.08, 128))
    shade = rng.uniform(0.88, 1.05, 5)[plank] + grain - 0.4 * (x % 26 < 2) + 0.1 * (x % 26 == 2)
    picture("planks", np.round(shade * 32)[..., None] / 32 * (0.8, 0.56, 0.31))

    mesh = Mesh(Finish("planks", image="planks"))
    mesh.box((0.9, 0.9, 0.9), "#d8ccc4", at(0, 0, 0))
    mesh.finish = MATTE
    beam = ramp("#94602f", "#cf9650", -0.5, 0.5, 0.4)
    quarter = math.pi / 2
    for turn in ((0, 0, 0), (0, quarter, 0), (0, 0, quarter)):
        mesh.frame = at(0, 0, 0, turn)
        for a in (-0.43, 0.43):
            for b in (-0.43, 0.43):
                mesh.box((0.76, 0.125, 0.125), beam, at(0, a, b), 0.012)
    for side in range(4):
        mesh.frame = at(0, 0, 0, (0, side * quarter, 0))
        mesh.box((1.1, 0.12, 0.04), beam, at(0, 0, 0.46, (0, 0, quarter / 2)))
        for height in (-0.42, 0.42):
            mesh.box((0.16, 0.16, 0.16), "#69647f", at(0.42, height, 0.42), 0.02)
    map_faces(mesh.build("crate"), 0.9)


def plate() -> None:
    mesh = Mesh()
    mesh.box((1, 0.045, 1), "#a9a6b4", at(0, 0.0225, 0), 0.015)
    mesh.box((0.84, 0.05, 0.84), "#dedbe0", at(0, 0.047, 0), 0.02)
    mesh.lathe([(0.33, 0.07), (0.32, 0.076)], "#8f8b9c", sides=24)
    for i in range(8):
        mesh.frame = at(0, 0.078, 0, (0, i * math.tau / 8, 0))
        petal = [(0, 0.03), (0.06, 0.17), (0, 0.29), (-0.06, 0.17)]
        mesh.prism(petal, 0.004, "#ffffff", at(0, 0, 0, (math.pi / 2, 0, 0)))
        if i % 2:
            mesh.lathe([(0.035, -0.008), (0.02, 0.002)], "#ffffff", at(0, 0, 0.46), 6)
    mesh.build("plate")


def gate() -> None:
    mesh = Mesh(IRON)
    for side in (-1, 1):
        mesh.box((0.08, 1.86, 0.15), IRON_PAINT, at(0.46 * side, 0.93, 0), 0.015)
        mesh.ball(0.05, BRASS, at(0.45 * side, 1.9, 0))
        spiral = [(0.19 - i * 0.0085, i * 0.55) for i in range(18)]
        path = [(side * (0.21 - r * math.cos(a)), 1.03 + r * math.sin(a), 0.03) for r, a in spiral]
        mesh.tube(path, (0.02, 0.014), BRASS)
    for y in (0.18, 0.76, 1.32):
        mesh.box((0.88, 0.065, 0.08), IRON_PAINT, at(0, y, 0), 0.012)
    for x in (-0.3, -0.15, 0, 0.15, 0.3):
        top = 1.82 - 1.9 * x * x
        mesh.lathe([(0.022, 0), (0.022, top)], IRON_PAINT, at(x, 0, 0), 6)
        mesh.lathe([(0.015, 0), (0.052, 0.05), (0.002, 0.18)], BRASS, at(x, top, 0), 4)
    bow = [(x / 9, 1.72 - 1.2 * (x / 9) ** 2, 0) for x in range(-4, 5)]
    mesh.tube(bow, (0.03, 0.03), IRON_PAINT)
    mesh.build("gate")


def lantern() -> None:
    mesh = Mesh()
    stone = ramp("#56704a", STONES[0], 0, 0.15, 0.5)
    mesh.lathe([(0.24, 0), (0.24, 0.1), (0.19, 0.13), (0.16, 0.22)], stone, sides=8)
    mesh.lathe([(0.04, 1.25), (0.04, 1.34)], "#f6e3b8", sides=8)
    mesh.finish = IRON
    post = [(0.1, 0.22), (0.085, 0.34), (0.045, 0.42), (0.035, 1.1), (0.06, 1.17), (0.13, 1.23)]
    mesh.lathe(post, IRON_PAINT, sides=8)
    for y in (0.45, 1.08):
        mesh.lathe([(0.04, y - 0.025), (0.068, y), (0.04, y + 0.025)], BRASS, sides=8)
    mesh.box((0.25, 0.03, 0.25), BRASS, at(0, 1.24, 0), 0.008)
    # The top is open, so that a camera above sees the flame.
    for side in range(4):
        mesh.frame = at(0, 0, 0, (0, side * math.pi / 2, 0))
        rib = [(0.11, 1.25, 0.11), (0.15, 1.38, 0.15), (0.15, 1.5, 0.15), (0.02, 1.57, 0.02)]
        mesh.tube(rib, (0.016, 0.013), IRON_PAINT)
        mesh.box((0.33, 0.025, 0.025), BRASS, at(0, 1.5, 0.15))
    mesh.lathe([(0.06, 1.55), (0.03, 1.58), (0.005, 1.6)], BRASS, sides=8)
    mesh.build("lantern")


def arch() -> None:
    mesh = Mesh()
    for side in (-1, 1):
        footing = ramp("#56704a", STONES[1], 0, 0.3)
        mesh.box((0.36, 0.24, 0.5), footing, at(0.82 * side, 0.12, 0), 0.03)
        for row in range(3):
            place = at(0.82 * side, 0.425 + row * 0.37, 0, (0, random.uniform(-0.08, 0.08), 0))
            mesh.box((0.29, 0.37, 0.38), random.choice(STONES), place, 0.03)
        mesh.box((0.36, 0.13, 0.48), STONES[2], at(0.82 * side, 1.41, 0), 0.03)
    for i in range(9):
        mesh.frame = at(0, 1.47, 0, (0, 0, (i - 4) * math.pi / 9))
        top, depth = (1.03, 0.48) if i == 4 else (0.95, 0.36 + 0.03 * (i % 2))
        wedge = [(-0.11, 0.67), (0.11, 0.67), (top * 0.168, top), (-top * 0.168, top)]
        mesh.prism(wedge, depth, STONES[i % 3])
    mesh.frame = at(0, 0, 0)
    vine = [(-0.82 + 0.1 * math.sin(i * 1.3), i * 0.21, 0.22) for i in range(7)]
    for i in range(13):
        radius = 0.84 + 0.08 * math.sin(i * 1.5)
        vine.append((-radius * math.cos(i * 0.24), 1.47 + radius * math.sin(i * 0.24), 0.23))
    mesh.tube(vine, (0.03, 0.015), "#4c6630")
    # The vine is bare at the keystone, which carries the moon.
    for x, y, z in [point for point in vine[1:] if abs(point[0]) > 0.2] * 3:
        pos = (x + random.uniform(-0.1, 0.1), y + random.uniform(-0.08, 0.08), z + 0.04)
        leaf(mesh, pos, random.uniform(0.14, 0.2), random.choice(FOLIAGE))
    mesh.finish = Finish("moon", emission="#ffd873")
    angles = [0.9 + i * (math.tau - 1.8) / 10 for i in range(11)]
    crescent = [(0.11 * math.cos(a), 0.11 * math.sin(a)) for a in angles]
    crescent += [(0.04 + 0.075 * math.cos(a), 0.08 * math.sin(a)) for a in angles[-2:0:-1]]
    mesh.prism(crescent, 0.6, "#604818", at(0, 2.33, 0))
    mesh.build("arch")
