"""What distance fields are made of: shapes, ways to join them, and ways to bend space.

Each is a formula over `Maths`. A shape is centred on the origin and negative inside.
"""

from collections.abc import Iterable
from functools import reduce

from .formula import Maths, Value

# The corners of a tetrahedron: the fewest samples that give a centred gradient.
GRADIENT_OFFSETS = ((1, -1, -1), (-1, -1, 1), (-1, 1, -1), (1, 1, 1))


def sphere(m: Maths, point: Value, radius: Value) -> Value:
    return m.length(point) - radius


def box(m: Maths, point: Value, half_size: Value) -> Value:
    beyond = m.abs(point) - half_size
    x, y, z = m.parts(beyond)
    return m.length(m.max(beyond, 0.0)) + m.min(m.max(m.max(x, y), z), 0.0)


def torus(m: Maths, point: Value, radius: Value, tube_radius: Value) -> Value:
    """It lies round the Z axis."""
    x, y, z = m.parts(point)
    from_ring = m.sqrt(m.multiply_add(x, x, y * y)) - radius
    return m.sqrt(m.multiply_add(from_ring, from_ring, z * z)) - tube_radius


def cross(m: Maths, point: Value, half_length: Value, half_width: Value) -> Value:
    """Three boxes, one along each axis. The nearest lies along the point's largest part."""
    ordered = sorted_parts(m, m.abs(point))
    return box(m, ordered, m.vector(half_length, half_width, half_width))


def union(m: Maths, first: Value, second: Value) -> Value:
    return m.min(first, second)


def intersection(m: Maths, first: Value, second: Value) -> Value:
    return m.max(first, second)


def subtraction(m: Maths, first: Value, second: Value) -> Value:
    return m.max(first, -second)


def _fillet(m: Maths, gap: Value, blend: Value) -> Value:
    overlap = m.max(blend - m.abs(gap), 0.0)
    return overlap * overlap / m.max(blend * 4.0, 1e-12)


def smooth_union(m: Maths, first: Value, second: Value, blend: Value) -> Value:
    return union(m, first, second) - _fillet(m, first - second, blend)


def smooth_intersection(m: Maths, first: Value, second: Value, blend: Value) -> Value:
    return intersection(m, first, second) + _fillet(m, first - second, blend)


def smooth_subtraction(m: Maths, first: Value, second: Value, blend: Value) -> Value:
    return smooth_intersection(m, first, -second, blend)


def fold(m: Maths, point: Value, normal: Value) -> Value:
    """Mirror a point that lies behind the plane through the origin. `normal` has length 1 or 0."""
    return m.multiply_add(m.min(m.dot(point, normal), 0.0) * -2.0, normal, point)


def repeat(m: Maths, point: Value, period: Value) -> Value:
    """The point's place in its cell of an endless grid, one of which is centred on the origin."""
    return m.multiply_add(m.fract(m.multiply_add(point, 1.0 / period, 0.5)), period, period * -0.5)


def unit(m: Maths, vector: Value) -> Value:
    """Of length 1, or still zero."""
    return vector / m.max(m.length(vector), 1e-12)


def largest(m: Maths, vector: Value) -> Value:
    return reduce(m.max, m.parts(vector))


def sorted_parts(m: Maths, vector: Value) -> Value:
    """Largest first."""
    x, y, z = m.parts(vector)
    low, high = m.min(x, y), m.max(x, y)
    return m.vector(m.max(high, z), m.max(low, m.min(high, z)), m.min(low, z))


def gradient(m: Maths, samples: Iterable[Value]) -> Value:
    """From a field's values at the GRADIENT_OFFSETS, for each unit of those. It is never zero."""
    total: Value = m.vector(0, 0, 1e-15)
    for sample, offset in zip(samples, GRADIENT_OFFSETS, strict=True):
        total = m.multiply_add(sample, m.vector(*offset) / 4, total)
    return total
