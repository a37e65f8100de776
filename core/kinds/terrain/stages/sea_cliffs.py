"""Waves cut a hard coast back to a platform just under the sea, and leave a cliff behind it.

Joints in the rock make the cliff's line ragged, and here and there leave a stack standing.
"""

from dataclasses import replace

import numpy as np

from ....arrays import smoothstep
from ....heightfield.grids import blurred
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps
from ..settings import TerrainSettings
from .coast import SETTINGS, smoothly, survey
from .stage import WorldStage

TALLEST = 0.3  # of the height
MAX_RETREAT = 0.07  # of the size
FACE = 4.0  # the rise over run of a cliff
PLATFORM = 0.02  # of the height, under the sea


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    if (coast := (yield from survey(terrain, source))) is None:
        return source
    size, height = max(source.extent), source.extremes[1] - source.extremes[0]
    # The sea stops at land of some height, or some way in, whichever comes first.
    above = blurred(blurred(blurred(coast.land.heights), 2), 4) - np.float32(coast.shore)
    by_height = above * np.float32(MAX_RETREAT * size / (TALLEST * height))
    retreat = smoothstep(1.15 - 1.3 * coast.softness) * (MAX_RETREAT * size * terrain.sea_cliffs)
    behind = np.maximum(blurred(coast.inland), by_height) - retreat
    wears = smoothstep(retreat / np.float32(0.008 * size))
    floor = max(coast.shore - PLATFORM * height, source.span[0])

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from source.read(window)
        joints = value_noise(terrain.seed + 3, land.x, land.y, size / 45, 4)
        yield 1.0
        back = smoothly(window, behind) + joints * np.float32(0.009 * size)
        rubble = smoothstep(back * np.float32(70 / size) + 1) * np.float32(1.3 * PLATFORM * height)
        cliff = np.maximum(back, 0) * np.float32(FACE) + rubble + np.float32(floor)
        cut = np.maximum(land.heights - cliff, 0) * smoothly(window, wears).clip(0, 1)
        return land.changed(land.heights - cut)

    return replace(source, read=read)


STAGE = WorldStage(
    run,
    settings=("sea_cliffs", *SETTINGS),
    when=lambda terrain: terrain.sea_cliffs,
    cached=True,
    cached_reads=True,
)
