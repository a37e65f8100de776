"""Blender's handlers and timers, and their removal."""

import threading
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


def may_write(scene: Any) -> bool:
    """In a render's own thread, data may change only while the interface is locked."""
    return threading.current_thread() is threading.main_thread() or scene.render.use_lock_interface
