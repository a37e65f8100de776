"""Work shared among threads. numpy lets go of Python's lock within each large operation."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from .steps import Steps, chunks

Part = TypeVar("Part")
Result = TypeVar("Result")

# More would only wait for that lock.
THREADS = min(os.cpu_count() or 1, 8)
NAME = "Shapewright"


def in_threads(
    work: Callable[[Part], Result], parts: Iterable[Part], per_step: int = 1
) -> Steps[list[Result]]:
    """`work` for each part, in their order. No part may depend on another, so that the result is
    the same with any number of threads.

    Each thread takes about `per_step` parts in a step, and has ended when the step does: Blender
    allows no thread to outlive a call.
    """
    listed = list(parts)
    results: list[Result] = []
    is_nested = threading.current_thread().name.startswith(NAME)
    threads = 1 if is_nested else min(THREADS, len(listed) // 2)
    for step in chunks(len(listed), threads * per_step if threads > 1 else 1):
        if threads > 1:
            with ThreadPoolExecutor(threads, NAME) as pool:
                results += pool.map(work, listed[step])
        else:
            results += map(work, listed[step])
        yield step.stop / len(listed)
    return results
