import threading

import numpy as np
import pytest

import shapewright as sw
from shapewright.core import cache, parallel
from shapewright.core.steps import finish


@pytest.mark.parametrize(
    "settings",
    [
        sw.Terrain(seed=5, resolution=2049, falloff="island"),
        sw.Fractal(formula="mandelbulb", output="mesh", resolution=64),
        sw.Metaballs.preset("splash", cell_size=0.02),
    ],
    ids=lambda each: each.kind,
)
def test_any_number_of_threads_gives_the_same_bits(settings, monkeypatch):
    def built(threads):
        monkeypatch.setattr(parallel, "THREADS", threads)
        cache.clear()
        mesh = settings.mesh()
        layers = [each.values() for each in mesh.layers.values() if each.domain == "POINT"]
        return [mesh.topology.key, mesh.positions, *layers]

    for one, several in zip(built(1), built(3), strict=True):
        assert np.array_equal(one, several)


def test_threads_share_the_work_and_end_with_each_step(monkeypatch):
    monkeypatch.setattr(parallel, "THREADS", 2)
    meeting, before = threading.Barrier(2, timeout=20), threading.active_count()
    for _ in parallel.in_threads(lambda _: meeting.wait(), range(6)):
        assert threading.active_count() == before


def test_an_error_in_a_thread_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(parallel, "THREADS", 2)
    with pytest.raises(ZeroDivisionError):
        finish(parallel.in_threads(lambda part: 1 / part, range(-4, 4)))
