"""Land that is read a window at a time, so that a tile of a vast world costs only its own size."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from ..map_grid import MapGrid
from ..parallel import in_bands, in_threads
from ..steps import Steps, stage
from .grids import diagonal_gain, lattice_sampled
from .heightfield import Heightfield

PROBE_CELLS, MIN_ZOOM = 256, 8
LINE_FIELDS = ("flow",)  # of lines one cell wide, which bilinear sampling would break into beads


@dataclass(frozen=True)
class Window:
    """Some points of a lattice of `cells` over the whole world. They may run past its edges."""

    cells: tuple[int, int]  # rows, columns
    rows: range
    columns: range
    fields: frozenset[str] | None = frozenset()  # those wanted; None for all

    @staticmethod
    def whole(cells: tuple[int, int]) -> Window:
        return Window(cells, range(cells[0] + 1), range(cells[1] + 1))

    @staticmethod
    def over(extent: tuple[float, float], cells: int) -> Window:
        """All of a world, in square cells, with so many along its longer side."""
        rows, columns = (max(round(side / max(extent) * cells), 2) for side in extent[::-1])
        return Window.whole((rows, columns))

    def grown(self, cells: int) -> Window:
        rows, columns = (range(n.start - cells, n.stop + cells) for n in (self.rows, self.columns))
        return replace(self, rows=rows, columns=columns)

    def wanting(self, names: Iterable[str]) -> Window:
        return self if self.fields is None else replace(self, fields=self.fields.union(names))

    def wants(self, name: str) -> bool:
        return self.fields is None or name in self.fields

    def placed(self, extent: tuple[float, float], heights: Floats, **fields: Floats) -> Heightfield:
        """In a world of this extent, with its centre at the origin."""
        east, north = extent[0] / self.cells[1], extent[1] / self.cells[0]
        corner = self.columns[0] * east - extent[0] / 2, self.rows[0] * north - extent[1] / 2
        return Heightfield(heights, corner, (east, north), fields)

    def sampled(self, grid: Floats, cells: tuple[int, int], start: tuple[int, int]) -> Floats:
        """From part of another lattice over the world, whose first point is number `start`."""
        return lattice_sampled(grid, start, cells, self.cells, self.rows, self.columns)


@dataclass(frozen=True, eq=False)
class Steering:
    """Where a world has been shaped by hand, as grids over the whole of it."""

    plain: HeightSource  # the world without that
    influence: Floats  # 0 to 1: how far its erosion may differ from the plain world's
    hold: Bools  # where its heights must outlast erosion
    crests: Bools  # those of them that lie along ridges
    # A height in the units of land that erosion has left with other extremes.
    converted: Callable[[Floats, tuple[float, float]], Floats]


@dataclass(frozen=True, eq=False)
class HeightSource:
    """A whole world. Overlapping windows of one lattice agree exactly."""

    read: Callable[[Window], Steps[Heightfield]]
    extremes: tuple[float, float]  # the lowest and highest land, before any shaping by hand
    extent: tuple[float, float] = (1, 1)  # east, north
    cells: tuple[int, int] = (1, 1)  # of its own lattice, if it has one
    unseen: float = 0  # how far fine detail may lie past the extremes
    in_metres: bool = False  # whether its heights are real ones, with the sea at 0
    is_placed: bool = False  # whether its extent is a real one
    height_unit: float = 1  # the metres in one unit of the file that it came from
    map_grid: MapGrid | None = None  # where that file's samples lie; in pixels unless `is_mapped`
    is_mapped: bool = False
    height_scale: float = 1  # how much its heights have been stretched since they were read
    held: tuple[Floats, ...] = ()  # the grids that `read` keeps alive, for the cache to weigh
    shaped_range: tuple[float, ...] = ()  # heights that shaping has taken it to
    steering: Steering | None = None

    @property
    def span(self) -> tuple[float, float]:
        heights = self.extremes + self.shaped_range
        return min(heights), max(heights)

    def spanning(self, *heights: float) -> HeightSource:
        return replace(self, shaped_range=self.shaped_range + heights)

    def plus(self, change: Floats) -> HeightSource:
        """With a grid over the whole world added to its heights."""

        def read(window: Window) -> Steps[Heightfield]:
            land = yield from self.read(window)
            return land.changed(land.heights + window.sampled(change, _cells(change), (0, 0)))

        return replace(self, read=read, held=(*self.held, change))

    def around(self, points: Floats) -> Steps[Heightfield]:
        """A look at the land under these points: all of it, unless they lie in a small part."""
        places = (points[:, :2] / self.extent + 0.5).clip(0, 1)
        zoom = 2 ** int(-math.log2(max(np.ptp(places, axis=0).max(), 1e-3)))
        if zoom < MIN_ZOOM:
            return (yield from self.read(Window.whole((PROBE_CELLS, PROBE_CELLS))))
        cells = zoom * PROBE_CELLS
        first, last = (
            (each * cells).astype(int) for each in (places.min(axis=0), places.max(axis=0))
        )
        rows, columns = (range(first[axis], last[axis] + 2) for axis in (1, 0))
        return (yield from self.read(Window((cells, cells), rows, columns)))

    def mapped(self, function: Callable[[Floats], Floats]) -> HeightSource:
        """With each height put through a function."""

        def read(window: Window) -> Steps[Heightfield]:
            land = yield from self.read(window)
            heights = np.empty_like(land.heights)

            def apply(band: slice) -> None:
                heights[band] = function(land.heights[band])

            yield from stage(in_bands(apply, heights.shape), 1, 1)
            return land.changed(heights)

        return replace(self, read=read)

    def holding(self, heights: Floats, margin: int, fields: Mapping[str, Floats]) -> HeightSource:
        """The same ground with these grids, each at any resolution. Only heights have a margin."""
        inner, extent = heights[margin:-margin, margin:-margin], self.extent

        def read(window: Window) -> Steps[Heightfield]:
            def sampled(name: str | None) -> Floats:
                if name is None:
                    return window.sampled(heights, _cells(inner), (-margin, -margin))
                grid = window.sampled(fields[name], _cells(fields[name]), (0, 0))
                if name in LINE_FIELDS and max(window.cells) > max(_cells(fields[name])):
                    grid += diagonal_gain(fields[name], window.cells, window.rows, window.columns)
                return grid

            names = list(filter(window.wants, fields))
            is_large = len(window.rows) * len(window.columns) > 500_000
            *grids, between = yield from in_threads(sampled, [*names, None], is_worth=is_large)
            found = dict(zip(names, grids, strict=True))
            return window.placed(extent, between, **found)

        extremes, held = (float(inner.min()), float(inner.max())), (heights, *fields.values())
        return replace(self, read=read, extremes=extremes, cells=_cells(inner), unseen=0, held=held)


def _cells(grid: Floats) -> tuple[int, int]:
    return len(grid) - 1, grid.shape[1] - 1
