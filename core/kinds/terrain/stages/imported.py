"""Land read from a file, in the file's own heights."""

from dataclasses import replace

import numpy as np

from ....heightfield.grids import bordered
from ....heightfield.source import HeightSource
from ....steps import Steps
from ..mosaic import read_elevation
from ..place_settings import DEFAULT_SIZE
from ..settings import TerrainSettings
from .stage import WorldStage


def run(terrain: TerrainSettings, nothing: HeightSource) -> Steps[HeightSource]:
    found = read_elevation(terrain)
    yield 0.0
    cells = np.subtract(found.heights.shape[::-1], 1)
    east, north = (cells * (found.spacing or DEFAULT_SIZE / cells.max())).tolist()
    described = replace(
        nothing,
        extent=(east, north),
        in_metres=found.in_metres,
        is_placed=found.spacing is not None,
        height_unit=found.height_unit,
        map_grid=found.grid,
        is_mapped=found.is_mapped,
    )
    return described.holding(bordered(found.heights), 1, {})


STAGE = WorldStage(
    run,
    settings=(
        "source",
        "source_side",
        "mosaic_files",
        "source_stamps",
        "outline_file",
        *TerrainSettings.declared["source"].described_by,
    ),
    when=lambda terrain: terrain.source,
    cached=True,
)
