"""Rotation-minimising frames along a path, by parallel transport. They never flip."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .vectors import cross, dot, normalized


class Frames(NamedTuple):
    """(n, 3) unit vectors, perpendicular to each other."""

    tangents: Floats
    across: Floats

    @property
    def up(self) -> Floats:
        return cross(self.tangents, self.across)

    def turned(self, angles: Floats) -> Frames:
        across = self.across * np.cos(angles)[:, None] + self.up * np.sin(angles)[:, None]
        return Frames(self.tangents, across)


def is_loop(path: Floats) -> bool:
    """Whether it ends where it starts, heading about the same way."""
    if len(path) <= 4 or (path[0] != path[-1]).any():
        return False
    return bool(normalized(path[1] - path[0]) @ normalized(path[-1] - path[-2]) > 0.5)


def frames(path: Floats, along: Floats, folds: bool) -> Frames:
    """A frame for each point, level at the first. At a cusp, one that `folds` backs out the way it
    came, as a ribbon must; otherwise it turns round."""
    steps, closed = normalized(np.diff(path, axis=0)), is_loop(path)
    if folds:
        steps[1:] *= np.cumprod(np.where(dot(steps[:-1], steps[1:]) < 0, -1, 1))[:, None]
        closed = closed and steps[0] @ steps[-1] > 0
    tangents = _tangents(steps, closed)

    # Any normals will do to start with: the twist from each to the next is summed, and undone.
    normals = _any_normal(tangents)
    normals[0] = _level_normal(tangents[0])
    halfway = normalized(tangents[:-1] + tangents[1:])
    carried = normals[:-1] - 2 * dot(normals[:-1], halfway)[:, None] * halfway
    twists = np.concatenate([[0], np.cumsum(angle(normals[1:], carried, tangents[1:]))])
    made = Frames(tangents, normals).turned(twists)
    if closed:
        # Spread the twist that is left over, so that the last frame meets the first.
        return made.turned(angle(made.across[-1], made.across[0], tangents[0]) * along / along[-1])
    return made


def angle(start: Floats, end: Floats, axis: Floats) -> Floats:
    return np.arctan2(dot(cross(start, end), axis), dot(start, end))


def _tangents(steps: Floats, closed: bool) -> Floats:
    """Halfway between the steps on either side of each sample; at a cusp, perpendicular to them."""
    before = np.concatenate([steps[-1:] if closed else steps[:1], steps])
    after = np.concatenate([steps, steps[:1] if closed else steps[-1:]])
    tangents = before + after
    cusps = dot(tangents, tangents) < 1e-12
    if cusps.any():
        tangents[cusps] = _any_normal(before[cusps])
    return normalized(tangents)


def _level_normal(tangent: Floats) -> Floats:
    """Level, and to the left. Curves often start straight up, where that gives way to +Y, so that
    the frames do not spin as a handle passes through the vertical."""
    x, y, z = tangent
    normal = np.array([-y, x + 2 * max(abs(z) - 0.9, 0), 0])
    normal -= (normal @ tangent) * tangent
    return normalized(normal) if normal @ normal > 1e-18 else np.array([0.0, 1, 0])


def _any_normal(directions: Floats) -> Floats:
    return normalized(cross(directions, np.eye(3)[np.abs(directions).argmin(axis=1)]))
