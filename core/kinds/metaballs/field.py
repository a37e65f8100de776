"""The balls' field, divided by the threshold so that the surface is at 1."""

from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...parallel import in_threads
from ...steps import Steps, chunks
from .balls import Balls
from .metric import Offsets, at_least_zero, squared_lengths
from .pairs import JaggedPairs, Pairs, Reaches

GROUP = 16  # points
TERMS_AT_ONCE = 60_000  # arrays of this size stay in the processor's cache
ONE = np.float32(1)
SMOOTH_PEAK = np.float32(64 / 27)
GREY = 0.5


class BallField:
    unit = 1  # distances are measured in this many radii
    batch: int
    flat_batch: int  # the order of a stored outline's faces depends on it
    terms: int  # about how many spheres' worth of work a point takes, where that grows with them

    def __init__(self, balls: Balls) -> None:
        self.balls, self.centres, self.radii = balls, balls.centres, balls.radii
        self.metric = balls.metric(self.unit)
        self.places = np.ascontiguousarray(self.centres.T)
        self.scales = 1 / (self.unit * np.abs(self.radii))
        self.weights = (np.sign(self.radii) * balls.strengths).astype(np.float32)
        self.rgba = np.ones((4, len(self.weights)), np.float32)
        self.rgba[:3] = balls.colours.T
        self.rgba *= self.weights > 0
        self.rgba *= balls.strengths / self.metric.softness**2  # so that a small, hard eye shows

    def strength(self, squared: Floats) -> Floats:
        """What a ball adds at these squared distances, which it may overwrite."""
        raise NotImplementedError

    def slope(self, squared: Floats) -> Floats:
        """A multiple of the rate at which that falls as they grow."""
        raise NotImplementedError

    def level(self, total: Floats) -> Floats:
        """The sum as the mesher takes it: negative inside, and about linear in distance."""
        return ONE - total

    def near(self, low: Floats, high: Floats) -> Pairs:
        """The balls that reach each of (3, boxes)."""
        balls, boxes = np.indices((len(self.radii), low.shape[1])).reshape(2, -1)
        return Pairs(boxes, balls)

    def bounds(self) -> tuple[Floats, Floats]:
        raise NotImplementedError

    def extremes(self, centres: Floats, half_side: float) -> tuple[Floats, Floats]:
        """Interval bounds on the field within (n, 3) cubes, with a margin for rounding."""
        (boxes, balls), gaps, half = self._from_cubes(centres, half_side)
        strongest, weakest = map(self.strength, self.metric.squared_range(balls, gaps, half))
        weights = self.weights.take(balls)
        ends = strongest * (weights * np.float32(1.001)), weakest * (weights * np.float32(0.999))
        lowest, highest = np.minimum(*ends), np.maximum(*ends)
        return np.bincount(boxes, lowest, len(centres)), np.bincount(boxes, highest, len(centres))

    def _from_cubes(self, centres: Floats, half_side: float) -> tuple[Pairs, Floats, Floats]:
        """The balls that reach each cube, and its offsets and half side in their measure."""
        columns = np.ascontiguousarray(centres.T)
        boxes, balls = pairs = self.near(columns - half_side, columns + half_side)
        gaps, scales = columns.take(boxes, axis=1), self.scales.take(balls)
        gaps -= self.places.take(balls, axis=1)
        gaps *= scales
        return pairs, gaps.astype(np.float32), (half_side * scales).astype(np.float32)

    def may_cross(self, centres: Floats, half_side: float) -> Bools:
        lowest, highest = self.extremes(centres, half_side)
        return (lowest <= 1) & (highest >= 1)

    def background(self, x: Floats, y: Floats, z: Floats) -> Floats:
        """What the terms are added to."""
        return np.zeros(np.broadcast(x, y, z).shape, np.float32)

    def background_shading(self, x: Floats, y: Floats, z: Floats) -> Floats:
        return np.zeros((7, *x.shape), np.float32)

    def summed(
        self,
        points: Sequence[Floats] | Floats,
        start: Callable[..., Floats],
        terms: Callable[[Ints, Offsets], Floats],
        cost: int,
    ) -> Floats:
        """`start` at groups of points, plus the `terms` of the balls that reach them.

        Terms come from a list of balls and the offsets from each, and `cost` is how many arrays of
        a group's size they keep in the cache.
        """
        count, dtype = points[0].shape[-1], points[0].dtype
        columns = [each.reshape(-1, count) for each in points]
        low, high = ([each.min(axis=0) for each in columns], [each.max(axis=0) for each in columns])
        pairs = JaggedPairs(self.near(np.array(low), np.array(high)), count)
        total = start(*(each.take(pairs.order, axis=-1) for each in points))
        places, scales = self.places.astype(dtype, copy=False), self.scales.astype(dtype)
        size = np.broadcast(*points).size // count
        for part, stretches in pairs.parts(TERMS_AT_ONCE // (size * cost)):
            boxes, balls = pairs.boxes[part], pairs.balls[part]
            gaps, scale = [each.take(boxes, axis=-1) for each in points], scales.take(balls)
            for each, place in zip(gaps, places.take(balls, axis=1), strict=True):
                each -= place
                each *= scale
            found = terms(balls, [each.astype(np.float32, copy=False) for each in gaps])
            for own, added_to in stretches:
                view = total[..., added_to]
                view += found[..., own]
        return total.take(pairs.places, axis=-1)

    def sample(self, x: Floats, y: Floats, z: Floats) -> Floats:
        return self.level(self.summed((x, y, z), self.background, self._terms, 1))

    def _terms(self, balls: Ints, gaps: Offsets) -> Floats:
        terms = self.strength(self.metric.squared(balls, gaps))
        if np.not_equal(weights := self.weights.take(balls), 1).any():
            terms *= weights
        return terms

    def shading(self, positions: Floats) -> Steps[tuple[Floats, Floats]]:
        """(n, 3) unit normals and (n, 4) blends of the balls' colours."""
        normals = np.empty((len(positions), 3), np.float32)
        blends = np.ones((len(positions), 4), np.float32)

        def shade(part: slice) -> None:
            points = in_groups(positions[part])
            sums = self.summed(points, self.background_shading, self._shading_terms, 2)
            sums = ungrouped(sums.astype(np.float64), part.stop - part.start)
            # These epsilons decide where the field is level, or no ball reaches.
            sums[2] += 1e-100 * ~sums[:2].any(axis=0)
            sums[3:] += np.array([[GREY], [GREY], [GREY], [1]]) * 1e-100
            length = np.sqrt(squared_lengths(sums[:3]))
            for k in range(3):
                normals[part, k], blends[part, k] = sums[k] / length, sums[3 + k] / sums[6]

        yield from in_threads(shade, chunks(len(positions), GROUP * self.batch), per_step=2)
        return normals, blends

    def _shading_terms(self, balls: Ints, gaps: Offsets) -> Floats:
        """The outward gradient, the weighted colour and the weight, as (7, GROUP, balls)."""
        squared, gradient = self.metric.with_gradient(balls, gaps)
        weights = self.slope(squared)
        pulls = weights * (self.weights.take(balls) * self.scales.take(balls).astype(np.float32))
        terms = np.empty((7, *weights.shape), np.float32)
        for each, term in zip(gradient, terms[:3], strict=True):
            np.multiply(each, pulls, out=term)
        np.multiply(weights, self.rgba.take(balls, axis=1)[:, None], out=terms[3:])
        return terms


def in_groups(points: Floats) -> Floats:
    """(n, 3) points as (3, GROUP, groups). The last one fills out its group."""
    filled = np.concatenate([points, points[-1:].repeat(-len(points) % GROUP, axis=0)])
    return np.ascontiguousarray(filled.reshape(-1, GROUP, 3).T)


def ungrouped(values: Floats, count: int) -> Floats:
    """(k, GROUP, groups) values as (k, count)."""
    return values.swapaxes(1, 2).reshape(len(values), -1)[:, :count]


def _one_minus(squared: Floats) -> Floats:
    """What is left of 1, in place."""
    return at_least_zero(np.subtract(ONE, squared, out=squared))


class InverseField(BallField):
    """Σ radius / distance."""

    CORE = np.float32(1e-12)  # keeps a sample that lies exactly on a ball finite

    def __init__(self, balls: Balls) -> None:
        super().__init__(balls)
        self.terms = len(self.radii) * self.metric.cost
        self.batch = self.flat_batch = int(np.clip(40_000 // self.terms, 16, 512))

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

    def __init__(self, balls: Balls, distances: Floats | None = None) -> None:
        super().__init__(balls)
        sizes, metric = np.abs(self.radii), self.metric
        self.batch = 1024 if len(sizes) < 5000 else 256
        self.flat_batch = 512 if len(sizes) < 100 else 256 if len(sizes) < 5000 else 64
        if distances is None:
            distances = sizes * metric.thickest * (1 + metric.softness)
        spans = sizes * metric.half_spans if balls.shapes.size else None
        self.reaches = Reaches(self.places, spans, distances)

    def near(self, low: Floats, high: Floats) -> Pairs:
        return self.reaches.pairs(low, high)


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
        lows, highs = self.reaches.lows[:, pulling], self.reaches.highs[:, pulling]
        return lows.min(axis=1), highs.max(axis=1)
