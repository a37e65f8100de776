"""A curve in the scene, as the outline of a template."""

import os
from contextlib import ExitStack
from itertools import chain
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.sweep import distances_along
from ....core.geometry.vectors import transformed
from ....core.kinds.lathe.polylines import doubles_back, envelope, refined
from ...bpy_types import Object, update_view_layer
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
    is_2d = getattr(curve.data, "dimensions", "") == "2D"
    if axis != 2 and (about in ("left", "right") or (about == "auto" and is_2d)):
        axis = 1  # a drawing, such as an SVG: up the page
        edges = {"left": ends[..., 0].min(), "right": ends[..., 0].max()}
        ends[..., 0] -= edges[about] if about in edges else _axis_of_drawing(ends[..., :2])
        ends[..., 2] = 0
    heights, radii = ends[..., axis], np.linalg.norm(np.delete(ends, axis, axis=2), axis=2)
    if extents[axis] <= 1e-4 * extents.max():
        raise ShapewrightError(f"{curve.name} has no length along the axis.")
    if radii.max() <= 1e-4 * extents[axis]:
        raise ShapewrightError(f"{curve.name} lies on the axis. Move its points out to one side.")
    pieces = np.stack([heights, radii], axis=2)
    widest = envelope(pieces[:, 0], pieces[:, 1], POINTS)
    drawn = _one_side(_longest_chain(ends) - np.eye(3)[axis] * heights.min(), axis)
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


def imported_svg(path: str, rollback: ExitStack) -> Object:
    """The largest curve that Blender's importer makes of a file. `rollback` removes them all."""
    if not os.path.isfile(path):
        raise ShapewrightError(f"There is no file {path!r}.")
    data: Any = bpy.data
    stores = data.objects, data.curves, data.collections, data.materials
    before = set(chain(*stores))
    rollback.callback(lambda: data.batch_remove(set(chain(*stores)) - before))
    importers: Any = bpy.ops.import_curve
    if "svg" not in dir(importers):
        raise ShapewrightError("Enable Blender's Scalable Vector Graphics add-on first.")
    try:
        importers.svg(filepath=path)
    except RuntimeError as error:
        raise ShapewrightError(f"Blender cannot read {path} as an SVG file.") from error
    made = [each for each in data.objects if each not in before and each.type == "CURVE"]
    if not made:
        raise ShapewrightError(f"Blender found no paths in {path}.")
    for curve in made:
        curve.hide_render = True
        curve.data.dimensions = "2D"  # the importer makes only filled paths 2D
    update_view_layer()
    return max(made, key=lambda curve: curve.dimensions.length)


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
    line = _longest_chain(ends)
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


def _pieces(curve: Object) -> Floats:
    """(pieces, 2, 3): the ends of short straight pieces, with no bevel, fill or tube."""
    if adapter := capability(curve, ProvidesCurve):
        points = adapter.points_along(LiveObject.of(curve), 4 * POINTS)
        return np.stack([points[:-1], points[1:]], axis=1)
    with attributes.centre_line(curve, resolution=64) as line:
        points, edges = (attributes.read(line, name) for name in ("position", ".edge_verts"))
    return np.empty((0, 2, 3)) if points is None or edges is None else points[edges]
