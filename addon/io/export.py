"""Write objects of the user's scene to a file."""

import os
from functools import partial
from typing import Any

import bpy

from ...core.errors import ShapewrightError
from ...core.io.atomic_write import AtomicWrite
from ...core.io.outputs import prepare
from ..bpy_types import active_object, update_view_layer
from ..live import editing, jobs, lifecycle, stored
from . import exporters
from .scene_item import SceneItem


def export_objects(objects: Any, path: Any, print_size: float | None) -> str | None:
    is_many = hasattr(objects, "__len__") and not isinstance(objects, str)
    chosen = list(objects) if is_many else [objects]
    if not chosen:
        raise ShapewrightError("There are no objects to export.")
    for obj in chosen:
        stored.require_object(obj)
        editing.require_object_mode(obj)
    editing.require_object_mode(active_object())
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise ShapewrightError(f"Expected a file's path, not {path!r}.")
    target = os.path.expanduser(bpy.path.abspath(os.fspath(path)))
    lifecycle.reconcile()
    update_view_layer()
    jobs.catch_up(stored.editable_objects())
    items = [SceneItem(obj) for obj in chosen]
    with AtomicWrite(path for item in items for path in item.sources()) as atomic:
        export_scene = partial(exporters.export, chosen)
        (output,) = prepare(items, [target], print_size, atomic, export_scene)
        return output.write()
