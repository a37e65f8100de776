"""Make, number and remove handles, so that each object has a full set of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from mathutils import Matrix

from ...core.specs import PACKED, to_float32
from ..scene import companions, properties, stored
from ..scene.companions import ADOPTED, HANDLE, OWNER, is_stamped, stamp
from ..scene.record import Record
from . import HELD, MOST_HANDLES, ORDER, HandleExtras, family

busy: set[int] = set()  # the objects whose handles are being changed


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
        companions.copy_from_original(
            obj, lambda each: getattr(each, ORDER) if HANDLE in each else None
        )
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
        companions.discard(handles[count:])
        family.forget()
    elif len(handles) < count:
        number(obj)
        own.style(create(obj, own, len(handles), count - len(handles)), settings)


def create(obj: Any, own: HandleExtras, index: int, count: int = 1) -> list[Any]:
    """New handles at an index. Only the end has room for several."""
    first, made, collections = order_for(obj, index), [], obj.users_collection
    for step in range(count):
        handle = bpy.data.objects.new(f"{obj.name} {own.noun} {index + step + 1}", None)
        handle.parent, handle[HANDLE], handle[OWNER] = obj, True, companions.stamp_for(obj)
        # So that its location reads in the scene's units.
        handle.matrix_parent_inverse = Matrix.Scale(stored.unit(obj), 4)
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
    number(obj)


def adopt(obj: Any, own: HandleExtras, empties: list[Any]) -> None:
    """Make empties of the user's the last handles, where they stand."""
    first = order_for(obj, len(family.of(obj).handles))
    for step, empty in enumerate(empties):
        if empty.parent != obj:
            place = empty.matrix_world.copy()
            empty.parent, empty.matrix_parent_inverse = obj, obj.matrix_world.inverted_safe()
            empty.matrix_world = place
        empty[HANDLE], empty[ADOPTED], empty[OWNER] = True, True, companions.stamp_for(obj)
        setattr(empty, ORDER, first + step)
        empty.update_tag()
    own.style(empties, stored.checked(obj, stored.built(obj)))
    family.forget()
