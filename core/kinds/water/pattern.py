"""One tiling picture that holds the sea's fine detail, so that shaders read it and sum nothing."""

from functools import cache

import numpy as np

from ...arrays import Floats
from ...hashing import noise
from ...heightfield.tileable import fractal_noise, voronoi, warped

SIZE = 512
RIPPLES, PATCHES, HOLES = 24, 12, 16  # how many of the largest of each lie across it


@cache
def pattern() -> Floats:
    """(rows, columns, 4), from 0 to 1: the ripples' slopes east and north, and fractal noise, each
    about a half; and how far into a hole of a lace."""
    heights = fractal_noise(1, SIZE, RIPPLES, 2.5, stretch=0.6)
    slopes = np.array([np.roll(heights, -1, axis) - np.roll(heights, 1, axis) for axis in (1, 0)])
    patches = fractal_noise(2, SIZE, PATCHES, 1.55)
    large, small = _holes(5, HOLES), _holes(6, HOLES * 2)
    # Small holes crowd between the large ones, and all are drawn out by the current.
    lace = np.maximum(large, np.minimum(small * 0.55, large * 1.5 + 0.12))
    down, across = (5 * fractal_noise(seed, SIZE, HOLES / 3, 2.7) for seed in (3, 4))
    channels = (*slopes * (0.14 / slopes.std()) + 0.5, patches * 0.14 + 0.5)
    return np.stack([*channels, warped(lace, down, across)], axis=-1).clip(0, 1).astype(np.float32)


def _holes(seed: int, count: int) -> Floats:
    """Cells that are round towards their middles, some of which open sooner than others."""
    cells = voronoi(seed, SIZE, count, count)
    inward = cells.edge / (cells.edge + 2 * np.hypot(cells.x, cells.y))
    return np.tanh(inward * 2.2) * (0.68 + 0.32 * noise(seed, 2, cells.number))
