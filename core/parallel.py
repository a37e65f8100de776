"""Work shared among threads. numpy lets go of Python's lock within each large operation."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from .steps import Steps, chunks

Part = TypeVar("Part")
Result = TypeVar("Result")

# More would only wait for that lock.
THREADS = min(os.cpu_count() or 1, 8)
NAME = "Shapewright"


def in_threads(
    work: Callable[[Part], Result], parts: Iterable[Part], per_step: int = 1, is_worth: bool = True
) -> Steps[list[Result]]:
    """`work` for each part, in their order. No part may depend on another, so that the result is
    the same with any number of threads.

    Each thread takes about `per_step` parts in a step, and has ended when the step does: Blender
    allows no thread to outlive a call.
    """
    listed = list(parts)
    results: list[Result] = []
    is_nested = threading.current_thread().name.startswith(NAME)
    threads = min(THREADS, len(listed) // 2) if is_worth and not is_nested else 1
    for step in chunks(len(listed), threads * per_step if threads > 1 else 1):
        if threads > 1:
            with ThreadPoolExecutor(threads, NAME) as pool:
                results += pool.map(work, listed[step])
        else:
            results += map(work, listed[step])
        yield step.stop / len(listed)
    return results


def in_bands(work: Callable[[slice], None], shape: tuple[int, ...]) -> Steps[None]:
    """`work` for each band of a grid's rows. A band's arrays stay in the processor's cache."""
    bands = chunks(shape[0], 60_000 // shape[1])
    yield from in_threads(work, bands, per_step=8, is_worth=shape[0] * shape[1] > 500_000)


@contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Runs `work` beside the block, which is given a function that waits for its result."""
    with ThreadPoolExecutor(1, NAME) as pool:
        yield pool.submit(work).result
