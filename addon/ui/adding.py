"""One add operator for each kind, with an argument for each setting."""

import json
from typing import Any, ClassVar

import bpy
from bpy import props

from ...core.settings.base import Settings
from ...core.settings.specs import File
from ..live import editing, properties, stored
from ..live.record import Record
from ..preview import viewport
from .base import Action
from .form import draw_settings

NO_PRESET = "none"
# Remembered arguments would make the same call give different results.
FORGOTTEN: set[Any] = {"SKIP_SAVE"}
HIDDEN: set[Any] = {"SKIP_SAVE", "HIDDEN"}


def preset_items(kind: type[Settings]) -> list[tuple[str, str, str]]:
    return [
        (name, name.replace("_", " ").title(), f"Use the {name} settings") for name in kind.presets
    ]


class Add(Action):
    kind: ClassVar[type[Settings]]
    preset: Any
    applied_preset: Any
    applied_files: Any
    from_interface: Any
    location: Any

    def invoke(self, context: Any, event: Any) -> set[Any]:
        # With the 3D cursor untouched the user has chosen no place, so we find a free one.
        is_free = not self.properties.is_property_set("location") and not any(
            context.scene.cursor.location
        )
        result = self.execute(context)
        if result == {"FINISHED"}:
            obj = context.view_layer.objects.active
            if is_free:
                viewport.step_aside(obj)
            self.location, self.from_interface = obj.location, True
            viewport.reveal(obj)
        return result

    def act(self, context: Any) -> None:
        if not self.properties.is_property_set("location"):
            self.location = context.scene.cursor.location
        settings = self._settings()
        obj = editing.add(settings, location=tuple(self.location))
        shown = (
            stored.in_units(obj, each) for each in (settings.values(), Record.of(obj.data).facts)
        )
        properties.write(self.properties, self.kind, *shown)
        if not obj.data.vertices and (hint := Record.of(obj.data).facts.get("hint")):
            self.report({"WARNING"}, hint)
        self.applied_preset = self.preset
        files = self.kind.files() + [
            name for name, each in self.kind.declared.items() if each.brings
        ]
        self.applied_files = json.dumps({name: getattr(settings, name) for name in files})
        if self.from_interface:
            viewport.reveal(obj, frame=False)

    def _settings(self) -> Settings:
        given = self.properties.is_property_set
        for name, setting in self.kind.declared.items():
            if setting.unset and given(name) and not given(f"use_{name}"):
                setattr(self, f"use_{name}", True)
        arguments = properties.read(self.properties, self.kind)
        values = {name: value for name, value in arguments.items() if given(name)}
        if self.applied_preset not in ("", self.preset):  # another was chosen in the redo panel
            values = {}
        for name, value in values.items():
            if isinstance(self.kind.declared[name].spec, File):
                values[name] = bpy.path.abspath(value)
        values = properties.rescaled(self.kind, values, stored.scene_unit())
        if self.applied_preset:  # in the redo panel, where what the last run used counts as given
            before = json.loads(self.applied_files or "{}")
            values |= self.kind.resets(before, values) | self.kind.brought(before, values)
        if self.preset == NO_PRESET:
            return self.kind(**values)
        return self.kind.preset(self.preset, **values)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        layout.prop(self, "preset")
        draw_settings(layout, self, self.kind)
        layout.prop(self, "location")


def classes() -> list[type]:
    return [_operator(kind) for kind in stored.kinds.values()]


def _operator(kind: type[Settings]) -> type:
    arguments = properties.annotations(kind, lambda *_: None, FORGOTTEN) | {
        "preset": props.EnumProperty(
            name="Preset",
            description="A named look; any other arguments change it",
            items=[(NO_PRESET, "Defaults", "Use the default settings"), *preset_items(kind)],
            options=FORGOTTEN,
        ),
        "location": props.FloatVectorProperty(
            name="Location",
            description="Where the object goes; by default, at the 3D cursor",
            subtype="TRANSLATION",
            options=FORGOTTEN,
        ),
        "applied_preset": props.StringProperty(options=HIDDEN),
        "applied_files": props.StringProperty(options=HIDDEN),
        "from_interface": props.BoolProperty(options=HIDDEN),
    }
    return type(
        f"SHAPEWRIGHT_OT_add_{kind.kind}",
        (Add,),
        {
            "bl_idname": f"shapewright.add_{kind.kind}",
            "bl_label": f"Add {kind.kind_label}",
            "bl_description": kind.__doc__,
            "kind": kind,
            "__annotations__": arguments,
        },
    )
