"""The cross-section that is swept along the curve, in radii."""

from typing import NamedTuple

import numpy as np

from ... import libraries
from ...arrays import Bools, Floats, Ints
from ...errors import ShapewrightError
from .settings import BezierSettings

# Rings start this fraction of a side off the frame's axes. A flat curve that crosses or retraces
# itself would otherwise put two vertices in one place, which welding turns into a pinch.
RING_PHASE = 0.3
SHARP_TURN, STRAIGHT = np.radians(31), 1e-4


class Section(NamedTuple):
    points: Floats  # (n, 2), anticlockwise
    hub: Floats  # what the caps fan out from
    detail: float  # the shortest edge or spoke
    corners: Bools | None = None  # where it is shaded flat
    is_convex: bool = True
    cap: Ints | None = None  # triangles, in place of the fans


def section(bezier: BezierSettings) -> Section:
    if bezier.profile:
        return _polygon(np.array(bezier.profile) @ np.array([1, 1j]))
    angles = 2 * np.pi * (np.arange(bezier.sides) + RING_PHASE) / bezier.sides
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return Section(circle, np.zeros(2), 2 * np.sin(np.pi / bezier.sides))


def _polygon(points: np.ndarray) -> Section:
    """From complex points, which may run either way round and repeat."""
    points = points[np.abs(points - np.roll(points, 1)) > 1e-6 * np.abs(points).max()]
    areas = _cross(points, np.roll(points, -1))
    if len(points) < 3 or abs(areas.sum()) < 1e-5 * np.abs(points - points.mean()).max() ** 2:
        raise ShapewrightError("profile must enclose an area, and not cross itself.")
    centroid = ((points + np.roll(points, -1)) * areas).sum() / (3 * areas.sum())
    points = points if areas.sum() > 0 else points[::-1]
    edges = np.roll(points, -1) - points
    for hub in (centroid, 0j):
        heights = _cross(points - hub, edges) / np.abs(edges)
        winding = np.angle(1 + edges / (points - hub)).sum() if heights.min() > 1e-6 else np.inf
        if winding < 3 * np.pi:
            turns = _turns(points)
            return Section(
                _pairs(points),
                _pairs(hub),
                float(min(np.abs(edges).min(), heights.min())),
                np.abs(turns) > SHARP_TURN,
                bool(turns.min() > -STRAIGHT),
            )
    return _hollow(points)


def _hollow(points: np.ndarray) -> Section:
    """One such as a C, which no fan can cap."""
    points = points[np.abs(_turns(points)) > STRAIGHT]  # or the caps would have flat triangles
    edges = np.roll(points, -1) - points
    offsets = points[:, None] - points  # of each corner, from the start of each edge
    sides = _cross(edges, offsets)
    straddles = sides * np.roll(sides, -1, axis=0) < 0
    gaps = np.abs(offsets - edges * (offsets / edges).real.clip(0, 1))
    is_own = np.eye(len(points), dtype=bool)
    is_own |= np.roll(is_own, 1, axis=0)
    detail = float(gaps[~is_own].min()) if len(points) > 2 else 0
    if (straddles & straddles.T & ~is_own & ~is_own.T).any() or detail < 1e-6:
        raise ShapewrightError("profile must not cross or touch itself.")
    cap = libraries.provided().triangulate(_pairs(points))
    is_sharp = np.abs(_turns(points)) > SHARP_TURN
    return Section(_pairs(points), np.zeros(2), detail, is_sharp, False, cap)


def _cross(first: np.ndarray, second: np.ndarray) -> Floats:
    return (first.conj() * second).imag


def _turns(points: np.ndarray) -> Floats:
    return np.angle((np.roll(points, -1) - points) / (points - np.roll(points, 1)))


def _pairs(points: np.ndarray | complex) -> Floats:
    return np.stack([np.real(points), np.imag(points)], axis=-1)
