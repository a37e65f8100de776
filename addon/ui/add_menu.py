"""All that can be added, in groups: as a menu, and as buttons for the sidebar."""

from contextlib import ExitStack
from typing import Any

import bpy

from ...core.settings.base import Settings
from ..live import events, stored
from . import entries


def _categories() -> dict[str, list[type[Settings]]]:
    found: dict[str, list[type[Settings]]] = {}
    for kind in stored.kinds.values():
        found.setdefault(kind.category, []).append(kind)
    return found


def _draw_buttons(layout: Any, kinds: list[type[Settings]]) -> None:
    layout.operator_context = "INVOKE_REGION_WIN"
    for kind in kinds:
        for draw in entries.BEFORE[kind.kind]:
            draw(layout)
        add = layout.operator(f"shapewright.add_{kind.kind}", text=kind.kind_label, icon=kind.icon)
        add.preset = next(iter(kind.presets))
        for draw in entries.AFTER[kind.kind]:
            draw(layout)


def draw_groups(layout: Any) -> None:
    for category, kinds in _categories().items():
        column = layout.column(align=True)
        column.label(text=category)
        _draw_buttons(column, kinds)


class SHAPEWRIGHT_MT_add(bpy.types.Menu):
    """Add a landscape, a maze, a vessel, a blob, a curve or a fractal"""

    bl_label = "Shapewright"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        row = layout.row()
        for category, kinds in _categories().items():
            column = row.column()
            column.label(text=category)
            column.separator()
            _draw_buttons(column, kinds)


def _draw_entry(menu: Any, _context: Any) -> None:
    menu.layout.menu(SHAPEWRIGHT_MT_add.__name__, icon="RNDCURVE")


def register(cleanup: ExitStack) -> None:
    events.register_classes(cleanup, SHAPEWRIGHT_MT_add)
    events.extend_menu(cleanup, bpy.types.VIEW3D_MT_add, _draw_entry)
