"""An even wall's cavity, with more vertices wherever the piece's grid is too coarse for it.

Triangles are halved across their longest side until they lie along the true offset of the outside:
a right-triangulated irregular network (Evans, Kirkpatrick and Townsend, 2001). Every vertex keeps
its own angle and height, so the cavity cannot fold over.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import ShapewrightError
from ...steps import Steps, stage
from .ball_cast import first_contacts
from .piece import Piece
from .settings import MIN_RADIUS

# In walls: the second difference of radii that is worth a look; how far an edge may stray; the
# width of a triangle that cannot stray by much more; and the error that a vertex may keep.
BENT, TOLERANCE, FINEST, CLOSE = 0.1, 0.04, 0.05, 0.02
NUDGE = 0.003  # of a wall, so that all of the rays along a crease take the face on one side
LEAST_ANGLE = 0.15  # in radians, between a tangent plane and a side that climbs
FEW_SEGMENTS = 14  # with fewer, a flat side lies over 2.5% nearer than its corners
DEPTH = 12
CELL = 1 << DEPTH  # a place is (row, column) in these parts of the grid's cells, from the rim down
MAX_ADDED = 3_000_000


class Samples(NamedTuple):
    """Points of the cavity by their keys, in walls."""

    keys: Ints
    points: Floats
    normals: Floats


class FineCavity:
    def __init__(self, piece: Piece) -> None:
        lathe, heights = piece.lathe, piece.inner_profile[:, 0]
        self.wall, self.segments = lathe.thicknesses[0], lathe.segments
        self.rows = int(np.argmax(heights == heights[-1])) + 1  # those above the floor's
        self.heights = heights[: self.rows] / self.wall
        self.radii = piece.inner_radii[: self.rows] / np.float32(self.wall)
        self._outside = piece.radii / np.float32(self.wall)
        self._gap = piece.heights[1] / self.wall
        self._min_radius = MIN_RADIUS * lathe.radius / self.wall
        self._is_round = np.ptp(self.radii, axis=1) < 1e-3

    def keys_of(self, places: Ints) -> Ints:
        width = self.segments * CELL
        return places[..., 0] * width + places[..., 1] % width

    def places_of(self, keys: Ints) -> Ints:
        return np.stack(np.divmod(keys, self.segments * CELL), axis=-1)

    def doubtful_cells(self) -> Bools:
        """(rows - 1, segments): those that bend or twist enough to stray."""
        radii, following = self.radii, np.roll(self.radii, -1, axis=1)
        is_bent = np.abs(following + np.roll(radii, 1, axis=1) - 2 * radii) > BENT
        slopes = np.diff(radii, axis=0) / np.diff(self.heights).astype(np.float32)[:, None]
        is_bent[1:-1] |= np.abs(np.diff(slopes, axis=0)) > BENT / self._gap
        is_bent |= np.roll(is_bent, -1, axis=1)
        cells = is_bent[:-1] | is_bent[1:] | (np.abs(np.diff(following - radii, axis=0)) > BENT)
        if self.segments < FEW_SEGMENTS:
            return np.ones_like(cells)
        arcs = np.where(self._is_round, 0, radii.max(axis=1) * math.tau / self.segments)
        return cells & (np.hypot(self._gap, arcs[1:]) > FINEST)[:, None]

    def refine(self) -> Steps[tuple[Samples, list[Samples]]]:
        """The grid's vertices that must move; and the middles of sides, for each halving."""
        triangles = halves_of(np.argwhere(self.doubtful_cells()))
        keys, corners = np.unique(self.keys_of(triangles), return_inverse=True)
        grid = yield from stage(self._sampled(keys), 0, 0.2)
        points, normals = (each[corners.reshape(-1, 3)] for each in grid[1:])
        levels: list[Samples] = []
        while (strays := self._strays(triangles, points, normals)).any():
            triangles, points, normals = triangles[strays], points[strays], normals[strays]
            middles = middles_of(triangles)
            keys, place = np.unique(self.keys_of(middles), return_inverse=True)
            if len(keys) + sum(len(each.keys) for each in levels) > MAX_ADDED or (
                len(levels) == 2 * DEPTH
            ):
                raise ShapewrightError(
                    f"An even wall this thin would add over {MAX_ADDED:,} vertices. Use a "
                    "thicker wall, or the round wall mode."
                )
            done = 1 - 0.8 ** (len(levels) + 1)
            levels.append((yield from stage(self._sampled(keys), done, 0.2 + 0.8 * done)))
            triangles = halved(triangles, middles)
            points = halved(points, levels[-1].points[place])
            normals = halved(normals, levels[-1].normals[place])
        for level in range(len(levels) - 1, 0, -1):
            keys = np.setdiff1d(self._parents(levels[level].keys, level), levels[level - 1].keys)
            more = yield from stage(self._sampled(keys), 1, 1)
            levels[level - 1] = _merged(levels[level - 1], more)
        was = self.radii[tuple((self.places_of(grid.keys) // CELL).T)]
        is_off = np.abs(np.hypot(*grid.points.T[:2]) - was) > CLOSE
        return Samples(*(each[is_off] for each in grid)), levels

    def _sampled(self, keys: Ints) -> Steps[Samples]:
        row, column = self.places_of(keys).T / CELL
        angles = column * (math.tau / self.segments)
        heights = np.interp(row, np.arange(self.rows), self.heights)
        nudged = angles + NUDGE / float(self._outside.max()), heights - NUDGE
        radii, normals = yield from first_contacts(self._outside, self._gap, *nudged)
        outward = np.exp(1j * angles)
        plan = np.maximum(radii, self._min_radius) * outward
        lean = (normals[:, 0] + 1j * normals[:, 1]) * outward
        return Samples(
            keys,
            np.column_stack([plan.real, plan.imag, heights]).astype(np.float32),
            np.column_stack([lean.real, lean.imag, normals[:, 2]]).astype(np.float32),
        )

    def _strays(self, triangles: Ints, points: Floats, normals: Floats) -> Bools:
        """Whether the tangent planes at the ends of any side meet too far from it."""
        sides = np.roll(points, -1, axis=1) - points
        first, second = (
            np.abs(np.einsum("nij,nij->ni", sides, each))
            for each in (normals, np.roll(normals, -1, axis=1))
        )
        squares = np.einsum("nij,nij->ni", sides, sides)
        # An end that is tangent by chance says little about a side up a cliff.
        radii = np.hypot(points[..., 0], points[..., 1])
        climbs = np.abs(np.roll(radii, -1, axis=1) - radii)
        least = np.minimum(LEAST_ANGLE * climbs, np.maximum(first, second) / 4)
        first, second = np.maximum(first, least), np.maximum(second, least)
        runs = [np.sqrt(np.maximum(squares - each * each, 0)) for each in (first, second)]
        is_far = first * second * np.sqrt(squares) > TOLERANCE * (
            first * runs[1] + second * runs[0]
        )
        rows, columns = np.abs(triangles[:, 1] - triangles[:, 2]).T / CELL
        band = triangles[:, :, 0].min(axis=1) // CELL
        arcs = radii.max(axis=1) * (math.tau / self.segments)
        arcs[self._is_round[band] & self._is_round[band + 1]] = 0
        # The longest side is a diagonal, or else twice as long as the triangle is high.
        span = np.where(rows * columns > 0, rows, (rows + columns) / math.sqrt(2))
        return is_far.any(axis=1) & (span * np.hypot(self._gap, arcs) > FINEST)

    def _parents(self, keys: Ints, level: int) -> Ints:
        """The right-angled corners of the two triangles whose common side each of these halves."""
        places, half = self.places_of(keys), CELL >> (level // 2 + 1)
        if level % 2:
            away = np.where(places % (2 * half) > 0, 0, half)
        else:
            is_falling = (places // (2 * half)).sum(axis=1) % 2 == 0
            away = np.stack([np.full(len(keys), half), np.where(is_falling, -half, half)], axis=1)
        both = np.concatenate([places + away, places - away])
        return self.keys_of(both[(both[:, 0] >= 0) & (both[:, 0] <= (self.rows - 1) * CELL)])


def halves_of(cells: Ints) -> Ints:
    """(triangles, 3, 2) places: two for each of the cells, from their right-angled corners."""
    corners = np.array([[(0, 1), (1, 1), (0, 0)], [(1, 0), (0, 0), (1, 1)]])
    return ((cells[:, None, None].astype(np.int64) + corners) * CELL).reshape(-1, 3, 2)


def middles_of(triangles: Ints) -> Ints:
    return (triangles[:, 1] + triangles[:, 2]) // 2


def halved(corners: np.ndarray, middles: np.ndarray) -> np.ndarray:
    """Any values at the corners of triangles, for their halves."""
    apex, one, other = corners.swapaxes(0, 1)
    return np.concatenate([np.stack([middles, apex, one], 1), np.stack([middles, other, apex], 1)])


def _merged(one: Samples, other: Samples) -> Samples:
    order = np.argsort(np.concatenate([one.keys, other.keys]))
    return Samples(*(np.concatenate(each)[order] for each in zip(one, other, strict=True)))
