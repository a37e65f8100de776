"""Shapewright: terrain, mazes, turned solids, metaballs, Bézier tubes and sheets for Blender.

Settings and their meshes need numpy alone. The functions that touch the scene import bpy when
they are first called, and set Shapewright up in it if it has not been enabled as an extension.
"""

from __future__ import annotations

import warnings as _warnings
from typing import TYPE_CHECKING, Any

from .core import libraries as _libraries
from .core.errors import HandWorkError as HandWorkError
from .core.errors import ShapewrightError as ShapewrightError
from .core.kinds.registry import *  # noqa: F403  each kind's class
from .core.settings.base import Settings as Settings
from .libraries import Bundled as _Bundled

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from os import PathLike

    from bpy.types import Object


_libraries.provide(_Bundled())


def _blender(register: bool = True) -> Any:
    from .addon import api

    if register:
        api.register()
    return api


def _warn_of_unused(settings: Settings[Any], given: Iterable[str]) -> None:
    unused = settings.unused()
    for sentence in dict.fromkeys(unused[name] for name in given if name in unused):
        _warnings.warn(sentence, stacklevel=3)


def register() -> None:
    """Add Shapewright's properties, operators and panels to Blender. Calling it again is free."""
    _blender()


def unregister() -> None:
    _blender(register=False).unregister()


def add(
    settings: Settings[Any], *, name: str = "", location: Sequence[float] = (0, 0, 0)
) -> Object:
    """Build a live object in the active collection, and make it the selected, active one."""
    obj = _blender().add(settings, name, location)
    _warn_of_unused(settings, settings.declared)
    return obj


def update(obj: Object, /, *, keep_copy: bool = False, **changes: Any) -> None:
    """Change settings and rebuild. With no changes, build afresh, reading any source file again.

    Raises HandWorkError where that would destroy hand work, unless `keep_copy` asks for the work
    to be kept in a hidden copy of the object.
    """
    _warn_of_unused(_blender().update(obj, changes, keep_copy), changes)


def settings(obj: Object) -> Any:
    """A live object's settings."""
    return _blender().read(obj)


def carve(obj: Object, path: Any, **knife: Any) -> None:
    """Add a stroke to a lathe: rows of (seconds, height, radius) of the knife's tip.

    `knife` takes the stroke's other parts, such as `tool`, `width` and `spin`.
    """
    _blender().carve(obj, path, knife)


def add_guide(terrain: Object, obj: Object, /, *, kind: str = "", **options: Any) -> None:
    """Make a curve or a mesh a live guide of a terrain: a ridge, valley, road, pad or stamp.

    `options` takes the guide's other parts, such as `width`, `falloff` and `strength`.
    """
    _blender().add_guide(terrain, obj, kind, options)


def set_ground(terrain: Object, layer: str, source: Any, /) -> None:
    """Give a layer of a terrain's ground a material of yours, or with None its own again.

    `source` may also be the folder of a set of PBR textures, or a list of their files.
    """
    _blender().set_ground(terrain, layer, source)


def set_cover(terrain: Object, species: str, collection: Any, /) -> None:
    """Scatter a collection's objects in place of a species, or with None its own models again."""
    _blender().set_cover(terrain, species, collection)


def check_print(obj: Object, **printer: Any) -> dict[str, Any]:
    """The Print panel's measures of an object, in millimetres and grams.

    `printer` takes `material`, `min_wall` and `max_overhang`.
    """
    return _blender().check_print(obj, printer)


def detach(obj: Object) -> None:
    """Turn a live object into an ordinary one."""
    _blender().detach(obj)


def export(
    objects: Object | Sequence[Object],
    path: str | PathLike[str] | Sequence[str | PathLike[str]],
    *,
    print_size: float | None = None,
) -> str:
    """Write one object or several to a file, or to a list of files. A suffix picks the format.

    STL and 3MF are in millimetres; `print_size` sets the longest side. Returns what the user needs
    to know of the file, such as the numbers to type into a game engine.
    """
    return _blender().export_objects(objects, path, print_size)
