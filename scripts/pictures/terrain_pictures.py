import numpy as np
from darkroom import rendered, save, sheet
from PIL import Image

import shapewright as sw

LIGHT = np.array([-0.54, 0.54, 0.64])  # from the north-west


def hillshade(terrain: sw.Terrain) -> Image.Image:
    facts = terrain.report()
    heights = terrain.heights()
    north, east = np.gradient(np.maximum(heights, facts["sea_level"]), *facts["spacing"][::-1])
    lit = (LIGHT[2] - east * LIGHT[0] - north * LIGHT[1]) / np.sqrt(east**2 + north**2 + 1)
    tint = np.where((heights < facts["sea_level"])[..., None], (0.6, 0.78, 1), 1)
    return Image.fromarray(np.uint8(255 * (0.1 + 0.9 * lit.clip(0, 1)[..., None]) * tint)[::-1])


def make() -> None:
    renders = [rendered(f"terrain --preset {name}", (520, 325), 10) for name in sw.Terrain.presets]
    save("terrain", sheet(renders, 3))
    lands = [sw.Terrain.preset(name) for name in ("island", "alps", "hills", "canyon")]
    lands += [sw.Terrain(seed=2, erosion=0), sw.Terrain(seed=2)]
    save("terrain-hillshades", sheet([hillshade(land) for land in lands], 3))
