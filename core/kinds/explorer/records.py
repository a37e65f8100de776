"""Best times and their ghosts. Each level has its own files, so two games lose none."""

import math
import os
from pathlib import Path

from ...clock import duration_text
from ...errors import ShapewrightError
from ...io.files import read_bytes, read_text
from .courses import COURSES
from .ghost import Ghost
from .settings import FREE, ExplorerSettings


def best_time(folder: str, explorer: ExplorerSettings) -> float | None:
    """In seconds. A file that is missing or damaged holds no record."""
    try:
        seconds = float(read_text(str(_path(folder, explorer)), max_bytes=1000))
    except (ShapewrightError, ValueError):
        return None
    return seconds if 0 < seconds < 1e6 else None


def keep_time(folder: str, explorer: ExplorerSettings, seconds: float) -> None:
    """Store a time, unless a better one is there."""
    if seconds < (best_time(folder, explorer) or math.inf):
        _write(_path(folder, explorer), f"{seconds!r}\n".encode())


def best_ghost(folder: str, explorer: ExplorerSettings) -> Ghost | None:
    try:
        data = read_bytes(str(_path(folder, explorer).with_suffix(".ghost")), max_bytes=2 << 20)
    except ShapewrightError:
        return None
    return Ghost.from_bytes(data)


def keep_ghost(folder: str, explorer: ExplorerSettings, ghost: Ghost) -> None:
    """Store a run, unless a quicker one is there."""
    stored = best_ghost(folder, explorer)
    if stored is None or len(ghost.poses) <= len(stored.poses):
        _write(_path(folder, explorer).with_suffix(".ghost"), ghost.to_bytes())


def first_unfinished(folder: str) -> str:
    """The course of the series to go on with. Once all have a time, that is the first."""
    left = (name for name in COURSES if best_time(folder, ExplorerSettings(course=name)) is None)
    return next(left, next(iter(COURSES)))


def _write(path: Path, data: bytes) -> None:
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        raise ShapewrightError(
            f"Cannot save the best time in {path.parent}: {error.strerror}."
        ) from None


def clock_text(seconds: float | None) -> str:
    return "–" if seconds is None else duration_text(seconds, 1)


def _path(folder: str, explorer: ExplorerSettings) -> Path:
    if explorer.course != FREE:
        return Path(folder, f"{explorer.course}.txt")
    name = f"seed-{explorer.seed}-coins-{explorer.coins}-asteroids-{explorer.asteroids}.txt"
    return Path(folder, name)
