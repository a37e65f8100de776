"""Points on a Bézier curve of any degree.

A point is the mean of the control points under Bernstein weights C(n, k)·t^k·(1 - t)^(n - k).
The factors overflow past degree 1,029 although the weights never do, so they are multiplied as
logarithms.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import ShapewrightError
from ..steps import Steps, chunks


def evaluate(points: ArrayLike, t: ArrayLike, weights: Floats | None = None) -> Steps[Floats]:
    """Of any dimension. With `weights`, the curve is rational."""
    control = np.asarray(points, np.float64)
    times = _checked(t)
    flat = times.ravel()
    inner = np.clip(flat, 1e-300, 1 - 2.0**-53)
    logs = np.stack([np.log(inner), np.log1p(-inner), np.ones_like(inner)], axis=1)
    exponents = _exponents(len(control) - 1)
    # The last column sums the weights; dividing by it cancels the rounding that they share.
    weighed = np.column_stack([control - control[0], np.ones(len(control))])
    if weights is not None:
        weighed *= weights[:, None]
    sums = np.empty((len(flat), weighed.shape[1]))
    for part in chunks(len(flat), 65536 // len(control)):
        # Weights this small count for nothing, and exp is slow where it underflows.
        powers: Floats = logs[part] @ exponents
        sums[part] = np.exp(powers.clip(-200)) @ weighed
        yield part.stop / len(flat)
    curve = control[0] + sums[:, :-1] / sums[:, -1:]
    curve[flat == 0], curve[flat == 1] = control[0], control[-1]
    return curve.reshape(*times.shape, control.shape[1])


def survey(points: int, at_least: int) -> Floats:
    """Values of t that miss no feature of a curve. Features are narrowest near its ends."""
    count = max(at_least, 512, 64 * math.isqrt(points))
    return np.sin(np.linspace(0, np.pi / 2, count)) ** 2


def _checked(t: ArrayLike) -> Floats:
    try:
        times = np.asarray(t, np.float64)
    except (TypeError, ValueError):
        raise ShapewrightError("t must be a number or an array of numbers.") from None
    if not ((times >= 0) & (times <= 1)).all():
        raise ShapewrightError("t must lie from 0 to 1.")
    return times


@lru_cache(maxsize=8)
def _exponents(degree: int) -> Floats:
    """What multiplies log t, log(1 - t) and 1 in the logarithm of each weight."""
    binomials = [1]
    for k in range(degree):
        binomials.append(binomials[-1] * (degree - k) // (k + 1))
    k = np.arange(degree + 1.0)
    return np.stack([k, degree - k, np.array([math.log(value) for value in binomials])])
