"""Take what was done in Sculpt Mode into a terrain's sculpt layer, and erode it."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ....core.kinds.terrain.kind import Terrain
from ....core.kinds.terrain.layers import EMPTY
from ....core.kinds.terrain.sculpting import layer_for
from ...bpy_types import Object
from ...live import attributes, editing, handwork, stored
from ...live.live_object import LiveObject
from ...ui.base import LiveAction, not_editable
from ...ui.panels import Sidebar
from .readback import top_of


def erode_sculpting(obj: Object) -> None:
    """A mesh whose faces have changed too, or that has shape keys, is kept as a hidden copy."""
    live = LiveObject.of_kind(obj, Terrain)
    editing.require_editable(obj)
    editing.require_sources_unchanged(obj)
    built, record = live.built, live.record
    if built.blocks or built.tile:
        raise ShapewrightError("A sculpt layer needs the whole world, not blocks or one tile.")
    layer = layer_for(built, top_of(obj.data, live.facts())[0].heights)
    with ExitStack() as rollback:
        if handwork.has_same_faces(obj.data, record) and not obj.data.shape_keys:
            rollback.callback(live.record.store, obj.data)
            # The moved vertices are accounted for now, and no longer hold a rebuild back.
            record.checksums["position"] = attributes.current_digest(obj.data, "position")
            record.store(obj.data)
        editing.update(obj, {"sculpt": layer, "sculpt_strength": 1}, keep_copy=True)
        rollback.pop_all()


class SHAPEWRIGHT_OT_erode_sculpting(LiveAction):
    """Keep the sculpted heights as a layer under the erosion, through any new seed or resolution"""

    bl_idname = "shapewright.erode_sculpting"
    bl_label = "Erode Sculpting"

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return not_editable(context.active_object, Terrain)

    def act(self, context: Any) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        erode_sculpting(context.active_object)


class SHAPEWRIGHT_OT_remove_sculpting(LiveAction):
    """Remove the sculpt layer"""

    bl_idname = "shapewright.remove_sculpting"
    bl_label = "Remove Sculpt Layer"
    kind = Terrain

    def act(self, context: Any) -> None:
        editing.update(context.active_object, {"sculpt": {}})


class SHAPEWRIGHT_PT_sculpting(Sidebar):
    """The settings are hidden in Sculpt Mode, so the button has a panel of its own there."""

    bl_label = "Terrain"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.mode == "SCULPT" and not not_editable(context.active_object, Terrain)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator("shapewright.erode_sculpting", icon="MOD_OCEAN")


def draw_buttons(layout: Any, terrain: Object) -> None:
    layout.operator("object.mode_set", text="Sculpt", icon="SCULPTMODE_HLT").mode = "SCULPT"
    row = layout.row(align=True)
    row.operator("shapewright.erode_sculpting", icon="MOD_OCEAN")
    if stored.group(terrain).sculpt != EMPTY:
        row.operator("shapewright.remove_sculpting", text="", icon="X")


CLASSES = SHAPEWRIGHT_OT_erode_sculpting, SHAPEWRIGHT_OT_remove_sculpting, SHAPEWRIGHT_PT_sculpting
