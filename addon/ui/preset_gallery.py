"""Picking a preset by its picture, and saving one's own."""

from contextlib import ExitStack
from functools import cache
from typing import Any

import bpy
from bpy import props

from ...core.errors import ShapewrightError
from ...core.settings.base import Settings
from ..bpy_types import Object
from ..live import events, jobs, properties, stored
from ..live.live_object import LiveObject
from ..preview import viewport
from . import thumbnails, user_presets
from .adding import FORGOTTEN, preset_items
from .base import LiveAction, shown_object

GALLERY = "shapewright_preset"
SCALE = 4.2  # the side of the picture, in rows


def _named(kind: type[Settings], name: str) -> Settings:
    if (own := user_presets.saved(kind).get(name)) is None:
        return kind.preset(name)
    if own.settings is None:
        raise ShapewrightError(own.problem)
    return own.settings


class SHAPEWRIGHT_OT_apply_preset(LiveAction):
    """Replace the object's settings with this preset's. Carving and keyframes stay"""

    bl_idname = "shapewright.apply_preset"
    bl_label = "Apply Preset"

    preset: props.StringProperty(name="Preset")

    def act(self, context: Any) -> None:
        obj = context.active_object
        kind = stored.kind_of(obj)
        preset = _named(kind, self.preset).values()
        values = {name: preset[name] for name, each in kind.declared.items() if not each.hand_work}
        if stored.binding_of(obj).keyed:
            jobs.request(obj)  # takes in their present values, so that the preset's count as edits
        used = stored.in_units(obj, LiveObject.of(obj).record.facts)
        in_scene_units = properties.rescaled(kind, values, 1 / stored.scene_unit())
        properties.write(stored.group(obj), kind, in_scene_units, used)
        # Hand work that stays, such as carving, is in the object's own unit.
        built = LiveObject.of(obj).built
        is_worked = any(getattr(built, name) != preset[name] for name in preset.keys() - values)
        jobs.request(obj, viewport.reveal, is_true_size=not is_worked)


class SHAPEWRIGHT_OT_save_preset(LiveAction):
    """Keep these settings as a preset of your own, with the view as its picture"""

    bl_idname = "shapewright.save_preset"
    bl_label = "Save Preset"
    bl_options = {"INTERNAL"}
    bl_property = "name"

    name: props.StringProperty(name="Name", options=FORGOTTEN)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Save")

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop(self, "name")
        if user_presets.path_for(stored.kind_of(shown_object(context)), self.name).exists():
            layout.label(text="Replaces your preset of that name", icon="ERROR")

    def act(self, context: Any) -> None:
        saved = user_presets.save(LiveObject.of(context.active_object).settings, self.name)
        if not bpy.app.background and context.area and context.area.type == "VIEW_3D":
            thumbnails.capture(context, saved.thumbnail)
        events.redraw()


class SHAPEWRIGHT_OT_remove_preset(LiveAction):
    """Delete this preset of your own. Objects that use it stay as they are"""

    bl_idname = "shapewright.remove_preset"
    bl_label = "Delete Preset"
    bl_options = {"INTERNAL"}

    name: props.StringProperty(name="Name", options=FORGOTTEN)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        manager = context.window_manager
        return manager.invoke_confirm(
            self, event, title=f"Delete {self.name}?", confirm_text="Delete"
        )

    def act(self, context: Any) -> None:
        own = user_presets.saved(stored.kind_of(context.active_object))
        if self.name not in own:
            raise ShapewrightError(f"You have saved no preset called {self.name}.")
        user_presets.remove(own[self.name])
        events.redraw()


@cache
def _built_in(kind: type[Settings]) -> dict[str, Settings]:
    return {name: kind.preset(name) for name in kind.presets}


_nearest: dict[tuple[Any, ...], tuple[str, bool]] = {}  # the last answer, for each redraw


def nearest(obj: Object) -> tuple[str, bool]:
    """The preset that differs from the object in the fewest settings, and whether in none."""
    live = LiveObject.of(obj)
    own = {name: each.settings for name, each in user_presets.saved(live.kind).items()}
    key = obj.session_uid, obj.data.shapewright, *map(id, own.values())
    if key not in _nearest:
        try:
            built = live.built
        except ShapewrightError:
            built = live.kind()
        names = [name for name, each in live.kind.declared.items() if not each.hand_work]
        differences = {
            preset: sum(getattr(settings, name) != getattr(built, name) for name in names)
            for preset, settings in (own | _built_in(live.kind)).items()
            if settings is not None
        }
        best = min(differences, key=differences.__getitem__)
        _nearest.clear()
        _nearest[key] = best, not differences[best]
    return _nearest[key]


@cache  # Blender needs the items' strings kept alive
def _kept(items: tuple[Any, ...]) -> list[Any]:
    return list(items)


def _items(_manager: Any, context: Any) -> list[Any]:
    if (live := LiveObject.find(shown_object(context or bpy.context))) is None:
        return []
    kind = live.kind
    found = [(*item, thumbnails.built_in(kind.kind, item[0])) for item in preset_items(kind)]
    own = user_presets.saved(kind).values()
    found += [(each.name, each.name, "Your own preset", each.thumbnail) for each in own]
    return _kept(
        tuple(
            (*texts, thumbnails.icon(picture, kind.icon), number)
            for number, (*texts, picture) in enumerate(found)
        )
    )


def _shown(manager: Any) -> int:
    names = [name for name, *_ in _items(manager, None)]
    return names.index(nearest(shown_object(bpy.context))[0]) if names else 0


def _pick(manager: Any, number: int) -> None:
    operators: Any = bpy.ops
    context: Any = bpy.context
    obj = shown_object(context)
    with context.temp_override(active_object=obj):
        try:
            operators.shapewright.apply_preset(
                "EXEC_DEFAULT", True, preset=_items(manager, None)[number][0]
            )
        except RuntimeError as error:  # a property has no report of its own
            obj.shapewright.problem = str(error).removeprefix("Error: ").strip()


def draw_picture(layout: Any, context: Any) -> None:
    layout.template_icon_view(
        context.window_manager, GALLERY, show_labels=True, scale=SCALE, scale_popup=5.5
    )


def draw_name(layout: Any, obj: Object) -> None:
    name, is_exact = nearest(obj)
    row = layout.row(align=True)
    labels = {each: label for each, label, _ in preset_items(stored.kind_of(obj))}
    row.label(text=labels.get(name, name) if is_exact else "Custom", translate=False)
    if is_exact and name not in labels:
        row.operator(SHAPEWRIGHT_OT_remove_preset.bl_idname, text="", icon="REMOVE").name = name
    else:
        row.operator(SHAPEWRIGHT_OT_save_preset.bl_idname, text="", icon="ADD")


def register(cleanup: ExitStack) -> None:
    thumbnails.register(cleanup)
    events.register_classes(
        cleanup,
        SHAPEWRIGHT_OT_apply_preset,
        SHAPEWRIGHT_OT_save_preset,
        SHAPEWRIGHT_OT_remove_preset,
    )
    gallery = props.EnumProperty(
        name="Preset",
        description="Replace the settings with a preset's. Carving and keyframes stay",
        items=_items,
        get=_shown,
        set=_pick,
    )
    events.define(cleanup, bpy.types.WindowManager, **{GALLERY: gallery})
