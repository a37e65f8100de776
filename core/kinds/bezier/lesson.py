"""Labels on the control points, and a plot of their Bernstein weights beside the curve.

Both are flat, and are laid out in the axis plane that the control points lie nearest. Each turns
about its `PIVOT` to face a camera. Marks on the plot slide along its lines as t changes: `TRACK`
gives a mark's line, and `SLIDE` that line's shape.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.attribute_names import MATERIAL
from ...geometry.bezier import bernstein
from ...geometry.mesh import Attribute, Mesh
from ...geometry.topology import Faces, Grid
from .build import weights_of
from .settings import BezierSettings

TRACK, SLIDE, PIVOT = "track", "slide", "pivot"
STEPS = 64  # of each line
# Right, up, and towards the viewer, when seen from the front, the top and the right.
VIEWS = np.array(
    [[(1, 0, 0), (0, 0, 1), (0, -1, 0)], np.eye(3), [(0, 1, 0), (0, 0, 1), (1, 0, 0)]], float
)
AXES, CURSOR, FIRST_COLOUR = range(3)  # material slots
COLOURS = (  # for the control points, in turn
    (0.7, 0.08, 0.02),
    (0.6, 0.38, 0.01),
    (0.03, 0.42, 0.1),
    (0.03, 0.22, 0.8),
    (0.5, 0.05, 0.6),
    (0.02, 0.42, 0.46),
    (0.8, 0.15, 0.3),
)
LETTER_GAP, SUBSCRIPT = 0.07, 0.65

Glyphs = Callable[[str], tuple[Floats, Ints]]  # a character's (n, 2) corners, and its triangles


class Part(NamedTuple):
    points: Floats  # (n, 3), in the view
    triangles: Ints
    colour: int
    slide: Floats | None = None  # for a line: how far each vertex is from its start
    track: int = -1  # for a mark: the part that it slides along


def view_of(bezier: BezierSettings) -> Floats:
    """The one of `VIEWS` that the lesson faces."""
    return VIEWS[np.ptp(np.array(bezier.points) @ VIEWS[:, 2].T, axis=0).argmin()]


def lesson(bezier: BezierSettings, glyphs: Glyphs) -> Mesh:
    view = view_of(bezier)
    points = np.array(bezier.points) @ view.T
    extent = float(np.ptp(points, axis=0).max())
    size = extent / max(11, len(points))
    colours = [FIRST_COLOUR + index % len(COLOURS) for index in range(len(points))]
    parts: list[Part] = []
    pivots: list[Floats] = []
    if bezier.plot:
        corner = (
            points.max(axis=0)[0] + 0.3 * extent,
            points[:, 1].min() + size,
            points[:, 2].mean(),
        )
        parts += _plot(bezier, np.array(corner), 0.62 * extent, size, colours, glyphs)
        pivots += [np.add(corner, (0.31 * extent, 0, 0))] * len(parts)
    if bezier.labels:
        ends = np.isin(range(len(points)), (0, len(points) - 1))[:, None]
        places = points + _outwards(points) * (size + ends * bezier.radius)
        for index, (place, colour) in enumerate(zip(places, colours, strict=True)):
            parts += _text("P", str(index), place, size, colour, glyphs)
            pivots += [place] * (len(parts) - len(pivots))
    return _joined(parts, pivots, view)


def _outwards(points: Floats) -> Floats:
    """Away from the polygon's sides, and at its ends about level, so as to stay above a floor."""
    flat = points[:, 0] + 1j * points[:, 1]
    sides = np.exp(1j * np.angle(np.diff(flat)))
    bisectors = sides[:-1] - sides[1:]
    inner = np.where(np.abs(bisectors) > 1e-6, bisectors, 1j * sides[1:])
    outer = -1 if flat[0].real <= flat[-1].real else 1
    first, last = (
        onward if abs(onward.real) > 0.7 else side + 0.2j
        for onward, side in ((-sides[0], outer), (sides[-1], -outer))
    )
    angles = np.angle([first, *inner, last])
    return np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])


def _plot(
    bezier: BezierSettings,
    origin: Floats,
    side: float,
    size: float,
    colours: list[int],
    glyphs: Glyphs,
) -> list[Part]:
    t, weights = np.linspace(0, 1, STEPS + 1), weights_of(bezier)
    values = bernstein(len(colours) - 1, t) * (1 if weights is None else weights[:, None])
    values /= values.sum(axis=0)
    width, layer = size / 8, size / 200

    def at(x: Floats | float, y: Floats | float, depth: float = 0) -> Floats:
        return origin + np.stack(np.broadcast_arrays(x * side, y * side, depth * layer), axis=-1)

    # The lines come first, so that a mark's track is its line's number.
    parts = [
        _line(at(t, each, 2 + k / len(values)), width, colour)
        for k, (each, colour) in enumerate(zip(values, colours, strict=True))
    ]
    parts += [_line(at(t, 0), width / 2, AXES), _line(at(0, t, 1), width / 2, AXES)]
    parts.append(_line(at(0, t[::STEPS], 4), width / 2, CURSOR)._replace(track=len(values)))
    for k, (each, colour) in enumerate(zip(values, colours, strict=True)):
        parts.append(_disc(at(0, each[0], 5 + k / len(values)), 1.6 * width, colour, k))
        peak = at(t[each.argmax()], each.max()) + np.array([0, 0.55 * size, 0])
        parts += _text("B", str(k), peak, 0.7 * size, colour, glyphs)
    ticks = ("0", 0, 0, -0.3, -0.5), ("t", 0.5, 0, 0, -0.5), ("1", 1, 0, 0, -0.5)
    for text, x, y, right, up in (*ticks, ("1", 0, 1, -0.5, -0.1)):
        parts += _text(
            text, "", at(x, y) + size * np.array([right, up, 0]), 0.7 * size, AXES, glyphs
        )
    return parts


def _line(path: Floats, width: float, colour: int) -> Part:
    angles = np.arctan2(*np.gradient(path[:, :2], axis=0).T[::-1])
    aside = np.column_stack([-np.sin(angles), np.cos(angles), 0 * angles]) * (width / 2)
    quads = Grid(1, len(path) - 1).corner_verts().reshape(-1, 4)
    points = np.stack([path + aside, path - aside], axis=1).reshape(-1, 3)
    triangles = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Part(points, triangles, colour, np.repeat(path - path[0], 2, axis=0))


def _disc(centre: Floats, radius: float, colour: int, track: int) -> Part:
    angles, k = np.linspace(0, 2 * np.pi, 20, endpoint=False), np.arange(1, 19)
    rim = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return Part(centre + radius * rim, np.column_stack([0 * k, k, k + 1]), colour, track=track)


def _text(
    letter: str,
    subscript: str,
    centre: Floats,
    size: float,
    colour: int,
    glyphs: Glyphs,
) -> list[Part]:
    placed, right = [], 0.0
    for index, character in enumerate(letter + subscript):
        corners, triangles = glyphs(character)
        corners = corners * SUBSCRIPT - (0, 0.15) if index else corners
        corners = corners - (corners[:, 0].min() - right, 0.33)
        right = corners[:, 0].max() + LETTER_GAP
        placed.append((np.pad(corners, ((0, 0), (0, 1))), triangles))
    middle = ((right - LETTER_GAP) / 2, 0, 0)
    return [Part(centre + (each - middle) * size, faces, colour) for each, faces in placed]


def _joined(parts: list[Part], pivots: list[Floats], view: Floats) -> Mesh:
    counts = [len(part.points) for part in parts]
    starts = np.cumsum([0, *counts])
    triangles = [part.triangles + start for part, start in zip(parts, starts, strict=False)]
    slides = [0 * part.points if part.slide is None else part.slide for part in parts]
    layers = {
        TRACK: np.repeat([-1 if part.track < 0 else starts[part.track] for part in parts], counts),
        SLIDE: np.concatenate(slides) @ view,
        PIVOT: np.repeat(pivots, counts, axis=0) @ view,
    }
    slots = np.repeat([part.colour for part in parts], [len(each) for each in triangles])
    return Mesh(
        (np.concatenate([part.points for part in parts]) @ view).astype(np.float32),
        Faces(np.concatenate(triangles).astype(np.int32)),
        {name: Attribute.of("POINT", each.astype(np.float32)) for name, each in layers.items()}
        | {MATERIAL: Attribute.of("FACE", slots.astype(np.int32))},
        smooth=False,
    )
