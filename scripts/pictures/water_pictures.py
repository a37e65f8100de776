"""The sea, the sky, and a landscape through the day."""

import tempfile
from pathlib import Path

import bpy
import numpy as np
from darkroom import PICTURES, ROOT, rendered, save, sheet
from mathutils import Vector
from PIL import Image

import shapewright as sw
from shapewright.addon.cli import tasks
from shapewright.addon.live.materials import MaterialSpec, material_for
from shapewright.addon.preview import studio

TILE = (480, 300)


def make() -> None:
    for name, time in (("noon", "12:00"), ("sunset", "17:38"), ("night", "19:10")):
        save(f"landscape-{name}", _landscape(time))
    seas = [rendered(f"water --preset {name}", TILE, 8) for name in ("calm", "ocean", "storm")]
    save("water", sheet([*seas, _floats()], 2))
    times = ("sunrise", "noon", "dusk", "moonrise")
    save("sky", sheet([rendered(f"sky --preset {name}", TILE, 4) for name in times], 2))
    beach()
    haze()


def beach() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    land = sw.add(sw.Terrain(resolution=129, size=300, height=1, sea_level=0))
    x, y, _ = np.array([vertex.co for vertex in land.data.vertices]).T
    z = -0.06 * (y + 8 * np.sin(x / 25)) - 0.003 * np.maximum(y - 40, 0) ** 2
    land.data.vertices.foreach_set("co", np.stack([x, y, z], axis=1).ravel())
    land.data.materials[0] = material_for(MaterialSpec("Sand", (0.5, 0.38, 0.22), roughness=0.9))
    wind = {"wind_speed": 5, "fetch": "15 km", "wind_direction": 270}
    sw.add(sw.Water(size=200, resolution=200, follow_terrain=False, surf=1.5, **wind))
    sw.add(sw.Sky.preset("afternoon", brightness=0.85))
    _photograph("beach", (0, -7, 3.2), (12, 20, -3), 2)


def haze() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    sw.add(sw.Terrain.preset("coast", resolution=257))
    sw.add(sw.Water(size=1500, resolution=129))
    sw.add(sw.Sky.preset("golden_hour", mist=0.15))
    _photograph("haze", (550, -300, 90), (0, 0, 40), 5)


def _photograph(name: str, eye: tuple[float, ...], target: tuple[float, ...], samples: int) -> None:
    scene = bpy.context.scene
    scene.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.location, camera.data.lens, camera.data.clip_end = eye, 28, 1e5
    camera.rotation_euler = (Vector(target) - Vector(eye)).to_track_quat("-Z", "Y").to_euler()
    scene.view_settings.view_transform = "Standard"
    scene.render.engine, scene.cycles.samples = "CYCLES", samples
    scene.render.resolution_x, scene.render.resolution_y = 560, 315
    scene.render.image_settings.file_format = "JPEG"
    scene.render.filepath = str(PICTURES / f"{name}.jpg")
    bpy.ops.render.render(write_still=True)


def _landscape(time: str) -> Image.Image:
    example = (ROOT / "examples" / "landscape.toml").read_text()
    with tempfile.TemporaryDirectory() as folder:
        recipe = Path(folder, "landscape.toml")
        recipe.write_text(f'{example.partition("start_time")[0]}start_time = "{time}"\n')
        return rendered(f"run {recipe}", (1200, 675), 8)


def _floats() -> Image.Image:
    bpy.ops.wm.read_homefile(use_empty=True)
    sea = sw.add(sw.Water(size=150, tide_height=2.6, tide_length=35))
    places = [(-6, 3, 0), (-2, -3, 0), (3, 4, 0), (6, -2, 0)]
    balls = [sw.add(sw.Metaballs(), location=place) for place in places[::2]]
    vases = [
        sw.add(sw.Lathe(template="vase", radius=0.8, length=3), location=at) for at in places[1::2]
    ]
    for obj in (*balls, *vases):
        obj.select_set(True)
    bpy.ops.shapewright.float(draft=0.35)
    with (
        tempfile.TemporaryDirectory() as folder,
        studio.studio([*balls, *vases, sea], tasks.RenderOptions(size=TILE, samples=8)) as made,
    ):
        made.camera.location.z += 2
        made.camera.rotation_euler.x -= 0.15
        studio.render(made, f"{folder}/floats.png", "PNG")
        return Image.open(f"{folder}/floats.png").convert("RGB")
