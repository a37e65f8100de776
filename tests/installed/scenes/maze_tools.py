"""Add a maze, drive the Solve tool with keys and clicks, then animate it with one click."""

from importlib import import_module

import bpy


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
    yield from window.until(lambda: playback.visited > 25)
    yield from window.press("SPACE")
    visited, speed = playback.visited, playback.speed
    for key in ("RIGHT_ARROW", "RIGHT_ARROW", "LEFT_ARROW", "UP_ARROW", "UP_ARROW", "DOWN_ARROW"):
        yield from window.press(key)
    assert (playback.visited, playback.speed) == (visited + 1, 2 * speed)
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
    yield from window.until(lambda: playback.status()[-1].startswith("Solved"))
    yield from window.wait(0.6)
    yield from window.screenshot("solved")
    yield from window.press("RET")
    assert sw.settings(obj) == sw.Maze(solver="dfs", start=(0, 1, 0), goal=(1, 0, 0))
    yield from window.press("Z", ctrl=True)
    assert sw.settings(bpy.data.objects["Maze"]) == sw.Maze()

    yield from window.invoke(bpy.ops.shapewright.animate_maze)
    assert window.window.screen.is_animation_playing
    with window.in_view():
        bpy.ops.screen.animation_cancel()
    bpy.context.scene.frame_set(85)
    yield from window.screenshot("building")
    yield from window.press("Z", ctrl=True)
    assert len(bpy.data.objects["Maze"].children) == 1
