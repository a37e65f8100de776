"""A curve in the scene, as the outline of a template."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.vectors import lengths, transformed
from ....core.kinds.lathe.polylines import envelope
from ...bpy_types import Object, new_object
from ...live import attributes, stored
from ...live.adapter import capability
from ...live.links import ProvidesCurve
from ...live.live_object import LiveObject

AXIS = "shapewright_axis"  # on the lathe: what its curve is spun about
POINTS = 513
MAX_POINTS = 4000
FLAT = 0.05  # a curve lies on the ground if its height is under this fraction of its size


def template_from(curve: Object, lathe: Object) -> dict[str, Any]:
    """The settings that give a piece the curve's shape and size."""
    about = lathe.get(AXIS, "auto")
    outline = outline_of(curve, about, lathe)
    if about != "lathe":  # the piece's own scale goes on top, as for any setting
        outline /= stored.scene_unit() / stored.unit(lathe)
    length, radius = outline.max(axis=0).tolist()
    return {"outline": outline / length, "length": length, "radius": radius}


def outline_of(curve: Object, about: str, lathe: Object) -> Floats:
    """(height, radius) rows in metres, about the axis that `about` names."""
    matrix = curve.matrix_world
    if about == "lathe":
        matrix = np.array(lathe.matrix_world.inverted_safe() @ matrix)
        ends = transformed(_pieces(curve), matrix)
    else:
        ends = _pieces(curve) @ np.array(matrix)[:3, :3].T * stored.scene_unit()
    extents = np.ptp(ends, axis=(0, 1)) if len(ends) else np.zeros(3)
    axis = 2 if about == "lathe" or extents[2] > FLAT * extents.max() else int(extents.argmax())
    if about == "auto" and axis != 2 and getattr(curve.data, "dimensions", "") == "2D":
        axis = 1  # a drawing, such as an SVG: up the page
        ends[..., 0] -= _axis_of_drawing(ends[..., :2])
        ends[..., 2] = 0
    heights, radii = ends[..., axis], np.linalg.norm(np.delete(ends, axis, axis=2), axis=2)
    if extents[axis] <= 1e-4 * extents.max():
        raise ShapewrightError(f"{curve.name} has no length along the axis.")
    if radii.max() <= 1e-4 * extents[axis]:
        raise ShapewrightError(f"{curve.name} lies on the axis. Move its points out to one side.")
    pieces = np.stack([heights, radii], axis=2)
    widest = envelope(pieces[:, 0], pieces[:, 1], POINTS)
    return np.column_stack([np.linspace(0, extents[axis], POINTS), widest])


def section_of(curve: Object) -> Floats:
    """(x, y) rows of the curve's longest spline, seen square to the plane that it is nearest to."""
    points = _longest_chain(_pieces(curve)) @ np.array(curve.matrix_world)[:3, :3].T
    if len(points) < 3:
        raise ShapewrightError(f"{curve.name} encloses no area.")
    flat = np.delete(points, 2 - np.ptp(points, axis=0)[::-1].argmin(), axis=1)
    return flat / (np.abs(flat).max() or 1)


def _longest_chain(ends: Floats) -> Floats:
    """The points in order along the longest run of pieces that join up, thinned if need be."""
    if not len(ends):
        return ends[:, 0]
    breaks = np.flatnonzero(np.not_equal(ends[1:, 0], ends[:-1, 1]).any(axis=1)) + 1
    chain = max(np.split(ends, breaks), key=lambda run: lengths(run[:, 1] - run[:, 0]).sum())
    points = np.concatenate([chain[:, 0], chain[-1:, 1]])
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
    # The straight side that closes it or, for an open line, the side nearer its ends.
    along = [
        np.abs(np.diff(y))[(np.abs(x - side) <= slack).all(axis=1)].sum() for side in (left, right)
    ]
    if max(along) > 0.5 * np.ptp(y):
        return left if along[0] >= along[1] else right
    tips = (x.ravel()[y.argmin()] + x.ravel()[y.argmax()]) / 2
    if 0 <= left < 2 * (right - left):  # drawn beside its origin
        return 0
    return left if tips - left <= right - tips + slack else right


def _pieces(curve: Object) -> Floats:
    """(pieces, 2, 3): the ends of short straight pieces, with no bevel, fill or tube."""
    if adapter := capability(curve, ProvidesCurve):
        points = adapter.points_along(LiveObject.of(curve), 4 * POINTS)
        return np.stack([points[:-1], points[1:]], axis=1)
    with ExitStack() as cleanup:
        data = curve.data.copy()
        bare = new_object("Outline", data)
        cleanup.callback(bpy.data.batch_remove, [bare, data])
        data.dimensions, data.bevel_object = "3D", None
        data.bevel_depth = data.extrude = data.offset = 0
        data.resolution_u = 64
        line = bare.to_mesh()
        cleanup.callback(bare.to_mesh_clear)
        points, edges = (attributes.read(line, name) for name in ("position", ".edge_verts"))
    return np.empty((0, 2, 3)) if points is None or edges is None else points[edges]
