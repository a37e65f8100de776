"""Add a control point, split the curve, or copy it into an ordinary Blender curve."""

import math
from typing import Any

import bpy
import numpy as np
from bpy import props

from ....core.errors import ShapewrightError
from ....core.kinds.bezier.edits import TOLERANCE
from ....core.kinds.bezier.kind import Bezier
from ...bpy_types import Object, new_object
from ...live import editing, stored
from ...live.handles import handle_index
from ...live.live_object import LiveObject
from ...tools.handles.operators import OwnerAction


class CurveAction(OwnerAction):
    kind = Bezier


def _curve(obj: Object) -> Bezier:
    return LiveObject.of_kind(obj, Bezier).settings


def _still_curve(context: Any) -> Object:
    """The active curve, for an edit that moves its handles."""
    obj = handle_index.owner_of(context.active_object)
    if handle_index.of(obj).driven:
        raise ShapewrightError(
            f"Handles of {obj.name} are keyframed, driven or constrained, so they cannot be moved "
            "to keep its shape."
        )
    return obj


def _put_beside(new: Object, obj: Object) -> None:
    """Give a new object the place of another, in space and among the collections."""
    new.parent, new.parent_type, new.parent_bone = obj.parent, obj.parent_type, obj.parent_bone
    new.matrix_parent_inverse, new.matrix_basis = obj.matrix_parent_inverse, obj.matrix_basis
    for collection in () if new.users_collection else obj.users_collection:
        collection.objects.link(new)


class SHAPEWRIGHT_OT_add_control_point(CurveAction):
    """Add a control point, and move the others so that the curve keeps its shape"""

    bl_idname = "shapewright.add_control_point"
    bl_label = "Add Control Point"

    def act(self, context: Any) -> None:
        obj = _still_curve(context)
        editing.update(obj, _curve(obj).elevated().values())


class SHAPEWRIGHT_OT_split_curve(CurveAction):
    """Cut the curve into two live curves that together have its shape"""

    bl_idname = "shapewright.split_curve"
    bl_label = "Split Curve"

    t: props.FloatProperty(
        name="t", description="Where to cut, from 0 to 1", default=0.5, soft_min=0.01, soft_max=0.99
    )

    def act(self, context: Any) -> None:
        obj = _still_curve(context)
        first, second = _curve(obj).split(self.t)
        mesh = second.mesh()
        editing.update(obj, first.values())
        rest = editing.place(second, mesh, obj.name, obj.location[:])
        _put_beside(rest, obj)
        rest.data.materials.clear()
        for material in obj.data.materials:
            rest.data.materials.append(material)


class SHAPEWRIGHT_OT_convert_curve(CurveAction):
    """Add an ordinary Blender curve of the same shape, for Follow Path and the like"""

    bl_idname = "shapewright.convert_curve"
    bl_label = "Copy to Blender Curve"

    tolerance: props.FloatProperty(
        name="Tolerance",
        description="How far the new curve may stray from this one",
        default=0.001,
        soft_min=1e-5,
        precision=4,
        subtype="DISTANCE",
        options={"SKIP_SAVE"},
    )

    def _tolerance(self) -> float:
        """In the scene's units. Unless it is given, it is the same true length in any scene."""
        if not self.properties.is_property_set("tolerance"):
            self.tolerance = TOLERANCE.default / stored.scene_unit()
        return TOLERANCE.check("tolerance", self.tolerance)

    def act(self, context: Any) -> None:
        obj = handle_index.owner_of(context.active_object)
        stretch = float(np.linalg.norm(obj.matrix_world.to_3x3(), 2)) or 1
        # Half is for the cubics, and half for the straight steps that Blender follows them in.
        half = self._tolerance() / 2 / stretch
        pieces = _curve(obj).cubics(half)
        bend = float(np.linalg.norm(np.diff(pieces, 2, axis=1), axis=2).max())

        curve: Any = bpy.data.curves.new(f"{obj.name} path", "CURVE")
        curve.dimensions, curve.use_path = "3D", True
        points = curve.splines.new("BEZIER").bezier_points
        curve.resolution_u = max(math.ceil(math.sqrt(0.75 * bend / half)), 12)
        points.add(len(pieces))
        for name, values in (
            ("co", [pieces[:, 0], pieces[-1:, 3]]),
            ("handle_left", [2 * pieces[:1, 0] - pieces[:1, 1], pieces[:, 2]]),
            ("handle_right", [pieces[:, 1], 2 * pieces[-1:, 3] - pieces[-1:, 2]]),
        ):
            points.foreach_set(name, np.concatenate(values, dtype=np.float32).ravel())
        path = new_object(curve.name, curve)
        _put_beside(path, obj)
        for other in context.selected_objects:
            other.select_set(False)
        path.select_set(True)
        context.view_layer.objects.active = path


class SHAPEWRIGHT_OT_round_profile(CurveAction):
    """Drop the profile, and make the tube round again"""

    bl_idname = "shapewright.round_profile"
    bl_label = "Round Profile"

    def act(self, context: Any) -> None:
        editing.update(handle_index.owner_of(context.active_object), {"profile": ()})


CLASSES = (
    SHAPEWRIGHT_OT_round_profile,
    SHAPEWRIGHT_OT_add_control_point,
    SHAPEWRIGHT_OT_split_curve,
    SHAPEWRIGHT_OT_convert_curve,
)
