"""Rain and hardness over the world, from a picture and from paint. None stands for the usual."""

import numpy as np

from ....arrays import Floats
from ....heightfield.grids import resampled
from ....io import images
from ..layers import Paint
from ..settings import TerrainSettings

RAIN, HARDNESS = ("rain_mask", "rain_paint"), ("hardness_mask", "hardness_paint")
DOWNPOUR, SOFTEST = 6, -1.5  # the rain and the hardness that paint reaches


def rain(terrain: TerrainSettings, extent: tuple[float, float]) -> Floats | None:
    return _painted(_read(terrain.rain_mask), 1, terrain.rain_paint, extent, (0, DOWNPOUR))


def hardness(terrain: TerrainSettings, extent: tuple[float, float]) -> Floats | None:
    return _painted(_read(terrain.hardness_mask), 0, terrain.hardness_paint, extent, (SOFTEST, 1))


def _read(path: str) -> Floats | None:
    if not path:
        return None
    grey = np.nan_to_num(images.read(path).grey).clip(0, 1)
    return resampled(grey, *np.maximum(grey.shape, 2))  # a single row is still a grid


def _painted(
    mask: Floats | None,
    usual: float,
    paint: Paint,
    extent: tuple[float, float],
    ends: tuple[float, float],
) -> Floats | None:
    """A mask, or else its usual value, taken towards either end by paint."""
    if not paint:
        return mask
    shape = paint.values.shape if mask is None else np.maximum(paint.values.shape, mask.shape)
    y, x = (np.linspace(-e, e, n) / 2 for e, n in zip(extent[::-1], shape, strict=True))
    laid = paint.at(x, y[:, None], max(extent))
    under = np.float32(usual) if mask is None else resampled(mask, *shape)
    return under + (np.where(laid < 0, *np.float32(ends)) - under) * np.abs(laid)
