"""Horizon-based ambient occlusion (Bavoil, Sainz and Dimitrov, 2008) of a heightfield."""

import math

import numpy as np

from ..arrays import Floats
from .grids import resampled
from .heightfield import Heightfield

MAX_SIDE = 1025
DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
REACH = 1 / 12  # of the longer side


def ambient_occlusion(land: Heightfield) -> Floats:
    """How much of the sky each sample sees, of that above its own slope: 1 on any plane."""
    shape = land.heights.shape
    rows, columns = (max(round((n - 1) * min(MAX_SIDE / max(shape), 1)), 1) + 1 for n in shape)
    heights = resampled(land.heights, rows, columns)
    east, north = land.spacing * np.divide(np.subtract(shape, 1), (rows - 1, columns - 1))[::-1]
    distances = np.unique(np.geomspace(1, max(REACH * max(rows, columns), 1), 8).astype(int))
    margin = int(distances[-1])
    wide = np.pad(heights, margin, mode="reflect", reflect_type="odd")

    def shifted(across: int, up: int) -> Floats:
        return wide[margin + up :, margin + across :][:rows, :columns]

    hidden = np.zeros_like(heights)
    for across, up in DIRECTIONS:
        step = math.hypot(across * east, up * north)
        horizon = own = (shifted(across, up) - shifted(-across, -up)) * np.float32(0.5 / step)
        for cells in distances.tolist():
            rise = (shifted(across * cells, up * cells) - heights) * np.float32(1 / (step * cells))
            horizon = np.maximum(horizon, rise)
        hidden += np.sin(np.minimum(np.arctan(horizon) - np.arctan(own), np.float32(np.pi / 2)))
    return resampled(1 - hidden * np.float32(1 / len(DIRECTIONS)), *shape)
