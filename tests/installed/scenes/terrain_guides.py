"""Draw a ridge, a valley, a road and a pad, sculpt a peak, change the seed and move the ridge."""

import os
from importlib import import_module

import bpy
import numpy as np

STROKES = {
    "ridge": [(-430, 130), (-220, 230), (0, 200), (220, 250), (430, 170)],
    "valley": [(30, 360), (0, 60), (-90, -110), (60, -290), (240, -490)],
    "road": [(-230, -490), (-70, -330), (50, -160), (40, 40), (25, 230), (60, 490)],
    "pad": [(75, -200), (155, -200), (155, -135), (75, -135), (75, -200)],
}
PEAK = -300, -200


def play(window, sw):
    drafts, jobs, stored, modal = (
        import_module(f"{sw.__name__}.addon.{name}")
        for name in ("kinds.terrain.drafts", "live.jobs", "live.stored", "tools.modal")
    )
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bare = dict.fromkeys(("forest", "shrubs", "rocks", "grass", "rivers"), 0)
    sw.add(sw.Terrain.preset("alps", resolution=97, relief=0.4, **bare))
    drafts.VERTICES = range(10**6)  # as for a large mesh, which is slow to draw here
    with window.in_view():
        bpy.ops.view3d.view_axis(type="TOP")
    view = window.region().data
    view.view_location, view.view_distance = (120, 0, 0), 1400
    space = window.area.spaces.active
    space.clip_end, space.overlay.show_outline_selected = 10_000, False
    space.overlay.show_ortho_grid, bpy.context.preferences.system.viewport_aa = False, "OFF"
    yield

    def land():
        return bpy.data.objects["Terrain"]

    def height(x, y):
        return land().ray_cast((x, y, 1000), (0, 0, -1))[1].z

    def drag(places, **modifiers):
        """With no redraw on the way, which is slow without a graphics card."""
        for index, place in enumerate(places):
            next(window.move(*window.on_screen((*place, 0))))
            if not index:
                window.event("LEFTMOUSE", "PRESS", **modifiers)
        window.event("LEFTMOUSE", "RELEASE", **modifiers)
        yield

    before = height(-220, 230)
    for kind, stroke in STROKES.items():
        yield from window.invoke(bpy.ops.shapewright.draw_guide, guide_kind=kind)
        yield from drag(stroke)
        yield from window.until(lambda: not window.running_tools())
    assert [guide.kind for guide in sw.settings(land()).guides] == list(STROKES)
    assert height(-220, 230) > before + 20
    assert height(25, 230) < min(height(-220, 230), height(220, 250)) - 15
    assert abs(height(100, -170) - height(135, -170)) < 0.05
    yield from window.press("Z", ctrl=True)
    assert len(sw.settings(land()).guides) == 3 and "Pad" not in bpy.data.objects
    yield from window.press("Z", ctrl=True, shift=True)

    before = height(*PEAK)
    with window.in_view():
        bpy.ops.object.mode_set(mode="SCULPT")
    yield
    brush = bpy.data.brushes.new("Peak", mode="SCULPT")  # Debian's Blender comes with none
    brush.strength = 1
    brush.asset_mark()
    sculpt = bpy.context.tool_settings.sculpt
    yield
    with window.in_view():
        bpy.ops.brush.asset_activate(
            asset_library_type="LOCAL", relative_asset_identifier="Brush/Peak"
        )
    unified = getattr(sculpt, "unified_paint_settings", None)
    (unified or bpy.context.tool_settings.unified_paint_settings).size = 115
    for lean in (20, -20):
        yield from drag([(PEAK[0] - 25, PEAK[1] - lean), PEAK, (PEAK[0] + 25, PEAK[1] + lean)])
    yield from window.screenshot("sculpting")
    yield from window.invoke(bpy.ops.shapewright.erode_sculpting)
    sw.update(land(), seed=11)
    assert height(*PEAK) > before + 50

    before = height(-220, 230)
    bpy.data.objects["Ridge"].location.z += 50
    assert height(-220, 230) > before + 25  # the draft, at once
    yield from window.until(lambda: not jobs.running)
    assert not sw.settings(land()).draft and not stored.is_stale(land())
    assert not land().shapewright.problem
    sw.export(land(), "directed.toml")

    yield from window.invoke(bpy.ops.shapewright.paint_mask, mask="rain_paint")
    yield from drag([(-400, 100), (-200, 150)])
    yield from drag([(200, 100), (400, 50)], ctrl=True)
    yield from drag([(0, -400), (100, -400)])
    yield from window.press("Z", ctrl=True)
    yield from window.screenshot("terrain_guides")
    yield from window.press("RET")
    painted = sw.settings(land()).rain_paint.at(*np.array([(-300, 300, 50), (125, 75, -400)]), 1000)
    assert painted.round(1).tolist() == [1, -1, 0] and not stored.is_stale(land())
    yield from window.invoke(bpy.ops.shapewright.paint_mask, mask="hardness_paint")
    yield from drag([(0, 0), (100, 0)])
    yield from window.press("ESC")
    assert not sw.settings(land()).hardness_paint and modal.current is None

    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"
    yield from window.invoke(bpy.ops.shapewright.add_heightmap_stamp)
    yield from window.until(lambda: window.window.screen.areas[0].type == "FILE_BROWSER")
    browser = window.window.screen.areas[0]
    chosen = browser.spaces.active.params
    chosen.directory, chosen.filename = os.getcwdb(), "directed.sculpt.png"
    with bpy.context.temp_override(window=window.window, area=browser):
        bpy.ops.file.execute()
    yield from window.until(lambda: len(sw.settings(land()).guides) == 5, 20)
    assert sw.settings(land()).guides[4].heightmap
