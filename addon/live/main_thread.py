"""Let a render's thread have work done by the main one, between the window's own frames.

A render that draws for itself holds Blender's drawing lock to its end, so that the window freezes,
shows no progress and never hears Esc. One that writes data is refused while any panel is drawn.
"""

import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar

import bpy

from . import write_access

Item = TypeVar("Item")
IDLE = 0.25  # seconds between looks for work
# A turn lasts twice as long as the window's own frame took, within these limits in seconds.
MIN_TURN, MAX_TURN = 0.1, 1.0
PATIENCE = 5.0  # seconds, after which the main thread must itself be waiting for the render


class _Job(NamedTuple):
    items: Generator[Any, None, None]
    made: SimpleQueue[Any]  # the items, and then the exception that ends them
    is_dropped: threading.Event


_jobs: list[_Job] = []
_last_turn = 0.0  # when it ended


def iterate(items: Generator[Item, None, None], is_stopped: Callable[[], bool]) -> Iterator[Item]:
    """The items, all made in the main thread, until they end or `is_stopped`."""
    if threading.current_thread() is threading.main_thread() or bpy.app.background:
        for item in items:
            if is_stopped():
                return
            yield item
        return
    _jobs.append(job := _Job(items, SimpleQueue(), threading.Event()))
    try:
        # Never wait for long: to quit or open a file, the main thread waits for this one.
        while not is_stopped():
            with suppress(Empty):
                item = job.made.get(timeout=MIN_TURN)
                if isinstance(item, StopIteration):
                    return
                if isinstance(item, Exception):
                    raise item
                yield item
    finally:
        job.is_dropped.set()


def write(scene: Any, work: Callable[[], None]) -> None:
    """Do work that changes data, for a handler that a render may call."""
    claim, deadline = threading.Lock(), time.monotonic() + PATIENCE

    def once() -> Generator[None, None, None]:
        if claim.acquire(blocking=False):
            write_access.granted(work)()
        yield

    list(iterate(once(), lambda: time.monotonic() > deadline and not claim.locked()))
    if scene.render.use_lock_interface:  # only then may the render's own thread write
        next(once())


def _take_turn() -> float:
    global _last_turn
    start = time.perf_counter()
    end = start + min(max(2 * (start - _last_turn), MIN_TURN), MAX_TURN)
    while _jobs and time.perf_counter() < end:
        job = _jobs[0]
        if job.is_dropped.is_set():
            _jobs.pop(0).items.close()
            continue
        try:
            job.made.put(next(job.items))
        except Exception as error:
            _jobs.pop(0).made.put(error)
    _last_turn = time.perf_counter()
    return 0 if bpy.app.is_job_running("RENDER") else IDLE


def _stop() -> None:
    bpy.app.timers.unregister(_take_turn)
    while _jobs:
        _jobs.pop().made.put(StopIteration())


def register(cleanup: ExitStack) -> None:
    # It is always on, since only the main thread may start a timer, and no handler tells that one.
    if not bpy.app.background:
        bpy.app.timers.register(_take_turn, persistent=True)
        cleanup.callback(_stop)
