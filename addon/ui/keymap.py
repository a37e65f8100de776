"""Esc cancels a slow build. At any other time the operator declines, and the key passes on."""

from contextlib import ExitStack

from ..bpy_types import context


def register(cleanup: ExitStack) -> None:
    configuration = context().window_manager.keyconfigs.addon
    if configuration is not None:
        keymap = configuration.keymaps.new(name="Window")
        item = keymap.keymap_items.new("shapewright.cancel", "ESC", "PRESS")
        cleanup.callback(keymap.keymap_items.remove, item)
