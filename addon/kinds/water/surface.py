"""The node group that colours the water: depth, foam, and ripples too small to be waves."""

from typing import Any

from ....core.fields.formula import Value
from ...nodes.maths import NodeMaths, Terms, formula_group

INPUTS = {
    "Rest": "Vector",
    "Pixel": "Vector",
    "Offset": "Vector",
    "Normal": "Vector",
    "Squeeze": "Float",
    "Depth": "Float",
    "Deep": "Color",
    "Shallow": "Color",
    "Clarity": "Float",
    "Crest Foam": "Float",
    "Shore Foam": "Float",
    "Usual Squeeze": "Float",
    "Wave Length": "Float",
    "Ripples": "Float",
}
OUTPUTS = {"Base Color": "Color", "Roughness": "Float", "Normal": "Vector"}
PIXEL_ANGLE = 0.0004  # radians
SAND, FOAM = (0.42, 0.44, 0.3), (0.82, 0.86, 0.88)


def node_group() -> Any:
    return formula_group("Water Surface", "ShaderNodeTree", INPUTS, OUTPUTS, _body)


def pixel_group() -> Any:
    """The stretch of water that one pixel covers, away from the viewer."""

    def body(m: NodeMaths, _given: Terms) -> Terms:
        view = _transformed(m, _view(m), "VECTOR", "WORLD", "OBJECT")
        width = m.node("ShaderNodeCameraData")["View Distance"] * PIXEL_ANGLE
        grazing = m.max(m.abs(m.parts(m.normalize(view))[2]), 0.004)
        return {"Pixel": view * (1.0, 1.0, 0.0) * (width / grazing)}

    return formula_group("Water Pixel", "ShaderNodeTree", {}, {"Pixel": "Vector"}, body)


def _body(m: NodeMaths, given: Terms) -> Terms:
    # Patterns are measured in wavelengths and carried by the waves, so they loop as those do.
    place = given["Rest"] / given["Wave Length"]
    stirred = place + given["Offset"] * (-0.8, -0.8, 1.5) / given["Wave Length"]
    gusts = m.term(m.tree.noise(place.handle, 0.11, 2))
    lace = m.term(m.tree.noise(place.handle, 9, 4, 0.8))
    depth = m.max(given["Depth"] + m.parts(given["Offset"])[2], 0.0)

    crest = given["Squeeze"] / given["Usual Squeeze"]
    body = m.mix(given["Deep"], given["Shallow"], m.exp(-depth / given["Clarity"]))
    # Light comes through a crest, as it comes back from a shallow bed.
    body = m.mix(body, given["Shallow"], m.smoothstep(-0.5, 3.5, crest) * 0.13)
    body = m.mix(body, SAND, m.exp(depth * -7.0 / given["Clarity"]) * 0.8)
    foam = _foam(m, given, crest + (gusts - 0.5) * 3.0, depth, lace)

    span = m.length(given["Pixel"]) / given["Wave Length"]
    far = span / (span + 0.03)
    ripples = m.node("ShaderNodeTexNoise", {"Vector": stirred, "Scale": 11, "Detail": 2})
    tilt = (ripples["Color"] - 0.5) * (given["Ripples"] * gusts * (1.0 - far))
    # Far away a pixel holds many waves, which act as roughness.
    roughness = 0.05 + far * m.min(given["Ripples"], 1.0) * (0.1 + gusts * 0.25)
    return {
        "Base Color": m.mix(body, FOAM, foam),
        "Roughness": m.mix(roughness, 0.7, foam),
        "Normal": _facing(m, given["Normal"] + tilt),
    }


def _foam(m: NodeMaths, given: dict[str, Value], crest: Value, depth: Value, lace: Value) -> Value:
    """`crest` is in standard deviations. Foam fills the lace from its highest threads down."""
    onset = m.mix(2.8, -0.6, given["Crest Foam"])
    on_crests = m.clamp((crest - onset) / 3.2, 0.0, 0.7) * m.clamp(given["Crest Foam"] * 20.0)
    inshore = m.clamp(1.0 - depth / m.max(given["Shore Foam"], 1e-6))
    # The depth rises and falls with each wave, and so these bands run in and out.
    bands = m.sin(inshore * 14.0 + lace * 7.0) * 0.2 + 0.75
    amount = m.max(on_crests, inshore * bands)
    return m.smoothstep(0.0, 0.26, lace + amount * 0.56 - 0.72) * m.clamp(amount * 8.0)


def _facing(m: NodeMaths, normal: Value) -> Value:
    """In the world, and never turned from the viewer: the backs of far waves would be hidden."""
    normal, view = m.normalize(_transformed(m, normal, "NORMAL", "OBJECT", "WORLD")), _view(m)
    facing = m.dot(normal, view)
    return m.normalize(normal + view * (m.sqrt(facing * facing + 0.004) - facing))


def _view(m: NodeMaths) -> Value:
    return m.term(m.tree.node("ShaderNodeNewGeometry")["Incoming"])


def _transformed(m: NodeMaths, vector: Value, kind: str, source: str, target: str) -> Value:
    return m.term(m.tree.transformed(vector.handle, kind, source, target))
