"""Add Shapewright to Blender, and take it out again in reverse."""

import atexit
from collections.abc import Callable
from contextlib import ExitStack

import bpy

from .kinds.registry import ADAPTERS
from .live import (
    adapter,
    events,
    handlers,
    inputs,
    keyed_edits,
    lifecycle,
    main_thread,
    properties,
    stored,
    tracker,
    write_access,
)
from .tools import bindings, modal
from .tools.fly import operators as fly
from .tools.handles import setup as handles
from .ui import (
    add_menu,
    adding,
    edits,
    export_dialog,
    keymap,
    operators,
    panels,
    preset_gallery,
    print_panel,
)

_cleanup: ExitStack | None = None


def register(command: Callable[[list[str]], int] | None = None) -> None:
    """`command` is what `blender -c shapewright` runs."""
    global _cleanup
    if _cleanup is not None:
        return
    with ExitStack() as cleanup:
        adapter.register(cleanup, ADAPTERS)
        properties.register(cleanup, stored.kinds.values(), edits.edited)
        events.register_classes(cleanup, *adding.classes(), *operators.CLASSES, *panels.CLASSES)
        for part in (
            write_access,
            main_thread,
            tracker,
            keymap,
            add_menu,
            preset_gallery,
            export_dialog,
            modal,
            fly,
            print_panel,
        ):
            part.register(cleanup)
        handles.define_properties(cleanup)
        # In this order they hear of a file that is opened, and of each change.
        for part in (lifecycle, keyed_edits, handlers, inputs, handles, *ADAPTERS):
            part.register(cleanup)
        bindings.register(cleanup, list(modal.tools))
        if command:
            handle = bpy.utils.register_cli_command("shapewright", command)
            cleanup.callback(bpy.utils.unregister_cli_command, handle)
        if not bpy.app.binary_path:
            # As a Python module, Blender 4.5 hangs at exit while classes are registered.
            atexit.register(unregister)
            cleanup.callback(atexit.unregister, unregister)
        _cleanup = cleanup.pop_all()


def unregister() -> None:
    global _cleanup
    cleanup, _cleanup = _cleanup, None
    if cleanup is not None:
        cleanup.close()
