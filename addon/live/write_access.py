"""Let handlers and timers write data after a render has left Blender refusing it.

Blender refuses writes while a panel is drawn, by one flag for all threads. A render that starts at
that moment saves the flag and restores it later, after which it stays on. A property's update
callback may write whatever the flag says.
"""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import bpy

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
TRIGGER = "shapewright_write"

_waiting: list[tuple[Callable[[], Any], Future[Any]]] = []


def granted(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(function)
    def with_access(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if not _is_refused():
            return function(*args, **kwargs)
        outcome: Future[Result] = Future()
        _waiting.append((lambda: function(*args, **kwargs), outcome))
        setattr(bpy.data.window_managers[0], TRIGGER, True)
        return outcome.result(timeout=0)

    return with_access


def _is_refused() -> bool:
    try:
        del bpy.data.scenes[0][TRIGGER]  # which no scene has
    except AttributeError:
        return True
    except KeyError:
        pass
    return False


def _run(_manager: Any, _context: Any) -> None:
    work, outcome = _waiting.pop()
    try:
        outcome.set_result(work())
    except Exception as error:  # Blender would only print it
        outcome.set_exception(error)


def register(cleanup: ExitStack) -> None:
    setattr(bpy.types.WindowManager, TRIGGER, bpy.props.BoolProperty(update=_run))
    cleanup.callback(delattr, bpy.types.WindowManager, TRIGGER)
