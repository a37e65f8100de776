"""From a drawn line to a template's outline: its axis, its side of that, and its size."""

from typing import Any

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...errors import ShapewrightError
from ...geometry.sweep import distances_along
from .polylines import doubles_back, envelope, refined

POINTS = 513
MAX_POINTS = 4000


def sized(outline: Floats) -> dict[str, Any]:
    """The settings that give a piece the shape and size of (height, radius) rows in metres."""
    length, radius = outline.max(axis=0).tolist()
    return {"outline": outline / length, "length": length, "radius": radius}


def outline_of_svg(path: str, about: str) -> Floats:
    """That of the file's largest shape. A page's background or frame does not count."""
    shapes = [each.contours for each in libraries.provided().svg_shapes(path)]
    shapes.sort(key=lambda contours: np.hypot(*np.ptp(np.concatenate(contours), axis=0)))
    while len(shapes) > 1 and _frames(np.concatenate(shapes[-1]), np.concatenate(shapes[-2])):
        shapes.pop()
    ends = np.concatenate([np.stack([each[:-1], each[1:]], axis=1) for each in shapes[-1]])
    return outline_of_drawing(np.pad(ends, ((0, 0), (0, 0), (0, 1))), about, path)


def _frames(outer: Floats, inner: Floats) -> bool:
    """Whether the first points are an upright rectangle round the others."""
    low, high = outer.min(axis=0), outer.max(axis=0)
    is_corner = (np.isclose(outer, low) | np.isclose(outer, high)).all(axis=1)
    return bool(is_corner.all() and ((low <= inner) & (inner <= high)).all())


def outline_of_drawing(ends: Floats, about: str, name: str) -> Floats:
    """For (pieces, 2, 3) on a page, whose axis runs up it: at its "left", "right" or else found."""
    if not np.ptp(ends[..., :2], axis=(0, 1)).all():
        raise ShapewrightError(f"{name} is one straight line, along the axis or across it.")
    edges = {"left": ends[..., 0].min(), "right": ends[..., 0].max()}
    across = edges[about] if about in edges else _axis_of_drawing(ends[..., :2])
    return outline_about((ends - np.array([across, 0, 0])) * np.array([1, 1, 0]), 1, name)


def outline_about(ends: Floats, axis: int, name: str) -> Floats:
    """(height, radius) rows of (pieces, 2, 3), spun about one of the three axes."""
    extents = np.ptp(ends, axis=(0, 1)) if len(ends) else np.zeros(3)
    heights, radii = ends[..., axis], np.linalg.norm(np.delete(ends, axis, axis=2), axis=2)
    if extents[axis] <= 1e-4 * extents.max():
        raise ShapewrightError(f"{name} has no length along the axis.")
    if radii.max() <= 1e-4 * extents[axis]:
        raise ShapewrightError(f"{name} lies on the axis. Move its points out to one side.")
    pieces = np.stack([heights, radii], axis=2)
    widest = envelope(pieces[:, 0], pieces[:, 1], POINTS)
    drawn = _one_side(longest_chain(ends) - np.eye(3)[axis] * heights.min(), axis)
    # The points keep their order only if they are all of the drawing, and it matters.
    if len(drawn) > 2 and doubles_back(drawn[:, 0]) and np.ptp(drawn[:, 0]) > 0.999 * extents[axis]:
        missed = np.abs(envelope(drawn[:-1], drawn[1:], POINTS) - widest)[1:-1]
        if missed.mean() < 0.01 * widest.max():
            return drawn
    return np.column_stack([np.linspace(0, extents[axis], POINTS), widest])


def _one_side(points: Floats, axis: int) -> Floats:
    """(height, radius) rows of a line, or of its longest part on one side of the axis."""
    heights, across = points[:, axis], np.delete(points, axis, axis=1)
    radii = np.linalg.norm(across, axis=1)
    signed = across @ across[radii.argmax()] / (radii.max() or 1)
    if np.abs(np.abs(signed) - radii).max() > 0.01 * radii.max():  # it is not flat
        return np.column_stack([heights, radii])
    rows = np.column_stack([heights, signed])
    if np.array_equal(rows[0], rows[-1]) and signed.min() < 0:
        rows = rows[(np.arange(len(rows)) + signed[:-1].argmin()) % (len(rows) - 1)]
    rows = refined(rows, rows[:, 1], 0, 0)  # a point wherever it meets the axis
    is_beyond = rows[:, 1] < -1e-6 * radii.max()
    runs = np.split(rows[~is_beyond], np.flatnonzero(np.diff(np.cumsum(is_beyond)[~is_beyond])) + 1)
    return np.maximum(max(runs, key=lambda run: distances_along(run)[-1]), 0)


def longest_chain(ends: Floats) -> Floats:
    """The points in order along the longest run of pieces that join up, thinned if need be."""
    if not len(ends):
        return ends[:, 0]
    breaks = np.flatnonzero(np.not_equal(ends[1:, 0], ends[:-1, 1]).any(axis=1)) + 1
    longest = max(np.split(ends, breaks), key=lambda run: distances_along(run[:, 0])[-1])
    points = np.concatenate([longest[:, 0], longest[-1:, 1]])
    return points[np.linspace(0, len(points) - 1, min(len(points), MAX_POINTS)).round().astype(int)]


def _axis_of_drawing(ends: Floats) -> float:
    """The x of a drawing's axis: the middle of a whole silhouette, or the side of half of one."""
    x, y = np.moveaxis(ends, 2, 0)
    left, right = x.min(), x.max()
    slack = 0.01 * (right - left)
    rightmost, leftmost = (
        side * envelope(pieces[:, 0], pieces[:, 1], 65)
        for side in (1, -1)
        for pieces in [np.stack([y, side * x - (side * x).min()], axis=2)]
    )
    middles = (rightmost + left + leftmost + right) / 2
    if np.abs(middles - (left + right) / 2).max() < 2 * slack < (right - left) / 2:
        return (left + right) / 2
    line = longest_chain(ends)
    is_open = np.abs(line[0] - line[-1]).max() > slack
    for side in (left, right):  # a line that leaves the axis and comes back, round an inside
        if is_open and doubles_back(line[:, 1]) and np.abs(line[[0, -1], 0] - side).max() <= slack:
            return side
    # The straight side that closes it or, for an open line, the side nearer its ends.
    along = [
        np.abs(np.diff(y))[(np.abs(x - side) <= slack).all(axis=1)].sum() for side in (left, right)
    ]
    if max(along) > 0.5 * np.ptp(y):
        return left if along[0] >= along[1] else right
    # A vessel's section meets the axis only through its floor.
    low = y.max(axis=1) < y.min() + np.ptp(y) / 3
    floors = [
        np.abs(np.diff(y))[low & (np.abs(x - side) <= slack / 100).all(axis=1)].sum()
        for side in (left, right)
    ]
    if not is_open and max(floors) > 0.01 * np.ptp(y):
        return left if floors[0] >= floors[1] else right
    tips = (x.ravel()[y.argmin()] + x.ravel()[y.argmax()]) / 2
    if 0 <= left < 2 * (right - left):  # drawn beside its origin
        return 0
    return left if tips - left <= right - tips + slack else right
