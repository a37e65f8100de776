"""A progress bar on one line of a terminal. A log gets only the results."""

import shutil
import sys
import time

WIDTH = 30  # characters
DELAY, INTERVAL = 0.5, 0.1  # seconds: before it first shows, and between changes


class ProgressBar:
    def __init__(self, is_wanted: bool = True) -> None:
        self.is_shown = is_wanted and sys.stderr.isatty()
        self.start, self.drawn = time.monotonic(), 0.0
        self.label = self.line = ""

    def begin(self, label: str) -> None:
        """Another part of the job, which may never say how far it has got."""
        self.label = label
        self._draw(f"{label}…")

    def update(self, done: float) -> None:
        if time.monotonic() - self.drawn > INTERVAL:
            self._draw(f"{_bar(done)} {done:4.0%} {self.label}")

    def count(self, done: int, total: int) -> None:
        each = (time.monotonic() - self.start) / max(done, 1)
        left = f", {each * (total - done):,.0f} s left" if done else ""
        self._draw(f"{_bar(done / total)} {done:,}/{total:,}{left}", is_due=True)

    def _draw(self, line: str, is_due: bool = False) -> None:
        self.drawn = time.monotonic()
        if self.is_shown and (is_due or self.drawn - self.start >= DELAY):
            line = line[: shutil.get_terminal_size().columns - 1]  # or it would wrap
            print(line.ljust(len(self.line)), end="\r", file=sys.stderr, flush=True)
            self.line = line

    def clear(self) -> None:
        if self.line:
            print(" " * len(self.line), end="\r", file=sys.stderr, flush=True)
            self.line = ""


def _bar(done: float) -> str:
    return f"[{('#' * int(WIDTH * done)).ljust(WIDTH, '.')}]"
