"""Level the sea and the lakes, a step below their shores, so that they show in a print.

A survey shows a lake as a patch that is exactly level. The field `flat_water` marks them all.
"""

from dataclasses import replace

import numpy as np

from ....arrays import Bools
from ....heightfield.heightfield import Heightfield
from ....heightfield.regions import dilated, labelled
from ....heightfield.source import HeightSource, Window
from ....steps import Steps
from ..output_settings import print_detail
from ..settings import TerrainSettings
from . import basins
from .stage import WorldStage

FIELD = "flat_water"
MIN_LEVEL_CELLS = 9  # within a lake's shore. Whole metres make smaller patches on any plain


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    land = yield from basins.whole_land(terrain, source)
    sea_level = np.float32(basins.sea_level_of(terrain, source, land))
    drop = print_detail(terrain.water_drop, max(source.extent), 0.0006, 0.003)
    surveyed = np.zeros((2, 2), np.float32)
    if terrain.source and not (terrain.plateau or terrain.terraces):
        land = yield from source.read(Window.whole(source.cells).wanting(basins.BUILT_ON))
        surveyed = (yield from _level_patches(land)).astype(np.float32)

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from source.read(window.wanting(["lake_depth"]))
        depth = land.fields.get("lake_depth", np.float32(0))
        cells = len(surveyed) - 1, surveyed.shape[1] - 1
        is_water = (window.sampled(surveyed, cells, (0, 0)) > 0.999) | (depth > 0)
        is_water |= land.heights <= sea_level
        level = np.maximum(land.heights + depth, sea_level)
        heights = np.where(is_water, level - np.float32(drop), land.heights)
        return land.changed(heights, **{FIELD: is_water.astype(np.float32)})

    lowest = max(source.span[0], float(sea_level)) - drop
    return replace(source, read=read, held=(*source.held, surveyed)).spanning(lowest)


def _level_patches(land: Heightfield) -> Steps[Bools]:
    heights = land.heights
    labels, _ = yield from labelled(
        (dilated(heights) == -dilated(-heights)) & ~basins.built_on(land)
    )
    is_lake = (np.bincount(labels.ravel()) >= MIN_LEVEL_CELLS)[labels] & (labels > 0)
    for _ in range(3):  # out to the shore, and into bays
        is_lake = np.equal(dilated(np.where(is_lake, heights, -np.inf)), heights)
    return is_lake


STAGE = WorldStage(
    run,
    settings=(*basins.SETTINGS, "water_drop", "plateau", "terraces"),
    when=lambda terrain: terrain.flat_water and not terrain.blocks,
    cached=True,
)
