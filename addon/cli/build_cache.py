"""What earlier runs finished, so that a rerun can skip it.

Each output folder has a hidden file with a line of JSON for every job that wrote there: a digest
of all that decides the job's result, and the size and time of each file that it wrote.
"""

import contextlib
import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from .tasks import Task

NAME = ".shapewright-finished"
PACKAGE = Path(__file__).parents[2]


def _stamp(path: str) -> list[int] | None:
    if not os.path.isfile(path):
        return None
    status = os.stat(path)
    return [status.st_size, status.st_mtime_ns]


@cache
def _program() -> str:
    """Other code may give other results."""
    files = sorted(
        path for tree in ("addon", "core", "libraries") for path in PACKAGE.glob(f"{tree}/**/*.py")
    )
    return hashlib.sha256(b"".join(each.read_bytes() for each in files)).hexdigest()


def digest(task: Task) -> str:
    sources = [_stamp(path) for item in task.items for path in item.sources()]
    return hashlib.sha256(json.dumps([task.plain(), sources, _program()]).encode()).hexdigest()


class BuildCache:
    def __init__(self) -> None:
        self._folders: dict[str, dict[str, Any]] = {}

    def _entries(self, task: Task) -> tuple[str, dict[str, Any]]:
        folder = os.path.dirname(os.path.realpath(task.targets[0]))
        path = os.path.join(folder, NAME)
        if folder not in self._folders:
            entries = self._folders[folder] = {}
            for line in Path(path).read_bytes().splitlines() if os.path.isfile(path) else ():
                with contextlib.suppress(ValueError, TypeError):  # a line that a kill cut short
                    entries.update(json.loads(line))
        return path, self._folders[folder]

    def is_finished(self, task: Task, key: str) -> bool:
        files = self._entries(task)[1].get(key)
        return bool(files) and all(_stamp(path) == stamp for path, stamp in files.items())

    def note(self, task: Task, key: str, files: list[str]) -> None:
        with open(self._entries(task)[0], "a", encoding="utf-8") as build_cache:
            build_cache.write("\n" + json.dumps({key: {path: _stamp(path) for path in files}}))
