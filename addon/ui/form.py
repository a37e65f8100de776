"""Draw a kind's settings, the same in the sidebar and in the redo panel."""

import textwrap
from collections.abc import Iterable
from typing import Any, Generic

from ...core.settings.base import Setting, Settings
from ...core.settings.specs import Structured
from ..bpy_types import Object
from ..live import keyed, properties, stored
from ..live.adapter import capability
from ..live.live_object import Kind, LiveObject
from ..live.properties import label

CHARACTER_WIDTH = 6.4  # pixels, about, at an interface scale of 1
UNSORTED = "More"  # the heading of settings that have no section and are not featured


class CustomPanel(Generic[Kind]):
    def draw_tools(self, layout: Any, context: Any, live: LiveObject[Kind]) -> None:
        """Buttons under the featured settings."""

    def draw_setting(self, layout: Any, live: LiveObject[Kind], name: str) -> bool:
        """Draw a setting in the sidebar in a way of the kind's own, and return True if so."""
        return False


def draw_text(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    width = context.region.width / (context.preferences.system.ui_scale or 1) - 85
    columns = max(int(width / CHARACTER_WIDTH), 12)
    lines = [line for each in text.splitlines() for line in textwrap.wrap(each, columns)]
    column = layout.column(align=True)
    for index, line in enumerate(lines):
        column.label(
            text=line, icon="BLANK1" if index and icon != "NONE" else icon, translate=False
        )


def draw_settings(layout: Any, owner: Any, kind: type[Settings], obj: Any = None) -> None:
    draw_featured(layout, owner, kind, obj)
    draw_sections(layout, owner, kind, obj)


def _featured(kind: type[Settings]) -> Iterable[str]:
    return kind.featured or [name for name, each in kind.declared.items() if not each.section]


def _applies(setting: Setting, owner: Any) -> bool:
    return setting.when is None or bool(setting.when(owner))


def draw_featured(layout: Any, owner: Any, kind: type[Settings], obj: Any = None) -> None:
    names = [name for name in _featured(kind) if _applies(kind.declared[name], owner)]
    _draw_rows(layout, owner, kind, obj, names)


def draw_sections(layout: Any, owner: Any, kind: type[Settings], obj: Any = None) -> None:
    """All the settings that are not featured, under headings that start closed."""
    sections: dict[str, list[str]] = {}
    for name, setting in kind.declared.items():
        if name not in _featured(kind) and _applies(setting, owner):
            sections.setdefault(setting.section or UNSORTED, []).append(name)
    for title in sorted(sections, key=lambda title: title == UNSORTED):
        header, body = layout.panel(f"shapewright_{kind.kind}_{title}", default_closed=True)
        header.label(text=title)
        if body is not None:
            _draw_rows(body, owner, kind, obj, sections[title])


def _draw_rows(layout: Any, owner: Any, kind: type[Settings], obj: Any, names: list[str]) -> None:
    custom, column = capability(obj, CustomPanel), layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        if custom and custom.draw_setting(column, LiveObject.of(obj), name):
            continue
        if obj and keyed.is_held(obj, name):
            _draw_keyed(column, obj, name, kind.declared[name])
        else:
            draw_setting(column, owner, name, kind.declared[name])


def draw_setting(layout: Any, owner: Any, name: str, setting: Setting) -> None:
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
