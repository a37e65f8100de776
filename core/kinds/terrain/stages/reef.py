"""Darwin's reefs: the land sinks, and coral keeps pace with the sea along its old shore.

So a fringing reef becomes a barrier round a lagoon, and at last an atoll.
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

RIM = 0.045  # of the size: half the width of the reef flat
FLAT, LAGOON, ISLETS = 0.0015, 0.05, 0.045  # of the height: two depths, and a height


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    if (coast := (yield from survey(terrain, source))) is None:
        return source
    size, (low, high) = max(source.extent), source.extremes
    height, shore = np.float32(high - low), np.float32(coast.shore)
    sunk = np.float32(terrain.reef * 1.02 * (high - coast.shore))
    old_shore = coast.inland
    for reach in (1, 2, 4, 8, 12):
        old_shore = blurred(old_shore, reach)
    old_shore = old_shore / np.float32(RIM * size)

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from source.read(window)
        x, y, seed = land.x, land.y, terrain.seed + 20
        across = smoothly(window, old_shore) + 0.16 * value_noise(seed, x, y, size / 22, 4)
        along, patches = (
            value_noise(seed + n, x, y, size / each, 3) for n, each in ((1, 9), (2, 30))
        )
        yield 1.0
        # The outer slope is steep, and the inner one is an apron of sand.
        flat = smoothstep((across + 1.1) * 1.6) * smoothstep((2.6 - across) * 0.55)
        flat *= 1 - 0.85 * smoothstep((-along - 0.55) * 4)  # passes
        lagoon = LAGOON * (0.85 * smoothstep((patches - 0.55) * 2.2) + 0.15 * along - 1)
        inside = smoothstep(across + 1)
        above = land.heights - shore
        floor = np.minimum(above, 0) + (lagoon * height - np.minimum(above, 0)) * inside
        floor = np.minimum(floor, np.where(across < 0, -FLAT * height, floor))
        islets = smoothstep(1.15 - np.abs(across - 0.3) * 1.7 + 0.25 * patches)
        islets *= smoothstep((along + 0.25 * patches + 0.2) * 2.2)
        coral = floor + (height * (ISLETS * islets - FLAT) - floor) * flat
        yield 1.0
        fields = {name: grid * (above - sunk > coral) for name, grid in land.fields.items()}
        return land.changed(np.maximum(above - sunk, coral) + shore, **fields)

    top = max(source.span[1] - float(sunk), coast.shore + ISLETS * (high - low))
    bottom = min(source.span[0], coast.shore - 1.3 * LAGOON * (high - low))
    return replace(source, read=read, extremes=(bottom, top), shaped_range=())


STAGE = WorldStage(
    run,
    settings=("reef", *SETTINGS),
    when=lambda terrain: terrain.reef,
    cached=True,
    cached_reads=True,
)
