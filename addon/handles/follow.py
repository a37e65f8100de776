"""Rebuild a mesh when Blender reports that its handles have changed.

This runs after every evaluation of the scene, so it looks only at the objects that were evaluated.
"""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..scene import events, handlers, jobs, stored
from . import HandleExtras, bake, family, keeping, motion

_counted: family.Census | None = None  # the census that the objects were last settled for
_settled: dict[int, list[int]] = {}  # by each owner's session_uid: those of its handles then
_moving: set[int] = set()  # the owners that a render would rebuild
_following = False


@persistent
def _after_edit(_scene: Any, graph: Any) -> None:
    _follow(graph, wait=False)


@persistent
def _after_frame_change(_scene: Any, graph: Any) -> None:
    _follow(graph, wait=True)


def listen_for_frames(listens: bool = True) -> None:
    """Only a file that has handles runs any Python in playback."""
    event: Any = bpy.app.handlers.frame_change_post
    if listens != (_after_frame_change in event):
        (event.append if listens else event.remove)(_after_frame_change)


def _follow(graph: Any, wait: bool) -> None:
    global _following
    if _following:
        return
    _following = True
    try:
        for obj in _changed(graph):
            own = family.extras_of(obj)
            if own and stored.is_local(obj) and obj.session_uid not in keeping.busy:
                _update(obj, own, graph, wait)
        if _moving:
            motion.lock_interface(graph.scene)
    finally:
        _following = False


def _changed(graph: Any) -> list[Any]:
    """The objects that may be behind their handles."""
    census = family.last_census()
    is_stale = census is None or len(census.uids) != len(bpy.data.objects)
    changed: dict[int, Any] = {}
    for update in graph.updates:
        block = update.id
        if not isinstance(block, bpy.types.Object):
            is_stale = is_stale or isinstance(block, bpy.types.Collection)
            continue
        obj: Any = block.original
        if obj.type == "EMPTY":
            parent = obj.parent if family.could_be_handle(obj) else None
            if parent is not None:
                changed[parent.session_uid] = parent
            is_stale = is_stale or not _is_as_counted(obj, parent, census)
        elif obj.session_uid in _settled:
            if obj.modifiers or obj.session_uid in _moving:  # a source or a bake is a modifier
                changed[obj.session_uid] = obj
            # A linked duplicate that is made single-user now needs handles of its own.
            is_stale = is_stale or (obj.data.users == 1 and not keeping.is_stamped(obj))
    if is_stale:
        family.forget()
    if is_stale or census is not _counted:
        changed |= _regrouped()
    return list(changed.values())


def _is_as_counted(obj: Any, parent: Any, census: Any) -> bool:
    counted_parent, index = census.members.get(obj.session_uid, (None, 0))
    if counted_parent is None or parent is None:
        return counted_parent is parent
    is_driven = index in census.families[counted_parent].driven
    return counted_parent == parent.session_uid and is_driven == family.is_driven(obj)


def _regrouped(for_render: bool = False) -> dict[int, Any]:
    """Settle the objects that are new, or whose handles have come or gone, and return them."""
    global _counted, _settled
    owners = {obj: own for obj in stored.editable_objects() if (own := family.extras_of(obj))}
    families, regrouped = family.census().families, {}
    if owners:
        listen_for_frames()
    for obj, own in owners.items():
        uid = obj.session_uid
        uids = families.get(uid, family.Family()).uids
        if (uids != _settled.get(uid) or not keeping.is_stamped(obj)) and uid not in keeping.busy:
            with keeping.changing(obj):
                keeping.settle(obj, own)
            if uid in _settled:
                regrouped[uid] = obj
    _counted, _settled = family.census(), {}
    _moving.clear()
    for obj, own in owners.items():
        members = _counted.families.get(obj.session_uid, family.Family())
        _settled[obj.session_uid] = members.uids
        if members.driven or motion.WATCH in obj:
            motion.watch(obj, for_render)
        if members.driven or own.source(obj):
            _moving.add(obj.session_uid)
    return regrouped


def _update(obj: Any, own: HandleExtras, graph: Any, wait: bool) -> None:
    if obj.mode != "OBJECT" or _is_shown_alone(obj, graph.scene):
        return
    (_moving.add if motion.is_moving(obj, own) else _moving.discard)(obj.session_uid)
    with keeping.changing(obj), family.evaluating(obj, graph):
        bake.review(obj)
        if not keeping.is_held(obj, own):
            return
        if stored.is_behind(obj):
            jobs.follow(obj, wait)
        elif obj.session_uid in jobs.running:
            del jobs.running[obj.session_uid]


def _is_shown_alone(obj: Any, scene: Any) -> bool:
    """An export puts the object in a scene of its own, whose frames are not the user's."""
    members = family.of(obj)
    if not members.driven:
        return False
    return members.handles[0].name not in scene.objects and obj.name in scene.objects


@persistent
def _before_render(scene: Any, *_: Any) -> None:
    """Counted afresh, since a script may key a handle and render with nothing in between."""
    if events.may_write(scene):
        family.forget()
        _regrouped(for_render=True)


@persistent
def _forget(*_: Any) -> None:
    family.forget()


@persistent
def _after_load(*_: Any) -> None:
    family.forget()
    _settled.clear()
    listen_for_frames(False)
    _regrouped()


def attach(undo: ExitStack) -> None:
    events.listen(
        undo,
        depsgraph_update_post=_after_edit,
        render_init=_before_render,
        undo_pre=_forget,
        redo_pre=_forget,
        load_pre=_forget,
        load_post=_after_load,
    )
    undo.callback(listen_for_frames, False)
    undo.callback(family.forget)
    handlers.for_open_file(undo, _after_load)
