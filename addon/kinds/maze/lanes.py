"""What the Solve tool draws on the screen: a card for each solver, the legend, a race's lanes."""

from typing import Any

import blf
import numpy as np
from mathutils import Matrix

from ....core.arrays import Floats
from ....core.colour import to_srgb
from ....core.geometry.vectors import transformed
from ....core.kinds.maze.playback import Playback, SearchResult
from ....core.kinds.maze.timeline import COLOURS
from ...ui import overlay

LEGEND = {
    "Current": (1.0, 1.0, 1.0),
    "Frontier": COLOURS["Frontier"],
    "Visited": COLOURS["Visited"],
    "Backed out of": COLOURS["Abandoned"],
    "Route": COLOURS["Route"],
}
# In pixels, at an interface scale of 1.
CARD_HEIGHT, LEGEND_HEIGHT, GUTTER, NUMBER_SIZE, MIN_NUMBERED = 190, 50, 24, 10, 22
PLATE = (0.07, 0.07, 0.08, 0.9)


def projection(points: Floats, turn: Any, lane: int, region: Any) -> Matrix:
    """An orthographic view of the points, turned so, that fills the left or the right lane."""
    left, bottom, right, top = overlay.clear_space()
    scale = overlay.scale()
    bottom, top = bottom + LEGEND_HEIGHT * scale, top - CARD_HEIGHT * scale
    room = np.maximum([(right - left) / 2 - GUTTER * scale, top - bottom], 1)
    centre = np.array([left + (right - left) * (0.25 + lane / 2), (bottom + top) / 2])
    turned = points @ np.array(turn).T
    middle, size = (turned.min(axis=0) + turned.max(axis=0)) / 2, np.ptp(turned, axis=0)
    halves = np.array([region.width, region.height]) / 2
    stretch = (room / np.maximum(size[:2], 1e-9)).min() / halves
    return (
        Matrix.Translation([*(centre / halves - 1), 0])
        @ Matrix.Diagonal([*stretch, -1 / size.max(), 1])
        @ Matrix.Translation((-middle).tolist())
        @ turn.to_4x4()
    )


def numbers(playback: Playback, result: SearchResult, view: Matrix, region: Any) -> None:
    """On the cells that the queue or stack holds, where they are large enough to take them."""
    if (plan := playback.plan) is None or plan.tiling.is_curved:
        return
    halves = np.array([region.width, region.height]) / 2
    if (
        np.hypot(*np.array(view)[0, :2]) * halves[0] * plan.cell_size
        < MIN_NUMBERED * overlay.scale()
    ):
        return
    cells = playback.waiting(result)
    places = (transformed(playback.middles(cells), np.array(view))[:, :2] + 1) * halves
    blf.size(0, NUMBER_SIZE * overlay.scale())
    blf.color(0, 0, 0, 0, 1)
    for cell, (x, y) in zip(cells.tolist(), places.tolist(), strict=True):
        width, height = blf.dimensions(0, str(cell))
        blf.position(0, x - width / 2, y - height / 2, 0)
        blf.draw(0, str(cell))


def legend() -> None:
    left, bottom, right, _ = overlay.clear_space()
    unit = overlay.TEXT_SIZE * overlay.scale()
    blf.size(0, unit)
    widths = [blf.dimensions(0, name)[0] + 2.7 * unit for name in LEGEND]
    x = (left + right - sum(widths)) / 2 + unit / 2
    overlay.rectangle(x - unit, bottom, x + sum(widths) - unit / 4, bottom + 2.4 * unit, PLATE)
    for (name, colour), width in zip(LEGEND.items(), widths, strict=True):
        swatch = (*to_srgb(np.array(colour)), 1)
        overlay.rectangle(x, bottom + 0.7 * unit, x + unit, bottom + 1.7 * unit, swatch)
        blf.color(0, 0.92, 0.92, 0.92, 1)
        blf.position(0, x + 1.4 * unit, bottom + 0.85 * unit, 0)
        blf.draw(0, name)
        x += width
