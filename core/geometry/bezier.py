"""Points on a Bézier curve of any degree.

A point is the mean of the control points under Bernstein weights C(n, k)·t^k·(1 - t)^(n - k). Up
to a common factor, those are C(n, k) times the powers of t / (1 - t). At high degrees the factors
overflow although the weights never do, so there they are multiplied as logarithms.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import ShapewrightError
from ..steps import Steps, chunks

# The powers of a ratio that is at most 1 / GUARD stay finite up to this degree.
LOW_DEGREE, GUARD = 20, 2.0**-47
TERMS_AT_ONCE = 65536  # so that they stay in the processor's cache


def evaluate(points: ArrayLike, t: ArrayLike, weights: Floats | None = None) -> Steps[Floats]:
    """Of any dimension. With `weights`, the curve is rational."""
    control = np.asarray(points, np.float64)
    times = _checked(t)
    flat, degree = times.ravel(), len(control) - 1
    # The last row sums the weights; dividing by it cancels the factor that they share.
    weighed = np.ones((control.shape[1] + 1, len(control)))
    weighed[:-1] = (control - control[0]).T
    if weights is not None:
        weighed *= weights
    # The guard moves t a little, which uneven weights would magnify.
    if is_low := 0 < degree <= LOW_DEGREE and weights is None:
        weighed *= _binomials(degree)
    sums = np.empty((len(weighed), len(flat)))
    for part in chunks(len(flat), TERMS_AT_ONCE // len(control)):
        terms = (_powers if is_low else bernstein)(degree, flat[part])
        np.matmul(weighed, terms, out=sums[:, part])
        yield part.stop / len(flat)
    curve = sums[:-1]
    curve *= np.reciprocal(sums[-1], out=sums[-1])
    curve += control[0][:, None]
    curve[:, np.flatnonzero(flat == 1)] = control[-1][:, None]
    if not is_low:
        curve[:, flat == 0] = control[0][:, None]
    return curve.T.reshape(*times.shape, control.shape[1])


def bernstein(degree: int, t: Floats) -> Floats:
    """(degree + 1, len(t)) weights."""
    inner = np.clip(t, 1e-300, 1 - 2.0**-53)
    powers = _exponents(degree) @ np.stack([np.log(inner), np.log1p(-inner), np.ones_like(inner)])
    # Weights this small count for nothing, and exp is slow where it underflows.
    return np.exp(np.maximum(powers, -200, out=powers), out=powers)


def _powers(degree: int, t: Floats) -> Floats:
    """(degree + 1, len(t)) powers of t / (1 - t). Each step doubles how many are known."""
    powers = np.empty((degree + 1, len(t)))
    powers[0], known = 1, 1
    np.divide(t, np.subtract(1 + GUARD, t, out=powers[1]), out=powers[1])
    while more := min(known, degree - known):
        np.multiply(powers[1 : more + 1], powers[known], out=powers[known + 1 :][:more])
        known += more
    return powers


def survey(points: int, at_least: int) -> Floats:
    """Values of t that miss no feature of a curve. Features are narrowest near its ends."""
    count = max(at_least, 512, 64 * math.isqrt(points))
    return np.sin(np.linspace(0, np.pi / 2, count)) ** 2


def _checked(t: ArrayLike) -> Floats:
    try:
        times = np.asarray(t, np.float64)
    except (TypeError, ValueError):
        raise ShapewrightError("t must be a number or an array of numbers.") from None
    if times.size and not (times.min() >= 0 and times.max() <= 1):
        raise ShapewrightError("t must lie from 0 to 1.")
    return times


@lru_cache(maxsize=8)
def _binomials(degree: int) -> Floats:
    return np.array([math.comb(degree, k) for k in range(degree + 1)], float)


@lru_cache(maxsize=8)
def _exponents(degree: int) -> Floats:
    """What multiplies log t, log(1 - t) and 1 in the logarithm of each weight."""
    binomials = [1]
    for k in range(degree):
        binomials.append(binomials[-1] * (degree - k) // (k + 1))
    k = np.arange(degree + 1.0)
    return np.stack([k, degree - k, np.array([math.log(value) for value in binomials])], axis=1)
