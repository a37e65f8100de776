"""Heights for a GIS: where the source was, at its own scale and in its own unit."""

import math
import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...heightfield.grids import sampled
from ...heightfield.places import described
from ...map_grid import MapGrid
from .engines import Layout
from .location import Location
from .maps import TerrainMaps


class Placed(Layout):
    """Land that is on no map is placed as its mesh is."""

    def __init__(self, maps: TerrainMaps) -> None:
        super().__init__(maps)
        location = Location.of(maps.facts)
        self.is_mapped = location.is_mapped
        self.grid = location.map if self.is_mapped else location.own
        self.unit = maps.facts.get("source_height_unit", 1) if self.is_mapped else 1
        self.factor = np.float32(1 / (location.height_scale * self.unit) if self.is_mapped else 1)
        tall, wide = (count - 1 for count in self.shape)
        self.tile_grids = (
            self.grid.within(
                (range(y * tall, (y + 1) * tall + 1), range(x * wide, (x + 1) * wide + 1))
            )
            for x, y in maps.tiles()
        )

    @property
    def note(self) -> str:
        return f"It covers {described(self.grid.box, self.grid.crs)}." if self.is_mapped else ""

    def save_heights(self, path: str, heights: Floats) -> None:
        self.save_placed(path, heights * self.factor, next(self.tile_grids))

    def save_placed(self, path: str, heights: Floats, grid: MapGrid) -> None:
        raise NotImplementedError


class GeoTiff(Placed):
    def save_placed(self, path: str, heights: Floats, grid: MapGrid) -> None:
        libraries.provided().projections().write_geotiff(path, heights, grid, self.unit)


class Esri(Placed):
    def save_placed(self, path: str, heights: Floats, grid: MapGrid) -> None:
        if self.is_mapped and math.isclose(*grid.cell, rel_tol=0.02):
            heights, grid = _squared(heights, grid)
        (west, south), (east, north), (rows, columns) = grid.south_west, grid.cell, grid.shape
        cell = f"cellsize {east!r}" if east == north else f"dx {east!r}\ndy {north!r}"
        header = f"ncols {columns}\nnrows {rows}\nxllcenter {west!r}\nyllcenter {south!r}\n{cell}"
        np.savetxt(path, heights[::-1], "%.9g", header=header, comments="")
        if grid.crs:
            prj = libraries.provided().projections().to_prj(grid.crs)
            Path(os.path.splitext(path)[0] + ".prj").write_text(prj, encoding="utf-8")


def _squared(heights: Floats, grid: MapGrid) -> tuple[Floats, MapGrid]:
    """A new resolution leaves cells a little off square, which ESRI's own programs refuse."""
    side = min(grid.cell)
    if not math.isclose(*grid.cell, rel_tol=1e-9):
        rows, columns = (
            np.arange(round((count - 1) * step / side) + 1) * (side / step)
            for count, step in zip(grid.shape, grid.cell[::-1], strict=True)
        )
        heights = sampled(heights, rows.astype(np.float32)[:, None], columns.astype(np.float32))
    return heights, replace(grid, cell=(side, side), shape=heights.shape)
