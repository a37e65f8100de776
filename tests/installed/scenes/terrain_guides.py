"""Draw a ridge, a valley, a road and a pad, sculpt a peak, change the seed and move the ridge."""

from importlib import import_module

import bpy
import numpy as np

STROKES = {
    "ridge": [(-380, 150), (-150, 230), (100, 180), (380, 220)],
    "valley": [(-300, -80), (0, -170), (450, -380)],
    "road": [(-350, -450), (-150, -280), (100, -60), (400, -20)],
    "pad": [(100, -130), (170, -130), (170, -75), (100, -75), (100, -130)],
}


def play(window, sw):
    jobs, stored = (
        import_module(f"{sw.__name__}.addon.live.{name}") for name in ("jobs", "stored")
    )
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    yield from window.invoke(bpy.ops.shapewright.add_terrain, preset="alps", resolution=201)
    with window.in_view():
        bpy.ops.view3d.view_axis(type="TOP")

    def land():
        return bpy.data.objects["Terrain"]

    def height(x, y):
        return land().ray_cast((x, y, 1000), (0, 0, -1))[1].z

    before = height(-150, 230)
    for kind, stroke in STROKES.items():
        yield from window.invoke(bpy.ops.shapewright.draw_guide, guide_kind=kind)
        yield from window.move(*window.on_screen((*stroke[0], 0)))
        window.event("LEFTMOUSE", "PRESS")
        for place in stroke:
            yield from window.move(*window.on_screen((*place, 0)))
        window.event("LEFTMOUSE", "RELEASE")
        yield from window.until(lambda: not window.running_tools())
    assert [guide.kind for guide in sw.settings(land()).guides] == list(STROKES)
    assert height(-150, 230) > before + 20
    assert abs(height(120, -105) - height(150, -105)) < 0.05
    yield from window.press("Z", ctrl=True)
    assert len(sw.settings(land()).guides) == 3 and "Pad" not in bpy.data.objects
    yield from window.press("Z", ctrl=True, shift=True)

    with window.in_view():
        bpy.ops.object.mode_set(mode="SCULPT")
    yield
    for vertex in land().data.vertices:
        vertex.co.z += 200 * np.exp(-((vertex.co.x + 330) ** 2 + (vertex.co.y + 250) ** 2) / 8100)
    yield from window.invoke(bpy.ops.shapewright.erode_sculpting)
    sw.update(land(), seed=11)
    assert height(-330, -250) > 170

    bpy.data.objects["Ridge"].location.z += 150
    yield from window.until(lambda: height(-150, 230) > 230, 30)
    yield from window.until(lambda: not jobs.running, 30)
    assert not sw.settings(land()).draft and not stored.is_stale(land())
    assert not land().shapewright.problem
    yield from window.move(*window.in_sidebar(0.5, 300))
    for _ in range(8):
        yield from window.press("WHEELDOWNMOUSE")
    yield from window.screenshot("terrain_guides")
