"""3-vectors along an array's last axis. numpy's own functions are slow on so short an axis."""

import numpy as np

from ..arrays import Floats


def dot(first: Floats, second: Floats) -> Floats:
    products = first * second
    return products[..., 0] + products[..., 1] + products[..., 2]


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def normalized(vectors: Floats) -> Floats:
    """Of length one, or zero."""
    return vectors / np.maximum(lengths(vectors), np.finfo(vectors.dtype).tiny)[..., None]


def cross(first: Floats, second: Floats) -> Floats:
    (a, b, c), (x, y, z) = first.T, second.T
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x]).T


def transformed(points: Floats, matrix: Floats) -> Floats:
    """By a 4×4 affine matrix."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]
