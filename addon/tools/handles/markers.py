"""Blender draws all empties alike. So the active object's handles get dots in their own colours,
and a chain of them its polygon."""

from typing import Any

import numpy as np

from ....core.arrays import Floats
from ....core.colour import to_srgb
from ...bpy_types import Object
from ...live.handles import handle_index, poses
from ...live.handles.rows import NEGATIVE
from ...ui import overlay

DOT = 5.5  # pixels
MAX_LOOKED_AT = 200  # of more handles than this, the first says whether all are hidden
WHITE, DARK = (1, 1, 1, 1), (0.02, 0.02, 0.02, 1)
FIRST, LAST = (0.2, 0.9, 0.3), (1, 0.25, 0.15)


def on_screen(members: handle_index.HandleSet, region: Any) -> Floats:
    """(handles, 2) pixels; NaN for one that is hidden or behind the view."""
    world = poses.column(members, "matrix_world", (4, 4))[:, :, 3]
    x, y, _, w = np.array(region.data.perspective_matrix) @ world.T
    handles = members.handles if len(world) <= MAX_LOOKED_AT else members.handles[:1]
    w = np.where((w > 1e-9) & np.array([each.visible_get() for each in handles], bool), w, np.nan)
    return np.stack([(x / w + 1) * region.width / 2, (y / w + 1) * region.height / 2], axis=1)


def draw(obj: Object, region: Any) -> None:
    own, members = handle_index.handle_adapter(obj), handle_index.of(obj)
    if own is None or not members.handles:
        return
    points = on_screen(members, region)
    colours = np.ones((len(points), 4))
    rims = np.tile(DARK, (len(points), 1))
    if own.is_chain:
        colours[0, :3], colours[-1, :3] = FIRST, LAST
        sides = np.stack([points[:-1], points[1:]], axis=1)
        lines(sides[np.isfinite(sides).all(axis=(1, 2))], (1, 1, 1, 0.45))
    else:
        negative = poses.column(members, NEGATIVE, (), bool)
        colours[:, :3] = to_srgb(poses.column(members, "color", (4,))[:, :3])
        colours[negative], rims[negative] = (0, 0, 0, 1), WHITE
    size = DOT if len(points) <= MAX_LOOKED_AT else DOT / 2
    dots(points, size + 1.5, rims)
    dots(points, size, colours)


def lines(ends: Floats, colour: Any) -> None:
    overlay.lines(np.pad(ends.reshape(-1, 2), ((0, 0), (0, 1))), colour, width=1.5)


def dots(points: Floats, radius: float, colours: Any) -> None:
    shown = np.isfinite(points[:, 0])
    sides = 16 if len(points) <= MAX_LOOKED_AT else 6
    rim = np.exp(2j * np.pi * np.arange(sides + 1) / sides) * radius * overlay.scale()
    fan = np.stack([np.zeros(sides), rim[:-1], rim[1:]], axis=1).ravel()
    corners = (points[shown] @ [1, 1j])[:, None] + fan
    tints = np.repeat(np.broadcast_to(colours, (len(points), 4))[shown], len(fan), axis=0)
    overlay.triangles(np.stack([corners.real, corners.imag, 0 * corners.real], axis=-1), tints)
