"""What a coarse or smooth source lacks, added before erosion so that this has something to cut."""

import math
from dataclasses import replace

import numpy as np

from ....heightfield.dissection import valley_depths
from ....heightfield.grids import blurred, bordered, cubic_resampled, gradient_size
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps
from ..place_settings import DEFAULT_RESOLUTION
from ..settings import TerrainSettings
from .stage import WorldStage

MAX_SIDE = 2049  # past this, a source is not made finer
BROADEST = 1 / 14  # of the size: the wavelength of the largest bumps


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    heights = (yield from source.read(Window.whole(source.cells))).heights
    cells, wanted = max(source.cells), min(terrain.source_side or DEFAULT_RESOLUTION, MAX_SIDE) - 1
    if wanted > cells:
        shape = (round(count * wanted / cells) + 1 for count in source.cells)
        heights = cubic_resampled(heights, *shape)
    low, high = source.extremes
    foot = 0 if source.in_metres and low < 0 < high else low
    if terrain.added_valleys:
        land = np.maximum(heights - np.float32(foot), 0)
        depth = yield from valley_depths(land, land <= 0.02 * (high - foot), terrain.seed)
        heights = heights - depth * np.float32(terrain.added_valleys)
    if terrain.added_roughness:
        wavelength = max(BROADEST * max(heights.shape), 4)
        y, x = (np.arange(count, dtype=float) for count in heights.shape)
        octaves = min(round(math.log2(wavelength)), 6)
        bumps = value_noise(terrain.seed + 7, x, y[:, None], wavelength, octaves)
        yield 0.0
        # Slopes are rough, and plains and water stay flat.
        fall = blurred(blurred(gradient_size(heights)), 2)
        heights = heights + bumps * fall * np.float32(0.6 * wavelength * terrain.added_roughness)
    return replace(source.holding(bordered(heights.clip(low, high)), 1, {}), extremes=(low, high))


STAGE = WorldStage(
    run,
    settings=("added_roughness", "added_valleys", "source_side", "seed"),
    when=lambda terrain: terrain.source and terrain.has_added_detail,
    cached=True,
)
