"""Carve a vase with the pointer, then undo, resume and discard."""

import math
import os
import time
from importlib import import_module

import bpy
import numpy as np
from mathutils import Vector


def positions(obj):
    points = np.empty((len(obj.data.vertices), 3), np.float32)
    obj.data.vertices.foreach_get("co", points.ravel())
    return points


def play(window, sw):
    modal = import_module(f"{sw.__name__}.addon.tools.modal")
    knife = bpy.context.window_manager.shapewright_knife
    view, space = window.region().data, window.area.spaces.active
    yield from window.invoke(bpy.ops.shapewright.add_lathe, preset="vase")
    obj = bpy.context.view_layer.objects.active
    lathe, foot = sw.settings(obj), obj.location.copy()
    turned = positions(obj)
    vase = turned[: lathe.rings * lathe.segments : lathe.segments]
    before = view.view_perspective, view.view_distance, space.shading.type, space.clip_end

    def point(height, radius):
        right = view.view_rotation @ Vector((1, 0, 0))
        yield from window.move(
            *window.on_screen(foot + Vector((0, 0, height)) + right * float(radius))
        )

    def slide(height, radius=0.09):
        yield from point(height, radius)
        yield from window.until(lambda: abs(carving.tip.height - height) < 0.002)

    def trace(start, end):
        """With Shift and the button down, follow the outline that the screen shows."""
        yield from slide(start)
        window.event("LEFTMOUSE", "PRESS", shift=True)
        for height in np.linspace(start, end, 15):
            radius = np.interp(height, vase[:, 2], vase[:, 0]) + 0.001
            yield from point(height, radius)
            yield from window.until(
                lambda aim=(height, radius): math.dist(carving.tip, aim) < 0.004
            )
        window.event("LEFTMOUSE", "RELEASE")
        yield from window.until(lambda: not carving.is_cutting)

    def frame_rate(name):
        frames = []
        counter = space.draw_handler_add(
            lambda: frames.append(time.perf_counter()), (), "WINDOW", "POST_PIXEL"
        )
        yield from window.until(lambda: len(frames) > 3 and frames[-1] - frames[0] > 1)
        space.draw_handler_remove(counter, "WINDOW")
        print(f"{name}: {(len(frames) - 1) / (frames[-1] - frames[0]):.1f} frames a second")

    knife.grain = False
    yield from window.invoke(bpy.ops.shapewright.carve, new_block=True)
    carving = modal.current.session.carving
    assert carving.goal.match == 0
    yield from slide(0.2)
    assert abs(carving.tip.radius - lathe.radius) < 1e-4

    # A plain press feeds the knife in, here well past the template. Undo takes that back.
    yield from slide(0.1)
    window.event("LEFTMOUSE", "PRESS")
    yield from frame_rate("Cutting in Solid shading")
    yield from window.screenshot("too-deep")
    if not os.environ.get("GRAIN"):
        bpy.context.preferences.system.viewport_aa = "OFF"  # the rest plays sooner
    window.event("LEFTMOUSE", "RELEASE")
    yield from window.until(lambda: carving.strokes)
    gouged = positions(obj)
    assert carving.goal.lost.max() > 0.01
    yield from window.press("Z", ctrl=True)
    yield from window.until(lambda: carving.goal.lost.max() < 1e-6)
    yield from window.press("Z", ctrl=True, shift=True)
    yield from window.until(lambda: np.array_equal(positions(obj), gouged))
    yield from window.press("Z", ctrl=True)

    # No guard: the hand alone brings it over 90%.
    yield from trace(0.24, 0.11)
    if os.environ.get("GRAIN"):  # for the manual: without a graphics card it takes a minute
        yield from window.press("Z")
        yield from slide(0.05)
        yield from window.wait(20)
        yield from frame_rate("Material Preview")
        window.event("LEFTMOUSE", "PRESS")
        yield from window.until(lambda: carving.effort > 0.3)
        yield from window.screenshot("grain")
        window.event("LEFTMOUSE", "RELEASE")
        yield from window.press("Z", ctrl=True)
        yield from window.press("Z")
    yield from window.press("S")
    yield from point(0.0802, 0.09)
    yield from window.until(lambda: abs(carving.reading.height - 0.08) < 1e-5)
    yield from window.screenshot("snapped")
    yield from window.press("S")
    yield from window.press("F")
    yield from trace(0, 0.11)
    yield from window.screenshot("left-handed")
    shown, match = positions(obj), carving.goal.match
    assert match > 0.9
    yield from window.press("RET")
    assert not window.running_tools()
    yield from window.screenshot("result")
    np.testing.assert_array_equal(positions(obj), shown)
    assert bpy.context.scene["shapewright_lathe_bests"]["vase"][0] == match
    assert before == (view.view_perspective, view.view_distance, space.shading.type, space.clip_end)
    kept = sw.settings(obj), obj.data.shapewright, obj.matrix_world.copy()
    assert len(kept[0].strokes) == 2

    # Esc leaves it as it was, and keeping was one undo step.
    yield from window.invoke(bpy.ops.shapewright.carve)
    carving = modal.current.session.carving
    for key in ("ONE", "LEFT_BRACKET", "LEFTMOUSE"):
        yield from window.press(key)
    yield from window.until(lambda: len(carving.strokes) == 3)
    assert carving.strokes[2].knife.tool == "pointed"
    assert carving.strokes[2].knife.width < carving.strokes[1].knife.width
    yield from window.press("ESC")
    np.testing.assert_array_equal(positions(obj), shown)
    assert kept == (sw.settings(obj), obj.data.shapewright, obj.matrix_world)
    for shift, expected in ((False, turned), (True, shown)):
        yield from window.press("Z", ctrl=True, shift=shift)
        np.testing.assert_array_equal(positions(bpy.data.objects["Lathe"]), expected)
