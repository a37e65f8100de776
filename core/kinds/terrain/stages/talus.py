"""Rock steeper than the talus angle falls, and piles up as scree at that angle.

Thermal erosion takes thousands of steps to settle. Its end is found directly instead: midway
between the highest surface under the land and the lowest over it that are nowhere too steep.
"""

import math

import numpy as np

from ....arrays import Floats
from ....heightfield.grids import blurred
from ....heightfield.source import HeightSource, Window
from ....steps import Steps
from ..settings import TerrainSettings
from .stage import WorldStage

MAX_CELLS = 1024
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1))  # rows, columns
GRAIN = 0.35  # of the finest detail, what the scree keeps


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    own = source.cells if terrain.source else (2**terrain.lattice_level,) * 2
    rows, columns = (max(round(each * min(MAX_CELLS / max(own), 1)), 1) for each in own)
    land = yield from source.read(Window.whole((rows, columns)))
    slope = math.tan(math.radians(terrain.talus_angle or 90))
    under = yield from _cut_back(land.heights, land.spacing, slope)
    over = -(yield from _cut_back(-land.heights, land.spacing, slope))
    change = (under + over) / 2 - land.heights
    return source.plus(change + (blurred(change) - change) * np.float32(GRAIN))


def _cut_back(heights: Floats, spacing: tuple[float, float], slope: float) -> Steps[Floats]:
    """Morphological erosion by a cone, along each direction in strides that double."""
    heights = heights.copy()
    for north, east in DIRECTIONS:
        for stride in (2**n for n in range(max(heights.shape).bit_length())):
            up, across = north * stride, abs(east) * stride
            rise = np.float32(slope * math.hypot(up * spacing[1], across * spacing[0]))
            view = heights if east >= 0 else heights[:, ::-1]
            near, far = view[: -up or None, : -across or None], view[up:, across:]
            if not near.size or np.abs(near - far).max() <= rise:
                break
            np.minimum(near, far + rise, out=near)
            np.minimum(far, near + rise, out=far)
        yield 1.0
    return heights


STAGE = WorldStage(
    run,
    settings=("talus_angle", "source", "lattice_level"),
    when=lambda terrain: terrain.talus_angle is not None,
    cached=True,
)
