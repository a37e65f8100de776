"""The settings' tables as arrays, with a row for each ball that has any effect."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, smoothstep
from ...geometry.euler import to_matrices
from ...settings.specs import Table, unpack
from .metric import Metric, ShapeMetric, long_axes
from .settings import MetaballsSettings
from .shapes import ROTATION, SIZE, STRENGTH, TAPER


class Balls(NamedTuple):
    centres: Floats
    radii: Floats  # mass / threshold, and so negative for balls that push
    strengths: Floats
    colours: Floats
    rays: Ints
    shapes: Floats  # (balls, 11); or (balls, 0) where all are plain spheres
    axes: Floats  # (balls, 3, 3), whose columns are each shape's own; or (balls, 3, 0)
    rows: Ints  # of the settings' tables
    flips: Floats  # (balls, 3): -1 along the axes in which it is a mirror image

    def subset(self, kept: Bools | Ints) -> Balls:
        return Balls._make(column[kept] for column in self)

    def joined(self, others: Balls) -> Balls:
        return Balls._make(map(np.concatenate, zip(self, others, strict=True)))

    def metric(self, unit: float) -> Metric:
        return ShapeMetric(self.shapes, self.axes, unit) if self.shapes.size else Metric()


def as_array(rows: Table, width: int) -> Floats:
    return np.frombuffer(unpack(rows.packed), "<f4").reshape(-1, width).astype(np.float64)


def colours_and_rays(count: int, colours: Table, ball_rays: Table) -> tuple[Floats, Ints]:
    """Each ball's colour, and its own number of rays or else 0."""
    palette = as_array(colours, 3)
    rays = np.zeros(count, np.int64)
    rays[: len(ball_rays)] = as_array(ball_rays, 1)[:count, 0]
    return palette.take(np.arange(count) % len(palette), axis=0), rays


def balls_of(metaballs: MetaballsSettings) -> Balls:
    rows = as_array(metaballs.balls, 4)
    count, centres, radii = len(rows), rows[:, :3], rows[:, 3] / metaballs.threshold
    colours, rays = colours_and_rays(count, metaballs.colours, metaballs.ball_rays)
    rays = np.where(rays > 0, np.maximum(rays, 3), metaballs.rays)
    if metaballs.flat:
        centres[:, 2] = 0
    if len(metaballs.shapes):
        shapes = metaballs.shapes.rows(count)
        strengths, axes = shapes[:, STRENGTH], to_matrices(np.radians(shapes[:, ROTATION]))
    else:
        strengths, shapes, axes = np.ones(count), np.empty((count, 0)), np.empty((count, 3, 0))
        if metaballs.falloff == "inverse" and (radii < 0).any():
            radii = _cancelled(centres, radii)
    extent = max(np.abs(centres).max(initial=0), np.abs(radii).max(initial=0), 1e-3)
    kept = np.abs(radii) > 1e-9 * extent  # float32 could not hold the distance from a smaller one
    balls = Balls(
        centres,
        radii,
        strengths,
        colours,
        rays,
        shapes,
        axes,
        np.arange(count),
        np.ones((count, 3)),
    )
    balls = balls if kept.all() else balls.subset(kept)
    for axis in metaballs.mirror_axes():
        balls = _mirrored(balls, axis)
    return balls


def _cancelled(centres: Floats, radii: Floats) -> Floats:
    """Opposite masses in one place would fight as infinities, so the lesser is taken off first."""
    place = np.unique(centres, axis=0, return_inverse=True)[1].ravel()
    net = np.bincount(place, radii)[place]
    winning = np.where(radii * net > 0, radii, 0)
    return np.divide(
        winning * net, np.bincount(place, winning)[place], out=winning, where=winning != 0
    )


def _mirrored(balls: Balls, axis: int) -> Balls:
    """A ball that is its own image counts once. One that nearly is shares its strength with the
    image, so that nothing jumps as it crosses the plane."""
    flip = np.where(np.arange(3) == axis, -1.0, 1.0)
    apart = np.abs(balls.centres[:, axis] / balls.radii)
    if balls.shapes.size:
        sizes, facing = balls.shapes[:, SIZE], balls.axes[:, axis]
        # The entries of the shape's tensor that a reflection negates, and its taper's lean.
        skew = np.einsum("nj,nij->ni", facing * sizes, balls.axes)[:, flip > 0]
        lean = facing[np.arange(len(sizes)), long_axes(sizes)[:, 0]] * balls.shapes[:, TAPER]
        apart += np.abs(skew).sum(axis=1) + np.abs(lean) * np.ptp(sizes, axis=1)
        apart /= sizes.min(axis=1)
    has_image = apart > 1e-5
    shared = np.where(has_image, 0.5 + 0.5 * smoothstep(apart), 1)
    balls = balls._replace(strengths=balls.strengths * shared)
    images = balls._replace(
        centres=balls.centres * flip, axes=balls.axes * flip[:, None], flips=balls.flips * flip
    )
    return balls.joined(images.subset(has_image))
