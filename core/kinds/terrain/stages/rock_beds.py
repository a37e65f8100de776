"""Tilted beds of rock: each soft one wears back to a ledge, and each hard one stands as a cliff."""

import math
from dataclasses import replace

import numpy as np

from ....arrays import smoothstep
from ....hashing import noise
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps, chunks
from ..settings import TerrainSettings
from .stage import WorldStage

DEFAULT_BEDS = 6  # in the height
MAX_BEDS = 1000  # after so many, the same ones come round again


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    (low, high), size = source.span, max(source.extent)
    thickness = terrain.bed_thickness or (source.extremes[1] - source.extremes[0]) / DEFAULT_BEDS
    if not thickness:
        return source
    dip, bearing = math.tan(math.radians(terrain.bed_dip)), math.radians(terrain.bed_direction)
    # A table over the beds: how far a height moves, which is 0 where one bed meets the next.
    beds = np.arange(MAX_BEDS + 1)
    floors = beds + 0.35 * noise(terrain.seed, 501, beds % MAX_BEDS) * (beds % MAX_BEDS > 0)
    cliffs = 0.25 + 0.12 * noise(terrain.seed, 502, beds)  # the part of each that is hard

    def worn(land: Heightfield) -> Heightfield:
        x, y = land.x, land.y
        place = (land.heights + dip * (x * math.sin(bearing) + y * math.cos(bearing))) / thickness
        place += 0.2 * value_noise(terrain.seed + 1, x, y, size / 6, 4)
        bed, up = np.divmod(np.interp(place % MAX_BEDS, floors, beds), 1)
        bed = bed.astype(np.intp) % MAX_BEDS
        cliff = smoothstep((up - 0.5) / cliffs[bed] + 0.5)
        change = (cliff - up) * np.diff(floors)[bed] * (0.75 * thickness * terrain.beds)
        if "deposit" in land.fields:  # sediment buries the ledges
            change *= 1 - smoothstep(land.fields["deposit"] / (0.2 * thickness))
        if terrain.has_shore:  # and the shore stays where it is
            change *= smoothstep(land.heights / (0.5 * thickness))
        return land.changed((land.heights + change).clip(low - source.unseen, high + source.unseen))

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from source.read(window.wanting(("deposit",)))
        heights = np.empty_like(land.heights)
        for band in chunks(len(heights), 100_000 // heights.shape[1]):
            heights[band] = worn(land.within((band, slice(0, None)))).heights
            yield 1.0
        return land.changed(heights)

    yield 1.0
    return replace(source, read=read)


STAGE = WorldStage(
    run,
    settings=("beds", "bed_thickness", "bed_dip", "bed_direction", "seed", "has_shore"),
    when=lambda terrain: terrain.beds,
    cached_reads=True,
)
