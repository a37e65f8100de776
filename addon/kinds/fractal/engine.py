"""The Fast Fractal render engine, which marches on the graphics card."""

import itertools
from collections.abc import Callable, Generator
from contextlib import ExitStack
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ....core.errors import ShapewrightError
from ...live import events, main_thread
from ...ui.raymarch.gpu_raymarch import Size
from ...ui.raymarch.renderer import Pixels, Renderer
from . import frame, render_scene

NAME = "SHAPEWRIGHT_FRACTAL"
TILE = 512  # pixels a side: no draw lasts long enough for the system to reset the graphics card


class FractalEngine(bpy.types.RenderEngine):
    bl_idname = NAME
    bl_label = "Fast Fractal"
    bl_use_gpu_context = bpy.app.background  # a window lends its own: see `main_thread`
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
        except BaseException as error:
            # Blender would only print it, even Ctrl-C, and then keep the half-drawn picture.
            self.report({"ERROR"}, f"The render was stopped by {type(error).__name__}.")
            if not isinstance(error, KeyboardInterrupt):
                raise


def _render(engine: Any, depsgraph: Any) -> None:
    scene, size = depsgraph.scene_eval, (engine.resolution_x, engine.resolution_y)
    camera = engine.camera_override.evaluated_get(depsgraph)
    new_renderer = render_scene.read(depsgraph, camera, size)
    layer_name, samples = depsgraph.view_layer.name, scene.eevee.taa_render_samples
    engine.add_pass("Depth", 1, "Z", layer=layer_name)
    (left, right), (bottom, top) = _region(scene.render, size)
    tiles = [
        ((x, y), (min(TILE, right - x), min(TILE, top - y)))
        for y, x in itertools.product(range(bottom, top, TILE), range(left, right, TILE))
    ]
    total = samples * len(tiles)
    drawn = main_thread.iterate(_samples(new_renderer, tiles, samples), engine.test_break)
    for done, finished in enumerate(drawn, start=1):
        if finished:
            (x, y), tile = tiles[(done - 1) // samples]
            result = engine.begin_result(x - left, y - bottom, *tile, layer=layer_name)
            for name, values in zip(("Combined", "Depth"), finished, strict=True):
                result.layers[0].passes[name].rect.foreach_set(values.ravel())
            engine.end_result(result)
        engine.update_progress(done / total)
        engine.update_stats("", f"Sample {done}/{total}, {samples} to a tile")


def _samples(
    new_renderer: Callable[[], Renderer], tiles: list[tuple[Size, Size]], samples: int
) -> Generator[Pixels | None, None, None]:
    """All that touches the graphics card is made, used and freed in here."""
    renderer = new_renderer()
    for tile in tiles:
        yield from renderer.tile(*tile, samples)


def _region(render: Any, size: tuple[int, int]) -> list[tuple[int, int]]:
    """The pixels to render, across and up."""
    limits = (render.border_min_x, render.border_max_x), (render.border_min_y, render.border_max_y)
    pairs = zip(limits if render.use_border else ((0, 1), (0, 1)), size, strict=True)
    return [(int(low * side), int(high * side)) for (low, high), side in pairs]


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


class SHAPEWRIGHT_PT_fractal_world(bpy.types.Panel):
    bl_label = "Surface"
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "world"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.engine == NAME and context.world is not None

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, tree = True, context.world.node_tree
        shaders = render_scene.plain_shaders(tree.nodes if tree else ())
        for socket in (socket for each in shaders for socket in each.inputs[:2]):
            layout.prop(socket, "default_value", text=socket.name)
        if not shaders:
            layout.prop(context.world, "color")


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
    events.register_classes(
        cleanup, FractalEngine, SHAPEWRIGHT_PT_fractal_engine, SHAPEWRIGHT_PT_fractal_world
    )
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
