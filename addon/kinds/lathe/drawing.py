"""What the carving tool draws. In the scene, X runs out from the axis and Z up it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gpu
import numpy as np
from numpy.typing import ArrayLike

from ....core.arrays import Floats
from ....core.clock import duration_text
from ....core.kinds.lathe.blades import edge_shape
from ....core.kinds.lathe.carving import Carving
from ....core.kinds.lathe.effects import Chips
from ....core.kinds.lathe.settings import LatheSettings
from ....core.kinds.lathe.strokes import TOOLS
from ...ui import overlay
from .gauge import Gauge
from .results import Score

# Blue and red, which people with the common kinds of colour blindness tell apart.
LEFT, LOST, LINE = (0, 0.68, 1, 0.4), (1, 0.1, 0.08, 0.6), (1, 1, 1, 0.9)
STEEL, BRASS, HANDLE, GRIT = (
    (0.85, 0.88, 0.92),
    (0.9, 0.7, 0.3),
    (0.5, 0.2, 0.12),
    (0.85, 0.7, 0.45),
)
# (distance along, half width), as fractions of the piece's size.
FERRULE = ((0, 0.02), (0.035, 0.022))
GRIP = ((0.035, 0.024), (0.06, 0.032), (0.1, 0.027), (0.2, 0.036), (0.25, 0.033), (0.27, 0.018))
SHANK = 0.2
JAWS = 24


def size(lathe: LatheSettings) -> float:
    return max(lathe.length, 2 * lathe.radius)


@contextmanager
def within(matrix: Any) -> Iterator[None]:
    pushed: Any = gpu.matrix.push_pop()
    with pushed:
        gpu.matrix.multiply_matrix(matrix)
        yield


def _points(x: ArrayLike, z: ArrayLike) -> Floats:
    return np.stack(np.broadcast_arrays(x, 0, z), axis=-1)


def _strip(one: Floats, other: Floats) -> Floats:
    """The corners of triangles that fill the gap between two rows of points, or of colours."""
    corners = one[:-1], other[:-1], other[1:], one[:-1], other[1:], one[1:]
    return np.stack(corners, axis=1).reshape(-1, one.shape[-1])


def _both_sides(points: Floats) -> Floats:
    return np.concatenate([points, points * (-1, 1, 1)])


def goal(carving: Carving) -> None:
    if carving.goal is None or carving.piece.lathe.turned:
        return
    goal, heights = carving.goal, carving.piece.heights
    outline = _points(goal.profile, heights)
    for offsets, colour in ((goal.left, LEFT), (-goal.lost, LOST)):
        band = _strip(outline, _points(goal.profile + offsets, heights))
        overlay.triangles(_both_sides(band), colour)
    overlay.lines(_both_sides(np.repeat(outline, 2, axis=0)[1:-1]), LINE, width=1.5)


def faceplate(lathe: LatheSettings) -> None:
    """A notched disc under the piece, which shows the spin where a smooth piece cannot."""
    rim = 1.12 * lathe.radius * np.exp(np.linspace(0, 2j * np.pi, 2 * JAWS + 1))
    top = np.stack([rim.real, rim.imag, np.zeros(len(rim))], axis=1) - (0, 0, size(lathe) / 500)
    bottom = top - (0, 0, 0.035 * size(lathe))
    shades = np.where(np.arange(2 * JAWS) % (2 * JAWS // 3) < 2, 0.75, 0.36)
    corners = [_strip(top, bottom), _strip(top, top * (0, 0, 1))]
    greys = np.repeat(np.concatenate([shades, 0.8 * shades]), 6)
    colours = np.column_stack([greys, greys, greys * 1.06, np.ones_like(greys)])
    gpu.state.depth_mask_set(True)
    overlay.triangles(np.concatenate(corners), colours, on_top=False)
    gpu.state.depth_mask_set(False)


def knife(carving: Carving) -> None:
    blade, scale, (height, radius) = carving.blade, size(carving.lathe), carving.tip
    half = blade.half_width / blade.rings_per_metre
    across = half * np.sin(np.linspace(0, np.pi / 2, 9))
    if carving.choices.tool == "sand":
        _turned([(0, half), (0.008 * scale, half)], GRIT, height, radius)
        edge = [(0.008 * scale, half), (0.04 * scale, half), (0.04 * scale, 0.012 * scale)]
    else:
        edge = list(zip(edge_shape(carving.choices.tool, across, half), across, strict=True))
    neck = max(SHANK * scale, edge[-1][0] + 0.08 * scale)
    shank = [(neck - 0.05 * scale, edge[-1][1]), (neck, min(edge[-1][1], 0.014 * scale))]
    _turned([*edge, *shank], STEEL, height, radius)
    for outline, colour in ((FERRULE, BRASS), (GRIP, HANDLE)):
        _turned(np.array(outline) * scale, colour, height, radius + neck)


def _turned(outline: Any, colour: tuple[float, ...], height: float, start: float) -> None:
    """A part of the knife, from (distance along, half width) rows, shaded as if it were round."""
    along, half = np.array(outline).T
    shades = ((1, 0.8), (0.4, 1.15), (-0.3, 0.85), (-1, 0.45))  # by the fraction of the half width
    rows = np.array([_points(start + along, height + fraction * half) for fraction, _ in shades])
    tints = np.array([[(*np.multiply(colour, shade), 1)] * len(along) for _, shade in shades])
    corners, colours = (np.concatenate(list(map(_strip, a[:-1], a[1:]))) for a in (rows, tints))
    overlay.triangles(corners, colours)


def chips(flying: Chips) -> None:
    overlay.triangles(*flying.triangles())


def cards(carving: Carving, best: Score | None, gauge: Gauge) -> None:
    choices, blade = carving.choices, carving.blade
    # Cuts into a turned piece are decoration, not mistakes.
    scored = None if carving.piece.lathe.turned else carving.goal
    if scored:
        score = f"Match {scored.match:.1%}   {duration_text(carving.seconds)}"
        overlay.card([score], up=1, size=22)
    width = 2 * blade.half_width / blade.rings_per_metre
    label = next(tool.label for tool in TOOLS if tool.name == choices.tool)
    switches = {
        "Round cuts": choices.round_cuts,
        "Guard": choices.guard and carving.goal,
        "Mute": choices.mute,
    }
    lines = [
        f"{label}, {gauge.text(width * gauge.scale.height)} wide",
        f"{choices.spin:.2g} turns a second",
    ]
    lines += [name for name, is_on in switches.items() if is_on]
    overlay.card(lines, across=0, up=1)
    if scored:
        legend = ["Blue: left to remove", "Red: cut too deep"]
        overlay.card(legend + [f"Best: {best}"] * (best is not None), across=1, up=1)
    if carving.is_full:
        overlay.card(
            ["This piece holds no more strokes.", "Undo some, or keep it and lower its detail."],
            up=0.5,
            size=16,
        )
    if not carving.strokes and not carving.is_cutting:
        overlay.card(["Move to slide the knife. Press to cut, or with Shift to trace"], across=0)
    overlay.card(gauge.lines(carving), across=1, size=16)
