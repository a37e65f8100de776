"""Make, number and remove handles, so that each object has a full set of its own.

A copy that came without all of its handles looks just like an object whose handles were deleted.
What tells them apart is a stamp that names the object it was put on.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ...core.specs import PACKED, to_float32
from ..scene import companions, properties, stored
from ..scene.record import Record
from . import HELD, MOST_HANDLES, ORDER, HandleExtras, family, motion

STAMP = "shapewright_stamp"
MARK = "shapewright_handle"  # so that a recipe knows that its settings account for the empty
# A session_uid means nothing in another run of Blender, from which an object may be appended.
RUN = os.urandom(6).hex()

busy: set[int] = set()  # the objects whose handles are being changed


def is_stamped(obj: Any) -> bool:
    return getattr(obj, STAMP) == f"{RUN} {obj.session_uid}"


def stamp(obj: Any) -> None:
    setattr(obj, STAMP, f"{RUN} {obj.session_uid}")


def is_held(obj: Any, own: HandleExtras) -> bool:
    return getattr(stored.group(obj), own.rows) == HELD


def gather(obj: Any, own: HandleExtras) -> dict[str, Any]:
    if not is_held(obj, own):
        return {}
    if not is_stamped(obj):
        built = Record.of(obj.data).values
        return {name: built.get(name, PACKED) for name in own.held}
    moment = family.moment
    if moment is None or moment.owner != obj.session_uid:
        return _read(obj, own)
    moment.gathered = moment.gathered or _read(obj, own)
    return moment.gathered


def _read(obj: Any, own: HandleExtras) -> dict[str, Any]:
    from . import poses

    return own.from_poses(obj, poses.read(obj, family.of(obj)))


@contextmanager
def changing(obj: Any) -> Iterator[None]:
    """Evaluations that come meanwhile leave the object alone."""
    was_busy = obj.session_uid in busy
    busy.add(obj.session_uid)
    try:
        yield
    finally:
        if not was_busy:
            busy.discard(obj.session_uid)


def hand_over(obj: Any, own: HandleExtras, settings: Any) -> None:
    """Give the handles the rows that are waiting for them."""
    if is_held(obj, own) and is_stamped(obj):
        return
    if _is_instance(obj):
        return
    if not is_stamped(obj):
        _complete_copy(obj)
    wanted = len(getattr(settings, own.rows))
    if wanted > MOST_HANDLES and not own.source(obj):
        _resize_family(obj, own, settings, 0)
        stamp(obj)
        return
    if not own.source(obj):
        _resize_family(obj, own, settings, wanted)
        _pose(obj, own, settings)
    with properties.quietly():
        setattr(stored.group(obj), own.rows, HELD)
    stamp(obj)
    if family.moment:
        family.moment.gathered = None


def _pose(obj: Any, own: HandleExtras, settings: Any) -> None:
    from . import poses

    members = family.of(obj)
    with properties.quietly():
        poses.write(members.handles, poses.read(obj, members), own.to_poses(settings), own.is_chain)


def _is_instance(obj: Any) -> bool:
    """A linked duplicate needs no handles while another object that shows its mesh has them."""
    if obj.data.users == 1 or family.of(obj).handles:
        return False
    families = family.census().families
    return any(each.data == obj.data and each.session_uid in families for each in bpy.data.objects)


def _resize_family(obj: Any, own: HandleExtras, settings: Any, count: int) -> None:
    handles = family.of(obj).handles
    if len(handles) > count:
        companions.remove(handles[count:])
    elif len(handles) < count:
        number(obj)
        own.style(create(obj, own, len(handles), count - len(handles)), settings)


def create(obj: Any, own: HandleExtras, index: int, count: int = 1) -> list[Any]:
    """New handles at an index. Only the end has room for several."""
    first, made, collections = order_for(obj, index), [], obj.users_collection
    for step in range(count):
        handle = bpy.data.objects.new(f"{obj.name} {own.noun} {index + step + 1}", None)
        handle.parent, handle[MARK] = obj, True
        setattr(handle, ORDER, first + step)
        for collection in collections:
            collection.objects.link(handle)
        made.append(handle)
    return made


def order_for(obj: Any, index: int) -> float:
    """The number that would put another handle at this index."""
    handles = family.of(obj).handles
    before = getattr(handles[index - 1], ORDER) if index else 0
    if index == len(handles):
        return before + 1
    if order := _between(before, getattr(handles[index], ORDER)):
        return order
    _renumber(handles)
    return index + 0.5


def number(obj: Any) -> None:
    """Give numbers to new handles and to duplicates. The others keep theirs while there is room,
    since Blender cannot undo a change that is made to them after the user's action has ended."""
    handles = family.of(obj).handles
    orders = [getattr(handle, ORDER) for handle in handles]
    before = 0.0
    for index, order in enumerate(orders):
        if order <= before:
            after = next((each for each in orders[index:] if each > before), before + 2)
            if not (order := _between(before, after)):
                return _renumber(handles)
            setattr(handles[index], ORDER, order)
        before = order
    return None


def _between(before: float, after: float) -> float | None:
    middle = to_float32((before + after) / 2)
    return middle if before < middle < after else None


def _renumber(handles: list[Any]) -> None:
    for order, handle in enumerate(handles, start=1):
        setattr(handle, ORDER, order)


def settle(obj: Any, own: HandleExtras) -> None:
    """After objects have come or gone: complete a copy, and take in new handles."""
    built = Record.of(obj.data).values
    if not built:
        return
    if not is_stamped(obj):
        hand_over(obj, own, stored.checked(obj, built))
        own.dress(obj, stored.checked(obj, built | own.gather(obj)), None)
    strangers = [each for each in family.of(obj).handles if not getattr(each, ORDER)]
    number(obj)
    for handle in strangers:
        handle[MARK] = True
    if strangers:
        own.style(strangers, stored.checked(obj, built))


def _complete_copy(obj: Any) -> None:
    """Copy the handles and companions that were left behind, if the original is still here."""
    marked = getattr(obj, STAMP)
    if not marked.startswith(RUN):
        return
    uid = int(marked.split()[1])
    original = next((each for each in bpy.data.objects if each.session_uid == uid), None)
    if original is None:
        return
    orders = {getattr(handle, ORDER) for handle in family.of(obj).handles}
    roles = {child[companions.ROLE] for child in companions.of(obj)}
    missing = [each for each in family.of(original).handles if getattr(each, ORDER) not in orders]
    missing += [each for each in companions.of(original) if each[companions.ROLE] not in roles]
    copies = {each: each.copy() for each in missing}
    collections = obj.users_collection
    for child, copy in copies.items():
        copy.parent, copy.matrix_parent_inverse = obj, child.matrix_parent_inverse
        copy.parent_type = child.parent_type
        if copy.data:
            copy.data = copy.data.copy()
        motion.make_own(copy, copies | {original: obj} if family.is_driven(copy) else {})
        for collection in collections:
            collection.objects.link(copy)
