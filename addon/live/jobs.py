"""Rebuilds that edits in the panel ask for.

An object has at most one job, for its latest settings. A quick build ends within the edit itself.
A slow one goes on from a timer, a slice at a time, and the old mesh stays until it is done.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy

from ...core.errors import HandWorkError, ShapewrightError
from ...core.geometry.mesh import Mesh
from ...core.settings.base import Settings
from ...core.steps import Paced
from ..bpy_types import Object, current_scene
from . import editing, events, keyed, scaling, stored, upgrades, write_access

SLICE = 0.025  # seconds
# A drag restarts a build with every move, so one that ran past this would show only in a pause.
DRAG_SLICE = 0.12
LOCKED = "shapewright_locked"  # on a scene whose Lock Interface is on only for a pending build


Then = Callable[[Object], None]  # what to do once the mesh is in place


@dataclass
class Job:
    settings: Settings
    values: dict[str, Any]
    work: Paced[Mesh]
    then: Then | None
    reverts: bool  # whether a failure puts the settings back
    is_true_size: bool


# By session_uid, since undo invalidates references to objects.
running: dict[int, Job] = {}


def request(obj: Object, then: Then | None = None, is_true_size: bool = False) -> None:
    """Bring the mesh into line with the object's settings, now or soon.

    `is_true_size` is for a preset or source, whose sizes are in metres whatever the object's unit.
    """
    if stored.is_live(obj) and stored.is_readable(obj):
        _start(obj, first_slice(), then, is_true_size=is_true_size)
    _keep_going()


def follow(obj: Object, wait: bool) -> None:
    """Bring the mesh into line with what the scene holds. A failure puts no handle back, as the
    user may be holding it."""
    _start(obj, math.inf if wait else first_slice() * DRAG_SLICE / SLICE, None, reverts=False)
    if not wait:
        _keep_going()


def _keep_going() -> None:
    _lock_interface(bool(running))
    if running and not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick)


def _lock_interface(is_needed: bool) -> None:
    """A render waits for pending builds, and under this lock can finish them itself."""
    scene = current_scene()
    if bpy.app.background or scene is None or scene.library or bpy.app.is_job_running("RENDER"):
        return
    if is_needed and not scene.render.use_lock_interface:
        scene[LOCKED] = scene.render.use_lock_interface = True
    elif not is_needed and scene.pop(LOCKED, False):
        scene.render.use_lock_interface = False


def first_slice() -> float:
    """How long an edit may build before it returns. In the background no timer ever fires."""
    return math.inf if bpy.app.background else SLICE


def catch_up(objects: Iterable[Object]) -> None:
    """Finish every build that is behind, but for those that hand work holds back."""
    for obj in objects:
        if obj.mode == "OBJECT" and not obj.shapewright.problem and stored.is_stale(obj):
            job = running.get(obj.session_uid)
            _start(obj, math.inf, then=None, reverts=job is not None and job.reverts)


def cancel() -> None:
    """Stop every build, and put back the settings of the meshes that stay."""
    for obj in stored.editable_objects():
        if obj.session_uid in running:
            editing.revert(obj)
    forget()
    _lock_interface(False)
    events.redraw()


def forget() -> None:
    running.clear()
    events.stop_timer(_tick)


def _start(
    obj: Object, seconds: float, then: Then | None, reverts: bool = True, is_true_size: bool = False
) -> None:
    job = running.pop(obj.session_uid, None)
    with _reporting(obj, reverts):
        if stored.is_local(obj) and obj.shapewright.home != stored.blend_folder():
            stored.move_homes([obj], stored.blend_folder())
        upgrades.upgrade(obj)
        values = stored.values(obj)
        is_true_size |= job is not None and job.is_true_size
        is_true_size &= scaling.mismatch(obj) != 1
        settings = stored.checked(obj, values, stored.scene_unit() if is_true_size else None)
        steps = editing.plan(obj, settings, afresh=is_true_size)
        if steps is None:
            editing.repaint(obj, settings)
            return
        if job is None or job.values != values:
            job = Job(
                settings,
                values,
                Paced(steps),
                then or (job.then if job else None),
                reverts,
                is_true_size,
            )
        obj.shapewright.problem = ""
        _advance(obj, job, seconds)


def _advance(obj: Object, job: Job, seconds: float, is_late: bool = False) -> None:
    """If the job does not end in this time, it is left running."""
    if not job.work.advance(seconds):
        running[obj.session_uid] = job
    elif job.work.result is not None:
        if is_late:  # there has been time for hand work since the start
            editing.plan(obj, job.settings)
        editing.commit(obj, job.settings, job.work.result, is_true_size=job.is_true_size)
        if job.then:
            job.then(obj)


@write_access.granted
def _tick() -> float | None:
    objects = {obj.session_uid: obj for obj in stored.editable_objects()}
    for uid in list(running):
        # Popped while it runs, since a render's thread may call `catch_up` meanwhile.
        job, obj = running.pop(uid, None), objects.get(uid)
        if job is None or obj is None or _is_superseded(job, obj):
            continue
        with _reporting(obj, job.reverts):
            _advance(obj, job, SLICE / (len(running) + 1), is_late=True)
    # Drawing a wooded land between slices would take far longer than they do.
    (events.redraw_sidebars if running else events.redraw)()
    _lock_interface(bool(running))
    return 0 if running else None


def _is_superseded(job: Job, obj: Object) -> bool:
    """Keyframes that play meanwhile do not count."""
    playing = {name: job.values[name] for name in keyed.animated(obj)}
    return job.values != stored.values(obj) | playing


@contextmanager
def _reporting(obj: Object, reverts: bool) -> Iterator[None]:
    """Show a failure in the panel, as Blender would only print an exception from a callback."""
    try:
        yield
    except HandWorkError as error:
        obj.shapewright.problem = str(error)
    except ShapewrightError as error:
        if reverts:
            editing.revert(obj)
        obj.shapewright.problem = str(error)
