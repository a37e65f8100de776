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
from .build import TIP, oriented, sampled, weights_of, with_ones, with_radii
from .settings import BezierSettings

Curve = TypeVar("Curve", bound=BezierSettings)

WHERE = Setting(fraction(0.5), "Where along the curve to split it")
TOLERANCE = Setting(Number(0.001, 1e-9, 1e7, "m"), "How far the cubics may stray from the curve")
PROBES = np.linspace(0, 1, 17)[1:-1]


def _homogeneous(bezier: BezierSettings) -> Floats:
    """(points, 5), in which a rational curve is a plain one."""
    weights = with_ones(bezier.weights, len(bezier.points))[:, None]
    return np.hstack([with_radii(bezier) * weights, weights])


def _with_control(bezier: Curve, control: Floats) -> Curve:
    weights, projected = control[:, 4], control[:, :4] / control[:, 4:]
    return bezier.replace(
        points=projected[:, :3],
        radii=projected[:, 3] if bezier.radii else (),
        weights=weights if bezier.weights else (),
    )


def elevated(bezier: Curve) -> Curve:
    control = _homogeneous(bezier)
    ratio = (np.arange(1, len(control)) / len(control))[:, None]
    between = control[1:] + ratio * (control[:-1] - control[1:])
    return _with_control(bezier, np.concatenate([control[:1], between, control[-1:]]))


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
    first, second = (_with_control(bezier, each) for each in halves(_homogeneous(bezier), float(t)))
    first_path, second_path = (finish(sampled(each))[:, :3] for each in (first, second))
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


def cubics(bezier: BezierSettings, tolerance: float) -> Floats:
    """Hermite cubics, with the curve's place and velocity at both ends, halved until they fit."""
    control, lifted = np.array(bezier.points), _homogeneous(bezier)
    tolerance = TOLERANCE.check("tolerance", tolerance)
    require_resolved(tolerance / 2, float(np.abs(control).max()), "The tolerance is too small")
    velocity = np.diff(lifted, axis=0) * (len(control) - 1)
    knots, surveyed = np.array([0.0, 1.0]), survey(len(control), 0)[1:-1]
    while True:
        widths = np.diff(knots)[:, None]
        at, rates = finish(evaluate(lifted, knots)), finish(evaluate(velocity, knots))
        ends = at[:, :3] / at[:, 4:]
        speeds = (rates[:, :3] - rates[:, 4:] * ends) / at[:, 4:]  # the quotient rule
        inner = ends[:-1] + speeds[:-1] * widths / 3, ends[1:] - speeds[1:] * widths / 3
        pieces = np.stack([ends[:-1], *inner, ends[1:]], axis=1)

        times = np.append(surveyed, knots[:-1, None] + widths * PROBES)
        piece = np.searchsorted(knots, times) - 1
        s = (times - knots[piece]) / widths[piece, 0]
        weights = np.stack([(1 - s) ** 3, 3 * s * (1 - s) ** 2, 3 * s**2 * (1 - s), s**3], axis=1)
        errors = (weights[:, :, None] * pieces[piece]).sum(axis=1) - finish(
            evaluate(control, times, weights_of(bezier))
        )
        # The margin covers what lies between the probes, and rounding to float32.
        straying = np.unique(piece[np.linalg.norm(errors, axis=1) > 0.8 * tolerance])
        if not len(straying):
            return pieces
        knots = np.sort(np.append(knots, knots[straying] + widths[straying, 0] / 2))
