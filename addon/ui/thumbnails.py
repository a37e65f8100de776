"""The presets' pictures. Those that are built in come from `make docs`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews
import gpu
import numpy as np
from mathutils import Matrix

SIZE = 160  # pixels
BUILT_IN = Path(__file__).with_name("presets")

_loaded: list[Any] = []  # the one collection, while we are registered


def built_in(kind: str, preset: str) -> Path:
    return BUILT_IN / f"{kind}-{preset}.jpg"


def icon(path: Path, otherwise: str) -> int | str:
    if not path.is_file():
        return otherwise
    (previews,), key = _loaded, f"{path} {path.stat().st_mtime_ns}"
    if key not in previews:
        previews.load(key, str(path), "IMAGE")
    return previews[key].icon_id


def capture(context: Any, path: Path) -> None:
    """Save the middle square of a viewport."""
    space = context.area.spaces.active
    region = next(each for each in context.area.regions if each.type == "WINDOW")
    side = min(region.width, region.height)
    squared = Matrix.Diagonal((region.width / side, region.height / side, 1, 1))
    view = space.region_3d
    screen = gpu.types.GPUOffScreen(SIZE, SIZE)
    with ExitStack() as cleanup:
        cleanup.callback(screen.free)
        cleanup.callback(setattr, space.overlay, "show_overlays", space.overlay.show_overlays)
        space.overlay.show_overlays = False
        screen.draw_view3d(
            context.scene,
            context.view_layer,
            space,
            region,
            view.view_matrix,
            squared @ view.window_matrix,
            do_color_management=True,
        )
        pixels: Any = screen.texture_color.read()
        pixels.dimensions = SIZE * SIZE * 4
        image: Any = bpy.data.images.new("Thumbnail", SIZE, SIZE)
        cleanup.callback(bpy.data.images.remove, image)
        image.pixels.foreach_set(np.array(pixels, np.float32) / 255)
        image.save(filepath=str(path))


def register(cleanup: ExitStack) -> None:
    _loaded.append(bpy.utils.previews.new())
    cleanup.callback(lambda: bpy.utils.previews.remove(_loaded.pop()))
