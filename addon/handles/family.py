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

from ..kinds import extras
from ..scene import lifecycle, stored
from ..scene.companions import HANDLE
from . import ORDER, HandleExtras


@dataclass
class Family:
    handles: list[Any] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # of each among all the file's objects
    uids: list[int] = field(default_factory=list)
    driven: set[int] = field(default_factory=set)  # the indices of those that move by themselves


@dataclass
class Census:
    uids: array[int]
    families: dict[int, Family]  # by the parent's session_uid
    members: dict[int, tuple[int, int]]  # by a handle's session_uid: its parent's, and its index


@dataclass
class Moment:
    """An evaluation of the scene, during which one reading of the handles holds good."""

    graph: Any
    owner: int
    gathered: dict[str, Any] | None = None


_census: Census | None = None
moment: Moment | None = None


def extras_of(obj: Any) -> HandleExtras | None:
    """Those of a live object that has handles."""
    if obj is None or not stored.is_live(obj) or not stored.is_readable(obj):
        return None
    own = extras(stored.kind_of(obj))
    return own if isinstance(own, HandleExtras) else None


def owner_of(obj: Any) -> Any:
    """The object itself if it has handles, or else its parent if that has."""
    return next((each for each in (obj, obj and obj.parent) if extras_of(each)), None)


def could_be_handle(obj: Any) -> bool:
    return obj.type == "EMPTY" and HANDLE in obj


def is_driven(handle: Any) -> bool:
    return is_animated(handle) or needs_world_matrix(handle)


def is_animated(obj: Any) -> bool:
    animation = obj.animation_data
    return bool(animation and (animation.action or animation.drivers or animation.nla_tracks))


def needs_world_matrix(handle: Any) -> bool:
    return bool(handle.constraints) or handle.parent_type != "OBJECT"


def of(obj: Any) -> Family:
    return census().families.get(obj.session_uid) or Family()


def census() -> Census:
    global _census
    if moment and _census and len(_census.uids) == len(bpy.data.objects):
        return _census
    uids = lifecycle.uids(bpy.data.objects)
    if _census is None or _census.uids != uids:
        _census = _counted(uids)
    return _census


def last_census() -> Census | None:
    return _census


def forget() -> None:
    global _census
    _census = None
    if moment is not None:
        moment.gathered = None


def _counted(uids: array[int]) -> Census:
    # A deleted handle lingers outside the scene for as long as anything else refers to it.
    shown = {uid for scene in bpy.data.scenes for uid in lifecycle.uids(scene.objects)}
    found: dict[int, list[tuple[float, int, int, Any]]] = {}
    for place, (obj, uid) in enumerate(zip(bpy.data.objects, uids, strict=True)):
        parent = obj.parent
        if parent and could_be_handle(obj) and (uid in shown or parent.session_uid not in shown):
            # A duplicate comes after its original, and an empty that has no number comes last.
            entry = getattr(obj, ORDER) or math.inf, uid, place, obj
            found.setdefault(parent.session_uid, []).append(entry)
    made = Census(uids, {}, {})
    for parent, entries in found.items():
        family = made.families[parent] = Family()
        for index, (_, uid, place, handle) in enumerate(sorted(entries)):
            family.handles.append(handle)
            family.places.append(place)
            family.uids.append(uid)
            made.members[uid] = parent, index
            if is_driven(handle):
                family.driven.add(index)
    return made


@contextmanager
def evaluating(obj: Any, graph: Any) -> Iterator[None]:
    """Read the object's handles from this depsgraph, and once."""
    global moment
    outer, moment = moment, Moment(graph, obj.session_uid)
    try:
        yield
    finally:
        moment = outer


def evaluated(obj: Any) -> Any:
    """The object as the present evaluation has it, without starting one."""
    graph = moment.graph if moment else bpy.context.view_layer.depsgraph
    return obj.evaluated_get(graph) if graph else obj


def scene() -> Any:
    return moment.graph.scene if moment else bpy.context.scene
