"""The node group that paints the sky.

Its colours are ramps over the sun's height, which hold one exposure from noon to midnight and look
alike in every engine and version. A physical sky is a million times darker by night, so it is
exposed for the sun's height, and gives way to the ramps after dusk.
"""

import math
from collections.abc import Sequence
from typing import Any

from ....core.fields.formula import Value
from ...environment import underwater
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.patterns import Sines
from ...nodes.shading import camera_position, smooth
from .air import overhead, paleness
from .clouds import KILOMETRE, clouds
from .layers import grouped, starlight, towards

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
    "Drift": "Vector",  # of the clouds, in kilometres
    "Unit": "Float",  # the metres in one of the scene's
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
    (0.024, 0.055, 0.14), (0.7, 0.19, 0.04), (1.3, 0.3, 0.01), (1.5, 0.72, 0.17),
    (0.55, 0.77, 1),
)
SUNLIGHT = ((0, 0, 0), (0, 0, 0), (1, 0.42, 0.06), (1, 0.72, 0.36), (1, 0.96, 0.88))
GLOW = ((0, 0, 0), (0, 0, 0), (0.9, 0.38, 0.05), (0.9, 0.62, 0.28), (0.38, 0.37, 0.34))
CLOUD_LIT = (
    (0.06, 0.085, 0.15), (0.3, 0.12, 0.15), (1.15, 0.42, 0.18), (1.4, 1.08, 0.78), (1.6, 1.6, 1.6),
)
CLOUD_SHADE = (
    (0.014, 0.024, 0.05), (0.04, 0.045, 0.1), (0.15, 0.11, 0.19), (0.2, 0.22, 0.32),
    (0.25, 0.32, 0.46),
)
FILL = ((0.09, 0.13, 0.23), (0.13, 0.12, 0.19), (0.27, 0.16, 0.13), (0.2, 0.13, 0.07), (0, 0, 0))
# fmt: on
AMBIENT = ((0.015, 0.02, 0.04), (0.05, 0.05, 0.08), (0.2, 0.17, 0.2), (0.55, 0.5, 0.5), (1, 1, 1))
MOONLIGHT, COLD = (0.8, 0.88, 1), (0.84, 0.98, 1.14)
OVERCAST = (0.65, 1.0)  # the cover at which the air starts to turn grey, and has done


def node_group() -> Any:
    return formula_group("Sky", "ShaderNodeTree", INPUTS, {"Colour": "Color"}, _body)


def _body(m: NodeMaths, given: Terms) -> Terms:
    eye, rays = camera_position(m), m.node("ShaderNodeLightPath")
    outward = m.node("ShaderNodeTexCoord")["Generated"]
    view, latitude = m.normalize(unturned(m, outward, given["Rotation"])), given["Latitude"]
    hour = (given["Time"] - 0.5) * math.tau
    sun = towards(m, latitude, given["Sun Declination"], hour)
    moon = towards(m, latitude, given["Moon Declination"], hour - given["Moon Phase"] * math.tau)
    up, sun_height = m.parts(view)[2], m.parts(sun)[2]
    night = smooth(m, -0.03, -0.22, sun_height)
    sunlight = _by_hour(m, sun, SUNLIGHT)

    stars = starlight(m, view, latitude, hour) * (given["Stars"] * night)
    bodies = _discs(m, view, sun, moon, given["Disc Radius"], sunlight, night, stars)
    # The lamps give the light and the glitter of the discs, so only the camera sees these.
    is_seen = rays["Is Camera Ray"]
    bodies = bodies * (is_seen * smooth(m, -0.004, 0.0, up))

    below = unturned(m, eye, given["Rotation"]) * (given["Unit"] / KILOMETRE) + given["Drift"]
    cover, lit, lining = m.parts(clouds(m, view, below, sun, given["Clouds"], is_seen))
    gloom = overcast(m, given["Clouds"])
    # Mirrored in full, scattered clouds look like oil on the water.
    cover = cover * m.max(m.max(is_seen, 0.5), gloom)
    sunward = m.exp((m.dot(view, sun) - 1.0) * 5.0)
    lit = lit * (1.0 - sunward * 0.45) * (1.0 - gloom * 0.18)
    cloud = m.mix(_by_hour(m, sun, CLOUD_SHADE), _by_hour(m, sun, CLOUD_LIT), lit * lit)
    cloud = m.mix(
        cloud, m.dot(cloud, (0.2, 0.25, 0.1)) * (lit * lit * 1.3 + 0.25) * COLD, gloom * 0.9
    )
    cloud = cloud + sunlight * (lining * sunward * 4.0)
    halos = _halos(m, view, sun, moon, night) * (1.0 - cover * 0.6) * (1.0 - gloom * 0.7)
    # Its horizon is the colour of the haze, into which far land fades.
    is_physical = given["Physical"] * smooth(m, -0.1, -0.04, sun_height)
    aloft = 1.0 - m.exp(m.max(up, 0.0) * -11.0)
    air = m.mix(
        _air(m, view, sun), _exposed(m, given["Scattering"], sun_height), is_physical * aloft
    )
    air = _greyed(m, air, gloom)
    cloud = m.mix(air, cloud, 1.0 - m.exp(m.max(up, 0.0) * -9.0) * 0.8)  # far ones are in haze
    sky = m.mix(air, cloud, cover) + halos + bodies * m.power(1.0 - cover, 2.0)
    haze, mist = overhead(m, eye)
    veil = haze_colour(m, view, sun, 0.0, paleness(m, haze, mist), given["Clouds"])
    sky = m.mix(veil, sky, m.exp(-(haze + mist) / m.max(up, 0.01)))

    # An eye opens up for the shadows once the sun is low. They get more light, from overhead,
    # where water hardly mirrors it.
    fill = _by_hour(m, sun, FILL) * ((1.0 - is_seen) * smooth(m, 0.3, 0.7, up))
    ground = 1.0 - 0.75 * smooth(m, 0.0, -0.25, up)
    # A camera under water sees the sky only through the surface.
    rises = m.parts(outward)[2]
    is_under, _, sea = underwater.seen_from(m, eye, rises)
    is_under = is_under * m.max(is_seen, m.less(rises, 0.0))
    colour = m.mix((sky + fill) * ground, sea * ambient(m, sun), is_under)
    return {"Colour": colour * given["Brightness"]}


def unturned(m: NodeMaths, vector: Value, rotation: Value) -> Value:
    """From the world into the space of the sky's object."""
    turn = {"Vector": vector, "Rotation": rotation}
    return m.node("ShaderNodeVectorRotate", turn, rotation_type="EULER_XYZ", invert=True)["Vector"]


def overcast(m: NodeMaths, cover: Value) -> Value:
    return smooth(m, *OVERCAST, cover)


def ambient(m: NodeMaths, sun: Value) -> Value:
    return _by_hour(m, sun, AMBIENT)


def _greyed(m: NodeMaths, air: Value, gloom: Value) -> Value:
    return m.mix(air, m.dot(air, (0.15, 0.35, 0.1)) * COLD, gloom * 0.9)


def _by_hour(m: NodeMaths, sun: Value, colours: Sequence[Colour]) -> Value:
    lowest, highest = HEIGHTS[0], HEIGHTS[-1]
    places = [(height - lowest) / (highest - lowest) for height in HEIGHTS]
    place = m.tree.remap(m.parts(sun)[2].handle, (lowest, highest), (0, 1))
    return m.term(m.tree.ramp(place, list(zip(places, colours, strict=True))))


@grouped("Air")
def _air(m: NodeMaths, view: Value, sun: Value) -> Value:
    """Below the horizon it darkens as nearer land would, seen through less haze."""
    low = m.exp(m.abs(m.parts(view)[2]) * -7.0)
    air = m.mix(_by_hour(m, sun, ZENITH), _by_hour(m, sun, HORIZON), low)
    return m.mix(air, _by_hour(m, sun, SUNWARD), low * m.exp((m.dot(view, sun) - 1.0) * 1.6))


def _exposed(m: NodeMaths, radiance: Value, sun_height: Value) -> Value:
    """The gain undoes most of the fall of the median, and Reinhard's curve holds the glare."""
    height = m.max(sun_height, -0.075)
    light = radiance * (0.14 + m.exp(height / -0.15) * 0.13 + m.exp(height / -0.028) * 0.26)
    light = light / (1.0 + m.dot(light, (0.15, 0.5, 0.05)))
    # AgX takes much of a colour's saturation away.
    grey = m.dot(light, (0.3, 0.5, 0.2))
    return m.max(m.mix(grey, light, 1.4), light * 0.35) * 0.85


def haze_colour(
    m: NodeMaths, view: Value, sun: Value, clear: Value, pallor: Value, cover: Value
) -> Value:
    """That of the sky in this direction. Thin haze, which leaves much `clear`, is bluer."""
    east, north, up = m.parts(view)
    air = _air(m, m.vector(east, north, m.max(up, 0.0) * 0.5 + m.sqrt(clear) * 0.27), sun)
    pale = m.mix(_by_hour(m, sun, CLOUD_SHADE), _by_hour(m, sun, CLOUD_LIT), 0.4)
    glow = _by_hour(m, sun, GLOW) * m.exp(m.length(view - sun) * -5.0)
    colour = m.mix(
        (air + glow * (1.0 - clear * 0.7)) * (1.0 - clear * 0.45), pale + glow, pallor * 0.7
    )
    return _greyed(m, colour, overcast(m, cover))


@grouped("Halos")
def _halos(m: NodeMaths, view: Value, sun: Value, moon: Value, night: Value) -> Value:
    from_sun, from_moon = m.length(view - sun), m.length(view - moon)
    round_sun = m.exp(from_sun * -5.0) + m.exp(from_sun * -26.0) * 4.4
    round_moon = m.exp(from_moon * -4.0) * 0.02 + m.exp(from_moon * -22.0) * 0.12
    fullness = (1.0 - m.dot(sun, moon)) * night * smooth(m, -0.1, 0.0, m.parts(moon)[2])
    return _by_hour(m, sun, GLOW) * round_sun + round_moon * fullness * (0.5, 0.7, 1.0)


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
    seas = 0.5 + 0.5 * smooth(m, 0.38, 0.58, Sines(m).noise_3d(across, 1.2, 2, 0.6)["Fac"])
    face = lit * seas * (0.35 + 0.75 * night) * MOONLIGHT
    return sunlight * (on_sun * 30.0) + m.mix(stars, face, smooth(m, 1.0, 0.9, m.length(across)))
