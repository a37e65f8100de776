"""The empty scene in which commands and recipes build objects. Importing this starts Blender."""

import math
import re
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache

import bpy

from ...core.io.atomic_write import writing
from ...core.io.export_item import ExportItem, Request, SceneFormat
from .. import registration
from ..bpy_types import Object, current_scene, update_view_layer
from ..io import animation, exporters
from ..kinds.registry import ADAPTERS
from ..live import companions, editing, events
from ..preview import studio
from .progress import ProgressBar
from .render_options import RenderOptions
from .silence import silenced

_placed: dict[ExportItem, Object] = {}


@cache
def _open() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    registration.register()


def _object_for(item: ExportItem, cleanup: ExitStack) -> Object:
    if item not in _placed:
        _open()
        place = item.placement
        obj = _placed[item] = editing.place(item.settings, item.mesh, place.name, place.location)
        obj.rotation_euler = [math.radians(angle) for angle in place.rotation]
        obj.scale = place.scale
        cleanup.callback(lambda: companions.remove([_placed.pop(item), *obj.children_recursive]))
    return _placed[item]


def export(scene_format: SceneFormat, request: Request, cleanup: ExitStack) -> str | None:
    objects = [_object_for(item, cleanup) for item in request.items]
    current_scene().frame_end = animation.last_frame(objects)
    update_view_layer()
    with silenced("stderr"):
        return exporters.export(objects, scene_format, request)


def expect_only_picture(items: Sequence[ExportItem], cleanup: ExitStack) -> None:
    """Call it before the objects are made, if nothing but their picture is to be kept."""
    subjects = [item.settings for item in items]
    for adapter in ADAPTERS:
        if isinstance(adapter, studio.CustomStudio):
            adapter.expect_only_picture(subjects, cleanup)


def light(
    items: Sequence[ExportItem],
    options: RenderOptions,
    path: str,
    cleanup: ExitStack,
    bar: ProgressBar,
) -> None:
    """Set up a camera and lights that last until `cleanup` closes, and render to any `path`."""
    objects = [_object_for(item, cleanup) for item in items]
    made = cleanup.enter_context(studio.studio(objects, options.size, options.samples))
    starting = ExitStack()

    def show_samples(status: object, *_: object) -> None:
        if found := re.search(r"(?:Sample|Tile) (\d+)/(\d+)", str(status)):
            starting.close()  # the bar needs the stream back
            bar.update(int(found[1]) / int(found[2]))

    if path:
        bar.begin("Rendering")
        events.listen(cleanup, render_stats=show_samples)
        with writing(options.path), starting:
            # Blender prints an error for each version of OpenGL that it tries and the driver lacks.
            starting.enter_context(silenced("stderr"))
            studio.render(made, path, options.file_format())
