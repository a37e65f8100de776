"""Carry out one job of a command or a recipe."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from ...core.errors import ShapewrightError
from ...core.io.atomic_write import AtomicWrite
from ...core.io.export_item import ExportItem, Placement, Request, SceneFormat
from ...core.io.files import require_file
from ...core.io.outputs import Output, prepare
from ...core.kinds.registry import KINDS
from ...core.steps import watcher
from .progress import ProgressBar
from .render_options import RenderOptions
from .silence import silenced


@dataclass(frozen=True)
class Task:
    """Objects that share a scene, and the files to write of them."""

    items: Sequence[ExportItem]
    outputs: Sequence[str]
    picture: RenderOptions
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
                for each in self.items
            ],
            "outputs": [os.path.abspath(each) for each in self.outputs],
            "picture": vars(self.picture)
            | {"path": self.picture.path and os.path.abspath(self.picture.path)},
            "print_size": self.print_size,
            "inputs": list(self.inputs),
        }

    @staticmethod
    def of(plain: dict[str, Any]) -> "Task":
        items = [
            ExportItem(KINDS[kind](**values), Placement(**place))
            for kind, values, place in plain["subjects"]
        ]
        picture = RenderOptions(**plain["picture"])
        return Task(items, plain["outputs"], picture, plain["print_size"], plain["inputs"])


@dataclass(frozen=True)
class TaskResult:
    notes: list[str] = field(default_factory=list)  # one for each of the task's targets
    files: list[str] = field(default_factory=list)  # with tiles and an exporter's own files
    error: str = ""


def checked(tasks: Sequence[Task], recipe: str = "") -> list[Task]:
    """Refuse all that can be told to be wrong before anything is built."""
    if not any(task.targets for task in tasks):
        raise ShapewrightError("Nothing to write: name a file with -o, --render or `outputs`.")
    sources = {path for task in tasks for each in task.items for path in each.sources()}
    by_stem = defaultdict(list)
    for source in sorted(sources):
        require_file(source, sys.maxsize)
        by_stem[_stem(source)].append(source)
    with AtomicWrite([*sources, recipe]) as atomic:
        for task in tasks:
            _prepared(task, atomic, ExitStack())
    return [
        replace(task, inputs=[path for each in task.targets for path in by_stem[_stem(each)]])
        for task in tasks
    ]


def _stem(path: str) -> str:
    """What a target's name shares with those of its tiles, and of an exporter's further files."""
    return re.split(r"\.|_x\d+_y\d+", os.path.basename(path).lower())[0]


def run(task: Task, shows_progress: bool = False) -> TaskResult:
    """Write every one of the task's files, or none."""
    sources = (path for item in task.items for path in item.sources())
    with (
        AtomicWrite([*task.inputs, *sources]) as atomic,
        silenced("stdout"),
        ExitStack() as cleanup,
    ):
        bar = ProgressBar(shows_progress)
        cleanup.callback(bar.clear)
        cleanup.callback(watcher.reset, watcher.set(bar.update if bar.is_shown else None))
        outputs, picture = _prepared(task, atomic, cleanup)
        for item in task.items:
            cleanup.callback(item.forget_mesh)
        if picture or any(each.target.lower().endswith(".blend") for each in outputs):
            bar.begin("Building")
            scene = _scene_for(task)
            if not outputs:
                scene.expect_only_picture(task.items, cleanup)
            scene.light(task.items, task.picture, picture, cleanup, bar)
        notes = {}
        for output in outputs:
            bar.begin(f"Making {os.path.basename(output.target)}")
            notes[output.target] = output.write()
    return TaskResult([notes.get(target) or "" for target in task.targets], atomic.placed)


def _prepared(task: Task, atomic: AtomicWrite, cleanup: ExitStack) -> tuple[list[Output], str]:
    """The outputs, and where to write the picture."""

    def export_scene(scene_format: SceneFormat, request: Request) -> str | None:
        return _scene_for(task).export(scene_format, request, cleanup)

    if task.picture.path:
        task.picture.file_format()
    picture = task.picture.path and atomic.path_for(task.picture.path)
    return prepare(task.items, task.outputs, task.print_size, atomic, export_scene), picture


def _scene_for(task: Task) -> Any:
    """Blender starts here and no sooner, so a bad source file is reported at once."""
    for item in task.items:
        _ = item.mesh
    from . import scratch_scene

    return scratch_scene
