"""Best times. Each level has a file of its own, so that two games never lose each other's."""

import math
import os
from pathlib import Path

from ...clock import duration_text
from ...errors import ShapewrightError
from ...io.files import read_text
from .settings import ExplorerSettings


def best_time(folder: str, explorer: ExplorerSettings) -> float | None:
    """In seconds. A file that is missing or damaged holds no record."""
    try:
        seconds = float(read_text(str(_path(folder, explorer)), max_bytes=1000))
    except (ShapewrightError, ValueError):
        return None
    return seconds if 0 < seconds < 1e6 else None


def keep_time(folder: str, explorer: ExplorerSettings, seconds: float) -> None:
    """Store a time, unless a better one is there."""
    if seconds >= (best_time(folder, explorer) or math.inf):
        return
    path = _path(folder, explorer)
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(f"{seconds!r}\n")
        draft.replace(path)
    except OSError as error:
        raise ShapewrightError(
            f"Cannot save the best time in {folder}: {error.strerror}."
        ) from None


def clock_text(seconds: float | None) -> str:
    return "–" if seconds is None else duration_text(seconds, 1)


def _path(folder: str, explorer: ExplorerSettings) -> Path:
    name = f"seed-{explorer.seed}-coins-{explorer.coins}-asteroids-{explorer.asteroids}.txt"
    return Path(folder, name)
