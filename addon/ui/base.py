"""What all of Shapewright's operators share."""

from contextlib import ExitStack
from typing import Any, ClassVar

import bpy

from ...core.errors import ShapewrightError
from ...core.settings.base import Settings
from ..bpy_types import Object
from ..live import stored


def override_props(cleanup: ExitStack, owner: Any, *names: str, **values: Any) -> None:
    """Have `cleanup` put these properties back, and set those that are given values."""
    for name in (*names, *values):
        was = getattr(owner, name)
        is_array = hasattr(was, "__len__") and not isinstance(was, str)  # it would follow a change
        cleanup.callback(setattr, owner, name, tuple(was) if is_array else was)
    for name, value in values.items():
        setattr(owner, name, value)


class Action(bpy.types.Operator):
    """An operator that needs Object Mode, is one undo step, and reports a user's mistake."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        """Why the operator cannot run now, if it cannot."""
        return "" if context.mode == "OBJECT" else "Switch to Object Mode first"

    @classmethod
    def poll(cls, context: Any) -> bool:
        if poll_reason := cls.poll_reason(context):
            cls.poll_message_set(poll_reason)
        return not poll_reason

    def act(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        try:
            self.act(context)
        except ShapewrightError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def not_editable(obj: Object | None, kind: type[Settings[Any]] | None = None) -> str:
    """Why this is no live object, of this kind, that can be edited; or nothing."""
    if obj is None or not stored.is_live(obj) or (kind and obj.shapewright.kind != kind.kind):
        return f"Select a live {kind.kind_label if kind else 'Shapewright'} object first"
    if not stored.is_readable(obj):
        return "Made by a newer Shapewright. Update to edit it"
    return "" if stored.is_local(obj) else "Linked from another file. Make it local to edit it"


def shown_object(context: Any) -> Any:
    """The one whose settings the sidebar shows. A handle or a companion shows its owner's."""
    obj = context.view_layer.objects.active
    is_owned = obj and not stored.is_live(obj) and obj.parent and stored.is_live(obj.parent)
    return obj.parent if is_owned else obj


class LiveAction(Action):
    """One that edits the active live object."""

    bl_options = {"UNDO", "INTERNAL"}
    kind: ClassVar[type[Settings[Any]] | None] = None  # that it must be of

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return not_editable(context.active_object, cls.kind) or super().poll_reason(context)
