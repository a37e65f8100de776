"""Time two sides of a job in turn, so that both meet the same state of the machine."""

import gc
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bpy

Work = Callable[[], Any]


@dataclass(frozen=True)
class Row:
    job: str
    ours: float
    peer_name: str = ""
    peer: float | None = None
    target: str = ""
    unit: str = "ms"


def fresh_scene() -> None:
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.metaballs])
    bpy.context.view_layer.update()


def evaluated() -> None:
    bpy.context.evaluated_depsgraph_get()


def after(work: Work) -> Work:
    """A fresh scene that holds only what the work makes."""
    return lambda: (fresh_scene(), work(), evaluated())


def medians(*sides: Work, runs: int = 5, before: Work = lambda: None) -> list[float]:
    """Each side's median in ms, up to the evaluated scene, after a run that warms it up."""
    times: list[list[float]] = [[] for _ in sides]
    for _ in range(runs + 1):
        for side, taken in zip(sides, times, strict=True):
            before()
            gc.collect()
            start = time.perf_counter()
            side()
            evaluated()
            taken.append(1000 * (time.perf_counter() - start))
    return [statistics.median(taken[1:]) for taken in times]


def alone(job: str, ours: Work, target: str = "", **options: Any) -> Row:
    return Row(job, medians(ours, **options)[0], target=target)


def beside(
    job: str, ours: Work, peer_name: str, peer: Work, target: str = "", **options: Any
) -> Row:
    our_time, peer_time = medians(ours, peer, **options)
    return Row(job, our_time, peer_name, peer_time, target)


def in_new_process(code: str) -> tuple[float, float]:
    """The seconds and the peak gigabytes of a whole Python process, with `sw` imported."""
    # Unlike getrusage's, this peak does not start from that of the parent process.
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    program = f"import shapewright as sw\n{code}\n{peak}"
    start = time.perf_counter()
    output = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True).stdout
    kilobytes = next(int(line) for line in reversed(output.splitlines()) if line.isdigit())
    return time.perf_counter() - start, kilobytes * 1024 / 1e9
