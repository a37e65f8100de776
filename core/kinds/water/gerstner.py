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
from .spectrum import Waves, long_count
from .surf import HIGHEST, Coast, Surf
from .wave_time import turned

MAX_REFINEMENTS = 200
PRECISE = 1e-6  # metres
# (3, n) positions, with the (waves, n) angles and the surf that gave them.
Displaced = tuple[Floats, Floats, Surf | None]


class Weights(NamedTuple):
    """What a wave adds to each sum, for each unit of its angle's sine or cosine."""

    west: Value  # by the sine: its sway
    south: Value
    up: Value  # by the cosine
    fall_east: Value  # by the sine: for each metre of x at rest
    fall_north: Value
    xx: Value  # by the cosine: its compression
    yy: Value
    xy: Value


class Gains(NamedTuple):
    """Factors on the sway and the height of the long waves, and of the short ones."""

    long_sway: Value = 1.0
    long_height: Value = 1.0
    short_sway: Value = 1.0
    short_height: Value = 1.0


def weights(x: Value, y: Value, reach: Value, amplitude: Value) -> Weights:
    """Each value may hold several waves: nodes take three at a time, as a vector."""
    west, south = x * reach, y * reach
    return Weights(
        west, south, amplitude, x * amplitude, y * amplitude, x * west, y * south, x * south
    )


def normal(m: Maths, slope: Value, compression: Value) -> Value:
    """The cross product of the surface's two tangents, as a unit vector."""
    (rise_x, rise_y, _), (xx, yy, xy) = m.parts(slope), m.parts(compression)
    return m.normalize(m.cross(m.vector(1.0 - xx, -xy, rise_x), m.vector(-xy, 1.0 - yy, rise_y)))


class Sea:
    """The surface at one moment, in the water's own space. It sums all of the waves at once."""

    def __init__(self, waves: Waves, coast: Coast | None = None) -> None:
        k_phase, self._motion = waves.vectors()
        self._numbers, self._phases = k_phase[:2].T.astype(float), k_phase[2].astype(float)
        self.scale(Gains(), coast).at(0, 0)

    def scale(self, gains: Gains, coast: Coast | None) -> Self:
        """Take other heights, as keyframes give them."""
        is_long = np.arange(len(self._phases)) < long_count(len(self._phases))
        factors = np.where(is_long[:, None], gains[:2], gains[2:]).T
        each = weights(*self._numbers.T, *self._motion[:2] * factors)
        self._sway, self._lift = -np.array(each[:2]), each.up
        self._slope = -np.array([*each[3:5], 0 * each.up])
        self._compression, self._coast = np.array(each[5:]), coast
        self.highest = float(each.up.sum()) + (HIGHEST * coast.swell.height if coast else 0)
        return self

    def at(self, fraction: float, period: float) -> Self:
        """Move to another moment, as `WaveTime.at` gives it."""
        # In float32, so that the turns are rounded as the nodes round them.
        turns = turned(NUMPY, self._motion[2], np.float32(fraction), np.float32(period))
        self._phases_now, self._time = (
            (self._phases - turns * math.tau)[:, None],
            (fraction, period),
        )
        return self

    def heights(self, points: Any) -> Floats:
        """The height of the water above each of (n, 2) points."""
        return _in_parts(points, lambda places: self.rises(places, PRECISE)[:, None])[:, 0]

    def normals(self, points: Any) -> Floats:
        """(n, 3): which way the water faces above each of (n, 2) points."""

        def normals(places: Floats) -> Floats:
            _, angles, surf = self._displaced_over(places, PRECISE)
            slope, compression = self._slope @ np.sin(angles), self._compression @ np.cos(angles)
            if surf:
                slope = slope * (1 - surf.damping) + surf.slope
                compression = compression * (1 - surf.damping) + surf.compression
            return normal(NUMPY, slope, compression).T

        return _in_parts(points, normals)

    def moved(self, points: Any) -> Floats:
        """(n, 3): where the particles that rest at (n, 2) points now are."""
        return _in_parts(points, lambda rest: self._displaced(rest)[0].T)

    def rises(self, places: Floats, tolerance: float) -> Floats:
        """The heights of particles that are within `tolerance` of over (2, n) places, unchecked."""
        return self._displaced_over(places, tolerance)[0][2]

    def _displaced_over(self, places: Floats, tolerance: float) -> Displaced:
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

    def _displaced(self, rest: Floats) -> Displaced:
        angles = self._numbers @ rest + self._phases_now
        points = np.empty((3, rest.shape[1]))
        points[:2], points[2] = self._sway @ np.sin(angles), self._lift @ np.cos(angles)
        surf = self._coast.surf(rest, *self._time) if self._coast else None
        if surf:
            points = points * (1 - surf.damping) + surf.offset
        points[:2] += rest
        return points, angles, surf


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
