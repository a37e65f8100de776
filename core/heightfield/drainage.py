"""Where water goes on a grid of heights: a forest in which each cell drains to one other.

Each cell picks a lower neighbour, by slope times a random weight, so that channels follow no axis
of the grid. A spanning tree over the basins then leads every pit, over its lowest pass, to an
outlet. The outlets are the border and the cells at or below the base level.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..graph.spanning_forest import spanning_forest
from ..graph.tree_sums import ContractedForest, root_and_depth, towards_zero
from ..hashing import hashed, noise
from ..steps import Steps, chunks

NEIGHBOURS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))  # north, east
CHUNK, WEIGHTS = 32_768, 1 << 17


@dataclass(frozen=True, eq=False)
class Drainage:
    """Flat arrays, with one value for each cell."""

    forest: ContractedForest
    distance: Floats  # to the cell that it drains to, in cells
    spill: Floats | None  # the height at which its lake, if it lies in one, overflows


def drain(
    heights: Floats, aspect: float, key: int, sea: Bools | None = None, join_pits: bool = True
) -> Steps[Drainage]:
    """`aspect` is a cell's length from south to north over its width; `key` seeds the weights."""
    is_outlet = np.zeros(heights.shape, bool) if sea is None else sea.copy()
    is_outlet[[0, -1]] = is_outlet[:, [0, -1]] = True
    receiver, distance = yield from _receivers(heights, aspect, key, is_outlet)
    root, depth = yield from root_and_depth(receiver)
    spill = None
    if join_pits:
        pits = np.flatnonzero((depth == 0) & ~is_outlet.ravel())
        if len(pits):
            spill = yield from _join(heights, pits, receiver, root, depth)
    yield 0.0
    return Drainage(ContractedForest(receiver, depth), distance, spill)


@cache
def _weights() -> Floats:
    return noise(0, np.arange(WEIGHTS + CHUNK)) * np.float32(0.4) + np.float32(0.6)


def _receivers(
    heights: Floats, aspect: float, key: int, is_outlet: Bools
) -> Steps[tuple[Ints, Floats]]:
    flat, width = heights.ravel(), heights.shape[1]
    offsets = [north * width + east for north, east in NEIGHBOURS]
    lengths = np.float32([math.hypot(north * aspect, east) for north, east in NEIGHBOURS])
    nowhere = len(offsets)
    heading = np.full(len(flat), nowhere, np.intp)
    inner = list(chunks(len(flat) - 2 * width - 2, CHUNK))
    draws = hashed(key, np.arange(len(inner) * 8)).reshape(-1, 8) % np.uint32(WEIGHTS)
    for part, starts in zip(inner, draws.tolist(), strict=True):
        first, count = part.start + width + 1, part.stop - part.start
        here = flat[first : first + count]
        # Positive floats sort as their bits do, so the lowest bits can carry the direction.
        best = np.full(count, nowhere, np.int32)
        for direction, (offset, start) in enumerate(zip(offsets, starts, strict=True)):
            slope = here - flat[first + offset : first + offset + count]
            slope *= _weights()[start : start + count]
            slope /= lengths[direction]
            bits = slope.view(np.int32)
            bits &= np.int32(~15)
            bits |= np.int32(direction)
            np.maximum(best, bits, out=best)
        heading[first : first + count] = best & np.int32(15)
        yield 0.0
    heading[is_outlet.ravel()] = nowhere
    receiver = np.array([*offsets, 0]).take(heading)
    receiver += np.arange(len(flat))
    return receiver, np.float32([*lengths, 1]).take(heading)


def _join(heights: Floats, pits: Ints, receiver: Ints, root: Ints, depth: Ints) -> Steps[Floats]:
    """Send each pit to the cell beyond its pass, changing `receiver` and `depth` in place."""
    flat, count = heights.ravel(), len(pits) + 1
    number = np.zeros(len(flat), np.int32)  # all that reaches an outlet is basin 0
    number[pits] = np.arange(1, count)
    basin = number.take(root)
    yield 0.0
    near, far, crest = _passes(flat, basin, heights.shape[1])
    yield 0.0
    first, second = (basin.take(side).astype(np.intp) for side in (near, far))
    kept = np.flatnonzero((yield from spanning_forest(count, first, second)))
    first, second, near, far = (each.take(kept) for each in (first, second, near, far))

    runs_on = towards_zero(count, first, second)
    upper = np.where(runs_on, first, second)
    beyond, level = np.zeros(count, np.intp), np.full(count, -np.inf, np.float32)
    beyond[upper], level[upper] = np.where(runs_on, far, near), crest.take(kept)
    receiver[pits] = beyond[1:]

    lower, deeper = basin.take(beyond), depth.take(beyond) + 1
    deeper[0] = 0
    while lower.any():
        deeper += deeper.take(lower)
        level = np.maximum(level, level.take(lower))
        lower = lower.take(lower)
    basin = basin.astype(np.intp)
    depth += deeper.take(basin)
    return level.take(basin)


def _passes(flat: Floats, basin: Ints, width: int) -> tuple[Ints, Ints, Floats]:
    """Neighbouring cells of different basins and the higher of the two heights, lowest first."""
    east, north = (np.flatnonzero(basin[:-step] != basin[step:]) for step in (1, width))
    near, far = np.concatenate([east, north]), np.concatenate([east + 1, north + width])
    crest = np.maximum(flat.take(near), flat.take(far))
    # Sorting whole numbers that end in their own index is quick, and leaves no ties.
    keys = (crest - crest.min()).view(np.int32).astype(np.int64) << 32
    keys |= np.arange(len(keys))
    keys.sort()
    keys &= 0xFFFFFFFF
    return near.take(keys), far.take(keys), crest.take(keys)
