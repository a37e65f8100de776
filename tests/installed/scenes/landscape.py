"""Add a landscape, look at it, and fly through it."""

import time

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree


def eye(window):
    view = window.region().data
    return view.view_location + view.view_rotation @ Vector((0, 0, view.view_distance))


def play(window, sw):
    scene, space, view = bpy.context.scene, window.area.spaces.active, window.region().data
    with window.in_view():
        bpy.ops.shapewright.add_landscape("INVOKE_DEFAULT", True)
    land, sea, sky = (bpy.data.objects[name] for name in ("Terrain", "Water", "Sky"))
    assert (space.shading.type, view.view_perspective) == ("MATERIAL", "CAMERA")
    assert space.shading.use_scene_world
    assert space.shading.use_scene_lights
    # Without a graphics card, only Solid shading and a light mesh draw fast enough to steer in.
    space.shading.type = "SOLID"
    sw.update(sea, resolution=17)
    sw.update(land, resolution=65, erosion=0, sea_level=sea.location.z - 10)
    yield from window.until(lambda: sea.location.z == sw.settings(land).sea_level)
    sw.update(sky, speed=600)
    bpy.ops.ed.undo_push()
    ground = BVHTree.FromObject(land, bpy.context.evaluated_depsgraph_get())

    def assert_clear(place, frame):
        assert ground.ray_cast(place, (0, 0, -1))[0] is not None
        assert ground.find_nearest(place)[3] > 1
        waves = sw.settings(sea).surface(frame, sky=sw.settings(sky))
        assert place.z > sea.location.z + waves.heights([place[:2]])[0] + 1

    def state():
        return view.view_perspective, eye(window), space.lens, space.clip_start, scene.frame_float

    before, camera = state(), scene.camera
    camera_before = camera.matrix_world.copy()
    yield from window.invoke(bpy.ops.shapewright.fly)
    start, heading = eye(window), view.view_rotation.to_euler()
    yield from window.move(window.x + 60, window.y - 200)
    yield from window.until(lambda: view.view_rotation.to_euler().x < heading.x - 0.5)
    window.event("W", "PRESS")
    window.event("LEFT_SHIFT", "PRESS", shift=True)
    end = scene.frame_current + 36
    for _ in window.until(lambda: scene.frame_current > end):
        assert_clear(eye(window), scene.frame_float)
        yield
    assert (eye(window) - start).length > 100
    yield from window.press("ESC")
    assert (state(), camera.matrix_world) == (before, camera_before)
    assert not window.running_tools()

    bpy.context.preferences.addons[sw.__name__].preferences.fly_forward = "UP_ARROW"
    yield from window.invoke(bpy.ops.shapewright.fly)
    yield from window.press("R")
    window.event("UP_ARROW", "PRESS")
    window.event("Q", "PRESS")
    window.event("LEFT_SHIFT", "PRESS", shift=True)
    yield from window.until(lambda: scene.frame_current > 36)
    yield from window.screenshot("flying")
    yield from window.press("RET")
    flight = scene.camera
    assert (flight.name, view.view_perspective, space.camera) == ("Flight", "CAMERA", flight)
    first, last = map(round, flight.animation_data.action.frame_range)
    places = []
    for frame in range(first, last + 1):
        scene.frame_set(frame)
        assert_clear(flight.location, frame)
        places.append(flight.location[:])
    assert np.ptp(places, axis=0).max() > 100
    with window.in_view():
        bpy.ops.ed.undo()
    assert "Flight" not in bpy.data.objects

    # With nothing to hit, Enter leaves the camera that was looked through where it has flown to.
    bpy.data.batch_remove([each for each in bpy.data.objects if each.type == "MESH"])
    camera = bpy.context.scene.camera
    start, bpy.context.scene.shapewright_flight.frame_cap = camera.location.copy(), 2
    yield from window.invoke(bpy.ops.shapewright.fly)
    window.event("E", "PRESS")
    frames, began = set(), time.perf_counter()
    for _ in window.until(lambda: len(frames) == 4):
        frames.add(bpy.context.scene.frame_float)
        yield
    assert time.perf_counter() - began > 0.9
    yield from window.press("LEFTMOUSE")
    assert camera.location.z > start.z + 1
    assert (camera.location - start).xy.length < 0.01
