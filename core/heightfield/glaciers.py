"""Glacial troughs. Ice follows the rivers, and digs deeper the more land feeds it.

Each point of its bed carves a paraboloid, the measured section of real troughs (Svensson 1959). So
deep troughs are wide, and cut off the spurs; shallow ones hang above them, and start in cirques.
"""

import numpy as np

from ..arrays import Bools, Floats
from ..steps import Steps
from .drainage import drain
from .grids import blurred, dilated

FIRST_ICE, TRUNK = 0.002, 0.04  # catchments, as fractions of the land
DEEPEST = 0.26  # heights, below the river's bed
CURVATURE = 170.0  # heights, at one side from the middle
MAX_REACH = 0.11  # of a side


def glaciated(
    heights: Floats, sea: Bools | None, amount: float, cell: float, aspect: float, key: int
) -> Steps[Floats]:
    """In units of the land's height, and of its longer side."""
    smooth = blurred(blurred(heights), 2)  # ice takes no sharp bends
    drainage = yield from drain(smooth, aspect, key, sea)
    fed = drainage.forest.accumulate(np.maximum(smooth.ravel(), 0) * 2 + np.float32(0.2))
    fed = fed.astype(np.float32).reshape(heights.shape) * np.float32(cell * cell)
    thickness = np.sqrt(np.sqrt(np.minimum(fed / np.float32(TRUNK), 1)))
    first = np.sqrt(np.sqrt(np.float32(FIRST_ICE / TRUNK)))
    depth = (thickness - first) * np.float32(DEEPEST * amount) / (1 - first)
    if sea is not None:
        depth *= 1 - blurred(blurred(sea.astype(np.float32), 2), 4) ** 2  # it floats off the sill
        depth[sea] = 0
    floor = np.where(depth > 0, heights - depth, np.float32(4))
    floor = -dilated(-floor, 1)
    curvature = CURVATURE / (0.3 + 0.7 * amount) * cell * cell
    for stretch in (aspect, 1):
        trough = floor.copy()
        for step in range(1, min(round(MAX_REACH / cell), len(floor) - 1) + 1):
            wall = floor + np.float32(curvature * (step * stretch) ** 2)
            np.minimum(trough[step:], wall[:-step], out=trough[step:])
            np.minimum(trough[:-step], wall[step:], out=trough[:-step])
        floor = np.ascontiguousarray(trough.T)
        yield 1.0
    cut = np.maximum(heights - floor, 0)
    return heights - cut * np.float32(min(4 * amount, 1))
