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
            detail = float(min(np.abs(edges).min(), heights.min()))
            return Section(_pairs(points), _pairs(hub), detail, np.abs(_turns(points)) > SHARP_TURN)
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
    return Section(_pairs(points), np.zeros(2), detail, is_sharp, cap)


def convex_pieces(outline: Floats) -> list[Floats]:
    """By Hertel and Mehlhorn's method: triangles are joined wherever they then stay convex."""
    points = outline @ np.array([1, 1j])
    if _turns(points).min() > -STRAIGHT:
        return [outline]
    points = points[np.abs(_turns(points)) > STRAIGHT]
    pieces = dict(enumerate(libraries.provided().triangulate(_pairs(points)).tolist()))
    owners = {(each[k - 1], each[k]): number for number, each in pieces.items() for k in range(3)}
    for start, end in [edge for edge in owners if edge[0] < edge[1] and edge[::-1] in owners]:
        kept, other = owners[start, end], owners[end, start]
        one, two = pieces[kept], pieces[other]
        i, j = one.index(end), two.index(start)
        joined = (one[i:] + one[:i])[:-1] + (two[j:] + two[:j])[:-1]
        if _turns(points[joined]).min() > -STRAIGHT:
            pieces[kept] = joined
            del pieces[other]
            owners |= {(joined[k - 1], corner): kept for k, corner in enumerate(joined)}
    return [_pairs(points[each]) for each in pieces.values()]


def _cross(first: np.ndarray, second: np.ndarray) -> Floats:
    return (first.conj() * second).imag


def _turns(points: np.ndarray) -> Floats:
    return np.angle((np.roll(points, -1) - points) / (points - np.roll(points, 1)))


def _pairs(points: np.ndarray | complex) -> Floats:
    return np.stack([np.real(points), np.imag(points)], axis=-1)
