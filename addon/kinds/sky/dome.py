"""The node group that paints the sky.

Its colours are ramps over the sun's height, which hold one exposure from noon to midnight and look
alike in every engine and version. A physical sky is a million times darker by night, so it is
exposed for the sun's height, and gives way to the ramps after dusk.
"""

import math
from collections.abc import Sequence
from typing import Any

from ....core.fields.formula import Value
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.shading import smooth
from .layers import clouds, grouped, starlight, towards

INPUTS = {
    "Time": "Float",  # a fraction of the day
    "Rotation": "Vector",
    "Latitude": "Float",
    "Sun Declination": "Float",
    "Moon Declination": "Float",
    "Moon Phase": "Float",
    "Disc Radius": "Float",
    "Clouds": "Float",
    "Stars": "Float",
    "Brightness": "Float",
    "Physical": "Float",  # 1 where the next is linked
    "Scattering": "Color",  # of a Sky Texture
}
Colour = tuple[float, float, float]

# Each row of colours is for these sines of the sun's elevation: night, dusk, sunset, late, day.
HEIGHTS = (-0.22, -0.1, 0.02, 0.17, 0.5)
# fmt: off
ZENITH = (
    (0.005, 0.014, 0.055), (0.02, 0.045, 0.15), (0.05, 0.12, 0.32), (0.05, 0.18, 0.52),
    (0.025, 0.16, 0.66),
)
HORIZON = (
    (0.024, 0.055, 0.14), (0.1, 0.11, 0.25), (0.42, 0.3, 0.38), (0.55, 0.6, 0.7),
    (0.42, 0.68, 1),
)
SUNWARD = (
    (0.024, 0.055, 0.14), (0.7, 0.19, 0.04), (1.3, 0.3, 0.01), (1.15, 0.72, 0.3),
    (0.55, 0.77, 1),
)
SUNLIGHT = ((0, 0, 0), (0, 0, 0), (1, 0.42, 0.06), (1, 0.72, 0.36), (1, 0.96, 0.88))
CLOUD_LIT = (
    (0.06, 0.085, 0.15), (0.3, 0.12, 0.15), (1.15, 0.42, 0.18), (1.15, 0.92, 0.7), (1.3, 1.3, 1.3),
)
CLOUD_SHADE = (
    (0.014, 0.024, 0.05), (0.04, 0.045, 0.1), (0.15, 0.11, 0.19), (0.36, 0.37, 0.46),
    (0.52, 0.61, 0.76),
)
FILL = ((0.09, 0.13, 0.23), (0.13, 0.12, 0.19), (0.27, 0.16, 0.13), (0.2, 0.13, 0.07), (0, 0, 0))
# fmt: on
MOONLIGHT = (0.8, 0.88, 1)


def node_group() -> Any:
    return formula_group("Sky", "ShaderNodeTree", INPUTS, {"Colour": "Color"}, _body)


def _body(m: NodeMaths, given: Terms) -> Terms:
    turn = {"Vector": m.node("ShaderNodeTexCoord")["Generated"], "Rotation": given["Rotation"]}
    turned = m.node("ShaderNodeVectorRotate", turn, rotation_type="EULER_XYZ", invert=True)
    view, latitude = m.normalize(turned["Vector"]), given["Latitude"]
    hour = (given["Time"] - 0.5) * math.tau
    sun = towards(m, latitude, given["Sun Declination"], hour)
    moon = towards(m, latitude, given["Moon Declination"], hour - given["Moon Phase"] * math.tau)
    up, sun_height = m.parts(view)[2], m.parts(sun)[2]
    night = smooth(m, -0.03, -0.22, sun_height)
    sunlight = _by_hour(m, sun, SUNLIGHT)

    stars = starlight(m, view, latitude, hour) * (given["Stars"] * night)
    bodies = _discs(m, view, sun, moon, given["Disc Radius"], sunlight, night, stars)
    # The lamps give the light and the glitter of the discs, so only the camera sees these.
    is_seen = m.node("ShaderNodeLightPath")["Is Camera Ray"]
    bodies = bodies * (is_seen * smooth(m, -0.004, 0.0, up))

    cover, lit, _ = m.parts(clouds(m, view, sun, hour, given["Clouds"]))
    cover = cover * (0.5 + 0.5 * is_seen)  # mirrored in full, clouds look like oil on the water
    cloud = m.mix(_by_hour(m, sun, CLOUD_SHADE), _by_hour(m, sun, CLOUD_LIT), lit)
    halos = _halos(m, view, sun, moon, sunlight, night) * (1.0 - cover * 0.35)
    # Its horizon is the colour of the haze, into which far land fades.
    is_physical = given["Physical"] * smooth(m, -0.1, -0.04, sun_height)
    aloft = 1.0 - m.exp(m.max(up, 0.0) * -16.0)
    air = m.mix(
        _air(m, view, sun), _exposed(m, given["Scattering"], sun_height), is_physical * aloft
    )
    sky = m.mix(air, cloud, cover) + halos + bodies * m.power(1.0 - cover, 2.0)

    # An eye opens up for the shadows once the sun is low. They get more light, from overhead,
    # where water hardly mirrors it.
    fill = _by_hour(m, sun, FILL) * ((1.0 - is_seen) * smooth(m, 0.3, 0.7, up))
    ground = 1.0 - 0.75 * smooth(m, 0.0, -0.25, up)
    return {"Colour": (sky + fill) * (ground * given["Brightness"])}


def _by_hour(m: NodeMaths, sun: Value, colours: Sequence[Colour]) -> Value:
    lowest, highest = HEIGHTS[0], HEIGHTS[-1]
    places = [(height - lowest) / (highest - lowest) for height in HEIGHTS]
    place = m.tree.remap(m.parts(sun)[2].handle, (lowest, highest), (0, 1))
    return m.term(m.tree.ramp(place, list(zip(places, colours, strict=True))))


@grouped("Air")
def _air(m: NodeMaths, view: Value, sun: Value) -> Value:
    low = m.exp(m.max(m.parts(view)[2], 0.0) * -7.0)
    air = m.mix(_by_hour(m, sun, ZENITH), _by_hour(m, sun, HORIZON), low)
    return m.mix(air, _by_hour(m, sun, SUNWARD), low * m.exp((m.dot(view, sun) - 1.0) * 1.6))


def _exposed(m: NodeMaths, radiance: Value, sun_height: Value) -> Value:
    """The gain undoes most of the fall of the median, and Reinhard's curve holds the glare."""
    height = m.max(sun_height, -0.075)
    light = radiance * (0.14 + m.exp(height / -0.15) * 0.13 + m.exp(height / -0.028) * 0.26)
    return light / (1.0 + m.dot(light, (0.15, 0.5, 0.05)))


def haze_colour(m: NodeMaths, view: Value, sun: Value, clear: Value, mist: Value) -> Value:
    """That of the sky in this direction. Thin haze, which leaves much `clear`, is bluer."""
    east, north, up = m.parts(view)
    air = _air(m, m.vector(east, north, m.max(up, 0.0) * 0.5 + clear * 0.1), sun)
    pale = m.mix(_by_hour(m, sun, CLOUD_SHADE), _by_hour(m, sun, CLOUD_LIT), 0.4)
    glow = _by_hour(m, sun, SUNLIGHT) * (m.exp(m.length(view - sun) * -5.0) * 0.4)
    return m.mix((air + glow) * (1.0 - clear * 0.4), pale + glow, mist * 0.7)


@grouped("Halos")
def _halos(
    m: NodeMaths, view: Value, sun: Value, moon: Value, sunlight: Value, night: Value
) -> Value:
    from_sun, from_moon = m.length(view - sun), m.length(view - moon)
    round_sun = m.exp(from_sun * -5.0) * 0.4 + m.exp(from_sun * -24.0) * 1.3
    round_moon = m.exp(from_moon * -4.0) * 0.02 + m.exp(from_moon * -22.0) * 0.12
    fullness = (1.0 - m.dot(sun, moon)) * night * smooth(m, -0.1, 0.0, m.parts(moon)[2])
    return sunlight * round_sun + round_moon * fullness * (0.5, 0.7, 1.0)


@grouped("Discs")
def _discs(
    m: NodeMaths,
    view: Value,
    sun: Value,
    moon: Value,
    radius: Value,
    sunlight: Value,
    night: Value,
    stars: Value,
) -> Value:
    """The moon is a ball, lit from where the sun is, and hides the stars behind it."""
    on_sun = smooth(m, 1.0, 0.9, m.length(view - sun) / radius)
    across = (view - moon) / radius
    normal = across - moon * m.sqrt(m.max(1.0 - m.dot(across, across), 0.0))
    lit = smooth(m, -0.05, 0.15, m.dot(normal, sun))
    seas = 0.5 + 0.5 * smooth(m, 0.38, 0.58, m.term(m.tree.noise(across.handle, 1.5, 3)))
    face = lit * seas * (0.35 + 0.75 * night) * MOONLIGHT
    return sunlight * (on_sun * 30.0) + m.mix(stars, face, smooth(m, 1.0, 0.9, m.length(across)))
