"""The operators that both kinds share. Each works from the object or from one of its handles."""

from __future__ import annotations

import time
from contextlib import ExitStack
from typing import Any, ClassVar

from ...core.errors import ShapewrightError
from ...core.steps import finish
from ..scene import jobs, stored
from ..ui import modal
from ..ui.base import Action
from ..ui.bindings import Binding
from . import bake, family, keeping


def obstacle_for(context: Any, kind: str = "") -> str:
    obj = family.owner_of(context.active_object)
    if obj is None or (kind and obj.shapewright.kind != kind):
        return f"Select a live {kind or 'Bézier or metaballs'} object first"
    return "" if stored.is_local(obj) else "Linked from another file. Make it local to edit it"


class OwnerAction(Action):
    kind: ClassVar[str] = ""

    @classmethod
    def obstacle(cls, context: Any) -> str:
        return obstacle_for(context, cls.kind) or super().obstacle(context)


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
    def obstacle(cls, context: Any) -> str:
        return obstacle_for(context) or super().obstacle(context)

    def start(self, context: Any, undo: ExitStack) -> modal.Session:
        from .editing import Editing

        return Editing(context, undo)


class Baking(modal.Session):
    def __init__(self, context: Any, undo: ExitStack) -> None:
        super().__init__(context, undo)
        self.steps = bake.bake(family.owner_of(context.active_object), context.scene)
        self.progress = 0.0

    def tick(self, context: Any, seconds: float) -> None:
        deadline = time.perf_counter() + 4 * jobs.SLICE
        for progress in self.steps:
            self.progress = progress
            if time.perf_counter() > deadline:
                return
        self.outcome = "keep"

    def draw_screen(self) -> None:
        from ..ui import overlay

        overlay.card([f"Baking… {self.progress:.0%}"])

    def close(self, keep: bool) -> None:
        self.steps.close()


class SHAPEWRIGHT_OT_bake_handles(modal.Tool):
    """Store a mesh for each frame of the scene, so that it plays without Shapewright"""

    bl_idname = "shapewright.bake_handles"
    bl_label = "Bake Handles"
    key_map = (Binding("discard", "Cancel", "ESC"),)

    @classmethod
    def obstacle(cls, context: Any) -> str:
        return obstacle_for(context) or (super() if context.area else Action).obstacle(context)

    def start(self, context: Any, undo: ExitStack) -> modal.Session:
        return Baking(context, undo)

    def act(self, context: Any) -> None:
        finish(bake.bake(family.owner_of(context.active_object), context.scene))


class SHAPEWRIGHT_OT_free_bake(OwnerAction):
    """Remove the stored meshes, and follow the handles again"""

    bl_idname = "shapewright.free_bake"
    bl_label = "Free Bake"
    bl_options = {"UNDO"}

    def act(self, context: Any) -> None:
        obj = family.owner_of(context.active_object)
        bake.free(obj)
        jobs.catch_up([obj])


class SHAPEWRIGHT_OT_make_handles(OwnerAction):
    """Make the selected empties handles of the active object, where they stand"""

    bl_idname = "shapewright.make_handles"
    bl_label = "Make Handles"
    bl_options = {"UNDO"}

    @classmethod
    def obstacle(cls, context: Any) -> str:
        return super().obstacle(context) or ("" if strangers(context) else "Select empties too")

    def act(self, context: Any) -> None:
        obj = family.owner_of(context.active_object)
        own, empties = family.extras_of(obj), strangers(context)
        assert own is not None
        context.view_layer.update()
        if own.source(obj) or not keeping.is_held(obj, own) or not keeping.is_stamped(obj):
            raise ShapewrightError(f"{obj.name} has no handles of its own to add to.")
        if any(obj in empty.children_recursive for empty in empties):
            raise ShapewrightError(f"A parent of {obj.name} cannot be its handle.")
        keeping.adopt(obj, own, empties)
        jobs.follow(obj, wait=False)


def strangers(context: Any) -> list[Any]:
    """The selected empties that are no handles yet."""
    empties = (each for each in context.selected_objects if each.type == "EMPTY")
    return [each for each in empties if not family.could_be_handle(each) and not each.library]


CLASSES = (
    SHAPEWRIGHT_OT_make_handles,
    SHAPEWRIGHT_OT_edit_handles,
    SHAPEWRIGHT_OT_bake_handles,
    SHAPEWRIGHT_OT_free_bake,
)
