"""Carry out one job of a command or a recipe."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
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
    inputs: Sequence[str] = ()  # files of the same run that it might replace: a recipe, a source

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
            "inputs": list(self.inputs),
        }

    @staticmethod
    def of(plain: dict[str, Any]) -> "Task":
        subjects = [
            Subject(KINDS[kind](**values), Placement(**place))
            for kind, values, place in plain["subjects"]
        ]
        picture = Picture(**plain["picture"])
        return Task(subjects, plain["outputs"], picture, plain["print_size"], plain["inputs"])


@dataclass(frozen=True)
class Outcome:
    notes: list[str] = field(default_factory=list)  # one for each of the task's targets
    files: list[str] = field(default_factory=list)  # with tiles and an exporter's own files
    error: str = ""


def checked(tasks: Sequence[Task], recipe: str = "") -> list[Task]:
    """Refuse all that can be told to be wrong before anything is built."""
    if not any(task.targets for task in tasks):
        raise ShapewrightError("Nothing to write: name a file with -o, --render or `outputs`.")
    sources = {path for task in tasks for each in task.subjects for path in each.sources()}
    by_stem = defaultdict(list)
    for source in sorted(sources):
        require_file(source, sys.maxsize)
        by_stem[_stem(source)].append(source)
    with Staging([*sources, recipe]) as staging:
        for task in tasks:
            _prepared(task, staging)
    return [
        replace(task, inputs=[path for each in task.targets for path in by_stem[_stem(each)]])
        for task in tasks
    ]


def _stem(path: str) -> str:
    """What a target's name shares with those of its tiles, and of an exporter's further files."""
    return re.split(r"\.|_x\d+_y\d+", os.path.basename(path).lower())[0]


def run(task: Task) -> Outcome:
    """Write every one of the task's files, or none."""
    with ExitStack() as stack:
        sources = (path for subject in task.subjects for path in subject.sources())
        staging = stack.enter_context(Staging([*task.inputs, *sources]))
        outputs, picture = _prepared(task, staging)
        stack.enter_context(_silence())
        for subject in task.subjects:
            stack.callback(subject.leave_scene)
        notes = _carry_out(task, outputs, picture)
    return Outcome(notes, staging.placed)


def _prepared(task: Task, staging: Staging) -> tuple[list[Output], str]:
    """The outputs, and where to write the picture."""
    if task.picture.path:
        task.picture.file_format()
    picture = task.picture.path and staging.path_for(task.picture.path)
    return prepare(task.subjects, task.outputs, task.print_size, staging), picture


def _carry_out(task: Task, outputs: list[Output], picture: str) -> list[str]:
    with ExitStack() as stack:
        if task.picture.path or any(each.target.lower().endswith(".blend") for each in outputs):
            objects = [subject.obj for subject in task.subjects]
            from . import studio

            made = stack.enter_context(studio.studio(objects, task.picture))
            if path := task.picture.path:
                with writing(path):
                    studio.render(made, picture, task.picture.file_format())
        notes = {output.target: output.write() for output in outputs}
    return [notes.get(target) or "" for target in task.targets]


@contextmanager
def _silence() -> Iterator[None]:
    """Drop the progress that Blender's exporters and renderer print, from C and from Python."""
    sys.stdout.flush()
    original = os.dup(1)
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            # In a Windows console, Python's own stream cannot write to a redirected descriptor.
            with redirect_stdout(nowhere):
                yield
    finally:
        os.dup2(original, 1)
        os.close(original)
