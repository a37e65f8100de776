"""Points on a Bézier curve of any degree.

A point is the mean of the control points under Bernstein weights C(n, k)·t^k·(1 - t)^(n - k). At
high degrees the factors overflow although the weights never do, so they are multiplied as
logarithms. At low ones the curve is a polynomial in t - ½, which is quicker.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import ShapewrightError
from ..steps import Steps, chunks

LOW_DEGREE = 20  # the polynomial loses up to half a bit for each degree
TERMS_AT_ONCE = 65536  # so that they stay in the processor's cache


class Curve:
    """Of any dimension. With `weights`, it is rational."""

    def __init__(self, points: ArrayLike, weights: Floats | None = None) -> None:
        control = np.asarray(points, np.float64)
        self.first, self.last, self.degree = control[0], control[-1], len(control) - 1
        self.is_low = 0 < self.degree <= LOW_DEGREE and weights is None
        offsets = (control - self.first).T
        if self.is_low:
            self.factors = offsets @ _to_powers(self.degree)
            self.factors[:, 0] += self.first
        else:
            # The last row sums the weights; dividing by it also cancels their rounding.
            self.factors = np.vstack([offsets, np.ones(len(control))])
            self.factors *= 1 if weights is None else weights

    def at(self, t: ArrayLike) -> Steps[Floats]:
        times = _checked(t)
        flat = times.ravel()
        sums = np.empty((len(self.factors), len(flat)))
        for part in chunks(len(flat), TERMS_AT_ONCE // (self.degree + 1)):
            terms = (_powers if self.is_low else bernstein)(self.degree, flat[part])
            np.matmul(self.factors, terms, out=sums[:, part])
            yield part.stop / len(flat)
        rows = sums.T if self.is_low else (sums[:-1] * np.reciprocal(sums[-1])).T + self.first
        rows[np.equal(flat, 0).nonzero()], rows[np.equal(flat, 1).nonzero()] = self.first, self.last
        return rows.reshape(*times.shape, len(self.first))


def evaluate(points: ArrayLike, t: ArrayLike, weights: Floats | None = None) -> Steps[Floats]:
    return Curve(points, weights).at(t)


def bernstein(degree: int, t: Floats) -> Floats:
    """(degree + 1, len(t)) weights."""
    inner = np.clip(t, 1e-300, 1 - 2.0**-53)
    powers = _exponents(degree) @ np.stack([np.log(inner), np.log1p(-inner), np.ones_like(inner)])
    # Weights this small count for nothing, and exp is slow where it underflows.
    return np.exp(np.maximum(powers, -200, out=powers), out=powers)


def _powers(degree: int, t: Floats) -> Floats:
    """(degree + 1, len(t)) powers of t - ½. Each step doubles how many are known."""
    powers = np.empty((degree + 1, len(t)))
    powers[0], known = 1, 1
    np.subtract(t, 0.5, out=powers[1])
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
    if times.size and not (times.item(times.argmin()) >= 0 and times.item(times.argmax()) <= 1):
        raise ShapewrightError("t must lie from 0 to 1.")
    return times


@lru_cache(maxsize=LOW_DEGREE)
def _to_powers(degree: int) -> Floats:
    """Each row is one Bernstein weight, as the exact coefficients of a polynomial in t - ½."""
    rows = np.zeros((degree + 1, degree + 1))
    rows[:, 0] = [math.comb(degree, k) for k in range(degree + 1)]
    for factor in range(degree):  # each is t or 1 - t
        signs = np.where(np.arange(degree + 1) > factor, 1, -1)
        rows = rows / 2 + signs[:, None] * np.roll(rows, 1, axis=1)
    return rows


@lru_cache(maxsize=8)
def _exponents(degree: int) -> Floats:
    """What multiplies log t, log(1 - t) and 1 in the logarithm of each weight."""
    binomials = [1]
    for k in range(degree):
        binomials.append(binomials[-1] * (degree - k) // (k + 1))
    k = np.arange(degree + 1.0)
    return np.stack([k, degree - k, np.array([math.log(value) for value in binomials])], axis=1)
