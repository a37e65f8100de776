"""Whether a tube about a path may touch itself, told from the path alone.

A tube that bends no tighter than its radius can only meet itself after half a turn. So the path is
cut into nearly straight runs, and only those that are that far apart are compared, as capsules.
"""

import numpy as np

from ..arrays import Floats
from .intersections import overlapping_boxes
from .vectors import dot, lengths

HALF_TURN = np.radians(150)  # with a margin for the corners of a sampled path
RUN_TURNS = np.radians([25, 6])  # a coarse look settles most paths
FLARE = 0.15  # radius over length: sides that spread no faster cannot close that margin
FEW_RUNS = 96  # of which every pair is quicker to try than to sort


def may_touch_itself(path: Floats, radii: Floats, is_loop: bool) -> bool:
    """False only where it cannot. A loop's last point is its first."""
    steps = path[1:] - path[:-1]
    spans = lengths(steps)
    steps /= spans[:, None]
    widest = _cone_over(radii, spans)[1:] if radii.min() < radii.max() else radii[1:]
    if is_loop:
        steps, spans = (np.concatenate([each, each[:1]]) for each in (steps, spans))
        widest = np.full(len(widest), radii.max())
    turns = np.arccos(np.clip(dot(steps[:-1], steps[1:]), -1, 1))
    if (2 * widest[: len(turns)] * np.tan(turns / 2) > np.minimum(spans[:-1], spans[1:])).any():
        return True
    turned = np.concatenate([[0], np.cumsum(turns)])
    if turned[-1] < HALF_TURN:
        return False
    round_trip = turned[-1] if is_loop else np.inf
    turned = turned[: len(path) - 1]
    return all(_runs_touch(path, radii, turned, round_trip, each) for each in RUN_TURNS)


def _cone_over(radii: Floats, spans: Floats) -> Floats:
    """The least radii that enclose these, and flare no faster than `FLARE`."""
    rise = FLARE * np.concatenate([[0], np.cumsum(spans)])
    onward = np.maximum.accumulate(radii + rise) - rise
    return np.maximum.accumulate((onward - rise)[::-1])[::-1] + rise


def _runs_touch(
    path: Floats, radii: Floats, turned: Floats, round_trip: float, run_turn: float
) -> bool:
    """`turned` is the angle that the path has turned through before each of its steps."""
    bins = turned // run_turn
    first = np.concatenate([[0], np.flatnonzero(bins[1:] != bins[:-1]) + 1])
    last = np.concatenate([first[1:], [len(turned)]])
    starts, ends = path[first], path[last]
    chords = ends - starts
    run = np.repeat(np.arange(len(first)), last - first)
    offsets, chord = path[:-1] - starts[run], chords[run]
    strays = dot(offsets, offsets) - dot(offsets, chord) ** 2 / dot(chord, chord)
    reaches = np.maximum(np.maximum.reduceat(radii, first), radii[last])
    reaches += np.sqrt(np.maximum(np.maximum.reduceat(strays, first), 0))
    low, high = np.minimum(starts, ends), np.maximum(starts, ends)
    low, high = low - reaches[:, None], high + reaches[:, None]
    if len(first) <= FEW_RUNS:
        meet = (low[:, None] < high).all(axis=2)
        pairs = [np.nonzero(meet & meet.T)]
    else:
        pairs = overlapping_boxes(low, high)
    for one, other in pairs:
        one, other = np.minimum(one, other), np.maximum(one, other)
        onward = turned[last[other] - 1] - turned[first[one]]
        back = round_trip - turned[first[other]] + turned[last[one] - 1]
        far = np.minimum(onward, back) > HALF_TURN
        one, other = one[far], other[far]
        if len(one):
            gaps = _gaps(starts[one] - starts[other], chords[one], chords[other])
            if (gaps < reaches[one] + reaches[other]).any():
                return True
    return False


def _gaps(offsets: Floats, one: Floats, other: Floats) -> Floats:
    """The distances between segments, by clamping (Ericson, Real-Time Collision Detection)."""
    a, b, e = dot(one, one), dot(one, other), dot(other, other)
    c, f = dot(one, offsets), dot(other, offsets)
    s = np.clip((b * f - c * e) / np.maximum(a * e - b * b, 1e-12 * a * e), 0, 1)
    t = np.clip((b * s + f) / e, 0, 1)
    s = np.clip((b * t - c) / a, 0, 1)
    return lengths(offsets + s[:, None] * one - t[:, None] * other)
