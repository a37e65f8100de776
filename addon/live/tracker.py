"""The one watcher of Blender's depsgraph. It tells its listeners which objects have changed.

It runs after every evaluation of the scene, so listeners look only at what was evaluated.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..bpy_types import Object, all_objects
from . import events, main_thread, write_access


@dataclass(frozen=True)
class Changes:
    graph: Any  # reading its `updates` crashes Blender once any listener has removed data
    objects: dict[Object, bool]  # the originals, and whether their geometry has changed
    has_collections: bool  # as when an object has come or gone
    is_frame: bool  # a change of frame, and not an edit
    materials: Sequence[Any] = ()  # the originals


Listener = Callable[[Changes], None]

_listeners: list[Listener] = []
_expected: set[int] = set()  # the session_uids of edited objects, until they are reported
_is_running = False


def listen(cleanup: ExitStack, listener: Listener) -> None:
    _listeners.append(listener)
    cleanup.callback(_listeners.remove, listener)


def is_reporting() -> bool:
    """The scene has just been evaluated then, and evaluating it again can crash Blender."""
    return _is_running


def follow_frames(follows: bool = True) -> None:
    """Only a file that needs it runs any Python in playback."""
    event: Any = bpy.app.handlers.frame_change_post
    if follows != (_after_frame_change in event):
        (event.append if follows else event.remove)(_after_frame_change)


def expect(obj: Object) -> None:
    """An edit that Blender evaluates along with a change of frame gets no report of its own."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if in_main_thread and not (bpy.app.background or _is_running):
        _expected.add(obj.session_uid)
        if not bpy.app.timers.is_registered(_report_missed):
            bpy.app.timers.register(_report_missed, first_interval=0.1)


def _report_missed() -> None:
    if _expected and not bpy.app.is_job_running("RENDER"):
        graph = bpy.context.evaluated_depsgraph_get()
        missed = {obj: True for obj in all_objects() if obj.session_uid in _expected}
        _notify(Changes(graph, missed, has_collections=False, is_frame=False))
    _expected.clear()


def _report(graph: Any, is_frame: bool) -> None:
    if _is_running:  # a listener's own changes
        return
    objects, materials, has_collections = {}, [], False
    for update in graph.updates:
        block = update.id
        if isinstance(block, bpy.types.Object):
            objects[block.original] = update.is_updated_geometry
        elif isinstance(block, bpy.types.Material):
            materials.append(block.original)
        has_collections |= isinstance(block, bpy.types.Collection)
    if _expected and not is_frame:
        _expected.difference_update(obj.session_uid for obj in objects)
    _notify(Changes(graph, objects, has_collections, is_frame, materials))


@write_access.granted
def _notify(changes: Changes) -> None:
    with muted():
        for listener in _listeners:
            listener(changes)


@contextmanager
def muted() -> Iterator[None]:
    global _is_running
    _is_running = True
    try:
        yield
    finally:
        _is_running = False


@persistent
def _after_edit(_scene: Any, graph: Any) -> None:
    _report(graph, is_frame=False)


@persistent
def _after_frame_change(scene: Any, graph: Any) -> None:
    main_thread.write(scene, lambda: _report(graph, is_frame=True))


def register(cleanup: ExitStack) -> None:
    events.listen(cleanup, depsgraph_update_post=_after_edit)
    cleanup.callback(follow_frames, False)
    cleanup.callback(events.stop_timer, _report_missed)
