"""Carry out what a command or a recipe asks for."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from ...core.errors import ShapewrightError, unknown
from ...core.settings import Setting
from ...core.specs import Integer, Vector
from .export import Output, prepare
from .staging import Staging, writing
from .subject import Subject

RENDER_SIZE = Setting(
    Vector((1280, 800), "width, height", Integer(0, 16, 8192)), "The picture's size in pixels"
)
RENDER_SAMPLES = Setting(Integer(16, 1, 4096), "Samples for each pixel of the picture")
PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


@dataclass(frozen=True)
class Picture:
    path: str = ""  # none is rendered without one
    size: tuple[int, ...] = RENDER_SIZE.default
    samples: int = RENDER_SAMPLES.default

    def file_format(self) -> str:
        suffix = os.path.splitext(self.path)[1].lower()
        if suffix not in PICTURE_FORMATS:
            raise unknown("picture format", suffix or self.path, PICTURE_FORMATS)
        return PICTURE_FORMATS[suffix]


@dataclass(frozen=True)
class Task:
    """Objects that share a scene, and the files to write of them."""

    subjects: Sequence[Subject]
    outputs: Sequence[str]
    picture: Picture
    print_size: float | None = None

    @property
    def targets(self) -> list[str]:
        return [*self.outputs, self.picture.path] if self.picture.path else list(self.outputs)


def run(tasks: Sequence[Task]) -> list[str]:
    """Write every file or none, and return a line about each."""
    places = Counter(os.path.realpath(target) for task in tasks for target in task.targets)
    if not places:
        raise ShapewrightError("Nothing to write: name a file with -o, --render or `outputs`.")
    for place, count in places.items():
        if count > 1:
            raise ShapewrightError(
                f"{place} would be written {count} times. Give each its own name."
            )

    uses = Counter(subject for task in tasks for subject in task.subjects)
    lines = []
    with Staging() as staging:
        prepared = [
            prepare(task.subjects, task.outputs, task.print_size, staging) for task in tasks
        ]
        for task in (task for task in tasks if task.picture.path):
            task.picture.file_format()
            staging.path_for(task.picture.path)
        for task, outputs in zip(tasks, prepared, strict=True):
            with _silence():
                lines += _carry_out(task, outputs, staging)
            for subject in task.subjects:
                uses[subject] -= 1
                subject.leave_scene(forget=not uses[subject])
    return lines


def _carry_out(task: Task, outputs: list[Output], staging: Staging) -> list[str]:
    with ExitStack() as stack:
        if task.picture.path or any(each.target.lower().endswith(".blend") for each in outputs):
            objects = [subject.obj for subject in task.subjects]
            from . import studio

            made = stack.enter_context(studio.studio(objects, task.picture))
            if path := task.picture.path:
                with writing(path):
                    studio.render(made, staging.path_for(path), task.picture.file_format())
        notes = {output.target: output.write() for output in outputs}
    return [f"Wrote {target}\n{notes.get(target) or ''}".strip() for target in task.targets]


@contextmanager
def _silence() -> Iterator[None]:
    """Drop the progress that Blender's exporters and renderer print, from C and from Python."""
    sys.stdout.flush()
    original = os.dup(1)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        sys.stdout.flush()
        os.dup2(original, 1)
        os.close(original)
