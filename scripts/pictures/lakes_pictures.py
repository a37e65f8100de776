import numpy as np
from darkroom import save, sheet
from PIL import Image
from terrain_pictures import hillshade

import shapewright as sw

LANDS = {"alps": 0.5, "hills": 0.4, "island": 0.3, "canyon": 0}  # and their lakes
WATER = np.array([70, 150, 215])


def water_map(terrain: sw.Terrain) -> Image.Image:
    picture, layers = np.array(hillshade(terrain), float), terrain.mesh().layers
    depth, foam = (
        layers[name].values().reshape(*picture.shape[:2], 1)[::-1]
        for name in ("water_depth", "foam")
    )
    water = WATER * (0.5 + 0.5 * np.exp(-depth.clip(0) / 4))
    return Image.fromarray(np.uint8(np.where(depth > 0, water + (255 - water) * foam, picture)))


def make() -> None:
    lands = [sw.Terrain.preset(name, lakes=lakes, rivers=0.5) for name, lakes in LANDS.items()]
    save("lakes-and-rivers", sheet([water_map(land).resize((440, 440)) for land in lands], 4))
