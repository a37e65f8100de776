"""The cross-section that is swept along the curve, in radii."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats
from ...errors import ShapewrightError
from .settings import BezierSettings

# Rings start this fraction of a side off the frame's axes. A flat curve that crosses or retraces
# itself would otherwise put two vertices in one place, which welding turns into a pinch.
RING_PHASE = 0.3
SHARP_TURN = np.radians(31)


class Section(NamedTuple):
    points: Floats  # (n, 2), anticlockwise
    hub: Floats  # what the caps fan out from
    detail: float  # the shortest edge or spoke
    corners: Bools | None = None  # where it is shaded flat
    is_convex: bool = True


def section(bezier: BezierSettings) -> Section:
    if bezier.profile:
        return _polygon(np.array(bezier.profile) @ np.array([1, 1j]))
    angles = 2 * np.pi * (np.arange(bezier.sides) + RING_PHASE) / bezier.sides
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return Section(circle, np.zeros(2), 2 * np.sin(np.pi / bezier.sides))


def _polygon(points: np.ndarray) -> Section:
    """From complex points, which may run either way round and repeat."""
    points = points[np.abs(points - np.roll(points, 1)) > 1e-6 * np.abs(points).max()]
    areas = (points.conj() * np.roll(points, -1)).imag
    if len(points) < 3 or abs(areas.sum()) < 1e-9:
        raise ShapewrightError("profile must enclose an area, and not cross itself.")
    centroid = ((points + np.roll(points, -1)) * areas).sum() / (3 * areas.sum())
    points = points if areas.sum() > 0 else points[::-1]
    edges = np.roll(points, -1) - points
    for hub in (centroid, 0j):
        heights = ((points - hub).conj() * edges).imag / np.abs(edges)
        winding = np.angle(1 + edges / (points - hub)).sum() if heights.min() > 1e-6 else np.inf
        if winding < 3 * np.pi:
            turns = np.angle(edges / np.roll(edges, 1))
            return Section(
                np.stack([points.real, points.imag], axis=1),
                np.array([hub.real, hub.imag]),
                float(min(np.abs(edges).min(), heights.min())),
                np.abs(turns) > SHARP_TURN,
                bool(turns.min() > -1e-4),
            )
    raise ShapewrightError(
        "profile must not cross itself, and all of it must be in sight of its centre or its origin."
    )
