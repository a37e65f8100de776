"""Balls that rise and fall in a loop, as in a lava lamp. A driver moves each one's handle."""

import math
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from bpy import props

from ....core.arrays import Floats
from ....core.clock import FIRST_FRAME
from ....core.kinds.metaballs.balls import as_array
from ....core.kinds.metaballs.kind import Metaballs
from ....core.settings.specs import FARTHEST, Table
from ...bpy_types import Object
from ...live import events, stored
from ...live.handles import handle_index, poses
from ...live.handles.rows import listed
from ...nodes import drivers, ownership

RISE, CYCLES, PHASE = NAMES = "shapewright_rise", "shapewright_cycles", "shapewright_phase"
DRIVEN = "delta_location"
STILL = 0, 1, 0


def define_properties(cleanup: ExitStack) -> None:
    shared: dict[str, Any] = {"options": set(), "update": lambda handle, _context: drive(handle)}
    declared = {
        RISE: props.FloatProperty(
            name="Rise",
            description="How far the ball travels up and down; 0 leaves it still",
            subtype="DISTANCE",
            min=0,
            **shared,
        ),
        CYCLES: props.IntProperty(
            name="Cycles", description="Round trips in one loop", default=1, min=1, **shared
        ),
        PHASE: props.FloatProperty(
            name="Phase",
            description="Where in its trip it is on frame 1: 0 is the bottom, and 0.5 the top",
            soft_min=0,
            soft_max=1,
            **shared,
        ),
    }
    events.define(cleanup, bpy.types.Object, **declared)


def _loops_passed(obj: Object) -> float:
    """The fraction of the present one."""
    return (handle_index.scene().frame_current_final - FIRST_FRAME) / stored.group(obj).loop % 1


def _filled(rows: Table, count: int) -> Floats:
    values = np.tile(np.array(STILL, float), (count, 1))
    values[: len(rows)] = as_array(rows, 3)[:count]
    values[:, 0], values[:, 1] = np.abs(values[:, 0]), values[:, 1].round().clip(1)
    return values


def _read(obj: Object) -> Floats:
    """The phases are the present ones, as the places are: so the rows describe the same loop on
    whichever frame they are read."""
    members = handle_index.of(obj)
    rises = poses.column(members, RISE).astype(float) * stored.unit(obj)
    if not rises.any():
        return np.tile(np.array(STILL, float), (len(rises), 1))
    cycles, phases = poses.column(members, CYCLES, (), np.int32), poses.column(members, PHASE)
    if passed := _loops_passed(obj):
        phases = (phases + cycles * passed * (rises > 0)) % 1
    return np.column_stack([rises.clip(max=FARTHEST), cycles, phases])


def from_handles(obj: Object) -> str:
    """A short list stands for as long as the handles agree with it."""
    values, given = _read(obj), listed(obj, "rises")
    if not len(given) and not values[:, 0].any():
        return given.packed
    agrees = np.allclose(values, _filled(given, len(values)), rtol=1e-6, atol=0)
    return given.packed if agrees else poses.packed(values)


def to_handles(obj: Object, settings: Metaballs) -> bool:
    """Returns whether any has changed."""
    handles = handle_index.of(obj).handles
    wanted = _filled(settings.rises, len(handles))
    changed = poses.differing(_read(obj), wanted)
    for index in changed:
        rise, cycles, phase = wanted[index].tolist()
        values = rise / stored.unit(obj), int(cycles), phase - cycles * _loops_passed(obj)
        for name, value in zip(NAMES, values, strict=True):
            setattr(handles[index], name, value)
    return bool(changed)


def keep_loop(obj: Object) -> None:
    members = handle_index.of(obj)
    for index in members.driven:
        if getattr(members.handles[index], RISE):
            drive(members.handles[index])


def drive(handle: Object) -> None:
    """It adds nothing on frame 1, so there the handle is at its own location."""
    if (obj := handle_index.owner_of(handle)) is None:
        return
    rise, cycles, phase = (getattr(handle, name) for name in NAMES)
    with ownership.writing(handle) as writer:
        before = dict(writer.written)
        if rise:
            start, loop = f"cos(2 * pi * {phase:.7g})", stored.group(obj).loop
            turns = f"{cycles} * fmod(frame - {FIRST_FRAME}, {loop}) / {loop} + {phase:.7g}"
            expression = f"{rise / 2:.7g} * ({start} - cos(2 * pi * ({turns})))"
            drivers.drive(handle, DRIVEN, expression, index=2)
        else:
            writer.forget(DRIVEN)
        if writer.written == before:
            return
    if not rise:
        handle.driver_remove(DRIVEN, 2)
    now = phase + cycles * _loops_passed(obj)
    handle.delta_location.z = rise / 2 * (math.cos(math.tau * phase) - math.cos(math.tau * now))
    handle_index.forget()


def draw(layout: Any, handle: Object) -> None:
    for name in NAMES if getattr(handle, RISE) else (RISE,):
        layout.prop(handle, name)
