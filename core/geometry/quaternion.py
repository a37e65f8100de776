"""Rotations as unit quaternions (w, x, y, z). A ship's own axes are right, forward and up."""

import math

import numpy as np

from ..arrays import Floats

Quat = tuple[float, float, float, float]


def from_rotvec(x: float, y: float, z: float) -> Quat:
    """Right-handed about this vector, by its length in radians."""
    angle = math.hypot(x, y, z)
    scale = math.sin(angle / 2) / angle if angle else 0.0
    return math.cos(angle / 2), x * scale, y * scale, z * scale


def multiply(outer: Quat, inner: Quat) -> Quat:
    """`inner`, then `outer`."""
    (a, b, c, d), (w, x, y, z) = outer, inner
    return _unit(
        a * w - b * x - c * y - d * z,
        a * x + b * w + c * z - d * y,
        a * y - b * z + c * w + d * x,
        a * z + b * y - c * x + d * w,
    )


def facing(direction: Floats) -> Quat:
    """Takes forward to this direction, with level wings."""
    x, y, z = direction.tolist()
    heading, pitch = math.atan2(-x, y), math.atan2(z, math.hypot(x, y))
    return multiply(from_rotvec(0, 0, heading), from_rotvec(pitch, 0, 0))


def slerp(start: Quat, end: Quat, t: float) -> Quat:
    """Part of the shorter way from one to the other, at an even rate."""
    cosine = sum(a * b for a, b in zip(start, end, strict=True))
    angle = math.acos(min(abs(cosine), 1))
    first, second = 1 - t, t
    if angle > 1e-6:
        first, second = math.sin(first * angle), math.sin(second * angle)
    second *= -1 if cosine < 0 else 1
    return _unit(*(first * a + second * b for a, b in zip(start, end, strict=True)))


def to_matrix(turn: Quat) -> Floats:
    """The 3×3 matrix, whose columns are where right, forward and up end up."""
    w, x, y, z = turn
    return np.array(
        [
            (1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)),
            (2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)),
            (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)),
        ]
    )


def placement(position: Floats, turn: Quat) -> Floats:
    """The 4×4 matrix that turns and then moves."""
    matrix = np.identity(4)
    matrix[:3, :3], matrix[:3, 3] = to_matrix(turn), position
    return matrix


def on_sphere(heights: Floats, angles: Floats) -> Floats:
    """(n, 3) unit vectors. Evenly spread heights and angles give evenly spread vectors."""
    radii = np.sqrt(1 - heights * heights)
    return np.stack([radii * np.cos(angles), radii * np.sin(angles), heights], axis=1)


def _unit(w: float, x: float, y: float, z: float) -> Quat:
    length = math.hypot(w, x, y, z)
    return w / length, x / length, y / length, z / length
