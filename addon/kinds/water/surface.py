"""The node group that colours the water: depth, foam, and ripples too small to be waves."""

import math
from typing import Any

from ....core.fields.formula import Value
from ...environment.water_optics import facing, lace, surface_group
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.patterns import Textures
from ...nodes.shading import camera_position, smooth, transformed, view_of
from . import surf_nodes, wakes

INPUTS = {
    **dict.fromkeys(("Rest", "Pixel", "Offset", "Normal", "Swell"), "Vector"),
    **dict.fromkeys(("Squeeze", "Depth", "Crest Foam"), "Float"),
    **dict.fromkeys(("Deep", "Shallow"), "Color"),
    **dict.fromkeys(("Usual Squeeze", "Usual Height", "Wave Length", "Ripples"), "Float"),
    "Heading": "Float",  # radians
    **surf_nodes.LOOKS,
    **wakes.OUTPUTS,
}
OUTPUTS = {
    "Roughness": "Float",
    "Normal": "Vector",
    "Body": "Color",  # the light that deep water scatters back
    "Glow": "Float",  # how thin a crest is
    "Foam": "Float",
    "Depth": "Float",  # under the waves
    "Coverage": "Float",  # fades to nothing at the waterline
    "Focus": "Float",  # how the waves gather light on the bed, about 1 on average
    "Submerged": "Float",  # whether the camera is
    "Froth": "Vector",  # how far broken water stands above its wave
}
PIXEL_ANGLE = 0.0004  # radians


def node_group() -> Any:
    return surface_group("Sea Surface", INPUTS, OUTPUTS, _body)


def pixel_group() -> Any:
    """The stretch of water that one pixel covers, away from the viewer."""

    def body(m: NodeMaths, _given: Terms) -> Terms:
        view = transformed(m, view_of(m), "VECTOR", "WORLD", "OBJECT")
        width = m.node("ShaderNodeCameraData")["View Distance"] * PIXEL_ANGLE
        grazing = m.max(m.abs(m.parts(m.normalize(view))[2]), 0.004)
        return {"Pixel": view * (1.0, 1.0, 0.0) * (width / grazing)}

    return formula_group("Water Pixel", "ShaderNodeTree", {}, {"Pixel": "Vector"}, body)


def _body(m: NodeMaths, textures: Textures, given: Terms) -> Terms:
    # Patterns are measured in wavelengths and carried by the waves, so they loop as those do.
    place = (given["Rest"] - given["Drift"]) / given["Wave Length"]
    stirred = place + given["Offset"] * (-0.8, -0.8, 1.5) / given["Wave Length"]
    gusts = textures.noise(place, 0.11, 3, 0.6)["Fac"]
    rise = m.parts(given["Offset"])[2]
    depth = m.max(given["Depth"] + rise, 0.0)
    span = m.length(given["Pixel"]) / given["Wave Length"]
    far = span / (span + 0.03)

    warp = textures.noise(place, 3.5, 4, 0.68)["Color"]
    patches, warped = m.parts(warp)[0], place + warp * 0.2
    crest = given["Squeeze"] / given["Usual Squeeze"]
    roller, trail = _surf(m, given, depth, patches, gusts)
    open_sea = m.max(_whitecaps(m, given, crest, gusts), _streaks(m, textures, given, place))
    amount = m.max(m.max(open_sea, given["Wake Foam"]), m.max(roller * 2.2, trail))
    # Foam gathers into rafts, with clear water between them.
    rafts = textures.noise(warped, 1.1, 1, 0.6)["Fac"]
    foam = lace(textures, warped * 0.75, patches, amount * m.multiply_add(rafts, 1.7, 0.1))

    # Light comes through a crest, and bubbles under foam scatter it back.
    face = smooth(m, -0.75, -0.05, given["Age"] / given["Front"]) * m.exp(
        m.abs(given["Age"]) * -14.0
    )
    thin = m.max(smooth(m, 0.3, 3.5, crest) * 0.6, face * smooth(m, 0.35, 0.95, given["Breaking"]))
    thin = (
        thin
        * smooth(m, 0.6, 0.1, m.parts(view_of(m))[2])
        * (patches + gusts)
        * smooth(m, 2.0, 1.2, given["Breaking"])
    )
    aerated = m.min(amount, 0.6) * smooth(m, 0.2, 2.5, depth) * 0.6
    body = m.mix(given["Deep"], given["Shallow"], thin * 0.15 + aerated + 0.02)

    ripples = textures.noise_3d(stirred, 9, 3, 0.7)["Color"] - 0.5
    # Past where ripples show, longer patches of slope break up the lattice of the waves' sum.
    chop = textures.noise(stirred, 0.9, 2, 0.75)["Color"] - 0.5
    stir = given["Ripples"] * m.multiply_add(m.parts(given["Swell"])[2], 0.55, 0.45)
    tilt = m.mix(ripples * gusts, chop * 0.4, far) * stir + (ripples * 2.0 + warp * 1.4 - 0.7) * (
        m.min(amount, 1.3) * foam
    )
    # Far away a pixel holds many waves, which act as roughness.
    roughness = 0.04 + far * m.min(stir, 1.0) * (0.1 + gusts * 0.25)
    threads = textures.cell_edges(stirred + ripples * 0.2 + warp * 0.12, 8)
    camera = camera_position(m, "OBJECT")
    return {
        "Roughness": m.mix(roughness, 0.7, foam),
        "Normal": facing(m, given["Normal"] + tilt - given["Wake Slope"]),
        "Body": body,
        "Glow": thin * (1.0 - foam),
        "Foam": foam,
        "Depth": depth,
        "Coverage": smooth(m, 0.0, 0.012, depth - patches * 0.03),
        "Focus": m.exp(threads * -12.0) * 3.4 + 0.2,
        "Submerged": m.less(m.parts(camera)[2], given["Usual Height"] * -2.0),
        "Froth": m.vector(
            0.0, 0.0, roller * (patches - 0.35) * m.min(given["Depth"], given["Run Up"] * 3.0)
        ),
    }


def _whitecaps(m: NodeMaths, given: Terms, crest: Value, gusts: Value) -> Value:
    """Where the surface is most compressed, and behind the crests of the highest groups.

    `crest` is the compression in standard deviations.
    """
    onset = m.mix(2.8, -0.6, given["Crest Foam"]) - (gusts - 0.5) * 3.0
    now, before, _ = m.parts(given["Swell"])
    group = m.length(given["Swell"] * (1.0, 1.0, 0.0)) / given["Usual Height"]
    age = m.fract(m.atan2(before, now) / -math.tau + 0.07)
    trail = (
        smooth(m, 0.0, 0.07, age) * m.exp(age * -3.0) * m.clamp((group - onset * 0.8 - 1.1) * 0.9)
    )
    fresh = m.clamp((crest + now / given["Usual Height"] * 0.4 - onset - 0.6) / 2.6, 0.0, 0.9)
    return (fresh + trail) * m.clamp(given["Crest Foam"] * 20.0)


def _streaks(m: NodeMaths, textures: Textures, given: Terms, place: Value) -> Value:
    """A gale draws old foam out into lines along the wind."""
    turn = {"Vector": place, "Angle": given["Heading"]}
    along = m.node("ShaderNodeVectorRotate", turn, rotation_type="Z_AXIS", invert=True)["Vector"]
    lines = smooth(m, 0.5, 0.75, textures.noise(along * (0.12, 1.0, 0.0), 2.3, 2, 0.7)["Fac"])
    return lines * smooth(m, 0.35, 0.9, given["Crest Foam"]) * m.parts(given["Swell"])[2] * 0.85


def _surf(
    m: NodeMaths, given: Terms, depth: Value, patches: Value, gusts: Value
) -> tuple[Value, Value]:
    """The white water that spills down a breaker's face, and the foam that it leaves."""
    breaking = given["Breaking"] * m.multiply_add(patches, 0.3, 0.85)
    broken, age = smooth(m, 0.93, 1.05, breaking), given["Age"]
    toe = given["Front"] * m.multiply_add(smooth(m, 0.95, 1.35, breaking), -0.8, -0.1)
    arrived = smooth(m, -0.012, 0.012, age - toe + (patches - 0.5) * 0.07)
    since = m.max(age, 0.0) + (1.0 - arrived)
    roller = broken * m.exp(since * -14.0) * smooth(m, 9.0, 2.5, breaking)
    trail = broken * (m.exp(since * -4.5) * 0.62 + (gusts - 0.15) * 0.45)
    # The swash pushes a rim of foam up the sand, and loses it as it draws back.
    rim = smooth(m, 0.24, 0.06, depth / (given["Run Up"] + 1e-6)) * m.exp(m.max(age, 0.0) * -5.0)
    return roller, m.max(trail, rim * 1.0)
