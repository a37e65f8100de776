"""The one watcher of Blender's depsgraph. It tells its listeners which objects have changed.

It runs after every evaluation of the scene, so listeners look only at what was evaluated.
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..bpy_types import Object
from . import events


@dataclass(frozen=True)
class Changes:
    graph: Any
    objects: dict[Object, bool]  # the originals, and whether their geometry has changed
    has_collections: bool  # as when an object has come or gone
    is_frame: bool  # a change of frame, and not an edit


Listener = Callable[[Changes], None]

_listeners: list[Listener] = []
_is_running = False


def listen(cleanup: ExitStack, listener: Listener) -> None:
    _listeners.append(listener)
    cleanup.callback(_listeners.remove, listener)


def follow_frames(follows: bool = True) -> None:
    """Only a file that needs it runs any Python in playback."""
    event: Any = bpy.app.handlers.frame_change_post
    if follows != (_after_frame_change in event):
        (event.append if follows else event.remove)(_after_frame_change)


def _report(graph: Any, is_frame: bool) -> None:
    global _is_running
    if _is_running:  # a listener's own changes
        return
    objects, has_collections = {}, False
    for update in graph.updates:
        block = update.id
        if isinstance(block, bpy.types.Object):
            objects[block.original] = update.is_updated_geometry
        has_collections |= isinstance(block, bpy.types.Collection)
    _is_running = True
    try:
        for listener in _listeners:
            listener(Changes(graph, objects, has_collections, is_frame))
    finally:
        _is_running = False


@persistent
def _after_edit(_scene: Any, graph: Any) -> None:
    _report(graph, is_frame=False)


@persistent
def _after_frame_change(_scene: Any, graph: Any) -> None:
    _report(graph, is_frame=True)


def register(cleanup: ExitStack) -> None:
    events.listen(cleanup, depsgraph_update_post=_after_edit)
    cleanup.callback(follow_frames, False)
