"""A solid from flat tiles, some of them raised.

Every corner of a tile has up to three vertices: on the underside, on the floor and on top of the
walls. Upright faces join the levels one at a time, so no edge ends in the middle of another.
"""

from dataclasses import dataclass

import numpy as np

from ..mesh import Bools, Floats, Ints
from ..steps import Steps


@dataclass(frozen=True, eq=False)
class Solid:
    """`quads` holds the tiles in their own order, then the upright faces."""

    positions: Floats
    quads: Ints
    underside: Ints
    wall_sides: int


def raise_tiles(
    points: Floats, tiles: Ints, tile_edges: Ints, raised: Bools, floor: float, top: float
) -> Steps[Solid]:
    """`tiles` and `tile_edges` are (tiles, 4), anticlockwise, and cover a convex area.

    Raised tiles must not meet at a corner alone: that would pinch the solid.
    """
    count = len(points)
    edge_count = int(tile_edges.max()) + 1
    tops = tiles + np.where(raised, np.int32(count), np.int32(0))[:, None]
    yield 0.1
    foot, next_foot = _outline(tiles[raised], tile_edges[raised], edge_count)
    yield 0.3
    rim, next_rim = _outline(tiles, tile_edges, edge_count)
    yield 0.5
    under = 2 * count + np.arange(len(rim), dtype=np.int32)
    under_of = np.zeros(count, np.int32)
    under_of[rim] = under
    next_under = under_of[next_rim]
    quads = np.concatenate(
        [
            tops,
            np.stack([foot, next_foot, next_foot + count, foot + count], axis=1),
            np.stack([under, next_under, next_rim, rim], axis=1),
        ]
    )
    underside = np.stack([np.full_like(under, under[-1] + 1), next_under, under], axis=1)
    yield 0.7

    levels = [(points, floor), (points, top), (points[rim], 0), (points[rim].mean(axis=0)[None], 0)]
    positions = np.concatenate(
        [np.insert(flat.astype(np.float32), 2, height, axis=1) for flat, height in levels]
    )
    used = np.zeros(len(positions), bool)
    used[quads] = used[-1] = True
    yield 0.9
    renumbered = np.cumsum(used, dtype=np.int32) - np.int32(1)
    return Solid(positions[used], renumbered[quads], renumbered[underside], len(foot))


def _outline(tiles: Ints, tile_edges: Ints, edge_count: int) -> tuple[Ints, Ints]:
    """Both ends of each edge that only one of these tiles has, anticlockwise round them."""
    uses = np.bincount(tile_edges.ravel(), minlength=edge_count)
    corner = np.flatnonzero((uses == 1)[tile_edges])
    return tiles.take(corner), tiles.take(corner & ~3 | corner + 1 & 3)
