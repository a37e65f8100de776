"""Rings of cells round a middle one. A ring has twice the cells of the last when they fit."""

import math

import numpy as np

from ...geometry.polygons import Polygons
from .lattices import Keep
from .tiling import Tiling, outline_of, tiling_of, without_strays

WIDEST_CELL = 1.5  # along its inner wall
ROUND_ENOUGH = 96  # edges in a circle


def ring_counts(rings: int) -> list[int]:
    """The cells in each ring."""
    counts = [6]
    for radius in range(2, rings + 1):
        counts.append(counts[-1] * (2 if math.tau * radius / counts[-1] >= WIDEST_CELL else 1))
    return counts


def polar_tiling(rings: int, thickness: float, keep: Keep | None = None) -> Tiling:
    """Walls of this thickness decide only how finely the arcs are divided."""
    counts = ring_counts(rings)
    edges = [
        _edges_round(radius, count, thickness)
        for radius, count in enumerate([*counts, counts[-1]], start=1)
    ]
    points = np.concatenate([_circle(radius, count, 0) for radius, count in enumerate(edges, 1)])
    circle_starts = np.cumsum([0, *edges])

    blocks, centres = [np.arange(edges[0])[None]], [np.zeros((1, 3), np.float32)]
    for ring, count in enumerate(counts):
        inner, outer = (
            circle_starts[circle] + _arcs(count, edges[circle]) for circle in (ring, ring + 1)
        )
        # All of a cell can be seen from the middle of its outer arc, so a fan may start there.
        middle = outer.shape[1] // 2
        blocks.append(np.hstack([outer[:, middle:], inner[:, ::-1], outer[:, :middle]]))
        centres.append(_circle(ring + 1.5, count, 0.5))
    cells, middles = Polygons.joined(blocks), np.concatenate(centres)
    if keep is not None:
        kept = keep(middles[:, 0], middles[:, 1])
        (points, cells), middles = without_strays(points, cells.chosen(kept)), middles[kept]
    return tiling_of(*outline_of(points, cells, whole_walls=True), middles, is_convex=keep is None)


def _edges_round(radius: int, cells: int, thickness: float) -> int:
    """As many as look round, while each stays longer than the end of a wall that meets it."""
    wanted = -(-ROUND_ENOUGH // cells)
    limit = int(math.tau * radius / cells / max(0.8 * thickness, 0.1))
    return cells * max(min(wanted, limit), 1)


def _circle(radius: float, count: int, phase: float) -> np.ndarray:
    angles = (np.arange(count) + phase) * (math.tau / count)
    flat = radius * np.cos(angles), radius * np.sin(angles), np.zeros(count)
    return np.stack(flat, axis=1).round(5).astype(np.float32)


def _arcs(cells: int, edges: int) -> np.ndarray:
    """(cells, points) round a circle of so many edges, both ends of each arc included."""
    each = edges // cells
    return (np.arange(cells)[:, None] * each + np.arange(each + 1)) % edges
