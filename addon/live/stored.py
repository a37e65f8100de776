"""The settings that a live object stores.

Paths are stored relative to the object's `home`: the folder of the .blend that it was last opened
in or saved to. An appended object thus still finds its files.
"""

import os
from collections.abc import Iterator, Mapping
from typing import Any

import bpy

from ...core.errors import ShapewrightError
from ...core.settings.base import FORMAT_VERSION, Settings
from ...core.settings.specs import Document, Table, plain
from ..bpy_types import Object, all_objects, current_scene
from . import properties
from .binding import SceneBinding
from .record import Record

# By name: the kinds that have been registered.
kinds: dict[str, type[Settings[Any]]] = {}
bindings: dict[str, SceneBinding] = {}


def is_live(obj: Object) -> bool:
    # Merely reading the group would create it on every object in the file.
    return obj.type == "MESH" and obj.is_property_set("shapewright") and bool(obj.shapewright.kind)


def is_readable(obj: Object) -> bool:
    stored = obj.shapewright
    return stored.version <= FORMAT_VERSION and stored.kind in kinds


def is_local(obj: Object) -> bool:
    return obj.library is None and obj.data.library is None and obj.override_library is None


def editable_objects() -> Iterator[Any]:
    return (obj for obj in all_objects() if is_live(obj) and is_local(obj) and is_readable(obj))


def require_object(obj: Object) -> None:
    if not isinstance(obj, bpy.types.Object):
        raise ShapewrightError(f"Expected a Blender object, not {obj!r}.")
    try:
        obj.session_uid  # noqa: B018
    except ReferenceError:
        raise ShapewrightError("That object has been removed from the file.") from None


def kind_of(obj: Object) -> type[Settings]:
    require_object(obj)
    if not is_live(obj):
        raise ShapewrightError(f"{obj.name} is not a live Shapewright object.")
    if not is_readable(obj):
        raise ShapewrightError(f"{obj.name} was made by a newer Shapewright. Update to edit it.")
    return kinds[obj.shapewright.kind]


def group(obj: Object) -> Any:
    return getattr(obj.shapewright, obj.shapewright.kind)


def values(obj: Object) -> dict[str, Any]:
    """The settings that the panel shows, in their stored form."""
    asked, binding = properties.read(group(obj), kinds[obj.shapewright.kind]), binding_of(obj)
    held = binding.read_from_scene(obj)
    was = Record.of(obj.data).values if binding.keyed else {}
    edited = {name for name in binding.keyed if asked[name] != was.get(name)}
    return asked | {name: value for name, value in held.items() if name not in edited}


def binding_of(obj: Object) -> SceneBinding:
    return bindings[obj.shapewright.kind]


def checked(obj: Object, stored: Mapping[str, Any], in_unit: float | None = None) -> Settings:
    kind = kinds[obj.shapewright.kind]
    paths = {name: _absolute(stored[name], _home(obj)) for name in kind.files() if name in stored}
    known = {name: value for name, value in stored.items() if name in kind.declared}
    return kind(**properties.rescaled(kind, known, in_unit or unit(obj)) | paths)


def path(obj: Object, stored: str) -> str:
    return _absolute(stored, _home(obj))


def unit(obj: Object) -> float:
    """The metres in one unit of the object's stored lengths, which are in the scene's units as
    Blender shows them. Its mesh is in metres, and its scale makes up the difference."""
    return plain(obj.shapewright.unit)


def scene_unit(scene: Any = None) -> float:
    """The metres in one Blender unit."""
    units = (scene or current_scene()).unit_settings
    return 1 if units.system == "NONE" else plain(units.scale_length)


def built(obj: Object) -> dict[str, Any]:
    """The stored values that built the mesh. A setting that came later has its default."""
    declared, recorded = kinds[obj.shapewright.kind].declared, Record.of(obj.data).values
    return {
        name: recorded[name] if name in recorded else properties.default(setting)
        for name, setting in declared.items()
    }


def is_stale(obj: Object) -> bool:
    """Whether the mesh was built from other settings than the object now has."""
    kind = kinds[obj.shapewright.kind]
    asked, own = properties.read(group(obj), kind), binding_of(obj)
    held = {
        name: value for name, value in own.read_from_scene(obj).items() if name not in own.keyed
    }
    return asked | held != built(obj) and not own.is_baked(obj)


def write(obj: Object, settings: Settings, used: Mapping[str, Any]) -> None:
    stored = obj.shapewright
    stored.kind, stored.version, stored.home = settings.kind, FORMAT_VERSION, blend_folder()
    stored.problem = ""
    paths = {
        name: _relative(getattr(settings, name), stored.home) for name in type(settings).files()
    }
    write_values(obj, in_units(obj, settings.values()) | paths, in_units(obj, used))


def in_units(obj: Object, metric: Mapping[str, Any]) -> dict[str, Any]:
    return properties.rescaled(kinds[obj.shapewright.kind], metric, 1 / unit(obj))


def write_values(obj: Object, new: dict[str, Any], used: Mapping[str, Any]) -> bool:
    """Rows are left out where the scene holds them already. Returns whether any were written."""
    kind = kinds[obj.shapewright.kind]
    rows = {name: value.packed for name, value in new.items() if isinstance(value, Table)}
    held = binding_of(obj).read_from_scene(obj) if rows else {}
    rows |= {name: new[name].text for name in held if isinstance(new.get(name), Document)}
    rows = {name: text for name, text in rows.items() if name in held} or rows
    are_new = not rows.items() <= held.items()
    wanted = {name: value for name, value in new.items() if are_new or name not in rows}
    properties.write(group(obj), kind, wanted, used)
    return are_new


def blend_folder() -> str:
    return os.path.dirname(bpy.data.filepath)


def move_homes(objects: list[Object], folder: str) -> None:
    """Make the objects' paths relative to another folder, still naming the same files."""
    records: dict[Any, Record] = {}  # written last, since objects may share a mesh
    for obj in objects:
        home = _home(obj)
        for name in kinds[obj.shapewright.kind].files():
            record = Record.of(obj.data)
            if was := record.values.get(name):
                moved = _relative(_absolute(was, home), folder)
                records.setdefault(obj.data, record).values[name] = moved
                if getattr(group(obj), name) == was:
                    _set_path(obj, name, moved)
                    continue
            # A path that has been typed but not built starts from the open file.
            if typed := getattr(group(obj), name):
                _set_path(obj, name, _relative(_absolute(typed, blend_folder()), folder))
        if obj.shapewright.home != folder:
            obj.shapewright.home = folder
    for data, record in records.items():
        record.store(data)


def _set_path(obj: Object, name: str, path: str) -> None:
    with properties.suppress_updates():
        setattr(group(obj), name, path)


def _home(obj: Object) -> str:
    library = obj.library or obj.data.library
    return os.path.dirname(bpy.path.abspath(library.filepath)) if library else obj.shapewright.home


def _absolute(path: str, home: str) -> str:
    if not path:
        return ""
    native = os.path.expanduser(str(bpy.path.native_pathsep(path)))
    return os.path.abspath(os.path.join(home, native.removeprefix("//")))


def _relative(path: str, home: str) -> str:
    if not path or not home or os.path.splitdrive(path)[0] != os.path.splitdrive(home)[0]:
        return path
    return "//" + os.path.relpath(path, home).replace(os.sep, "/")
