import tempfile
from pathlib import Path
from typing import Any

import bpy
import darkroom
from mathutils import Vector
from PIL import Image

import shapewright as sw
from shapewright.addon import versions
from shapewright.addon.cli.render_options import RenderOptions
from shapewright.addon.nodes.tree import Tree
from shapewright.addon.preview import studio

CROP = (0, 26, 1150, 800)  # the 3D view, within the window


PRESETS = ("bulb_canyon", "apollonian", "quaternion", "world", "mandelbulb", "box_city")


def make() -> None:
    presets()
    darkroom.save("fractal-world", world(RenderOptions(size=(1400, 700), samples=4)))
    darkroom.save("fractal-solids", solids(RenderOptions(size=(880, 352), samples=2)))
    darkroom.save("fractal-viewport", darkroom.screenshot("fractal_viewport-solids").crop(CROP))


def presets() -> None:
    sheet = darkroom.sheet([preset(name) for name in PRESETS], 3)
    sheet.save(darkroom.PICTURES / "fractal-presets.jpg", quality=80)


def preset(name: str) -> Image.Image:
    bpy.ops.wm.read_homefile(use_empty=True)
    with studio.studio([sw.add(sw.Fractal.preset(name))], (480, 300), 4) as made:
        return _rendered(made)


def world(picture: RenderOptions) -> Image.Image:
    bpy.ops.wm.read_homefile(use_empty=True)
    view = {"view_from": (1.75, -1, 2.5), "view_to": (0.75, 0.6, 2.25)}
    obj = sw.add(sw.Fractal.preset("world", levels=5, **view))
    for place, radius in (((170, -45, 240), 3), ((190, 60, 246), 7), ((135, 10, 250), 7)):
        _ball(Vector(place), radius, {"Base Color": (0.9, 0.9, 0.9, 1)})
    with studio.studio([obj], picture.size, picture.samples) as made:
        return _rendered(made)


def solids(picture: RenderOptions) -> Image.Image:
    bpy.ops.wm.read_homefile(use_empty=True)
    along = Vector((0.914, 0.407, 0)) * 2.9
    objects = [
        sw.add(sw.Fractal.preset(name), location=along * index)
        for index, name in enumerate(("mandelbox", "sponge", "sierpinski"))
    ]
    objects[2].scale, objects[2].location.z = (1.4,) * 3, 0.4
    objects[2].rotation_euler.z = 0.1
    _ball(
        along + Vector((0, -0.8, 0)), 0.46, {"Base Color": (0.02, 0.25, 0.4, 1), "Roughness": 0.25}
    )
    with studio.studio(objects, picture.size, picture.samples) as made:
        made.before_render = None  # in Cycles
        made.camera.data.lens *= 1.1
        made.camera.data.shift_x, made.camera.data.shift_y = -0.03, -0.03
        made.sun.rotation_euler.z += 0.45
        return _rendered(made)


def _ball(location: Vector, radius: float, look: dict[str, Any]) -> None:
    bpy.ops.mesh.primitive_uv_sphere_add(
        segments=96, ring_count=48, radius=radius, location=location
    )
    material = bpy.data.materials.new("Ball")
    tree = Tree(versions.node_tree(material))
    surface = tree.node("ShaderNodeBsdfPrincipled", look)["BSDF"]
    tree.node("ShaderNodeOutputMaterial", {"Surface": surface})
    bpy.context.object.data.materials.append(material)
    bpy.context.object.data.shade_smooth()


def _rendered(made: studio.Studio) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.png")
        studio.render(made, str(path), "PNG")
        return Image.open(path).convert("RGB")
