"""How far a point is from each ball, in that ball's own measure.

A ball's surface, when it is alone, lies at the distance 1 / `unit`. A shape is a core (a point, a
segment or a box) in a frame of its own, which is scaled so that the shape is all that lies within
that distance of the core. Offsets come already divided by `unit` radii.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints
from .shapes import BOX, CAPSULE, ROUNDING, SHAPE, SIZE, SOFTNESS, TAPER

Offsets = Sequence[Floats]  # along x, y and z; they broadcast together
MAX_TAPER = 0.98  # so that a tip keeps a radius
TINY = np.float32(1e-12)


def long_axes(sizes: Floats) -> Ints:
    """Each row's axes, from its longest to its shortest."""
    return np.argsort(-sizes, axis=1, kind="stable")


def squared_lengths(offsets: Offsets | Floats) -> Floats:
    return np.square(offsets[0]) + np.square(offsets[1]) + np.square(offsets[2])


def at_least_zero(values: Floats) -> Floats:
    """In place. numpy compares with a row four times as fast as with one number."""
    return np.maximum(values, np.zeros(values.shape[-1], values.dtype), out=values)


class Metric:
    """That of spheres. The measures are in radii, and for shapes there is one for each ball."""

    cost = 1  # the time that it takes, against that of spheres
    half_spans: Floats | float = 0.0  # of the box round the core, along the object's axes
    thickest: Floats | float = 1.0  # the distance from the core to the surface
    thinnest: Floats | float = 1.0  # the radius that the cells must resolve
    softness: Floats | float = 1.0
    areas: Floats | float = 1.0  # against that of the sphere

    def squared(self, balls: Ints, offsets: Offsets) -> Floats:
        return squared_lengths(offsets)

    def with_gradient(self, balls: Ints, offsets: Offsets) -> tuple[Floats, Offsets]:
        """The squared distances, and half of their gradient."""
        return squared_lengths(offsets), offsets

    def squared_range(self, balls: Ints, offsets: Floats, half: Floats) -> tuple[Floats, Floats]:
        """The least and the most within cubes, of these half sides, about (3, ...) offsets."""
        gaps = np.abs(offsets)
        return squared_lengths(at_least_zero(gaps - half)), squared_lengths(gaps + half)


class ShapeMetric(Metric):
    """A tapered capsule is the union of the spheres along its core, and the distance from it is
    the least from any of them, which has a closed form."""

    cost = 4

    def __init__(self, rows: Floats, axes: Floats, unit: float) -> None:
        order = np.arange(len(rows))[:, None], long_axes(rows[:, SIZE])
        sizes, axes = rows[:, SIZE][order], axes.swapaxes(1, 2)[order].swapaxes(1, 2)
        is_box, is_capsule = (np.equal(rows[:, SHAPE], each) for each in (BOX, CAPSULE))
        radii = np.where(is_box[:, None], sizes[:, 2:] * rows[:, ROUNDING, None], sizes)
        radii[is_capsule, 0] = sizes[is_capsule, 1]
        cores = sizes - radii
        taper = rows[:, TAPER].clip(-MAX_TAPER, MAX_TAPER) * (cores[:, 0] > 0)

        self.half_spans = np.einsum("nij,nj->in", np.abs(axes), cores)
        self.thickest, self.softness = radii[:, 0], rows[:, SOFTNESS]
        self.thinnest = sizes[:, 2] * np.maximum(1 - np.abs(taper), 0.5)
        self.areas = (sizes * sizes[:, [2, 0, 1]]).sum(axis=1) / 3 * np.where(is_box, 1.7, 1)

        radii = radii * (1 - np.abs(taper[:, None]) / 2)  # halfway along
        cores = cores / radii / unit
        self.unit = unit
        self.to_local = _columns(axes / radii[:, None]).swapaxes(0, 1)
        self.cores = _columns(cores)
        self.slopes = _columns(-taper / (2 - np.abs(taper)) / np.maximum(cores[:, 0], TINY))
        self.stretches = _columns(1 / radii.min(axis=1))
        self.hardness = _columns(1 / self.softness)

    def _from_core(self, balls: Ints, offsets: Offsets | Floats) -> tuple[Offsets, Floats | None]:
        """Offsets in the shapes' frames from the nearest of the core, and any taper's radius there.

        A step that is left out would change no bit, so groups of points always agree.
        """
        x, y, z = offsets
        rows = self.to_local.take(balls, axis=2)
        local = [row[0] * x + row[1] * y + row[2] * z for row in rows]
        cores, slopes = self.cores.take(balls, axis=1), self.slopes.take(balls)
        nearest, radii = list(local), None
        if is_tapered := slopes.any():
            aside = np.square(local[1]) + np.square(local[2])
            nearest[0] = local[0] + slopes * aside / np.maximum(1 + slopes * local[0], 1e-6)
        for axis, core in enumerate(cores):
            if core.any():
                on_core = np.minimum(nearest[axis], core)
                np.maximum(on_core, -core, out=on_core)
                local[axis] -= on_core
                if axis == 0 and is_tapered:
                    radii = 1 + slopes * on_core
        return local, radii

    def _softened(self, balls: Ints, distances: Floats) -> Floats:
        """Scaled about the surface, in place."""
        hardness = self.hardness.take(balls)
        distances *= hardness
        distances += (1 - hardness) / np.float32(self.unit)
        return at_least_zero(distances)

    def squared(self, balls: Ints, offsets: Offsets) -> Floats:
        local, radii = self._from_core(balls, offsets)
        distances, *others = (np.square(each, out=each) for each in local)
        for each in others:
            distances += each
        np.sqrt(distances, out=distances)
        if radii is not None:
            distances /= radii
        return np.square(self._softened(balls, distances), out=distances)

    def with_gradient(self, balls: Ints, offsets: Offsets) -> tuple[Floats, Offsets]:
        (x, y, z), radii = self._from_core(balls, offsets)
        lengths, radii = np.sqrt(squared_lengths((x, y, z))), 1 if radii is None else radii
        distances = self._softened(balls, lengths / radii)
        factors = distances * self.hardness.take(balls) / (lengths * radii + TINY)
        columns = self.to_local.take(balls, axis=2).swapaxes(0, 1)
        return np.square(distances), [(a * x + b * y + c * z) * factors for a, b, c in columns]

    def squared_range(self, balls: Ints, offsets: Floats, half: Floats) -> tuple[Floats, Floats]:
        local, radii = self._from_core(balls, offsets)
        lengths = np.sqrt(squared_lengths(local))
        reach = np.float32(3**0.5) * half * self.stretches.take(balls)
        if radii is None:
            least, most = at_least_zero(lengths - reach), lengths + reach
        else:
            # A taper's nearest sphere is not its core's nearest point, which is at least this far.
            x = (self.to_local[0].take(balls, axis=1) * offsets).sum(axis=0)
            beyond = at_least_zero(np.abs(x) - self.cores[0].take(balls))
            clear = np.sqrt(squared_lengths((beyond, local[1], local[2])))
            least = lengths / radii * at_least_zero(clear - reach) / (clear + TINY)
            most = (lengths + reach) / radii
        return np.square(self._softened(balls, least)), np.square(self._softened(balls, most))


def _columns(values: Floats) -> Floats:
    """With the balls along the last axis."""
    return np.ascontiguousarray(values.transpose(*range(1, values.ndim), 0), np.float32)
