"""Land as the pictures and heightmaps that other programs take, south row first."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...colour import to_srgb
from ...heightfield.grids import normals, resampled, steepness
from ...heightfield.heightfield import Heightfield
from ...steps import finish
from .colours import Palette, paint_roads
from .facts import TerrainFacts
from .land import shape_land
from .settings import TerrainSettings
from .stages.flow import flow_over

UNITY_SIZES = tuple(2**n + 1 for n in range(5, 13))
UNREAL_SIZES = (127, 253, 505, 1009, 2017, 4033, 8129)


@dataclass(frozen=True, eq=False)
class TerrainMaps:
    """The land with one more cell all round, and the fields and painted colours that it has."""

    terrain: TerrainSettings
    padded: Heightfield
    facts: TerrainFacts
    field: Callable[[str], Floats | None]
    painted: Callable[[], Floats | None] = lambda: None

    @staticmethod
    def of(terrain: TerrainSettings) -> "TerrainMaps":
        def field(name: str) -> Floats | None:
            padded, _ = finish(shape_land(terrain, frozenset({name})))
            return padded.inset(1).fields.get(name)

        return TerrainMaps(terrain, *finish(shape_land(terrain)), field)

    @property
    def land(self) -> Heightfield:
        return self.padded.inset(1)

    @property
    def lowest(self) -> float:
        return self.facts["lowest"]

    @property
    def relief(self) -> float:
        return self.facts["highest"] - self.lowest

    @property
    def tile_size(self) -> tuple[float, float]:
        """East and north."""
        rows, columns = (count - 1 for count in self.land.heights.shape)
        parts = self.tiles_a_side
        return self.land.spacing[0] * columns / parts, self.land.spacing[1] * rows / parts

    @property
    def tiles_a_side(self) -> int:
        """Those that the land holds, which is one if a tile was chosen."""
        return 1 if self.terrain.tile else self.terrain.tiles

    @property
    def tile_shape(self) -> tuple[int, int]:
        rows, columns = ((count - 1) // self.tiles_a_side + 1 for count in self.land.heights.shape)
        return rows, columns

    def tiles(self) -> list[tuple[int, int]]:
        sides = range(self.tiles_a_side)
        return [(column, row) for row in sides for column in sides]

    def tile_of(self, grid: Floats, column: int, row: int) -> Floats:
        rows, columns = self.tile_shape
        return grid[row * (rows - 1) :, column * (columns - 1) :][:rows, :columns]

    def sixteen_bits(self, heights: Floats, full_scale: int = 65535) -> Floats:
        """Whole numbers, with the world's range as `full_scale`. Engines take that to be 65536."""
        steps = heights - np.float32(self.lowest)
        steps *= np.float32(full_scale / (self.relief or 1))
        return np.rint(steps, out=steps).clip(0, 65535, out=steps)

    def flow(self) -> Floats:
        if (flow := self.field("flow")) is not None:
            return flow
        return resampled(finish(flow_over(self.land)), *self.land.heights.shape)

    def normal_map(self) -> Floats:
        """Red is east and green north, as in OpenGL."""
        return normals(self.padded.heights, self.land.spacing) * np.float32(0.5) + np.float32(0.5)

    def colour_map(self) -> Floats:
        """sRGB."""
        if (linear := self.painted()) is None:
            linear = paint_roads(self.terrain, self._looked_up(Palette.colours), self.field("road"))
        return to_srgb(linear[..., :3])

    def road_map(self) -> Floats:
        road = self.field("road")
        return np.zeros_like(self.land.heights) if road is None else road

    def splat_map(self) -> Floats:
        """Sand, grass, rock and snow, which add up to exactly 255 in 8 bits."""
        running = np.rint(np.cumsum(self._looked_up(Palette.cover), axis=-1) * 255)
        return np.diff(running, axis=-1, prepend=np.float32(0)) / np.float32(255)

    def _looked_up(self, table: Callable[..., Floats]) -> Floats:
        land, flow = self.land, self.field("flow")
        palette = Palette(self.terrain, self.facts, flow is not None)
        return table(palette, land.heights, steepness(self.padded.heights, land.spacing), flow)


def engine_side(shape: tuple[int, ...], sizes: tuple[int, ...]) -> int:
    """The nearest size that an engine takes."""
    return min(sizes, key=lambda size: max(size / max(shape), max(shape) / size))
