"""Scene inputs: settings that another object supplies, such as the mesh that a maze lies on.

The link is a pointer, so it survives renaming, undo and appending. What it supplies is written to
the setting itself, so a recipe holds it as numbers, and it stays when the object is deleted.
"""

import zlib
from typing import Any, Generic

import numpy as np

from ...core.arrays import Floats, checksum
from ...core.errors import ShapewrightError
from ...core.settings.base import Settings
from ...core.settings.input_list import InputList
from ...core.settings.specs import Document, Table, as_text
from ..bpy_types import Object
from ..nodes import drivers
from . import companions, properties, stored
from .adapter import capability
from .live_object import Kind, LiveObject

WATCH = "shapewright_inputs"
SUPPLIED = "shapewright_supplied_"  # and the setting's name: checksums of what was read and set


class ReadsInputs(Generic[Kind]):
    """For a kind that has a setting with a `scene_input`."""

    also_reads: tuple[str, ...] = ()  # types of object, beyond the one that the setting names
    reads_itself = False  # whether a change of the live object can change what is read
    follows_frames = False  # in playback too, which only a kind that can bake them should

    def read_input(
        self, live: LiveObject[Kind], name: str, source: Object, graph: Any
    ) -> dict[str, Any]:
        """The settings that the source supplies, as it is evaluated in the depsgraph."""
        raise NotImplementedError

    def read_rows(self, live: LiveObject[Kind], name: str, graph: Any) -> Document:
        """The value of an `InputList`, from its rows and their objects."""
        raise NotImplementedError

    def write_rows(self, live: LiveObject[Kind], name: str, settings: Kind) -> None:
        """Replace the rows of an `InputList` with ones for these items, which follow nothing."""
        raise NotImplementedError

    def show_draft(self, live: LiveObject[Kind], settings: Kind) -> bool:
        """Show something quick while an input is dragged, leaving the mesh stale; True if so."""
        return False

    def input_dropped(self, live: LiveObject[Kind], name: str) -> None:
        """The setting has been given a value of its own."""


def names(obj: Object) -> list[str]:
    return [name for name, each in stored.kind_of(obj).declared.items() if each.scene_input]


def list_names(obj: Object) -> list[str]:
    """Those of the settings whose items each have a row, which may point to an object."""
    declared = stored.kind_of(obj).declared
    return [name for name, each in declared.items() if isinstance(each.spec, InputList)]


def rows(obj: Object, name: str) -> Any:
    return getattr(stored.group(obj), properties.input_name(name))


def pointer(obj: Object, name: str) -> Object | None:
    return getattr(stored.group(obj), properties.input_name(name))


def source_of(obj: Object, name: str) -> Object | None:
    return present(pointer(obj, name))


def present(source: Object | None) -> Object | None:
    """A deleted object lingers in the file for as long as it is pointed to, and does not count."""
    return source if source is not None and source.users_collection else None


def sources(obj: Object) -> list[Object]:
    pointed = [pointer(obj, name) for name in names(obj)]
    pointed += [row.source for name in list_names(obj) for row in rows(obj, name)]
    return [source for source in map(present, pointed) if source]


def watch(obj: Object) -> None:
    drivers.keep_evaluated(obj, WATCH, _watched(obj))


def watch_new_bones(obj: Object) -> None:
    """Changing a driver discards poses that are not yet keyed, so only when it must."""
    curve = obj.animation_data and obj.animation_data.drivers.find(f'["{WATCH}"]')
    if curve and len(curve.driver.variables) != len(_watched(obj)) and sources(obj):
        watch(obj)


def _watched(obj: Object) -> list[tuple[Object, str]]:
    """Of a hidden armature, Blender evaluates only the bones that are read."""

    def paths(source: Any) -> list[str]:
        if source.type != "ARMATURE":
            return ["dimensions[0]"]
        return [f"pose.bones[{index}].head[0]" for index in range(len(source.data.bones))]

    return [(source, path) for source in sources(obj) for path in paths(source)]


def point(obj: Object, name: str, source: Object | None) -> None:
    with properties.suppress_updates():
        setattr(stored.group(obj), properties.input_name(name), source)
    watch(obj)


def require_suitable(obj: Object, name: str, source: Object) -> None:
    wanted = stored.kind_of(obj).declared[name].scene_input
    adapter = capability(obj, ReadsInputs)
    is_usual = source.type == "MESH" if wanted == "mesh" else is_curve(source)
    if not is_usual and source.type not in (adapter.also_reads if adapter else ()):
        raise ShapewrightError(f"{source.name} is not a {wanted}.")
    require_independent(obj, source)


def require_independent(obj: Object, source: Object) -> None:
    waiting, seen = [source], set()
    while waiting:
        each = waiting.pop()
        if each.data == obj.data:
            raise ShapewrightError(f"{obj.name} cannot follow {source.name}, which depends on it.")
        seen.add(each)
        waiting += set(_made_from(each)) - seen


def _made_from(obj: Object) -> list[Object]:
    used = (getattr(each, name, None) for each in obj.modifiers for name in ("object", "target"))
    owner = [obj.parent] if obj.parent and companions.is_own(obj) else []
    return [*filter(None, used), *owner, *(sources(obj) if LiveObject.find(obj) else ())]


class ProvidesCurve(Generic[Kind]):
    def points_along(self, live: LiveObject[Kind], count: int) -> Floats:
        """(count, 3), in the object's space."""
        raise NotImplementedError


def is_curve(obj: Object) -> bool:
    return obj.type == "CURVE" or capability(obj, ProvidesCurve) is not None


def value_checksum(value: object) -> int:
    if isinstance(value, np.ndarray):
        return checksum(value) >> 1
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return zlib.crc32(repr([value_checksum(part) for part in parts]).encode()) >> 1
    return zlib.crc32((value.packed if isinstance(value, Table) else as_text(value)).encode()) >> 1


def drop_overridden(obj: Object, settings: Settings[Any]) -> None:
    """A value that is given outright, as by a preset, takes the place of the link."""
    for name in names(obj):
        supplied = obj.get(SUPPLIED + name)
        if supplied and value_checksum(getattr(settings, name)) not in supplied[1:]:
            drop(obj, name)


def mirror_lists(obj: Object, settings: Settings[Any]) -> None:
    """Give a list that has been set outright, as by a recipe, rows of its own."""
    adapter = capability(obj, ReadsInputs)
    for name in list_names(obj):
        given, supplied = value_checksum(getattr(settings, name)), obj.get(SUPPLIED + name)
        is_new = given not in supplied[1:] if supplied else len(getattr(settings, name))
        if adapter and is_new:
            with properties.suppress_updates():
                adapter.write_rows(LiveObject.of(obj), name, settings)
            obj[SUPPLIED + name] = [0, given]
            watch(obj)


def drop(obj: Object, name: str) -> None:
    point(obj, name, None)
    obj.pop(SUPPLIED + name, None)
    if adapter := capability(obj, ReadsInputs):
        adapter.input_dropped(LiveObject.of(obj), name)
