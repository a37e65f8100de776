"""Draw a kind's settings, the same in the sidebar and in the redo panel."""

from typing import Any, Generic

from ...core.settings.base import Setting, Settings
from ...core.settings.specs import Structured
from ..bpy_types import Object
from ..live import keyed, properties, stored
from ..live.adapter import capability
from ..live.live_object import Kind, LiveObject
from ..live.properties import label


class CustomPanel(Generic[Kind]):
    def draw_tools(self, layout: Any, context: Any, live: LiveObject[Kind]) -> None:
        """Buttons above the settings."""

    def draw_setting(self, layout: Any, live: LiveObject[Kind], name: str) -> bool:
        """Draw a setting in the sidebar in a way of the kind's own, and return True if so."""
        return False


def draw_settings(layout: Any, owner: Any, kind: type[Settings], obj: Any = None) -> None:
    layout.use_property_split, layout.use_property_decorate = True, False
    custom = capability(obj, CustomPanel)
    sections: dict[str, dict[str, Setting]] = {}
    for name, setting in kind.declared.items():
        if setting.when is None or setting.when(owner):
            sections.setdefault(setting.section, {})[name] = setting
    for index, (title, settings) in enumerate(sections.items()):
        body = layout
        if title:
            header, body = layout.panel(
                f"shapewright_{kind.kind}_{title}", default_closed=index > 1
            )
            header.label(text=title)
        if body is not None:
            column = body.column()
            for name, setting in settings.items():
                if custom and custom.draw_setting(column, LiveObject.of(obj), name):
                    continue
                if obj and keyed.is_held(obj, name):
                    _draw_keyed(column, obj, name, setting)
                else:
                    _draw_setting(column, owner, name, setting)


def _draw_setting(layout: Any, owner: Any, name: str, setting: Setting) -> None:
    if setting.unset:
        row = layout.row(heading=label(name, setting), align=True)
        row.prop(owner, f"use_{name}", text="")
        value = row.row(align=True)
        value.active = getattr(owner, f"use_{name}")
        value.prop(owner, name, text="")
    elif not isinstance(setting.spec, Structured):
        layout.prop(owner, name)


def _draw_keyed(layout: Any, obj: Object, name: str, setting: Setting) -> None:
    column = layout.column()
    if setting.unset:
        column.prop(stored.group(obj), f"use_{name}", text=label(name, setting))
    column.use_property_decorate = True
    column.prop(obj, keyed.path(obj, name), text=" " if setting.unset else label(name, setting))


def draw_input(layout: Any, obj: Object, name: str) -> None:
    """The field for the object that supplies a setting."""
    layout.prop(stored.group(obj), properties.input_name(name))
