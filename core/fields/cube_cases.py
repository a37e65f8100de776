"""The marching-cubes table, derived from one rule rather than typed in.

On each face of the cube, the surface cuts off each run of inside corners. The rule looks at that
face alone, so neighbouring cubes always agree and the mesh is closed. Corner k of the cube lies
at (k & 1, k >> 1 & 1, k >> 2 & 1); an edge is its lower corner and its axis.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ..arrays import Ints

Edge = tuple[int, int]
Triangle = tuple[Edge, Edge, Edge]
MAX_TRIANGLES = 5


def _faces() -> Iterator[list[int]]:
    """The corners of each face, anticlockwise seen from outside."""
    for axis in range(3):
        u, v = 1 << (axis + 1) % 3, 1 << (axis + 2) % 3
        yield [0, v, u + v, u]
        yield [(1 << axis) + corner for corner in (0, u, u + v, v)]


def _edge(one: int, other: int) -> Edge:
    return one & other, (one ^ other).bit_length() - 1


def _loops(case: int) -> Iterator[list[Edge]]:
    following: dict[Edge, Edge] = {}
    for corners in _faces():
        crossings = [
            (_edge(one, other), bool(case >> other & 1))
            for one, other in zip(corners, corners[1:] + corners[:1], strict=True)
            if (case >> one ^ case >> other) & 1
        ]
        for index, (edge, enters) in enumerate(crossings):
            if enters:
                following[edge] = crossings[(index + 1) % len(crossings)][0]
    while following:
        loop = [next(iter(following))]
        while (edge := following.pop(loop[-1])) != loop[0]:
            loop.append(edge)
        yield loop


@cache
def _diagonal_cost(one: Edge, other: Edge) -> float:
    """Its squared length, unless it lies in a face, where the next cube might use it as well."""
    ends = [
        [0.5 if k == axis else corner >> k & 1 for k in range(3)] for corner, axis in (one, other)
    ]
    if any(a == b != 0.5 for a, b in zip(*ends, strict=True)):
        return float("inf")
    return sum((a - b) ** 2 for a, b in zip(*ends, strict=True))


@cache
def _triangulated(loop: tuple[Edge, ...]) -> tuple[float, tuple[Triangle, ...]]:
    """The cheapest triangles that fill a loop, and their cost."""
    if len(loop) < 3:
        return 0, ()
    ways = []
    for apex in range(1, len(loop) - 1):
        cost, triangles = 0.0, ((loop[0], loop[apex], loop[-1]),)
        for part in (loop[: apex + 1], loop[apex:]):
            if len(part) > 2:
                part_cost, part_triangles = _triangulated(part)
                cost += part_cost + _diagonal_cost(part[0], part[-1])
                triangles += part_triangles
        ways.append((cost, triangles))
    return min(ways)


@cache
def triangle_table() -> Ints:
    """(256, 5, 3) edges as 3 · corner + axis, wound to face outwards and padded with -1."""
    table = np.full((256, MAX_TRIANGLES, 3), -1)
    for case in range(256):
        triangles = [each for loop in _loops(case) for each in _triangulated(tuple(loop))[1]]
        for index, triangle in enumerate(triangles):
            table[case, index] = [3 * corner + axis for corner, axis in triangle]
    return table
