"""What the material and the viewport both work out about a ray and the place that it hits."""

from collections.abc import Callable, Mapping

from . import primitives
from .distance_field import REACH
from .formula import Maths, Value

Field = Callable[[Value], Value]

COLOURS = ("colour", "fine_colour", "accent_colour")
PALETTE = (*COLOURS, "accent", "bands")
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
    places = (
        m.multiply_add(m.vector(*each), spread, point) for each in primitives.GRADIENT_OFFSETS
    )
    return m.normalize(primitives.gradient(m, map(field, places)))


def ambient_occlusion(m: Maths, field: Field, point: Value, facing: Value, slope: float) -> Value:
    """1 in the open, and less where other surfaces stand close over this one."""
    visibility: Value = 0.0
    for reach in OCCLUSION_REACHES:
        free = m.clamp(field(m.multiply_add(facing, reach, point)) * (1 / (reach * slope)))
        visibility = m.multiply_add(free, 1 / len(OCCLUSION_REACHES), visibility)
    return visibility


def palette(m: Maths, look: Mapping[str, Value], trap: Value) -> Value:
    """The gradient's colour at a value of the trap. `look` has the settings in PALETTE.

    Colours are mixed about as the eye sees them, or the brighter would swamp the other.
    """
    first, last, accent = (m.vector(*map(m.sqrt, m.parts(look[name]))) for name in COLOURS)
    # There and back, so that the bands have no seams.
    t = 1.0 - m.abs(m.multiply_add(m.fract(trap * m.max(look["bands"], 1.0) * 0.5), 2.0, -1.0))
    middle = 1.0 - m.smoothstep(0.0, 0.5, m.abs(t - 0.5))
    mixed = m.mix(m.mix(first, last, t), accent, middle * look["accent"])
    return mixed * mixed


def fog(m: Maths, travelled: Value, glow: Value) -> Value:
    """The fraction of a surface that is lost in the glow."""
    depth = travelled * glow * 0.4
    squared = depth * depth
    return 1.0 - m.exp(-depth * squared / (squared + 0.7))  # near things stay clear
