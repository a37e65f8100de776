"""A plateau and terraces: one curve through which every height is put."""

import numpy as np

from ....arrays import Floats, smoothstep
from ....heightfield.source import HeightSource, Window
from ....steps import Steps
from ..settings import TerrainSettings
from .stage import WorldStage

PLATEAU_TILT = 0.05


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    low, high = source.extremes
    if high <= low:
        return source
    foot, rim = 0 if terrain.has_shore else low, 1.0
    if terrain.plateau:
        overview = np.sort((yield from source.read(Window.whole((64, 64)))).heights, axis=None)
        if len(land := overview[overview > np.float32(foot)]):
            rim = (float(land[int((1 - terrain.plateau) * (len(land) - 1))]) - foot) / (high - foot)

    def shaped(heights: Floats) -> Floats:
        up = ((heights - np.float32(foot)) / np.float32(high - foot)).clip(0, 1)
        return heights + (_stepped(up, rim, terrain.terraces) - up) * np.float32(high - foot)

    return source.mapped(shaped)


def _stepped(up: Floats, rim: float, terraces: int) -> Floats:
    """Reshape heights of 0 to 1, keeping both ends and their order. Above `rim` is plateau."""
    if rim < 1:
        up = np.minimum(up, rim) + PLATEAU_TILT * np.maximum(up - rim, 0)
        up = up / (rim + PLATEAU_TILT * (1 - rim))
    if terraces:
        steps = up * np.float32(terraces)
        along = steps - np.floor(steps)
        cliff = smoothstep((along - np.float32(0.5)) * np.float32(1 / 0.3))
        up = up + (cliff - along) * np.float32(0.72 / terraces)
    return up


STAGE = WorldStage(
    run,
    settings=("plateau", "terraces", "has_shore"),
    when=lambda terrain: terrain.plateau or terrain.terraces,
)
