"""From the source's own units to metres. It follows erosion, which size and height never rerun."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....steps import Steps
from ..place_settings import DEFAULT_SIZE, DEFAULT_STEEPNESS
from ..settings import TerrainSettings
from .stage import WorldStage

METRIC_FIELDS = ("wear", "deposit")
SETTINGS = ("size", "height", "exaggeration", "map_scale", "has_shore")


class Scale(NamedTuple):
    """A height becomes metres as (height - zero) · factor."""

    zero: float
    factor: float
    extent: tuple[float, float]


def scale_of(terrain: TerrainSettings, source: HeightSource) -> Scale:
    (low, high), longer = source.extremes, max(source.extent)
    stretch = (terrain.size or (longer if source.is_placed else DEFAULT_SIZE)) / longer
    stretch /= terrain.map_scale or 1
    east, north = (side * stretch for side in source.extent)
    height = terrain.height and terrain.height / (terrain.map_scale or 1)
    if height is None and not source.in_metres:
        height = max(east, north) * DEFAULT_STEEPNESS
    if height is not None and high > low:
        factor = height / (high - low)
    else:
        factor = stretch if source.is_placed else 1 / (terrain.map_scale or 1)
    factor *= terrain.exaggeration
    return Scale(0 if source.in_metres or terrain.has_shore else low, factor, (east, north))


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    zero, factor, extent = scale_of(terrain, source)
    scaled = source.mapped(lambda heights: (heights - np.float32(zero)) * np.float32(factor))

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from scaled.read(window)
        fields = {
            name: grid * np.float32(factor) if name in METRIC_FIELDS else grid
            for name, grid in land.fields.items()
        }
        return window.placed(extent, land.heights, **fields)

    yield 1.0
    low, high = ((height - zero) * factor for height in source.extremes)
    return replace(
        source,
        read=read,
        extremes=(low, high),
        extent=extent,
        height_scale=factor,
        unseen=source.unseen * factor,
        shaped_range=tuple((height - zero) * factor for height in source.shaped_range),
    )


STAGE = WorldStage(run, settings=SETTINGS)
