"""The balls' field, divided by the threshold so that the surface is at 1.

Points come in groups that lie close together, one for each place along the arrays' last axis. A
group meets only the balls that reach it, and adds them up in their order. Those out of reach would
add exact zeros, so a point's value never depends on the group that it came in.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints, ragged_ranges
from ...steps import Steps, chunks
from .balls import Balls
from .metric import squared_lengths

GROUP = 16  # points
TERMS_AT_ONCE = 100_000  # arrays of this size stay in the processor's cache
WASTE = 30_000  # terms that add nothing, and cost as much as one more round of calls
ONE = np.float32(1)
SMOOTH_PEAK = np.float32(64 / 27)
GREY = 0.5


class BallField:
    unit = 1  # distances are measured in this many radii
    batch: int
    terms: int  # about how many spheres' worth of work a point takes, where that grows with them

    def __init__(self, balls: Balls) -> None:
        self.balls, self.centres, self.radii = balls, balls.centres, balls.radii
        self.metric = balls.metric(self.unit)
        # One more ball, which counts for nothing, fills out lists of unequal length.
        self.places = np.concatenate([self.centres, self.centres[:1]]).T.copy()
        self.scales = np.append(1 / (self.unit * np.abs(self.radii)), 0)
        self.weights = np.append(np.sign(self.radii) * balls.strengths, 0).astype(np.float32)
        self.rgba = np.ones((4, len(self.weights)), np.float32)
        self.rgba[:3, :-1] = balls.colours.T
        self.rgba *= self.weights > 0
        self.rgba[:, :-1] *= balls.strengths / self.metric.softness**2  # a small, hard eye shows

    def strength(self, squared: Floats) -> Floats:
        """What a ball adds at these squared distances, which it may overwrite."""
        raise NotImplementedError

    def slope(self, squared: Floats) -> Floats:
        """A multiple of the rate at which that falls as they grow."""
        raise NotImplementedError

    def level(self, total: Floats) -> Floats:
        """The sum as the mesher takes it: negative inside, and about linear in distance."""
        return ONE - total

    def near(self, low: Floats, high: Floats) -> Ints:
        """(balls, boxes) numbers of those that reach each of (3, boxes); or (balls, 1) for all."""
        return np.arange(len(self.radii))[:, None]

    def bounds(self) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def extremes(self, centres: Floats, half_side: float) -> tuple[Floats, Floats]:
        """Interval bounds on the field within (n, 3) cubes, with a margin for rounding."""
        near = self.near(centres.T - half_side, centres.T + half_side)
        scales, weights = self.scales.take(near), self.weights.take(near)
        gaps = ((centres.T[:, None] - self.places.take(near, axis=1)) * scales).astype(np.float32)
        half = (half_side * scales).astype(np.float32)
        strongest, weakest = map(self.strength, self.metric.squared_range(near, gaps, half))
        ends = strongest * (weights * np.float32(1.001)), weakest * (weights * np.float32(0.999))
        return np.minimum(*ends).sum(axis=0), np.maximum(*ends).sum(axis=0)

    def may_cross(self, centres: Floats, half_side: float) -> Bools:
        lowest, highest = self.extremes(centres, half_side)
        return (lowest <= 1) & (highest >= 1)

    def background(self, x: Floats, y: Floats, z: Floats) -> Floats:
        """What the terms are added to."""
        return np.zeros(np.broadcast_shapes(x.shape, y.shape, z.shape), np.float32)

    def background_shading(self, points: Floats) -> Floats:
        return np.zeros((7, *points.shape[1:]), np.float32)

    def sample(self, x: Floats, y: Floats, z: Floats) -> Floats:
        groups = Groups(self, x, y, z)
        total = self.background(*groups.points)
        for balls, gaps, part in groups.offsets(total.size * self.metric.cost):
            terms = self.strength(self.metric.squared(balls, gaps))
            if np.not_equal(weights := self.weights.take(balls), 1).any():
                terms *= weights
            _add(total[part], terms)
        return self.level(groups.in_order(total))

    def shading(self, positions: Floats) -> Steps[tuple[Floats, Floats]]:
        """(n, 3) unit normals and (n, 4) blends of the balls' colours."""
        normals = np.empty((len(positions), 3), np.float32)
        blends = np.ones((len(positions), 4), np.float32)
        for part in chunks(len(positions), GROUP * self.batch):
            count = part.stop - part.start
            filled = np.minimum(np.arange(0, count, GROUP) + np.arange(GROUP)[:, None], count - 1)
            sums = self._shading_sums(positions[part].T.take(filled, axis=1))
            sums = sums.transpose(0, 2, 1).reshape(7, -1)[:, :count].astype(np.float64)
            # These epsilons decide where the field is level, or no ball reaches.
            sums[2] += 1e-100 * ~sums[:2].any(axis=0)
            sums[3:] += np.array([[GREY], [GREY], [GREY], [1]]) * 1e-100
            normals[part] = (sums[:3] / np.sqrt(squared_lengths(sums[:3]))).T
            blends[part, :3] = (sums[3:6] / sums[6]).T
            yield part.stop / len(positions)
        return normals, blends

    def _shading_sums(self, points: Floats) -> Floats:
        """The outward gradient, the weighted colour and the weight, as (7, GROUP, groups)."""
        groups = Groups(self, *points)
        sums = self.background_shading(np.array(groups.points))
        factors = self.weights * self.scales.astype(np.float32)
        for balls, gaps, part in groups.offsets(points.size):
            squared, gradient = self.metric.with_gradient(balls, gaps)
            weights = self.slope(squared)
            pulls = weights * factors.take(balls)
            for total, each in zip(sums[:3], gradient, strict=True):
                _add(total[part], np.multiply(each, pulls, out=each))
            for total, channel in zip(sums[3:], self.rgba, strict=True):
                _add(total[part], np.multiply(weights, channel.take(balls), out=pulls))
        return groups.in_order(sums)


class Groups:
    """Groups of points, sorted so that those that the most balls reach come first. Each further
    ball then concerns an ever shorter run of them, and little time goes on filling out lists."""

    def __init__(self, field: BallField, x: Floats, y: Floats, z: Floats) -> None:
        columns = [each.reshape(-1, each.shape[-1]) for each in (x, y, z)]
        self.field, self.count = field, x.shape[-1]
        near = field.near(
            np.array([each.min(axis=0) for each in columns]),
            np.array([each.max(axis=0) for each in columns]),
        )
        self.points, self.order, self.runs = [x, y, z], None, [self.count] * len(near)
        if near.shape[1] > 1:
            is_real = near < len(field.radii)
            self.order = order = np.argsort(-is_real.sum(axis=0), kind="stable")
            self.points = [each.take(order, axis=-1) for each in self.points]
            near, self.runs = near.take(order, axis=1), is_real.sum(axis=1).tolist()
        self.near = near.reshape(len(near), *[1] * (x.ndim - 1), near.shape[1])

    def offsets(self, size: int) -> Iterator[tuple[Ints, list[Floats], Any]]:
        """A few balls at a time, along a new first axis; the offsets from them; and the index of
        the points that those are for. `size` is the work of one ball on all the groups."""
        dtype, first = self.points[0].dtype, 0
        places, scales = self.field.places.astype(dtype), self.field.scales.astype(dtype)
        while first < len(self.runs):
            run, last = self.runs[first], first + 1
            each_size, waste = size / self.count, 0.0
            most = min(first + int(TERMS_AT_ONCE / (each_size * run)), len(self.runs))
            while last < most and (waste := waste + (run - self.runs[last]) * each_size) < WASTE:
                last += 1
            part = ..., slice(run)
            balls, first = self.near[first:last][part], last
            scale = scales.take(balls)
            gaps = [
                ((each[part] - place.take(balls)) * scale).astype(np.float32, copy=False)
                for each, place in zip(self.points, places, strict=True)
            ]
            yield balls, gaps, part

    def in_order(self, values: Floats) -> Floats:
        return values if self.order is None else values.take(np.argsort(self.order), axis=-1)


def _one_minus(squared: Floats) -> Floats:
    """What is left of 1, in place."""
    np.subtract(ONE, squared, out=squared)
    return np.maximum(squared, 0, out=squared)


def _add(total: Floats, terms: Floats) -> None:
    """Add the terms strictly one after another."""
    if len(terms) < 4:
        for term in terms:
            total += term
    else:
        terms[0] += total
        terms.sum(axis=0, out=total)


class InverseField(BallField):
    """Σ radius / distance."""

    CORE = np.float32(1e-12)  # keeps a sample that lies exactly on a ball finite

    def __init__(self, balls: Balls) -> None:
        super().__init__(balls)
        self.terms = len(self.radii) * self.metric.cost
        self.batch = int(np.clip(40_000 // self.terms, 16, 512))

    def strength(self, squared: Floats) -> Floats:
        squared += self.CORE
        np.sqrt(squared, out=squared)
        return np.divide(ONE, squared, out=squared)

    def slope(self, squared: Floats) -> Floats:
        strength = self.strength(squared)
        return np.square(strength) * strength

    def level(self, total: Floats) -> Floats:
        return ONE / np.maximum(total, np.float32(0.25)) - ONE

    def may_cross(self, centres: Floats, half_side: float) -> Bools:
        """Among many balls the pulls mostly cancel, which bounds taken ball by ball cannot see. So
        the cubes that those leave are tried again, by the slope at the centre and the most that the
        field can bend."""
        may = super().may_cross(centres, half_side)
        if self.balls.shapes.size:
            return may
        masses = (self.radii * self.balls.strengths)[:, None]
        gaps = centres[may].T[:, None] - self.centres.T[:, :, None]
        distances = np.sqrt(squared_lengths(gaps)).clip(1e-9 * half_side)
        nearest = np.maximum(distances - 3**0.5 * half_side, 1e-9 * half_side)
        terms = masses / distances
        slopes = (gaps * (terms / np.square(distances))).sum(axis=1)
        tilt = np.abs(slopes).sum(axis=0) * half_side
        bend = np.abs(masses) * (3 * half_side**2) / (np.square(nearest) * nearest)
        slack = tilt + (bend + 1e-3 * np.abs(terms)).sum(axis=0)
        may[may] = np.abs(terms.sum(axis=0) - 1) <= slack
        return may

    def bounds(self) -> tuple[Floats, Floats]:
        """Farther than all the radii together from every ball, the field is below 1."""
        metric, sizes = self.metric, np.maximum(self.radii, 0)
        margin = (sizes * metric.thickest * metric.softness * self.balls.strengths).sum()
        spans = sizes * (metric.half_spans + metric.thickest * bool(self.balls.shapes.size))
        low, high = ((self.centres.T + side * spans)[:, sizes > 0] for side in (-1, 1))
        return low.min(axis=1) - margin, high.max(axis=1) + margin


class LocalField(BallField):
    """One whose terms are zero beyond each ball's reach from the box round its core."""

    def __init__(self, balls: Balls, reaches: Floats | None = None) -> None:
        super().__init__(balls)
        count, sizes, metric = len(self.radii), np.abs(self.radii), self.metric
        self.batch = 512 if count < 100 else 256 if count < 5000 else 64
        if reaches is None:
            reaches = sizes * metric.thickest * (1 + metric.softness)
        self.reaches = 1.001 * reaches  # with a margin for rounding
        self.spans = np.broadcast_to(sizes * metric.half_spans, (3, count))
        self.lows = self.places[:, :-1] - self.spans - self.reaches
        self.highs = self.places[:, :-1] + self.spans + self.reaches

    def touching(self, low: Floats, high: Floats) -> tuple[Ints, Bools]:
        """The balls that reach near any of (3, boxes), and (boxes, those): which reaches which."""
        first, last = low.min(axis=1)[:, None], high.max(axis=1)[:, None]
        nearby = np.flatnonzero(((self.lows <= last) & (self.highs >= first)).all(axis=0))
        rounding = float((last - first).max() + self.reaches[nearby].max(initial=0)) * 2.0**-21
        half = ((high - low) / 2 + rounding).astype(np.float32)
        middle = (low.astype(np.float64) - first + (high - low) / 2).astype(np.float32)
        places = (self.places.take(nearby, axis=1) - first).astype(np.float32)
        gaps = places[:, :, None] - middle[:, None]
        np.abs(gaps, out=gaps)
        gaps -= half[:, None]
        if self.balls.shapes.size:
            gaps -= (1.001 * self.spans[:, nearby, None]).astype(np.float32)
        np.maximum(gaps, 0, out=gaps)
        gaps *= gaps
        reaches = np.square(self.reaches.take(nearby)).astype(np.float32)
        return nearby, (gaps.sum(axis=0) <= reaches[:, None]).T

    def near(self, low: Floats, high: Floats) -> Ints:
        nearby, touches = self.touching(low, high)
        pairs = np.flatnonzero(touches)
        counts = np.bincount(pairs // max(len(nearby), 1), minlength=len(touches))
        box, rank = ragged_ranges(counts)
        near = np.full((counts.max(), len(touches)), len(self.radii))
        near[rank, box] = nearby.take(pairs - box * len(nearby))
        return near


class SmoothField(LocalField):
    """Wyvill's kernel: Σ ±(64/27)·(1 - (distance / 2·radius)²)³, within twice each radius."""

    unit, terms = 2, 1

    def strength(self, squared: Floats) -> Floats:
        rest = _one_minus(squared)
        cubed = np.square(rest)
        cubed *= rest
        cubed *= SMOOTH_PEAK
        return cubed

    def slope(self, squared: Floats) -> Floats:
        rest = _one_minus(squared)
        return np.square(rest, out=rest)

    def bounds(self) -> tuple[Floats, Floats]:
        pulling = self.radii > 0
        return self.lows[:, pulling].min(axis=1), self.highs[:, pulling].max(axis=1)
