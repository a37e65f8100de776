"""Transverse dunes: rows across the wind, each a long windward ramp and a short slip face.

Two trains of them, bent by noise, take turns, so that crests fork and end as real ones do.
"""

import math
from dataclasses import replace

import numpy as np

from ....arrays import Floats, smoothstep
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps, chunks
from ..settings import TerrainSettings
from .stage import WorldStage

DEFAULT_SPACING = 0.09  # of the size
TALLEST = 0.13  # of the spacing
SLIP_FACE = 0.24  # of the spacing, which puts it near sand's angle of repose


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    spacing = terrain.dune_spacing or DEFAULT_SPACING * max(source.extent)
    tallest, bearing = TALLEST * spacing * terrain.dunes, math.radians(terrain.dune_direction)

    def sand(x: Floats, y: Floats) -> Floats:
        downwind = (x * math.sin(bearing) + y * math.cos(bearing)) / spacing
        trains = []
        for train, rate in enumerate((1, 1.23)):
            seed = terrain.seed + 10 + 3 * train
            phase = downwind * rate + 0.75 * value_noise(seed, x, y, 2.2 * spacing, 3)
            along = (phase % 1).astype(np.float32)
            ramp = along * np.float32(1 / (1 - SLIP_FACE))
            windward = ramp * ramp * (2.2 - 1.2 * ramp)
            profile = np.where(ramp < 1, windward, (1 - along) * np.float32(1 / SLIP_FACE))
            supply = smoothstep(0.6 + 0.8 * value_noise(seed + 1, x, y, 2 * spacing, 1))
            trains.append(profile * supply / rate)
        return np.maximum(*trains) * np.float32(tallest)

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from source.read(window)
        heights = land.heights.copy()
        for band in chunks(len(heights), 100_000 // heights.shape[1]):
            dry = smoothstep(heights[band] / tallest) if terrain.has_shore else 1
            heights[band] += sand(land.x, land.y[band]) * dry
            yield 1.0
        return land.changed(heights)

    yield 1.0
    return replace(source.spanning(source.span[1] + tallest), read=read)


STAGE = WorldStage(
    run,
    settings=("dunes", "dune_spacing", "dune_direction", "seed", "has_shore"),
    when=lambda terrain: terrain.dunes,
    cached_reads=True,
)
