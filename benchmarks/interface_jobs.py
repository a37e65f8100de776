"""Every kind through every interface, at a small size, the usual one, and ten times that."""

import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
from timing import Row, fresh_scene, medians

import shapewright as sw
from shapewright.addon.live import stored
from shapewright.core.settings.specs import as_text

# By kind: a setting to edit with its first value and step, and the settings of each size.
SIZES: dict[Any, tuple[tuple[str, float, float], list[dict[str, Any]]]] = {
    sw.Terrain: (("seed", 31, 1), [{"resolution": 100}, {}, {"resolution": 1600}]),
    sw.Water: (("size", 500, 1), [{"resolution": 60}, {}, {"resolution": 1200}]),
    sw.Sky: (("latitude", 10, 0.5), [{}]),
    sw.Maze: (("seed", 31, 1), [{"columns": 4, "rows": 4}, {}, {"columns": 38, "rows": 38}]),
    sw.Lathe: (
        ("radius", 0.05, 1e-4),
        [{"rings": 40, "segments": 30}, {}, {"rings": 600, "segments": 400}],
    ),
    sw.Metaballs: (("threshold", 0.9, 1e-3), [{"cell_size": 0.2}, {}, {"cell_size": 0.015}]),
    sw.Bezier: (("radius", 0.05, 1e-4), [{"samples": 12}, {}, {"samples": 1280}]),
    sw.Sheet: (("rows", 16, 1), [{"columns": 2}, {}, {"columns": 160}]),
    sw.Fractal: (("size", 100, 1), [{"levels": 1}, {}, {"output": "mesh"}]),
    sw.Explorer: (
        ("seed", 31, 1),
        [{"coins": 2, "asteroids": 10}, {}, {"coins": 100, "asteroids": 1000}],
    ),
}
BATCH = "[[maze]]\nsweep.seed = { from = 1, to = 1000 }\noutputs = ['{seed}.stl']"


def _command(*arguments: str, folder: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "shapewright", *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def _row(kind: Any, name: str, values: Iterator[float], size: dict[str, Any]) -> Row:
    obj = sw.add(kind(**size))
    faces = len(obj.data.polygons)
    (edit,) = medians(lambda: setattr(stored.group(obj), name, next(values)), runs=3)
    add = getattr(bpy.ops.shapewright, f"add_{kind.kind}")
    operator, python = medians(
        lambda: add(**size, **{name: next(values)}),
        lambda: sw.add(kind(**size, **{name: next(values)})),
        runs=3,
        before=fresh_scene,
    )
    flags = [f"--{key.replace('_', '-')}={as_text(value)}" for key, value in size.items()]
    with tempfile.TemporaryDirectory() as folder:
        command = 1000 * _command(kind.kind, *flags, "-o", "a.blend", folder=folder)
    others = f"operator {operator:,.1f}, Python {python:,.1f}, command line {command:,.0f}"
    return Row(f"{kind.kind_label} of {faces:,} faces, panel edit ({others})", edit)


def rows() -> Iterator[Row]:
    for kind, ((name, first, step), sizes) in SIZES.items():
        for size in sizes:
            yield _row(kind, name, itertools.count(first, step), size)
            fresh_scene()
    for processes in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.toml").write_text(BATCH)
            seconds = _command("run", "a.toml", "--jobs", str(processes), folder=folder)
        target = "under 60 s" if processes == 2 else ""
        yield Row(f"1,000 mazes to STL, --jobs {processes}", seconds, target=target, unit="s")
