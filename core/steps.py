"""Work that can pause: a generator that yields its progress, 0 to 1, and returns its result."""

import time
from collections.abc import Callable, Generator, Iterator
from contextvars import ContextVar
from typing import Generic, TypeVar

Result = TypeVar("Result")
Steps = Generator[float, None, Result]


# Who is told how far the outermost `finish` has got.
watcher: ContextVar[Callable[[float], None] | None] = ContextVar("watcher", default=None)


def finish(steps: Steps[Result]) -> Result:
    """Run the work to its end."""
    tell, token, done = watcher.get(), watcher.set(None), 0.0
    try:
        while True:
            done = max(done, next(steps))  # inner loops may each count from zero
            if tell:
                tell(done)
    except StopIteration as stop:
        return stop.value
    finally:
        watcher.reset(token)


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


class Paced(Generic[Result]):
    """Work that is run a slice of time at a go."""

    def __init__(self, steps: Steps[Result]) -> None:
        self.steps, self.progress = steps, 0.0
        self.result: Result | None = None

    def advance(self, seconds: float) -> bool:
        """Returns whether the work has ended, and `result` is there."""
        deadline = time.perf_counter() + seconds
        try:
            while time.perf_counter() < deadline:
                self.progress = max(self.progress, next(self.steps))
        except StopIteration as stop:
            self.result = stop.value
            return True
        return False


class FixedStep:
    """Turns uneven frame times into whole steps, so that no result depends on the frame rate."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.remainder = seconds, 0.0

    def due(self, elapsed: float) -> int:
        """How many steps to take now."""
        self.remainder += elapsed
        count = int((self.remainder + 1e-9) / self.seconds)
        self.remainder -= count * self.seconds
        return count
