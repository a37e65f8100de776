"""Rebuild a mesh when Blender reports that its handles have changed."""

from contextlib import ExitStack
from typing import Any

from bpy.app.handlers import persistent

from ...bpy_types import Object, all_objects
from .. import events, jobs, stored, tracker
from ..companions import HANDLE
from ..tracker import Changes
from . import bake, handle_index, handover, motion
from .rows import HandleRows

_counted: handle_index.HandleIndex | None = None  # the index that the objects were last settled for
_settled: dict[int, list[int]] = {}  # by each owner's session_uid: those of its handles then
_moving: set[int] = set()  # the owners that a render would rebuild


def _follow(changes: Changes) -> None:
    for obj in _changed(changes):
        own = handle_index.handle_adapter(obj)
        if own and stored.is_local(obj) and obj.session_uid not in handover.busy:
            _update(obj, own, changes.graph, wait=changes.is_frame)
    if _moving:
        motion.lock_interface(changes.graph.scene)


def _changed(changes: Changes) -> list[Any]:
    """The objects that may be behind their handles."""
    index = handle_index.last()
    is_stale = index is None or len(index.uids) != len(all_objects())
    changed: dict[int, Any] = {}
    is_stale |= changes.has_collections
    for obj in changes.objects:
        if obj.type == "EMPTY":
            parent, uid = obj.parent if HANDLE in obj else None, None
            if parent is not None:
                changed[uid := parent.session_uid] = parent
            is_stale = is_stale or not _is_as_counted(obj, uid, index)
        elif obj.session_uid in _settled:
            if obj.modifiers or obj.session_uid in _moving:  # a bake is a modifier
                changed[obj.session_uid] = obj
            # A linked duplicate that is made single-user now needs handles of its own.
            is_stale = is_stale or (obj.data.users == 1 and not handover.is_stamped(obj))
    if is_stale:
        handle_index.forget()
    if is_stale or index is not _counted:
        changed |= _regrouped()
    return list(changed.values())


def _is_as_counted(obj: Object, parent: int | None, index: Any) -> bool:
    counted_parent, place = index.members.get(obj.session_uid, (None, 0))
    if counted_parent is None or parent is None:
        return counted_parent is parent
    is_driven = place in index.sets[counted_parent].driven
    return counted_parent == parent and is_driven == handle_index.is_driven(obj)


def _regrouped(for_render: bool = False) -> dict[int, Any]:
    """Settle the objects that are new, or whose handles have come or gone, and return them."""
    global _counted, _settled
    owners = {
        obj: own for obj in stored.editable_objects() if (own := handle_index.handle_adapter(obj))
    }
    sets, regrouped = handle_index.current().sets, {}
    if owners:
        tracker.follow_frames()
    for obj, own in owners.items():
        uid = obj.session_uid
        uids = sets.get(uid, handle_index.HandleSet()).uids
        if (uids != _settled.get(uid) or not handover.is_stamped(obj)) and uid not in handover.busy:
            with handover.changing(obj):
                handover.settle(obj, own)
            if uid in _settled:
                regrouped[uid] = obj
    _counted, _settled = handle_index.current(), {}
    _moving.clear()
    for obj, own in owners.items():
        members = _counted.sets.get(obj.session_uid, handle_index.HandleSet())
        _settled[obj.session_uid] = members.uids
        if members.driven or motion.WATCH in obj:
            motion.watch(obj, for_render)
        if members.driven or own.has_input(obj):
            _moving.add(obj.session_uid)
    return regrouped


def _update(obj: Object, own: HandleRows[Any], graph: Any, wait: bool) -> None:
    if obj.mode != "OBJECT" or _is_shown_alone(obj, graph.scene):
        return
    (_moving.add if motion.is_moving(obj, own) else _moving.discard)(obj.session_uid)
    with handover.changing(obj), handle_index.evaluating(obj, graph):
        bake.review(obj)
        if not handover.is_held(obj, own):
            return
        if stored.is_stale(obj):
            jobs.follow(obj, wait)
        elif obj.session_uid in jobs.running:
            del jobs.running[obj.session_uid]


def _is_shown_alone(obj: Object, scene: Any) -> bool:
    """An export puts the object in a scene of its own, whose frames are not the user's."""
    members = handle_index.of(obj)
    if not members.driven:
        return False
    return members.handles[0].name not in scene.objects and obj.name in scene.objects


@persistent
def _before_render(*_: Any) -> None:
    """Counted afresh, since a script may key a handle and render with nothing in between."""
    handle_index.forget()
    _regrouped(for_render=True)


@persistent
def _forget(*_: Any) -> None:
    handle_index.forget()


@persistent
def _after_load(*_: Any) -> None:
    handle_index.forget()
    _settled.clear()
    tracker.follow_frames(False)
    _regrouped()


def register(cleanup: ExitStack) -> None:
    events.listen(
        cleanup,
        render_init=_before_render,
        undo_pre=_forget,
        redo_pre=_forget,
        load_pre=_forget,
        load_post=_after_load,
    )
    tracker.listen(cleanup, _follow)
    cleanup.callback(handle_index.forget)
    events.for_open_file(cleanup, _after_load)
