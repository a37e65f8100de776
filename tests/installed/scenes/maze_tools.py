"""Add a maze, drive the Solve tool with keys and clicks, then animate it with one click."""

from importlib import import_module

import bpy
from mathutils import Vector


def play(window, sw):
    modal = import_module(f"{sw.__name__}.addon.tools.modal")
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    yield from window.invoke(bpy.ops.shapewright.add_maze, location=(3, 0, 1))
    obj = bpy.context.view_layer.objects.active
    with window.in_view():
        bpy.ops.view3d.view_orbit(angle=0.5, type="ORBITUP")

    yield from window.invoke(bpy.ops.shapewright.solve_maze)
    playback = modal.current.session.playback
    assert not obj.children[0].visible_get()
    yield from window.until(lambda: playback.clock > 25)
    yield from window.press("SPACE")
    (search,) = playback.results
    visited, speed = playback.visited(search), playback.speed
    for key in ("RIGHT_ARROW", "RIGHT_ARROW", "LEFT_ARROW", "UP_ARROW", "UP_ARROW", "DOWN_ARROW"):
        yield from window.press(key)
    assert (playback.visited(search), playback.speed) == (visited + 1, 2 * speed)
    yield from window.screenshot("paused")
    yield from window.press("S")
    yield from window.press("ESC")
    assert sw.settings(obj) == sw.Maze()
    assert obj.children[0].visible_get()

    yield from window.invoke(bpy.ops.shapewright.solve_maze)
    playback = modal.current.session.playback
    for key in ("S", "UP_ARROW", "UP_ARROW", "UP_ARROW"):
        yield from window.press(key)
    yield from window.click(*window.on_screen((3 - 5.5, 5.5, 1.17)))
    yield from window.move(*window.on_screen((3 + 5.5, -5.5, 1.17)))
    yield from window.press("RIGHTMOUSE")
    yield from window.until(
        lambda: playback.results and playback.clock > playback.results[0].trace.steps
    )
    yield from window.wait(0.6)
    yield from window.screenshot("solved")
    yield from window.press("RET")
    assert sw.settings(obj) == sw.Maze(solver="dfs", start=(0, 1, 0), goal=(1, 0, 0))
    yield from window.press("Z", ctrl=True)
    assert sw.settings(bpy.data.objects["Maze"]) == sw.Maze()

    yield from window.invoke(bpy.ops.shapewright.solve_maze, race=True)
    session = modal.current.session
    playback, region = session.playback, session.region
    yield from window.until(lambda: session.views and playback.results)
    yield from window.press("SPACE")
    playback.clock = 58
    yield from window.screenshot("race")
    x, y, _ = session.views[1] @ Vector((-5.5, 5.5, 0.17))
    yield from window.move(
        round(region.x + (x + 1) * region.width / 2), round(region.y + (y + 1) * region.height / 2)
    )
    yield from window.press("RIGHTMOUSE")
    yield from window.press("S", shift=True)
    yield from window.until(lambda: playback.results)
    assert playback.maze.goal == (0, 1, 0)
    assert [each.solver for each in playback.results] == ["bfs", "astar"]
    playback.clock = 999
    yield from window.screenshot("race-over")
    yield from window.press("V")
    yield from window.until(lambda: len(playback.results) == 1 and not session.views)
    yield from window.press("ESC")

    yield from window.invoke(bpy.ops.shapewright.animate_maze)
    assert window.window.screen.is_animation_playing
    with window.in_view():
        bpy.ops.screen.animation_cancel()
    bpy.context.scene.frame_set(85)
    yield from window.screenshot("building")
    yield from window.press("Z", ctrl=True)
    assert len(bpy.data.objects["Maze"].children) == 1
