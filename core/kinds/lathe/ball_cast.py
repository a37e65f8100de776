"""Where a ball, pushed straight out from the axis, first touches the triangles of the outside.

Each ray has a frame of its own, in walls: X runs out along it, Y round the axis and Z up it.
"""

import math

import numpy as np

from ...arrays import Floats, Ints
from ...steps import Steps, chunks

CORNERS_AT_ONCE = 1 << 17
TINY = np.float32(1e-12)


def first_contacts(
    outside: Floats, gap: float, angles: Floats, heights: Floats
) -> Steps[tuple[Floats, Floats]]:
    """The radius of the ball's centre, and (rays, 3) directions from there to the touch.

    `outside` is (rings, segments) radii, with rings `gap` apart. The ball's radius is 1.
    """
    rings, segments = outside.shape
    tall, step = min(math.ceil(1 / gap), rings - 1), math.tau / segments
    ring = (heights / gap).astype(np.intp).clip(0, rings - 2)
    column = np.floor(angles / step).astype(np.intp)
    ups = np.arange(-tall, tall + 2)
    thinnest = outside.min(axis=1).take(np.arange(rings)[:, None] + ups, mode="clip").min(axis=1)
    widths = np.ceil(np.arcsin(1 / np.maximum(thinnest, 1)) / step).astype(np.intp)[ring]
    found, done = np.empty((4, len(angles)), np.float32), 0
    for wide in np.unique(widths).tolist():
        rays, sides = np.flatnonzero(widths == wide), np.arange(-wide, wide + 2)
        for part in chunks(len(rays), max(CORNERS_AT_ONCE // (len(ups) * len(sides)), 1)):
            own = rays[part]
            rows, columns = ring[own] + ups[:, None], column[own] + sides[:, None]
            radii = outside.take(rows.clip(0, rings - 1)[:, None] * segments + columns % segments)
            turns = (columns * step - angles[own]).astype(np.float32)
            z = (rows * gap - heights[own]).astype(np.float32)
            found[:, own] = _nearest(radii * np.cos(turns), radii * np.sin(turns), z)
            done += len(own)
            yield done / len(angles)
    return found[0], found[1:].T


def _nearest(x: Floats, y: Floats, z: Floats) -> Floats:
    """(4, rays) touches, among the quads of (rings, columns, rays) corners."""
    rays = x.shape[2]
    z = z[:, None]
    room = 1 - y * y - z * z
    latest = np.where((room > 0) & (x > 0), x - np.sqrt(np.abs(room)), np.inf).min(axis=(0, 1))
    # Only a quad whose box the ball meets before it meets a corner can be touched first.
    nearest, lowest = (np.minimum(each[:-1], each[1:]) for each in (x, y))
    highest = np.maximum(y[:-1], y[1:])
    aside = np.maximum(np.minimum(lowest[:, :-1], lowest[:, 1:]), 0)
    aside -= np.minimum(np.maximum(highest[:, :-1], highest[:, 1:]), 0)
    room = 1 - aside * aside - np.maximum(np.maximum(z[:-1], -z[1:]), 0) ** 2
    soonest = np.minimum(nearest[:, :-1], nearest[:, 1:]) - np.sqrt(np.abs(room))
    ray, row, column = np.nonzero(((room > 0) & (soonest <= latest + 1e-3)).transpose(2, 0, 1))

    def corner(up: int, onward: int) -> Floats:
        place = ((row + up) * x.shape[1] + column + onward) * rays + ray
        return np.stack([x.take(place), y.take(place), z.take((row + up) * rays + ray)])

    a, b, c, d = corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0)
    # The quad's other two edges belong to the next quads.
    best = _on_edge(a, b)
    for each in (_on_edge(a, c), _on_edge(a, d), _on_face(a, b, c), _on_face(a, c, d)):
        np.copyto(best, each, where=each[0] < best[0])
    return best[:, _least_of_each(best[0], ray)]


def _least_of_each(values: Floats, groups: Ints) -> Ints:
    """The place of the first least value in each of the sorted groups."""
    least = np.minimum.reduceat(values, np.flatnonzero(np.diff(groups, prepend=-1)))
    places = np.flatnonzero(values == least[groups])
    return places[np.diff(groups[places], prepend=-1) > 0]


def _on_edge(start: Floats, end: Floats) -> Floats:
    (x, y, z), (dx, dy, dz) = start, end - start
    across = dy * dy + dz * dz + TINY
    room = np.maximum(1 - (y * dz - z * dy) ** 2 / across, 0)
    t = -(y * dy + z * dz) / across - dx * np.sqrt(room / (across * (across + dx * dx)))
    t = t.clip(0, 1)
    x, y, z = x + t * dx, y + t * dy, z + t * dz
    room = 1 - y * y - z * z
    ahead = np.sqrt(np.abs(room))
    return np.stack([np.where((room > 0) & (x > 0), x - ahead, np.inf), ahead, y, z])


def _on_face(a: Floats, b: Floats, c: Floats) -> Floats:
    u, v = b - a, c - a
    x, y, z = u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]
    area, length = np.maximum(x, TINY), np.sqrt(x * x + y * y + z * z) + TINY
    ahead, y, z = area / length, y / length, z / length
    s, t = (y - a[1]) * v[2] - (z - a[2]) * v[1], (z - a[2]) * u[1] - (y - a[1]) * u[2]
    is_within = (x > TINY) & (s >= 0) & (t >= 0) & (s + t <= area)
    centre = a[0] + (s * u[0] + t * v[0]) / area - ahead
    return np.stack([np.where(is_within, centre, np.inf), ahead, y, z])
