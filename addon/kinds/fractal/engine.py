"""The Fast Fractal render engine, which marches on the graphics card."""

import itertools
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ....core.errors import ShapewrightError
from ...live import events
from . import frame, render_scene

NAME = "SHAPEWRIGHT_FRACTAL"
TILE = 512  # pixels a side: no draw lasts long enough for the system to reset the graphics card
# Blender 4 has a graphics context only once it has rendered.
PROBE = """
import os, bpy, gpu
if hasattr(gpu, "init"):
    gpu.init()
else:
    render = bpy.context.scene.render
    render.engine, render.resolution_percentage = "BLENDER_WORKBENCH", 1
    bpy.ops.render.render()
os._exit(0 if gpu.platform.renderer_get() else 1)
"""


class FractalEngine(bpy.types.RenderEngine):
    bl_idname = NAME
    bl_label = "Fast Fractal"
    bl_use_gpu_context = True
    bl_use_eevee_viewport = True
    bl_use_postprocess = True
    bl_use_shading_nodes_custom = False

    def update_render_passes(self, scene: Any = None, renderlayer: Any = None) -> None:
        self.register_pass(scene, renderlayer, "Combined", 4, "RGBA", "COLOR")
        self.register_pass(scene, renderlayer, "Depth", 1, "Z", "VALUE")

    def render(self, depsgraph: Any) -> None:
        try:
            _render(self, depsgraph)
        except ShapewrightError as error:
            self.report({"ERROR"}, str(error))


def _render(engine: Any, depsgraph: Any) -> None:
    scene, size = depsgraph.scene_eval, (engine.resolution_x, engine.resolution_y)
    camera = engine.camera_override.evaluated_get(depsgraph)
    renderer = render_scene.renderer(
        depsgraph, camera, size, lambda text: engine.report({"WARNING"}, text)
    )
    layer_name, samples = depsgraph.view_layer.name, scene.eevee.taa_render_samples
    engine.add_pass("Depth", 1, "Z", layer=layer_name)
    (left, right), (bottom, top) = _region(scene.render, size)
    corners = list(itertools.product(range(bottom, top, TILE), range(left, right, TILE)))
    for index, (y, x) in enumerate(corners):
        tile = min(TILE, right - x), min(TILE, top - y)
        for done, (colours, depths) in enumerate(renderer.tile((x, y), tile, samples), start=1):
            engine.update_progress((index + done / samples) / len(corners))
            if engine.test_break():
                return
            if done == samples:
                result = engine.begin_result(x - left, y - bottom, *tile, layer=layer_name)
                passes = result.layers[0].passes
                passes["Combined"].rect.foreach_set(colours.ravel())
                passes["Depth"].rect.foreach_set(depths.ravel())
                engine.end_result(result)


def _region(render: Any, size: tuple[int, int]) -> list[tuple[int, int]]:
    """The pixels to render, across and up."""
    limits = (render.border_min_x, render.border_max_x), (render.border_min_y, render.border_max_y)
    pairs = zip(limits if render.use_border else ((0, 1), (0, 1)), size, strict=True)
    return [(int(low * side), int(high * side)) for (low, high), side in pairs]


@cache
def has_graphics() -> bool:
    """Without a graphics driver Blender exits rather than raise, so another process tries first."""
    if not bpy.app.background:
        return True
    blender = [bpy.app.binary_path, "-b", "--factory-startup", "--python-exit-code", "1"]
    command = [*blender, "--python-expr"] if bpy.app.binary_path else [sys.executable, "-c"]
    try:
        return not subprocess.run([*command, PROBE], capture_output=True, timeout=60).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False


class SHAPEWRIGHT_PT_fractal_engine(bpy.types.Panel):
    bl_label = "Sampling"
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "render"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.engine == NAME

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split = True
        layout.prop(context.scene.eevee, "taa_render_samples", text="Samples")
        layout.prop(context.scene.render, "film_transparent")


@persistent
def _before_render(scene: Any, *_: Any) -> None:
    """This engine has no use for the proxy's screen, which takes long to make."""
    if scene.render.engine == NAME:
        scene[frame.NO_SCREEN] = True
    else:
        _after_render(scene)


@persistent
def _after_render(scene: Any, *_: Any) -> None:
    scene.pop(frame.NO_SCREEN, None)


def register(cleanup: ExitStack) -> None:
    events.register_classes(cleanup, FractalEngine, SHAPEWRIGHT_PT_fractal_engine)
    events.listen(
        cleanup,
        render_init=_before_render,
        render_complete=_after_render,
        render_cancel=_after_render,
    )
    # Blender's own panels for output, cameras and lamps show only for the engines that they list.
    for panel in (getattr(bpy.types, name) for name in dir(bpy.types) if "_PT_" in name):
        if "BLENDER_RENDER" in (engines := getattr(panel, "COMPAT_ENGINES", set())):
            engines.add(NAME)
            cleanup.callback(engines.discard, NAME)
