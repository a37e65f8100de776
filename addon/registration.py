"""Add Shapewright to Blender, and take it out again in reverse."""

import atexit
from contextlib import ExitStack
from typing import Any

import bpy

from ..core.kinds import KINDS
from .kinds import extras
from .scene import handlers, lifecycle, properties
from .ui import adding, bindings, keymap, modal, operators, panels
from .ui.base import register_classes

_undo: ExitStack | None = None


def register() -> None:
    global _undo
    if _undo is not None:
        return
    with ExitStack() as undo:
        register_classes(
            undo, *properties.classes(), *adding.classes(), *operators.CLASSES, *panels.CLASSES
        )
        properties.attach(undo)
        lifecycle.attach(undo)
        handlers.attach(undo)
        keymap.attach(undo)
        for kind in KINDS.values():
            extras(kind).attach(undo)
        bindings.attach(undo, modal.Tool.__subclasses__())
        modal.attach(undo)

        add_menu: Any = bpy.types.VIEW3D_MT_add
        add_menu.append(panels.draw_add_menu_entry)
        undo.callback(add_menu.remove, panels.draw_add_menu_entry)

        command = bpy.utils.register_cli_command("shapewright", _command_line)
        undo.callback(bpy.utils.unregister_cli_command, command)

        if not bpy.app.binary_path:
            # As a Python module, Blender 4.5 hangs at exit while classes are registered.
            atexit.register(unregister)
            undo.callback(atexit.unregister, unregister)
        _undo = undo.pop_all()


def unregister() -> None:
    global _undo
    undo, _undo = _undo, None
    if undo is not None:
        undo.close()


def _command_line(arguments: list[str]) -> int:
    from .headless.cli import main

    return main(arguments)
