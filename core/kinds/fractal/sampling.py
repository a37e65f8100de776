"""A fractal's field at points given in metres."""

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...errors import ShapewrightError
from ...fields.formula import NUMPY
from ...steps import chunks
from .settings import FractalSettings

BATCH = 8192


def distances(fractal: FractalSettings, points: ArrayLike) -> Floats:
    try:
        given = np.asarray(points, np.float64)
    except (TypeError, ValueError):
        raise ShapewrightError("points must be numbers, in rows of x, y and z.") from None
    if given.shape == (0,):
        return given
    if given.shape[-1:] != (3,):
        raise ShapewrightError(f"points must be rows of x, y and z, not of shape {given.shape}.")
    if not np.isfinite(given).all():
        raise ShapewrightError("points must be finite.")
    rows, half = given.reshape(-1, 3), fractal.size / 2
    found = np.empty(len(rows))
    for part in chunks(len(rows), BATCH):
        point = np.divide(rows[part].T, half, order="C")
        found[part] = fractal.shape.sample(NUMPY, point, exact=True).distance * half
    return found.reshape(given.shape[:-1])[()]


def traps(fractal: FractalSettings, positions: Floats) -> Floats:
    """For (n, 3) points on the surface, the place in the colour gradient, from 0 to 1."""
    found = np.empty(len(positions), np.float32)
    for part in chunks(len(positions), BATCH):
        point = np.divide(positions[part].T, fractal.size / 2, order="C", dtype=np.float64)
        found[part] = fractal.shape.sample(NUMPY, point).trap()
    return found
