"""Keep water in step with the things round it: the clock, the ground, and whatever floats."""

from contextlib import ExitStack, suppress
from typing import Any

import bpy
import numpy as np
from bpy.app.handlers import persistent

from ....core.kinds.water.build import half_width
from ....core.kinds.water.kind import Water
from ...bpy_types import Object, all_objects
from ...environment import clock, ground, underwater
from ...environment.ground import ProvidesGround
from ...environment.scene import SCRATCH, live_objects, of_kind, surrounds, world_matrix
from ...environment.underwater import Deep
from ...live import events, stored, tracker
from ...live.adapter import capability
from ...live.live_object import LiveObject
from ...live.tracker import Changes
from . import floating, maps, shore, swash, swell, syncing
from .floating import BUOY
from .timing import clock_of

TROUGH = 0.8  # of the significant height: hardly any trough is deeper

_seen: dict[int, list[Any]] = {}  # by scene: where its sea, sky and ground last stood
_counted = 0  # how many objects the file had then


def waters(scene: Any) -> list[Object]:
    return [live.obj for live in of_kind(scene, Water) if stored.is_local(live.obj)]


def follow_hulls(scene: Any) -> None:
    for obj in waters(scene):
        syncing.follow_hulls(obj)


def _follow_floats(scene: Any) -> None:
    for obj in [obj for obj in scene.objects if BUOY in obj and obj.library is None]:
        floating.follow(obj)
    follow_hulls(scene)


def follow_at_next_frame() -> None:
    """A script that keys a hull and then sets a frame has its edit reported by nothing else."""
    if bpy.app.background:
        _stop_waiting()
        bpy.app.handlers.frame_change_pre.append(_before_frame)


def _before_frame(scene: Any, *_: Any) -> None:
    _stop_waiting()
    with tracker.muted():
        _follow_floats(scene)


def _stop_waiting() -> None:
    with suppress(ValueError):
        bpy.app.handlers.frame_change_pre.remove(_before_frame)


def refresh(scene: Any) -> None:
    if found := waters(scene):
        clock.broadcast(scene)
        _follow_floats(scene)
        # In Edit Mode a mesh's vertices are out of reach. Leaving it is another edit.
        if not any(obj.mode == "EDIT" for obj in live_objects(scene)):
            grounds = ground.shores(scene)
            for obj in found:
                if shore.fit(obj, grounds):
                    syncing.sync(obj, LiveObject.of_kind(obj, Water).built, clock_of(obj))
    shown = [obj for obj in found if not obj.hide_render]
    show_from_below(scene, shown)
    _wet_the_sand([obj for obj in shown if maps.inputs(obj)])


def show_from_below(scene: Any, shown: list[Object], edited: Water | None = None) -> None:
    """A camera can be under the first of them."""
    if not shown:
        underwater.write(scene, None)
        return
    water, matrix = edited or LiveObject.of_kind(shown[0], Water).built, world_matrix(shown[0])
    scale = float(np.linalg.norm(matrix[:3, 2]))
    # A camera in a trough is below the level, and still in the air.
    top = matrix[:3, 3] - (0, 0, TROUGH * water.significant_height * scale)
    sizes = half_width(water) * scale, water.clarity * scale
    underwater.write(scene, Deep(top, *sizes, water.deep_colour, water.shallow_colour))


def _wet_the_sand(coasts: list[Object]) -> None:
    """The file has one group for it, which follows the water that was last edited."""
    if coasts and not any(map(swash.shows, coasts)):
        water = LiveObject.of_kind(coasts[0], Water).built
        swash.sync_to_scene(coasts[0], swell.highest(coasts[0], water))
        swash.keep_time(coasts[0], water.wave_time(clock_of(coasts[0])))
    elif not any(swash.shows(obj) for obj in all_objects() if not obj.hide_render):
        swash.dry()
        maps.remove_unused()


@persistent
def _refresh_all(*_: Any) -> None:
    for scene in bpy.data.scenes:
        if scene.library is None:
            refresh(scene)


def _is_busy() -> bool:
    """A render, a brush stroke or a drag holds on to the data. The last two end in an edit."""
    manager: Any = bpy.context.window_manager
    running = (each.bl_idname for window in manager.windows for each in window.modal_operators)
    is_dragging = any(name.startswith(("TRANSFORM_", "SCULPT_")) for name in running)
    return is_dragging or bpy.app.is_job_running("RENDER")


def _layout(scene: Any) -> list[Any]:
    return [
        (obj.session_uid, obj.hide_render, obj.matrix_world.copy())
        for obj in live_objects(scene)
        if capability(obj, ProvidesGround) or surrounds(obj)
    ]


def _after_edit(changes: Changes) -> None:
    global _counted
    scene = changes.graph.scene
    if changes.is_frame or SCRATCH in scene:
        return
    is_due = changes.has_collections or _counted != len(all_objects())
    has_hulls = is_due
    for obj, has_new_geometry in changes.objects.items():
        if BUOY in obj and obj.library is None:
            floating.follow(obj)
            has_hulls = True
        if has_new_geometry and capability(obj, ProvidesGround):
            _seen.clear()
        is_due = is_due or stored.is_live(obj)
    if has_hulls and not _is_busy():
        follow_hulls(scene)
    if is_due and not _is_busy():
        _counted = len(all_objects())
        # Reading a large terrain takes a second, so it waits for something to have changed.
        if _seen.get(scene.session_uid) != _layout(scene):
            refresh(scene)
            _seen[scene.session_uid] = _layout(scene)


@persistent
def _after_undo(*_: Any) -> None:
    """Blender stores a step before the tracker reports it, so its shore is one edit behind."""
    _seen.clear()
    _refresh_all()


def register(cleanup: ExitStack) -> None:
    events.listen(
        cleanup,
        undo_post=_after_undo,
        redo_post=_after_undo,
        render_init=_refresh_all,
        save_pre=_refresh_all,
    )
    tracker.listen(cleanup, _after_edit)
    cleanup.callback(_seen.clear)
    cleanup.callback(_stop_waiting)
