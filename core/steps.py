"""Work that can pause: a generator that yields its progress, 0 to 1, and returns its result."""

from collections.abc import Generator, Iterator
from typing import TypeVar

Result = TypeVar("Result")
Steps = Generator[float, None, Result]


def finish(steps: Steps[Result]) -> Result:
    """Run the work to its end."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value


def stage(steps: Steps[Result], start: float, end: float) -> Steps[Result]:
    """The same work as one part of a larger job, reporting progress from `start` to `end`."""
    while True:
        try:
            done = next(steps)
        except StopIteration as stop:
            return stop.value
        yield start + (end - start) * done


def chunks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover range(count). Arrays of a chunk's size stay in the processor's cache."""
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))
