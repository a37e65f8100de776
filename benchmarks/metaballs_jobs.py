"""Move one ball among many, beside Blender's own metaballs at the same number of faces."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import bpy
import numpy as np
from timing import Row, Work, alone, beside, fresh_scene, in_new_process

import shapewright as sw

RADIUS = 1.15
PEER_RADIUS = 2  # at Blender's usual stiffness and threshold, this gives a ball of RADIUS
PEER = "Blender's metaballs"


def scattered(count: int, mass: float = RADIUS) -> Any:
    side = 2.5 * count ** (1 / 3)
    places = np.random.default_rng(count).uniform(-side / 2, side / 2, (count, 3))
    return np.column_stack([places, np.full(count, mass)])


def tuned(faces_at: Callable[[float], int], faces: int, cell: float) -> float:
    """The cell size that gives about this many faces."""
    for _ in range(6):
        if abs((found := faces_at(cell)) / faces - 1) < 0.02:
            break
        cell *= (found / faces) ** 0.45
    return cell


def ours(balls: Any, faces: int, falloff: str = "smooth") -> Any:
    def settings(cell: float) -> sw.Metaballs:
        return sw.Metaballs(balls=balls, falloff=falloff, cell_size=cell)

    guess = (28 * len(balls) / faces) ** 0.5
    return sw.add(
        settings(tuned(lambda cell: len(settings(cell).mesh().triangles()), faces, guess))
    )


def peer(balls: Any, faces: int) -> Any:
    data = bpy.data.metaballs.new("Peer")
    for ball in balls:
        element = data.elements.new()
        element.co, element.radius = ball[:3], PEER_RADIUS
    obj = bpy.data.objects.new("Peer", data)
    bpy.context.collection.objects.link(obj)

    def faces_at(cell: float) -> int:
        data.resolution = cell
        return len(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh().polygons)

    data.resolution = tuned(faces_at, faces, (18 * len(balls) / faces) ** 0.5)
    return data


def moving(things: Any, name: str) -> Work:
    """Each run moves the next of them, since some have more neighbours than others."""
    turns = itertools.cycle(things)

    def move() -> None:
        getattr(next(turns), name).x += 0.1

    return move


def moving_by_python(obj: Any) -> Work:
    balls = np.array(sw.settings(obj).balls)
    turns = itertools.cycle(range(len(balls)))

    def move() -> None:
        balls[next(turns), 0] += 0.1
        sw.update(obj, balls=balls)

    return move


def rows() -> Iterator[Row]:
    for faces, count in itertools.product((20_000, 200_000), (20, 200, 2000)):
        fresh_scene()
        obj, data = ours(scattered(count), faces), peer(scattered(count), faces)
        job = f"Move one of {count:,} smooth balls, {faces:,} faces"
        theirs, runs = moving(data.elements, "co"), 15 if faces < 10**5 else 7
        target = "1×" if faces < 10**5 else "2×"
        by_handle = moving(obj.children, "location")
        yield beside(f"{job}, handle", by_handle, PEER, theirs, target, runs=runs)
        if count == 200:
            yield beside(f"{job}, Python", moving_by_python(obj), PEER, theirs, runs=runs)
            yield beside(
                f"Change all of {count} smooth balls, {faces:,} faces, panel",
                swelling(obj),
                PEER,
                theirs,
            )

    fresh_scene()
    obj = ours(scattered(20, mass=0.2), 20_000, "inverse")
    job = "Move one of 20 inverse balls, 20,000 faces, handle"
    yield alone(job, moving(obj.children, "location"), "under 33 ms", runs=15)
    for preset in ("splash", "puddle", "radial"):
        add = partial(bpy.ops.shapewright.add_metaballs, preset=preset)
        yield alone(f"Add metaballs, {preset}, operator", add, before=fresh_scene)
    for apart in (3, 3000):
        pair = f"sw.Metaballs(balls=[(0, 0, 0, 1), ({apart},) * 3 + (1,)], cell_size=0.02).mesh()"
        peak = 1000 * in_new_process(pair)[1]
        yield Row(f"Peak memory of two balls, {apart:,} m apart on each axis", peak, unit="MB")


def swelling(obj: Any) -> Work:
    def swell() -> None:
        obj.shapewright.metaballs.threshold -= 0.001

    return swell
