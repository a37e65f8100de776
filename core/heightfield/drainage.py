"""Where water goes on a grid of heights: a forest in which each cell drains to one other.

Each cell picks a lower neighbour, by slope times a random weight, so that channels follow no axis
of the grid. A spanning tree over the basins then leads every pit, over its lowest pass, to an
outlet. The outlets are the border and the cells at or below the base level.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, gathered
from ..graph.spanning_forest import roots, spanning_forest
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
    receiver: Ints
    pits: Ints  # those that have been joined
    passes: Ints  # for each of them, the last cell of its basin on the way out

    def unbroken(self, catchment: Floats) -> Floats:
        """A catchment grid, with each pit's water drawn in on its way up to its pass."""
        flat, cell, pit = catchment.flatten(), self.passes, self.pits
        while (going := np.not_equal(cell, pit)).any():
            cell, pit = cell[going], pit[going]
            flat[cell] = catchment.take(pit)
            cell = self.receiver.take(cell)
        return flat.reshape(catchment.shape)


class _Overflows(NamedTuple):
    """For each basin: the cells on either side of the pass that it spills over, and its height."""

    inside: Ints
    beyond: Ints
    crest: Floats


def drain(
    heights: Floats, aspect: float, key: int, sea: Bools | None = None, join_pits: bool = True
) -> Steps[Drainage]:
    """`aspect` is a cell's length from south to north over its width; `key` seeds the weights.

    A pit drains straight to the cell beyond its pass, which is quick, and all that erosion needs.
    """
    is_outlet = _outlets(heights, sea)
    receiver, distance = yield from _receivers(heights, aspect, key, is_outlet)
    root, depth = yield from root_and_depth(receiver)
    spill, pits = None, np.empty(0, np.intp)
    passes = pits
    if join_pits:
        pits = np.flatnonzero((depth == 0) & ~is_outlet.ravel())
        if len(pits):
            spill, passes = yield from _join(heights, pits, receiver, root, depth)
    yield 0.0
    return Drainage(ContractedForest(receiver, depth), distance, spill, receiver, pits, passes)


def route(heights: Floats, aspect: float, sea: Bools | None = None) -> Steps[Ints]:
    """For each cell, the neighbour that it drains to; for an outlet, itself.

    The way down from each pass to its pit is reversed (Cordonnier, Bovy and Braun's carving), so
    that no stream is broken.
    """
    is_outlet = _outlets(heights, sea)
    receiver, _ = yield from _receivers(heights, aspect, 0, is_outlet)
    _, overflows = yield from _all_overflows(heights, receiver, is_outlet)
    cell, onward = overflows.inside[1:], overflows.beyond[1:]
    while len(cell):
        below = receiver.take(cell)
        receiver[cell] = onward
        going = below != cell
        cell, onward = below[going], cell[going]
    return receiver


def filled(heights: Floats, sea: Bools | None = None) -> Steps[Floats]:
    """With every depression level at its spill point. Water passes between corners too."""
    is_outlet = _outlets(heights, sea)
    receiver = _lowest_neighbours(heights, is_outlet)
    yield 0.0
    basin, overflows = yield from _all_overflows(heights, receiver, is_outlet)
    level, lower = overflows.crest, basin.take(overflows.beyond)
    while lower.any():
        level, lower = np.maximum(level, level.take(lower)), lower.take(lower)
    return np.maximum(heights, gathered(level, basin).reshape(heights.shape))


def catchments(receiver: Ints, rain: Floats) -> Steps[tuple[Floats, Ints]]:
    """The rain that runs through each cell, and the number of steps from it to its outlet."""
    _, depth = yield from root_and_depth(receiver)
    forest = ContractedForest(receiver, depth)
    yield 0.0
    return forest.accumulate(rain.ravel()).astype(np.float32), depth


def _outlets(heights: Floats, sea: Bools | None) -> Bools:
    is_outlet = np.zeros(heights.shape, bool) if sea is None else sea.copy()
    is_outlet[[0, -1]] = is_outlet[:, [0, -1]] = True
    return is_outlet


def _lowest_neighbours(heights: Floats, is_outlet: Bools) -> Ints:
    """The lowest cell of each three by three: of each row of three, then of three of those."""
    flat, width = heights.ravel(), heights.shape[1]
    receiver = np.arange(len(flat))
    for part in chunks(len(flat) - 2 * width - 2, CHUNK):
        lowest = flat[part.start : part.stop + 2 * width + 2]
        offset = np.zeros(len(lowest), np.int32)
        for step in (1, width):
            middle = np.s_[step:-step]
            best, way = lowest[middle], offset[middle]
            for side, shift in ((np.s_[: -2 * step], -step), (np.s_[2 * step :], step)):
                # The earlier cell wins a tie, so that level ground is not all pits.
                wins = (np.less_equal if shift < 0 else np.less)(lowest[side], best)
                way = way + (offset[side] + np.int32(shift) - way) * wins
                best = np.minimum(best, lowest[side])
            lowest, offset = best, way
        receiver[part.start + width + 1 : part.stop + width + 1] += offset
    outlets = np.flatnonzero(is_outlet)
    receiver[outlets] = outlets
    return receiver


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


def _join(
    heights: Floats, pits: Ints, receiver: Ints, root: Ints, depth: Ints
) -> Steps[tuple[Floats, Ints]]:
    """Send each pit to the cell beyond its pass, changing `receiver` and `depth` in place.

    Gives each cell's spill height, and each pit's pass.
    """
    basin, steps = _basins(pits, root), (1, heights.shape[1])
    inside, beyond, level = yield from _overflows(heights.ravel(), basin, len(pits) + 1, steps)
    receiver[pits] = beyond[1:]

    lower, deeper = basin.take(beyond), depth.take(beyond) + 1
    deeper[0] = 0
    while lower.any():
        deeper += deeper.take(lower)
        level = np.maximum(level, level.take(lower))
        lower = lower.take(lower)
    basin = basin.astype(np.intp)
    depth += deeper.take(basin)
    return level.take(basin), inside[1:]


def _basins(pits: Ints, root: Ints) -> Ints:
    number = np.zeros(len(root), np.int32)  # all that reaches an outlet is basin 0
    number[pits] = np.arange(1, len(pits) + 1)
    return number.take(root)


def _all_overflows(
    heights: Floats, receiver: Ints, is_outlet: Bools
) -> Steps[tuple[Ints, _Overflows]]:
    """Each cell's basin, and the basins' overflows, between sides or corners of cells."""
    pits = np.flatnonzero((receiver == np.arange(len(receiver))) & ~is_outlet.ravel())
    basin, width = _basins(pits, roots(receiver)), heights.shape[1]
    steps = 1, width, width - 1, width + 1
    return basin, (yield from _overflows(heights.ravel(), basin, len(pits) + 1, steps))


def _overflows(flat: Floats, basin: Ints, count: int, steps: tuple[int, ...]) -> Steps[_Overflows]:
    """By the minimum spanning tree of the passes. `steps` lead from a cell to its neighbours."""
    inside, beyond = np.zeros((2, count), np.intp)
    level = np.full(count, -np.inf, np.float32)
    if count == 1:
        return _Overflows(inside, beyond, level)
    yield 0.0
    near, far, crest = _passes(flat, basin, steps)
    yield 0.0
    first, second = (basin.take(side).astype(np.intp) for side in (near, far))
    kept = np.flatnonzero((yield from spanning_forest(count, first, second)))
    first, second, near, far = (each.take(kept) for each in (first, second, near, far))
    runs_on = towards_zero(count, first, second)
    upper = np.where(runs_on, first, second)
    inside[upper], beyond[upper] = np.where(runs_on, near, far), np.where(runs_on, far, near)
    level[upper] = crest.take(kept)
    return _Overflows(inside, beyond, level)


def _passes(flat: Floats, basin: Ints, steps: tuple[int, ...]) -> tuple[Ints, Ints, Floats]:
    """Neighbouring cells of different basins and the higher of the two heights, lowest first."""
    found = [np.flatnonzero(_is_pass(flat, basin, step, steps)) for step in steps]
    near = np.concatenate(found)
    far = np.concatenate([cells + step for cells, step in zip(found, steps, strict=True)])
    crest = np.maximum(flat.take(near), flat.take(far))
    # Sorting whole numbers that end in their own index is quick, and leaves no ties.
    bits = (crest - crest.min() if len(steps) == 2 else crest).view(np.int32)
    keys = (bits ^ (bits >> 31 & 0x7FFFFFFF)).astype(np.int64) << 32
    keys |= np.arange(len(keys))
    keys.sort()
    keys &= 0xFFFFFFFF
    return near.take(keys), far.take(keys), crest.take(keys)


def _is_pass(flat: Floats, basin: Ints, step: int, steps: tuple[int, ...]) -> Bools:
    differs, width = np.not_equal(basin[:-step], basin[step:]), steps[1]
    if step not in steps[:2]:
        # A way between corners counts only where both ways round by the sides are higher.
        count = len(differs) - 2
        here, there, *sides = (flat[1 + each :][:count] for each in (0, step, step - width, width))
        differs[1:-1] &= np.maximum(here, there) < np.minimum(*sides)
    return differs
