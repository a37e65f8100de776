"""Write objects of the user's scene to files."""

import os
from functools import partial
from typing import Any

import bpy

from ...core.errors import ShapewrightError
from ...core.io.atomic_write import AtomicWrite
from ...core.io.outputs import prepare, wrote
from ..bpy_types import active_object, update_view_layer
from ..live import editing, jobs, lifecycle, stored
from . import exporters
from .scene_item import SceneItem


def _listed(given: Any) -> list[Any]:
    is_many = hasattr(given, "__len__") and not isinstance(given, str | bytes)
    return list(given) if is_many else [given]


def _target(path: Any) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise ShapewrightError(f"Expected a file's path, not {path!r}.")
    return os.path.expanduser(bpy.path.abspath(os.fspath(path)))


def export_objects(objects: Any, paths: Any, print_size: float | None) -> str:
    """Write every one of the files, or none. Returns their notes, by name if there are several."""
    return export_with_report(objects, paths, print_size)[1]


def export_with_report(objects: Any, paths: Any, print_size: float | None) -> tuple[str, str]:
    """Lines that name the files that were written, and their notes."""
    chosen = _listed(objects)
    if not chosen:
        raise ShapewrightError("There are no objects to export.")
    for obj in chosen:
        stored.require_object(obj)
        editing.require_object_mode(obj)
    editing.require_object_mode(active_object())
    if not (targets := [_target(path) for path in _listed(paths)]):
        raise ShapewrightError("There are no files to write.")
    lifecycle.reconcile()
    update_view_layer()
    jobs.catch_up(stored.editable_objects())
    items = [SceneItem(obj) for obj in chosen]
    with AtomicWrite(path for item in items for path in item.sources()) as atomic:
        export_scene = partial(exporters.export, chosen)
        outputs = prepare(items, targets, print_size, atomic, export_scene)
        notes = {os.path.basename(each.target): each.write() for each in outputs}
    written = "\n".join(wrote(targets, atomic.placed, each) for each in targets)
    return written, "\n".join(
        f"{name}: {note}" if len(targets) > 1 else note for name, note in notes.items() if note
    )
