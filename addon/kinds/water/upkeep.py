"""Keep water in step with the things round it: the clock, the ground, and whatever floats.

The handler hears of edits alone. A change of frame does not call it, so playback runs no Python.
"""

from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ....core.sky.clock import Clock
from ....core.water import Water
from ...scene import events, stored
from .. import Extras, extras
from ..sky import clock

CLOCK = "shapewright_clock"  # on the water: the start and speed that its drivers were given
RAFT = "shapewright_raft"  # on an object that floats
PAUSE = 0.25  # seconds without an edit before the shore is charted again

_seen: dict[int, list[Any]] = {}  # by scene: where its sea, sky and ground last stood


def waters(scene: Any) -> list[Any]:
    return [obj for obj in clock.live_objects(scene, Water) if stored.is_local(obj)]


def clock_of(obj: Any) -> Clock:
    return Clock(*obj.get(CLOCK, ()))


def keep_time(scene: Any) -> None:
    running = clock.scene_clock(scene)
    for obj in waters(scene):
        if clock_of(obj) != running:
            set_time(obj, clock.built_settings(obj), running)


def set_time(obj: Any, water: Water, running: Clock) -> None:
    from . import floating, material, modifiers

    obj[CLOCK] = float(running.start), float(running.speed)
    rhythm = water.rhythm(running)
    material.keep_time(obj, rhythm)
    modifiers.keep_time(obj, modifiers.SEA, rhythm)
    for raft in floating.rafts_on(obj):
        modifiers.keep_time(raft, modifiers.RAFT, rhythm)


def refresh(scene: Any) -> None:
    if found := waters(scene):
        from ...landscape import scenery
        from . import floating, shore

        keep_time(scene)
        for rider in [obj for obj in scene.objects if RAFT in obj and obj.library is None]:
            floating.follow(rider)
        # In Edit Mode a mesh's vertices are out of reach. Leaving it is another edit.
        if not any(obj.mode == "EDIT" for obj in clock.live_objects(scene)):
            grounds = scenery.shores(scene)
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
        for obj in clock.live_objects(scene)
        if _has_ground(obj) or extras(stored.kind_of(obj)).surrounds
    ]


def _has_ground(obj: Any) -> bool:
    return stored.is_readable(obj) and type(extras(stored.kind_of(obj))).ground is not Extras.ground


@persistent
def _after_edit(_scene: Any, graph: Any) -> None:
    for update in graph.updates:
        block = update.id.original
        if isinstance(block, bpy.types.Collection):  # something has come or gone
            _restart_timer()
        elif isinstance(block, bpy.types.Object) and block.library is None:
            if RAFT in block:
                from . import floating

                floating.follow(block)
            if stored.is_live(block):
                if update.is_updated_geometry and _has_ground(block):
                    _seen.clear()
                _restart_timer()


@persistent
def _after_undo(*_: Any) -> None:
    """A step is stored before the timer has charted its shore."""
    _seen.clear()
    _restart_timer()


def _restart_timer() -> None:
    events.stop_timer(_refresh_soon)
    bpy.app.timers.register(_refresh_soon, first_interval=PAUSE)


def attach(undo: ExitStack) -> None:
    events.listen(
        undo,
        depsgraph_update_post=_after_edit,
        undo_post=_after_undo,
        redo_post=_after_undo,
        render_init=_before_render,
        save_pre=_refresh_all,
    )
    undo.callback(events.stop_timer, _refresh_soon)
