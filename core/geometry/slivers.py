"""Remove triangles too thin for float32, by edge collapses and flips (Botsch and Kobbelt, 2001).

A boolean leaves them where parts almost line up. They have no reliable normal and no UV area. A
needle loses its short edge; a cap, whose tip lies on its long edge, has that edge flipped.
"""

import math
from collections import defaultdict

import numpy as np

from ..arrays import Floats, Ints
from .vectors import dot, lengths, normalized

SLIVER = 2.0**-15  # of a solid's reach: float32 holds a triangle this high to within 1%
MAX_PASSES = 12
NEEDLE = 4  # an edge this many times the least height is short enough to collapse
NEXT, LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def without_slivers(points: Floats, triangles: Ints, height: float) -> tuple[Floats, Ints, Ints]:
    """A closed mesh with no triangle lower than `height`, as far as its topology allows.

    Also gives the old triangle whose surface each new one lies in.
    """
    triangles, parents = triangles.copy(), np.arange(len(triangles))
    for _ in range(MAX_PASSES):
        thin = np.flatnonzero(_heights(points, triangles) <= height)
        if not len(thin):
            break
        patch = _Patch(points, triangles, parents, thin)
        changed = [patch.remove(face, height) for face in thin.tolist()]
        kept = triangles[:, 0] >= 0
        triangles, parents = triangles[kept], parents[kept]
        if not any(changed):
            break
    used, corners = np.unique(triangles, return_inverse=True)
    return points[used], corners.reshape(-1, 3), parents


def _normals(points: Floats, triangles: Ints) -> Floats:
    a, b, c = points[triangles.T].astype(np.float64)
    u, v = b - a, c - a
    # On the few triangles of one edit, np.cross takes several times as long.
    return u[:, NEXT] * v[:, LAST] - u[:, LAST] * v[:, NEXT]


def _heights(points: Floats, triangles: Ints) -> Floats:
    sides = lengths(points[triangles] - points[triangles[:, LAST]])
    return lengths(_normals(points, triangles)) / np.maximum(sides.max(axis=1), 1e-30)


class _Patch:
    """Edits the triangles in place. It knows the faces round the slivers' vertices only."""

    def __init__(self, points: Floats, triangles: Ints, parents: Ints, thin: Ints) -> None:
        self.points, self.triangles, self.parents = points, triangles, parents
        self.known = set(triangles[thin].ravel().tolist())
        self.fans: defaultdict[int, set[int]] = defaultdict(set)
        for face in np.flatnonzero(np.isin(triangles, triangles[thin]).any(axis=1)).tolist():
            for vertex in triangles[face].tolist():
                self.fans[vertex].add(face)

    def remove(self, face: int, height: float) -> bool:
        corners = self.triangles[face].tolist()
        if not self.known.issuperset(corners):  # it has gone or changed in this pass
            return False
        if _heights(self.points, self.triangles[[face]])[0] > height:
            return False
        turns = [corners[k:] + corners[:k] for k in range(3)]
        turns.sort(key=lambda turn: math.dist(*self.points[turn[:2]]))
        is_needle = math.dist(*self.points[turns[0][:2]]) < NEEDLE * height
        if not is_needle and self._flip(face, *turns[2]):
            return True
        edges = (edge for a, b, _ in turns for edge in ((a, b), (b, a)))
        return any(self._collapse(*edge, height) for edge in edges) or self._flip(face, *turns[2])

    def _neighbours(self, vertex: int) -> set[int]:
        return set(self.triangles[list(self.fans[vertex])].ravel().tolist()) - {vertex}

    def _put(self, face: int, corners: list[int]) -> None:
        for vertex in self.triangles[face].tolist():
            self.fans[vertex].discard(face)
        self.triangles[face] = corners
        for vertex in corners:
            self.fans[vertex].add(face)

    def _collapse(self, gone: int, kept: int, height: float) -> bool:
        """Unless that would pinch or move the surface, or turn a face over."""
        shared = self.fans[gone] & self.fans[kept]
        if len(self._neighbours(gone) & self._neighbours(kept)) != 2 or len(shared) != 2:
            return False
        moved = sorted(self.fans[gone] - shared)
        before = self.triangles[moved]
        after = np.where(before == gone, kept, before)
        normals = normalized(_normals(self.points, before))
        is_turned = dot(normals, _normals(self.points, after)) <= 0
        is_moved = np.abs(dot(normals, self.points[kept] - self.points[gone])) > NEEDLE * height
        if ((is_turned | is_moved) & (_heights(self.points, before) > height)).any():
            return False
        for face in shared:
            self._put(face, [-1, -1, -1])
        for face, corners in zip(moved, after.tolist(), strict=True):
            self._put(face, corners)
        return True

    def _flip(self, face: int, a: int, b: int, tip: int) -> bool:
        (other,) = (self.fans[a] & self.fans[b]) - {face}
        (far,) = set(self.triangles[other].tolist()) - {a, b}
        if far == tip or far in self._neighbours(tip):
            return False
        flipped = np.array([[tip, a, far], [tip, far, b]])
        before = _heights(self.points, self.triangles[[face, other]])
        if _heights(self.points, flipped).min() <= before.min():
            return False
        self._put(face, flipped[0].tolist())
        self._put(other, flipped[1].tolist())
        self.parents[face] = self.parents[other]
        return True
