"""Pictures that settings name, such as masks."""

from typing import NamedTuple

import numpy as np

from .. import libraries
from ..arrays import Floats
from ..errors import ShapewrightError

MAX_SIDE = 8193


class Picture(NamedTuple):
    """(rows, columns) float32 samples as the file holds them, bottom row first.

    Integer samples are scaled to 0 to 1, and colours are averaged to grey.
    """

    grey: Floats
    alpha: Floats


def read(path: str) -> Picture:
    with libraries.provided().open_raster(path) as raster:
        rows, columns = raster.shape
        if max(rows, columns) > MAX_SIDE:
            raise ShapewrightError(
                f"{path} is {columns:,} × {rows:,} pixels; the limit is {MAX_SIDE:,} a side."
            )
        bands, alpha = raster.read(raster.shape, colour=True)
    grey = bands[0] if is_grey(bands) else bands.mean(axis=0)
    return Picture(grey / np.float32(raster.full_scale or 1), alpha)


def is_grey(bands: Floats) -> bool:
    return all(np.array_equal(bands[0], band, equal_nan=True) for band in bands[1:])
