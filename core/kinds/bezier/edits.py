"""Other control points for the same curve: one more, two halves, or a chain of cubics."""

from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...errors import ShapewrightError
from ...geometry.bezier import evaluate, survey
from ...geometry.frames import angle
from ...geometry.mesh import require_resolved
from ...geometry.sweep import distances_along
from ...settings.base import Setting
from ...settings.specs import SHORTEST, Number, fraction
from ...steps import finish
from .build import TIP, oriented, sampled
from .settings import BezierSettings

Curve = TypeVar("Curve", bound=BezierSettings)

WHERE = Setting(fraction(0.5), "Where along the curve to split it")
TOLERANCE = Setting(Number(0.001, 1e-9, 1e7, "m"), "How far the cubics may stray from the curve")
PROBES = np.linspace(0, 1, 17)[1:-1]


def elevated(points: ArrayLike) -> Floats:
    control = np.asarray(points, np.float64)
    ratio = (np.arange(1, len(control)) / len(control))[:, None]
    between = control[1:] + ratio * (control[:-1] - control[1:])
    return np.concatenate([control[:1], between, control[-1:]])


def halves(points: ArrayLike, t: float) -> tuple[Floats, Floats]:
    """De Casteljau subdivision: the ends of each level of interpolation make the two parts."""
    level = np.asarray(points, np.float64)
    before, after = np.empty_like(level), np.empty_like(level)
    for index in range(len(level)):
        before[index], after[-1 - index] = level[0], level[-1]
        level = level[:-1] + t * (level[1:] - level[:-1])
    return before, after


def split(bezier: Curve, t: float) -> tuple[Curve, Curve]:
    if WHERE.check("t", t) in (0, 1):
        raise ShapewrightError("t must lie between 0 and 1: there is nothing to split off an end.")
    first, second = (bezier.replace(points=points) for points in halves(bezier.points, float(t)))
    first_path, second_path = finish(sampled(first)), finish(sampled(second))
    first_along, second_along = distances_along(first_path), distances_along(second_path)
    ratio = first_along[-1] / (first_along[-1] + second_along[-1])

    end = max(1 - bezier.taper, TIP)
    middle = 1 + (end - 1) * ratio
    first = first.replace(taper=1 - middle, twist=bezier.twist * ratio)
    arriving = oriented(first, first_path, first_along)
    leaving = oriented(second.replace(tilt=0), second_path, second_along)
    return first, second.replace(
        radius=max(bezier.radius * middle, SHORTEST),
        taper=1 - end / middle,
        twist=bezier.twist * (1 - ratio),
        tilt=np.degrees(angle(leaving.across[0], arriving.across[-1], leaving.tangents[0])),
    )


def cubics(points: ArrayLike, tolerance: float) -> Floats:
    """Hermite cubics, with the curve's place and velocity at both ends, halved until they fit."""
    control = np.asarray(points, np.float64)
    tolerance = TOLERANCE.check("tolerance", tolerance)
    require_resolved(tolerance / 2, float(np.abs(control).max()), "The tolerance is too small")
    velocity = np.diff(control, axis=0) * (len(control) - 1)
    knots, surveyed = np.array([0.0, 1.0]), survey(len(control), 0)[1:-1]
    while True:
        widths = np.diff(knots)[:, None]
        ends, speeds = finish(evaluate(control, knots)), finish(evaluate(velocity, knots))
        inner = ends[:-1] + speeds[:-1] * widths / 3, ends[1:] - speeds[1:] * widths / 3
        pieces = np.stack([ends[:-1], *inner, ends[1:]], axis=1)

        times = np.append(surveyed, knots[:-1, None] + widths * PROBES)
        piece = np.searchsorted(knots, times) - 1
        s = (times - knots[piece]) / widths[piece, 0]
        weights = np.stack([(1 - s) ** 3, 3 * s * (1 - s) ** 2, 3 * s**2 * (1 - s), s**3], axis=1)
        errors = (weights[:, :, None] * pieces[piece]).sum(axis=1) - finish(
            evaluate(control, times)
        )
        # The margin covers what lies between the probes, and rounding to float32.
        straying = np.unique(piece[np.linalg.norm(errors, axis=1) > 0.8 * tolerance])
        if not len(straying):
            return pieces
        knots = np.sort(np.append(knots, knots[straying] + widths[straying, 0] / 2))
