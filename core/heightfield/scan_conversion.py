"""The samples of a grid that lie in triangles whose corners are samples, a row at a time.

A sample's place is its row times the grid's width, plus its column.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats, Ints

SAMPLES_AT_ONCE = 1 << 16
MIN_ROWS = 6  # of a triangle that is only sampled


class Scan:
    """Every `step`th row of each triangle, counted from its middle corner's. Corners are (3, n)."""

    def __init__(self, x: Floats, y: Floats, step: Floats, width: int) -> None:
        (ax, bx), (ay, by) = self.x, self.y = x[::2] - x[1], y[::2] - y[1]
        below, self.step = np.floor(-ay / step), step
        self.lines = (below + np.floor(by / step)).astype(np.intp) + 1
        first_line, each_line = np.cumsum(self.lines) - self.lines, self._each_line
        up = np.arange(first_line[-1] + self.lines[-1]) - each_line(first_line + below)
        up *= each_line(step)
        slope = (bx - ax) / (by - ay)
        long = each_line(ax - ay * slope) + up * each_line(slope)
        lower, upper = ax / np.minimum(ay, -1), bx / np.maximum(by, 1)
        short = up * np.where(up < 0, each_line(lower), each_line(upper))
        left = np.ceil(np.minimum(long, short) - 1e-7)
        self.counts = (np.floor(np.maximum(long, short) + 1e-7) - left).astype(np.intp) + 1
        starts = np.cumsum(self.counts) - self.counts
        # A sample is its line's `left`, plus its own number, east of the middle corner.
        self.up, self.left = up, left - starts
        self.numbers = np.arange(starts[-1] + self.counts[-1])
        origin = each_line(y[1] * width + x[1]) + up * width + self.left
        self.places = np.repeat(origin.astype(np.intp), self.counts) + self.numbers
        self.face_starts = starts[first_line]

    def _each_line(self, values: Floats) -> Floats:
        return np.repeat(values, self.lines)

    def planes(self, z: Floats) -> Floats:
        """At each of `places`, from values at the corners."""
        (ax, bx), (ay, by), (az, bz) = self.x, self.y, z[::2] - z[1]
        cross = ax * by - bx * ay
        east = self._each_line((az * by - bz * ay) / cross)
        north = self._each_line((ax * bz - bx * az) / cross)
        values = np.repeat(east, self.counts)
        values *= self.numbers
        values += np.repeat(self._each_line(z[1]) + north * self.up + east * self.left, self.counts)
        return values


def sorted_corners(places: Sequence[Ints]) -> Ints:
    """(3, n), from the south to the north."""
    a, b, c = places
    low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    return np.stack([low, a + b + c - low - high, high])


def scans(corners: Ints, width: int, samples: float = math.inf) -> Iterator[tuple[slice, Scan]]:
    """Some triangles at a time. One that holds more than so many samples has rows left out."""
    y = corners // width
    x, y = (corners - y * width).astype(float), y.astype(float)
    area = np.abs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 2
    step = np.maximum(np.floor(np.minimum(area / samples, (y[2] - y[0]) / MIN_ROWS)), 1)
    work = np.cumsum((area + 3 * (y[2] - y[0])) / step)
    starts = np.unique(np.searchsorted(work, np.arange(0, work[-1], SAMPLES_AT_ONCE))).tolist()
    for part in map(slice, starts, [*starts[1:], None]):
        yield part, Scan(x[:, part], y[:, part], step[part], width)
