"""The node group that colours the water: depth, foam, and ripples too small to be waves.

Whatever decides how much of the bed shows is kept apart from the sum of the waves. EEVEE works that
out in a pass of its own, and would compile the sum again for it.
"""

import math
from typing import Any, NamedTuple

from ....core.fields.formula import Value
from ....core.kinds.water.pattern import pattern
from ...environment.water_optics import facing
from ...nodes.images import shared_image
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.patterns import Sines
from ...nodes.shading import blended, camera_position, smooth, transformed, view_of
from . import surf_nodes, wakes

INPUTS = {
    **dict.fromkeys(("Rest", "Pixel", "Normal", "Swell"), "Vector"),
    **dict.fromkeys(("Squeeze", "Depth", "Crest Foam"), "Float"),
    **dict.fromkeys(("Deep", "Shallow"), "Color"),
    **dict.fromkeys(("Usual Squeeze", "Usual Height", "Wave Length", "Ripples"), "Float"),
    "Heading": "Float",  # radians
    **surf_nodes.LOOKS,
    **wakes.OUTPUTS,
}
# All but the last are inputs of the water's optics.
OUTPUTS = {
    **dict.fromkeys(("Normal", "Ripple Slope"), "Vector"),
    "Body": "Color",
    **dict.fromkeys(("Roughness", "Glow", "Foam", "Shore Foam", "Foam Shade"), "Float"),
    **dict.fromkeys(("Depth", "Coverage", "Focus", "Submerged"), "Float"),
    "Froth": "Vector",  # how far broken water stands above its wave
}
PIXEL_ANGLE = 0.0004  # radians
COARSEST = 9.0  # metres: ripples and foam grow no larger than on waves this long
LEVEL = (1.0, 1.0, 0.0)


class Sample(NamedTuple):
    slope: Value  # about 0, and level
    noise: Value  # about a half
    hole: Value  # 0 on the threads of the lace


def node_group() -> Any:
    return formula_group("Foam and Ripples", "ShaderNodeTree", INPUTS, OUTPUTS, _body)


def pixel_group() -> Any:
    """The stretch of water that one pixel covers, away from the viewer."""

    def body(m: NodeMaths, _given: Terms) -> Terms:
        view = transformed(m, view_of(m), "VECTOR", "WORLD", "OBJECT")
        width = m.node("ShaderNodeCameraData")["View Distance"] * PIXEL_ANGLE
        grazing = m.max(m.abs(m.parts(m.normalize(view))[2]), 0.004)
        return {"Pixel": view * LEVEL * (width / grazing)}

    return formula_group("Water Pixel", "ShaderNodeTree", {}, {"Pixel": "Vector"}, body)


def _sampled(m: NodeMaths, place: Value) -> Sample:
    image = shared_image("Water Pattern", pattern)
    found = m.node("ShaderNodeTexImage", {"Vector": place}, image=image)
    slope = m.multiply_add(found["Color"], LEVEL, (-0.5, -0.5, 0.0))
    return Sample(slope, m.parts(found["Color"])[2], found["Alpha"])


def _turned(m: NodeMaths, vector: Value, angle: Value, invert: bool = False) -> Value:
    turn = {"Vector": vector, "Angle": angle}
    return m.node("ShaderNodeVectorRotate", turn, rotation_type="Z_AXIS", invert=invert)["Vector"]


def _body(m: NodeMaths, given: Terms) -> Terms:
    # Patterns are measured in wavelengths, with x downwind. The waves carry and stir them, so they
    # loop as those do.
    length, heading = m.min(given["Wave Length"], COARSEST), given["Heading"]
    offset = m.node("ShaderNodeTexCoord")["Object"] - given["Rest"]
    rise = m.parts(offset)[2]
    place = _turned(m, (given["Rest"] - given["Drift"]) / length, heading, invert=True)
    stirring = m.multiply_add(offset, -0.8, rise * (0.9, 0.4, 0.0)) / length
    wind = Sines(m).noise(place, 0.11, 2, 0.6)
    gusts, bent = wind["Fac"], m.multiply_add(wind["Color"], 2.0, place)  # hides the tiling
    broad = _sampled(m, bent * 0.047)
    middle = _sampled(m, m.multiply_add(broad.slope, 0.012, bent * 0.52))
    fine = _sampled(m, m.multiply_add(middle.slope, 0.004, bent * 2.1))
    ripples = _sampled(m, (bent + stirring) * 0.37)
    streaks = _sampled(m, bent * (0.014, 0.16, 0.0)).noise

    depth = m.max(given["Depth"] + rise, 0.0)
    crest = given["Squeeze"] / given["Usual Squeeze"]
    roller, trail = _surf(m, given, depth, (middle.noise + broad.noise) * 0.5, gusts)
    # A gale draws old foam out into lines along the wind.
    lines = smooth(m, 0.38, 0.8, streaks) * smooth(m, 0.35, 0.9, given["Crest Foam"])
    open_sea = m.max(_whitecaps(m, given, crest, gusts), lines * m.parts(given["Swell"])[2] * 0.55)
    ashore, afloat = m.multiply_add(roller, 2.6, trail), m.max(open_sea, given["Wake Foam"])
    # Foam gathers into rafts. As it thins it opens into holes, until only threads are left.
    rafts = m.multiply_add(broad.noise, 1.5, -0.1)
    holes = m.dot(m.vector(middle.hole, fine.hole, middle.noise), (0.8, 0.3, -0.2))
    holes = m.multiply_add(fine.noise, -0.16, holes) + 0.18
    shore_foam, sea_foam = (_lace(m, each, rafts, holes) for each in (ashore, afloat))
    foam, amount = m.max(shore_foam, sea_foam), m.max(ashore, afloat)
    # Thick foam is heaped into billows, with shade between them.
    heaped = smooth(m, 0.5, 1.8, amount)
    billows = m.dot(m.vector(middle.hole, fine.hole, fine.noise), (0.7, 0.6, 1.2))

    thin = _thinness(m, given, crest) * (middle.noise * 0.4 + gusts + 0.3)
    aerated = m.min(amount, 0.6) * smooth(m, 0.2, 2.5, depth) * 0.6
    span = m.length(given["Pixel"]) / length
    far = span / (span + 0.03)
    stir = given["Ripples"] * m.multiply_add(m.parts(given["Swell"])[2], 0.55, 0.45)
    # Past where ripples show, longer patches of slope break up the lattice of the waves' sum.
    small = blended(
        m, m.multiply_add(fine.slope, 0.5, ripples.slope) * gusts, broad.slope * 0.25, far
    )
    lumps = m.multiply_add(middle.slope, heaped * 1.6, fine.slope * (heaped + 0.4)) * foam
    tilt = _turned(m, m.multiply_add(small, stir * 0.7, lumps), heading)
    # Far away a pixel holds many waves, which act as roughness.
    roughness = 0.04 + far * m.min(stir, 1.0) * (0.1 + gusts * 0.25)
    froth = roller * (middle.noise * 0.7 + broad.noise + middle.hole * 0.35 - 0.8)
    camera = camera_position(m, "OBJECT")
    return {
        "Roughness": blended(m, roughness, 0.7, foam),
        "Normal": facing(m, given["Normal"] + tilt - given["Wake Slope"]),
        "Ripple Slope": small * given["Ripples"],
        "Body": blended(m, given["Deep"], given["Shallow"], thin * 0.15 + aerated + 0.02),
        "Glow": thin * (1.0 - foam),
        "Foam": foam,
        "Shore Foam": shore_foam,
        "Foam Shade": heaped * smooth(m, 1.3, 0.6, billows),
        "Depth": depth,
        "Coverage": smooth(m, 0.0, 0.012, depth - middle.noise * 0.03),
        "Focus": m.exp(ripples.hole * -8.0) * 5.0 + 0.3,
        "Submerged": m.less(m.parts(camera)[2], given["Usual Height"] * -2.0),
        "Froth": m.vector(0.0, 0.0, froth * m.min(given["Depth"], given["Run Up"] * 2.4)),
    }


def _lace(m: NodeMaths, amount: Value, rafts: Value, holes: Value) -> Value:
    """A film with a sharp edge, which whitens as it thickens."""
    thickness = amount * rafts - holes
    film, body = smooth(m, -0.03, 0.07, thickness), smooth(m, -0.15, 0.5, thickness)
    return m.multiply_add(film, 0.3, body * 0.7) * m.min(amount * 5.0, 1.0)


def _thinness(m: NodeMaths, given: Terms, crest: Value) -> Value:
    """Light comes through a sharp crest, and through the top of a wave about to break."""
    age, breaking = given["Age"], given["Breaking"]
    face = smooth(m, -0.75, -0.05, age / given["Front"]) * m.exp(m.abs(age) * -14.0)
    thin = m.max(smooth(m, 0.3, 3.5, crest) * 0.6, face * smooth(m, 0.35, 0.95, breaking))
    return thin * smooth(m, 0.6, 0.1, m.parts(view_of(m))[2]) * smooth(m, 1.5, 1.0, breaking)


def _whitecaps(m: NodeMaths, given: Terms, crest: Value, gusts: Value) -> Value:
    """Where the surface is most compressed, and behind the crests of the highest groups.

    `crest` is the compression in standard deviations.
    """
    onset = m.mix(2.8, -0.6, given["Crest Foam"]) - (gusts - 0.5) * 3.0
    now, before, _ = m.parts(given["Swell"])
    group = m.length(given["Swell"] * LEVEL) / given["Usual Height"]
    age = m.fract(m.atan2(before, now) / -math.tau + 0.07)
    trail = (
        smooth(m, 0.0, 0.07, age) * m.exp(age * -3.0) * m.clamp((group - onset * 0.8 - 1.1) * 0.9)
    )
    fresh = m.clamp((crest + now / given["Usual Height"] * 0.4 - onset - 0.6) / 2.4, 0.0, 1.3)
    return (fresh + trail) * m.min(given["Crest Foam"] * 20.0, 1.0)


def _surf(
    m: NodeMaths, given: Terms, depth: Value, patches: Value, gusts: Value
) -> tuple[Value, Value]:
    """The white water that spills down a breaker's face, and the foam that it leaves."""
    breaking = given["Breaking"] * m.multiply_add(patches, 0.24, 0.88)
    broken, age = smooth(m, 0.93, 1.05, breaking), given["Age"]
    toe = given["Front"] * m.multiply_add(smooth(m, 0.95, 1.35, breaking), -0.8, -0.1)
    arrived = smooth(m, -0.03, 0.02, age - toe + (patches - 0.5) * 0.05)
    since = m.max(age, 0.0) + (1.0 - arrived) * 0.6
    roller = broken * m.exp(since * -20.0) * smooth(m, 7.0, 2.0, breaking)
    trail = broken * (m.exp(since * -5.0) * 0.5 + gusts * 0.4 + 0.04)
    # The swash pushes a rim of foam up the sand, and loses it as it draws back.
    rim = smooth(m, 0.24, 0.06, depth / (given["Run Up"] + 1e-6)) * m.exp(m.max(age, 0.0) * -5.0)
    return roller, m.max(trail, rim)
