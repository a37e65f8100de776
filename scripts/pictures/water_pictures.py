"""The sea, the sky, and a landscape through the day."""

import tempfile
from pathlib import Path

import bpy
from darkroom import ROOT, rendered, save, sheet
from PIL import Image

import shapewright as sw
from shapewright.addon.preview import studio

TILE = (480, 300)


def make() -> None:
    for name, time in (("noon", "12:00"), ("sunset", "17:38"), ("night", "19:10")):
        save(f"landscape-{name}", _landscape(time))
    seas = [rendered(f"water --preset {name}", TILE, 8) for name in ("calm", "ocean", "storm")]
    save("water", sheet([*seas, _floats()], 2))
    times = ("sunrise", "noon", "dusk", "moonrise")
    save("sky", sheet([rendered(f"sky --preset {name}", TILE, 4) for name in times], 2))


def _landscape(time: str) -> Image.Image:
    example = (ROOT / "examples" / "landscape.toml").read_text()
    with tempfile.TemporaryDirectory() as folder:
        recipe = Path(folder, "landscape.toml")
        recipe.write_text(f'{example.partition("start_time")[0]}start_time = "{time}"\n')
        return rendered(f"run {recipe}", (800, 450), 6)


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
        studio.studio([*balls, *vases, sea], TILE, 8) as made,
    ):
        made.camera.location.z += 2
        made.camera.rotation_euler.x -= 0.15
        studio.render(made, f"{folder}/floats.png", "PNG")
        return Image.open(f"{folder}/floats.png").convert("RGB")
