"""Weave mazes: on a square grid, one passage bridges another.

A bridge takes three cells in a line: a ramp, its span and a ramp. The tunnel under the span is one
more cell of the graph, so carving, solving and the animation need no rules of their own.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Ints
from ...errors import ShapewrightError
from ...hashing import hashed
from .carving import CROSSINGS
from .tiling import Crossings, Tiling

MAX_CELLS = 20_000


def woven(tiling: Tiling, fraction: float, seed: int) -> Tiling:
    """With this fraction of the bridges that fit, and at least one if any does."""
    assert tiling.squares is not None
    if tiling.count > MAX_CELLS:
        raise ShapewrightError(f"weave is for up to {MAX_CELLS:,} cells, not {tiling.count:,}.")
    if not len(blocks := _sites(tiling.squares, seed)):
        raise ShapewrightError("weave needs room for a bridge: a block of 5 by 3 cells.")
    blocks = blocks[: max(round(fraction * len(blocks)), 1)]
    keys = _keys(tiling, tiling.first, tiling.second)
    order = np.argsort(keys)

    def walls(one: Ints, other: Ints) -> Ints:
        return order[np.searchsorted(keys, _keys(tiling, one, other), sorter=order)]

    lines, sides = blocks[:, 1], blocks[:, ::2]
    over, under = walls(lines[:, :-1], lines[:, 1:]), walls(sides[..., 2], lines[:, 2:3])
    rails = walls(sides[..., 1::2], lines[:, None, 1::2])
    first, second = tiling.first.copy(), tiling.second.copy()
    first[under], second[under] = sides[..., 2], tiling.count + np.arange(len(blocks))[:, None]
    # A wall from a cell to itself is one that nothing ever breaks.
    first[rails] = second[rails] = lines[:, 2, None, None]
    centres = np.concatenate([tiling.centres, tiling.centres[lines[:, 2]]])
    crossings = Crossings(lines, under, np.concatenate([over, under], axis=1).ravel())
    return replace(tiling, centres=centres, first=first, second=second, crossings=crossings)


def _keys(tiling: Tiling, one: Ints, other: Ints) -> Ints:
    return np.minimum(one, other).astype(np.int64) * tiling.count + np.maximum(one, other)


def _sites(squares: Ints, seed: int) -> Ints:
    """(bridges, 3, 5) cells: each bridge with the ring of plain cells that keeps the maze joined.

    They are taken in random order until no more fit, but for any that would close a loop.
    """
    padded = np.pad(squares, 2, constant_values=-1)
    is_plain: Bools = padded >= 0
    is_free, leaders, blocks = is_plain.copy(), list(range(int(squares.max()) + 1)), []

    def leader(cell: int) -> int:
        while leaders[cell] != cell:
            leaders[cell] = cell = leaders[leaders[cell]]
        return cell

    for site in np.argsort(hashed(seed, CROSSINGS, np.arange(2 * squares.size))).tolist():
        row, column = divmod(site // 2, squares.shape[1])
        cells, plain, free = padded, is_plain, is_free
        if site % 2:
            row, column, cells, plain, free = column, row, cells.T, plain.T, free.T
        whole, bridge = np.s_[row + 1 : row + 4, column : column + 5], np.s_[1, 1:4]
        if not (free[row + 2, column + 2] and free[whole][bridge].all() and plain[whole].all()):
            continue
        block = cells[whole]
        west, east, south, north = map(leader, block[[1, 1, 0, 2], [0, 4, 2, 2]].tolist())
        if west != east and south != north and {west, east} != {south, north}:
            leaders[west] = east
            leaders[leader(south)] = leader(north)
            free[whole], plain[whole][bridge] = False, False
            blocks.append(block)
    return np.array(blocks)
