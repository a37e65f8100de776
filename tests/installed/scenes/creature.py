"""The manual's creature, from an empty scene to its file, by pointer and keys."""

import math
import os

import bpy
import numpy as np
from mathutils import Euler

# Seen from the side: where to click, the mass, then Size Y, the turn, Taper and Location X.
PARTS = (
    ((0, 2.2), 0.8, 2.2, 0, 0.15, 0),  # body
    ((-1.7, 3.15), 0.38, 2.3, -55, -0.2, 0),  # neck
    ((-2.4, 3.95), 0.45, 1.7, 15, -0.45, 0),  # head
    ((-1.95, 4.6), 0.14, 2.6, 70, 0.5, 0.25),  # ear
    ((-1.1, 0.95), 0.28, 3.5, 88, -0.4, 0.5),  # foreleg
    ((1.2, 0.95), 0.31, 3.2, 100, -0.45, 0.5),  # hind leg
    ((2.15, 3), 0.16, 5, 45, 0.5, 0),  # tail
)
# Pixels from the sidebar's top.
EXPORT, MIRROR, EDIT, SHAPE = 70, 190, 250, 290
SIZE_Y, TAPER, SOFTNESS, COLOUR, LOCATION_X = 410, 512, 533, 602, 652


def play(window, sw):
    bpy.context.preferences.system.viewport_aa = "OFF"  # drawn in software, it is slow
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("scene.blend"))
    yield from window.invoke(bpy.ops.shapewright.add_metaballs, preset="blob")
    obj, view = bpy.context.view_layer.objects.active, window.region().data
    yield from window.press("NUMPAD_3")
    view.view_location, view.view_distance = (0, 0.8, 2.3), 11
    yield from choose(window, MIRROR, "X")
    assert sw.settings(obj).mirror == "x"

    yield from place_balls(window, obj)
    yield from window.screenshot("placed")
    handles = sorted(obj.children, key=lambda handle: handle.shapewright_order)
    for handle, part in zip(handles, PARTS, strict=True):
        yield from make_capsule(window, handle, *part[2:])

    yield from window.click(*window.on_screen(handles[0].location))
    view.view_rotation, view.view_distance = Euler((1.3, 0, 0.9)).to_quaternion(), 8.5
    yield from window.until(lambda: not sw.addon.live.jobs.running)
    yield from window.screenshot("finished")
    feet = {(v.co.x > 0, v.co.y > 0) for v in obj.data.vertices if v.co.z < 0.3}
    assert len(feet) == 4
    assert len(obj.data.vertices) - len(obj.data.edges) + len(obj.data.polygons) == 2

    yield from window.click(*window.on_screen((0.7, -0.6, 2.3)))
    assert bpy.context.view_layer.objects.active == obj
    yield from window.click(*window.in_sidebar(0.6, EXPORT))
    yield from window.wait(1)
    yield from window.click(1218, 783)  # Game Engine
    yield from window.screenshot("export", area=window.window.screen.areas[0])
    yield from window.click(1325, 44)
    yield from window.until(lambda: os.path.exists("Metaballs.glb"), 20)
    assert os.path.getsize("Metaballs.glb") > 12 * len(obj.data.vertices)


def place_balls(window, obj):
    yield from window.click(*window.in_sidebar(0.5, EDIT))
    body, *others = sorted(obj.children, key=lambda each: -each.scale.x)
    for handle in others:
        yield from window.move(*window.on_screen(handle.location))
        yield from window.press("X")
    yield from window.move(*window.on_screen(body.location))
    window.event("LEFTMOUSE", "PRESS")
    yield
    yield from window.move(*window.on_screen((0, *PARTS[0][0])))
    window.event("LEFTMOUSE", "RELEASE")
    yield
    for place, mass, *_ in PARTS[1:]:
        yield from window.click(*window.on_screen((0, *place)))
        added = max(bpy.context.scene.objects, key=lambda each: each.shapewright_order)
        notches = round(math.log(mass / added.scale.x, 1.1))
        for _ in range(abs(notches)):
            window.event("WHEELUPMOUSE" if notches > 0 else "WHEELDOWNMOUSE", "PRESS", ctrl=True)
        yield
    yield from window.press("RET")
    found = sorted((*each.location[1:], each.scale.x, each.location.x) for each in obj.children)
    wanted = sorted((*place, mass, 0) for place, mass, *_ in PARTS)
    np.testing.assert_allclose(found, wanted, atol=0.03)


def make_capsule(window, handle, length, turn, taper, out):
    yield from window.click(*window.on_screen(handle.location))
    assert bpy.context.view_layer.objects.active == handle
    if turn:
        yield from window.press("R")
        yield from window.press("X")
        yield from window.type(str(turn % 360))
    yield from choose(window, SHAPE, "C")
    fields = {SIZE_Y: length, TAPER: taper, SOFTNESS: 0.6, COLOUR: [0.5, 0.25, 0.1, 1]}
    for down, value in (fields | ({LOCATION_X: out} if out else {})).items():
        yield from window.move(*window.in_sidebar(0.62, down))
        bpy.context.window_manager.clipboard = str(value)
        yield from window.press("V", ctrl=True)
    assert handle.shapewright_shape == "capsule"
    found = handle.delta_scale.y, handle.shapewright_taper, math.sin(handle.rotation_euler.x)
    np.testing.assert_allclose(found, (length, taper, math.sin(math.radians(turn))), atol=1e-4)


def choose(window, down, key):
    """From a menu in the sidebar, by an option's first letter."""
    yield from window.click(*window.in_sidebar(0.62, down))
    yield from window.press(key)
