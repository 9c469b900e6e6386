"""Builds the models of Pumpkin Boy, and those in tests/models, and exports them as glTF.

Run `blender -b -P tools/assets/pumpkin_boy/models.py` from the repository's root.
It is written for Blender 3.4 and needs numpy.
All randomness is seeded, so a second run builds the same shapes.
"""

import random
import sys
from collections.abc import Callable
from pathlib import Path

import bpy
import numpy as np
from mathutils import noise

ROOT = Path(__file__).resolve().parents[3]
# Blender does not put the working folder on the path, as `python3 -m` does.
sys.path.insert(0, str(ROOT))

from tools.assets.pumpkin_boy import fixtures, hero, props, scenery
from tools.assets.pumpkin_boy.rig import FPS

SEED = 31
GAME_FOLDER = ROOT / "content/games/pumpkin_boy/models"
TEST_FOLDER = ROOT / "tests/models"
MODELS = (
    *(hero.body, hero.head),
    *(props.crate, props.plate, props.gate, props.lantern, props.arch),
    *(scenery.tree, scenery.dead_tree, scenery.grave, scenery.fence, scenery.bush),
    *(scenery.mushrooms, scenery.hay, scenery.cottage, scenery.bat),
)


def export(build: Callable[[], None], path: Path, colors: bool) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    bpy.context.scene.frame_current = 0
    random.seed(f"{SEED} {path.stem}")
    noise.seed_set(SEED)
    build()
    path.parent.mkdir(parents=True, exist_ok=True)
    form = "GLB" if path.suffix == ".glb" else "GLTF_SEPARATE"
    bpy.ops.export_scene.gltf(filepath=str(path), export_format=form, export_colors=colors)


def main() -> None:
    # Blender 3.4's exporter uses this alias, which numpy 1.24 removed.
    np.bool = bool
    for build in MODELS:
        export(build, GAME_FOLDER / f"{build.__name__}.glb", colors=True)
    export(fixtures.quad, TEST_FOLDER / "quad.gltf", colors=False)
    export(fixtures.slide, TEST_FOLDER / "slide.glb", colors=False)
    export(fixtures.bend, TEST_FOLDER / "bend.glb", colors=False)


if __name__ == "__main__":
    main()
