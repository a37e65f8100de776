"""Which balls reach which groups of points, and sums over those pairs.

Points come in groups that lie close together, one for each place along the arrays' last axis. A
group meets only the balls that reach it, and adds them up in their order. Those out of reach would
add exact zeros, so a point's value never depends on the group that it came in.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...steps import chunks
from .metric import at_least_zero, squared_lengths

TESTS_AT_ONCE = 100_000
FEWEST_BOXES = 32  # that are worth parting


class Pairs(NamedTuple):
    """Each box's balls come in their order."""

    boxes: Ints
    balls: Ints


class Reaches:
    """The space in which each ball counts: all within a distance of the box round its core."""

    def __init__(self, places: Floats, spans: Floats | None, distances: Floats) -> None:
        """`places` and the half sides of the boxes, `spans`, are (3, balls)."""
        self.places, self.distances = places, 1.001 * distances  # with a margin for rounding
        self.spans = None if spans is None else (1.001 * spans).astype(np.float32)
        outer = self.distances + (0 if spans is None else spans)
        self.lows, self.highs = places - outer, places + outer

    def pairs(self, low: Floats, high: Floats) -> Pairs:
        """For (3, boxes), of which those that follow each other mostly lie near each other."""
        found, everywhere = [], np.arange(len(self.distances))
        waiting = [(0, low.shape[1], everywhere)]
        while waiting:
            start, stop, balls = waiting.pop()
            lows, highs = low[:, start:stop], high[:, start:stop]
            first, last = lows.min(axis=1)[:, None], highs.max(axis=1)[:, None]
            meets = self.lows.take(balls, axis=1) <= last
            meets &= self.highs.take(balls, axis=1) >= first
            balls, count = balls[meets.all(axis=0)], stop - start
            if len(balls) * count > TESTS_AT_ONCE and count > FEWEST_BOXES:
                waiting += (start, start + count // 2, balls), (start + count // 2, stop, balls)
            else:
                touching = self._touching(balls, lows, highs, first, last)
                ball = touching // count
                found.append((touching - ball * count + start, balls.take(ball)))
        return Pairs(*(map(np.concatenate, zip(*found, strict=True)) if found[1:] else found[0]))

    def meeting(self, centres: Floats, half_side: float) -> Bools:
        """Which of (n, 3) cubes any ball reaches. One cube always gets the same answer."""
        columns, met = np.ascontiguousarray(centres.T), np.zeros(len(centres), bool)
        for part in chunks(len(self.distances), TESTS_AT_ONCE // (3 * len(centres) + 1)):
            gaps = np.abs(columns[:, None] - self.places[:, part, None]) - half_side
            if self.spans is not None:
                gaps -= self.spans[:, part, None]
            squared = squared_lengths(at_least_zero(gaps))
            met |= (squared <= np.square(self.distances[part, None])).any(axis=0)
        return met

    def _touching(
        self, balls: Ints, low: Floats, high: Floats, first: Floats, last: Floats
    ) -> Ints:
        """Places in the table of these balls by these boxes, which lie from `first` to `last`."""
        distances, half = self.distances.take(balls), (high - low) / 2
        rounding = float((last - first).max() + distances.max(initial=0)) * 2.0**-21
        middle = (low.astype(np.float64) - first + half).astype(np.float32)
        places = (self.places.take(balls, axis=1) - first).astype(np.float32)
        gaps = places[:, :, None] - middle[:, None]
        np.abs(gaps, out=gaps)
        gaps -= (half + rounding).astype(np.float32)[:, None]
        if self.spans is not None:
            gaps -= self.spans.take(balls, axis=1)[:, :, None]
        x, y, z = np.square(at_least_zero(gaps), out=gaps)
        x += y
        x += z
        return np.flatnonzero(x <= np.square(distances).astype(np.float32)[:, None])


class JaggedPairs:
    """Pairs in jagged diagonal storage, as for a sparse matrix. The boxes are sorted so that those
    with the most balls come first. Then come all their first balls, all their second, and so on:
    runs that grow ever shorter, and that each add to a plain slice of the boxes."""

    def __init__(self, pairs: Pairs, count: int) -> None:
        counts = np.bincount(pairs.boxes, minlength=count)
        self.order = np.argsort(-counts, kind="stable")
        self.places = np.empty(count, np.intp)  # of each box in that order
        self.places[self.order] = np.arange(count)
        runs = count - np.cumsum(np.bincount(counts)[:-1])
        self.starts = np.concatenate([[0], np.cumsum(runs)])
        # Small numbers are sorted by radix.
        by_box = np.argsort(pairs.boxes.astype(np.min_scalar_type(count)), kind="stable")
        ranks = np.arange(len(by_box)) - np.repeat(np.cumsum(counts) - counts, counts)
        listed = np.empty(len(by_box), np.intp)
        listed[self.starts.take(ranks) + np.repeat(self.places, counts)] = by_box
        self.boxes, self.balls = pairs.boxes.take(listed), pairs.balls.take(listed)

    def parts(self, size: int) -> Iterator[tuple[slice, list[tuple[slice, slice]]]]:
        """About `size` pairs at a time, with each stretch of them and its sorted boxes."""
        starts, rank, total = self.starts.tolist(), 0, len(self.balls)
        for part in chunks(total, -(-total // max(round(total / max(size, 1)), 1))):
            stretches, done = [], part.start
            while done < part.stop:
                rank += starts[rank + 1] == done
                end = min(starts[rank + 1], part.stop)
                own = slice(done - part.start, end - part.start)
                stretches.append((own, slice(done - starts[rank], end - starts[rank])))
                done = end
            yield part, stretches
