"""Beaches and coastal plains. Near the shore the land is eased down to a gentle ramp, over a width
that varies along the coast; where that is nil the coast is hard, and keeps its cliffs."""

from dataclasses import replace

import numpy as np

from ....arrays import smoothstep
from ....heightfield.distances import distance_transform
from ....heightfield.grids import blurred, doubled
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps
from ..settings import TerrainSettings
from .stage import WorldStage

CELLS = 192  # of the grid on which the distance from the shore is measured
WIDEST = 0.11  # of the size
BEACH_SLOPE = 0.4  # of the height over the size: 3° on the island


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    size, height = max(source.extent), source.extremes[1] - source.extremes[0]
    shore = 0 if terrain.has_shore or terrain.source else terrain.base_level * height
    rows, columns = (max(round(side / size * CELLS), 2) for side in source.extent[::-1])
    coarse = yield from source.read(Window.whole((rows, columns)))
    is_land = coarse.heights > shore
    if is_land.all() or not is_land.any():
        return source
    inland = distance_transform(~is_land, coarse.spacing)[0]
    yield 1.0
    inland -= distance_transform(is_land, coarse.spacing)[0]
    softness = smoothstep(
        0.7 + 1.1 * value_noise(terrain.seed + 2, coarse.x, coarse.y, size / 5, 2)
    )
    # Blurred, the shore sweeps across the mouths of small bays, as longshore drift would have it.
    inland = blurred(blurred(blurred(inland), 2))
    width = np.float32(WIDEST * size * terrain.beaches) * softness + np.float32(1e-6 * size)
    eased = (1 - smoothstep((np.abs(inland) / width - 0.15) / 0.85)) * smoothstep(5 * softness)
    ramp = shore + inland * np.float32(BEACH_SLOPE * height / size)
    grids = [doubled(np.pad(each, 1, mode="edge")) for each in (ramp.clip(*source.span), eased)]

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from source.read(window)
        target, weight = (window.sampled(each, (2 * rows, 2 * columns), (0, 0)) for each in grids)
        return land.changed(land.heights + (target - land.heights) * weight.clip(0, 0.97))

    return replace(source, read=read)


STAGE = WorldStage(
    run,
    settings=("beaches", "has_shore", "source", "base_level", "seed"),
    when=lambda terrain: terrain.beaches,
    cached=True,
)
