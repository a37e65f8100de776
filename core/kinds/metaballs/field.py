"""The balls' field, divided by the threshold so that the surface is at 1.

Points come in groups that lie close together, one for each place along the arrays' last axis. A
group meets only the balls that reach it, and adds them up in their order. Those out of reach would
add exact zeros, so a point's value never depends on the group that it came in.
"""

from collections.abc import Iterator

import numpy as np

from ...arrays import Bools, Floats, Ints, ragged_ranges
from ...steps import Steps, chunks

GROUP = 16  # points
TERMS_AT_ONCE = 100_000  # arrays of this size stay in the processor's cache
ONE = np.float32(1)
SMOOTH_PEAK = np.float32(64 / 27)
GREY = 0.5


class BallField:
    """`radii` are mass / threshold, and so negative for balls that push."""

    unit = 1  # distances are measured in this many radii
    batch: int

    def __init__(self, centres: Floats, radii: Floats) -> None:
        self.centres, self.radii = centres, radii
        # One more ball, which counts for nothing, fills out lists of unequal length.
        self.places = np.concatenate([centres, centres[:1]]).T.copy()
        self.scales = np.append(1 / (self.unit * np.abs(radii)), 0)
        self.signs = np.append(np.sign(radii), 0).astype(np.float32)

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
        gaps = np.abs(centres.T[:, None] - self.places.take(near, axis=1)).astype(np.float32)
        scales = np.square(self.scales.take(near)).astype(np.float32)
        half = np.float32(half_side)
        nearest = np.maximum(gaps - half, 0)
        strongest = self.strength(_squared(nearest) * scales)
        weakest = self.strength(_squared(gaps + half) * scales)
        signs = self.signs.take(near)
        ends = strongest * (signs * np.float32(1.001)), weakest * (signs * np.float32(0.999))
        return np.minimum(*ends).sum(axis=0), np.maximum(*ends).sum(axis=0)

    def may_cross(self, centres: Floats, half_side: float) -> Bools:
        lowest, highest = self.extremes(centres, half_side)
        return (lowest <= 1) & (highest >= 1)

    def sample(self, x: Floats, y: Floats, z: Floats) -> Floats:
        total = np.zeros(np.broadcast_shapes(x.shape, y.shape, z.shape), np.float32)
        for balls, (across, along, up) in self._gaps(x, y, z, total.size):
            terms = self.strength(np.square(across) + np.square(along) + np.square(up))
            if (signs := self.signs.take(balls)).min() < 1:
                terms *= signs
            _add(total, terms)
        return self.level(total)

    def shading(self, positions: Floats, colours: Floats) -> Steps[tuple[Floats, Floats]]:
        """(n, 3) unit normals and (n, 4) blends of the balls' (balls, 3) colours."""
        normals = np.empty((len(positions), 3), np.float32)
        blends = np.ones((len(positions), 4), np.float32)
        rgba = np.ones((4, len(self.signs)), np.float32)
        rgba[:3, :-1] = colours.T
        rgba *= self.signs > 0
        for part in chunks(len(positions), GROUP * self.batch):
            count = part.stop - part.start
            filled = np.minimum(np.arange(0, count, GROUP) + np.arange(GROUP)[:, None], count - 1)
            sums = self._shading_sums(positions[part].T.take(filled, axis=1), rgba)
            sums = sums.transpose(0, 2, 1).reshape(7, -1)[:, :count].astype(np.float64)
            # These epsilons decide where the field is level, or no ball reaches.
            sums[2] += 1e-100 * ~sums[:2].any(axis=0)
            sums[3:] += np.array([[GREY], [GREY], [GREY], [1]]) * 1e-100
            normals[part] = (sums[:3] / np.sqrt(_squared(sums[:3]))).T
            blends[part, :3] = (sums[3:6] / sums[6]).T
            yield part.stop / len(positions)
        return normals, blends

    def _shading_sums(self, points: Floats, rgba: Floats) -> Floats:
        """The outward gradient, the weighted colour and the weight, as (7, GROUP, groups)."""
        sums: Floats = np.zeros((7, *points.shape[1:]), np.float32)
        x, y, z = points
        for balls, gaps in self._gaps(x, y, z, 3 * x.size):
            weights = self.slope(np.square(gaps[0]) + np.square(gaps[1]) + np.square(gaps[2]))
            pulls = weights * (self.signs.take(balls) * self.scales.take(balls).astype(np.float32))
            for total, gap in zip(sums[:3], gaps, strict=True):
                _add(total, np.multiply(gap, pulls, out=gap))
            for total, channel in zip(sums[3:], rgba, strict=True):
                _add(total, np.multiply(weights, channel.take(balls), out=pulls))
        return sums

    def _gaps(
        self, x: Floats, y: Floats, z: Floats, size: int
    ) -> Iterator[tuple[Ints, list[Floats]]]:
        """A few balls at a time, along a new first axis, and the points' offsets from them."""
        columns = [each.reshape(-1, each.shape[-1]) for each in (x, y, z)]
        near = self.near(
            np.array([each.min(axis=0) for each in columns]),
            np.array([each.max(axis=0) for each in columns]),
        )
        near = near.reshape(len(near), *[1] * (x.ndim - 1), near.shape[1])
        places, scales = self.places.astype(x.dtype), self.scales.astype(x.dtype)
        for part in chunks(len(near), TERMS_AT_ONCE // size):
            balls = near[part]
            scale = scales.take(balls)
            yield (
                balls,
                [
                    ((each - place.take(balls)) * scale).astype(np.float32, copy=False)
                    for each, place in zip((x, y, z), places, strict=True)
                ],
            )


def _squared(vectors: Floats) -> Floats:
    """The squared lengths of vectors that lie along the first axis."""
    return np.square(vectors).sum(axis=0)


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

    def __init__(self, centres: Floats, radii: Floats) -> None:
        super().__init__(centres, radii)
        self.batch = int(np.clip(40_000 // len(radii), 16, 512))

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
        gaps = centres[may].T[:, None] - self.centres.T[:, :, None]
        distances = np.sqrt(_squared(gaps)).clip(1e-9 * half_side)
        nearest = np.maximum(distances - 3**0.5 * half_side, 1e-9 * half_side)
        terms = self.radii[:, None] / distances
        slopes = (gaps * (terms / np.square(distances))).sum(axis=1)
        tilt = np.abs(slopes).sum(axis=0) * half_side
        bend = np.abs(self.radii[:, None]) * (3 * half_side**2) / (np.square(nearest) * nearest)
        slack = tilt + (bend + 1e-3 * np.abs(terms)).sum(axis=0)
        may[may] = np.abs(terms.sum(axis=0) - 1) <= slack
        return may

    def bounds(self) -> tuple[Floats, Floats]:
        """Farther than all the radii together from every ball, the field is below 1."""
        pulling = self.radii > 0
        margin = self.radii[pulling].sum()
        centres = self.centres[pulling]
        return centres.min(axis=0) - margin, centres.max(axis=0) + margin


class SmoothField(BallField):
    """Wyvill's kernel: Σ ±(64/27)·(1 - (distance / 2·radius)²)³, within twice each radius."""

    unit = 2

    def __init__(self, centres: Floats, radii: Floats) -> None:
        super().__init__(centres, radii)
        self.batch = 512 if len(radii) < 100 else 256 if len(radii) < 5000 else 64
        self.reaches = 2.002 * np.abs(radii)  # with a margin for rounding
        self.lows, self.highs = (self.places[:, :-1] + side * self.reaches for side in (-1, 1))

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
