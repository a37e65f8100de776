from collections.abc import Iterator
from functools import partial

from timing import Row, beside

import shapewright as sw
from shapewright.core import cache, parallel
from shapewright.core.settings.base import Settings

THREADS = parallel.THREADS


def _build(settings: Settings, threads: int) -> None:
    parallel.THREADS = threads
    settings.mesh()
    parallel.THREADS = THREADS


def rows() -> Iterator[Row]:
    for job, settings in {
        "Eroded 4097² terrain": sw.Terrain(resolution=4097),
        "Mandelbulb mesh, 200³": sw.Fractal(formula="mandelbulb", output="mesh", resolution=200),
        "Mandelbox mesh, 200³": sw.Fractal(formula="mandelbox", output="mesh", resolution=200),
    }.items():
        shared, single = (partial(_build, settings, count) for count in (THREADS, 1))
        label = f"{job}, {THREADS} threads"
        yield beside(label, shared, "One thread", single, "1.5×", before=cache.clear, runs=3)
