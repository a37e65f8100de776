import math
import tempfile
from pathlib import Path
from typing import Any

import bpy
from darkroom import rendered, save, screenshot, sheet
from PIL import Image

import shapewright as sw

LOOP, SHOWN = 60, range(1, 61, 10)


def lava_lamp() -> Image.Image:
    """Exported, then played and blurred with the extension switched off."""
    with tempfile.TemporaryDirectory() as folder:
        cache, picture = str(Path(folder, "lamp.abc")), str(Path(folder, "frame.png"))
        bpy.data.scenes[0].frame_end = LOOP
        sw.export(sw.add(sw.Metaballs.preset("lava_lamp").replace(loop=LOOP)), cache)
        sw.unregister()
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.wm.alembic_import(filepath=cache, as_background_job=False)
        scene, frames = _lit(bpy.data.objects[0]), []
        scene.render.filepath = picture
        for frame in SHOWN:
            scene.frame_set(frame)
            bpy.ops.render.render(write_still=True)
            frames.append(Image.open(picture).convert("RGB"))
    return sheet(frames, len(frames))


def _lit(wax: Any) -> Any:
    context: Any = bpy.context
    material: Any = bpy.data.materials.new("Wax")
    tree, scene = material.node_tree, context.scene
    surface = next(each for each in tree.nodes if each.type == "BSDF_PRINCIPLED")
    colour = tree.nodes.new("ShaderNodeVertexColor")
    colour.layer_name, surface.inputs["Emission Strength"].default_value = "Colour", 0.3
    for name in ("Base Color", "Emission Color"):
        tree.links.new(colour.outputs["Color"], surface.inputs[name])
    wax.data.materials.append(material)
    wax.material_slots[0].link, wax.material_slots[0].material = "OBJECT", material
    bpy.ops.object.light_add(type="SUN", rotation=(1.1, 0, -0.7))
    context.object.data.energy = 2.5
    bpy.ops.object.camera_add(location=(0, -7.4, 2.25), rotation=(math.pi / 2, 0, 0))
    scene.camera, scene.render.engine, scene.cycles.samples = context.object, "CYCLES", 12
    scene.render.resolution_x, scene.render.resolution_y = 170, 360
    scene.render.use_motion_blur, scene.view_settings.view_transform = True, "Standard"
    return scene


def make() -> None:
    presets = ("splash", "swirl", "puddle", "radial")
    save("metaballs", sheet([rendered(f"metaballs --preset {name}") for name in presets], 2))
    save("creature", rendered("metaballs --preset creature", (560, 400)))
    save("lava-lamp", lava_lamp())
    save("blocking-out", screenshot("creature-finished").crop((250, 80, 1140, 790)))
    save("handles", screenshot("handles_editing-balls-handle").crop((380, 80, 1150, 800)))
