"""Blender's classes, handlers and timers, and their removal."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import main_thread

# A render calls these from its own thread, and waits for them.
RENDER_EVENTS = {"render_init", "render_pre"}


def listen(cleanup: ExitStack, **handlers: Callable[..., Any]) -> None:
    """Add each handler to the event that it is named for, until `cleanup` closes."""
    for name, handler in handlers.items():
        event = getattr(bpy.app.handlers, name)
        listener = _in_main_thread(handler) if name in RENDER_EVENTS else handler
        event.append(listener)
        cleanup.callback(event.remove, listener)


def _in_main_thread(handler: Callable[..., Any]) -> Callable[..., Any]:
    @persistent
    def listener(scene: Any, *more: Any) -> None:
        main_thread.write(scene, lambda: handler(scene, *more))

    return listener


def stop_timer(function: Callable[[], Any]) -> None:
    if bpy.app.timers.is_registered(function):
        bpy.app.timers.unregister(function)


def register_classes(cleanup: ExitStack, *classes: Any) -> None:
    for cls in classes:
        bpy.utils.register_class(cls)
        cleanup.callback(bpy.utils.unregister_class, cls)


def extend_menu(cleanup: ExitStack, menu: Any, draw: Callable[[Any, Any], None]) -> None:
    menu.append(draw)
    cleanup.callback(menu.remove, draw)


def for_open_file(cleanup: ExitStack, after_load: Callable[[], None]) -> None:
    """A file may be open already. Blender hides it from an extension that is being enabled."""

    if hasattr(bpy.data, "objects"):
        after_load()
    else:
        bpy.app.timers.register(after_load)
        cleanup.callback(stop_timer, after_load)


def define(cleanup: ExitStack, owner: Any, **declared: Any) -> None:
    """Give one of Blender's types these properties."""
    for name, each in declared.items():
        setattr(owner, name, each)
        cleanup.callback(delattr, owner, name)


def draw_in_viewports(cleanup: ExitStack, draw: Callable[[], None], stage: Any) -> None:
    spaces = bpy.types.SpaceView3D
    handler = spaces.draw_handler_add(draw, (), "WINDOW", stage)
    cleanup.callback(spaces.draw_handler_remove, handler, "WINDOW")


def viewports() -> Iterator[Any]:
    manager: Any = bpy.context.window_manager
    for window in manager.windows:
        yield from (area for area in window.screen.areas if area.type == "VIEW_3D")


def redraw_sidebars() -> None:
    for area in viewports():
        next(region for region in area.regions if region.type == "UI").tag_redraw()


def redraw() -> None:
    for area in viewports():
        area.tag_redraw()
