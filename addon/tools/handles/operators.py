"""The operators that both kinds share. Each works from the object or from one of its handles."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any, ClassVar

from ....core.errors import ShapewrightError
from ....core.settings.base import Settings
from ....core.steps import Paced, finish
from ...live import jobs
from ...live.handles import bake, handle_index, handover
from ...ui import overlay
from ...ui.base import Action, not_editable
from .. import modal
from ..bindings import Binding
from .session import Editing


def handle_poll_reason(context: Any, kind: type[Settings[Any]] | None = None) -> str:
    obj = handle_index.owner_of(context.active_object)
    return not_editable(obj, kind) if obj or kind else "Select an object that has handles first"


class OwnerAction(Action):
    kind: ClassVar[type[Settings[Any]] | None] = None

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return handle_poll_reason(context, cls.kind) or super().poll_reason(context)


class SHAPEWRIGHT_OT_edit_handles(modal.Tool):
    """Drag handles directly, click to add one, and press X to remove one"""

    bl_idname = "shapewright.edit_handles"
    bl_label = "Edit Handles"
    key_map = (
        Binding("grab", "Drag or Add", "LEFTMOUSE"),
        Binding("grab_negative", "Add Negative Ball", "LEFTMOUSE", ctrl=True),
        Binding("remove", "Remove", "X"),
        Binding("delete", "Remove", "DEL"),
        Binding("grow", "Mass", "WHEELUPMOUSE", ctrl=True),
        Binding("shrink", "Mass", "WHEELDOWNMOUSE", ctrl=True),
        Binding("undo", "Undo", "Z", ctrl=True, repeats=True),
        modal.KEEP,
        modal.DISCARD,
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return handle_poll_reason(context) or super().poll_reason(context)

    def start(self, context: Any, cleanup: ExitStack) -> modal.Session:
        return Editing(context, cleanup)


class Baking(modal.Session):
    def __init__(self, context: Any, cleanup: ExitStack) -> None:
        super().__init__(context, cleanup)
        self.work = Paced(bake.bake(handle_index.owner_of(context.active_object), context.scene))

    def tick(self, context: Any, seconds: float) -> None:
        if self.work.advance(4 * jobs.SLICE):
            self.outcome = "keep"

    def draw_screen(self) -> None:
        overlay.card([f"Baking… {self.work.progress:.0%}"])

    def close(self, keep: bool) -> None:
        self.work.steps.close()


class SHAPEWRIGHT_OT_bake_handles(modal.Tool):
    """Store a mesh for each frame of the scene, so that it plays without Shapewright"""

    bl_idname = "shapewright.bake_handles"
    bl_label = "Bake Handles"
    key_map = (Binding("discard", "Cancel", "ESC"),)

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return handle_poll_reason(context) or (super() if context.area else Action).poll_reason(
            context
        )

    def start(self, context: Any, cleanup: ExitStack) -> modal.Session:
        return Baking(context, cleanup)

    def act(self, context: Any) -> None:
        finish(bake.bake(handle_index.owner_of(context.active_object), context.scene))


class SHAPEWRIGHT_OT_free_bake(OwnerAction):
    """Remove the stored meshes, and follow the handles again"""

    bl_idname = "shapewright.free_bake"
    bl_label = "Free Bake"
    bl_options = {"UNDO"}

    def act(self, context: Any) -> None:
        obj = handle_index.owner_of(context.active_object)
        bake.free(obj)
        jobs.catch_up([obj])


class SHAPEWRIGHT_OT_make_handles(OwnerAction):
    """Make the selected empties handles of the active object, where they stand"""

    bl_idname = "shapewright.make_handles"
    bl_label = "Make Handles"
    bl_options = {"UNDO"}

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return super().poll_reason(context) or (
            "" if selected_empties(context) else "Select empties too"
        )

    def act(self, context: Any) -> None:
        obj = handle_index.owner_of(context.active_object)
        own, empties = handle_index.handle_adapter(obj), selected_empties(context)
        assert own is not None
        context.view_layer.update()
        if own.has_input(obj) or not handover.is_held(obj, own) or not handover.is_stamped(obj):
            raise ShapewrightError(f"{obj.name} has no handles of its own to add to.")
        if any(obj in empty.children_recursive for empty in empties):
            raise ShapewrightError(f"A parent of {obj.name} cannot be its handle.")
        handover.adopt(obj, own, empties)
        jobs.follow(obj, wait=False)


def selected_empties(context: Any) -> list[Any]:
    """The selected empties that are no handles yet."""
    empties = (each for each in context.selected_objects if each.type == "EMPTY")
    return [each for each in empties if not handle_index.could_be_handle(each) and not each.library]


CLASSES = (
    SHAPEWRIGHT_OT_make_handles,
    SHAPEWRIGHT_OT_edit_handles,
    SHAPEWRIGHT_OT_bake_handles,
    SHAPEWRIGHT_OT_free_bake,
)
