import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import Any

import bpy
import numpy as np
from timing import Row, alone, fresh_scene, medians

import shapewright as sw
from shapewright.addon.nodes import drivers, groups, modifiers
from shapewright.addon.nodes.maths import NodeMaths
from shapewright.addon.nodes.tree import Tree
from shapewright.addon.tools.fly import setup
from shapewright.core.tools.controls import Controls
from shapewright.core.tools.flight import Flight
from shapewright.core.tools.flyer import Pose


def rows() -> Iterator[Row]:
    yield from _frames()
    yield from _edits()
    yield from _flights()


def _eight_waves(tree: Tree, given: dict[str, Any]) -> Any:
    """Gerstner waves as they are usually wired by hand."""
    m = NodeMaths(tree)
    place = m.term(tree.node("GeometryNodeInputPosition")["Position"])
    seconds, offset = m.term(tree.node("GeometryNodeInputSceneTime")["Seconds"]), 0.0
    for number in range(1, 9):
        x, y = math.cos(number), math.sin(number)
        angle = m.dot(place, (x * number, y * number, 0)) - seconds * math.sqrt(9.81 * number)
        sine = m.sin(angle)
        offset = m.multiply_add(m.vector(sine, sine, m.cos(angle)), (-x / 99, -y / 99, 0.1), offset)
    return tree.node(
        "GeometryNodeSetPosition", {"Geometry": given["Geometry"], "Offset": offset.handle}
    )


def _add_nodes(side: int) -> None:
    geometry = {"Geometry": "Geometry"}
    group = groups.group("Peer waves", "GeometryNodeTree", geometry, geometry, _eight_waves)
    modifiers.ensure(_plain_grid(side), group)


def _add_ocean(side: int) -> None:
    ocean = _plain_grid(side).modifiers.new("Ocean", "OCEAN")
    ocean.geometry_mode = "DISPLACE"
    ocean.resolution = ocean.viewport_resolution = round(math.sqrt(side))
    drivers.drive(ocean, "time", "frame / 24")


def _plain_grid(side: int) -> Any:
    obj = sw.add(sw.Sheet(columns=side - 1, rows=side - 1, u=(50, 0, 0), v=(0, 50, 0)))
    sw.detach(obj)
    return obj


def _frame_time(add: Callable[[], Any]) -> float:
    fresh_scene()
    add()
    frames = count(2)
    return medians(lambda: bpy.context.scene.frame_set(next(frames)), runs=15)[0]


def _frames() -> Iterator[Row]:
    for side in (128, 512, 1024):
        for geometry, name, peer in (
            (False, "Geometry Nodes", _add_nodes),
            (True, "Ocean modifier", _add_ocean),
        ):
            water = sw.Water(resolution=side, components=8, horizon=False, geometry=geometry)
            job = f"One frame of 8 waves, {side}², {'geometry' if geometry else 'shader'}"
            ours, theirs = _frame_time(partial(sw.add, water)), _frame_time(partial(peer, side))
            yield Row(job, ours, name, theirs, "2×" if side == 512 else "")
    yield Row("One frame of a whole landscape", _frame_time(bpy.ops.shapewright.add_landscape))


def _edits() -> Iterator[Row]:
    sea, sky = (bpy.data.objects[name].shapewright for name in ("Water", "Sky"))
    values = count(2)
    yield alone("Other waves, panel", lambda: setattr(sea.water, "seed", next(values)))
    yield alone("Another time, panel", lambda: setattr(sky.sky, "start_time", next(values)))
    yield alone("Water, Python", partial(sw.add, sw.Water()), before=fresh_scene)
    yield alone("Sky, operator", bpy.ops.shapewright.add_sky, before=fresh_scene)
    add = bpy.ops.shapewright.add_landscape
    yield alone("Landscape, operator", lambda: add(seed=next(values)), before=fresh_scene, runs=3)


def _flights() -> Iterator[Row]:
    for side in (513, 4097):
        fresh_scene()
        sw.add(sw.Terrain.preset("island", resolution=side, erosion=0, sea_level=-1e4))
        sw.add(sw.Water(resolution=2))
        start = time.perf_counter()
        flyer = setup.flyer(bpy.context.scene, Flight(), Pose(np.zeros(3), 0, -0.5))
        yield Row(f"Start a flight, {side}²", 1000 * (time.perf_counter() - start))
        for name, held in (("flying", {"forward"}), ("sprinting", {"forward", "sprint"})):
            flyer.pose = Pose(np.zeros(3), 0, -0.5)
            controls, start = Controls(held, motion=(7, 0)), time.perf_counter()
            for _ in range(1000):
                flyer.tick(controls, 1 / 40)
            job = f"Flight tick, {side}², {name} into the ground"
            yield Row(job, time.perf_counter() - start, target="1 ms" if side == 4097 else "")
    fresh_scene()
