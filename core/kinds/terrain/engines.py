"""How each engine wants a terrain's tiles sized, named and encoded."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...errors import ShapewrightError
from ...heightfield.grids import lattice_sampled, resampled
from ...io.completeness import require_complete
from ...io.image_tags import add_tag
from .maps import TerrainMaps
from .place_settings import MAX_RESOLUTION
from .sources import SCALE_TAG, scale_tag

UNITY_SIZES = tuple(2**n + 1 for n in range(5, 13))
UNREAL_SIZES = (127, 253, 505, 1009, 2017, 4033, 8129)
UNREAL_SECTIONS = (63, 127)  # quads along a side
TERRAIN3D_SPACINGS = 0.25, 100

Save = Callable[[str, Floats], None]


def picture(depth: int, tag: str = "") -> Save:
    def save(path: str, samples: Floats) -> None:
        libraries.provided().write_image(path, samples, depth)
        require_complete(path)
        if tag:
            add_tag(path, SCALE_TAG, tag)

    return save


class Layout:
    """The land's own samples. Tiles share their edges, and are counted from the north-west."""

    south_first = False
    flips_green = False  # whether a normal map's green is south
    full_scale = 65535

    def __init__(self, maps: TerrainMaps) -> None:
        self.maps = maps
        self.shape = self.map_shape = maps.tile_shape

    @property
    def note(self) -> str:
        """What to tell the user of the heightmap."""
        (rows, columns), (east, north), maps = self.shape, self.maps.tile_size, self.maps
        return (
            f"{columns} × {rows} samples over {east:.7g} × {north:.7g} m, north row first. "
            f"0 is {maps.lowest:.8g} m; 65535 is {maps.lowest + maps.relief:.8g} m."
        )

    def tile(self, grid: Floats, column: int, row: int, shape: tuple[int, int]) -> Floats:
        own = self.maps.tile_of(grid, column, row)
        return own if own.shape[:2] == shape else resampled(own, *shape)

    def save_heights(self, path: str, heights: Floats) -> None:
        maps = self.maps
        steps = maps.sixteen_bits(heights, self.full_scale)
        if path.lower().endswith(".png"):
            steps /= np.float32(65535)
            top = maps.lowest + maps.relief * 65535 / self.full_scale
            picture(16, scale_tag(maps.tile_size, (maps.lowest, top)))(path, steps)
        else:
            Path(path).write_bytes(steps[:: 1 if self.south_first else -1].astype("<u2").tobytes())

    def split_name(self, path: str, suffix: str) -> tuple[str, str]:
        """What comes before a tile's numbers, and after."""
        return path[: -len(suffix)], path[-len(suffix) :]

    def write(self, path: str, suffix: str, grid: Floats, save: Save | None = None) -> str:
        """Heights, or with `save` a map: a file for each tile. Gives a note on their names."""
        shape, count = self.map_shape if save else self.shape, self.maps.tiles_a_side
        stem, ending = self.split_name(path, suffix)
        for column, row in self.maps.tiles():
            number = row if self.south_first else count - 1 - row
            name = path if count == 1 else f"{stem}_x{column}_y{number}{ending}"
            (save or self.save_heights)(name, self.tile(grid, column, row, shape))
        corner = "south-west" if self.south_first else "north-west"
        first = f"{os.path.basename(stem)}_x0_y0{ending}"
        return f"{count} × {count} tiles, from {first} in the {corner}." if count > 1 else ""


class Metres(Layout):
    @property
    def note(self) -> str:
        (rows, columns), (east, north) = self.shape, self.maps.tile_size
        return f"{columns} × {rows} samples over {east:.7g} × {north:.7g} m, in metres."

    def save_heights(self, path: str, heights: Floats) -> None:
        picture(32, scale_tag(self.maps.tile_size))(path, heights)


class Unity(Layout):
    """Its textures are a power of two a side, with their outer pixels on the terrain's edges."""

    south_first, full_scale = True, 65536

    def __init__(self, maps: TerrainMaps) -> None:
        side = _nearest(max(maps.tile_shape), UNITY_SIZES)
        self.maps, self.shape, self.map_shape = maps, (side, side), (side - 1, side - 1)

    @property
    def note(self) -> str:
        maps, (east, north) = self.maps, self.maps.tile_size
        return (
            f"In Unity's Import Raw: Depth 16 bit, Resolution {self.shape[0]}, Byte Order Windows, "
            f"Flip Vertically off,\nTerrain Size X {east:.7g}, Y {maps.relief or 1:.8g}, "
            f"Z {north:.7g}. Set the terrain's Position Y to {maps.lowest:.8g}."
        )


class Unreal(Layout):
    """It lays tiles side by side, so they share no edge. Together they fill whole sections."""

    flips_green, full_scale = True, 65536

    def __init__(self, maps: TerrainMaps) -> None:
        count = maps.tiles_a_side
        fitting = tuple(
            side
            for side in range(max(UNREAL_SIZES[0] // count, 2), MAX_RESOLUTION)
            if any((side * count - 1) % quads == 0 for quads in UNREAL_SECTIONS)
        )
        side = _nearest(max(maps.tile_shape), fitting if count > 1 else UNREAL_SIZES)
        self.maps, self.whole_side = maps, side * count
        self.shape = self.map_shape = side, side

    @property
    def note(self) -> str:
        maps, side, relief = self.maps, self.whole_side, self.maps.relief or 1
        east, north = (100 * length * maps.tiles_a_side / (side - 1) for length in maps.tile_size)
        return (
            f"In Unreal's Landscape import, for {side} × {side}: Scale X {east:.7g}, "
            f"Y {north:.7g}, Z {relief * 100 / 512:.10g};\n"
            f"Location Z {100 * (maps.lowest + relief / 2):.8g}."
        )

    def tile(self, grid: Floats, column: int, row: int, shape: tuple[int, int]) -> Floats:
        own, cells = np.subtract(grid.shape[:2], 1).tolist(), [self.whole_side - 1] * 2
        wanted = (range(number * shape[0], (number + 1) * shape[0]) for number in (row, column))
        return lattice_sampled(grid, (0, 0), own, cells, *wanted)

    def split_name(self, path: str, suffix: str) -> tuple[str, str]:
        return os.path.splitext(path)


class Godot(Metres):
    """For Terrain3D, which has one spacing for both axes, within limits."""

    def __init__(self, maps: TerrainMaps) -> None:
        self.maps, self.spacing = maps, float(np.clip(min(maps.land.spacing), *TERRAIN3D_SPACINGS))
        columns, rows = (max(round(length / self.spacing), 1) + 1 for length in maps.tile_size)
        if max(columns, rows) > 2 * MAX_RESOLUTION:
            raise ShapewrightError(
                f"With square cells of {self.spacing:.4g} m, Godot's heightmap would be "
                f"{columns:,} × {rows:,}; the limit is {2 * MAX_RESOLUTION:,} a side."
            )
        self.shape = self.map_shape = rows, columns

    @property
    def note(self) -> str:
        return (
            f"In Godot's Terrain3D importer, for {self.shape[1]} × {self.shape[0]}: "
            f"Vertex Spacing {self.spacing:.7g}, Import Scale 1, Height Offset 0."
        )


def _nearest(side: int, sizes: tuple[int, ...]) -> int:
    return min(sizes, key=lambda size: max(size / side, side / size))
