"""The outlines that a piece can be turned to.

Each is a chain of Bézier arcs in (height, radius), both as fractions of the piece's own. An arc
starts where the last one ended, and its control points never go down, so that every height has
one radius.
"""

from functools import cache

import numpy as np

from ...arrays import Floats
from ...geometry.bezier import evaluate
from ...steps import finish
from .polylines import envelope
from .sections import factors
from .settings import MIN_RADIUS, LatheSettings

Arc = tuple[tuple[float, float], ...]

OUTLINES: dict[str, tuple[Arc, ...]] = {
    "blank": (((0, 1), (1, 1)),),
    "vase": (
        ((0, 0.56), (0.02, 0.6), (0.04, 0.52)),
        ((0.14, 0.66), (0.27, 1), (0.43, 1)),
        ((0.63, 1), (0.66, 0.36), (0.82, 0.36)),
        ((0.9, 0.36), (0.95, 0.5), (0.975, 0.6)),
        ((0.99, 0.64), (1, 0.59)),
    ),
    "goblet": (
        ((0, 0.82), (0.02, 0.82)),
        ((0.04, 0.4), (0.06, 0.13), (0.2, 0.12)),
        ((0.25, 0.12),),
        ((0.26, 0.26), (0.31, 0.26), (0.32, 0.12)),
        ((0.38, 0.1), (0.43, 0.12), (0.46, 0.26)),
        ((0.52, 0.8), (0.62, 0.96), (0.8, 0.96)),
        ((0.9, 0.96), (0.95, 0.97), (1, 1)),
    ),
    "bowl": (
        ((0, 0.42), (0.08, 0.41)),
        ((0.2, 0.76), (0.55, 0.97), (0.93, 1)),
        ((0.98, 1), (1, 0.985)),
    ),
    "pawn": (
        ((0, 0.97), (0.01, 1), (0.05, 1)),
        ((0.06, 0.92),),
        ((0.09, 1), (0.15, 0.96), (0.18, 0.7)),
        ((0.21, 0.7),),
        ((0.27, 0.42), (0.42, 0.3), (0.58, 0.28)),
        ((0.595, 0.56),),
        ((0.615, 0.62), (0.635, 0.54)),
        ((0.67, 0.26),),
        ((0.7, 0.46), (0.76, 0.6), (0.83, 0.6)),
        ((0.924, 0.6), (0.998, 0.36), (1, 0.05)),
    ),
    "top": (
        ((0, 0.02), (0.1, 0.12), (0.2, 0.5), (0.34, 0.92)),
        ((0.37, 1), (0.39, 1), (0.41, 1)),
        ((0.47, 1), (0.5, 0.7), (0.53, 0.36)),
        ((0.55, 0.13), (0.6, 0.11), (0.7, 0.11)),
        ((0.8, 0.11), (0.88, 0.15), (0.94, 0.15)),
        ((0.98, 0.15), (0.995, 0.1), (1, 0.04)),
    ),
}


@cache
def _points(template: str) -> Floats:
    t = np.linspace(0, 1, 257)
    pieces: list[Floats] = []
    start: Arc = ()
    for arc in OUTLINES[template]:
        pieces.append(finish(evaluate([(*point, 0) for point in start + arc], t)))
        start = arc[-1:]
    return np.concatenate(pieces)[:, :2]


def profile(lathe: LatheSettings) -> Floats:
    """The template's radius at each ring, in metres."""
    points = np.array(lathe.outline) if lathe.template == "curve" else _points(lathe.template)
    fractions = envelope(points[:-1], points[1:], lathe.rings) / points[:, 1].max()
    return (lathe.radius * np.clip(fractions, MIN_RADIUS, 1)).astype(np.float32)


def target(lathe: LatheSettings) -> Floats:
    """The template's (rings, segments) radii. Only a turned one is other than round."""
    radii = profile(lathe)[:, None] * factors(lathe, np.linspace(0, 1, lathe.rings))
    return np.maximum(radii, np.float32(MIN_RADIUS * lathe.radius))


def uncut(lathe: LatheSettings) -> Floats:
    """The radii before any stroke."""
    shape = lathe.rings, lathe.segments
    return target(lathe) if lathe.turned else np.full(shape, lathe.radius, np.float32)
