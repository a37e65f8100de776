"""Where straight pieces cross the rings."""

import numpy as np

from ...arrays import Floats
from ...geometry.scanlines import crossings


def refined(path: Floats, steps: Floats, lowest: int, highest: int) -> Floats:
    """The rows of a path, with one more wherever `steps`, one for each row, passes an integer."""
    piece, t, _ = crossings(steps[:-1], steps[1:], lowest, highest)
    between = path[piece] + t[:, None] * (path[piece + 1] - path[piece])
    return np.insert(path, piece + 1, between, axis=0)


def envelope(starts: Floats, ends: Floats, rings: int) -> Floats:
    """The largest radius that (height, radius) pieces reach at each ring, lowest to highest."""
    points = np.concatenate([starts, ends])
    places = (points[:, 0] - points[:, 0].min()) / np.ptp(points[:, 0]) * (rings - 1)
    piece, t, ring = crossings(places[: len(starts)], places[len(starts) :], 0, rings - 1)
    widest = np.full(rings, -1.0)
    np.maximum.at(widest, ring, starts[piece, 1] + t * (ends[piece, 1] - starts[piece, 1]))
    # Separate pieces may leave a gap, which a straight line bridges.
    reached = np.flatnonzero(widest > -1)
    if not len(reached):
        return np.full(rings, points[:, 1].max())
    return np.interp(np.arange(rings), reached, np.maximum(widest[reached], 0))


def wedge(first: Floats, second: Floats) -> Floats:
    """The cross products of (..., 2) vectors."""
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def doubles_back(heights: Floats) -> bool:
    """Whether a line goes both up and down, by more than a slip of the hand."""
    steps = np.diff(heights)
    return bool(min(steps[steps > 0].sum(), -steps[steps < 0].sum()) > 0.002 * np.ptp(heights))
