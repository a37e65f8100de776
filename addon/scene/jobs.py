"""Rebuilds that edits in the panel ask for.

An object has at most one job, for its latest settings. A quick build ends within the edit itself.
A slow one goes on from a timer, a slice at a time, and the old mesh stays until it is done.
"""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy

from ...core.errors import HandWorkError, ShapewrightError
from ...core.settings import Settings
from ...core.specs import File
from ...core.steps import Steps
from . import events, properties, stored, viewport
from .record import Record

SLICE = 0.025  # seconds
# A drag restarts a build with every move, so one that ran past this would show only in a pause.
DRAG_SLICE = 0.12
LOCKED = "shapewright_locked"  # on a scene whose Lock Interface is on only for a pending build


@dataclass
class Job:
    settings: Settings
    values: dict[str, Any]
    steps: Steps[Any]
    reveal: bool
    reverts: bool  # whether a failure puts the settings back
    progress: float = 0


# By session_uid, since undo invalidates references to objects.
running: dict[int, Job] = {}


def request(obj: Any, reveal: bool = False) -> None:
    """Bring the mesh into line with the object's settings, now or soon."""
    if stored.is_live(obj) and stored.is_readable(obj):
        _start(obj, first_slice(), reveal)
    _keep_going()


def follow(obj: Any, wait: bool) -> None:
    """Bring the mesh into line with what the scene holds. A failure puts no handle back, as the
    user may be holding it."""
    _start(obj, math.inf if wait else first_slice() * DRAG_SLICE / SLICE, False, reverts=False)
    if not wait:
        _keep_going()


def edited(obj: Any, name: str) -> None:
    """The user has changed this setting in the panel."""
    if stored.is_live(obj) and stored.is_readable(obj):
        kind, built = stored.kind_of(obj), stored.built(obj)
        if isinstance(kind.declared[name].spec, File) and Record.of(obj.data).values:
            chosen = {name: stored.path(obj, getattr(stored.group(obj), name))}
            resets = kind.resets({name: stored.path(obj, built[name])}, chosen)
            properties.write(stored.group(obj), kind, resets, {})
    request(obj)


def _keep_going() -> None:
    _lock_interface(bool(running))
    if running and not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick)


def _lock_interface(is_needed: bool) -> None:
    """A render finishes pending builds in its own thread, which is safe only under this lock."""
    scene: Any = bpy.context.scene
    if bpy.app.background or scene is None or scene.library or bpy.app.is_job_running("RENDER"):
        return
    if is_needed and not scene.render.use_lock_interface:
        scene[LOCKED] = scene.render.use_lock_interface = True
    elif not is_needed and scene.pop(LOCKED, False):
        scene.render.use_lock_interface = False


def first_slice() -> float:
    """How long an edit may build before it returns. In the background no timer ever fires."""
    return math.inf if bpy.app.background else SLICE


def catch_up(objects: Iterable[Any]) -> None:
    """Finish every build that is behind, but for those that hand work holds back."""
    for obj in objects:
        if obj.mode == "OBJECT" and not obj.shapewright.problem and stored.is_behind(obj):
            job = running.get(obj.session_uid)
            _start(obj, math.inf, reveal=False, reverts=job is not None and job.reverts)


def cancel() -> None:
    """Stop every build, and put back the settings of the meshes that stay."""
    for obj in stored.editable_objects():
        if obj.session_uid in running:
            stored.revert(obj)
    forget()
    _lock_interface(False)
    viewport.redraw()


def forget() -> None:
    running.clear()
    events.stop_timer(_tick)


def _start(obj: Any, seconds: float, reveal: bool, reverts: bool = True) -> None:
    from . import live, upgrades

    job = running.pop(obj.session_uid, None)
    with _reporting(obj, reverts):
        if stored.is_local(obj) and obj.shapewright.home != stored.blend_folder():
            stored.move_homes([obj], stored.blend_folder())
        upgrades.upgrade(obj)
        values = stored.values(obj)
        settings = stored.checked(obj, values)
        steps = live.plan(obj, settings)
        if steps is None:
            live.repaint(obj, settings)
            return
        if job is None or job.values != values:
            reveal = reveal or _has_new_file(obj, settings, values)
            job = Job(settings, values, steps, reveal, reverts)
        obj.shapewright.problem = ""
        if mesh := _advance(obj, job, seconds):
            _finish(obj, job, mesh)


def _has_new_file(obj: Any, settings: Settings, values: dict[str, Any]) -> bool:
    """Another file may well have another scale, and need framing again."""
    built = Record.of(obj.data).values
    files = (name for name, each in settings.declared.items() if isinstance(each.spec, File))
    return any(values[name] != built.get(name) for name in files)


def _advance(obj: Any, job: Job, seconds: float) -> Any:
    """The mesh if the job ends in this time. If not, the job is left running."""
    deadline = time.perf_counter() + seconds
    try:
        while time.perf_counter() < deadline:
            job.progress = next(job.steps)
    except StopIteration as stop:
        return stop.value
    running[obj.session_uid] = job
    return None


def _finish(obj: Any, job: Job, mesh: Any) -> None:
    from . import live

    live.commit(obj, job.settings, mesh)
    if job.reveal:
        viewport.reveal(obj)


def _tick() -> float | None:
    from . import live

    objects = {obj.session_uid: obj for obj in stored.editable_objects()}
    for uid in list(running):
        # Popped while it runs, since a render's thread may call `catch_up` meanwhile.
        job, obj = running.pop(uid, None), objects.get(uid)
        if job is None or obj is None or job.values != stored.values(obj):
            continue
        with _reporting(obj, job.reverts):
            if mesh := _advance(obj, job, SLICE / (len(running) + 1)):
                live.plan(obj, job.settings)  # there has been time for hand work since the start
                _finish(obj, job, mesh)
    viewport.redraw()
    _lock_interface(bool(running))
    return 0 if running else None


@contextmanager
def _reporting(obj: Any, reverts: bool) -> Iterator[None]:
    """Show a failure in the panel, as Blender would only print an exception from a callback."""
    try:
        yield
    except HandWorkError as error:
        obj.shapewright.problem = str(error)
    except ShapewrightError as error:
        if reverts:
            stored.revert(obj)
        obj.shapewright.problem = str(error)
