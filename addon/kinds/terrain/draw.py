"""Sketch a guide straight onto the land, with the mouse or a pen."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Floats
from ....core.geometry.vectors import transformed
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.sketch import SPACINGS, control_points
from ...bpy_types import Object
from ...live.live_object import LiveObject
from ...tools.bindings import Binding
from ...tools.modal import DISCARD, Session, Tool
from ...ui import overlay
from ...ui.base import not_editable
from . import guides
from .guide_list import KIND_ITEMS

DRAWN_KINDS = [item for item in KIND_ITEMS if item[0] in SPACINGS]


class Sketching(Session):
    is_still = True

    def __init__(self, context: Any, cleanup: ExitStack, kind: str) -> None:
        super().__init__(context, cleanup)
        self.terrain, self.kind = context.active_object, kind
        self.stroke: list[tuple[float, ...]] = []

    def press(self, action: str) -> None:
        super().press(action)
        self.move()

    def move(self) -> None:
        if "draw" not in self.controls.held:
            return
        origin, direction = self.pointer_ray()
        into = self.terrain.matrix_world.inverted_safe()
        is_hit, place, *_ = self.terrain.ray_cast(into @ origin, into.to_3x3() @ direction)
        if is_hit:
            self.stroke.append((*place, self.controls.pressure))

    def release(self, action: str) -> None:
        if action == "draw" and self.stroke:
            self.outcome = "keep"

    def draw_scene(self) -> None:
        if len(self.stroke) > 1:
            points = transformed(np.array(self.stroke)[:, :3], np.array(self.terrain.matrix_world))
            ends = np.stack([points[:-1], points[1:]], axis=1)
            overlay.lines(ends, (*overlay.theme().object_active[:3], 1), 3)

    def draw_screen(self) -> None:
        way = "round" if self.kind == "pad" else "along"
        overlay.card([f"Drag {way} the {self.kind}"])

    def close(self, keep: bool) -> None:
        if keep:
            facts = LiveObject.of_kind(self.terrain, Terrain).facts()
            points = control_points(self.kind, np.array(self.stroke), facts)
            add_curve_guide(self.terrain, self.kind, points)


def add_curve_guide(terrain: Object, kind: str, points: Floats) -> None:
    """A smooth curve through points of the terrain's space, with its origin among them."""
    data: Any = bpy.data.curves.new(kind.title(), "CURVE")
    data.dimensions, data.resolution_u = "3D", 6
    spline, centre = data.splines.new("BEZIER"), points.mean(axis=0)
    spline.use_cyclic_u = kind == "pad"
    spline.bezier_points.add(len(points) - 1)
    for point, place in zip(spline.bezier_points, (points - centre).tolist(), strict=True):
        point.co, point.handle_left_type, point.handle_right_type = place, "AUTO", "AUTO"
    options = {"follow_land": True} if kind in ("road", "pad") else {}
    guides.add_new_guide(terrain, data, centre, kind, **options)


class SHAPEWRIGHT_OT_draw_guide(Tool):
    """Drag across the land to draw a guide. Pen pressure raises a ridge or deepens a valley"""

    bl_idname = "shapewright.draw_guide"
    bl_label = "Draw Guide"
    key_map = (Binding("draw", "Draw", "LEFTMOUSE"), DISCARD)

    guide_kind: bpy.props.EnumProperty(name="Kind", items=DRAWN_KINDS)

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return not_editable(context.active_object, Terrain) or super().poll_reason(context)

    def start(self, context: Any, cleanup: ExitStack) -> Session:
        return Sketching(context, cleanup, self.guide_kind)


def draw_buttons(layout: Any) -> None:
    layout.label(text="Draw", icon="GREASEPENCIL")
    row = layout.row(align=True)
    for name, label, *_ in DRAWN_KINDS:
        row.operator("shapewright.draw_guide", text=label).guide_kind = name
