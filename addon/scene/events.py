"""Blender's handlers and timers, and their removal."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy


def listen(undo: ExitStack, **handlers: Callable[..., Any]) -> None:
    """Add each handler to the event that it is named for, until `undo` closes."""
    for name, handler in handlers.items():
        event = getattr(bpy.app.handlers, name)
        event.append(handler)
        undo.callback(event.remove, handler)


def stop_timer(function: Callable[[], Any]) -> None:
    if bpy.app.timers.is_registered(function):
        bpy.app.timers.unregister(function)
