"""With clicks alone: add a maze, pick a preset, save one, export two files and export again."""

import os
from importlib import import_module

import bpy

ROW = 21  # pixels


def play(window, sw):
    jobs = import_module(f"{sw.__name__}.addon.live.jobs")
    user_presets = import_module(f"{sw.__name__}.addon.ui.user_presets")
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("scene.blend"))
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"

    def shown():
        return sw.settings(bpy.context.view_layer.objects.active)

    def pick(place):
        yield from window.click(*window.in_sidebar(0.2, 80))
        yield from window.screenshot("gallery")
        yield from window.click(520 + 114 * (place % 8), 630 - 138 * (place // 8))
        yield from window.until(lambda: not jobs.running)

    yield from window.screenshot("add")
    yield from window.click(*window.in_sidebar(0.5, 67 + ROW))
    assert shown() == sw.Terrain.preset("island")
    yield from window.click(*window.in_sidebar(0.72, 20))
    yield from window.screenshot("menu")
    yield from window.press("ESC")
    bpy.data.objects.remove(bpy.context.view_layer.objects.active)

    yield from window.invoke(bpy.ops.shapewright.add_maze, preset="puzzle")
    names = list(sw.Maze.presets)
    yield from pick(names.index("labyrinth"))
    assert shown() == sw.Maze.preset("labyrinth")
    yield from window.press("Z", ctrl=True)
    assert shown() == sw.Maze.preset("puzzle")

    yield from pick(names.index("print"))
    yield from window.enter("seed", "77")
    own = shown()
    yield from window.click(*window.in_sidebar(0.82, 47))
    yield from window.type("Mine: ½/2")
    yield from window.press("RET")
    saved = user_presets.saved(sw.Maze)["Mine: ½/2"]
    assert saved.settings == own and saved.thumbnail.exists()
    yield from pick(names.index("print"))
    assert shown() == sw.Maze.preset("print")
    yield from pick(len(names))
    assert shown() == own
    user_presets.remove(saved)

    yield from window.click(*window.in_sidebar(0.6, 70))
    yield from window.wait(1)
    yield from window.click(1167, 682)  # STL, as well as 3MF
    yield from window.screenshot("export", area=window.window.screen.areas[0])
    yield from window.click(1325, 44)
    yield from window.until(lambda: os.path.exists("Maze.stl"), 20)
    assert os.path.getsize("Maze.3mf")

    with open("Maze.stl", "rb") as file:
        before = file.read()
    yield from window.wait(0.3)
    yield from window.enter("seed", "78")
    with window.in_view():
        bpy.ops.view3d.view_camera()
    yield from window.wait(0.3)
    yield from window.click(*window.in_sidebar(0.82, 70))
    assert window.region().data.view_perspective == "CAMERA"
    yield from window.screenshot("exported")
    with open("Maze.stl", "rb") as file:
        assert file.read() != before
