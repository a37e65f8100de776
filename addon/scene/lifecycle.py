"""When objects come or go: upgrade old ones, complete duplicates, and clear up after deleted ones.

Blender stores an undo step before this runs, so it goes by the file alone and can run again.
"""

from array import array
from collections import defaultdict
from contextlib import ExitStack, suppress
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ...core.errors import ShapewrightError
from ..kinds import extras
from . import companions, events, stored
from .companions import OWNER
from .record import Record

_seen = array("i")  # the session_uids of the objects, as last reconciled
_is_running = False


def uids(objects: Any) -> "array[int]":
    found = array("i", bytes(4 * len(objects)))
    objects.foreach_get("session_uid", found)
    return found


def reconcile() -> None:
    global _seen, _is_running
    if _is_running or (now := uids(bpy.data.objects)) == _seen:
        return
    _is_running = True
    try:
        known, present = set(_seen), set(now)
        for obj, uid in zip(bpy.data.objects.values(), now, strict=True):
            if uid not in known and stored.is_live(obj):
                _take_in(obj)
        if not known or known - present:
            companions.discard([obj for obj in bpy.data.objects if _is_orphan(obj, present)])
    finally:
        _seen, _is_running = uids(bpy.data.objects), False


def _take_in(obj: Any) -> None:
    if not stored.is_readable(obj):
        return
    from .upgrades import upgrade

    with suppress(ShapewrightError):  # the panel shows what is wrong with its settings
        upgrade(obj)
        own = extras(stored.kind_of(obj))
        is_copy = not companions.is_stamped(obj) and stored.is_local(obj) and obj.users_collection
        if is_copy and Record.of(obj.data).values:
            own.complete_copy(obj)
            if companions.is_stamped(obj):
                own.dress(obj, stored.checked(obj, stored.built(obj) | own.gather(obj)), None)


def _is_orphan(obj: Any, present: set[int]) -> bool:
    if OWNER not in obj or obj.parent is not None or obj.library:
        return False
    owner = companions.stamped_uid(obj[OWNER])
    return owner is not None and owner not in present


@persistent
def _before_evaluation(*_: Any) -> None:
    reconcile()


@persistent
def _after_evaluation(_scene: Any, graph: Any) -> None:
    """A child that the user takes away is theirs, and one given to another object is that one's."""
    for update in graph.updates:
        child = update.id.original
        if isinstance(child, bpy.types.Object) and OWNER in child and child.library is None:
            owner = child.parent
            if owner is None or not stored.is_live(owner):
                companions.release(child)
            elif child[OWNER] != (stamp := companions.stamp_for(owner)):
                child[OWNER] = stamp


@persistent
def _afresh(*_: Any) -> None:
    del _seen[:]
    reconcile()


@persistent
def _after_load(*_: Any) -> None:
    """An object in a file that is opened is no copy, and a child with no parent is the user's."""
    children = defaultdict(list)
    for obj in bpy.data.objects:
        if obj.library is None and companions.is_own(obj):
            children[obj.parent].append(obj)
    for child in children[None]:
        companions.release(child)
    for obj in stored.editable_objects():
        if extras(stored.kind_of(obj)).has_own_children(obj, children[obj]):
            companions.stamp(obj, children[obj])
    _afresh()


def attach(undo: ExitStack) -> None:
    from .handlers import for_open_file

    events.listen(
        undo,
        depsgraph_update_pre=_before_evaluation,
        depsgraph_update_post=_after_evaluation,
        undo_post=_afresh,
        redo_post=_afresh,
        save_pre=_before_evaluation,
        load_post=_after_load,
    )
    for_open_file(undo, _after_load)
