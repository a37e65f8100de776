"""Many rotations at once, as Euler angles in Blender's order XYZ: about X first, and Z last."""

import numpy as np

from ..arrays import Floats


def to_matrices(angles: Floats) -> Floats:
    """(n, 3) radians to (n, 3, 3)."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles.T), np.sin(angles.T)
    rows = [
        (cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz),
        (cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz),
        (-sy, sx * cy, cx * cy),
    ]
    return np.array(rows).transpose(2, 0, 1)


def from_matrices(matrices: Floats) -> Floats:
    """In gimbal lock the turn about Z is 0."""
    (xx, _, _), (yx, yy, yz), (zx, zy, zz) = matrices.transpose(1, 2, 0)
    level = np.hypot(xx, yx)
    is_locked = level < 1e-6
    x = np.where(is_locked, np.arctan2(-yz, yy), np.arctan2(zy, zz))
    return np.stack([x, np.arctan2(-zx, level), np.where(is_locked, 0, np.arctan2(yx, xx))], axis=1)


def aiming_x(directions: Floats) -> Floats:
    """The angles that take the X axis to each of (n, 3) directions, and keep Y level."""
    x, y, z = directions.T
    return np.stack([0 * x, np.arctan2(-z, np.hypot(x, y)), np.arctan2(y, x)], axis=1)
