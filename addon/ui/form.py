"""Draw a kind's settings, the same in the sidebar and in the redo panel."""

from typing import Any

from ...core.settings import Setting, Settings
from ...core.specs import Structured
from ..kinds import extras
from ..scene.properties import label


def draw_settings(layout: Any, owner: Any, kind: type[Settings], obj: Any = None) -> None:
    layout.use_property_split, layout.use_property_decorate = True, False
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
                if obj is None or not extras(kind).draw_setting(column, obj, name):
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
