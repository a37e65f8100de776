"""The true outline in the plane: marching squares that fill it, and walls that raise it."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...fields.isosurface import BLOCK, FARTHEST_CELL, blocks_where, crossing
from ...steps import Steps, chunks, stage
from .field import BallField

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
# A cell's eight places, anticlockwise: each corner, then the side that follows it. Each is a
# corner of SQUARE and 0 for the corner itself, 1 for its side along X or 2 for that along Y.
PLACES = np.array([(0, 0), (0, 1), (1, 0), (1, 2), (2, 0), (3, 1), (3, 0), (0, 2)])
ROW = 2 * FARTHEST_CELL


def filled(field: BallField, cell: float) -> Steps[tuple[Floats, list[Ints], Ints]]:
    """(vertices, 3) positions, faces in blocks of one size, and (segments, 2) of the outline,
    which have the inside on their left."""

    def may_be_inside(centres: Floats, half_side: float) -> Bools:
        return field.extremes(np.pad(centres, ((0, 0), (0, 1))), half_side)[1] >= 1

    low, high = field.bounds()
    search = blocks_where(may_be_inside, low[:2], high[:2], cell, field.batch)
    blocks = yield from stage(search, 0, 0.2)
    faces: dict[int, list[Ints]] = {size: [np.empty((0, size), np.int64)] for size in range(2, 7)}
    keys: list[Ints] = [np.empty(0, np.int64)]
    points: list[Floats] = [np.empty((0, 2))]
    for part in chunks(len(blocks), field.flat_batch):
        cells, values = _cells_inside(field, blocks[part], cell)
        own_keys, own_points = _own_vertices(cells, values)
        keys.append(own_keys)
        points.append(own_points)
        for polygons in _polygons(cells, values < 0):
            faces[polygons.shape[1]].append(polygons)
        yield 0.2 + 0.6 * part.stop / len(blocks)

    order = np.argsort(np.concatenate(keys))
    known = np.concatenate(keys)[order]
    positions = np.pad(np.concatenate(points)[order] * cell, ((0, 0), (0, 1))).astype(np.float32)
    yield 0.9
    numbered: list[Ints] = [np.searchsorted(known, np.concatenate(each)) for each in faces.values()]
    return positions, numbered[1:], numbered[0]


def _cells_inside(field: BallField, blocks: Ints, cell: float) -> tuple[Ints, Floats]:
    """The lowest corner of each cell that is at least partly inside, and its (4,) values."""
    x, y = (blocks.T[:, None] + np.arange(BLOCK + 1)[:, None]) * cell
    values = field.sample(x[:, None], y[None], np.zeros((1, 1, len(blocks))))
    corners = np.stack([values[i : i + BLOCK, j : j + BLOCK] for i, j in SQUARE], axis=-1)
    across, along, block = found = np.nonzero((corners < 0).any(axis=-1))
    return blocks[block] + np.stack([across, along], axis=1), corners[found]


def _keys(points: Ints) -> Ints:
    return 3 * (points[..., 0] + points[..., 1] * ROW)


def _own_vertices(cells: Ints, values: Floats) -> tuple[Ints, Floats]:
    """Each cell answers for its lowest corner, and for the two sides that start there."""
    inside = values < 0
    keys, points = [_keys(cells[inside[:, 0]])], [cells[inside[:, 0]].astype(np.float64)]
    for axis, corner in enumerate((1, 3)):
        crossed = np.flatnonzero(inside[:, 0] != inside[:, corner])
        places = cells[crossed].astype(np.float64)
        ends = values[crossed, 0], values[crossed, corner]
        places[:, axis] += crossing(*ends, places[:, axis])
        keys.append(_keys(cells[crossed]) + 1 + axis)
        points.append(places)
    return np.concatenate(keys), np.concatenate(points)


def _polygons(cells: Ints, inside: Bools) -> Iterator[Ints]:
    """The keys of the convex polygon that is inside each cell, and of its sides on the outline."""
    offsets = _keys(SQUARE[PLACES[:, 0]]) + PLACES[:, 1]
    cases = inside @ np.array([1, 2, 4, 8])
    for case in np.unique(cases).tolist():
        bits = [case >> corner % 4 & 1 for corner in range(5)]
        kept = [k for k in range(8) if bits[k // 2] != (bits[k // 2 + 1] if k % 2 else 0)]
        first = _keys(cells[cases == case])[:, None]
        yield first + offsets[kept]
        for start, end in zip(kept, kept[1:] + kept[:1], strict=True):
            if start % 2 and end % 2:
                yield first + offsets[[start, end]]


def extruded(
    positions: Floats, faces: list[Ints], outline: Ints, thickness: float
) -> tuple[Floats, list[Ints]]:
    """A solid that stands on the plane. The vertices of its top follow those of its bottom."""
    top = len(positions)
    walls = np.hstack([outline, outline[:, ::-1] + top])
    raised = positions + np.array([0, 0, thickness], np.float32)
    bottoms = [each[:, ::-1] for each in faces]
    return np.concatenate([positions, raised]), [*(each + top for each in faces), *bottoms, walls]
