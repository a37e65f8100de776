"""What the stages that shape a coast know of it: how far inland each place is, and how hard."""

from dataclasses import dataclass

from ....arrays import Floats, smoothstep
from ....heightfield.distances import distance_transform
from ....heightfield.grids import bordered, doubled, resampled
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps
from ..settings import TerrainSettings
from . import masks

CELLS = 192
SETTINGS = ("has_shore", "source", "base_level", "seed", *masks.HARDNESS)


@dataclass(frozen=True, eq=False)
class Coast:
    """Coarse grids over the world."""

    land: Heightfield
    shore: float  # the height of the sea
    inland: Floats  # metres from the shore, below zero at sea
    softness: Floats  # 0 to 1


def survey(terrain: TerrainSettings, source: HeightSource) -> Steps[Coast | None]:
    size, height = max(source.extent), source.extremes[1] - source.extremes[0]
    shore = 0 if terrain.has_shore or terrain.source else terrain.base_level * height
    land = yield from source.read(Window.over(source.extent, CELLS))
    is_land = land.heights > shore
    if is_land.all() or not is_land.any():
        return None
    inland = distance_transform(~is_land, land.spacing)[0]
    yield 1.0
    inland -= distance_transform(is_land, land.spacing)[0]
    softness = 0.7 + 1.1 * value_noise(terrain.seed + 2, land.x, land.y, size / 5, 2)
    if (hardness := masks.hardness(terrain, source.extent)) is not None:
        softness -= 2.5 * resampled(hardness, *softness.shape)
    return Coast(land, shore, inland, smoothstep(softness))


def smoothly(window: Window, grid: Floats) -> Floats:
    """One of a coast's grids at a window's points, without the creases of its cells."""
    fine = doubled(bordered(grid))
    return window.sampled(fine, (len(fine) - 1, fine.shape[1] - 1), (0, 0))
