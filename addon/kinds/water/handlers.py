"""Keep water in step with the things round it: the clock, the ground, and whatever floats."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ....core.clock import Clock
from ....core.kinds.water.kind import Water
from ...bpy_types import Object, all_objects
from ...environment import clock, ground
from ...environment.ground import ProvidesGround
from ...environment.scene import SCRATCH, live_objects, of_kind, surrounds
from ...live import events, stored, tracker
from ...live.adapter import capability
from ...live.tracker import Changes
from . import floating, material, shore, wave_modifiers
from .floating import BUOY
from .timing import CLOCK

_seen: dict[int, list[Any]] = {}  # by scene: where its sea, sky and ground last stood
_counted = 0  # how many objects the file had then


def waters(scene: Any) -> list[Object]:
    return [live.obj for live in of_kind(scene, Water) if stored.is_local(live.obj)]


def set_time(obj: Object, water: Water, running: Clock) -> None:
    obj[CLOCK] = float(running.start), float(running.speed)
    wave_time = water.wave_time(running)
    material.keep_time(obj, wave_time)
    wave_modifiers.keep_time(obj, wave_modifiers.SEA, wave_time)
    for buoy in floating.buoys_on(obj):
        wave_modifiers.keep_time(buoy, wave_modifiers.BUOY, wave_time)


def refresh(scene: Any) -> None:
    if found := waters(scene):
        clock.broadcast(scene)
        for obj in [obj for obj in scene.objects if BUOY in obj and obj.library is None]:
            floating.follow(obj)
        # In Edit Mode a mesh's vertices are out of reach. Leaving it is another edit.
        if not any(obj.mode == "EDIT" for obj in live_objects(scene)):
            grounds = ground.shores(scene)
            for obj in found:
                shore.fit(obj, grounds)


@persistent
def _refresh_all(*_: Any) -> None:
    for scene in bpy.data.scenes:
        refresh(scene)


@persistent
def _before_render(scene: Any, *_: Any) -> None:
    if events.may_write(scene):
        _refresh_all()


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
    for obj, has_new_geometry in changes.objects.items():
        if BUOY in obj and obj.library is None:
            floating.follow(obj)
        if has_new_geometry and capability(obj, ProvidesGround):
            _seen.clear()
        is_due = is_due or stored.is_live(obj)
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
        render_init=_before_render,
        save_pre=_refresh_all,
    )
    tracker.listen(cleanup, _after_edit)
    cleanup.callback(_seen.clear)
