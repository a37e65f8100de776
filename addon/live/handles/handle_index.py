"""Which empties are whose handles, and in what order.

Blender finds an object's children only by looking through the whole file. So one search serves all
objects, and stands until objects come, go or change parents.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from ...bpy_types import Object, all_objects, current_scene, view_layer
from .. import lifecycle
from ..adapter import capability
from ..companions import HANDLE
from .rows import ORDER, HandleRows


@dataclass
class HandleSet:
    handles: list[Object] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # of each among all the file's objects
    uids: list[int] = field(default_factory=list)
    driven: set[int] = field(default_factory=set)  # the indices of those that move by themselves


@dataclass
class HandleIndex:
    uids: array[int]
    sets: dict[int, HandleSet]  # by the parent's session_uid
    members: dict[int, tuple[int, int]]  # by a handle's session_uid: its parent's, and its index


@dataclass
class EvalContext:
    """An evaluation of the scene, during which one reading of the handles holds good."""

    graph: Any
    owner: int
    gathered: dict[str, Any] | None = None


_index: HandleIndex | None = None
evaluation: EvalContext | None = None


def handle_adapter(obj: Object | None) -> HandleRows[Any] | None:
    """That of a live object that has handles."""
    return capability(obj, HandleRows)


def owner_of(obj: Object) -> Any:
    """The object itself if it has handles, or else its parent if that has."""
    return next((each for each in (obj, obj and obj.parent) if handle_adapter(each)), None)


def could_be_handle(obj: Object) -> bool:
    return obj.type == "EMPTY" and HANDLE in obj


def is_driven(handle: Object) -> bool:
    return is_animated(handle) or needs_world_matrix(handle)


def is_animated(obj: Object) -> bool:
    animation = obj.animation_data
    return bool(animation and (animation.action or animation.drivers or animation.nla_tracks))


def needs_world_matrix(handle: Object) -> bool:
    return bool(handle.constraints) or handle.parent_type != "OBJECT"


def of(obj: Object) -> HandleSet:
    return current().sets.get(obj.session_uid) or HandleSet()


def current() -> HandleIndex:
    global _index
    if evaluation and _index and len(_index.uids) == len(all_objects()):
        return _index
    uids = lifecycle.uids(all_objects())
    if _index is None or _index.uids != uids:
        _index = _indexed(uids)
    return _index


def last() -> HandleIndex | None:
    return _index


def forget() -> None:
    global _index
    _index = None
    if evaluation is not None:
        evaluation.gathered = None


def _indexed(uids: array[int]) -> HandleIndex:
    # A deleted handle lingers outside the scene for as long as anything else refers to it.
    shown = {uid for scene in bpy.data.scenes for uid in lifecycle.uids(scene.objects)}
    found: dict[int, list[tuple[float, int, int, Any]]] = {}
    for place, (obj, uid) in enumerate(zip(all_objects(), uids, strict=True)):
        parent = obj.parent
        if parent and could_be_handle(obj) and (uid in shown or parent.session_uid not in shown):
            # A duplicate comes after its original, and an empty that has no number comes last.
            entry = getattr(obj, ORDER) or math.inf, uid, place, obj
            found.setdefault(parent.session_uid, []).append(entry)
    made = HandleIndex(uids, {}, {})
    for parent, entries in found.items():
        members = made.sets[parent] = HandleSet()
        for index, (_, uid, place, handle) in enumerate(sorted(entries)):
            members.handles.append(handle)
            members.places.append(place)
            members.uids.append(uid)
            made.members[uid] = parent, index
            if is_driven(handle):
                members.driven.add(index)
    return made


@contextmanager
def evaluating(obj: Object, graph: Any) -> Iterator[None]:
    """Read the object's handles from this depsgraph, and once."""
    global evaluation
    outer, evaluation = evaluation, EvalContext(graph, obj.session_uid)
    try:
        yield
    finally:
        evaluation = outer


def evaluated(obj: Object) -> Any:
    """The object as the present evaluation has it, without starting one."""
    graph = evaluation.graph if evaluation else view_layer().depsgraph
    return obj.evaluated_get(graph) if graph else obj


def scene() -> Any:
    return evaluation.graph.scene if evaluation else current_scene()
