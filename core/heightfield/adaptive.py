"""A triangle mesh within a given height of every sample, by greedy insertion into a Delaunay
triangulation (Garland and Heckbert, 1995), with many vertices inserted in each round.

The rim is simplified first, each side from its own samples alone (Douglas and Peucker, 1973), and
is never refined after. So tiles meet without cracks, at any pair of levels of detail.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.delaunay import Triangulation
from ..steps import Steps
from .scan_conversion import scans, sorted_corners

MARGIN = 0.999  # of the error: room for the rounding of positions to float32
SAMPLED = 64  # about how many samples stand for a large triangle, until it seems to fit
GREED = 0.55  # of the largest errors: smaller ones wait, as a nearby vertex often cures them


@dataclass(frozen=True, eq=False)
class AdaptiveMesh:
    """The first `rim` vertices run round the edge, anticlockwise from the south-west corner."""

    rows: Ints  # of each vertex's sample
    columns: Ints
    triangles: Ints
    rim: int
    error: float  # the largest, over all samples

    def interpolated(self, values: Floats) -> Floats:
        """From (vertices, width) values, the (rows, columns, width) that it has at the samples."""
        rows, columns = int(self.rows.max()) + 1, int(self.columns.max()) + 1
        vertices = self.rows * columns + self.columns
        known = np.empty((values.shape[1], rows * columns), np.float32)
        known[:, vertices] = values.T
        found, corners = np.empty_like(known), sorted_corners(list(vertices[self.triangles.T]))
        for part, scan in scans(corners, columns):
            for given, channel in zip(known, found, strict=True):
                channel[scan.places] = scan.planes(given[corners[:, part]].astype(float))
        return found.T.reshape(rows, columns, -1)


def adaptive_meshes(
    heights: Floats, max_errors: Sequence[float], max_triangles: float = math.inf
) -> Steps[list[AdaptiveMesh]]:
    """One for each error, smallest first. Refinement also stops at the budget of triangles."""
    heights = heights.astype(np.float64)
    noise = 1e-10 * float(np.abs(heights).max()) + 1e-30
    errors = [max(error * MARGIN, noise) for error in max_errors]
    # Without an error to go by, the rim gets about its share of the budget.
    per_side = (
        max_triangles / 8 if max_errors[0] else min(math.sqrt(max_triangles), max_triangles / 8)
    )
    rows, columns, rim_error = _simplify_rim(heights, errors[0], per_side)
    refinement = _Refinement(heights, Triangulation(columns, rows))
    meshes = []
    for error in reversed(errors):
        yield from refinement.run(error, max_triangles)
        mesh, worst = refinement.mesh, max(refinement.worst(), rim_error)
        x, y = mesh.x[: mesh.vertices].copy(), mesh.y[: mesh.vertices].copy()
        meshes.append(AdaptiveMesh(y, x, mesh.triangles().astype(np.int32), len(rows), worst))
    return meshes[::-1]


def _simplify_rim(heights: Floats, error: float, most: float) -> tuple[Ints, Ints, float]:
    """Its rows, columns and error. The heights along it become those of the simpler line."""
    top, right = np.subtract(heights.shape, 1)
    sides = heights[0], heights[:, -1], heights[-1], heights[:, 0]
    south, east, north, west = kept = [_simplified(side, error, most) for side in sides]
    worst = 0.0
    for side, places in zip(sides, kept, strict=True):
        line = np.interp(np.arange(len(side)), places, side[places])
        worst, side[:] = max(worst, float(np.abs(line - side).max())), line
    south, east, north, west = south[:-1], east[:-1], north[:0:-1], west[:0:-1]
    rows = np.concatenate([0 * south, east, 0 * north + top, west])
    return rows, np.concatenate([south, 0 * east + right, north, 0 * west]), worst


def _simplified(line: Floats, error: float, most: float) -> Ints:
    places, kept = np.arange(len(line)), np.array([0, len(line) - 1])
    while len(kept) < most:
        misses = np.abs(np.interp(places, kept, line[kept]) - line)
        worst = np.maximum.reduceat(misses, kept[:-1])
        found = _first_equal(misses, worst, kept[:-1], np.diff(np.append(kept[:-1], len(line))))
        wanted = np.flatnonzero(worst > max(error, GREED * worst.max()))
        if not len(wanted):
            break
        wanted = wanted[np.argsort(-worst[wanted], kind="stable")]
        kept = np.sort(np.append(kept, found[wanted[: math.ceil(min(most - len(kept), 1e9))]]))
    return kept


def _first_equal(values: Floats, wanted: Floats, starts: Ints, counts: Ints) -> Ints:
    """In each run of values, the place of the first that is the one wanted there."""
    matches = np.flatnonzero(values == np.repeat(wanted, counts))
    return matches if len(matches) == len(starts) else matches[np.searchsorted(matches, starts)]


class _Refinement:
    """Each triangle's worst sample, and its error there."""

    def __init__(self, heights: Floats, mesh: Triangulation) -> None:
        self.heights, self.width, self.mesh = heights.ravel(), heights.shape[1], mesh
        self.errors, self.places = np.zeros(0), np.zeros(0, np.intp)
        self.is_exact = np.zeros(0, bool)
        self._measure(np.arange(mesh.count), SAMPLED)

    def worst(self) -> float:
        self._measure(np.flatnonzero(~self.is_exact[: self.mesh.count]), math.inf)
        return float(self.errors[: self.mesh.count].max())

    def run(self, error: float, budget: float) -> Steps[None]:
        mesh, first = self.mesh, max(float(self.errors.max()), 2 * error)
        while budget - mesh.count >= 2:
            errors = self.errors[: mesh.count]
            over = np.flatnonzero(errors > error)
            if not len(over):
                if self.worst() <= error:
                    return
                continue
            high = float(np.partition(errors[over], -len(over) // 8)[-len(over) // 8])
            over = over[errors[over] >= GREED * high]
            # A triangle waits for a worse neighbour, so no two that touch are split together.
            beside, own = mesh.neighbours(over), errors[over, None]
            theirs = errors[beside]
            is_worse = (theirs < own) | ((theirs == own) & (_rank(beside) < _rank(over)[:, None]))
            over = over[(is_worse | (beside < 0)).all(axis=1)]
            if 2 * len(over) > (room := budget - mesh.count) / 2:
                over = over[np.argsort(-errors[over], kind="stable")[: max(int(room) // 4, 1)]]
            row, column = np.divmod(self.places[over], self.width)
            self._measure(mesh.insert(over, column, row), SAMPLED)
            yield min(max(math.log(first / high) / math.log(first / error), 0), 1)

    def _measure(self, faces: Ints, samples: float) -> None:
        """A triangle that holds more than so many samples has only some of its rows looked at."""
        if len(self.errors) < self.mesh.count:
            room = 2 * self.mesh.count
            self.errors, self.places = np.resize(self.errors, room), np.resize(self.places, room)
            self.is_exact = np.resize(self.is_exact, room)
        if not len(faces):
            return
        corners = self.mesh.corners_of(faces)
        places = sorted_corners(
            [self.mesh.y[each] * self.width + self.mesh.x[each] for each in corners]
        )
        for part, scan in scans(places, self.width, samples):
            misses = scan.planes(self.heights[places[:, part]])
            misses -= self.heights.take(scan.places)
            np.abs(misses, out=misses)
            starts, chosen = scan.face_starts, faces[part]
            self.errors[chosen] = worst = np.maximum.reduceat(misses, starts)
            counts = np.diff(starts, append=len(misses))
            self.places[chosen] = scan.places[_first_equal(misses, worst, starts, counts)]
            self.is_exact[chosen] = scan.step == 1


def _rank(faces: Ints) -> Ints:
    """A shuffled order, in which a run of equal errors has many leaders."""
    return faces * 2654435761 & 0xFFFFFFFF
