"""What the material and the viewport both work out about a ray and the place that it hits."""

from collections.abc import Callable

from .formula import Maths, Value
from .fractals import REACH

Field = Callable[[Value], Value]

CORNERS = ((1, -1, -1), (-1, -1, 1), (-1, 1, -1), (1, 1, 1))
OCCLUSION_REACHES = (0.012, 0.04, 0.12)
# Clear of the cube's faces, so that a ray never starts on the surface.
BOUND = 1.01


def span(m: Maths, origin: Value, direction: Value, is_endless: bool) -> tuple[Value, Value]:
    """How far along the ray the fractal may start and end. A ray that misses ends first."""
    if is_endless:
        return 0.0, REACH
    # The tiny term keeps a ray along an axis from dividing by zero.
    inverse = 1.0 / (direction + 1e-20)
    middle, half = -origin * inverse, m.abs(inverse) * BOUND
    (near_x, near_y, near_z), (far_x, far_y, far_z) = m.parts(middle - half), m.parts(middle + half)
    return m.max(m.max(near_x, near_y), near_z), m.min(m.min(far_x, far_y), far_z)


def normal(m: Maths, field: Field, point: Value, spread: Value) -> Value:
    """The field's slope, from the corners of a small tetrahedron."""
    slope: Value = m.vector(0, 0, 1e-15)
    for corner in (m.vector(*each) for each in CORNERS):
        slope = m.multiply_add(field(m.multiply_add(corner, spread, point)), corner, slope)
    return m.normalize(slope)


def ambient_occlusion(m: Maths, field: Field, point: Value, facing: Value) -> Value:
    """1 in the open, and less where other surfaces stand close over this one."""
    share: Value = 0.0
    for reach in OCCLUSION_REACHES:
        free = m.clamp(field(m.multiply_add(facing, reach, point)) * (1 / reach))
        share = m.multiply_add(free, 1 / len(OCCLUSION_REACHES), share)
    return share


def palette(m: Maths, colour: Value, fine_colour: Value, level_trap: Value) -> Value:
    """Colours are mixed about as the eye sees them, or the brighter would swamp the other."""
    ends = [m.vector(*map(m.sqrt, m.parts(each))) for each in (colour, fine_colour)]
    mixed = m.mix(ends[0], ends[1], level_trap)
    return mixed * mixed


def fog(m: Maths, travelled: Value, glow: Value) -> Value:
    """The share of a surface that is lost in the glow."""
    depth = travelled * glow * 0.4
    squared = depth * depth
    return 1.0 - m.exp(-depth * squared / (squared + 0.7))  # near things stay clear
