"""Key a ball with the I key, render the animation from the window, then bake it."""

import os

import bpy
import numpy as np


def play(window, sw):
    scene = bpy.context.scene
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    obj = sw.add(sw.Metaballs(balls=[(0, 0, 0, 0.5), (1.5, 0, 0, 0.25)], cell_size=0.1))
    handle = next(each for each in obj.children if each.location.x)
    obj.select_set(False)
    handle.select_set(True)
    bpy.context.view_layer.objects.active = handle
    yield from window.move(*window.on_screen((0, 0, 3)))
    assert not scene.render.use_lock_interface
    for frame in (1, 2, 3):
        scene.frame_set(frame)
        handle.location.z = frame - 1
        yield from window.press("I")
    assert scene.render.use_lock_interface
    yield from window.screenshot("keyed")

    camera = scene.camera
    camera.location, camera.rotation_euler = (0.5, -12, 1), (np.pi / 2, 0, 0)
    camera.data.type, camera.data.ortho_scale = "ORTHO", 6
    scene.render.engine, scene.frame_end = "CYCLES", 3
    scene.render.resolution_x = scene.render.resolution_y = 24
    scene.render.film_transparent, scene.render.filepath = True, os.path.abspath("frame#")
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    bpy.context.preferences.view.render_display_type = "NONE"
    scene.render.use_motion_blur, scene.render.motion_blur_shutter = True, 0.1
    scene.frame_set(2)
    yield from window.invoke(bpy.ops.render.render, animation=True)
    yield from window.until(lambda: not bpy.app.is_job_running("RENDER"))
    yield from window.wait(0.2)
    for frame in (1, 2, 3):
        pixels = bpy.data.images.load(os.path.abspath(f"frame{frame}.png")).pixels
        alpha = np.reshape(pixels, (24, 24, 4))[..., 3]
        assert [alpha[row, 16] > 0.5 for row in (8, 12, 16)] == [frame == k for k in (1, 2, 3)]
    assert sw.settings(obj).balls[1][2] == 1
    assert len(obj.data.vertices) == len(sw.settings(obj).mesh().positions)

    scene.frame_end = 250
    yield from window.invoke(bpy.ops.shapewright.bake_handles)
    yield from window.press("ESC")
    assert (len(obj.modifiers), len(bpy.data.objects), scene.frame_current) == (0, 5, 2)
    scene.frame_end = 3
    yield from window.invoke(bpy.ops.shapewright.bake_handles)
    yield from window.until(lambda: not window.running_tools())
    yield from window.screenshot("baked")
    assert [each.show_render for each in obj.modifiers] == [True]
