"""The lathe's operators, and the choices that its tool keeps between runs."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy import props

from ....core.bezier import Bezier
from ....core.errors import ShapewrightError
from ....core.lathe import Lathe
from ....core.lathe.strokes import SPIN, TOOLS, WIDTH_SHARE
from ...scene import stored
from ...ui import modal
from ...ui.base import LiveAction, register_classes
from ...ui.bindings import Binding


class ShapewrightKnife(bpy.types.PropertyGroup):
    tool: props.EnumProperty(
        name="Knife",
        description="What to cut with",
        items=[(each.name, each.label, each.help, each.number) for each in TOOLS],
        default="round",
    )
    width: props.FloatProperty(
        name="Width",
        description="The knife's width, against the length of the piece",
        default=100 * WIDTH_SHARE,
        min=0.5,
        max=40,
        subtype="PERCENTAGE",
        precision=1,
    )
    spin: props.FloatProperty(
        name="Spin",
        description="Turns a second. A slow spin opens up spirals",
        default=SPIN.default,
        min=SPIN.low,
        max=SPIN.high,
    )
    round_cuts: props.BoolProperty(
        name="Round Cuts", description="Cut whole rings at once, with no notches or spirals"
    )
    guard: props.BoolProperty(name="Guard", description="Stop the knife at the template")
    left_handed: props.BoolProperty(name="Left-Handed", description="Hold the knife on the left")
    mute: props.BoolProperty(name="Mute", description="Cut in silence")
    grain: props.BoolProperty(
        name="Show Grain",
        description="Carve in Material Preview where the view is Solid. Solid draws faster",
        default=True,
    )


def _lacks_lathe(context: Any) -> str:
    obstacle = LiveAction.obstacle(context)
    if obstacle or stored.kind_of(context.active_object) is Lathe:
        return obstacle
    return "Select a Lathe first"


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
    def obstacle(cls, context: Any) -> str:
        return super().obstacle(context) or _lacks_lathe(context)

    def start(self, context: Any, undo: ExitStack) -> modal.Session:
        from .session import CarvingSession

        return CarvingSession(context, undo, self.new_block, self.report)


class LatheAction(LiveAction):
    @classmethod
    def obstacle(cls, context: Any) -> str:
        return _lacks_lathe(context)


class SHAPEWRIGHT_OT_clear_strokes(LatheAction):
    """Remove every stroke, leaving the block or the turned template"""

    bl_idname = "shapewright.clear_strokes"
    bl_label = "Clear Strokes"

    def act(self, context: Any) -> None:
        from ...scene import live

        live.update(context.active_object, {"strokes": ()})


def is_curve(obj: Any) -> bool:
    if stored.is_live(obj) and stored.is_readable(obj):
        return stored.kind_of(obj) is Bezier
    return obj.type == "CURVE"


class SHAPEWRIGHT_OT_template_from_curve(LatheAction):
    """Take a curve's shape as the template, at the size that it is drawn"""

    bl_idname = "shapewright.template_from_curve"
    bl_label = "Template from Curve"
    bl_options = {"REGISTER", "UNDO"}

    curve: props.StringProperty(
        name="Curve",
        description="A curve object, or a Shapewright Bézier",
        search=lambda _self, context, _text: [
            each.name for each in context.scene.objects if is_curve(each)
        ],
    )
    axis: props.EnumProperty(
        name="Axis",
        description="What the curve is spun about",
        items=(
            ("auto", "Automatic", "The middle or the straight side of a drawing, such as an SVG"),
            ("curve", "Curve's Origin", "A line through the curve's origin, upright if it can be"),
            ("lathe", "Lathe's Axis", "The piece's own axis, for a curve drawn beside it"),
        ),
    )

    def act(self, context: Any) -> None:
        from ...scene import live
        from .curves import outline_of

        obj, curve = context.active_object, context.scene.objects.get(self.curve)
        if curve is None or not is_curve(curve):
            raise ShapewrightError(f"The scene has no curve called {self.curve!r}.")
        context.view_layer.update()
        outline = outline_of(curve, self.axis, obj)
        if self.axis != "lathe":  # into the piece's own space
            outline /= obj.matrix_world.median_scale * stored.scene_unit() or 1
        length, radius = outline.max(axis=0).tolist()
        size = {"length": length, "radius": radius}
        live.update(obj, {"template": "curve", "outline": outline / length} | size)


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


def attach(undo: ExitStack) -> None:
    register_classes(
        undo,
        ShapewrightKnife,
        SHAPEWRIGHT_OT_carve,
        SHAPEWRIGHT_OT_clear_strokes,
        SHAPEWRIGHT_OT_template_from_curve,
        SHAPEWRIGHT_MT_curves,
    )
    owner: Any = bpy.types.WindowManager
    owner.shapewright_knife = props.PointerProperty(type=ShapewrightKnife)
    undo.callback(delattr, owner, "shapewright_knife")
