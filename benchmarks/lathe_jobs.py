import itertools
import math
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from timing import Row, Work, alone, beside, evaluated, fresh_scene

import shapewright as sw
from shapewright.addon.kinds.lathe.workpiece import Workpiece
from shapewright.core import cache
from shapewright.core.kinds.lathe.carving import STEP, Carving, Point
from shapewright.core.kinds.lathe.strokes import ToolSettings

RADIUS, LENGTH = 0.06, 0.24


def block(side: int, **more: Any) -> sw.Lathe:
    return sw.Lathe(**{"template": "vase", "turned": False, "rings": side, "segments": side} | more)


def our_tick(lathe: sw.Lathe, undo: ExitStack, round_cuts: bool = False) -> Work:
    """All that the tool does to the piece in a tick: the cut, the score, the spin and the mesh."""
    carving = Carving(lathe, ToolSettings(round_cuts=round_cuts))
    workpiece = Workpiece(sw.add(lathe), carving, undo)
    carving.press()

    def tick() -> None:
        carving.advance(STEP, Point(LENGTH * (0.5 + 0.1 * carving.seconds), 0))
        workpiece.show(0)

    return tick


def screw_tick(side: int) -> Work:
    """Dent a profile that a welded Screw modifier spins."""
    points = np.zeros((side + 2, 3), np.float32)
    points[1:-1, 0], points[1:, 2] = RADIUS, [*np.linspace(0, LENGTH, side), LENGTH]
    data = bpy.data.meshes.new("Profile")
    data.from_pydata(points.tolist(), list(itertools.pairwise(range(side + 2))), [])
    obj = bpy.data.objects.new("Profile", data)
    bpy.context.collection.objects.link(obj)
    screw: Any = obj.modifiers.new("Screw", "SCREW")
    screw.steps, screw.use_merge_vertices, screw.merge_threshold = side, True, 1e-5

    def tick() -> None:
        points[side // 2 : side // 2 + side // 16, 0] *= 0.995
        data.attributes["position"].data.foreach_set("vector", points.ravel())
        data.update()

    return tick


def bvh_tick(side: int) -> Work:
    """Build a tree, cast the knife's ray, and push in the vertices of the face that it hits."""
    obj = sw.add(block(side, hollow=False))
    sw.detach(obj)

    def tick() -> None:
        tree = BVHTree.FromObject(obj, bpy.context.evaluated_depsgraph_get())
        face = tree.ray_cast(Vector((1, 1e-4, LENGTH / 2)), Vector((-1, 0, 0)))[2]
        for index in obj.data.polygons[face].vertices:
            obj.data.vertices[index].co.xy *= 0.995
        obj.data.update()

    return tick


def ten_minutes(**knife: Any) -> list[dict[str, Any]]:
    """Two hundred strokes of three seconds, with a row for every step as the tool records them."""
    seconds = np.arange(0, 3 + STEP / 2, STEP)
    strokes = []
    for number in range(200):
        heights = LENGTH * (0.5 + 0.3 * math.sin(number) + 0.2 * np.sin(seconds + number))
        radii = RADIUS * (1 - number / 400 - seconds / 100)
        path = np.column_stack([seconds + 3 * number, heights, radii]).round(6).tolist()
        tool = ("round", "flat", "pointed", "sand")[number % 4]
        strokes.append({"tool": tool, "path": path} | knife)
    return strokes


def rows() -> Iterator[Row]:
    for side, hollow in ((128, False), (512, False), (512, True), (1024, False)):
        job, is_target = f"Lathe, one tick, {side}²" + ", hollow" * hollow, side == 512
        peers = (("Screw, welded", screw_tick, "5×"), ("BVH and ray cast", bvh_tick, "15×"))
        for name, peer, ratio in peers:
            with ExitStack() as undo:
                ours, theirs = our_tick(block(side, hollow=hollow), undo), peer(side)
                evaluated()
                target = f"{ratio}, under 5 ms" * is_target
                yield beside(job, ours, name, theirs, target, runs=3 if side > 512 else 11)
            fresh_scene()

    for flutes, mode in itertools.product((0, 14), ("round", "even")):
        with ExitStack() as undo:
            piece = block(512, wall_mode=mode, turned=flutes > 0, flutes=flutes, twist=10 * flutes)
            tick = our_tick(piece, undo, round_cuts=flutes > 0)
            job = f"Lathe, one tick, 512², {mode} wall" + ", round cut in flutes" * (flutes > 0)
            yield alone(job, tick, "5 ms more" * (mode == "even"))
        fresh_scene()

    def afresh() -> None:
        fresh_scene()
        cache.clear()

    def replay(strokes: list[dict[str, Any]], **detail: int) -> None:
        sw.add(sw.Lathe(template="vase", turned=False, strokes=strokes, **detail))

    fine = {"rings": 512, "segments": 512}
    for about, knife, detail in (
        ("192 × 128", {}, {}),
        ("512²", {}, fine),
        ("512², round cuts", {"round_cuts": True}, fine),
        ("512², all sanding", {"tool": "sand", "width": 0.036}, fine),
    ):
        work = partial(replay, ten_minutes(**knife), **detail)
        yield alone(f"Lathe, ten minutes of strokes, {about}", work, "2 s", runs=3, before=afresh)

    obj = bpy.context.view_layer.objects.active
    one_more = partial(sw.carve, obj, [(0, 0.1, 0.03), (1, 0.12, 0.02)])
    yield alone("Lathe, `sw.carve` after ten minutes, 512²", one_more, runs=3)

    add = partial(bpy.ops.shapewright.add_lathe, preset="vase")
    yield alone("Lathe, add the vase, operator", add, before=fresh_scene)
    group = bpy.context.view_layer.objects.active.shapewright.lathe
    yield alone(
        "Lathe, drag its radius, panel", lambda: setattr(group, "radius", group.radius * 1.01)
    )
