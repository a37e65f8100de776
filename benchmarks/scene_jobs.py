"""What Shapewright costs when nobody is using it."""

import itertools
import statistics
import subprocess
import sys
from collections.abc import Iterator

import bpy
from timing import Row, evaluated, medians

import shapewright as sw

ENABLE = """
import time, bpy
start = time.perf_counter()
import shapewright
shapewright.register()
print("took", 1000 * (time.perf_counter() - start))
"""
MOVES = 100


def _enabling() -> float:
    output = subprocess.run([sys.executable, "-c", ENABLE], capture_output=True, text=True).stdout
    return float(output.split("took")[1].split()[0])


def rows() -> Iterator[Row]:
    enabling = statistics.median(_enabling() for _ in range(5))
    yield Row("Import and enable", enabling, target="under 100 ms")

    small = (
        sw.Sheet(columns=2, rows=2),
        sw.Maze(columns=2, rows=2),
        sw.Bezier(samples=4),
        sw.Metaballs(cell_size=0.5),
        sw.Lathe(rings=4, segments=4),
    )
    for settings in itertools.islice(itertools.cycle(small), 500):
        sw.add(settings)
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.active_object

    def move() -> None:
        for _ in range(MOVES):
            cube.location.x += 1
            evaluated()

    enabled = medians(move)[0] / MOVES
    sw.unregister()
    disabled = medians(move)[0] / MOVES
    sw.register()
    job = "Move a cube among 500 live objects"
    yield Row(job, enabled, "Extension disabled", disabled, "under 1 ms more")
