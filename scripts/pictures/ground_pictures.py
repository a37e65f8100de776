"""Three landscapes from head height, each as the Landscape operator leaves it."""

import tempfile
from pathlib import Path

import bpy
from darkroom import PICTURES, sheet
from PIL import Image

import shapewright as sw

VIEWS = {"mountain_lake": "shore", "canyon": "valley", "hills": "forest_edge"}


def view_of(terrain: str, view: str) -> Image.Image:
    bpy.ops.wm.read_homefile(use_empty=True)
    sw.register()
    bpy.ops.shapewright.add_landscape(terrain=terrain, view=view)
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples = "CYCLES", 8
    scene.cycles.denoising_prefilter, scene.cycles.denoising_quality = "FAST", "BALANCED"
    scene.render.resolution_x, scene.render.resolution_y = 560, 350
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder, "view.png"))
        bpy.ops.render.render(write_still=True)
        return Image.open(scene.render.filepath).convert("RGB")


def make() -> None:
    views = [view_of(terrain, view) for terrain, view in VIEWS.items()]
    sheet(views, 3).save(PICTURES / "ground-views.jpg", quality=84)
