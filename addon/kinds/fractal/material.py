"""The material that marches a ray for each pixel of the proxy, and shades what it hits.

A shader cannot write depth, so it is the proxy that lies where the hits are: see `proxy`.
"""

from functools import partial
from typing import Any

from ....core.fields import shading
from ....core.fields.formula import Value
from ....core.kinds.fractal.kind import Fractal
from ...live.materials import add_stand_in
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.tree import Tree
from . import keyed, proxy
from .raymarch_nodes import SHADER, NodeField, title

# A mirror's ray starts on the surface, and must get clear of it.
CLEARANCE = 0.01
# A point this near the surface is on it, for each unit that its ray has travelled.
NEAR = 2e-4
RAY = {
    "Origin": "Vector",
    "Direction": "Vector",
    "Metres": "Float",  # in one unit along the ray
    "To Proxy": "Float",  # in those units
}
LOOK = {"Colour": "Color", "Normal": "Vector", "Haze": "Float", "Glow": "Color"}
HIT = LOOK | {"Is Hit": "Float", "Distance": "Float"}  # metres from the camera's plane


def name(fractal: Fractal) -> str:
    return f"{title(fractal)}, {fractal.steps} Steps"


def build(fractal: Fractal, material: Any, tree: Tree) -> None:
    if hasattr(material, "cycles"):  # its add-on may be off
        material.cycles.emission_sampling = "NONE"  # the glow is no lamp

    m = NodeMaths(tree)
    add_stand_in(m.tree, {"Alpha": 0})  # the mesh is only the screen that the fractal is drawn on
    clear, seen = m.node("ShaderNodeBsdfTransparent")["BSDF"], m.call(_seen_group())["Seen"]
    surface = formula_group("Fractal Surface", SHADER, LOOK, {"Surface": "Shader"}, _surface)

    def over(behind: Value, label: str, marches: bool) -> Value:
        hit = m.call(formula_group(label, SHADER, {}, HIT, partial(_hit, fractal, marches)))
        shaded = m.call(surface, {each: hit[each] for each in LOOK})["Surface"]
        return _mixed(m, behind, shaded, hit["Is Hit"])

    marched = over(clear, name(fractal), marches=True)
    # Cycles skips a shader that is mixed out, so it marches only where the proxy is off.
    settled = over(marched, f"{title(fractal)} at Proxy", marches=False)
    for target, shader in (("CYCLES", settled), ("EEVEE", marched)):
        m.node(
            "ShaderNodeOutputMaterial", {"Surface": _mixed(m, clear, shader, seen)}, target=target
        )


def _surface(m: NodeMaths, given: Terms) -> Terms:
    look = {"Base Color": given["Colour"], "Normal": given["Normal"], "Roughness": 0.5}
    lit = m.node("ShaderNodeBsdfPrincipled", look | {"Specular IOR Level": 0.25})["BSDF"]
    glow = m.node("ShaderNodeEmission", {"Color": given["Glow"]})["Emission"]
    return {"Surface": _mixed(m, lit, glow, given["Haze"])}


def _mixed(m: NodeMaths, first: Value, second: Value, t: Value) -> Value:
    shaders = {"Fac": t, "Shader": first, "Shader_001": second}
    return m.node("ShaderNodeMixShader", shaders)["Shader"]


def _setting(m: NodeMaths, name: str) -> Value:
    options = {"attribute_type": "OBJECT", "attribute_name": f'["{keyed.key(name)}"]'}
    outputs = m.node("ShaderNodeAttribute", {}, **options)
    return outputs["Vector" if keyed.socket_type(name) == "Vector" else "Fac"]


def _moved(m: NodeMaths, vector: Value, vector_type: str, source: str, target: str) -> Value:
    return m.term(m.tree.transformed(vector.handle, vector_type, source, target))


def _seen_group() -> Any:
    def seen(m: NodeMaths, _: Terms) -> Terms:
        """In a render, the camera sees the proxy's screen, and mirrors see its box."""
        path = m.node("ShaderNodeLightPath")
        screen, box = (
            m.node("ShaderNodeAttribute", attribute_name=each)["Fac"]
            for each in (proxy.ONLY_CAMERA, proxy.NOT_CAMERA)
        )
        others = (1.0 - screen) * (1.0 - m.max(path["Is Shadow Ray"], path["Is Diffuse Ray"]))
        return {"Seen": m.mix(others, 1.0 - box, path["Is Camera Ray"])}

    return formula_group("Fractal Proxy Seen", SHADER, {}, {"Seen": "Float"}, seen)


def _ray(m: NodeMaths, _: Terms) -> Terms:
    """The ray that reached this point of the proxy, in the fractal's own space."""
    geometry, path = m.node("ShaderNodeNewGeometry"), m.node("ShaderNodeLightPath")
    place, back = geometry["Position"], geometry["Incoming"]
    ahead = m.parts(_moved(m, back, "VECTOR", "WORLD", "CAMERA"))[2]
    depth = m.parts(_moved(m, place, "POINT", "WORLD", "CAMERA"))[2]
    # Back to the camera's plane, which serves parallel views as well.
    to_proxy = m.mix(path["Ray Length"], -depth / ahead, path["Is Camera Ray"])
    half = _setting(m, "size") * 0.5
    heading = _moved(m, -back, "VECTOR", "WORLD", "OBJECT") / half
    origin = _moved(m, m.multiply_add(back, to_proxy, place), "POINT", "WORLD", "OBJECT") / half
    return {
        "Origin": origin,
        "Direction": m.normalize(heading),
        "Metres": 1.0 / m.length(heading),
        "To Proxy": to_proxy * m.length(heading),
    }


def _hit(fractal: Fractal, marches: bool, m: NodeMaths, _: Terms) -> Terms:
    ray = m.call(formula_group("Fractal Ray", SHADER, {}, RAY, _ray))
    origin, direction = ray["Origin"], ray["Direction"]
    field = NodeField(m, fractal, partial(_setting, m))
    is_camera = m.node("ShaderNodeLightPath")["Is Camera Ray"]

    entry, end = field.span(origin, direction)
    start = m.max(entry, (1.0 - is_camera) * CLEARANCE)
    end = m.max(end, start)
    side = m.mix(1.0, field.side(m.multiply_add(direction, start, origin)), is_camera)
    travelled = ray["To Proxy"]
    if marches:
        travelled = field.march(origin, direction, start, end, side, fractal.steps)
    point = m.multiply_add(direction, travelled, origin)
    spread = m.multiply_add(travelled, NEAR, NEAR / 10)
    is_within = m.less(travelled, end)
    if marches:
        is_hit = 1.0 if fractal.is_endless else is_within  # past its reach, the world is all glow
    else:
        is_screen = m.node("ShaderNodeAttribute", attribute_name=proxy.ONLY_CAMERA)["Fac"]
        is_hit = m.less(m.abs(field.distance(point)), spread) * m.less(0.5, is_screen)

    facing = shading.normal(m, field.distance, point, spread) * side
    ambient_occlusion = shading.ambient_occlusion(
        m, lambda at: field.distance(at) * side, point, facing, fractal.definition.slope
    )
    # Where there are no shadows, occlusion has to do their work too.
    shade = (
        m.mix(0.15, 1.0, ambient_occlusion * ambient_occlusion)
        if fractal.is_endless
        else m.mix(0.4, 1.0, ambient_occlusion)
    )
    look = {each: _setting(m, each) for each in shading.PALETTE}
    colour = shading.palette(m, look, field.trap(point))

    return {
        "Colour": colour * shade,
        "Normal": _moved(m, facing, "NORMAL", "OBJECT", "WORLD"),
        "Haze": m.max(shading.fog(m, travelled, _setting(m, "glow")), 1.0 - is_within),
        "Glow": _setting(m, "glow_colour"),
        "Is Hit": is_hit,
        "Distance": travelled * ray["Metres"],
    }
