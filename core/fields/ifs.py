"""Iterated function systems: fractals that fold space onto a smaller copy of itself."""

import math
from collections.abc import Iterator
from functools import reduce

from . import primitives
from .distance_field import Constants, DistanceField, Formula, Sample, Viewpoint
from .escape_time import MIN_GROWTH
from .formula import Maths, Value

ROOT_THIRD, INRADIUS = math.sqrt(1 / 3), math.sqrt(1 / 6)
SLAB = 0.02  # half the thickness of the Apollonian gasket's floor
SAFE_FRACTION = 0.3  # of its distances, since inversion bends them
# About its centre. It stands on the cube's floor, and its edges are as long as the cube's.
TETRAHEDRON = (
    (0, 0, 3 * INRADIUS),
    (-1, -ROOT_THIRD, -INRADIUS),
    (1, -ROOT_THIRD, -INRADIUS),
    (0, 2 * ROOT_THIRD, -INRADIUS),
)


def _turned_axes(m: Maths, angles: Value) -> list[Value]:
    """Where X, Y and Z end up after turning by these radians about X, then Y, then Z."""
    (sx, sy, sz), (cx, cy, cz) = m.parts(m.sin(angles)), m.parts(m.cos(angles))
    ahead, aside = m.vector(sy * cz, sy * sz, cy), m.vector(-sz, cz, 0.0)
    return [
        m.vector(cy * cz, cy * sz, -sy),
        m.multiply_add(ahead, sx, aside * cx),
        m.multiply_add(ahead, cx, aside * -sx),
    ]


def _turned(m: Maths, point: Value, axes: list[Value]) -> Value:
    x, y, z = m.parts(point)
    return m.multiply_add(x, axes[0], m.multiply_add(y, axes[1], z * axes[2]))


def _folded_menger_set_up(
    m: Maths, levels: int, turn: Value, plane: Value, lattice: Value = None
) -> Constants:
    constants = {"Mirror": primitives.unit(m, plane)}
    if lattice is not None:
        constants["Bay"] = m.max(lattice, 2.0) / 3.0
    for level in range(1, levels + 1):
        axes = _turned_axes(m, turn * m.vector(*[math.pi / 180 / level] * 3))
        constants |= {f"{name}{level}": axes[k] for k, name in enumerate("XYZ")}
    return constants


def _menger(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    cube = primitives.box(m, point, 1.0) if exact else primitives.largest(m, m.abs(point)) - 1.0
    tunnels = [_tunnels(m, point, 3.0**-level, exact) for level in range(shape.levels)]
    return _carved(m, [cube, *tunnels])


def _folded_menger(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    tunnels, first = [], point
    for level in range(1, shape.levels + 1):
        point = _turned(m, point, [shape.constants[f"{name}{level}"] for name in "XYZ"])
        point = primitives.fold(m, point, shape.constants["Mirror"])
        tunnels.append(_tunnels(m, point, 3.0**-level, exact))
        first = point if level == 1 else first
    if "Bay" in shape.constants:  # its beams are one of the first level's cells thick
        hall = _tunnels(m, first, shape.constants["Bay"], exact, shape.constants["Bay"] - 1 / 3)
    elif exact:
        hall = -primitives.cross(m, point, 1.0, 1 / 3)
    else:
        x, y, z = m.parts(m.abs(point))
        low, high = m.min(x, y), m.max(x, y)
        hall = m.min(1 / 3 - m.max(low, m.min(high, z)), 1.0 - m.max(high, z))
    return _carved(m, [hall, *tunnels])


def _tunnels(
    m: Maths, point: Value, half_cell: Value, exact: bool, half_width: Value = None
) -> Value:
    """Solid, but for a cross through every cell of a grid. The crosses meet end to end."""
    in_cell = primitives.repeat(m, point, 2 * half_cell)
    half_width = half_cell / 3 if half_width is None else half_width
    if exact:
        return -primitives.cross(m, in_cell, 2 * half_cell, half_width)
    x, y, z = m.parts(m.abs(in_cell))
    return half_width - m.max(m.min(x, y), m.min(m.max(x, y), z))


def _carved(m: Maths, cuts: list[Value]) -> Sample:
    """What is left after every cut, coarsest first."""
    distance = reduce(m.max, cuts)
    return Sample(distance, lambda: _first_to_reach(m, iter(cuts), len(cuts), distance))


def _first_to_reach(m: Maths, cuts: Iterator[Value], count: int, distance: Value) -> Value:
    """The fraction of the cuts that had been made before the surface came to lie where it does."""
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


def _apollonian(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    """Each level wraps space into one cell and inverts it in a sphere, which turns a slab of floor
    into spheres that touch."""
    stretch, squares = 1.0, []
    for _ in range(shape.levels):
        point = primitives.repeat(m, point, 2.0)
        squares.append(m.max(m.dot(point, point), 1e-6))
        gain = shape.constants["Inversion"] / squares[-1]
        point, stretch = point * gain, stretch * gain
    distance = (m.abs(m.parts(point)[2]) - SLAB) * SAFE_FRACTION / stretch
    return Sample(
        distance,
        lambda: 1.0 - m.smoothstep(0.05, 0.75, reduce(m.min, squares, m.length(point) + 1.0)),
    )


def _kaleidoscope_set_up(
    m: Maths, levels: int, growth: Value, angles: Value, plane: Value, offset: Value
) -> Constants:
    growth = m.max(m.abs(growth), MIN_GROWTH)
    axes = _turned_axes(m, angles * (math.pi / 180))
    return {name: axis * growth for name, axis in zip("XYZ", axes, strict=True)} | {
        "Mirror": primitives.unit(m, plane),
        "Scale": m.power(growth, -float(levels)),
        "Shift": primitives.unit(m, offset) * (1.0 - 1.0 / growth),
    }


def _kaleidoscope(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    """Knighty's kaleidoscopic IFS, with a cube's mirrors and one more.

    Each level replaces the unit ball by copies that touch it from within.
    """
    axes, orbit = [shape.constants[name] for name in "XYZ"], []
    for _ in range(shape.levels):
        point = primitives.sorted_parts(m, m.abs(point))
        point = primitives.fold(m, point, shape.constants["Mirror"])
        point = _turned(m, point - shape.constants["Shift"], axes)
        orbit.append(point)

    def trap() -> Value:
        """How near the orbit came to the origin."""
        return 1.0 - m.smoothstep(0.35, 1.0, reduce(m.min, map(m.length, orbit), m.length(point)))

    return Sample((m.length(point) - 1.0) * shape.constants["Scale"], trap)


MENGER = Formula(0, "menger", "Menger Sponge", "A cube with square tunnels at every scale", _menger)
FOLDED_MENGER = Formula(
    1,
    "folded_menger",
    "Folded Sponge",
    "An endless world of turned and mirrored tunnels",
    _folded_menger,
    ("turn", "plane", "lattice"),
    _folded_menger_set_up,
    Viewpoint((0.17, -0.035, 0.02), (0, 0, 0), ((-0.12, 0.14, 0.08), (-0.1, -0.18, -0.1))),
)
SIERPINSKI = Formula(
    3,
    "sierpinski",
    "Sierpinski Tetrahedron",
    "Four half-size copies of itself",
    _sierpinski,
    thickening=0.75,
)
APOLLONIAN = Formula(
    6,
    "apollonian",
    "Apollonian Gasket",
    "Endless vaults of spheres, with smaller ones in every gap",
    _apollonian,
    ("inversion",),
    lambda _maths, _levels, inversion: {"Inversion": inversion},
    Viewpoint((1.0, -0.75, 0.3), (0.55, 1, 0.36), ((1.05, 0.1, 0.42), (0.1, 1.0, 0.35))),
    is_estimate=True,
    slope=SAFE_FRACTION,
    thickening=0.2,
)
KALEIDOSCOPE = Formula(
    7,
    "kaleidoscope",
    "Kaleidoscopic IFS",
    "Copies of a ball within itself, through mirrors and turns of your choice",
    _kaleidoscope,
    ("growth", "angles", "plane", "offset"),
    _kaleidoscope_set_up,
    thickening=0.3,
)
