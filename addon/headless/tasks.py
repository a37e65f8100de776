"""Carry out one job of a command or a recipe."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from ...core.errors import ShapewrightError, unknown
from ...core.files import require_file
from ...core.kinds import KINDS
from ...core.settings import Setting
from ...core.specs import Integer, Vector
from .export import Output, prepare
from .staging import Staging, writing
from .subject import Placement, Subject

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

    def plain(self) -> dict[str, Any]:
        """As JSON holds it, for another process. Paths are absolute."""
        return {
            "subjects": [
                [each.settings.kind, each.settings.plain(), vars(each.placement)]
                for each in self.subjects
            ],
            "outputs": [os.path.abspath(each) for each in self.outputs],
            "picture": vars(self.picture)
            | {"path": self.picture.path and os.path.abspath(self.picture.path)},
            "print_size": self.print_size,
        }

    @staticmethod
    def of(plain: dict[str, Any]) -> "Task":
        subjects = [
            Subject(KINDS[kind](**values), Placement(**place))
            for kind, values, place in plain["subjects"]
        ]
        return Task(subjects, plain["outputs"], Picture(**plain["picture"]), plain["print_size"])


@dataclass(frozen=True)
class Outcome:
    notes: list[str] = field(default_factory=list)  # one for each of the task's targets
    files: list[str] = field(default_factory=list)  # with tiles and an exporter's own files
    error: str = ""


def check(tasks: Sequence[Task]) -> None:
    """Refuse all that can be told to be wrong before anything is built."""
    places = Counter(os.path.realpath(target) for task in tasks for target in task.targets)
    if not places:
        raise ShapewrightError("Nothing to write: name a file with -o, --render or `outputs`.")
    for place, count in places.items():
        if count > 1:
            raise ShapewrightError(
                f"{place} would be written {count} times. Give each its own name."
            )
    sources = {path for task in tasks for each in task.subjects for path in each.sources()}
    for source in sources:
        require_file(source, sys.maxsize)
        if source in places:
            raise ShapewrightError(f"Cannot write {source}: it is a source that is being read.")
    with Staging() as staging:
        for task in tasks:
            _prepared(task, staging)


def run(task: Task) -> Outcome:
    """Write every one of the task's files, or none."""
    with ExitStack() as stack:
        staging = stack.enter_context(Staging())
        outputs = _prepared(task, staging)
        stack.enter_context(_silence())
        for subject in task.subjects:
            stack.callback(subject.leave_scene)
        notes = _carry_out(task, outputs, staging)
    return Outcome(notes, staging.placed)


def _prepared(task: Task, staging: Staging) -> list[Output]:
    if task.picture.path:
        task.picture.file_format()
        staging.path_for(task.picture.path)
    return prepare(task.subjects, task.outputs, task.print_size, staging)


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
    return [notes.get(target) or "" for target in task.targets]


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
