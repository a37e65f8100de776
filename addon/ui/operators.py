"""Operators on objects that are already in the scene."""

from typing import Any

from bpy import props

from ..live import editing, jobs
from ..preview import viewport
from .base import Action, LiveAction


class SHAPEWRIGHT_OT_rebuild(LiveAction):
    bl_idname = "shapewright.rebuild"
    bl_label = "Rebuild"

    keep_copy: props.BoolProperty(name="Keep a Copy", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        if properties.keep_copy:
            return "Keep the hand work in a hidden copy of the object, and rebuild this one"
        return "Build the mesh afresh, reading any source file again"

    def act(self, context: Any) -> None:
        editing.update(context.active_object, {}, self.keep_copy)


class SHAPEWRIGHT_OT_detach(LiveAction):
    """Keep the mesh as it is, as an ordinary object with no settings"""

    bl_idname = "shapewright.detach"
    bl_label = "Detach"

    def act(self, context: Any) -> None:
        editing.detach(context.active_object)


class SHAPEWRIGHT_OT_revert(LiveAction):
    """Go back to the settings that built the mesh"""

    bl_idname = "shapewright.revert"
    bl_label = "Revert Settings"

    def act(self, context: Any) -> None:
        editing.revert(context.active_object)


class SHAPEWRIGHT_OT_cancel(Action):
    """Stop building, and keep the mesh as it was"""

    bl_idname = "shapewright.cancel"
    bl_label = "Cancel Build"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return "" if jobs.running else "Nothing is being built"

    def act(self, context: Any) -> None:
        jobs.cancel()


class SHAPEWRIGHT_OT_reveal(Action):
    """Frame the object, extend the clipping to reach it, and show its colours"""

    bl_idname = "shapewright.reveal"
    bl_label = "Show"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return "" if context.active_object else "Select an object first"

    def act(self, context: Any) -> None:
        viewport.reveal(context.active_object)


CLASSES = (
    SHAPEWRIGHT_OT_rebuild,
    SHAPEWRIGHT_OT_detach,
    SHAPEWRIGHT_OT_revert,
    SHAPEWRIGHT_OT_cancel,
    SHAPEWRIGHT_OT_reveal,
)
