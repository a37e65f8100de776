"""Land as stacks of cubes: one closed solid, with only the faces that show."""

import numpy as np

from ...arrays import Floats, Ints, ragged_ranges
from ...errors import ShapewrightError

MAX_FACES = 12_000_000


def levels(heights: Floats, cube: float) -> Ints:
    return np.rint(heights / np.float64(cube)).astype(np.int64)


def without_pinches(stacks: Ints) -> Ints:
    """Where two stacks would touch along an edge alone, raise a third to join them."""
    stacks = stacks.copy()
    while True:
        a, b, c, d = stacks[:-1, :-1], stacks[:-1, 1:], stacks[1:, :-1], stacks[1:, 1:]
        settled = True
        for pair, (first, second) in (((a, d), (b, c)), ((b, c), (a, d))):
            top = np.minimum(*pair)
            pinched = top > np.maximum(first, second)
            raises_first = pinched & (first >= second)
            first[raises_first] = top[raises_first]
            second[pinched & ~raises_first] = top[pinched & ~raises_first]
            settled &= not pinched.any()
        if settled:
            return stacks


def stack_faces(stacks: Ints, floor: int) -> tuple[Ints, Ints]:
    """(vertices, 3) lattice points and (faces, 4) quads: the tops, the sides, then the bottom."""
    rows, columns = stacks.shape
    around = np.pad(stacks, 1, constant_values=floor)
    count = sum(int(np.abs(np.diff(around, axis=axis)).sum()) for axis in (0, 1)) + 2 * stacks.size
    if count > MAX_FACES:
        raise ShapewrightError(
            f"The blocks would have {count:,} faces; the limit is {MAX_FACES:,}. "
            "Lower the resolution or the height."
        )
    # Each corner of the grid has a post of vertices, from its lowest stack to its highest.
    meeting = around[:-1, :-1], around[:-1, 1:], around[1:, :-1], around[1:, 1:]
    foot, head = np.minimum.reduce(meeting).ravel(), np.maximum.reduce(meeting).ravel()
    post, level = _runs(foot, head - foot + 1)
    level_zero = np.cumsum(head - foot + 1) - 1 - head
    width = columns + 1

    # The bottom shares the posts' feet along the edge, and has its own vertices within.
    corner = np.arange(len(foot)).reshape(rows + 1, width)
    within = corner[1:-1, 1:-1].ravel()
    under = level_zero + floor
    under[within] = len(post) + np.arange(len(within))
    post, level = (
        np.concatenate([post, within]),
        np.pad(level, (0, len(within)), constant_values=floor),
    )

    cells = corner[:-1, :-1].reshape(-1, 1) + np.array([0, 1, width + 1, width])
    faces = [level_zero[cells] + stacks.reshape(-1, 1)]
    for left, right, start, end in (
        (around[1:-1, :-1], around[1:-1, 1:], corner[:-1], corner[1:]),
        (around[1:, 1:-1], around[:-1, 1:-1], corner[:, :-1], corner[:, 1:]),
    ):
        wall, bottom = _runs(np.minimum(left, right).ravel(), np.abs(left - right).ravel())
        ends = np.where(left > right, [start, end], [end, start]).reshape(2, -1)[:, wall]
        first, second = level_zero[ends] + bottom
        faces.append(np.stack([first, second, second + 1, first + 1], axis=1))
    faces.append(under[cells[:, ::-1]])
    return np.stack([post % width, post // width, level], axis=1), np.concatenate(faces)


def _runs(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For runs of consecutive numbers: each number's run, and the number."""
    run, place = ragged_ranges(lengths)
    return run, starts[run] + place
