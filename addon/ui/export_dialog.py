"""The Export dialog, which asks what the files are for, and Export Again."""

import json
import os
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import Any

import bpy
from bpy import props

from ...core.errors import ShapewrightError
from ...core.io.formats import (
    FORMATS,
    PRINT_SUFFIXES,
    Format,
    Purpose,
    formats_for,
    formats_of,
    suffix_of,
)
from ..bpy_types import Object
from ..io.export import export_objects, export_with_report
from ..live import events, properties, stored
from ..live.live_object import LiveObject
from .adding import FORGOTTEN, HIDDEN
from .base import Action
from .form import draw_setting, draw_text

PURPOSES = {
    Purpose.ENGINE: ("Game Engine", "Unreal, Unity, Godot or the web", "SCENE_DATA"),
    Purpose.PRINT: ("3D Print", "A solid in millimetres, for a slicer", "MOD_SOLIDIFY"),
    Purpose.PAPER: ("Paper or Laser", "Pages, drawings and outlines", "FILE_IMAGE"),
    Purpose.MESH: ("Mesh", "For another 3D program", "MESH_DATA"),
    Purpose.ANIMATION: ("Animation", "A mesh that moves", "RENDER_ANIMATION"),
    Purpose.DATA: ("Other", "Recipes, reports and data", "FILE_TEXT"),
}
LAST = "shapewright_export"

# What the last export told the user, by the object's session_uid.
NOTES: dict[int, str] = {}


@dataclass(frozen=True)
class Export:
    """Files, and the objects that they hold. The first object remembers its last one."""

    objects: list[str]
    paths: list[str]
    purpose: str
    print_size: float

    @staticmethod
    def last(obj: Object | None) -> "Export | None":
        """A duplicate has another name, and so cannot write over its original's files."""
        text = obj and getattr(obj, LAST)
        found = Export(**json.loads(text)) if text else None
        return found if found and obj and found.objects[0] == obj.name else None

    def write(self, objects: list[Object]) -> str:
        """Returns the report."""
        is_print = any(path.lower().endswith(PRINT_SUFFIXES) for path in self.paths)
        written, note = export_with_report(
            objects, self.paths, (is_print and self.print_size) or None
        )
        if objects[0].library is None:
            setattr(objects[0], LAST, json.dumps(vars(self)))
        # The numbers are needed in another program, long after a report has faded.
        NOTES.clear()
        NOTES[objects[0].session_uid] = note
        events.redraw()
        return f"{written}\n{note}".strip().replace("\n", " \n")  # the status bar drops breaks


def _subjects(context: Any) -> list[Object]:
    """The selected objects, the active one first. A handle stands for its owner."""
    objects = context.view_layer.objects
    chosen = sorted(filter(None, objects.selected), key=lambda each: each != objects.active)
    owners = (
        obj.parent if obj.type == "EMPTY" and LiveObject.find(obj.parent) else obj
        for obj in chosen or filter(None, [objects.active])
    )
    return list(dict.fromkeys(owners))


def _formats(context: Any) -> dict[str, Format]:
    """A kind's own come first, since they suit it best."""
    lives = map(LiveObject.find, _subjects(context))
    found = formats_of([live.kind if live else None for live in lives])
    return dict(sorted(found.items(), key=lambda pair: pair[0] in FORMATS))


def _offered(formats: dict[str, Format], purpose: str) -> dict[str, Format]:
    """Of two suffixes for one format, only the first."""
    by_label: dict[str, str] = {}
    for suffix, each in formats.items():
        if Purpose[purpose] in each.purpose:
            by_label.setdefault(each.label, suffix)
    return {suffix: formats[suffix] for suffix in by_label.values()}


def _likeliest(obj: Object, formats: dict[str, Format]) -> Purpose:
    live = LiveObject.find(obj)
    if live and live.record.solid and is_print_sized(obj):
        return Purpose.PRINT
    is_for_engines = Purpose.ENGINE in next(iter(formats.values())).purpose
    return Purpose.ENGINE if is_for_engines and formats.keys() != FORMATS.keys() else Purpose.MESH


def is_print_sized(obj: Object) -> bool:
    """Whether a printer might make it as it is: no side is over a metre."""
    return max(obj.dimensions[:]) * stored.scene_unit() <= 1


def _true_size(objects: list[Object]) -> str:
    longest = max(objects[0].dimensions[:]) * stored.scene_unit()
    if len(objects) > 1:
        return "At their true size"
    size = f"{1000 * longest:.4g} mm" if is_print_sized(objects[0]) else f"{longest:,.1f} m"
    return f"At its true size, {size}"


@cache  # Blender needs the items' strings kept alive
def _items(purposes: tuple[Purpose, ...]) -> list[Any]:
    return [(each.name, *PURPOSES[each], each.value) for each in purposes]


def _purpose_items(_operator: Any, context: Any) -> list[Any]:
    formats = _formats(context or bpy.context).values()
    return _items(tuple(each for each in PURPOSES if any(each in one.purpose for one in formats)))


ShapewrightFormatChoice = properties.property_group(
    "ShapewrightFormatChoice", is_chosen=props.BoolProperty(description="Write this file")
)


class SHAPEWRIGHT_OT_export(Action):
    """Write the selected objects for a game engine, a printer, paper or another program"""

    bl_idname = "shapewright.export"
    bl_label = "Export"
    bl_options = {"REGISTER"}

    filepath: props.StringProperty(name="File", subtype="FILE_PATH")
    check_existing: props.BoolProperty(default=True, options={"HIDDEN"})
    purpose: props.EnumProperty(name="For", items=_purpose_items, options=FORGOTTEN)
    # Empty in a call from Python, where the file's suffix alone picks the format.
    choices: props.CollectionProperty(type=ShapewrightFormatChoice, options=HIDDEN)
    shown_suffix: props.StringProperty(options=HIDDEN)
    shown_purpose: props.StringProperty(options=HIDDEN)
    print_size: props.FloatProperty(
        name="Longest Side (mm)",
        description="Scale the print to this size, in millimetres. Zero keeps the true size",
        soft_min=0,
        soft_max=500,
        step=100,
        precision=1,
        options=FORGOTTEN,
    )

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        return super().poll_reason(context) if _subjects(context) else "Select an object first"

    def invoke(self, context: Any, event: Any) -> set[Any]:
        obj, formats = _subjects(context)[0], _formats(context)
        last = Export.last(obj)
        written = {suffix_of(path, formats) for path in last.paths} if last else set()
        for suffix in formats:
            choice = self.choices.add()
            choice.name, choice.is_chosen = suffix, suffix in written
        if last and "" not in written:
            self.filepath, self.print_size = last.paths[0], last.print_size
            self.purpose = self.shown_purpose = last.purpose
        else:
            folder = os.path.dirname(self.filepath) or stored.blend_folder()
            self.filepath = os.path.join(folder, bpy.path.clean_name(obj.name))
            self.purpose = _likeliest(obj, formats).name
        self.check(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def check(self, context: Any) -> bool:
        """Keep the file's name and the ticks in step, whichever of them the user has changed."""
        formats, before = _formats(context), self.filepath
        typed = suffix_of(before, formats)
        if typed and typed != self.shown_suffix:
            if Purpose[self.purpose] not in formats[typed].purpose:
                self.purpose = next(iter(formats[typed].purpose)).name
            if self.shown_suffix:
                self.choices[self.shown_suffix].is_chosen = False
            self.choices[typed].is_chosen = True
        if self.purpose != self.shown_purpose and not self._chosen(formats):
            self.choices[next(iter(_offered(formats, self.purpose)))].is_chosen = True
        self.shown_purpose = self.purpose
        if paths := self._paths(formats):
            self.filepath, self.shown_suffix = paths[0], suffix_of(paths[0], formats)
        return self.filepath != before

    def _chosen(self, formats: dict[str, Format]) -> list[str]:
        return [
            suffix
            for suffix, each in formats.items()
            if Purpose[self.purpose] in each.purpose and self.choices[suffix].is_chosen
        ]

    def _paths(self, formats: dict[str, Format]) -> list[str]:
        stem = self.filepath[: len(self.filepath) - len(suffix_of(self.filepath, formats))]
        return [stem + suffix for suffix in self._chosen(formats)]

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        if not self.choices:
            return
        formats = _formats(context)
        layout.label(text="What is it for?")
        buttons = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        buttons.prop(self, "purpose", expand=True)
        layout.separator()
        chosen, offered = self._chosen(formats), _offered(formats, self.purpose)
        ticks = layout.column(align=True)
        listed = (each for each in formats if each in offered or each in chosen)
        for suffix in sorted(listed, key=lambda each: each not in FORMATS):  # a kind may have many
            text = f"{formats[suffix].label} ({suffix})"
            ticks.prop(self.choices[suffix], "is_chosen", text=text)
        for path in filter(os.path.exists, map(bpy.path.abspath, self._paths(formats))):
            draw_text(layout, context, f"Replaces {os.path.basename(path)}", "ERROR")
        layout.separator()
        self._draw_options(layout.column(), context, [formats[each] for each in chosen])

    def _draw_options(self, layout: Any, context: Any, chosen: list[Format]) -> None:
        if self.purpose == Purpose.PRINT.name:
            layout.prop(self, "print_size")
            if not self.print_size:
                objects = _subjects(context)
                layout.label(text=_true_size(objects))
                if not is_print_sized(objects[0]):
                    layout.label(text="Too large for a printer", icon="ERROR")
        layout.use_property_split, layout.use_property_decorate = True, False
        if self.purpose == Purpose.ANIMATION.name:
            layout.prop(context.scene, "frame_start")
            layout.prop(context.scene, "frame_end")
        lives = list(filter(None, map(LiveObject.find, _subjects(context))))
        for name, owner in {name: each for each in chosen for name in each.options}.items():
            live = next(each for each in lives if owner in formats_for(each.kind).values())
            draw_setting(layout, live.properties, name, live.kind.declared[name])

    def act(self, context: Any) -> None:
        objects, formats = _subjects(context), _formats(context)
        if self.choices:
            self.check(context)
            paths, purpose = self._paths(formats), self.purpose
            if not paths:
                raise ShapewrightError("Tick at least one format.")
        else:
            named = formats.get(suffix_of(self.filepath, formats), FORMATS[".glb"])
            paths, purpose = [self.filepath], next(iter(named.purpose)).name or ""
        names, paths = [each.name for each in objects], [bpy.path.abspath(each) for each in paths]
        self.report({"INFO"}, Export(names, paths, purpose, self.print_size).write(objects))


class SHAPEWRIGHT_OT_export_again(Action):
    bl_idname = "shapewright.export_again"
    bl_label = "Export Again"
    bl_options = {"REGISTER"}

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        last = Export.last(context.active_object)
        return "\n".join(
            ["Write the files of the last export again", *(last.paths if last else ())]
        )

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        is_known = Export.last(context.active_object)
        return super().poll_reason(context) if is_known else "This object has not been exported"

    def act(self, context: Any) -> None:
        if last := Export.last(context.active_object):
            if gone := [name for name in last.objects if name not in context.scene.objects]:
                raise ShapewrightError(f"{gone[0]} is no longer in the scene. Use Export instead.")
            objects = [context.scene.objects[name] for name in last.objects]
            self.report({"INFO"}, last.write(objects))


class SHAPEWRIGHT_OT_close_export_note(Action):
    """Close this note"""

    bl_idname = "shapewright.close_export_note"
    bl_label = "Close"
    bl_options = {"INTERNAL"}

    def act(self, context: Any) -> None:
        NOTES.clear()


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


def draw_buttons(layout: Any) -> None:
    row = layout.row(align=True)
    row.operator(SHAPEWRIGHT_OT_export.bl_idname, text="Export…", icon="EXPORT")
    row.operator(SHAPEWRIGHT_OT_export_again.bl_idname, text="", icon="RECOVER_LAST")


def draw_note(layout: Any, context: Any, obj: Object) -> None:
    if note := NOTES.get(obj.session_uid):
        title = (box := layout.box()).row()
        title.label(text="Last Export", icon="INFO")
        title.operator(SHAPEWRIGHT_OT_close_export_note.bl_idname, text="", icon="X", emboss=False)
        draw_text(box, context, note)


def _draw_entries(menu: Any, _context: Any) -> None:
    menu.layout.operator(SHAPEWRIGHT_OT_export.bl_idname, text="Shapewright (Engine, Print, Paper)")
    menu.layout.operator(SHAPEWRIGHT_OT_save_recipe.bl_idname, text="Shapewright Recipe (.toml)")


def register(cleanup: ExitStack) -> None:
    events.register_classes(
        cleanup,
        ShapewrightFormatChoice,
        SHAPEWRIGHT_OT_export,
        SHAPEWRIGHT_OT_export_again,
        SHAPEWRIGHT_OT_close_export_note,
        SHAPEWRIGHT_OT_save_recipe,
    )
    last = props.StringProperty(description="The last export of this object, as JSON")
    events.define(cleanup, bpy.types.Object, **{LAST: last})
    events.extend_menu(cleanup, bpy.types.TOPBAR_MT_file_export, _draw_entries)
