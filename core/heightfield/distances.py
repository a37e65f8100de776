"""Distances on the map: from a grid's samples to polylines, polygons and marked cells."""

import numpy as np

from ..arrays import Bools, Floats, Ints, ragged_ranges


def map_lengths(points: Floats) -> Floats:
    """How far along an (n, 3) polyline each point is, seen from above."""
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))])


def subdivided(points: Floats, step: float) -> Floats:
    """The same polyline, with no segment longer than `step` on the map."""
    counts = np.ceil(np.diff(map_lengths(points)) / step).astype(np.intp)
    segment, place = ragged_ranges(counts)
    t = (place / counts[segment])[:, None]
    return np.vstack([points[segment] + (points[segment + 1] - points[segment]) * t, points[-1:]])


def evenly_spaced(points: Floats, count: int) -> Floats:
    along = map_lengths(points)
    wanted = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(wanted, along, values) for values in points.T])


def to_segment(x: Floats, y: Floats, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """For a row `x` and a column `y`: the distance to a segment, and its height nearest there."""
    (x0, y0, z0), (east, north, rise) = start.tolist(), (end - start).tolist()
    x, y = (x - x0).astype(np.float32), (y - y0).astype(np.float32)
    squared = max(east * east + north * north, 1e-20)
    t = x * (east / squared) + y * (north / squared)
    np.minimum(np.maximum(t, 0, out=t), 1, out=t)
    across, up = x - t * east, y - t * north
    return np.sqrt(across * across + up * up), z0 + t * rise


def to_polyline(x: Floats, y: Floats, points: Floats) -> tuple[Floats, Floats]:
    """As `to_segment`, for all the segments of a short polyline at once."""
    sides = np.diff(points, axis=0).astype(np.float32).T[..., None, None]
    east, north, rise = sides
    x0, y0, z0 = points[:-1].T[..., None, None]
    x, y = (x - x0).astype(np.float32), (y - y0).astype(np.float32)
    squared = np.maximum(east * east + north * north, np.float32(1e-20))
    t = x * (east / squared) + y * (north / squared)
    np.minimum(np.maximum(t, 0, out=t), 1, out=t)
    across, up = x - t * east, y - t * north
    away = across * across + up * up
    nearest = away.min(axis=0)
    heights = np.where(away == nearest, z0.astype(np.float32) + t * rise, np.float32(np.inf))
    return np.sqrt(nearest), heights.min(axis=0)


def chord_ends(points: Floats, tolerance: float) -> list[int]:
    """The points that a polyline can be cut down to, within a tolerance (Douglas and Peucker)."""
    ends, waiting = [0], [len(points) - 1]
    while waiting:
        run = points[ends[-1] : waiting[-1] + 1] - points[ends[-1]]
        along = (run @ run[-1] / max(run[-1] @ run[-1], 1e-20)).clip(0, 1)
        off = np.square(run - along[:, None] * run[-1]).sum(axis=1)
        if len(run) > 2 and off[farthest := int(off[1:-1].argmax()) + 1] > tolerance * tolerance:
            waiting.append(ends[-1] + farthest)
        else:
            ends.append(waiting.pop())
    return ends


def is_inside(x: Floats, y: Floats, outline: Floats) -> Bools:
    """By the even-odd rule, for a rising row `x` and a column `y`. The outline's ends must meet."""
    rows, sides = np.nonzero(np.diff(np.less_equal(outline[:, 1], y), axis=1))
    (x0, y0), (x1, y1) = outline[sides, :2].T, outline[sides + 1, :2].T
    columns = np.searchsorted(x, x0 + (y[rows, 0] - y0) / (y1 - y0) * (x1 - x0))
    crossed = np.zeros((len(y), len(x) + 1), bool)
    np.logical_xor.at(crossed, (rows, columns), True)
    return np.logical_xor.accumulate(crossed[:, :-1], axis=1)


def distance_transform(marked: Bools, spacing: tuple[float, float]) -> tuple[Floats, Ints]:
    """The Euclidean distance to the nearest marked cell, and that cell's flat index."""
    rows, columns = (np.arange(count) for count in marked.shape)
    far = 4 * len(rows)
    below = np.maximum.accumulate(np.where(marked, rows[:, None], -far), axis=0)
    above = np.minimum.accumulate(np.where(marked, rows[:, None], far)[::-1], axis=0)[::-1]
    row = np.where(rows[:, None] - below <= above - rows[:, None], below, above)
    tall = np.where(marked.any(axis=0), (row - rows[:, None]) * spacing[1], np.inf) ** 2
    wide = ((columns[:, None] - columns) * spacing[0]) ** 2
    column = np.array([(each + wide).argmin(axis=1) for each in tall])
    squared = tall[rows[:, None], column] + wide[columns, column]
    return np.sqrt(squared).astype(np.float32), row[rows[:, None], column] * len(columns) + column
