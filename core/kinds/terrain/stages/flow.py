"""The `flow` field of imported land that erosion has not routed."""

from dataclasses import replace

import numpy as np

from ....arrays import Floats
from ....heightfield.drainage import drain
from ....heightfield.erosion import LAST_ROUTED
from ....heightfield.grids import bordered, resampled
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....steps import Steps
from ..settings import TerrainSettings
from .stage import WorldStage


def run(_terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    if min(source.cells) < 2:
        return source
    land = yield from source.read(Window.whole(source.cells))
    world = source.holding(bordered(land.heights), 1, {"flow": (yield from flow_over(land))})
    return replace(world, extremes=source.extremes)


def flow_over(land: Heightfield) -> Steps[Floats]:
    """By flow accumulation, on a grid no finer than erosion would route."""
    shape = land.heights.shape
    shrink = min(2**LAST_ROUTED * 1.25 / max(shape), 1)
    grid = resampled(land.heights, *(max(round(count * shrink), 3) for count in shape))
    drainage = yield from drain(grid, land.spacing[1] / land.spacing[0], 0)
    cells = drainage.forest.accumulate(np.ones(grid.size, np.float32)).astype(np.float32)
    cells = drainage.unbroken(cells)
    return flow_of(cells.reshape(grid.shape) / np.float32(max(grid.shape) ** 2))


def flow_of(catchment: Floats) -> Floats:
    """0 on a ridge, and 1 on a river that drains a twentieth of the land."""
    return np.sqrt(np.sqrt(np.minimum(catchment * np.float32(20), 1)))


STAGE = WorldStage(
    run, settings=(), when=lambda terrain: terrain.source and not terrain.is_eroded, cached=True
)
