"""The material that marches a ray for each pixel of the proxy, and shades what it hits.

A shader cannot write depth, so it is the proxy that lies where the hits are: see `proxy`.
"""

from functools import partial
from typing import Any

from ....core.formula import Value
from ....core.fractal import Fractal, shading
from ... import versions
from ...nodes import Tree
from ...nodes.maths import NodeMaths, Terms, formula_group
from . import inputs, proxy
from .marching import SHADER, NodeField, title

BUILT = "shapewright_marches"
# A mirror's ray starts on the surface, and must get clear of it.
CLEARANCE = 0.01
RAY = {"Origin": "Vector", "Direction": "Vector", "Metres": "Float"}  # in one unit along the ray
HIT = {
    "Colour": "Color",
    "Normal": "Vector",
    "Haze": "Float",
    "Glow": "Color",
    "Alpha": "Float",
    "Distance": "Float",  # metres along the ray, from the camera's plane
}


def name(fractal: Fractal) -> str:
    return f"{title(fractal)}, {fractal.steps} Steps"


def build(material: Any, fractal: Fractal) -> None:
    """Give the material its nodes, unless it has them."""
    if BUILT in material:
        return
    material[BUILT] = True
    material.cycles.emission_sampling = "NONE"  # the glow is no lamp

    m = NodeMaths(Tree(versions.node_tree(material)))
    hit = m.call(formula_group(name(fractal), SHADER, {}, HIT, partial(_hit, fractal)))
    look = {"Base Color": hit["Colour"], "Normal": hit["Normal"], "Roughness": 0.5}
    surface = m.node("ShaderNodeBsdfPrincipled", look | {"Specular IOR Level": 0.25})["BSDF"]
    glow = m.node("ShaderNodeEmission", {"Color": hit["Glow"]})["Emission"]
    clear = m.node("ShaderNodeBsdfTransparent")["BSDF"]
    surface = _mixed(m, surface, glow, hit["Haze"])
    surface = _mixed(m, clear, surface, hit["Alpha"])
    # Mixed apart from the rest, so that Cycles skips the march for rays that pass through.
    surface = _mixed(m, clear, surface, m.call(_seen_group())["Seen"])
    m.node("ShaderNodeOutputMaterial", {"Surface": surface})
    m.tree.arrange()


def _mixed(m: NodeMaths, first: Value, second: Value, share: Value) -> Value:
    shaders = {"Fac": share, "Shader": first, "Shader_001": second}
    return m.node("ShaderNodeMixShader", shaders)["Shader"]


def _setting(m: NodeMaths, name: str, output: str = "Fac") -> Value:
    options = {"attribute_type": "OBJECT", "attribute_name": f'["{inputs.key(name)}"]'}
    return m.node("ShaderNodeAttribute", {}, **options)[output]


def _moved(m: NodeMaths, vector: Value, kind: str, start: str, end: str) -> Value:
    options = {"vector_type": kind, "convert_from": start, "convert_to": end}
    return m.node("ShaderNodeVectorTransform", {"Vector": vector}, **options)["Vector"]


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
    return {"Origin": origin, "Direction": m.normalize(heading), "Metres": 1.0 / m.length(heading)}


def _hit(fractal: Fractal, m: NodeMaths, _: Terms) -> Terms:
    ray = m.call(formula_group("Fractal Ray", SHADER, {}, RAY, _ray))
    origin, direction = ray["Origin"], ray["Direction"]
    turn, plane, growth = _setting(m, "turn"), _setting(m, "plane", "Vector"), _setting(m, "growth")
    field = NodeField(m, fractal, turn, plane, growth)
    is_camera = m.node("ShaderNodeLightPath")["Is Camera Ray"]

    entry, end = field.span(origin, direction)
    start = m.max(entry, (1.0 - is_camera) * CLEARANCE)
    end = m.max(end, start)
    side = m.mix(1.0, field.side(m.multiply_add(direction, start, origin)), is_camera)
    travelled = field.march(origin, direction, start, end, side, fractal.steps)
    is_hit = m.less(travelled, end)
    point = m.multiply_add(direction, travelled, origin)

    spread = m.multiply_add(travelled, 2e-4, 2e-5)
    facing = shading.normal(m, field.distance, point, spread) * side
    openness = shading.openness(m, lambda at: field.distance(at) * side, point, facing)
    colours = (_setting(m, each, "Color") for each in ("colour", "fine_colour"))
    colour = shading.palette(m, next(colours), next(colours), field.fineness(point))

    return {
        "Colour": colour * m.multiply_add(openness * openness, 0.85, 0.15),
        "Normal": _moved(m, facing, "NORMAL", "OBJECT", "WORLD"),
        "Haze": m.max(shading.haze(m, travelled, _setting(m, "glow")), 1.0 - is_hit),
        "Glow": _setting(m, "glow_colour", "Color"),
        "Alpha": 1.0 if fractal.is_endless else is_hit,
        "Distance": travelled * ray["Metres"],
    }
