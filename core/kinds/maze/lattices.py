"""Square, hexagonal and triangular grids.

Each is a few motifs that repeat over rows and columns of cells, on a lattice of points. So the
walls come from slices of one array, with no search.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.polygons import Polygons
from .tiling import Outline, Tiling, without_strays

Keep = Callable[[Floats, Floats], Bools]  # which cells to keep, from their x and y
ROOT_3 = math.sqrt(3)


class Motif(NamedTuple):
    """A cell's corners as (across, up) on the lattice, from the point that its place gives.

    Each side has the columns and rows to the cell beyond it, and that cell's number for the side.
    """

    corners: tuple[tuple[int, int], ...]
    sides: tuple[tuple[int, int, int], ...]


class Lattice(NamedTuple):
    motifs: tuple[tuple[Motif, ...], ...]  # by row, then by column
    stride: int  # points across from one column to the next
    spacing: tuple[float, float]  # of the points
    zigzag: float = 0  # how far alternate points lie above and below their row

    def pitch(self) -> tuple[float, float]:
        """From one column to the next, and from one row to the next."""
        return self.stride * self.spacing[0], self.spacing[1]

    def heights(self, across: Ints, up: Ints) -> Floats:
        return up * self.spacing[1] + (1 - 2 * ((across + up) & 1)) * self.zigzag


def _hexagon(shift: int) -> Motif:
    corners = ((0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1))
    west, east = shift - 1, shift
    sides = ((west, -1, 3), (east, -1, 4), (1, 0, 5), (east, 1, 0), (west, 1, 1), (-1, 0, 2))
    return Motif(tuple((across + shift, up) for across, up in corners), sides)


SQUARE = Motif(((0, 0), (1, 0), (1, 1), (0, 1)), ((0, -1, 2), (1, 0, 3), (0, 1, 0), (-1, 0, 1)))
PEAK = Motif(((0, 0), (2, 0), (1, 1)), ((0, -1, 1), (1, 0, 2), (-1, 0, 0)))
TROUGH = Motif(((1, 0), (2, 1), (0, 1)), ((1, 0, 2), (0, 1, 0), (-1, 0, 1)))
LATTICES = {
    "square": Lattice(((SQUARE,),), 1, (1, 1)),
    "hex": Lattice(((_hexagon(0),), (_hexagon(1),)), 2, (0.5, ROOT_3 / 2), ROOT_3 / 12),
    "triangle": Lattice(((PEAK, TROUGH), (TROUGH, PEAK)), 1, (ROOT_3 / 2, 1.5)),
}


class LatticePatch(NamedTuple):
    """So many columns and rows of a lattice, about the origin."""

    lattice: Lattice
    columns: int
    rows: int
    is_turned: bool

    def motifs(self) -> list[tuple[Motif, tuple[slice, slice]]]:
        """Each motif that appears, and the places that it fills."""
        table = self.lattice.motifs
        return [
            (motif, (slice(row, None, len(table)), slice(column, None, len(motifs))))
            for row, motifs in enumerate(table[: self.rows])
            for column, motif in enumerate(motifs[: self.columns])
        ]

    def width(self) -> int:
        """Points along a row of the lattice."""
        reach = max(across for motif, _ in self.motifs() for across, _ in motif.corners)
        return (self.columns - 1) * self.lattice.stride + reach + 1

    def placed(self, x: Floats, y: Floats) -> Floats:
        """(n, 3) positions, from those on the lattice."""
        across, up = self.lattice.spacing
        x, y = x - (self.width() - 1) * across / 2, y - self.rows * up / 2
        # Each axis is contiguous, which is several times faster to fill and to search.
        positions = np.zeros((3, *np.broadcast_shapes(x.shape, y.shape)), np.float32)
        positions[0], positions[1] = (-y, x) if self.is_turned else (x, y)
        return positions.reshape(3, -1).T

    def centres(self) -> Floats:
        period = len(self.lattice.motifs), len(self.lattice.motifs[0])
        offsets = np.zeros((2, *period))
        for motif, (row, column) in self.motifs():
            offsets[:, row, column] = np.mean(motif.corners, axis=0)[:, None, None]
        row, column = np.arange(self.rows)[:, None], np.arange(self.columns)
        across, up = (
            each[row % period[0], column % period[1]] if np.ptp(each) else each[0, 0]
            for each in offsets
        )
        x = (column * self.lattice.stride + across) * self.lattice.spacing[0]
        return self.placed(x, (row + up) * self.lattice.spacing[1])

    def polygons(self) -> tuple[Floats, Ints]:
        """The lattice's points, and (cells, corners) among them."""
        width, motifs = self.width(), self.motifs()
        across, up = np.arange(width, dtype=np.int32), np.arange(self.rows + 1, dtype=np.int32)
        heights = self.lattice.heights(across if self.lattice.zigzag else across[:1], up[:, None])
        points = self.placed(across * self.lattice.spacing[0], heights)
        base = up[:-1, None] * np.int32(width) + across[:: self.lattice.stride][: self.columns]
        corners = np.empty((self.rows, self.columns, len(motifs[0][0].corners)), np.int32)
        for motif, places in motifs:
            for number, (right, above) in enumerate(motif.corners):
                corners[(*places, number)] = base[places] + np.int32(right + above * width)
        return np.stack(list(points.T), axis=1), corners.reshape(-1, corners.shape[2])


def lattice_tiling(grid: str, columns: int, rows: int, keep: Keep | None = None) -> Tiling:
    # Triangles in one column would meet only at their tips, so that is one row, stood on end.
    is_turned = grid == "triangle" and columns == 1 and rows > 1
    sheet = LatticePatch(LATTICES[grid], *((rows, 1) if is_turned else (columns, rows)), is_turned)
    centres, shape = sheet.centres(), (sheet.rows, sheet.columns)
    padded = np.full((sheet.rows + 2, sheet.columns + 2), -1, np.int32)
    numbers = padded[1:-1, 1:-1]
    kept = None if keep is None else keep(centres[:, 0], centres[:, 1])
    if kept is None:
        numbers[:] = np.arange(len(centres), dtype=np.int32).reshape(shape)
    else:
        centres = centres[kept]
        numbers[kept.reshape(shape)] = np.arange(len(centres))

    present = padded >= 0
    first, second, rim = [], [], []  # each of (cells, which side of theirs)
    for motif, places in sheet.motifs():
        here, is_here = numbers[places], present[1:-1, 1:-1][places]
        for side, (right, above, facing) in enumerate(motif.sides):
            shifted = np.s_[1 + above : 1 + above + shape[0], 1 + right : 1 + right + shape[1]]
            is_beyond = present[shifted][places]
            rim.append((here[is_here & ~is_beyond], side))
            if (above, right) > (0, 0):
                both = is_here & is_beyond
                first.append((here[both], side))
                second.append((padded[shifted][places][both], facing))

    def draw() -> Outline:
        points, block = sheet.polygons()
        cells = Polygons.of_block(block if kept is None else block[kept])
        if kept is not None or grid != "square":
            points, cells = without_strays(points, cells)
        near, far, outer = (
            np.concatenate([each * np.int32(block.shape[1]) + np.int32(side) for each, side in run])
            for run in (first, second, rim)
        )
        walls = np.arange(len(near) + len(outer), dtype=np.int32)
        return Outline(points, cells, near, far, outer, walls)

    one, other, outer = (np.concatenate([each for each, _ in run]) for run in (first, second, rim))
    squares = numbers if grid == "square" else None
    is_convex = grid == "square" and kept is None
    return Tiling(
        centres, one, other, outer, draw, is_regular=True, is_convex=is_convex, squares=squares
    )
