"""Fractals of the points whose orbits stay bounded, with distances from a running derivative."""

from collections.abc import Callable
from functools import reduce

from . import primitives
from .distance_field import Constants, DistanceField, Formula, Sample
from .formula import Maths, Value

MIN_GROWTH = 1.25
DEFAULT_QUATERNION = (-0.2, 0.6, 0.42)
MAX_ESTIMATE = 0.5  # near a critical point the derivative vanishes, and the estimate runs wild

# From the orbit's radius and its parts: the next parts, and how much the step stretches space.
Step = Callable[..., tuple[list[Value], Value]]


def _mandelbox_set_up(m: Maths, levels: int, growth: Value, julia: Value = None) -> Constants:
    # A keyframed value may pass through the sizes at which nothing escapes.
    size = m.max(m.abs(growth), MIN_GROWTH)
    is_positive = 1.0 - m.less(growth, 0.0)
    # The set just fills a cube of this half-side.
    half = m.mix(2.0, 2.0 * (size + 1.0) / (size - 1.0), is_positive)
    constants = {"Growth": size * m.multiply_add(is_positive, 2.0, -1.0), "Half": half}
    # Much of it is dust, which a skin no thicker than its last level joins up.
    constants["Skin"] = m.min(m.power(size, -float(levels)) * 0.3, 0.003)
    if julia is not None:
        # Beyond this, a coordinate that the box fold has mirrored can only grow.
        half = m.multiply_add(size, 2.0, primitives.largest(m, m.abs(julia))) / (size - 1.0)
        constants |= {"Half": half, "Julia": julia}
    return constants


def _mandelbox(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    """Tom Lowe's box fold and sphere fold."""
    growth, half = shape.constants["Growth"], shape.constants["Half"]
    start = place = point * half
    offset, offset_slope = shape.constants.get("Julia", start), "Julia" not in shape.constants
    stretch, squares = 1.0, []
    for _ in range(shape.levels):
        place = m.multiply_add(m.clamp(place, -1.0, 1.0), 2.0, -place)
        squares.append(m.dot(place, place))
        gain = growth / m.clamp(squares[-1], 0.25, 1.0)
        place = m.multiply_add(place, gain, offset)
        stretch = m.multiply_add(stretch, m.abs(gain), float(offset_slope))
    # Solid is whatever has not yet left the cube.
    escaped = (primitives.largest(m, m.abs(place)) / half - 1.0) / stretch
    distance = m.max(escaped - shape.constants["Skin"], primitives.largest(m, m.abs(point)) - 1.0)
    return Sample(
        distance, lambda: 1.0 - m.smoothstep(0.1, 0.9, reduce(m.min, squares, m.dot(start, start)))
    )


def _power_set_up(m: Maths, levels: int, power: Value, julia: Value = None) -> Constants:
    """The radius is that of the ball beyond which every orbit of z^power + c escapes."""
    offset = 1.0 if julia is None else m.length(julia)
    radius = m.power(offset + 1.0, 1.0 / (power - 1.0))
    constants = {}
    if julia is not None:
        for _ in range(3):
            radius = m.power(radius + offset, 1.0 / power)
        constants["Julia"] = julia
    potential = m.log(radius) * m.power(power, -float(levels))
    return constants | {"Power": power, "Radius": radius, "Potential": potential}


def _escape(
    m: Maths, shape: DistanceField, point: Value, orbit: list[Value], start: Value, step: Step
) -> Sample:
    """The Hubbard-Douady estimate of the distance to the points still in the ball at the end.

    Those lie within one level of the potential, log(radius) / power^levels. `orbit` is the parts
    of the first z, and `start` its radius.
    """
    power, ball = shape.constants["Power"], shape.constants["Radius"]
    bailout = ball * 2.0

    def once(radius: Value, slope: Value, level: Value, *parts: Value) -> list[Value]:
        # Nodes also step the orbits that have escaped, and those must not overflow.
        (further, *parts_after), stretch = step(m.min(radius, bailout), slope, *parts)
        return [further, stretch, level * power, *parts_after]

    def is_going(radius: Value, *_: Value) -> Value:
        return m.less(radius, bailout)

    state = [start, 1.0, shape.constants["Potential"], *orbit]
    radius, slope, level = m.iterate(shape.levels, once, state, is_going)[:3]
    radius = m.max(radius, 0.5)
    estimate = (m.log(radius) - level) * radius / m.multiply_add(slope, ball * 2.0, 1e-12)
    distance = m.max(m.clamp(estimate, -MAX_ESTIMATE, MAX_ESTIMATE), m.length(point) - 1.0)

    def trap() -> Value:
        """How near the orbit came to the origin."""

        def trapped(radius: Value, nearest: Value, *rest: Value) -> list[Value]:
            further, *rest_after = once(radius, *rest)
            return [further, m.min(nearest, further), *rest_after]

        nearest = m.iterate(shape.levels, trapped, [start, *state], is_going)[1]
        return 1.0 - m.smoothstep(power * 0.07 - 0.1, 0.95, m.min(nearest, 1.0))

    return Sample(distance, trap)


def _mandelbulb(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    """White and Nylander's power: the radius is raised, and both polar angles are multiplied."""
    power, start = shape.constants["Power"], point * shape.constants["Radius"]
    lower_power, offset_slope = power - 1.0, float("Julia" not in shape.constants)

    def step(radius: Value, slope: Value, place: Value, offset: Value) -> tuple[list[Value], Value]:
        x, y, z = m.parts(place)
        # On the axis a graphics card's atan2 is undefined.
        polar = m.atan2(m.sqrt(m.multiply_add(x, x, m.multiply_add(y, y, 1e-30))), z) * power
        azimuth, ring = m.atan2(y, x + 1e-20) * power, m.sin(polar)
        direction = m.vector(ring * m.cos(azimuth), ring * m.sin(azimuth), m.cos(polar))
        gain = m.power(radius, lower_power)
        place = m.multiply_add(direction, gain * radius, offset)
        return [m.length(place), place, offset], m.multiply_add(gain * power, slope, offset_slope)

    orbit = [start, shape.constants.get("Julia", start)]
    return _escape(m, shape, point, orbit, m.length(start), step)


def _quaternion_set_up(m: Maths, levels: int, slice: Value, julia: Value = None) -> Constants:
    julia = m.vector(*DEFAULT_QUATERNION) if julia is None else julia
    return _power_set_up(m, levels, 2.0, julia) | {"Slice": slice}


def _quaternion_julia(m: Maths, shape: DistanceField, point: Value, exact: bool) -> Sample:
    """q² + c, where x is the real part and the fourth coordinate is the slice."""
    x, y, z = m.parts(point * shape.constants["Radius"])
    real_offset, i, j = m.parts(shape.constants["Julia"])
    offset = m.vector(i, j, 0.0)

    def modulus(real: Value, imaginary: Value) -> Value:
        return m.sqrt(m.multiply_add(real, real, m.dot(imaginary, imaginary)))

    def step(
        radius: Value, slope: Value, real: Value, imaginary: Value
    ) -> tuple[list[Value], Value]:
        squared = m.multiply_add(real, real, real_offset) - m.dot(imaginary, imaginary)
        imaginary = m.multiply_add(imaginary, real * 2.0, offset)
        return [modulus(squared, imaginary), squared, imaginary], radius * slope * 2.0

    imaginary = m.vector(y, z, shape.constants["Slice"])
    return _escape(m, shape, point, [x, imaginary], modulus(x, imaginary), step)


MANDELBOX = Formula(
    2,
    "mandelbox",
    "Mandelbox",
    "A cube of arches, folded through a box and a sphere",
    _mandelbox,
    ("growth", "julia"),
    _mandelbox_set_up,
    is_estimate=True,
    thickening=0.3,
)
MANDELBULB = Formula(
    4,
    "mandelbulb",
    "Mandelbulb",
    "The Mandelbrot set's cousin in three dimensions",
    _mandelbulb,
    ("power", "julia"),
    _power_set_up,
    is_estimate=True,
    slope=0.5,
    thickening=0.15,
)
QUATERNION_JULIA = Formula(
    5,
    "quaternion_julia",
    "Quaternion Julia Set",
    "Twisted strands: a slice through a Julia set of four dimensions",
    _quaternion_julia,
    ("julia", "slice"),
    _quaternion_set_up,
    is_estimate=True,
    slope=0.5,
    thickening=0.15,
)
