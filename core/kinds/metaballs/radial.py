"""The radial outline: each ball casts rays in the plane, and a fan joins their ends."""

import numpy as np

from ...arrays import Floats, Ints, ragged_ranges
from ...steps import Steps, chunks
from .field import GROUP, BallField

STEPS_IN_SMALLEST_RADIUS = 8
MAX_STEPS_IN_A_BLOB = 512
REFINEMENTS = 3


def fans(field: BallField, rays: Ints, blobs: Floats) -> Steps[tuple[Floats, Ints, Ints]]:
    """(vertices, 3) positions, triangles, and the ball that each vertex belongs to."""
    ball, rank = ragged_ranges(rays)
    turn = rank / rays[ball]
    directions = np.stack([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
    origins = field.centres[ball, :2].T
    lengths = np.abs(field.radii)[ball]  # a negative ball is a disc
    sizes = np.abs(field.radii)
    step = max(sizes.min() / STEPS_IN_SMALLEST_RADIUS, blobs.max() / MAX_STEPS_IN_A_BLOB)
    casting = np.flatnonzero(field.radii[ball] > 0)
    for part in chunks(len(casting), min(field.batch, 128)):
        cast = casting[part]
        lengths[cast] = _lengths(field, origins[:, cast], directions[:, cast], step)
        yield part.stop / len(casting)

    # Rays this short would give faces of no area: their ball is drowned out, or too small to store.
    reach = np.abs(origins).max(axis=0) + lengths
    lost = np.bincount(ball, lengths < rays[ball] * reach * 2.0**-21, len(rays)) > 0
    lost |= np.bincount(ball, lengths < 1e-8, len(rays)) > 0
    lost |= lost[field.radii > 0].all()
    shown, kept = np.flatnonzero(~lost), ~lost[ball]
    rim = (origins + directions * lengths).T[kept]
    owners = np.append(ball[kept], shown)
    points = np.concatenate([rim, field.centres[shown, :2]])
    positions = np.column_stack([points, _heights(field.radii)[owners]]).astype(np.float32)
    return positions, _triangles(rays[shown]), owners


def _lengths(field: BallField, origins: Floats, directions: Floats, step: float) -> Floats:
    """How far each ray goes before the field first falls to the threshold."""

    def levels(rays: Ints, distances: Floats) -> Floats:
        x, y = origins[:, None, rays] + directions[:, None, rays] * distances
        return field.sample(x, y, np.zeros((1, len(rays))))

    every = going = np.arange(origins.shape[1])
    ticks = np.arange(GROUP + 1)[:, None]
    start = np.zeros(len(every))
    while len(going):
        outside = levels(going, start[going] + step * ticks) >= 0
        stopped = outside.any(axis=0)
        start[going] += step * np.where(stopped, np.maximum(outside.argmax(axis=0) - 1, 0), GROUP)
        going = going[~stopped]
    for _ in range(REFINEMENTS):
        step /= GROUP
        outside = levels(every, start + step * ticks) >= 0
        outside[-1] = True  # whatever rounding has done to it since
        start += step * np.maximum(outside.argmax(axis=0) - 1, 0)
    return start


def _heights(radii: Floats) -> Floats:
    """A height for each outline: larger ones beneath smaller, and negative ones on top."""
    order = np.lexsort((-np.abs(radii), radii < 0))
    gap = np.abs(radii).max() * np.clip(0.25 / len(radii), 1e-4, 5e-3)
    return np.argsort(order) * gap


def _triangles(rays: Ints) -> Ints:
    """Fans whose rims come first, and whose hubs follow all of those."""
    rim = np.arange(rays.sum())
    following = rim + 1
    following[np.cumsum(rays) - 1] -= rays
    return np.stack([len(rim) + np.repeat(np.arange(len(rays)), rays), rim, following], axis=1)
