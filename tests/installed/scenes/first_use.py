"""Six first projects, each from a fresh file, by the steps that the manual gives."""

import os
from importlib import import_module

import bpy

ops = bpy.ops.shapewright


def play(window, sw):
    jobs = import_module(f"{sw.__name__}.addon.live.jobs")
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("empty.blend"))
    for project in (island, round_maze, lesson, lava_lamp, goblet, flight):
        bpy.ops.wm.open_mainfile(filepath=os.path.abspath("empty.blend"))
        yield from window.wait(0.2)
        window.region("UI").active_panel_category = "Shapewright"
        for _ in project(window, sw):
            yield
            yield from window.until(lambda: not jobs.running)
        yield from window.screenshot(project.__name__)


def export(window, name, **options):
    with window.in_view():
        assert ops.export(filepath=os.path.abspath(name), **options) == {"FINISHED"}
    assert os.path.getsize(name)
    yield


def island(window, sw):
    yield from window.invoke(ops.add_terrain, preset="island")
    yield from export(window, "island.unreal.png")
    assert bpy.data.images.load(os.path.abspath("island.unreal.png")).size[:] == (505, 505)


def round_maze(window, sw):
    yield from window.invoke(ops.add_maze)
    yield from window.invoke(ops.apply_preset, preset="labyrinth")
    assert sw.settings(bpy.context.object).grid == "polar"
    yield from export(window, "maze.stl", print_size=150)


def lesson(window, sw):
    for solver, x in (("bfs", -7), ("dfs", 7)):
        yield from window.invoke(ops.add_maze)
        maze = bpy.context.object
        maze.location.x, maze.shapewright.maze.solver = x, solver
        yield from window.invoke(ops.animate_maze)
        with window.in_view():
            bpy.ops.screen.animation_cancel()
    bpy.context.scene.frame_set(bpy.context.scene.frame_end * 7 // 10)
    window.region().data.view_location = (3, 0, 0)
    window.region().data.view_distance = 48


def lava_lamp(window, sw):
    yield from window.invoke(ops.add_metaballs)
    blob, scene = bpy.context.object, bpy.context.scene
    handle = blob.children[-1]
    for frame, rise in ((1, 0), (25, 2.5), (49, -2.5)):
        handle.location.z += rise
        handle.keyframe_insert("location", frame=frame)
    heights = {}
    for frame in (1, 49, 25):
        scene.frame_set(frame)
        yield
        heights[frame] = max(vertex.co.z for vertex in blob.data.vertices)
    assert abs(heights[1] - heights[49]) < 0.02 < heights[25] - heights[1]


def goblet(window, sw):
    yield from window.invoke(ops.add_lathe, preset="goblet")
    piece = bpy.context.object
    before = sw.settings(piece)
    yield from window.invoke(ops.carve)
    yield from window.move(*window.on_screen((0, 0, before.length * 0.75)))
    yield from window.wait(0.5)
    window.event("LEFTMOUSE", "PRESS")
    yield from window.wait(1.5)
    window.event("LEFTMOUSE", "RELEASE")
    yield from window.press("RET")
    assert sw.settings(piece).strokes and not window.running_tools()


def flight(window, sw):
    yield from window.invoke(ops.add_fractal)
    world = sw.settings(bpy.context.object)

    def eye():
        return window.region().data.view_matrix.inverted().translation

    start = eye()
    yield from window.invoke(ops.fly)
    window.event("W", "PRESS")
    yield from window.until(lambda: (eye() - start).length > 15)
    window.event("W", "RELEASE")
    yield from window.press("RET")
    assert world.distance(eye()) > 0 and not window.running_tools()
