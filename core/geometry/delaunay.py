"""A Delaunay triangulation of whole-numbered points in a rectangle, grown many points at a time.

Triangles are split, then edges flipped (Lawson, 1977), in batches that share no triangle. Edge
3t + k of triangle t runs from its corner k to the next, and its twin runs back in the neighbour.
"""

import numpy as np

from ..arrays import Ints

NONE = -1


class Triangulation:
    """Its arrays have spare room at their ends, where a write to the twin `NONE` does no harm."""

    def __init__(self, x: Ints, y: Ints) -> None:
        """From the rim, anticlockwise from the south-west corner."""
        self.x, self.y, self.vertices = x.astype(np.int64), y.astype(np.int64), len(x)
        corners = _strip(self.x + self.y)
        self.count = len(corners)
        self.corner = corners.ravel()
        following = np.roll(corners, -1, axis=1).ravel()
        forth, back = self.corner * len(x) + following, following * len(x) + self.corner
        order = np.argsort(forth)
        found = order[np.searchsorted(forth[order], back).clip(max=len(order) - 1)]
        self.twin = np.where(forth[found] == back, found, NONE)
        self._reserve(0)
        self._legalise(np.arange(3 * self.count))

    def triangles(self) -> Ints:
        return self.corner[: 3 * self.count].reshape(-1, 3)

    def corners_of(self, faces: Ints) -> list[Ints]:
        return [self.corner[k:].take(3 * faces) for k in range(3)]

    def neighbours(self, faces: Ints) -> Ints:
        """(faces, 3), with `NONE` past the rim."""
        return self.twin.reshape(-1, 3).take(faces, axis=0) // 3

    def insert(self, faces: Ints, x: Ints, y: Ints) -> Ints:
        """A point in each of these triangles, no two of which share an edge. Gives those changed.

        A point on an inner edge makes a flat triangle, which the flips then remove.
        """
        self._reserve(len(faces))
        point = self.vertices + np.arange(len(faces))
        self.x[point], self.y[point] = x, y
        added = 3 * self.count + 6 * np.arange(len(faces))
        edges = 3 * faces, added, added + 3
        corners, outer = self.corners_of(faces), [self.twin[3 * faces + k] for k in range(3)]
        for k, edge in enumerate(edges):
            self.corner[edge], self.corner[edge + 1] = corners[k], corners[(k + 1) % 3]
            self.corner[edge + 2] = point
            self._join(edge, outer[k])
            self._join(edge + 1, edges[(k + 1) % 3] + 2)
        self.vertices += len(faces)
        self.count += 2 * len(faces)
        return self._legalise(np.concatenate(edges))

    def _join(self, edges: Ints, twins: Ints) -> None:
        self.twin[edges], self.twin[twins] = twins, edges

    def _reserve(self, points: int) -> None:
        if (wanted := self.count + 2 * points + 1) > len(self.corner) // 3:
            self.x, self.y = (np.resize(each, 2 * wanted) for each in (self.x, self.y))
            self.corner, self.twin = (np.resize(a, 6 * wanted) for a in (self.corner, self.twin))
            self.moved, self.claim = np.arange(6 * wanted), np.empty(2 * wanted, np.intp)
            self.moved[NONE] = NONE
            self.next = np.arange(6 * wanted).reshape(-1, 3)[:, [1, 2, 0]].ravel()

    def _legalise(self, edges: Ints) -> Ints:
        is_changed = np.zeros(self.count, bool)
        is_changed[edges // 3] = True
        while len(edges):
            twins = self.twin[edges]
            edges, twins = edges[twins != NONE], twins[twins != NONE]
            is_illegal = self._in_circle(edges, twins)
            edges, twins = edges[is_illegal], twins[is_illegal]
            # Of the flips that want a triangle, the last in the list has it.
            pairs = np.stack([edges, twins], axis=1) // 3
            number = np.arange(len(edges))[:, None]
            self.claim[pairs.ravel()] = np.repeat(number, 2)
            has_won = self.claim[pairs] == number
            has_won = has_won[:, 0] & has_won[:, 1]
            is_changed[pairs[has_won]] = True
            edges = np.concatenate([edges[~has_won], self._flip(edges[has_won], twins[has_won])])
        return np.flatnonzero(is_changed)

    def _in_circle(self, edges: Ints, twins: Ints) -> Ints:
        """Whether the far corner lies in the circle round the edge's own triangle. It is exact."""
        corner, following = self.corner, self.next[edges]
        far = corner[self.next[self.next[twins]]]
        near = corner[np.stack([edges, following, self.next[following]])]
        x, y = self.x[near] - self.x[far], self.y[near] - self.y[far]
        (ax, bx, cx), (ay, by, cy), (a, b, c) = x, y, x * x + y * y
        return a * (bx * cy - cx * by) + b * (cx * ay - ax * cy) + c * (ax * by - bx * ay) > 0

    def _flip(self, edges: Ints, twins: Ints) -> Ints:
        """Gives the edges round each pair. Those before the flipped ones take their places."""
        both = np.concatenate([edges, twins])
        after = self.next[both]
        before = self.next[after]
        across = np.roll(before, len(edges))
        self.corner[both] = self.corner[across]
        outer = self.twin[across]
        self.moved[across] = both
        outer = self.moved[outer]
        self.moved[across] = across
        self._join(both, outer)
        self.twin[before] = across
        return np.concatenate([both, after])


def _strip(along: Ints) -> Ints:
    """Triangles between the two ways round from the first vertex to the one farthest along."""
    last = int(along.argmax())
    lower, upper = np.arange(1, last), np.arange(len(along) - 1, last, -1)
    steps = np.concatenate([lower[1:], upper[1:]])
    steps = steps[np.argsort(along[steps], kind="stable")]
    is_lower = steps < last
    below = lower[np.cumsum(is_lower) - is_lower]
    above = upper[np.cumsum(~is_lower) - ~is_lower]
    ends = [[0, lower[0], upper[0]], [lower[-1], last, upper[-1]]]
    return np.vstack([np.stack([below, steps, above], axis=1), ends]).astype(np.int64)
