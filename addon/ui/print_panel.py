"""The Print panel: measures of the active object, and its problems tinted in the viewport.

A check is kept only until its object changes, and nothing is written to the mesh.
"""

from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy import props
from bpy.app.handlers import persistent

from ...core.arrays import Floats
from ...core.errors import ShapewrightError
from ...core.geometry.mesh import Facts
from ..bpy_types import update_view_layer
from ..io.print_check import PrintCheck, Printer
from ..live import events, properties, stored, tracker
from ..live.attributes import HAVE_FACES
from ..live.live_object import LiveObject
from ..live.tracker import Changes
from . import overlay
from .base import Action
from .form import draw_settings, draw_text
from .panels import Sidebar

TINTS = {
    "thin": (1, 0.1, 0.08, 0.75),
    "loose": (1, 0.75, 0, 0.75),
    "overhang": (0, 0.55, 1, 0.75),
}
LIFT = 0.001  # the fraction of the object's size by which a tint stands off its surface


@dataclass
class Checked:
    uid: int
    frame: int
    check: PrintCheck
    printer: Printer | None = None  # that the rest is for
    report: Facts = field(default_factory=dict)
    tinted: dict[str, Floats] = field(default_factory=dict)  # triangles in the world

    def judge(self, printer: Printer) -> None:
        if printer == self.printer:
            return
        measures, scale = self.check.measures, 1000 * stored.scene_unit()
        faces = {
            "thin": self.check.thin(printer),
            "loose": measures.loose(),
            "overhang": measures.overhanging(printer.max_overhang),
        }
        lift = LIFT * measures.size.max()
        for name, chosen in faces.items():
            corners = measures.corners[chosen] + lift * measures.normals[chosen, None]
            self.tinted[name] = (corners / scale).astype(np.float32)
        self.printer, self.report = printer, self.check.report(printer)


_latest: list[Checked] = []


def _is_checked(context: Any) -> bool:
    obj, frame = context.active_object, context.scene.frame_current
    return any(obj and (each.uid, each.frame) == (obj.session_uid, frame) for each in _latest)


def current(context: Any) -> Checked | None:
    """The active object's check, judged by the panel's limits as they are now."""
    if not _is_checked(context):
        return None
    values = properties.read(context.window_manager.shapewright_printer, Printer)
    _latest[0].judge(Printer(**values))
    return _latest[0]


class SHAPEWRIGHT_OT_check_print(Action):
    """Measure the object's volume, walls, parts and overhangs, as it stands in the scene"""

    bl_idname = "shapewright.check_print"
    bl_label = "Check"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        obj = context.active_object
        return super().poll_reason(context) if obj and obj.type in HAVE_FACES else "Select a mesh"

    def act(self, context: Any) -> None:
        obj = context.active_object
        check = PrintCheck.of(obj)
        update_view_layer()  # so that no change that is still pending outdates it
        _latest[:] = [Checked(obj.session_uid, context.scene.frame_current, check)]
        current(context)
        events.redraw()


class SHAPEWRIGHT_PT_print(Sidebar):
    bl_label = "Print"
    bl_order = 2
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.active_object
        live = LiveObject.find(obj)
        return live.record.solid if live else bool(obj) and obj.type in HAVE_FACES

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        choices = context.window_manager.shapewright_printer
        layout.operator(SHAPEWRIGHT_OT_check_print.bl_idname, icon="CHECKMARK")
        try:
            if checked := current(context):
                _draw_report(layout.box().column(align=True), checked.report, choices)
        except ShapewrightError as error:
            draw_text(layout, context, str(error), "ERROR")
        draw_settings(layout, choices, Printer)


def _draw_report(layout: Any, report: Facts, choices: Any) -> None:
    def problem(name: str, text: str, is_found: bool) -> None:
        row = layout.row()
        row.label(text=text, icon="ERROR" if is_found else "CHECKMARK")
        if is_found:
            icon = "HIDE_OFF" if getattr(choices, f"show_{name}") else "HIDE_ON"
            row.prop(choices, f"show_{name}", text="", icon=icon, emboss=False)

    layout.label(text=" × ".join(map(_figure, report["size"])) + " mm")
    if not report["watertight"]:
        layout.label(text="Not a closed solid", icon="ERROR")
        return
    layout.label(
        text=f"{_figure(report['volume'] / 1000)} cm³, {_figure(report['weight'])} g solid"
    )
    if wall := report["thinnest_wall"]:
        problem("thin", f"Thinnest wall {_figure(wall)} mm", report["thin_area"] > 0)
    loose, area = max(report["parts"] - 1, 0), report["overhang_area"]
    problem("loose", f"{loose or 'No'} loose part{'s' * (loose != 1)}", loose > 0)
    problem("overhang", f"Overhang {_figure(area / 100)} cm²" if area else "No overhang", area > 0)
    if voids := report["voids"]:
        text = f"{voids} sealed void{'s' * (voids > 1)}" if report["parts"] else "Inside out"
        layout.label(text=text, icon="ERROR")


def _figure(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def _draw_tints() -> None:
    context: Any = bpy.context
    obj, choices = context.active_object, context.window_manager.shapewright_printer
    if not (obj and _latest and context.space_data.overlay.show_overlays and obj.visible_get()):
        return
    if _is_checked(context) and _latest[0].check.is_closed:
        for name, corners in reversed(_latest[0].tinted.items()):
            if getattr(choices, f"show_{name}"):
                overlay.triangles(corners, TINTS[name], on_top=False)


@persistent
def _forget(*_arguments: Any) -> None:
    _latest.clear()


def _forget_if_changed(changes: Changes) -> None:
    for obj in changes.objects if _latest else ():
        family = [each.session_uid for each in (obj, obj.parent) if each]
        _latest[:] = [each for each in _latest if each.uid not in family]


def register(cleanup: ExitStack) -> None:
    members = properties.annotations(Printer, lambda *_: events.redraw(), options=set())
    for name, colour in zip(TINTS, ("red", "yellow", "blue"), strict=True):
        members[f"show_{name}"] = props.BoolProperty(
            name="Show",
            description=f"Tint these faces {colour} in the viewport",
            default=True,
            update=lambda _owner, _context: events.redraw(),
        )
    group = properties.property_group("ShapewrightPrinter", **members)
    events.register_classes(cleanup, group, SHAPEWRIGHT_OT_check_print, SHAPEWRIGHT_PT_print)
    pointer = props.PointerProperty(type=group)
    events.define(cleanup, bpy.types.WindowManager, shapewright_printer=pointer)
    events.draw_in_viewports(cleanup, _draw_tints, "POST_VIEW")
    tracker.listen(cleanup, _forget_if_changed)
    events.listen(cleanup, undo_pre=_forget, redo_pre=_forget, load_pre=_forget)
    cleanup.callback(_forget)
