"""Load another file during each modal tool."""

import os
from importlib import import_module
from pathlib import Path

import bpy

GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 2 3\n4 5 6\n"
HELD = ("carve", "draw_guide", "paint_mask", "drag_crop", "edit_handles")  # with the button down


def handlers():
    events = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
    return sum(len(event) for event in events if isinstance(event, list))


def play(window, sw):
    # A render finishes a pending build in its own thread, which needs the interface locked.
    land, render = sw.add(sw.Terrain(resolution=9)), bpy.context.scene.render
    land.shapewright.terrain.resolution = 1025
    assert render.use_lock_interface
    yield from window.until(lambda: len(land.data.vertices) == 1025**2)
    yield from window.until(lambda: not render.use_lock_interface)
    bpy.data.objects.remove(land)

    modal = import_module(f"{sw.__name__}.addon.tools.modal")
    keyed = sw.Metaballs(cell_size=0.3)
    Path("land.asc").write_text(GRID)
    tools = {
        "fly": sw.Terrain(resolution=33),
        "draw_guide": sw.Terrain(resolution=33),
        "paint_mask": sw.Terrain(resolution=33),
        "edit_lakes": sw.Terrain(resolution=33),
        "drag_crop": sw.Terrain(source=os.path.abspath("land.asc")),
        "solve_maze": sw.Maze(),
        "edit_handles": sw.Bezier(),
        "bake_handles": keyed,
        "carve": sw.Lathe(template="curve", rings=16, segments=16),
        "play_explorer": sw.Explorer(coins=1, asteroids=1),
    }
    assert {f"shapewright.{name}" for name in tools} == {tool.bl_idname for tool in modal.tools}
    bpy.ops.wm.save_as_mainfile(filepath=bpy.app.tempdir + "other.blend", copy=True)
    before = handlers()
    for name, settings in tools.items():
        obj = sw.add(settings)
        bpy.context.window_manager.shapewright_knife.grain = False
        if settings is keyed:
            bpy.context.scene.frame_end = 5000
            obj.children[0].driver_add("location", 0).driver.expression = "frame / 5000"
        yield from window.screenshot(name)
        yield from window.invoke(getattr(bpy.ops.shapewright, name))
        window.event("LEFTMOUSE" if name in HELD else "W", "PRESS")
        yield from window.wait(0.3)
        assert window.running_tools(), name
        bpy.ops.wm.open_mainfile(filepath=bpy.app.tempdir + "other.blend")
        yield from window.wait(0.3)
        assert not window.running_tools() and modal.current is None, name
        assert handlers() == before and len(bpy.data.scenes) == 1, name
