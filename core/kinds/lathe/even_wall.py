"""A cavity that follows flutes and cuts: the morphological erosion of the piece by a ball.

Each vertex of the cavity is where a ball of the wall's thickness, pushed out from the axis, first
touches the outside. The ball is taken as a stack of coins that lie in the plane of the axis, so
that the erosion separates into one exact pass round the rings and one along the axis.
That is quick enough for carving; `fine_cavity` finishes it.
"""

import math

import numpy as np

from ...arrays import Floats, Ints
from ...errors import ShapewrightError
from ...steps import Steps, chunks
from .hollow import inset, reach_in_rings
from .settings import MIN_RADIUS, LatheSettings

# Where the rim of each coin meets the ball. A sharp corner can come about a tenth nearer between.
LATITUDES = np.radians([0, 14, 26, 36, 45, 54, 64, 76, 88], dtype=np.float32)[:, None, None]
BAND_CELLS = 16_384  # radii worked on at a time, so that all of the coins stay in the CPU's cache
MAX_WORK = 2e8  # neighbours visited, which takes about a quarter of a minute


class EvenWall:
    """The cavity's (rings, segments) `radii`, which `update` keeps in step with the outside."""

    def __init__(self, lathe: LatheSettings, outside: Floats) -> None:
        self.outside, self.radii = outside, np.zeros_like(outside)
        self._eroded, self._seen = np.zeros_like(outside), np.zeros_like(outside)
        self._wall = min(lathe.thicknesses[0], lathe.radius)
        self._gap, self._min_radius = lathe.length / (lathe.rings - 1), MIN_RADIUS * lathe.radius
        self._reach = reach_in_rings(self._wall, self._gap, lathe.rings)
        self._is_round = np.zeros(lathe.rings, bool)

    def require_affordable(self) -> None:
        uneven = self.outside[np.ptp(self.outside, axis=1) > 0]
        columns = self._reach_in_segments(float(uneven.mean())) if len(uneven) else 0
        if (load := uneven.size * 2 * (self._reach + columns) / MAX_WORK) > 1:
            raise ShapewrightError(
                f"An even wall this thick is {load:.1f} times the limit on work. Use fewer rings "
                "and segments, a thinner wall, or the round wall mode."
            )

    def update(self, rows: slice, bore: Floats) -> Steps[slice]:
        """Follow a change in these rings. `bore` is the round cavity. Returns the rings changed."""
        rings, segments = self.outside.shape
        changed = np.not_equal(self._seen[rows], self.outside[rows])
        cut = rows.start + np.flatnonzero(changed.any(axis=1))
        if not len(cut):
            return slice(0, 0)
        before, now = self._seen[cut], self.outside[cut]
        self._seen[cut], self._is_round[cut] = now, np.ptp(now, axis=1) == 0
        spread = self._reach_in_segments(float(min(before.min(), now.min())))
        nearby = np.flatnonzero(changed.any(axis=0))[:, None] + np.arange(-spread, spread + 1)
        columns = np.flatnonzero(np.bincount(nearby.ravel() % segments))

        near = np.arange(max(cut[0] - self._reach, 0), min(cut[-1] + 1 + self._reach, rings))
        for band in chunks(len(near), max(BAND_CELLS // len(columns), 2 * self._reach)):
            first, last = near[band][[0, -1]]
            source = np.arange(first - self._reach, last + self._reach + 1).clip(0, rings - 1)
            self._eroded[first : last + 1, columns] = self._erode(source, columns)
            yield band.stop / len(near)
        return self._untwist(slice(max(near[0] - 1, 0), min(near[-1] + 2, rings)), bore)

    def _reach_in_segments(self, radius: float) -> int:
        segments = self.outside.shape[1]
        angle = math.asin(self._wall / max(radius, self._wall))
        return min(int(angle * segments / math.tau) + 1, max(segments // 4, 1))

    def _erode(self, source: Ints, columns: Ints) -> Floats:
        """These columns of the source rings, but for the `_reach` rings at each end."""
        is_round = self._is_round[source]
        # One column of a round ring stands for all.
        contact = self._first_contact(source, columns[:1])
        if not is_round.all():
            contact = contact.repeat(len(columns), axis=2)
            contact[:, ~is_round] = self._first_contact(source[~is_round], columns)
        return inset(contact, self._gap, self._wall * np.cos(LATITUDES), self._reach)

    def _first_contact(self, source: Ints, columns: Ints) -> Floats:
        """(coins, rings, columns): how far out each coin's thickness can go in each ring."""
        radii, segments = self.outside[source], self.outside.shape[1]
        half_widths, here = self._wall * np.sin(LATITUDES), radii.take(columns, axis=1)
        contact = np.repeat(here[None], len(LATITUDES), axis=0)
        for side in (1, -1):
            # The section's corners in turn, seen from the axis: `x` to the side and `y` ahead.
            x0, y0 = np.zeros_like(here), here
            for step in range(1, self._reach_in_segments(float(radii.min())) + 1):
                angle = math.tau * step / segments
                corner = radii.take((columns + side * step) % segments, axis=1)
                x, y = corner * np.float32(math.sin(angle)), corner * np.float32(math.cos(angle))
                # Thin coins miss this side altogether, and thick ones cover all of it.
                ends = min(x0.min(), x.min()), max(x0.max(), x.max())
                thin, thick = np.searchsorted(half_widths.ravel(), ends).clip(1)
                np.minimum(contact[thick:], y, out=contact[thick:])
                edges, partly = half_widths[thin:thick], contact[thin:thick]
                is_within, run = np.less_equal(x, edges), x - x0
                crossing = (edges - x0) * ((y - y0) / np.where(run == 0, np.float32(1), run))
                crossing += y0
                np.minimum(partly, crossing, out=partly, where=is_within != (x0 <= edges))
                np.minimum(partly, y, out=partly, where=is_within)
                x0, y0 = x, y
        return contact

    def _untwist(self, rows: slice, bore: Floats) -> slice:
        """Draw the cavity back from a face so warped that its triangles might cross the wall.

        A face is flat where the products of the radii across its two diagonals are equal.
        """
        source = np.arange(rows.start - 1, rows.stop + 1).clip(0, len(self.outside) - 1)
        inner, outer = np.maximum(self._eroded[source], self._min_radius), self.outside[source]
        middle = np.sqrt(np.maximum(*_diagonal_products(inner))) + np.float32(self._wall / 2)
        ring, column = np.nonzero(middle * middle > np.minimum(*_diagonal_products(outer)))
        up, onward = np.indices((2, 2)).reshape(2, 4, 1)
        corners = ring + up, (column + onward) % outer.shape[1]
        np.minimum.at(inner, corners, outer[corners].min(axis=0) - np.float32(self._wall))
        self.radii[rows] = np.maximum(inner[1:-1], bore[rows, None])
        return rows


def with_leaning_cuts(radii: Floats, uncut: Floats, wall: float) -> Floats:
    """Fill in the foot of each cut's end, by under a wall, until that passes a wall from the axis.

    The ball then reaches all of the inside by going straight out. A line that touches the circle
    of one wall has arccos(wall / r) = angle + constant, so this is a Lipschitz envelope.
    """
    segments = radii.shape[1]
    turns, step = np.arccos(wall / np.maximum(radii, wall)), math.tau / segments
    rows = (np.abs(turns - np.roll(turns, 1, axis=1)) > step).any(axis=1) & (turns > 0).all(axis=1)
    twice, ramp = np.tile(turns[rows], 2), step * np.arange(2 * segments)
    onward, back = (
        (np.maximum.accumulate(twice[:, ::way] + ramp, axis=1) - ramp)[:, segments:][:, ::way]
        for way in (1, -1)
    )
    envelope, leaning = np.maximum(onward, back), radii.copy()
    filled = np.minimum(wall / np.cos(envelope), uncut[rows])
    leaning[rows] = np.where(envelope > turns[rows] + 1e-6, filled, radii[rows])
    return leaning


def _diagonal_products(radii: Floats) -> tuple[Floats, Floats]:
    following = np.roll(radii, -1, axis=1)
    return radii[:-1] * following[1:], following[:-1] * radii[1:]
