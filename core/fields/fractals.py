"""The four fractals, each written once for numpy, nodes and GLSL.

They work in a space where the fractal's cube runs from -1 to 1. Whatever does not depend on the
point is worked out beforehand, as named constants, since a ray asks for the field many times.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from . import primitives
from .formula import Maths, Value

ROOT_THIRD, INRADIUS = math.sqrt(1 / 3), math.sqrt(1 / 6)
# About its centre. It stands on the cube's floor, and its edges are as long as the cube's.
TETRAHEDRON = (
    (0, 0, 3 * INRADIUS),
    (-1, -ROOT_THIRD, -INRADIUS),
    (1, -ROOT_THIRD, -INRADIUS),
    (0, 2 * ROOT_THIRD, -INRADIUS),
)
# How far a ray goes in the endless world.
REACH = 16.0


class Sample(NamedTuple):
    distance: Value
    # The level that shaped the surface here, from 0 for the coarsest to 1. Few callers need it.
    level_trap: Callable[[], Value]


@dataclass(frozen=True)
class DistanceField:
    formula: str
    levels: int
    constants: dict[str, Value]

    @staticmethod
    def of(
        m: Maths, formula: str, levels: int, turn: Value, plane: Value, growth: Value
    ) -> DistanceField:
        constants: dict[str, Value] = {}
        if formula == "folded_menger":
            constants["Mirror"] = primitives.unit(m, plane)
            for level in range(1, levels + 1):
                axes = _turned_axes(m, turn * (math.pi / 180 / level))
                constants |= {f"{name}{level}": axes[k] for k, name in enumerate("XYZ")}
        elif formula == "mandelbox":
            # The set just fills a cube of this half-side.
            wide = 2.0 * (growth + 1.0) / (growth - 1.0)
            constants = {"Growth": growth, "Half": m.mix(2.0, wide, m.less(0.0, growth))}
            # Much of it is dust, which a skin no thicker than its last level joins up.
            constants["Skin"] = m.min(m.power(m.abs(growth), -float(levels)) * 0.3, 0.003)
        return DistanceField(formula, levels, constants)

    @property
    def is_endless(self) -> bool:
        return self.formula == "folded_menger"

    def sample(self, m: Maths, point: Value, exact: bool = False) -> Sample:
        """Unless `exact`, corners are measured square: the same surface, in far fewer nodes."""
        return _FORMULAS[self.formula](m, self, point, exact)


def _turned_axes(m: Maths, angle: Value) -> list[Value]:
    """Where X, Y and Z end up after turning by the angle about X, then Y, then Z."""
    s, c = m.sin(angle), m.cos(angle)
    sc, cc, ss = s * c, c * c, s * s
    return [
        m.vector(cc, sc, -s),
        m.vector(sc * (s - 1.0), m.multiply_add(ss, s, cc), sc),
        m.vector(m.multiply_add(cc, s, ss), sc * (s - 1.0), cc),
    ]


def _menger(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    cube = primitives.box(m, point, 1.0) if exact else _largest(m, m.abs(point)) - 1.0
    tunnels = [_tunnels(m, point, 3.0**-level, exact) for level in range(shape.levels)]
    return _carved(m, [cube, *tunnels])


def _folded_menger(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    tunnels = []
    for level in range(1, shape.levels + 1):
        x, y, z = m.parts(point)
        to_x, to_y, to_z = (shape.constants[f"{name}{level}"] for name in "XYZ")
        point = m.multiply_add(x, to_x, m.multiply_add(y, to_y, z * to_z))
        point = primitives.fold(m, point, shape.constants["Mirror"])
        tunnels.append(_tunnels(m, point, 3.0**-level, exact))
    if exact:
        hall = -primitives.cross(m, point, 1.0, 1 / 3)
    else:
        x, y, z = m.parts(m.abs(point))
        low, high = m.min(x, y), m.max(x, y)
        hall = m.min(1 / 3 - m.max(low, m.min(high, z)), 1.0 - m.max(high, z))
    return _carved(m, [hall, *tunnels])


def _tunnels(m: Maths, point: Value, half_cell: float, exact: bool) -> Value:
    """Solid, but for a cross through every cell of a grid. The crosses meet end to end."""
    in_cell = primitives.repeat(m, point, 2 * half_cell)
    if exact:
        return -primitives.cross(m, in_cell, 2 * half_cell, half_cell / 3)
    x, y, z = m.parts(m.abs(in_cell))
    return half_cell / 3 - m.max(m.min(x, y), m.min(m.max(x, y), z))


def _largest(m: Maths, vector: Value) -> Value:
    return reduce(m.max, m.parts(vector))


def _carved(m: Maths, cuts: list[Value]) -> Sample:
    """What is left after every cut, coarsest first."""
    distance = reduce(m.max, cuts)
    return Sample(distance, lambda: _first_to_reach(m, iter(cuts), len(cuts), distance))


def _first_to_reach(m: Maths, cuts: Iterator[Value], count: int, distance: Value) -> Value:
    """The share of the cuts that had been made before the surface came to lie where it does."""
    nearly = distance - 2e-6
    earlier, so_far = distance * 0.0, None
    for _, cut in zip(range(count - 1), cuts, strict=False):
        so_far = cut if so_far is None else m.max(so_far, cut)
        earlier = earlier + m.less(so_far, nearly)
    return earlier * (1 / max(count - 1, 1))


def _sierpinski(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    """Each level folds the three lower copies onto the top one, and magnifies that."""
    top, *feet = (m.vector(*corner) for corner in TETRAHEDRON)
    points = [point - m.vector(0, -ROOT_THIRD / 2, INRADIUS - 1)]
    for _ in range(shape.levels):
        point = points[-1]
        for foot in feet:
            point = primitives.fold(m, point, (top - foot) / 2)
        points.append(m.multiply_add(point, 2.0, -top))

    def tetrahedron(level: int) -> Value:
        heights = (m.dot(points[level], corner / (-3 * INRADIUS)) for corner in (top, *feet))
        return m.multiply_add(reduce(m.max, heights), 2.0**-level, -INRADIUS * 2.0**-level)

    distance, count = tetrahedron(shape.levels), len(points)
    cuts = map(tetrahedron, range(count))
    return Sample(distance, lambda: _first_to_reach(m, cuts, count, distance))


def _mandelbox(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    growth, half = shape.constants["Growth"], shape.constants["Half"]
    start = place = point * half
    stretch, squares = 1.0, []
    for _ in range(shape.levels):
        place = m.multiply_add(m.clamp(place, -1.0, 1.0), 2.0, -place)
        squares.append(m.dot(place, place))
        gain = growth / m.clamp(squares[-1], 0.25, 1.0)
        place = m.multiply_add(place, gain, start)
        stretch = m.multiply_add(stretch, m.abs(gain), 1.0)
    # Solid is whatever has not yet left the cube.
    escaped = (_largest(m, m.abs(place)) / half - 1.0) / stretch
    distance = m.max(escaped - shape.constants["Skin"], _largest(m, m.abs(point)) - 1.0)

    def level_trap() -> Value:
        """It has no levels to tell apart, so colour follows how near the orbit came to zero."""
        return 1.0 - m.smoothstep(0.1, 0.9, reduce(m.min, squares, m.dot(start, start)))

    return Sample(distance, level_trap)


_FORMULAS = {
    "menger": _menger,
    "folded_menger": _folded_menger,
    "mandelbox": _mandelbox,
    "sierpinski": _sierpinski,
}
