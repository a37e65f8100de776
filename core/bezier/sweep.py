"""Sweep a circle along the curve, on frames that twist as little as they can."""

import numpy as np

from ..errors import ShapewrightError
from ..mesh import Floats, Mesh, require_resolved
from ..steps import Steps, stage
from ..tubes import distances_along, tube_mesh
from . import Bezier
from .curve import evaluate

# Rings start this share of a side off the frame's axes. A flat curve that crosses or retraces
# itself would otherwise put two vertices in one place, which welding turns into a pinch.
RING_PHASE = 0.3


def build(bezier: Bezier) -> Steps[Mesh]:
    samples = yield from stage(evaluate(bezier.points, np.linspace(0, 1, bezier.samples)), 0, 0.7)
    reach = float(np.abs(samples).max()) + bezier.radius
    side = 2 * bezier.radius * np.sin(np.pi / bezier.sides)
    require_resolved(side, reach, "The radius is too small")
    path = _spaced(samples, reach * 2.0**-19)
    along = distances_along(path)

    steps = _unit(np.diff(path, axis=0))
    loop = len(path) > 4 and (path[0] == path[-1]).all() and steps[0] @ steps[-1] > 0.5
    tangents = _tangents(steps, loop)
    across = _frames(tangents)
    if loop:
        # Spread the twist that is left over, so that the last ring meets the first.
        across = _turned(
            across, tangents, _angle(across[-1], across[0], tangents[0]) * along / along[-1]
        )
    yield 0.8

    angles = 2 * np.pi * (np.arange(bezier.sides) + RING_PHASE) / bezier.sides
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1) * bezier.radius
    rings = path[:, None] + circle @ np.stack([across, np.cross(tangents, across)], axis=1)
    facts = {"degree": len(bezier.points) - 1, "length": float(along[-1])}
    if loop:
        return tube_mesh(rings[:-1], along, None, facts)
    # A curve may end where it starts, so the far cap's centre lies a little off the axis.
    return tube_mesh(rings, along, np.stack([path[0], path[-1] + across[-1] * side / 8]), facts)


def _spaced(samples: Floats, gap: float) -> Floats:
    """The samples, less any so near the one before that float32 would merge their rings."""
    along = distances_along(samples)
    if along[-1] < 2 * gap:
        raise ShapewrightError("The curve has no length: move its points apart, or add samples.")
    keep = np.ones(len(samples), bool)
    last = 0.0
    for index in np.flatnonzero(np.diff(along) < gap) + 1:
        last = along[index - 1] if keep[index - 1] else last
        keep[index] = along[index] - last >= gap
    path = samples[keep]
    path[-1] = samples[-1]
    return path


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def _dot(first: Floats, second: Floats) -> Floats:
    return (first * second).sum(axis=-1)


def _tangents(steps: Floats, loop: bool) -> Floats:
    """Halfway between the steps on either side of each sample; at a cusp, square to them."""
    before = np.concatenate([steps[-1:] if loop else steps[:1], steps])
    after = np.concatenate([steps, steps[:1] if loop else steps[-1:]])
    tangents = before + after
    cusps = _dot(tangents, tangents) < 1e-12
    tangents[cusps] = _any_normal(before[cusps])
    return _unit(tangents)


def _any_normal(directions: Floats) -> Floats:
    return _unit(np.cross(directions, np.eye(3)[np.abs(directions).argmin(axis=1)]))


def _angle(start: Floats, end: Floats, axis: Floats) -> Floats:
    return np.arctan2(_dot(np.cross(start, end), axis), _dot(start, end))


def _turned(normals: Floats, tangents: Floats, angles: Floats) -> Floats:
    return normals * np.cos(angles)[:, None] + np.cross(tangents, normals) * np.sin(angles)[:, None]


def _frames(tangents: Floats) -> Floats:
    """A normal for each tangent, each carried on from the last by the smallest rotation.

    Any normals will do to start with: the twist from each to the next is summed, and undone.
    """
    normals = _any_normal(tangents)
    halfway = _unit(tangents[:-1] + tangents[1:])
    carried = normals[:-1] - 2 * _dot(normals[:-1], halfway)[:, None] * halfway
    twists = _angle(normals[1:], carried, tangents[1:])
    return _turned(normals, tangents, np.concatenate([[0], np.cumsum(twists)]))
