"""Velocities for meshes that are not baked, for as long as a render with motion blur lasts.

A render cannot be asked about other frames. So before each, the scene itself is stepped through
the frames on either side.
"""

from contextlib import ExitStack, suppress
from typing import Any

from bpy.app.handlers import persistent

from ....core.errors import ShapewrightError
from ....core.geometry.attribute_names import VELOCITY
from ....core.geometry.mesh import Attribute
from ....core.geometry.moments import Moment, Moments
from ...bpy_types import Object
from .. import events, main_thread, stored, tracker, writer
from ..record import Record
from ..tracker import Changes
from . import bake, handle_index, handover, motion, velocity

_moments: dict[Object, Moments[Any]] = {}
_frame = 0.0


@persistent
def _before_frame(scene: Any, *_: Any) -> None:
    global _frame
    _remove_velocities()
    if not scene.render.use_motion_blur:
        return
    if moving := [obj for obj in stored.editable_objects() if _needs_velocities(obj, scene)]:
        _frame = scene.frame_current_final
        with suppress(ShapewrightError):  # the frame that is at fault reports it
            found = _stepped(moving, scene)
            _moments.update({obj: Moments(*each) for obj, each in found.items()})


def _needs_velocities(obj: Object, scene: Any) -> bool:
    own, baked = handle_index.handle_adapter(obj), bake.modifier_of(obj)
    if own is None or obj.mode != "OBJECT" or not _layers_with(obj, scene):
        return False
    is_baked = bake.is_on(baked) and scene.frame_current in bake.frames(baked)
    return motion.is_moving(obj, own) and not is_baked


def _layers_with(obj: Object, scene: Any) -> list[Any]:
    return [layer for layer in scene.view_layers if obj.name in layer.objects]


def _stepped(objects: list[Object], scene: Any) -> dict[Object, list[Moment[Any]]]:
    """In order, as simulations need."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    found: dict[Object, list[Moment[Any]]] = {obj: [] for obj in objects}
    with ExitStack() as cleanup:
        for obj in objects:
            cleanup.enter_context(handover.changing(obj))
        cleanup.callback(scene.frame_set, frame, subframe=subframe)
        for step in (-1, 0, 1):
            scene.frame_set(frame + step, subframe=subframe)
            for obj, moments in found.items():
                layer = _layers_with(obj, scene)[0]
                moments.append(velocity.moment(obj, layer.depsgraph))
    return found


def _follow(changes: Changes) -> None:
    """By now the meshes are built for the render's frame."""
    scene = changes.graph.scene
    if not _moments or not changes.is_frame or scene.frame_current_final != _frame:
        return
    for obj, moments in _moments.items():
        if len(obj.data.vertices):
            layer = Attribute.of("POINT", velocity.of(obj, obj.data, moments, scene))
            record = Record.of(obj.data)
            kept = record.kept
            writer.write_layers(obj.data, {VELOCITY: layer}, record, overwrite=False)
            record.kept = kept
            record.store(obj.data)
            obj.data.update()


@persistent
def _after_frame(scene: Any, *_: Any) -> None:
    if _moments:
        main_thread.write(scene, _remove_velocities)


def _remove_velocities() -> None:
    while _moments:
        data = _moments.popitem()[0].data
        record = Record.of(data)
        if record.keys.pop(VELOCITY, None) is not None:
            del record.checksums[VELOCITY]
            data.attributes.remove(data.attributes[VELOCITY])
            record.store(data)


def register(cleanup: ExitStack) -> None:
    events.listen(
        cleanup, render_pre=_before_frame, render_post=_after_frame, render_cancel=_after_frame
    )
    tracker.listen(cleanup, _follow)
