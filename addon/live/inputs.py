"""Make a link to a scene input, and rebuild when that object changes."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...core.errors import ShapewrightError
from ...core.settings.base import Settings
from ..bpy_types import Object, all_objects
from . import editing, events, jobs, links, properties, stored, tracker
from .adapter import capability
from .links import ReadsInputs
from .live_object import LiveObject
from .tracker import Changes

_linked: list[Object] = []  # the live objects that have links
_applying: list[Object] = []
_counted = -1  # how many objects the file had when those were listed


def link(obj: Object, name: str, source: Object, **also: Any) -> None:
    """Follow an object from now on, with other settings changed too. A failure changes nothing."""
    editing.require_editable(obj)
    links.require_suitable(obj, name, source)
    with ExitStack() as rollback:
        rollback.callback(links.point, obj, name, links.pointer(obj, name))
        links.point(obj, name, source)
        read = _read(obj, name, source, bpy.context.evaluated_depsgraph_get())
        _apply(obj, name, read, also, rollback)
        rollback.pop_all()


def relink(obj: Object, name: str) -> None:
    """The user has chosen an object in the panel, or cleared the field."""
    if name in links.list_names(obj):
        relist(obj)
        return
    source = links.pointer(obj, name)
    links.point(obj, name, None)
    try:
        if source is not None:
            link(obj, name, source)
    except ShapewrightError as error:
        obj.shapewright.problem = str(error)


def relist(obj: Object) -> None:
    """The user has edited the rows of a list."""
    links.watch(obj)
    forget()
    obj.shapewright.problem = ""
    refresh(obj, bpy.context.evaluated_depsgraph_get(), wait=False)


def apply_rows(obj: Object, name: str, **also: Any) -> None:
    """Build now from the rows of a list. After a failure, the caller puts the rows back."""
    with ExitStack() as rollback:
        links.watch(obj)
        with ExitStack() as unfollowed:  # or the evaluation would start a build of its own
            _applying.append(obj)
            unfollowed.callback(_applying.remove, obj)
            graph = bpy.context.evaluated_depsgraph_get()
        read = _read(obj, name, None, graph)
        _apply(obj, name, read, also, rollback)
        rollback.pop_all()


def _apply(
    obj: Object, name: str, read: dict[str, Any], also: dict[str, Any], rollback: ExitStack
) -> None:
    settings = LiveObject.of(obj).settings.replace(**read | also)
    key, before = links.SUPPLIED + name, list(obj.get(links.SUPPLIED + name, ()))
    rollback.callback(lambda: obj.__setitem__(key, before) if before else obj.pop(key))
    _note(obj, name, read, settings)
    editing.update(obj, settings.values())
    forget()


def _read(obj: Object, name: str, source: Object | None, graph: Any) -> dict[str, Any]:
    adapter = capability(obj, ReadsInputs)
    assert adapter is not None
    if source is None:
        return {name: adapter.read_rows(LiveObject.of(obj), name, graph)}
    return adapter.read_input(LiveObject.of(obj), name, source, graph)


def _note(obj: Object, name: str, read: dict[str, Any], settings: Settings[Any]) -> None:
    """The value that built the mesh is noted too, as a cancelled build goes back to it."""
    built = LiveObject.of(obj).built
    values = (read, getattr(settings, name), getattr(built, name))
    obj[links.SUPPLIED + name] = [links.value_checksum(each) for each in values]


def refresh(obj: Object, graph: Any, wait: bool) -> None:
    """Take in what has changed. The mesh and its settings stay while a source is unfit."""
    linked = {name: source for name in links.names(obj) if (source := links.source_of(obj, name))}
    for name in (*linked, *links.list_names(obj)):
        try:
            if source := linked.get(name):
                links.require_suitable(obj, name, source)
            read = _read(obj, name, source, graph)
            if links.value_checksum(read) == obj.get(links.SUPPLIED + name, [0])[0]:
                continue
            settings = LiveObject.of(obj).settings.replace(**read)
        except ShapewrightError as error:
            if obj.shapewright.problem != str(error):
                obj.shapewright.problem = str(error)
            continue
        _note(obj, name, read, settings)
        supplied = stored.in_units(obj, {each: getattr(settings, each) for each in read})
        properties.write(stored.group(obj), type(settings), supplied, {})
        if not wait and not bpy.app.background and _show_draft(obj, settings):
            jobs.request(obj)
        elif stored.is_stale(obj):
            jobs.follow(obj, wait)


def _show_draft(obj: Object, settings: Settings[Any]) -> bool:
    adapter = capability(obj, ReadsInputs)
    try:
        return adapter is not None and adapter.show_draft(LiveObject.of(obj), settings)
    except ShapewrightError:  # the full build meets the same, and reports it
        return False


def _follow(changes: Changes) -> None:
    global _counted
    if changes.has_collections or _counted != len(all_objects()):
        _linked[:] = [obj for obj in stored.editable_objects() if links.sources(obj)]
        _counted = len(all_objects())
    for obj in [each for each in _linked if each not in _applying]:
        adapter = capability(obj, ReadsInputs)
        if not adapter or obj.mode != "OBJECT" or (changes.is_frame and not adapter.follows_frames):
            continue
        watched = [*links.sources(obj), *[obj] * adapter.reads_itself]
        if obj.name in changes.graph.scene.objects and any(
            each in changes.objects for each in watched
        ):
            refresh(obj, changes.graph, wait=changes.is_frame)


@persistent
def forget(*_: Any) -> None:
    global _counted
    _counted = -1
    _linked.clear()


def register(cleanup: ExitStack) -> None:
    tracker.listen(cleanup, _follow)
    events.listen(cleanup, undo_pre=forget, redo_pre=forget, load_pre=forget)
    cleanup.callback(forget)
