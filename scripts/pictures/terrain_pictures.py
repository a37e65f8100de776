import json
import shlex
import tempfile
import tomllib
from pathlib import Path

import numpy as np
from darkroom import PICTURES, ROOT, rendered, save, screenshot, sheet
from PIL import Image

import shapewright as sw

LANDFORMS = ("fjord", "volcano", "atoll", "mesa", "dunes", "beach")
DIRECTING = ("relief", "seed", "guides", "sculpt")
LIGHT = np.array([-0.54, 0.54, 0.64])  # from the north-west


def hillshade(terrain: sw.Terrain) -> Image.Image:
    facts = terrain.report()
    heights = terrain.heights()
    north, east = np.gradient(np.maximum(heights, facts["sea_level"]), *facts["spacing"][::-1])
    lit = (LIGHT[2] - east * LIGHT[0] - north * LIGHT[1]) / np.sqrt(east**2 + north**2 + 1)
    tint = np.where((heights < facts["sea_level"])[..., None], (0.6, 0.78, 1), 1)
    return Image.fromarray(np.uint8(255 * (0.1 + 0.9 * lit.clip(0, 1)[..., None]) * tint)[::-1])


def guides() -> None:
    """From the recipe that the window test saves of what it drew and sculpted."""
    folder = ROOT / "build" / "screenshots"
    land = tomllib.loads((folder / "directed.toml").read_text())["terrain"][0]
    land["sculpt"]["file"] = str(folder / land["sculpt"]["file"])
    before = "terrain --preset alps"
    work = (f"--{name} {shlex.quote(json.dumps(land[name]))}" for name in DIRECTING)
    pair = [rendered(each, (640, 400), 10) for each in (before, " ".join([before, *work]))]
    sheet(pair, 2).save(PICTURES / "terrain-guides.jpg", quality=82)
    save("terrain-paint", screenshot("terrain_guides-terrain_guides").resize((980, 630)))


def landforms() -> None:
    maps = [hillshade(sw.Terrain.preset(name)) for name in LANDFORMS]
    sheet(maps, 3).resize((1350, 900)).save(PICTURES / "terrain-landforms.jpg", quality=75)


def added_detail() -> None:
    y, x = np.mgrid[-1:1:33j, -1:1:33j]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dome.png")
        Image.fromarray(np.uint16(65535 * np.maximum(1 - (x * x + y * y) / 0.7, 0))).save(path)
        dome = sw.Terrain(source=path, height=220, resolution=385, sea_level=-1)
        eroded = dome.replace(erosion=0.4)
        lands = dome, eroded, eroded.replace(added_valleys=0.8, added_roughness=0.5)
        sheet([hillshade(land) for land in lands], 3).save(PICTURES / "terrain-detail.jpg")


def make() -> None:
    guides()
    landforms()
    added_detail()
    names = [name for name in sw.Terrain.presets if name not in (*LANDFORMS, "mountain_lake")]
    renders = [rendered(f"terrain --preset {name}", (520, 325), 10) for name in names]
    save("terrain", sheet(renders, 3))
    lands = [sw.Terrain.preset(name) for name in ("island", "alps", "hills", "canyon")]
    lands += [sw.Terrain(seed=2, erosion=0), sw.Terrain(seed=2)]
    save("terrain-hillshades", sheet([hillshade(land) for land in lands], 3))
