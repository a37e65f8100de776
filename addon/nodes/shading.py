"""Shader nodes that formulas often need."""

from ...core.fields.formula import Value, is_vector
from . import drivers
from .maths import NodeMaths, Terms


def smooth(m: NodeMaths, start: Value, end: Value, value: Value) -> Value:
    """`m.smoothstep` in one node."""
    inputs = {"Value": m.plug(value), "From Min": m.plug(start), "From Max": m.plug(end)}
    return m.term(
        m.tree.node("ShaderNodeMapRange", inputs, interpolation_type="SMOOTHSTEP")["Result"]
    )


def noise_2d(m: NodeMaths, place: Value, scale: float, detail: float, roughness: float) -> Terms:
    inputs = {"Vector": place, "Scale": scale, "Detail": detail, "Roughness": roughness}
    return m.node("ShaderNodeTexNoise", inputs, noise_dimensions="2D")


def view_of(m: NodeMaths) -> Value:
    """In the world, towards the viewer."""
    return m.term(m.tree.node("ShaderNodeNewGeometry")["Incoming"])


def transformed(m: NodeMaths, vector: Value, kind: str, source: str, target: str) -> Value:
    return m.term(m.tree.transformed(vector.handle, kind, source, target))


def mixed_shaders(m: NodeMaths, first: Value, second: Value, amount: Value) -> Value:
    mixed = {"Fac": amount, "Shader": first, "Shader_001": second}
    return m.node("ShaderNodeMixShader", mixed)["Shader"]


def scene_value(m: NodeMaths, path: str) -> Value:
    """A number within the scene being drawn, or zero if it lacks it. An Attribute node could read
    it too, but EEVEE takes as long to compile one of those as a whole material."""
    value = m.tree.node("ShaderNodeValue", label=path)["Value"]
    value.default_value = 0
    drivers.drive(value, "default_value", "number", {"number": (None, path)})
    return m.term(value)


def camera_position(m: NodeMaths, space: str = "WORLD") -> Value:
    return m.term(m.tree.transformed((0, 0, 0), "POINT", "CAMERA", space))


def blended(m: NodeMaths, first: Value, second: Value, amount: Value) -> Value:
    """`m.mix` in one node."""
    kind = "Vector" if is_vector(first) or is_vector(second) else "Float"
    inputs = {
        "Factor_Float": m.plug(amount),
        f"A_{kind}": m.plug(first, kind == "Vector"),
        f"B_{kind}": m.plug(second, kind == "Vector"),
    }
    return m.term(m.tree.node("ShaderNodeMix", inputs, data_type=kind.upper())[f"Result_{kind}"])


def waiting_for(m: NodeMaths, value: Value, other: Value) -> Value:
    """The same value, which Cycles can now work out only along with the other. Left to take them
    in turn, it keeps all that they share on its stack, runs out, and draws black."""
    return m.multiply_add(other, 1e-30, value)
