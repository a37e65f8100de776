"""A map of how deep the calm water lies over the ground, for the shader to read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...heightfield.grids import sampled
from ...heightfield.heightfield import Heightfield, ground_corners
from ...steps import chunks

MAX_SAMPLES = 1024  # a side
MARGIN = 0.2  # of a ground's size: how far past its edge the bed falls away, so that no edge shows
MAX_DEPTH = 60_000.0  # metres; a half float holds it


@dataclass(frozen=True, eq=False)
class DepthMap:
    """(rows, columns) float32 depths at the centres of cells that fill a box, south row first."""

    depths: Floats
    south_west: Floats
    extent: Floats


def depth_map(grounds: Sequence[tuple[Heightfield, Floats]]) -> DepthMap:
    """Each ground comes with the 4×4 matrix from its space to the water's."""
    corners = np.concatenate([ground_corners(*placed, MARGIN) for placed in grounds])[:, :2]
    low, extent = corners.min(axis=0), np.ptp(corners, axis=0)
    finest = max(max(ground.heights.shape) for ground, _ in grounds) * len(grounds) ** 0.5
    side = int(np.clip(finest * (1 + 2 * MARGIN), 128, MAX_SAMPLES))
    x, y = (low[:, None] + extent[:, None] * (np.arange(side) + 0.5) / side).astype(np.float32)
    depths = np.full((side, side), MAX_DEPTH, np.float32)
    for ground, to_water in grounds:
        to_ground = np.linalg.inv(to_water).astype(np.float32)
        for band in chunks(side, 30_000 // side):
            local = [row[0] * x + (row[1] * y[band, None] + row[3]) for row in to_ground[:3]]
            below = _depths(ground, *local, scale=float(np.linalg.norm(to_water[:3, 2])))
            np.minimum(depths[band], below, out=depths[band])
    depths[[0, -1]] = depths[:, [0, -1]] = MAX_DEPTH
    return DepthMap(depths.clip(-MAX_DEPTH, MAX_DEPTH), low, extent)


def _depths(ground: Heightfield, x: Floats, y: Floats, z: Floats, scale: float) -> Floats:
    rows, columns = ground.heights.shape
    column, past_x = _clamped(x, ground.south_west[0], ground.spacing[0], columns)
    row, past_y = _clamped(y, ground.south_west[1], ground.spacing[1], rows)
    depths = z - sampled(ground.heights, row, column)
    past = np.minimum(np.hypot(past_x, past_y) / MARGIN, 0.999)
    fall = MARGIN * max(columns * ground.spacing[0], rows * ground.spacing[1]) / 2
    return scale * np.where(past > 0, np.maximum(depths, 0) + fall * past / (1 - past), depths)


def _clamped(place: Floats, start: float, spacing: float, count: int) -> tuple[Floats, Floats]:
    """The nearest coordinate within the grid, and the fraction of the grid that it lies past."""
    line = (place - np.float32(start)) / np.float32(spacing)
    inside = line.clip(0, count - 1)
    return inside, (line - inside) / (count - 1)
