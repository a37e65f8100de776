"""Add a lake with a click, drain it with another, and undo that."""

import bpy


def play(window, sw):
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    settings = {"resolution": 201, "lakes": 0, "rivers": 0.4, "horizon": False, "biome": "none"}
    yield from window.invoke(bpy.ops.shapewright.add_terrain, preset="alps", **settings)
    with window.in_view():
        bpy.ops.view3d.view_axis(type="TOP")

    def depth():
        layer = bpy.data.objects["Terrain"].data.attributes["lake_depth"]
        return layer.data[(100 - 30) * 201 + 100 + 20].value

    def point():
        yield from window.invoke(bpy.ops.shapewright.edit_lakes)
        yield from window.move(*window.on_screen((100, -150, 0)))

    def click():
        yield from window.press("LEFTMOUSE")
        yield from window.until(lambda: not window.running_tools())

    yield from point()
    yield from window.press("ESC")
    assert not window.running_tools() and depth() == 0
    yield from point()
    yield from window.press("WHEELUPMOUSE", ctrl=True)
    yield from click()
    (edit,) = sw.settings(bpy.data.objects["Terrain"]).lake_edits
    assert depth() > 0 and round(edit.radius) == 72
    yield from point()
    yield from click()
    assert depth() == 0
    yield from window.press("Z", ctrl=True)
    assert depth() > 0
    yield from window.invoke(bpy.ops.shapewright.edit_lakes)
    yield from window.move(*window.on_screen((-200, 200, 0)))
    yield from window.screenshot("terrain_lakes")
    yield from window.press("ESC")
