"""What all of Shapewright's operators share."""

from contextlib import ExitStack
from typing import Any

import bpy

from ...core.errors import ShapewrightError
from ..scene import stored


def register_classes(undo: ExitStack, *classes: Any) -> None:
    for cls in classes:
        bpy.utils.register_class(cls)
        undo.callback(bpy.utils.unregister_class, cls)


def borrow(undo: ExitStack, owner: Any, *names: str, **values: Any) -> None:
    """Have `undo` put these properties back, and set those that are given values."""
    for name in (*names, *values):
        was = getattr(owner, name)
        is_array = hasattr(was, "__len__") and not isinstance(was, str)  # it would follow a change
        undo.callback(setattr, owner, name, tuple(was) if is_array else was)
    for name, value in values.items():
        setattr(owner, name, value)


class Action(bpy.types.Operator):
    """An operator that needs Object Mode, is one undo step, and reports a user's mistake."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def obstacle(cls, context: Any) -> str:
        """Why the operator cannot run now, if it cannot."""
        return "" if context.mode == "OBJECT" else "Switch to Object Mode first"

    @classmethod
    def poll(cls, context: Any) -> bool:
        if obstacle := cls.obstacle(context):
            cls.poll_message_set(obstacle)
        return not obstacle

    def act(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        try:
            self.act(context)
        except ShapewrightError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class LiveAction(Action):
    """One that edits the active live object."""

    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def obstacle(cls, context: Any) -> str:
        obj = context.active_object
        if obj is None or not stored.is_live(obj):
            return "Select a live Shapewright object first"
        if not stored.is_readable(obj):
            return "Made by a newer Shapewright. Update to edit it"
        if not stored.is_local(obj):
            return "Linked from another file. Make it local to edit it"
        return super().obstacle(context)
