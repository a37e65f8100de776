"""When objects come or go: upgrade old ones, complete duplicates, and clear up after deleted ones.

Blender stores an undo step before this runs, so it goes by the file alone and can run again.
"""

from array import array
from collections import defaultdict
from contextlib import ExitStack, suppress
from typing import Any

from bpy.app.handlers import persistent

from ...core.errors import ShapewrightError
from ..bpy_types import Object, all_objects
from . import companions, editing, events, stored, tracker
from .adapter import sync_as_built
from .companions import OWNER
from .live_object import LiveObject
from .record import Record
from .tracker import Changes
from .upgrades import upgrade

_seen = array("i")  # the session_uids of the objects, as last reconciled
_is_running = False


def uids(objects: Any) -> "array[int]":
    found = array("i", bytes(4 * len(objects)))
    objects.foreach_get("session_uid", found)
    return found


def reconcile() -> None:
    global _seen, _is_running
    if _is_running or (now := uids(all_objects())) == _seen:
        return
    _is_running = True
    try:
        known, present = set(_seen), set(now)
        for obj, uid in zip(all_objects().values(), now, strict=True):
            if uid not in known and LiveObject.find(obj):
                _take_in(obj)
        if not known or known - present:
            _discard([obj for obj in all_objects() if _is_orphan(obj, present)])
    finally:
        _seen, _is_running = uids(all_objects()), False


def _take_in(obj: Object) -> None:
    with suppress(ShapewrightError):  # the panel shows what is wrong with its settings
        upgrade(obj)
        is_copy = not companions.is_stamped(obj) and stored.is_local(obj) and obj.users_collection
        if is_copy and Record.of(obj.data).values:
            editing.complete_copy(obj)
            if companions.is_stamped(obj):
                sync_as_built(obj)


def _discard(orphans: list[Object]) -> None:
    # Their world matrices are still those from under the parent, if they were ever evaluated.
    places = {child: child.matrix_world.copy() for child in orphans}
    for child in companions.discard(orphans):
        if not child.constraints and not places[child].is_identity:
            child.matrix_basis = places[child]


def _is_orphan(obj: Object, present: set[int]) -> bool:
    if OWNER not in obj or obj.parent is not None or obj.library:
        return False
    owner = companions.stamped_uid(obj[OWNER])
    return owner is not None and owner not in present


@persistent
def _before_evaluation(*_: Any) -> None:
    reconcile()


def _release_children(changes: Changes) -> None:
    """A child that the user takes away is theirs, and one given to another object is that one's."""
    stamps: dict[Object | None, str | None] = {None: None}  # thousands may share a parent
    for child in () if changes.is_frame else changes.objects:
        if OWNER in child and child.library is None:
            if (owner := child.parent) not in stamps:
                stamps[owner] = companions.stamp_for(owner) if stored.is_live(owner) else None
            if (stamp := stamps[owner]) is None:
                companions.release(child)
            elif child[OWNER] != stamp:
                child[OWNER] = stamp


@persistent
def _afresh(*_: Any) -> None:
    del _seen[:]
    reconcile()


@persistent
def _after_load(*_: Any) -> None:
    """An object in a file that is opened is no copy, and a child with no parent is the user's."""
    children = defaultdict(list)
    for obj in all_objects():
        if obj.library is None and companions.is_own(obj):
            children[obj.parent].append(obj)
    for child in children[None]:
        companions.release(child)
    for obj in stored.editable_objects():
        if stored.binding_of(obj).has_own_children(obj, children[obj]):
            companions.stamp(obj, children[obj])
    _afresh()


def register(cleanup: ExitStack) -> None:
    events.listen(
        cleanup,
        depsgraph_update_pre=_before_evaluation,
        undo_post=_afresh,
        redo_post=_afresh,
        save_pre=_before_evaluation,
        load_post=_after_load,
    )
    tracker.listen(cleanup, _release_children)
    events.for_open_file(cleanup, _after_load)
