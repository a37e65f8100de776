from collections.abc import Iterator
from functools import partial

import bezier
import bpy
import numpy as np
from scipy.interpolate import BPoly
from timing import Row, Work, alone, fresh_scene, medians

import shapewright as sw


def evaluating(degree: int, calls: int = 1) -> Row:
    curve = sw.Bezier(points=np.random.default_rng(degree).uniform(-1, 1, (degree + 1, 3)))
    points, times = np.array(curve.points), np.linspace(0, 1, 10_000)
    peers = {"BPoly": partial(BPoly(points[:, None], [0, 1]), times)}
    if degree < 1000:  # past that it takes a quarter of a minute, far longer than BPoly
        peers["bezier"] = partial(bezier.Curve(points.T, degree).evaluate_multi, times)

    def repeat(work: Work) -> None:
        for _ in range(calls):
            work()

    sides = [partial(repeat, each) for each in (partial(curve.at, times), *peers.values())]
    ours, *theirs = medians(*sides, runs=3 if degree >= 200 else 31)
    time, name = min(zip(theirs, peers, strict=True))
    job = f"10,000 points on a curve of degree {degree:,}" + f", {calls} times" * (calls > 1)
    return Row(job, ours, name, time, "2×" if degree >= 200 else "1×")


def dragging(count: int, samples: int, crosses: bool = False) -> Iterator[Row]:
    fresh_scene()
    points = np.random.default_rng(count).uniform(-5, 5, (count, 3))
    if not crosses:  # random points make bends tighter than the tube, which it then mends
        points = points / 5 + np.linspace((0, 0, 0), (count / 2, 0, 0), count)
    obj = sw.add(sw.Bezier(points=points, samples=samples))
    handle = obj.children[count // 2]

    def by_handle() -> None:
        handle.location.x += 0.001

    def by_python() -> None:
        points[0, 0] += 0.001
        sw.update(obj, points=points)

    def by_panel() -> None:
        obj.shapewright.bezier.radius += 0.001

    job = (
        f"Tube of {count:,} control points and {samples:,} samples" + ", crossing itself" * crosses
    )
    yield alone(f"{job}, handle", by_handle, "under 5 ms" * (count == 50 and not crosses), runs=15)
    yield alone(f"{job}, Python", by_python, runs=15)
    yield alone(f"{job}, panel", by_panel, runs=15)


def rows() -> Iterator[Row]:
    yield from map(evaluating, (3, 10, 20, 200, 1100))
    # One call alone finds the processor's caches cold.
    yield from (evaluating(degree, calls=100) for degree in (3, 10, 20))
    yield from dragging(50, 128)
    yield from dragging(50, 128, crosses=True)
    yield from dragging(1100, 2048)
    yield alone("Add a Bézier tube, operator", bpy.ops.shapewright.add_bezier, before=fresh_scene)
