"""Make, number and remove handles, so that each object has a full set of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mathutils import Matrix

from ....core.settings.specs import PACKED, to_float32
from ...bpy_types import Object, all_objects, new_object
from .. import companions, properties, stored
from ..adapter import sync_as_built
from ..companions import ADOPTED, HANDLE, OWNER, is_stamped, stamp
from ..record import Record
from . import handle_index, poses
from .rows import HELD, MAX_HANDLES, ORDER, HandleRows

busy: set[int] = set()  # the objects whose handles are being changed


def is_held(obj: Object, own: HandleRows[Any]) -> bool:
    return getattr(stored.group(obj), own.rows) == HELD


def read_from_scene(obj: Object, own: HandleRows[Any]) -> dict[str, Any]:
    if not is_held(obj, own):
        return {}
    if not is_stamped(obj):
        built = Record.of(obj.data).values
        return {name: built.get(name, PACKED) for name in own.held}
    evaluation = handle_index.evaluation
    if evaluation is None or evaluation.owner != obj.session_uid:
        return _read(obj, own)
    evaluation.gathered = evaluation.gathered or _read(obj, own)
    return evaluation.gathered


def _read(obj: Object, own: HandleRows[Any]) -> dict[str, Any]:
    return own.from_poses(obj, poses.read(obj, handle_index.of(obj)))


@contextmanager
def changing(obj: Object) -> Iterator[None]:
    """Evaluations that come meanwhile leave the object alone."""
    was_busy = obj.session_uid in busy
    busy.add(obj.session_uid)
    try:
        yield
    finally:
        if not was_busy:
            busy.discard(obj.session_uid)


def hand_over(obj: Object, own: HandleRows[Any], settings: Any) -> None:
    """Give the handles the rows that are waiting for them."""
    if is_held(obj, own) and is_stamped(obj):
        return
    if _is_instance(obj):
        return
    if not is_stamped(obj):
        companions.copy_from_original(
            obj, lambda each: getattr(each, ORDER) if HANDLE in each else None
        )
    if own.has_input(obj):
        stamp(obj)
        return
    wanted = len(getattr(settings, own.rows))
    if wanted > MAX_HANDLES:
        _set_count(obj, own, settings, 0)
        stamp(obj)
        return
    _set_count(obj, own, settings, wanted)
    _pose(obj, own, settings)
    with properties.suppress_updates():
        setattr(stored.group(obj), own.rows, HELD)
    stamp(obj)
    if handle_index.evaluation:
        handle_index.evaluation.gathered = None


def _pose(obj: Object, own: HandleRows[Any], settings: Any) -> None:
    members = handle_index.of(obj)
    with properties.suppress_updates():
        own.to_handles(obj, poses.read(obj, members), settings)


def _is_instance(obj: Object) -> bool:
    """A linked duplicate needs no handles while another object that shows its mesh has them."""
    if obj.data.users == 1 or handle_index.of(obj).handles:
        return False
    sets = handle_index.current().sets
    return any(each.data == obj.data and each.session_uid in sets for each in all_objects())


def _set_count(obj: Object, own: HandleRows[Any], settings: Any, count: int) -> None:
    handles = handle_index.of(obj).handles
    if len(handles) > count:
        companions.discard(handles[count:])
        handle_index.forget()
    elif len(handles) < count:
        number(obj)
        own.style(create(obj, own, len(handles), count - len(handles)), settings)


def create(obj: Object, own: HandleRows[Any], index: int, count: int = 1) -> list[Any]:
    """New handles at an index. Several can be added only at the end."""
    first, made, collections = order_for(obj, index), [], obj.users_collection
    for step in range(count):
        handle = new_object(f"{obj.name} {own.noun} {index + step + 1}", None)
        handle.parent, handle[HANDLE], handle[OWNER] = obj, True, companions.stamp_for(obj)
        # So that its location reads in the scene's units.
        handle.matrix_parent_inverse = Matrix.Scale(stored.unit(obj), 4)
        setattr(handle, ORDER, first + step)
        for collection in collections:
            collection.objects.link(handle)
        made.append(handle)
    return made


def order_for(obj: Object, index: int) -> float:
    """The number that would put another handle at this index."""
    handles = handle_index.of(obj).handles
    before = getattr(handles[index - 1], ORDER) if index else 0
    if index == len(handles):
        return before + 1
    if order := _between(before, getattr(handles[index], ORDER)):
        return order
    _renumber(handles)
    return index + 0.5


def number(obj: Object) -> None:
    """Give numbers to new handles and to duplicates. The others keep theirs while a gap is left,
    since Blender cannot undo a change that is made to them after the user's action has ended."""
    handles = handle_index.of(obj).handles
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


def _renumber(handles: list[Object]) -> None:
    for order, handle in enumerate(handles, start=1):
        setattr(handle, ORDER, order)


def settle(obj: Object, own: HandleRows[Any]) -> None:
    """After objects have come or gone: complete a copy, and take in new handles."""
    built = Record.of(obj.data).values
    if not built:
        return
    if not is_stamped(obj):
        hand_over(obj, own, stored.checked(obj, built))
        sync_as_built(obj)
    number(obj)


def adopt(obj: Object, own: HandleRows[Any], empties: list[Object]) -> None:
    """Make empties of the user's the last handles, where they stand."""
    first = order_for(obj, len(handle_index.of(obj).handles))
    for step, empty in enumerate(empties):
        if empty.parent != obj:
            place = empty.matrix_world.copy()
            empty.parent, empty.matrix_parent_inverse = obj, obj.matrix_world.inverted_safe()
            empty.matrix_world = place
        empty[HANDLE], empty[ADOPTED], empty[OWNER] = True, True, companions.stamp_for(obj)
        setattr(empty, ORDER, first + step)
        empty.update_tag()
    own.style(empties, stored.checked(obj, stored.built(obj)))
    handle_index.forget()
