"""From a terrain's settings to its heights in metres."""

from dataclasses import dataclass

import numpy as np

from ..mesh import Facts, Floats
from ..steps import Steps, finish
from . import USUAL_RESOLUTION, USUAL_SIZE, USUAL_STEEPNESS, Terrain
from .diamond_square import diamond_square
from .grids import resampled
from .sources import read_elevation

# Generated land is scaled by its range at this level, so that resolution cannot change its scale.
SURVEY_LEVEL = 8


@dataclass(frozen=True, eq=False)
class Land:
    """(rows, columns) float32 metres, south row first, over (east, north) metres of ground."""

    heights: Floats
    extent: tuple[float, float]
    height: float
    usual_sea_level: float

    @property
    def spacing(self) -> tuple[float, float]:
        rows, columns = self.heights.shape
        return self.extent[0] / (columns - 1), self.extent[1] / (rows - 1)

    def facts(self) -> Facts:
        return {
            "lowest": float(self.heights.min()),
            "highest": float(self.heights.max()),
            "resolution": max(self.heights.shape),
            "size": max(self.extent),
            "height": self.height,
            "grid": self.heights.shape[::-1],
            "spacing": self.spacing,
            "usual_sea_level": self.usual_sea_level,
        }


def shape_land(terrain: Terrain) -> Steps[Land]:
    if terrain.source:
        return _imported(terrain)
    resolution = terrain.resolution or USUAL_RESOLUTION
    size = terrain.size or USUAL_SIZE
    height = size * USUAL_STEEPNESS if terrain.height is None else terrain.height

    def level(number: int) -> Steps[Floats]:
        whole = range(2**number + 1)
        return diamond_square(terrain.seed, terrain.roughness, number, whole, whole)

    survey = finish(level(SURVEY_LEVEL))
    field = yield from level((resolution - 2).bit_length())
    heights = (field - survey.min()) * np.float32(height / float(survey.max() - survey.min()))
    heights = resampled(heights, resolution, resolution)
    return Land(heights, (size, size), height, float(heights.min() + heights.max()) / 2)


def _imported(terrain: Terrain) -> Land:
    source = read_elevation(terrain.source, terrain.source_units)
    heights = source.heights
    cells = np.array(heights.shape[::-1]) - 1
    extent = cells * source.spacing
    scale = terrain.size / extent.max() if terrain.size else 1
    relief = float(heights.max() - heights.min())
    rise = terrain.height / relief if terrain.height is not None and relief else scale
    if terrain.resolution:
        columns, rows = np.maximum(np.rint(cells * (terrain.resolution - 1) / cells.max()), 1) + 1
        heights = resampled(heights, int(rows), int(columns))
    east, north = extent * scale
    return Land(heights * np.float32(rise), (float(east), float(north)), relief * float(rise), 0)
