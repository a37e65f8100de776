"""How fast the surface moves.

Each ball carries the space round it along as it moves, turns and grows. Along the surface, a point
takes the mean of those velocities, weighted by the balls' gradients. Across it, the point keeps
its value of the field, as in the level-set equation.
"""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.euler import to_matrices
from ...geometry.moments import Moment, Moments
from ...steps import chunks, finish
from .balls import Balls, as_array, balls_of
from .far_field import inverse_field
from .field import GROUP, BallField, SmoothField, in_groups, ungrouped
from .metric import Offsets, squared_lengths
from .settings import MetaballsSettings
from .shapes import ROTATION, SIZE

# Where gradients cancel, as when a neck pinches off, the equation's speed has no bound.
MIN_SLOPE = 0.25  # of the sum of their lengths


def velocities(points: Floats, moments: Moments[MetaballsSettings]) -> Floats:
    """In metres a frame."""
    metaballs, found = moments.now.settings, np.zeros_like(points)
    balls = balls_of(metaballs)
    if not len(points) or not (rates := _rates(balls, moments)).any():
        return found
    field = SmoothField(balls) if metaballs.falloff == "smooth" else finish(inverse_field(balls))
    rates[:, :, :3] /= field.scales[:, None, None]  # as the field's offsets are multiplied
    rates = np.ascontiguousarray(np.moveaxis(rates, 0, -1), np.float32)
    for part in chunks(len(points), GROUP * field.batch):
        grouped = _blended(field, rates, in_groups(points[part]))
        found[part] = ungrouped(grouped, part.stop - part.start).T
    if metaballs.flat:
        found[:, 2] = 0
    return found


def _blended(field: BallField, rates: Floats, points: Floats) -> Floats:
    """`rates` is (3, 4, balls), and `points` (3, GROUP, groups)."""
    deforms, factors = rates[:, :3].any(), (field.weights * field.scales).astype(np.float32)

    def terms(balls: Ints, gaps: Offsets) -> Floats:
        own = rates.take(balls, axis=2)[:, :, None]
        carried = own[:, 3]
        if deforms:
            carried = carried + own[:, 0] * gaps[0] + own[:, 1] * gaps[1] + own[:, 2] * gaps[2]
        squared, outward = field.metric.with_gradient(balls, gaps)
        pulls = np.multiply(outward, field.slope(squared) * factors.take(balls))
        lengths = np.sqrt(squared_lengths(pulls))
        return np.concatenate([pulls, lengths * carried, [lengths, (pulls * carried).sum(axis=0)]])

    sums = field.summed(points, lambda x, *_: np.zeros((8, *x.shape)), terms, 3)
    gradient, weight, flux = sums[:3], sums[6] + 1e-30, sums[7]
    mean = sums[3:6] / weight
    steepness = np.maximum(squared_lengths(gradient), np.square(MIN_SLOPE * weight))
    return mean + gradient * (flux - (mean * gradient).sum(axis=0)) / steepness


def _rates(balls: Balls, moments: Moments[MetaballsSettings]) -> Floats:
    """(balls, 3, 4): from an offset from each one's centre, and a 1, to the velocity there."""
    now = _poses(moments.now.settings)
    rates, frames = np.zeros_like(now), np.zeros(len(now))
    for step, each in moments.neighbours():
        rows, is_there = _matches(moments.now, each)
        rates[is_there] += step * (_poses(each.settings)[rows[is_there]] - now[is_there])
        frames += is_there
    rates = (rates / np.maximum(frames, 1)[:, None, None])[balls.rows]
    rates[:, :, :3] = rates[:, :, :3] @ np.linalg.inv(now[balls.rows, :, :3])
    rates[:, :, :3] *= balls.flips[:, None]
    return rates * balls.flips[:, :, None]


def _poses(metaballs: MetaballsSettings) -> Floats:
    """(rows, 3, 4) affine maps from the unit ball."""
    balls = as_array(metaballs.balls, 4)
    shapes = metaballs.shapes.rows(len(balls))
    sizes = shapes[:, SIZE] * np.abs(balls[:, 3:]) / metaballs.threshold
    axes = to_matrices(np.radians(shapes[:, ROTATION])) * sizes[:, None]
    return np.concatenate([axes, balls[:, :3, None]], axis=2)


def _matches(now: Moment[MetaballsSettings], then: Moment[MetaballsSettings]) -> tuple[Ints, Bools]:
    """Each ball's row then, and whether it has one."""
    count, other_count = len(now.settings.balls), len(then.settings.balls)
    if now.ids is None or then.ids is None or not other_count:
        return np.arange(count), np.full(count, count == other_count)
    order = np.argsort(then.ids)
    rows = order[np.searchsorted(then.ids, now.ids, sorter=order).clip(max=other_count - 1)]
    return rows, np.equal(then.ids[rows], now.ids)
