"""Many inverse balls, summed by splitting 1 / distance as in the multilevel summation method.

Within a cutoff, 1 / distance is replaced by a smooth polynomial. The sum of these softened terms,
the far field, is worked out on a coarse grid and interpolated. What is left of each term is zero
beyond the cutoff, so a point meets only the few balls that are near it.
"""

import itertools
import math

import numpy as np

from ...arrays import Floats
from ...steps import Steps, chunks
from .balls import Balls
from .field import ONE, BallField, InverseField, LocalField
from .metric import at_least_zero, squared_lengths

MAX_EXACT_BALLS = 100
MAX_NODES = 32_000
CUTOFF = 2.5  # in steps of the coarse grid
REFINEMENT = 3  # cubic interpolation gives a grid so much finer, on which linear is enough
MAX_AT_BORDER = 0.9
TERMS_AT_ONCE, PAIRS_AT_ONCE = 100_000, 25_000
SIDES = np.array([[-1], [1]])
ROUNDING = np.float32(5e-5)
GRID_COST = 10  # interpolating takes as long as summing so many balls


def inverse_field(balls: Balls) -> Steps[BallField]:
    if len(balls.radii) <= MAX_EXACT_BALLS or balls.shapes.size:
        return InverseField(balls)
    low, high = _box_round_surface(balls)
    step = float(np.prod(high - low) / MAX_NODES) ** (1 / 3)
    while np.prod(counts := np.ceil((high - low) / step).astype(int) + 3) > MAX_NODES:
        step *= 1.03
    nodes = [
        start + step * np.arange(-1, count - 1) for start, count in zip(low, counts, strict=True)
    ]
    coarse = yield from _far_sums(balls, nodes, CUTOFF * step)
    return SplitInverseField(balls, coarse, low, step)


def _box_round_surface(balls: Balls) -> tuple[Floats, Floats]:
    """Beyond each side the field is below 1, even if every ball lay straight behind the point."""
    masses = balls.radii * balls.strengths
    centres, masses = balls.centres[masses > 0], masses[masses > 0, None]
    sides = np.hstack([-centres, centres])
    depths = sides.max(axis=0) - sides
    margins = np.full(6, masses.sum() / MAX_AT_BORDER)
    while (can_shrink := (masses / (depths + 0.8 * margins)).sum(axis=0) < MAX_AT_BORDER).any():
        margins[can_shrink] *= 0.8
    return balls.centres.min(axis=0) - margins[:3], balls.centres.max(axis=0) + margins[3:]


def _softened(squared: Floats) -> Floats:
    """Meets 1 / distance at 1 with the same slope and curvature."""
    softened = np.float32(3 / 8) * squared
    softened -= np.float32(5 / 4)
    softened *= squared
    return np.add(softened, np.float32(15 / 8), out=softened)


def _softened_slope(squared: Floats) -> Floats:
    """The same for 1 / distance³."""
    return np.float32(5 / 2) - np.float32(3 / 2) * squared


def _far_sums(balls: Balls, nodes: list[Floats], cutoff: float) -> Steps[Floats]:
    """(5, x, y, z): the far field, and the far part of the weighted colour and of its weight."""
    x, y, z = (
        np.square((each - centres[:, None]) / cutoff).astype(np.float32)
        for each, centres in zip(nodes, balls.centres.T, strict=True)
    )
    masses = (balls.radii * balls.strengths / cutoff).astype(np.float32)
    rgba = np.vstack([balls.colours.T, np.ones(len(masses))])
    rgba *= balls.strengths * np.maximum(balls.radii / cutoff, 0) ** 3
    sums = np.zeros((5, len(nodes[0]), len(nodes[1]) * len(nodes[2])), np.float32)
    for part in chunks(len(masses), TERMS_AT_ONCE // sums.shape[2]):
        aside = (y[part, :, None] + z[part, None]).reshape(part.stop - part.start, -1)
        tints = rgba[:, part].astype(np.float32)
        for plane, across in enumerate(x[part].T):
            squared = aside + across[:, None]
            near = np.flatnonzero(squared < 1)
            within = squared.take(near)
            squared.put(near, 1)
            terms = ONE / np.sqrt(squared)
            weights = terms / squared
            terms.put(near, _softened(within))
            weights.put(near, _softened_slope(within))
            sums[0, plane] += masses[part] @ terms
            sums[1:, plane] += tints @ weights
        yield part.stop / len(masses)
    return sums.reshape(5, *map(len, nodes))


def _refined(coarse: Floats) -> Floats:
    """By cubic Lagrange interpolation, which uses up one node at each end of every axis."""
    t = np.arange(REFINEMENT + 1) / REFINEMENT
    knots = (-1, 0, 1, 2)
    basis = np.array([math.prod((t - j) / (i - j) for j in knots if j != i) for i in knots])
    for count in coarse.shape:
        matrix = np.zeros((count, (count - 3) * REFINEMENT + 1), np.float32)
        for first in range(count - 3):
            matrix[first : first + 4, first * REFINEMENT :][:, : REFINEMENT + 1] = basis
        coarse = np.tensordot(coarse, matrix, (0, 0))
    return coarse


class SplitInverseField(LocalField):
    CORE = np.float32(1e-20)
    level = InverseField.level

    def __init__(self, balls: Balls, coarse: Floats, low: Floats, step: float) -> None:
        cutoff = CUTOFF * step
        super().__init__(balls, np.full(len(balls.radii), cutoff))
        self.scales[:] = 1 / cutoff
        self.weights[:] = balls.radii * balls.strengths / cutoff
        self.rgba *= np.abs(balls.radii / cutoff) ** 3
        self.low, self.step, self.far_rgba = low, step, coarse[1:, 1:-1, 1:-1, 1:-1]
        self.far = _refined(coarse[0])
        slopes = [np.abs(np.diff(self.far, axis=axis)).max() for axis in range(3)]
        self.steepest = float(sum(slopes)) * REFINEMENT / step
        bends = [np.abs(np.diff(self.far, 2, axis)).max() for axis in range(3)]
        self.most_bent, self.most_far = float(sum(bends)), float(self.far.max())
        self.far_pulls = -np.array(np.gradient(self.far, step / REFINEMENT), np.float32)
        probes = balls.centres[:: len(balls.radii) // MAX_EXACT_BALLS]
        apart = squared_lengths(probes.T[:, :, None] - balls.centres.T[:, None])
        neighbours = int((apart < cutoff**2).sum()) // len(probes)
        # A batch of points meets the neighbours of them all: about three times those of one.
        self.terms = min(GRID_COST + 3 * neighbours, len(balls.radii))
        self.batch = int(np.clip(PAIRS_AT_ONCE // (neighbours + 1), 64, self.batch))

    def strength(self, squared: Floats) -> Floats:
        np.minimum(squared, np.ones(squared.shape[-1], np.float32), out=squared)
        softened = _softened(squared)
        squared += self.CORE
        np.divide(ONE, np.sqrt(squared, out=squared), out=squared)
        return np.subtract(squared, softened, out=squared)

    def slope(self, squared: Floats) -> Floats:
        squared = np.minimum(squared + self.CORE, ONE)
        return ONE / (squared * np.sqrt(squared)) - _softened_slope(squared)

    def bounds(self) -> tuple[Floats, Floats]:
        return self.low, self.low + (np.array(self.far.shape) - 1) * self.step / REFINEMENT

    def extremes(self, centres: Floats, half_side: float) -> tuple[Floats, Floats]:
        """Among many balls the pulls mostly cancel, which bounds taken ball by ball cannot see. So
        the field is bounded by its slope and the most that it can bend, at each cube's corners."""
        lowest, highest, tilts = self._near_model(centres, half_side)
        x, y, z = centres.T[:, None] + SIDES * half_side
        corners = self.background(x[:, None, None], y[:, None], z)
        along_x, along_y, along_z = tilts[:, None] * SIDES
        corners = corners + (along_x[:, None, None] + along_y[:, None] + along_z)
        # How far the far field strays from the mean of the corners. It has a kink at the border.
        steps, (low, high) = 2 * half_side * REFINEMENT / self.step, self.bounds()
        is_within = ((centres - half_side >= low) & (centres + half_side <= high)).all(axis=1)
        bend = np.where(is_within, self.most_bent * (steps / 4 + steps**2 / 8), np.inf)
        slack = np.minimum(bend, self.steepest * half_side)
        corners = corners.reshape(8, -1)
        most = np.minimum(corners.max(axis=0) + slack, self.most_far + np.abs(tilts).sum(axis=0))
        return lowest + corners.min(axis=0) - slack - ROUNDING, highest + most + ROUNDING

    def _near_model(self, centres: Floats, half_side: float) -> tuple[Floats, Floats, Floats]:
        """Bounds on what is left of the near terms when a linear part is taken out, and how much
        that part rises over half a side, (3, cubes). A ball too close for that has no such part."""
        (boxes, balls), gaps, half = self._from_cubes(centres, half_side)
        nearest, farthest = self.metric.squared_range(balls, gaps, half)
        is_linear = nearest > (too_close := np.square(2 * half))
        # The second derivatives: a term bends down across the line to its ball, and up along it.
        across = self.slope(np.maximum(nearest, too_close))
        along = 2 * across + np.float32(7.5) * at_least_zero(ONE - nearest)
        squared, reach = squared_lengths(gaps), np.float32(1.5) * np.square(half)
        weights = self.weights.take(balls)
        gaps *= self.slope(squared) * is_linear * (weights * -half)
        least = self.strength(squared)
        most = least + along * reach
        least -= across * reach
        close = np.flatnonzero(~is_linear)
        least[close], most[close] = self.strength(farthest[close]), self.strength(nearest[close])
        ends = least * (weights * (ONE - ROUNDING)), most * (weights * (ONE + ROUNDING))
        columns = np.minimum(*ends), np.maximum(*ends), *gaps
        lowest, highest, *tilts = (np.bincount(boxes, each, len(centres)) for each in columns)
        return lowest, highest, np.array(tilts)

    def background(self, x: Floats, y: Floats, z: Floats) -> Floats:
        return self._trilinear(self.far[None], (x, y, z), self.step / REFINEMENT)[0]

    def background_shading(self, x: Floats, y: Floats, z: Floats) -> Floats:
        points = x, y, z
        pulls = self._trilinear(self.far_pulls, points, self.step / REFINEMENT)
        return np.concatenate([pulls, self._trilinear(self.far_rgba, points, self.step)])

    def _trilinear(self, grids: Floats, points: tuple[Floats, ...] | Floats, step: float) -> Floats:
        """(grids, ...) values. Beyond the border they stay as they are on it."""
        first, fractions = np.zeros((), np.intp), []
        for each, low, count in zip(points, self.low, grids.shape[1:], strict=True):
            place = ((each - low) / step).clip(0, count - 1)
            node = np.minimum(place.astype(np.intp), count - 2)
            first = first * count + node
            fractions.append((place - node).astype(np.float32))
        flat = grids.reshape(len(grids), -1)
        _, _, rows, columns = grids.shape
        values = np.empty((len(grids), *first.shape), np.float32)
        for grid, value in zip(flat, values, strict=True):
            corners = [
                grid[(i * rows + j) * columns + k :].take(first)
                for i, j, k in itertools.product((0, 1), repeat=3)
            ]
            for t in reversed(fractions):
                for a, b in zip(corners[::2], corners[1::2], strict=True):
                    b -= a
                    b *= t
                    a += b
                corners = corners[::2]
            value[:] = corners[0]
        return values
