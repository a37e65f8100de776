"""In Rendered shading, the faces that the material is drawn on come to lie on the surface."""

from importlib import import_module

import bpy
import numpy as np


def play(window, sw):
    frame = import_module(f"{sw.__name__}.addon.kinds.fractal.frame")
    scene, space = bpy.context.scene, window.area.spaces.active
    sponge = sw.add(sw.Fractal(formula="menger", levels=1, size=5, steps=16, glow=0))
    bpy.data.objects["Cube"].scale = (0.3, 3.5, 0.3)

    def mesh():
        return sponge.evaluated_get(bpy.context.evaluated_depsgraph_get()).data

    bpy.context.preferences.system.viewport_aa = "OFF"
    scene.render.engine, scene.render.preview_pixel_size = "CYCLES", "4"
    scene.cycles.preview_samples, space.shading.use_scene_world_render = 1, False
    frame.VIEW_FACES, space.shading.type = 20_000, "RENDERED"
    yield from window.until(lambda: frame.VIEW in scene)
    yield from window.wait(4)
    data = mesh()
    is_screen = data.attributes["fractal_screen"].data
    points = [data.vertices[k].co[:] for k, each in enumerate(is_screen[:30_000]) if each.value]
    assert np.mean(np.abs(sw.settings(sponge).distance(points)) < 5e-3) > 0.7
    yield from window.screenshot("bar")

    space.shading.type = "SOLID"
    yield from window.until(lambda: frame.VIEW not in scene)
    assert len(mesh().vertices) == 8
