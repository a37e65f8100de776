"""Beaches and coastal plains. Near the shore the land is eased down to a gentle ramp, over a width
that grows with the softness of the coast."""

from dataclasses import replace

import numpy as np

from ....arrays import smoothstep
from ....heightfield.grids import blurred
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....steps import Steps
from ..settings import TerrainSettings
from .coast import SETTINGS, smoothly, survey
from .stage import WorldStage

WIDEST = 0.11  # of the size
BEACH_SLOPE = 0.4  # of the height over the size: 3° on the island


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    if (coast := (yield from survey(terrain, source))) is None:
        return source
    size, height = max(source.extent), source.extremes[1] - source.extremes[0]
    # Blurred, the shore sweeps across the mouths of small bays, as longshore drift would have it.
    inland, softness = blurred(blurred(blurred(coast.inland), 2)), coast.softness
    width = np.float32(WIDEST * size * terrain.beaches) * softness + np.float32(1e-6 * size)
    eased = (1 - smoothstep((np.abs(inland) / width - 0.15) / 0.85)) * smoothstep(5 * softness)
    ramp = (coast.shore + inland * np.float32(BEACH_SLOPE * height / size)).clip(*source.span)

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from source.read(window)
        weight = smoothly(window, eased).clip(0, 0.97)
        return land.changed(land.heights + (smoothly(window, ramp) - land.heights) * weight)

    return replace(source, read=read)


STAGE = WorldStage(
    run,
    settings=("beaches", *SETTINGS),
    when=lambda terrain: terrain.beaches,
    cached=True,
    cached_reads=True,
)
