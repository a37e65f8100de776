"""The fast render in a window: a small trial, and a long render that is stopped."""

from importlib import import_module

import bpy
import numpy as np


def play(window, sw):
    main_thread = import_module(f"{sw.__name__}.addon.live.main_thread")
    scene, endings = bpy.context.scene, []
    bpy.context.preferences.system.viewport_aa = "OFF"
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    yield from window.invoke(bpy.ops.shapewright.add_fractal, preset="sponge")
    yield from window.press("NUMPAD_0", ctrl=True, alt=True)
    bpy.data.lights["Light"].type = "SUN"
    bpy.data.lights["Light"].energy = 4
    scene.render.engine, scene.render.resolution_percentage = "SHAPEWRIGHT_FRACTAL", 8
    scene.eevee.taa_render_samples = 2
    bpy.context.preferences.view.render_display_type = "AREA"
    bpy.app.handlers.render_complete.append(lambda *_: endings.append("complete"))
    bpy.app.handlers.render_cancel.append(lambda *_: endings.append("cancel"))
    area = window.area
    editor = next(each for each in window.window.screen.areas if each.type == "PROPERTIES")
    editor.spaces.active.context = "WORLD"
    yield from window.screenshot("world")

    def result():
        path = bpy.app.tempdir + "fast.png"
        bpy.data.images["Render Result"].save_render(path)
        return np.array(bpy.data.images.load(path).pixels[:])

    def is_over():
        return not bpy.app.is_job_running("RENDER")

    # A script renders in the main thread, and F12 in another.
    bpy.ops.render.render()
    scripted = result()
    assert scripted[::4].std() > 0.03
    yield from window.press("F12")
    yield from window.until(is_over)
    np.testing.assert_array_equal(result(), scripted)

    # The window must go on drawing, and hear a stop, during a render that would take hours.
    scene.render.resolution_percentage, scene.eevee.taa_render_samples = 40, 100_000
    yield from window.press("F12")
    yield from window.until(lambda: main_thread._jobs)
    yield from window.screenshot("progress", area)
    # Only a real Esc sets Blender's flag. The cross by the progress bar sets the same one.
    yield from window.click(805, 11)
    yield from window.until(lambda: is_over() and not main_thread._jobs, 30)
    assert endings == ["complete", "complete", "cancel"]
