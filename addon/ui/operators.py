"""Operators on objects that are already in the scene."""

import os
from typing import Any

import bpy
from bpy import props

from ...core.io.formats import PRINT_SUFFIXES
from ..io.export import export_objects
from ..live import editing, events, jobs, properties, stored
from ..live.live_object import LiveObject
from ..live.record import Record
from ..preview import viewport
from .base import Action, LiveAction

# What the last export told the user, by the object's session_uid.
NOTES: dict[int, str] = {}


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


class SHAPEWRIGHT_OT_apply_preset(LiveAction):
    """Replace the object's settings with this preset's. Carving and keyframes stay"""

    bl_idname = "shapewright.apply_preset"
    bl_label = "Apply Preset"

    preset: props.StringProperty(name="Preset")

    def act(self, context: Any) -> None:
        obj = context.active_object
        kind = stored.kind_of(obj)
        preset = kind.preset(self.preset).values()
        values = {name: preset[name] for name, each in kind.declared.items() if not each.hand_work}
        if stored.binding_of(obj).keyed:
            jobs.request(obj)  # takes in their present values, so that the preset's count as edits
        used = stored.in_units(obj, Record.of(obj.data).facts)
        in_scene_units = properties.rescaled(kind, values, 1 / stored.scene_unit())
        properties.write(stored.group(obj), kind, in_scene_units, used)
        # Hand work that stays, such as carving, is in the object's own unit.
        built = LiveObject.of(obj).built
        is_worked = any(getattr(built, name) != preset[name] for name in preset.keys() - values)
        jobs.request(obj, viewport.reveal, is_true_size=not is_worked)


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


class SHAPEWRIGHT_OT_export(Action):
    """Write the selected objects to a file. Its suffix picks the format"""

    bl_idname = "shapewright.export"
    bl_label = "Export"
    bl_options = {"REGISTER"}

    filepath: props.StringProperty(name="File", subtype="FILE_PATH")
    check_existing: props.BoolProperty(default=True, options={"HIDDEN"})
    suffix: props.StringProperty(default=".glb", options={"HIDDEN", "SKIP_SAVE"})
    print_size: props.FloatProperty(
        name="Print Size (mm)",
        description="The longest side of an STL or a 3MF, in millimetres. Zero keeps the true size",
        soft_min=0,
        soft_max=500,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return super().poll_reason(context) if context.active_object else "Select an object first"

    def invoke(self, context: Any, event: Any) -> set[Any]:
        folder = os.path.dirname(self.filepath) or stored.blend_folder()
        name = bpy.path.clean_name(context.active_object.name)
        self.filepath = os.path.join(folder, name + self.suffix)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        if self.filepath.lower().endswith(PRINT_SUFFIXES):
            layout.prop(self, "print_size")

    def act(self, context: Any) -> None:
        path = bpy.path.abspath(self.filepath)
        print_size = (
            self.print_size if self.print_size and path.lower().endswith(PRINT_SUFFIXES) else None
        )
        note = export_objects(context.selected_objects or context.active_object, path, print_size)
        self.report({"INFO"}, f"Wrote {path}\n{note or ''}".strip())
        if note:
            # The numbers are needed in another program, long after a report has faded.
            NOTES.clear()
            NOTES[context.active_object.session_uid] = f"{os.path.basename(path)}: {note}"
            events.redraw()


class SHAPEWRIGHT_OT_save_recipe(Action):
    """Write the scene's live objects as a recipe that `shapewright run` rebuilds"""

    bl_idname = "shapewright.save_recipe"
    bl_label = "Save Scene as Recipe"
    bl_options = {"REGISTER"}

    filepath: props.StringProperty(name="File", subtype="FILE_PATH")
    check_existing: props.BoolProperty(default=True, options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> set[Any]:
        name = bpy.path.clean_name(context.scene.name) + ".toml"
        self.filepath = self.filepath or os.path.join(stored.blend_folder(), name)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any) -> None:
        path = bpy.path.ensure_ext(bpy.path.abspath(self.filepath), ".toml")
        note = export_objects(list(context.scene.objects), path, None)
        self.report({"WARNING" if note else "INFO"}, f"Wrote {path}\n{note}".strip())


CLASSES = (
    SHAPEWRIGHT_OT_save_recipe,
    SHAPEWRIGHT_OT_rebuild,
    SHAPEWRIGHT_OT_detach,
    SHAPEWRIGHT_OT_revert,
    SHAPEWRIGHT_OT_apply_preset,
    SHAPEWRIGHT_OT_cancel,
    SHAPEWRIGHT_OT_reveal,
    SHAPEWRIGHT_OT_export,
)
