"""Block out a four-legged creature with the Edit tool, and use the sidebar in a Bézier lesson."""

import bpy
import numpy as np
from mathutils import Euler

# Seen from the side: where to click, how far out from the middle, the mass, and a capsule's
# length in radii, tilt and taper.
PARTS = (
    ((0, 1.25), 0, 0.42, (2.4, 0, 0.15)),  # body
    ((-1, 1.75), 0, 0.2, (2.4, -55, -0.2)),  # neck
    ((-1.4, 2.2), 0, 0.24, (1.7, 15, -0.45)),  # head
    ((-1.15, 2.55), 0.13, 0.07, (2.6, 70, 0.5)),  # ear
    ((-0.65, 0.5), 0.26, 0.15, (3.6, 88, -0.4)),  # foreleg
    ((0.72, 0.5), 0.26, 0.16, (3.4, 100, -0.45)),  # hind leg
    ((1.25, 1.65), 0, 0.08, (5, 45, 0.5)),  # tail
)


def play(window, sw):
    bpy.context.preferences.system.viewport_aa = "OFF"  # drawn in software, it is slow
    bpy.data.batch_remove(list(bpy.data.objects))
    view = window.region().data
    view.view_perspective, view.view_location, view.view_distance = "ORTHO", (0, 0.5, 1.3), 6
    view.view_rotation = Euler((np.pi / 2, 0, np.pi / 2)).to_quaternion()
    yield from creature(window, sw, view)
    bpy.data.batch_remove(list(bpy.data.objects))
    view.view_rotation = Euler((np.pi / 2, 0, 0)).to_quaternion()
    view.view_perspective, view.view_location, view.view_distance = "ORTHO", (2.8, 0, 1.3), 11
    yield from lesson(window, sw)


def creature(window, sw, view):
    start = {"balls": [(0, 0, 1.25, 0.4)], "colours": [(0.5, 0.25, 0.1)], "cell_size": 0.035}
    obj = sw.add(sw.Metaballs(falloff="smooth", mirror="x", **start))
    yield from window.invoke(bpy.ops.shapewright.edit_handles)
    for (y, z), *_ in PARTS[1:]:
        yield from window.click(*window.on_screen((0, y, z)))
    yield from window.press("RET")
    clicked = [(0, *place) for place, *_ in PARTS]
    assert np.abs(np.array(sw.settings(obj).balls)[:, :3] - clicked).max() < 0.03

    handles = sorted(obj.children, key=lambda handle: handle.shapewright_order)
    for handle, (_, x, mass, (length, tilt, taper)) in zip(handles, PARTS, strict=True):
        handle.shapewright_shape, handle.shapewright_softness = "capsule", 0.6
        handle.location.x, handle.scale, handle.shapewright_taper = x, (mass,) * 3, taper
        handle.delta_scale.y, handle.rotation_euler.x = length, np.radians(tilt)
    bpy.context.view_layer.objects.active = handles[0]
    view.view_rotation = Euler((1.3, 0, 0.9)).to_quaternion()
    yield
    yield from window.until(lambda: not sw.addon.live.jobs.running)
    yield from window.screenshot("creature")
    feet = {(v.co.x > 0, v.co.y > 0) for v in obj.data.vertices if v.co.z < 0.1}
    assert len(feet) == 4
    assert len(obj.data.vertices) - len(obj.data.edges) + len(obj.data.polygons) == 2


def lesson(window, sw):
    obj = sw.add(sw.Bezier.preset("lesson"))
    yield from window.invoke(bpy.ops.shapewright.edit_handles)
    labels = {each.label for each in sw.addon.tools.modal.current.keys}
    assert not labels & {"Mass", "Add Negative Ball"}
    yield from window.enter("radius", "0.125", opened_by="LEFTMOUSE")
    assert sw.settings(obj).radius == 0.125
    assert window.running_tools()
    yield from window.click(*window.on_screen((1, 0, 0.2)))
    assert len(sw.settings(obj).points) == 6
    yield from window.screenshot("lesson")
    sw.update(obj, points=[(0, 0, 0), (1, 0, 1)])  # as a preset would, removing handles
    yield from window.press("ESC")
    assert not window.running_tools()
    assert len(sw.settings(obj).points) == 2
