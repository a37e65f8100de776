"""The node group that colours the water: depth, foam, and ripples too small to be waves."""

import math
from typing import Any

from ....core.fields.formula import Value
from ....core.kinds.water import gerstner
from ...environment.water_optics import facing, lace
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.shading import cell_edges, noise_2d, transformed, view_of
from .wave_nodes import TIME

INPUTS = {
    "Rest": "Vector",
    "Pixel": "Vector",
    "Offset": "Vector",
    "Normal": "Vector",
    "Squeeze": "Float",
    "Depth": "Float",
    "Deep": "Color",
    "Shallow": "Color",
    "Crest Foam": "Float",
    "Shore Foam": "Float",
    "Usual Squeeze": "Float",
    "Wave Length": "Float",
    "Ripples": "Float",
    "Surf Phase": "Float",
}
OUTPUTS = {
    "Roughness": "Float",
    "Normal": "Vector",
    "Body": "Color",  # the light that deep water scatters back
    "Foam": "Float",
    "Depth": "Float",  # under the waves
    "Coverage": "Float",  # fades to nothing at the waterline
    "Focus": "Float",  # how the waves gather light on the bed, about 1 on average
}
PIXEL_ANGLE = 0.0004  # radians
RIPPLES = {"Scale": 9, "Detail": 3, "Roughness": 0.7}
SURF_LINES = 2.5


def node_group() -> Any:
    return formula_group("Water Surface", "ShaderNodeTree", INPUTS, OUTPUTS, _body)


def pixel_group() -> Any:
    """The stretch of water that one pixel covers, away from the viewer."""

    def body(m: NodeMaths, _given: Terms) -> Terms:
        view = transformed(m, view_of(m), "VECTOR", "WORLD", "OBJECT")
        width = m.node("ShaderNodeCameraData")["View Distance"] * PIXEL_ANGLE
        grazing = m.max(m.abs(m.parts(m.normalize(view))[2]), 0.004)
        return {"Pixel": view * (1.0, 1.0, 0.0) * (width / grazing)}

    return formula_group("Water Pixel", "ShaderNodeTree", {}, {"Pixel": "Vector"}, body)


def surf_group() -> Any:
    """The turns through which the surf has gone. It keeps to a loop as each wave does."""

    def body(m: NodeMaths, given: Terms) -> Terms:
        motion = m.vector(0.0, 0.0, given["Frequency"])
        angle = gerstner.turned(m, motion, given["Share"], given["Period"])
        return {"Surf Phase": angle / math.tau}

    inputs, outputs = TIME | {"Frequency": "Float"}, {"Surf Phase": "Float"}
    return formula_group("Water Surf", "ShaderNodeTree", inputs, outputs, body)


def _body(m: NodeMaths, given: Terms) -> Terms:
    # Patterns are measured in wavelengths and carried by the waves, so they loop as those do.
    place = given["Rest"] / given["Wave Length"]
    stirred = place + given["Offset"] * (-0.8, -0.8, 1.5) / given["Wave Length"]
    gusts = noise_2d(m, place, 0.11, 3, 0.6)["Fac"]
    depth = m.max(given["Depth"] + m.parts(given["Offset"])[2], 0.0)
    span = m.length(given["Pixel"]) / given["Wave Length"]
    far = span / (span + 0.03)

    crest = given["Squeeze"] / given["Usual Squeeze"]
    # Light comes through a crest, as it comes back from a shallow bed.
    body = m.mix(given["Deep"], given["Shallow"], m.smoothstep(-0.5, 3.5, crest) * 0.13)

    warp = noise_2d(m, place, 3.5, 4, 0.68)
    patches, warped = warp["Fac"], place + warp["Color"] * 0.2
    edge = depth / given["Wave Length"]
    whitecaps = _whitecaps(m, given, crest + (gusts - 0.5) * 3.0)
    foam = lace(m, warped, patches, m.max(whitecaps, _surf(m, given, depth, gusts, patches)))

    ripples = m.node("ShaderNodeTexNoise", {"Vector": stirred, **RIPPLES})["Color"] - 0.5
    # Past where ripples show, longer patches of slope break up the lattice of the waves' sum.
    chop = noise_2d(m, stirred, 0.9, 2, 0.75)["Color"] - 0.5
    tilt = m.mix(ripples * gusts, chop * 0.4, far) * given["Ripples"]
    # Far away a pixel holds many waves, which act as roughness.
    roughness = 0.04 + far * m.min(given["Ripples"], 1.0) * (0.1 + gusts * 0.25)
    threads = cell_edges(m, stirred + ripples * 0.2 + warp["Color"] * 0.1, 13)
    return {
        "Roughness": m.mix(roughness, 0.7, foam),
        "Normal": facing(m, given["Normal"] + tilt),
        "Body": body,
        "Foam": foam,
        "Depth": depth,
        "Coverage": m.smoothstep(0.0, 0.004, edge - patches * 0.006),
        "Focus": m.exp(threads * -14.0) * 2.6 + 0.35,
    }


def _whitecaps(m: NodeMaths, given: Terms, crest: Value) -> Value:
    """`crest` is the compression in standard deviations."""
    onset = m.mix(2.8, -0.6, given["Crest Foam"])
    return m.clamp((crest - onset) / 2.6, 0.0, 0.9) * m.clamp(given["Crest Foam"] * 20.0)


def _surf(m: NodeMaths, given: Terms, depth: Value, gusts: Value, patches: Value) -> Value:
    """Fronts of foam that follow the depth contours inshore, each with a fading trail.

    Shallow-water waves travel at the root of the depth, so even steps of that root bunch the
    fronts up towards the beach.
    """
    reach = m.max(given["Shore Foam"], 1e-6)
    offshore = m.sqrt(m.max(m.mix(given["Depth"], depth, 0.35), 0.0) / reach)
    behind = m.fract(offshore * SURF_LINES + given["Surf Phase"] + gusts * 3.0 + patches * 0.22)
    front = m.smoothstep(0.0, 0.05, behind) * m.exp(behind * -3.4)
    breaking = m.smoothstep(1.0, 0.55, offshore + (gusts - 0.5))
    swash = m.exp(depth / reach * -22.0)
    amount = m.max((front * 1.05 + 0.1) * breaking, swash * 0.95)
    return amount * m.less(depth, reach)
