"""Move one ball or all, of mixed shapes, beside Blender's metaballs with as many faces."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import bpy
import numpy as np
from mathutils import Euler
from timing import Row, Work, alone, beside, fresh_scene, in_new_process

import shapewright as sw

RADIUS = 1.15
PEER_RADIUS = 2  # at Blender's usual stiffness and threshold, this gives a ball of RADIUS
PEER = "Blender's metaballs"

# Ours, with its size in radii, and the element of Blender's that has about the same surface.
SHAPES = (
    ("sphere", (1, 1, 1), 1, "BALL", (1, 1, 1)),
    ("capsule", (1.7, 1, 1), 0.8, "CAPSULE", (0.64, 1, 1)),
    ("ellipsoid", (1.3, 1, 0.75), 1, "ELLIPSOID", (1.3, 1, 0.75)),
    ("box", (1.6, 1.5, 1.4), 0.56, "CUBE", (0.39, 0.32, 0.26)),
)


def mixed(count: int) -> Iterator[tuple[Any, Any]]:
    """Each ball's entry of `SHAPES`, and its rotation in degrees."""
    turns = np.random.default_rng(count).uniform(0, 90, (count, 3))
    return zip(itertools.cycle(SHAPES), turns)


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
    shapes = []
    for ball, ((shape, size, scale, *_), turn) in zip(balls, mixed(len(balls)), strict=True):
        if falloff == "smooth":
            shapes.append({"shape": shape, "size": size, "rotation": turn, "rounding": 1 / 1.4})
            ball[3] *= scale
    blob = sw.Metaballs(balls=balls, shapes=shapes, falloff=falloff)

    def settings(cell: float) -> sw.Metaballs:
        return blob.replace(cell_size=cell)

    guess = (28 * len(balls) / faces) ** 0.5
    return sw.add(
        settings(tuned(lambda cell: len(settings(cell).mesh().triangles()), faces, guess))
    )


def peer(balls: Any, faces: int) -> Any:
    data = bpy.data.metaballs.new("Peer")
    for ball, ((_, _, scale, shape, size), turn) in zip(balls, mixed(len(balls)), strict=True):
        element = data.elements.new(type=shape)
        element.co, element.radius = ball[:3], PEER_RADIUS * scale
        element.size_x, element.size_y, element.size_z = size
        element.rotation = Euler(np.radians(turn).tolist()).to_quaternion()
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


def moving_all(things: Any, name: str) -> Work:
    def move() -> None:
        for each in things:
            getattr(each, name).x += 0.01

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
        balls, runs = f"{count:,} mixed shapes, {faces:,} faces", 15 if faces < 10**5 else 7
        sides = (obj.children, "location"), (data.elements, "co")
        one, theirs = (moving(*side) for side in sides)
        yield beside(f"Move one of {balls}, handle", one, PEER, theirs, "2×", runs=runs)
        if count == 200:
            by_python = moving_by_python(obj)
            yield beside(f"Move one of {balls}, Python", by_python, PEER, theirs, runs=runs)
        every, theirs = (moving_all(*side) for side in sides)
        target = "1×" if faces < 10**5 else "2×"
        yield beside(f"Move all of {balls}, handles", every, PEER, theirs, target, runs=runs)

    rng = np.random.default_rng(500)
    crowds = rng.uniform(-30, 30, (5, 3)).repeat(100, axis=0) + rng.normal(0, 2, (500, 3))
    for name, places, mass in (
        ("scattered, melted into one", scattered(500)[:, :3], RADIUS),
        ("scattered, partly melted", scattered(500)[:, :3], 0.02),
        ("scattered, apart", scattered(500)[:, :3], 0.01),
        ("in five crowds, melted", crowds, 0.04),
        ("in five crowds, apart", crowds, 0.02),
    ):
        blob = sw.Metaballs(balls=np.column_stack([places, np.full(500, mass)]))
        job = f"500 inverse balls, {name}, {blob.mesh().topology.face_count:,} faces"
        yield alone(job, blob.mesh, "under 1 s", runs=1)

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
