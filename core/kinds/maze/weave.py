"""Weave mazes: where cells have opposite sides, one passage bridges another.

A bridge takes three cells in a line: a ramp, its span and a ramp. The tunnel under the span is one
more cell of the graph, so carving, solving and the animation need no rules of their own.
"""

import math
from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...errors import ShapewrightError
from ...hashing import hashed
from .bending import angles_between, radii
from .carving import CROSSINGS
from .conditions import ROUND_GRIDS, WOVEN_SIDES
from .tiling import Crossings, Tiling


def woven(tiling: Tiling, grid: str, fraction: float, seed: int) -> Tiling:
    """With this fraction of the bridges that fit, and at least one if any does."""
    if not len(blocks := _sites(_neighbours(tiling, grid), seed)):
        rings = ", within rings of equal numbers of cells. The first are rings 3 to 5"
        raise ShapewrightError(
            f"weave needs room for a bridge: a block of 5 by 3 cells{rings * (grid == 'polar')}."
        )
    blocks = blocks[: max(round(fraction * len(blocks)), 1)]
    keys = _keys(tiling, tiling.first, tiling.second)
    order = np.argsort(keys)

    def walls(one: Ints, other: Ints) -> Ints:
        return order[np.searchsorted(keys, _keys(tiling, one, other), sorter=order)]

    lines, mouths = blocks[:, 1], blocks[:, ::2, 2]
    over, under = walls(lines[:, :-1], lines[:, 1:]), walls(mouths, lines[:, 2:3])
    first, second = tiling.first.copy(), tiling.second.copy()
    is_rail = np.isin(first, lines[:, 1:4]) | np.isin(second, lines[:, 1:4])
    is_rail[over] = is_rail[under] = False
    first[under], second[under] = mouths, tiling.count + np.arange(len(blocks))[:, None]
    # A wall from a cell to itself is one that nothing ever breaks.
    first[is_rail] = second[is_rail] = lines[0, 2]
    centres = np.concatenate([tiling.centres, tiling.centres[lines[:, 2]]])
    gaps = np.concatenate([over, under], axis=1).ravel()
    crossings = Crossings(WOVEN_SIDES[grid], grid in ROUND_GRIDS, lines, under, gaps)
    return replace(tiling, centres=centres, first=first, second=second, crossings=crossings)


def _keys(tiling: Tiling, one: Ints, other: Ints) -> Ints:
    return np.minimum(one, other).astype(np.int64) * tiling.count + np.maximum(one, other)


def _neighbours(tiling: Tiling, grid: str) -> Ints:
    """(cells + 1, sides), anticlockwise from the east. No cell is -1, which has none either."""
    first, second, sides = tiling.first, tiling.second, WOVEN_SIDES[grid]
    here, there = tiling.centres[first], tiling.centres[second]
    x, y, z = (there - here).T
    if grid == "cylinder":
        x, y = angles_between(here, there), z
    elif grid == "polar":
        x, y = angles_between(there, here), radii(there) - radii(here)
        # No straight line runs through the middle, or from a cell into the two outside it.
        is_aligned = np.abs(x) * radii(here) < 0.05
        kept = (is_aligned | (np.abs(y) < 0.05)) & (np.minimum(radii(here), radii(there)) > 1)
        first, second, x, y = first[kept], second[kept], (x * radii(here))[kept], y[kept]
    side = np.round(np.arctan2(y, x) / math.tau * sides).astype(int)
    found = np.full((tiling.count + 1, sides), -1)
    found[first, side % sides] = second
    found[second, (side + sides // 2) % sides] = first
    return found


def _blocks(neighbours: Ints, side: int) -> Ints:
    """(cells, 3, 5): the block round each, whose rows run to this side and columns to the next."""
    ahead, left, back, right = (
        neighbours[:, (side + half + turn) % neighbours.shape[1]]
        for half in (0, neighbours.shape[1] // 2)
        for turn in (0, 1)
    )
    line = np.stack([back[back], back, np.arange(len(neighbours)), ahead, ahead[ahead]], axis=1)
    return np.stack([right[line], line, left[line]], axis=1)[:-1]


def _sites(neighbours: Ints, seed: int) -> Ints:
    """(bridges, 3, 5) cells: each bridge with the ring of plain cells that keeps the maze joined.

    They are taken in random order until no more fit, but for any that would close a loop.
    """
    ways = range(neighbours.shape[1] // 2)
    sites = np.stack([_blocks(neighbours, side) for side in ways], axis=1).reshape(-1, 15)
    sites = sites[np.argsort(hashed(seed, CROSSINGS, np.arange(len(sites))))]
    leaders, blocks = list(range(len(neighbours))), []
    bridged: set[int] = set()
    beside: set[int] = set()

    def leader(cell: int) -> int:
        while leaders[cell] != cell:
            leaders[cell] = cell = leaders[leaders[cell]]
        return cell

    for block in sites[(sites >= 0).all(axis=1)].tolist():
        if not (beside.isdisjoint(block[6:9]) and bridged.isdisjoint(block)):
            continue
        west, east, south, north = (leader(block[place]) for place in (5, 9, 2, 12))
        if west != east and south != north and {west, east} != {south, north}:
            leaders[west] = east
            leaders[leader(south)] = leader(north)
            beside.update(block)
            bridged.update(block[6:9])
            blocks.append(block)
    return np.array(blocks).reshape(-1, 3, 5)
