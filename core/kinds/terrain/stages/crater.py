"""The crater of a volcano. It is cut after erosion, which would silt it up."""

from dataclasses import replace

import numpy as np

from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps
from ..settings import TerrainSettings
from .stage import WorldStage

WALL, FLOOR = 1.15, 0.42  # the wall's rise over run; the floor's radius, as a part of the rim's


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    radius = max(source.extent) * terrain.crater_radius
    turn = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    ring = radius * np.column_stack([np.cos(turn), np.sin(turn)])
    rim = float((yield from source.around(ring)).at(ring).mean())
    wall = min(WALL, 0.7 * (rim - source.span[0]) / ((1 - FLOOR) * radius))

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from source.read(window)
        patch = land.patch(np.zeros((1, 2)), 2.2 * radius)
        if not (here := land.within(patch)).heights.size:
            return land
        x, y, heights = here.x, here.y, land.heights.copy()
        out = np.hypot(x, y) / radius + 0.09 * value_noise(terrain.seed + 30, x, y, radius / 1.8, 5)
        # The wall eases into the floor, as its scree does.
        up = (np.hypot(out - FLOOR, 0.12) + out - FLOOR) / 2 - (1 - FLOOR)
        bowl = rim + wall * radius * (up + np.square(np.maximum(out - 1, 0)))
        heights[patch] = np.minimum(here.heights, bowl)
        fields = {name: grid.copy() for name, grid in land.fields.items() if name == "flow"}
        for grid in fields.values():
            grid[patch][bowl < here.heights] = 0.1
        return land.changed(heights, **fields)

    return replace(source, read=read)


STAGE = WorldStage(
    run,
    settings=("crater_radius", "seed"),
    when=lambda terrain: terrain.crater_radius,
    cached=True,
    cached_reads=True,
)
