"""Keep water in step with the things round it: the clock, the ground, and whatever floats."""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ....core.clock import Clock
from ....core.kinds.water.kind import Water
from ...bpy_types import Object
from ...environment import clock, ground
from ...environment.ground import ProvidesGround
from ...environment.scene import live_objects, of_kind, surrounds
from ...live import events, stored, tracker
from ...live.adapter import capability
from ...live.tracker import Changes
from . import floating, material, shore, wave_modifiers
from .floating import RAFT
from .timing import CLOCK

PAUSE = 0.25  # seconds without an edit before the shore is charted again

_seen: dict[int, list[Any]] = {}  # by scene: where its sea, sky and ground last stood


def waters(scene: Any) -> list[Object]:
    return [live.obj for live in of_kind(scene, Water) if stored.is_local(live.obj)]


def set_time(obj: Object, water: Water, running: Clock) -> None:
    obj[CLOCK] = float(running.start), float(running.speed)
    wave_time = water.wave_time(running)
    material.keep_time(obj, wave_time)
    wave_modifiers.keep_time(obj, wave_modifiers.SEA, wave_time)
    for raft in floating.rafts_on(obj):
        wave_modifiers.keep_time(raft, wave_modifiers.RAFT, wave_time)


def refresh(scene: Any) -> None:
    if found := waters(scene):
        clock.broadcast(scene)
        for rider in [obj for obj in scene.objects if RAFT in obj and obj.library is None]:
            floating.follow(rider)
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


def _refresh_soon() -> float | None:
    """Not during a render, nor under a brush stroke or a drag, which hold on to the data."""
    windows = bpy.context.window_manager.windows
    running = (each.bl_idname for window in windows for each in window.modal_operators)
    is_busy = any(name.startswith(("TRANSFORM_", "SCULPT_")) for name in running)
    if is_busy or bpy.app.is_job_running("RENDER"):
        return PAUSE
    for scene in bpy.data.scenes:
        # Reading a large terrain takes a second, so it waits for something to have changed.
        if _seen.get(scene.session_uid) != _layout(scene):
            refresh(scene)
            _seen[scene.session_uid] = _layout(scene)
    return None


def _layout(scene: Any) -> list[Any]:
    return [
        (obj.session_uid, obj.hide_render, obj.matrix_world.copy())
        for obj in live_objects(scene)
        if capability(obj, ProvidesGround) or surrounds(obj)
    ]


def _after_edit(changes: Changes) -> None:
    if changes.is_frame:
        return
    is_due = changes.has_collections
    for obj, has_new_geometry in changes.objects.items():
        if obj.library is None:
            if RAFT in obj:
                floating.follow(obj)
            if has_new_geometry and capability(obj, ProvidesGround):
                _seen.clear()
            is_due = is_due or stored.is_live(obj)
    if is_due:
        _restart_timer()


@persistent
def _after_undo(*_: Any) -> None:
    """A step is stored before the timer has charted its shore."""
    _seen.clear()
    _restart_timer()


def _restart_timer() -> None:
    events.stop_timer(_refresh_soon)
    bpy.app.timers.register(_refresh_soon, first_interval=PAUSE)


def register(cleanup: ExitStack) -> None:
    events.listen(
        cleanup,
        undo_post=_after_undo,
        redo_post=_after_undo,
        render_init=_before_render,
        save_pre=_refresh_all,
    )
    tracker.listen(cleanup, _after_edit)
    cleanup.callback(events.stop_timer, _refresh_soon)
