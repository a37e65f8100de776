"""Run a recipe's jobs: skip those that are finished, report those that fail, and go on."""

import os
import sys
from collections.abc import Generator, Sequence
from contextlib import closing

from ...core.errors import ShapewrightError
from ...core.io.atomic_write import clear_abandoned, writing
from ...core.io.outputs import wrote
from ...core.settings.base import Setting
from ...core.settings.specs import Integer
from . import workers
from .build_cache import BuildCache, digest
from .progress import ProgressBar
from .tasks import Task, TaskResult, run

JOBS = Setting(Integer(1, 1, 256), "How many processes to build with")


def written(task: Task, outcome: TaskResult) -> str:
    return "\n".join(
        f"{wrote(task.targets, outcome.files, target)}\n{note}".strip()
        for target, note in zip(task.targets, outcome.notes, strict=True)
    )


def run_all(tasks: Sequence[Task], processes: int, scheduler: str | None, force: bool) -> int:
    """Returns how many failed."""
    build_cache = BuildCache()
    keyed = ((task, digest(task)) for task in tasks)
    due = [(task, key) for task, key in keyed if force or not build_cache.is_finished(task, key)]
    folders = {os.path.dirname(os.path.realpath(each)) for task, _ in due for each in task.targets}
    for folder in folders:
        clear_abandoned(folder)
        if len(due) > 1:  # or a job that failed might remove a folder that another has just made
            os.makedirs(folder, exist_ok=True)

    failed, bar = 0, ProgressBar(len(due) > 1)
    bar.count(0, len(due) or 1)
    with closing(_outcomes([task for task, _ in due], processes, scheduler)) as outcomes:
        for done, (place, outcome) in enumerate(outcomes, start=1):
            task, key = due[place]
            bar.clear()
            if outcome.error:
                failed += 1
                print(f"shapewright: {task.targets[0]}: {outcome.error}", file=sys.stderr)
            else:
                with writing(task.targets[0]):
                    build_cache.note(task, key, outcome.files)
                print(written(task, outcome), flush=True)
            bar.count(done, len(due))
    bar.clear()
    if len(tasks) > 1 or not due:
        print(
            f"{len(due) - failed:,} built, {len(tasks) - len(due):,} up to date, {failed:,} failed."
        )
    return failed


def _outcomes(
    tasks: Sequence[Task], processes: int, scheduler: str | None
) -> Generator[tuple[int, TaskResult], None, None]:
    if scheduler and tasks:
        yield from workers.on_cluster(tasks, scheduler)
    elif len(tasks) > 1:
        yield from workers.on_this_machine(tasks, processes)
    elif tasks:
        try:
            yield 0, run(tasks[0], shows_progress=True)
        except ShapewrightError as error:
            yield 0, TaskResult(error=str(error))
