"""The wave formula, for shaders, Geometry Nodes and numpy alike.

Gerstner (trochoidal) waves: each particle goes round an ellipse about its place of rest. A wave is
two vectors: `k_phase` is its wave vector and phase, and `motion` its horizontal amplitude over its
wavenumber, its amplitude and its frequency. Compression is the identity less the Jacobian.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...fields.formula import NUMPY, Maths, Value
from ...steps import chunks
from .spectrum import Waves

MAX_REFINEMENTS = 200
PRECISE = 1e-6  # metres


class Weights(NamedTuple):
    """What one wave adds to the sums, for each unit of its angle's sine or cosine."""

    sway: Value  # by the sine, to the offset
    lift: Value  # by the cosine, to the offset
    slope: Value  # by the sine: the rise for each metre of x and y at rest
    compression: Value  # by the cosine: the xx, yy and xy by which the surface shrinks


def weights(m: Maths, k_phase: Value, motion: Value) -> Weights:
    (x, y, _), (reach, amplitude, _) = m.parts(k_phase), m.parts(motion)
    backward = k_phase * m.vector(-1.0, -1.0, 0.0)
    return Weights(
        backward * reach,
        m.vector(0.0, 0.0, amplitude),
        backward * amplitude,
        m.vector(x, y, x) * m.vector(x, y, y) * reach,
    )


def turned(m: Maths, motion: Value, fraction: Value, period: Value) -> Value:
    """The angle that a wave has gone through. It makes whole turns, one at least, in a period."""
    turns = m.max(m.floor(m.multiply_add(m.parts(motion)[2], period, 0.5)), m.less(0.0, period))
    return m.fract(turns * fraction) * math.tau


def normal(m: Maths, slope: Value, compression: Value) -> Value:
    """The cross product of the surface's two tangents, as a unit vector."""
    (rise_x, rise_y, _), (xx, yy, xy) = m.parts(slope), m.parts(compression)
    return m.normalize(m.cross(m.vector(1.0 - xx, -xy, rise_x), m.vector(-xy, 1.0 - yy, rise_y)))


class Sea:
    """The surface at one moment, in the water's own space. It sums all of the waves at once."""

    def __init__(self, waves: Waves) -> None:
        k_phase, self._motion = waves.vectors()
        self._numbers, self._phases = k_phase[:2].T.astype(float), k_phase[2].astype(float)
        self._weights = weights(NUMPY, k_phase.astype(float), self._motion.astype(float))
        self.highest = float(waves.amplitudes.sum())
        self.at(0, 0)

    def at(self, fraction: float, period: float) -> Self:
        """Move to another moment, as `WaveTime.at` gives it."""
        # In float32, so that the turns are rounded as the nodes round them.
        angles = turned(NUMPY, self._motion, np.float32(fraction), np.float32(period))
        self._phases_now = (self._phases - angles)[:, None]
        return self

    def heights(self, points: Any) -> Floats:
        """The height of the water above each of (n, 2) points."""
        return _in_parts(points, lambda places: self.rises(places, PRECISE)[:, None])[:, 0]

    def normals(self, points: Any) -> Floats:
        """(n, 3): which way the water faces above each of (n, 2) points."""

        def normals(places: Floats) -> Floats:
            _, sines, cosines = self._displaced_over(places, PRECISE)
            return normal(NUMPY, self._weights.slope @ sines, self._weights.compression @ cosines).T

        return _in_parts(points, normals)

    def moved(self, points: Any) -> Floats:
        """(n, 3): where the particles that rest at (n, 2) points now are."""
        return _in_parts(points, lambda rest: self._displaced(rest)[0].T)

    def rises(self, places: Floats, tolerance: float) -> Floats:
        """The heights of particles that are within `tolerance` of over (2, n) places, unchecked."""
        return self._displaced_over(places, tolerance)[0][2]

    def _displaced_over(self, places: Floats, tolerance: float) -> tuple[Floats, Floats, Floats]:
        rest = places
        found = self._displaced(rest)
        for _ in range(MAX_REFINEMENTS):
            miss = found[0][:2] - places
            if np.abs(miss).max(initial=0) <= tolerance:
                break
            # The surface never folds, so each step lands closer than the one before.
            rest = rest - miss
            found = self._displaced(rest)
        return found

    def _displaced(self, rest: Floats) -> tuple[Floats, Floats, Floats]:
        """(3, n) positions, with the (waves, n) sines and cosines that gave them."""
        angles = self._numbers @ rest + self._phases_now
        sines, cosines = np.sin(angles), np.cos(angles)
        points = self._weights.sway @ sines + self._weights.lift @ cosines
        points[:2] += rest
        return points, sines, cosines


def _in_parts(points: Any, work: Callable[[Floats], Floats]) -> Floats:
    places = _checked(points)
    return np.concatenate([work(places[part].T) for part in chunks(len(places) or 1, 2000)])


def _checked(points: Any) -> Floats:
    try:
        places = np.asarray(points, float)
    except (TypeError, ValueError):
        places = np.empty((0, 0))
    if places.ndim != 2 or places.shape[1] not in (2, 3) or not np.isfinite(places).all():
        raise ShapewrightError("points must be rows of finite x and y.")
    return places[:, :2]
