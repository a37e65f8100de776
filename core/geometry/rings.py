"""A mesh round a rectangle, in rings that grow coarser outwards and share their vertices."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Complexes, Floats, Ints
from .topology import Faces

COARSER = 0.8  # a ring keeps its number of cells until it needs only this fraction of them


class Rings(NamedTuple):
    places: Complexes  # x + iy; the first loop is the rectangle's own rim
    outside: Floats  # each vertex's distance from the rectangle, along X or Y
    faces: Faces


@lru_cache(maxsize=1)  # other land of the same size has the same rings
def rings(
    half: tuple[float, float], cells: tuple[int, int], first: float, growth: float, reach: float
) -> Rings:
    """`half` is half of the rectangle's sides, and `cells` their divisions, east and north.

    Cells start `first` wide, and widen by `growth` for each unit outwards.
    """
    loops, outside, quads, triangles = [], [], [], []
    away, start, counts = 0.0, 0, np.array(cells)
    while True:
        loops.append(_loop(half[0] + away, half[1] + away, counts))
        outside.append(np.full(len(loops[-1]), away))
        if away >= reach:
            break
        step = first + growth * away
        away += step
        needed = np.ceil(2 * (np.array(half) + away) / step).astype(int)
        outer = needed if needed.sum() < COARSER * counts.sum() else counts
        if outer is counts:
            quads.append(start + _quads(len(loops[-1])))
        else:
            triangles.append(start + _stitches(counts, outer))
        start, counts = start + len(loops[-1]), outer
    blocks = (np.concatenate(each) for each in (quads, triangles) if each)
    return Rings(np.concatenate(loops), np.concatenate(outside), Faces(*blocks))


def _turns(counts: Ints) -> Floats:
    """From 0 to 4, anticlockwise from the south-west corner."""
    return np.concatenate([side + np.arange(n) / n for side, n in enumerate([*counts, *counts])])


def _loop(east: float, north: float, counts: Ints) -> Complexes:
    corners = np.array([-1, 1, 1, -1, -1]) * east + np.array([-1, -1, 1, 1, -1]) * north * 1j
    return np.interp(_turns(counts), range(5), corners)


def _quads(count: int) -> Ints:
    here = np.arange(count)
    onward = np.roll(here, -1)
    return np.column_stack([here, here + count, onward + count, onward])


def _stitches(inner: Ints, outer: Ints) -> Ints:
    """Triangles between two loops. Each steps along whichever loop has fallen behind."""
    ends = [np.append(_turns(counts)[1:], 4) for counts in (inner, outer)]
    count, outer_count = map(len, ends)
    is_outer = np.argsort(np.concatenate(ends), kind="stable") >= count
    near, far = np.cumsum(~is_outer) - ~is_outer, np.cumsum(is_outer) - is_outer
    onward = np.where(is_outer, count + (far + 1) % outer_count, (near + 1) % count)
    return np.column_stack([near % count, count + far % outer_count, onward])
