"""Use the sidebar while the Edit tool runs, in a Bézier lesson."""

import bpy
import numpy as np
from mathutils import Euler


def play(window, sw):
    bpy.context.preferences.system.viewport_aa = "OFF"  # drawn in software, it is slow
    bpy.data.batch_remove(list(bpy.data.objects))
    view = window.region().data
    view.view_rotation = Euler((np.pi / 2, 0, 0)).to_quaternion()
    view.view_perspective, view.view_location, view.view_distance = "ORTHO", (2.8, 0, 1.3), 11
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
