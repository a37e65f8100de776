"""Make the basins that lakes need: in valleys, and wherever one was added by hand.

Surveyed land is not dug unless it is eroded too. Its lakes are level patches, which get a bed.
"""

import math

import numpy as np

from ....arrays import Bools, Floats
from ....heightfield.basins import Basin, Site, dug, level_beds, valley_sites
from ....heightfield.grids import blurred
from ....heightfield.heightfield import Heightfield
from ....heightfield.regions import dilated
from ....heightfield.source import HeightSource, Window
from ....steps import Steps
from ..lake_edits import DEFAULT_RADIUS
from ..settings import TerrainSettings
from .stage import WorldStage

MAX_CELLS, SITE_CELLS = 2048, 128
MAX_LAKES = 7
BUILT_ON = ("road", "pad")
SETTINGS = ("lakes", "lake_edits", "seed", "sea_level", "source", "source_side", "world_cells")


def whole_land(
    terrain: TerrainSettings, source: HeightSource, most: int = MAX_CELLS
) -> Steps[Heightfield]:
    """At the mesh's own resolution, up to `most` cells a side."""
    own = max(source.cells) if terrain.source and not terrain.source_side else terrain.world_cells
    longer = min(max(own, 2), most)
    rows, columns = (max(round(side * longer / max(source.cells)), 2) for side in source.cells)
    return (yield from source.read(Window.whole((rows, columns)).wanting(BUILT_ON)))


def sea_level_of(terrain: TerrainSettings, source: HeightSource, land: Heightfield) -> float:
    if terrain.sea_level is not None:
        return terrain.sea_level
    return 0 if source.in_metres else float(land.heights.min() + land.heights.max()) / 2


def built_on(land: Heightfield) -> Bools:
    masks = (land.fields[name] > 0.5 for name in BUILT_ON if name in land.fields)
    return sum(masks, np.zeros(land.heights.shape, bool))


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    land, size = (yield from whole_land(terrain, source)), max(source.extent)
    sea_level = sea_level_of(terrain, source, land)
    sites = []
    if terrain.lakes and (terrain.is_eroded or not terrain.source):
        coarse = yield from whole_land(terrain, source, SITE_CELLS)
        largest = size * (0.05 + 0.09 * terrain.lakes)
        radii = [largest / (1 + 0.7 * n) for n in range(math.ceil(terrain.lakes * MAX_LAKES))]
        sites = yield from valley_sites(coarse, radii, sea_level, built_on(coarse), terrain.seed)
    heights = land.heights.copy()
    if terrain.lakes and terrain.source:
        heights -= level_beds(land, sea_level)
    digging = land.changed(heights)
    drains = np.array([(e.x, e.y) for e in terrain.lake_edits if e.action == "drain"]).reshape(
        -1, 2
    )
    for site in sites:
        basin = yield from dug(digging, site, sea_level, terrain.seed)
        if basin and not _floods(digging, basin, drains):
            heights[basin.patch] = basin.heights
    for edit in (each for each in terrain.lake_edits if each.action == "add"):
        site = Site(edit.x, edit.y, edit.radius or DEFAULT_RADIUS * size)
        if basin := (yield from dug(digging, site, sea_level, terrain.seed)):
            heights[basin.patch] = basin.heights
    change, paved = heights - land.heights, built_on(land)
    if paved.any():
        change *= 1 - np.minimum(4 * blurred(blurred(dilated(paved).astype(np.float32)), 2), 1)
    return source.plus(change).spanning(float(heights.min()))


def _floods(land: Heightfield, basin: Basin, points: Floats) -> bool:
    near = land.within(basin.patch).changed(basin.heights)
    x, y = points.T
    inside = (near.x[0] < x) & (x < near.x[-1]) & (near.y[0] < y) & (y < near.y[-1])
    return bool((near.at(points[inside]) < basin.level).any())


STAGE = WorldStage(
    run,
    settings=(*SETTINGS, "is_eroded"),
    when=lambda terrain: terrain.has_inland_water and (terrain.lakes or terrain.lake_edits),
    cached=True,
)
