"""The material that marches a ray for each pixel of the proxy, and shades what it hits.

A shader cannot write depth. So in EEVEE the same march moves each vertex of the proxy along its
ray to the hit, where lights and other objects then find it. For Cycles, the modifier does that.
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
# How far a shadow keeps from the surface that casts it, as a share of half the size.
SHADOW_GAP = 0.012
RAY = {
    "Origin": "Vector",
    "Direction": "Vector",
    "Earliest": "Float",
    "Metres": "Float",  # in one unit along the ray
    "To Proxy": "Float",  # metres
}
HIT = {
    "Colour": "Color",
    "Normal": "Vector",
    "Haze": "Float",
    "Glow": "Color",
    "Alpha": "Float",
    "Distance": "Float",  # metres along the ray, from the camera's plane
    "Displacement": "Vector",
}


def name(fractal: Fractal) -> str:
    return f"{title(fractal)}, {fractal.steps} Steps"


def build(material: Any, fractal: Fractal) -> None:
    """Give the material its nodes, unless it has them."""
    if BUILT in material:
        return
    material[BUILT] = True
    material.displacement_method = "DISPLACEMENT"
    material.use_backface_culling = material.use_backface_culling_shadow = True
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
    m.node("ShaderNodeOutputMaterial", {"Surface": surface}, target="CYCLES")
    moved = {"Surface": surface, "Displacement": hit["Displacement"]}
    m.node("ShaderNodeOutputMaterial", moved, target="EEVEE")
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
        """In a render, the camera sees the proxy's screen, and lamps and mirrors see its box."""
        path = m.node("ShaderNodeLightPath")
        screen, box = (
            m.node("ShaderNodeAttribute", attribute_name=each)["Fac"]
            for each in (proxy.ONLY_CAMERA, proxy.NOT_CAMERA)
        )
        others = (1.0 - screen) * m.max(path["Is Shadow Ray"], 1.0 - path["Is Diffuse Ray"])
        return {"Seen": m.mix(others, 1.0 - box, path["Is Camera Ray"])}

    return formula_group("Fractal Proxy Seen", SHADER, {}, {"Seen": "Float"}, seen)


def _ray(m: NodeMaths, _: Terms) -> Terms:
    """The ray that reached this point of the proxy, in the fractal's own space."""
    geometry, path = m.node("ShaderNodeNewGeometry"), m.node("ShaderNodeLightPath")
    place, back = geometry["Position"], geometry["Incoming"]
    across, up, ahead = m.parts(_moved(m, back, "VECTOR", "WORLD", "CAMERA"))
    depth = m.parts(_moved(m, place, "POINT", "WORLD", "CAMERA"))[2]
    to_proxy = m.mix(path["Ray Length"], -depth / ahead, path["Is Camera Ray"])
    half = _setting(m, "size") * 0.5
    heading = _moved(m, -back, "VECTOR", "WORLD", "OBJECT") / half
    origin = _moved(m, m.multiply_add(back, to_proxy, place), "POINT", "WORLD", "OBJECT") / half
    # EEVEE looks along a sun's rays from no particular place, so those have no start.
    is_sun = m.less(m.abs(across) + m.abs(up), 1e-5) * path["Is Shadow Ray"]
    return {
        "Origin": origin,
        "Direction": m.normalize(heading),
        "Earliest": m.multiply_add(is_sun, -1e9, (1.0 - path["Is Camera Ray"]) * SHADOW_GAP),
        "Metres": 1.0 / m.length(heading),
        "To Proxy": to_proxy,
    }


def _hit(fractal: Fractal, m: NodeMaths, _: Terms) -> Terms:
    ray = m.call(formula_group("Fractal Ray", SHADER, {}, RAY, _ray))
    origin, direction = ray["Origin"], ray["Direction"]
    turn, plane, growth = _setting(m, "turn"), _setting(m, "plane", "Vector"), _setting(m, "growth")
    field = NodeField(m, fractal, turn, plane, growth)
    path, geometry = m.node("ShaderNodeLightPath"), m.node("ShaderNodeNewGeometry")

    entry, end = field.span(origin, direction)
    start = m.max(entry, ray["Earliest"])
    end = m.max(end, start)
    side = m.mix(1.0, field.side(m.multiply_add(direction, start, origin)), path["Is Camera Ray"])
    travelled = field.march(origin, direction, start, end, side)
    is_hit = m.less(travelled, end)
    point = m.multiply_add(direction, travelled, origin)

    spread = m.multiply_add(m.abs(travelled), 2e-4, 2e-5)
    facing = shading.normal(m, field.distance, point, spread) * side
    openness = shading.openness(m, lambda at: field.distance(at) * side, point, facing)
    colours = (_setting(m, each, "Color") for each in ("colour", "fine_colour"))
    colour = shading.palette(m, next(colours), next(colours), field.fineness(point))

    distance = travelled * ray["Metres"]
    pushed = m.multiply_add(path["Is Shadow Ray"] * SHADOW_GAP, ray["Metres"], distance)
    # No vertex goes further than it was, so none passes the far clipping plane.
    to_hit = geometry["Incoming"] * m.max(ray["To Proxy"] - pushed, 0.0)
    # Faces that this pass must not see shrink to nothing, and so cost nothing.
    displacement = m.mix(-geometry["Position"], to_hit, m.call(_seen_group())["Seen"])
    return {
        "Colour": colour * m.multiply_add(openness * openness, 0.85, 0.15),
        "Normal": _moved(m, facing, "NORMAL", "OBJECT", "WORLD"),
        "Haze": m.max(shading.haze(m, m.max(travelled, 0.0), _setting(m, "glow")), 1.0 - is_hit),
        "Glow": _setting(m, "glow_colour", "Color"),
        "Alpha": m.max(is_hit, 1.0 - path["Is Shadow Ray"]) if fractal.is_endless else is_hit,
        "Distance": distance,
        "Displacement": displacement,
    }
