"""Noise and cell edges from one small packed picture.

EEVEE compiles a picture many times faster than a Noise or Voronoi Texture.
"""

from typing import Any

import bpy
import numpy as np

from ...core.fields import tiles
from ...core.fields.formula import Value
from .maths import NodeMaths, Terms
from .tree import TAG

NAME = "Patterns"
DEVIATION = 0.09  # that of a Noise Texture


def noise(m: NodeMaths, place: Value, scale: float, is_smooth: bool = False) -> Value:
    """Three noises about 0.5, as a vector, which repeat after 16 of their cells."""
    factor = DEVIATION / tiles.DEVIATION
    values = _read(m, place * (scale / tiles.NOISE_CELLS), is_smooth)["Color"]
    return m.multiply_add(values, factor, 0.5 - factor / 2)


def cell_edges(m: NodeMaths, place: Value, scale: float) -> Value:
    """About the distance to the nearest edge of a Voronoi cell, in cells. They repeat after 8."""
    return _read(m, place * (scale / tiles.VORONOI_CELLS), is_smooth=False)["Alpha"] * 0.55


def _read(m: NodeMaths, place: Value, is_smooth: bool) -> Terms:
    options = {"image": _image(), "interpolation": "Cubic" if is_smooth else "Linear"}
    return m.node("ShaderNodeTexImage", {"Vector": place}, **options)


def _image() -> Any:
    found = (each for each in bpy.data.images if each.get(TAG) == NAME and each.library is None)
    if image := next(found, None):
        return image
    image = bpy.data.images.new(NAME, tiles.SIDE, tiles.SIDE, alpha=True, is_data=True)
    image[TAG], image.alpha_mode = NAME, "CHANNEL_PACKED"
    pixels = np.stack([*map(tiles.fractal_noise, range(3)), tiles.voronoi_edges()], axis=-1)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.pack()
    return image
