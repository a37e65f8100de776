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


def noise(m: NodeMaths, place: Value, scale: float) -> Value:
    """Three noises about 0.5, as a vector, which repeat after 16 of their cells."""
    factor = DEVIATION / tiles.DEVIATION
    values = _read(m, place * (scale / tiles.NOISE_CELLS))["Color"]
    return m.multiply_add(values, factor, 0.5 - factor / 2)


def cell_edges(m: NodeMaths, place: Value, scale: float) -> Value:
    """About the distance to the nearest edge of a Voronoi cell, in cells. They repeat after 8."""
    return _read(m, place * (scale / tiles.VORONOI_CELLS))["Alpha"] * 0.55 - 0.012


def _read(m: NodeMaths, place: Value) -> Terms:
    """Cubic is smooth from close by. It also skips anisotropic filtering, which takes EEVEE minutes
    without a graphics card."""
    return m.node("ShaderNodeTexImage", {"Vector": place}, image=_image(), interpolation="Cubic")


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
