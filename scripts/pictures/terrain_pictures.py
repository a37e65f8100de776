import json
import shlex

import numpy as np
from darkroom import PICTURES, rendered, save, sheet
from PIL import Image
from scipy.interpolate import CubicSpline

import shapewright as sw

LANDFORMS = ("mesa", "dunes", "beach")
LIGHT = np.array([-0.54, 0.54, 0.64])  # from the north-west


def hillshade(terrain: sw.Terrain) -> Image.Image:
    facts = terrain.report()
    heights = terrain.heights()
    north, east = np.gradient(np.maximum(heights, facts["sea_level"]), *facts["spacing"][::-1])
    lit = (LIGHT[2] - east * LIGHT[0] - north * LIGHT[1]) / np.sqrt(east**2 + north**2 + 1)
    tint = np.where((heights < facts["sea_level"])[..., None], (0.6, 0.78, 1), 1)
    return Image.fromarray(np.uint8(255 * (0.1 + 0.9 * lit.clip(0, 1)[..., None]) * tint)[::-1])


def curve(*points: tuple[float, float, float]) -> list[list[float]]:
    smooth = CubicSpline(range(len(points)), points)
    return smooth(np.linspace(0, len(points) - 1, 8 * len(points))).round(1).tolist()


def guides() -> None:
    crest = (-420, 130, 150), (-230, 250, 215), (0, 230, 95), (220, 280, 205), (430, 190, 150)
    floor = (-400, -60, 45), (-150, -130, 28), (120, -170, 15), (300, -330, 6), (490, -400, 2)
    route = (-260, -495, 0), (-130, -290, 0), (90, -70, 0), (-30, 70, 0), (0, 230, 0), (50, 495, 0)
    yard = [(125, -100, 0), (195, -100, 0), (195, -40, 0), (125, -40, 0)]
    sketch = [
        {"kind": "ridge", "points": curve(*crest), "width": 480},
        {"kind": "valley", "points": curve(*floor)},
        {"kind": "road", "points": curve(*route), "follow_land": True},
        {"kind": "pad", "points": yard, "follow_land": True},
    ]
    directed = f"--relief 0.45 --guides {shlex.quote(json.dumps(sketch))}"
    pair = [rendered(f"terrain --preset alps {more}", (640, 400), 10) for more in ("", directed)]
    sheet(pair, 2).save(PICTURES / "terrain-guides.jpg", quality=82)


def landforms() -> None:
    renders = [rendered(f"terrain --preset {name}", (520, 325), 10) for name in LANDFORMS]
    sheet(renders, 3).save(PICTURES / "terrain-landforms.jpg", quality=82)


def make() -> None:
    guides()
    landforms()
    names = [name for name in sw.Terrain.presets if name not in LANDFORMS]
    renders = [rendered(f"terrain --preset {name}", (520, 325), 10) for name in names]
    save("terrain", sheet(renders, 3))
    lands = [sw.Terrain.preset(name) for name in ("island", "alps", "hills", "canyon")]
    lands += [sw.Terrain(seed=2, erosion=0), sw.Terrain(seed=2)]
    save("terrain-hillshades", sheet([hillshade(land) for land in lands], 3))
