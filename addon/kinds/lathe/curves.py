"""A curve in the scene, as the outline of a template."""

import os
from contextlib import ExitStack
from itertools import chain
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry.vectors import transformed
from ....core.kinds.lathe.outlines import (
    POINTS,
    longest_chain,
    outline_about,
    outline_of_drawing,
    sized,
)
from ...bpy_types import Object, update_view_layer
from ...live import attributes, stored
from ...live.adapter import capability
from ...live.links import ProvidesCurve
from ...live.live_object import LiveObject

AXIS = "shapewright_axis"  # on the lathe: what its curve is spun about
FLAT = 0.05  # a curve lies on the ground if its height is under this fraction of its size


def template_from(curve: Object, lathe: Object) -> dict[str, Any]:
    """The settings that give a piece the curve's shape and size."""
    about = lathe.get(AXIS, "auto")
    outline = outline_of(curve, about, lathe)
    if about != "lathe":  # the piece's own scale goes on top, as for any setting
        outline /= stored.scene_unit() / stored.unit(lathe)
    return sized(outline)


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
        return outline_of_drawing(ends, about, curve.name)
    return outline_about(ends, axis, curve.name)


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
    points = longest_chain(_pieces(curve)) @ np.array(curve.matrix_world)[:3, :3].T
    if len(points) < 3:
        raise ShapewrightError(f"{curve.name} encloses no area.")
    flat = np.delete(points, 2 - np.ptp(points, axis=0)[::-1].argmin(), axis=1)
    return flat / (np.abs(flat).max() or 1)


def _pieces(curve: Object) -> Floats:
    """(pieces, 2, 3): the ends of short straight pieces, with no bevel, fill or tube."""
    if adapter := capability(curve, ProvidesCurve):
        points = adapter.points_along(LiveObject.of(curve), 4 * POINTS)
        return np.stack([points[:-1], points[1:]], axis=1)
    with attributes.centre_line(curve, resolution=64) as line:
        points, edges = (attributes.read(line, name) for name in ("position", ".edge_verts"))
    return np.empty((0, 2, 3)) if points is None or edges is None else points[edges]
