"""The lathe's operators, and the choices that its tool keeps between runs."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy import props

from ....core.errors import ShapewrightError
from ....core.kinds.lathe.kind import Lathe
from ....core.kinds.lathe.strokes import TOOLS, ToolSettings
from ...bpy_types import Object
from ...live import editing, events, inputs, properties
from ...live.links import is_curve
from ...tools import modal
from ...tools.bindings import Binding
from ...ui.base import LiveAction, not_editable
from . import curves
from .session import CarvingSession


class SHAPEWRIGHT_OT_carve(modal.Tool):
    bl_idname = "shapewright.carve"
    bl_label = "Carve"
    key_map = (
        Binding("feed", "Cut", "LEFTMOUSE"),
        Binding("trace", "Cut to Pointer", "LEFTMOUSE", shift=True),
        *(
            Binding(each.name, "Knife", key)
            for each, key in zip(TOOLS, ("ONE", "TWO", "THREE", "FOUR"), strict=True)
        ),
        Binding("narrower", "Width", "LEFT_BRACKET", repeats=True),
        Binding("wider", "Width", "RIGHT_BRACKET", repeats=True),
        Binding("slower", "Spin", "MINUS", repeats=True),
        Binding("faster", "Spin", "EQUAL", repeats=True),
        Binding("round_cuts", "Round Cuts", "R"),
        Binding("guard", "Guard", "G"),
        Binding("snap", "Snap", "S"),
        Binding("left_handed", "Other Side", "F"),
        Binding("mute", "Mute", "M"),
        Binding("grain", "Grain", "Z"),
        Binding("undo", "Undo, Redo", "Z", ctrl=True, repeats=True),
        Binding("redo", "Undo, Redo", "Z", ctrl=True, shift=True, repeats=True),
        modal.KEEP,
        modal.DISCARD,
    )

    new_block: props.BoolProperty(
        name="New Block", description="Start from an uncut block", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.new_block:
            return "Carve an uncut block to match the template. Keeping it replaces this piece"
        return "Spin the piece as it is, and cut it by hand"

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return super().poll_reason(context) or not_editable(context.active_object, Lathe)

    def start(self, context: Any, cleanup: ExitStack) -> modal.Session:
        return CarvingSession(context, cleanup, self.new_block, self.report)


class LatheAction(LiveAction):
    kind = Lathe


class SHAPEWRIGHT_OT_clear_strokes(LatheAction):
    """Remove every stroke, leaving the block or the turned template"""

    bl_idname = "shapewright.clear_strokes"
    bl_label = "Clear Strokes"

    def act(self, context: Any) -> None:
        editing.update(context.active_object, {"strokes": ()})


class TakesTemplate(LatheAction):
    bl_options = {"REGISTER", "UNDO"}

    axis: props.EnumProperty(
        name="Axis",
        description="What the curve is spun about",
        items=(
            ("auto", "Automatic", "The middle or the straight side of a drawing, such as an SVG"),
            ("left", "Left Edge", "The left edge of a drawing"),
            ("right", "Right Edge", "The right edge of a drawing"),
            ("curve", "Curve's Origin", "A line through the curve's origin, upright if it can be"),
            ("lathe", "Lathe's Axis", "The piece's own axis, for a curve drawn beside it"),
        ),
    )

    undercuts: props.BoolProperty(
        name="Undercuts", description=Lathe.declared["undercuts"].help, default=True
    )

    def follow(self, obj: Object, curve: Object) -> None:
        obj[curves.AXIS] = self.axis
        try:
            inputs.link(obj, "outline", curve, template="curve", undercuts=self.undercuts)
        except ShapewrightError as error:
            if not self.undercuts:
                raise
            inputs.link(obj, "outline", curve, template="curve", undercuts=False)
            self.report({"WARNING"}, f"Only the outermost part of {curve.name} is used: {error}")


class SHAPEWRIGHT_OT_template_from_curve(TakesTemplate):
    """Take a curve's shape as the template, at the size that it is drawn, and follow it"""

    bl_idname = "shapewright.template_from_curve"
    bl_label = "Template from Curve"

    curve: props.StringProperty(
        name="Curve",
        description="A curve object, or a Shapewright Bézier",
        search=lambda _self, context, _text: [
            each.name for each in context.scene.objects if is_curve(each)
        ],
    )

    def act(self, context: Any) -> None:
        obj, curve = context.active_object, context.scene.objects.get(self.curve)
        if curve is None or not is_curve(curve):
            raise ShapewrightError(f"The scene has no curve called {self.curve!r}.")
        self.follow(obj, curve)


class SHAPEWRIGHT_OT_template_from_svg(TakesTemplate):
    """Import an SVG file as curves, and take the largest as the template, at its drawn size"""

    bl_idname = "shapewright.template_from_svg"
    bl_label = "Template from SVG"

    filepath: props.StringProperty(name="File", subtype="FILE_PATH")
    filter_glob: props.StringProperty(default="*.svg", options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any) -> None:
        obj = context.active_object
        with ExitStack() as rollback:
            curve = curves.imported_svg(bpy.path.abspath(self.filepath), rollback)
            self.follow(obj, curve)
            rollback.pop_all()


class SHAPEWRIGHT_MT_curves(bpy.types.Menu):
    """Take the template from a curve in the scene"""

    bl_label = "From a Curve"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        names = [each.name for each in context.scene.objects if is_curve(each)]
        for name in names:
            operator = SHAPEWRIGHT_OT_template_from_curve.bl_idname
            layout.operator(operator, text=name, translate=False).curve = name
        if not names:
            layout.label(text="Add a curve or a Bézier to the scene first", icon="INFO")
        layout.separator()
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator(SHAPEWRIGHT_OT_template_from_svg.bl_idname, text="SVG File…")


def register(cleanup: ExitStack) -> None:
    members = properties.annotations(ToolSettings, lambda _owner, _name: None, options=set())
    knife = properties.property_group("ShapewrightKnife", **members)
    modal.register_tools(
        cleanup,
        knife,
        SHAPEWRIGHT_OT_carve,
        SHAPEWRIGHT_OT_clear_strokes,
        SHAPEWRIGHT_OT_template_from_curve,
        SHAPEWRIGHT_OT_template_from_svg,
        SHAPEWRIGHT_MT_curves,
    )
    pointer = props.PointerProperty(type=knife)
    events.define(cleanup, bpy.types.WindowManager, shapewright_knife=pointer)
