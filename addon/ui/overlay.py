"""Drawing over the viewport, in ways that every graphics back end supports.

Points are (n, 3) in the space of the draw handler. A colour is one RGBA or one for each point.
"""

from collections.abc import Sequence
from typing import Any

import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from numpy.typing import ArrayLike

from ..bpy_types import context

TEXT_SIZE, MARGIN = 13, 18  # pixels, at an interface scale of 1


def scale() -> float:
    return context().preferences.system.ui_scale or 1


def theme() -> Any:
    return context().preferences.themes[0].view_3d


def lines(ends: ArrayLike, colour: ArrayLike, width: float = 2, on_top: bool = True) -> None:
    """Each two points make one line."""
    shader = gpu.shader.from_builtin("POLYLINE_SMOOTH_COLOR")
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * scale())
    _draw(shader, "LINES", ends, colour, on_top)


def triangles(corners: ArrayLike, colour: ArrayLike, on_top: bool = True) -> None:
    _draw(gpu.shader.from_builtin("SMOOTH_COLOR"), "TRIS", corners, colour, on_top)


def _draw(shader: Any, shape: Any, points: ArrayLike, colour: ArrayLike, on_top: bool) -> None:
    positions = np.ascontiguousarray(points, np.float32).reshape(-1, 3)
    if not len(positions):
        return
    colours = np.broadcast_to(np.asarray(colour, np.float32), (len(positions), 4)).copy()
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("NONE" if on_top else "LESS_EQUAL")
    content: Any = {"pos": positions, "color": colours}
    batch_for_shader(shader, shape, content).draw(shader)
    gpu.state.blend_set("NONE")
    gpu.state.depth_test_set("NONE")


def rectangle(left: float, bottom: float, right: float, top: float, colour: ArrayLike) -> None:
    corners = np.array([(left, bottom, 0), (right, bottom, 0), (right, top, 0), (left, top, 0)])
    triangles(corners[[0, 1, 2, 0, 2, 3]], colour)


def card(rows: Sequence[str], across: float = 0.5, up: float = 0, size: float = TEXT_SIZE) -> None:
    """Text on a plate in the tooltips' colours. `across` and `up` place it, from 0 to 1."""
    colours: Any = context().preferences.themes[0].user_interface.wcol_tooltip
    blf.size(0, size * scale())
    line, pad = 1.5 * size * scale(), 0.7 * size * scale()
    width = max(blf.dimensions(0, row)[0] for row in rows) + 2 * pad
    height = len(rows) * line + pad
    left, bottom, right, top = clear_space()
    x, y = left + (right - left - width) * across, bottom + (top - bottom - height) * up
    rectangle(x, y, x + width, y + height, (*colours.inner[:3], 0.82))
    red, green, blue = colours.text[:3]
    blf.color(0, red, green, blue, 1)
    for index, row in enumerate(reversed(rows)):
        blf.position(0, x + pad, y + pad / 2 + (index + 0.27) * line, 0)
        blf.draw(0, row)


def clear_space() -> tuple[float, float, float, float]:
    """The left, bottom, right and top of the view that no toolbar, sidebar or header covers."""
    region, margin = context().region, MARGIN * scale()
    covered = {"LEFT": 0, "BOTTOM": 0, "RIGHT": 0, "TOP": 0}
    if context().preferences.system.use_region_overlap:
        for each in context().area.regions:
            if each.alignment in covered and each.type != "HUD":
                is_side = each.alignment in ("LEFT", "RIGHT")
                covered[each.alignment] += each.width if is_side else each.height
    left, bottom, right, top = (side + margin for side in covered.values())
    return left, bottom, region.width - right, region.height - top
