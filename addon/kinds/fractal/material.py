"""The material that marches a ray for each pixel of the proxy, and shades what it hits.

A shader cannot write depth, so it is the proxy that lies where the hits are: see `proxy`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from ....core.fields import shading
from ....core.fields.formula import Value
from ....core.kinds.fractal.kind import Fractal
from ...live.materials import add_stand_in
from ...nodes import groups
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.tree import Tree
from . import packs, proxy, screen
from .raymarch_nodes import SHADER, NodeField, title, tolerance

# A mirror's ray starts on the surface, and must get clear of it.
CLEARANCE = 0.01
RUN_UP, EDGE_STEPS = 0.999, 6  # of a march that starts from what the screen knows
SHORT_OF = 0.98  # the screen, whose faces only come near the surface between their vertices
SHADING_STEPS = 14  # a hit's normal, occlusion and colour take no more nodes than these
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
    seen = m.call(_seen_group())["Seen"]
    surface = formula_group("Fractal Surface", SHADER, LOOK, {"Surface": "Shader"}, _surface)

    def finder(label: str, find: Callable[[NodeMaths, NodeField, Terms], Terms]) -> Any:
        return formula_group(label, SHADER, {}, HIT, partial(_hit, fractal, find))

    def shaded(group: Any) -> Value:
        hit = m.call(group)
        shader = m.call(surface, {each: hit[each] for each in LOOK})["Surface"]
        return _only_if(m, shader, hit["Is Hit"])

    whole = finder(name(fractal), partial(_marched, fractal.steps))
    marched = in_eevee = shaded(whole)
    if (share := groups.MOST_SOCKETS / groups.unrolled_sockets(whole)) < 1:
        steps = int(share * (fractal.steps + SHADING_STEPS)) - SHADING_STEPS
        in_eevee = shaded(finder(f"{name(fractal)} from Screen", partial(_marched, steps)))
    # Cycles skips a shader that is mixed out, so each ray does only as much as it must.
    at_edge = shaded(finder(f"{title(fractal)} at Edge", _refined))
    on_face = shaded(finder(f"{title(fractal)} on Screen", _looked_up))
    on_screen = _mixed(m, at_edge, on_face, _stored(m, screen.IS_FLAT))
    label, wanted = f"{title(fractal)} Needs March", {"Needed": "Float"}
    needed = m.call(formula_group(label, SHADER, {}, wanted, partial(_needs_march, fractal)))
    elsewhere = _only_if(m, marched, needed["Needed"])
    quickest = _mixed(m, elsewhere, on_screen, m.less(0.0, _stored(m, screen.NEAREST)))
    for target, shader in (("CYCLES", quickest), ("EEVEE", in_eevee)):
        m.node("ShaderNodeOutputMaterial", {"Surface": _only_if(m, shader, seen)}, target=target)


def _surface(m: NodeMaths, given: Terms) -> Terms:
    look = {"Base Color": given["Colour"], "Normal": given["Normal"], "Specular IOR Level": 0.25}
    look["Metallic"] = packs.setting(m, "reflection")
    look["Roughness"] = m.mix(0.5, 0.1, m.sqrt(look["Metallic"]))
    lit = m.node("ShaderNodeBsdfPrincipled", look)["BSDF"]
    lit = m.node("ShaderNodeMixShader", {"Fac": given["Haze"], "Shader": lit})["Shader"]
    # Not mixed in: Cycles merges emissions whose inputs are the same, and then skips nothing.
    glow = m.node("ShaderNodeEmission", {"Color": given["Glow"], "Strength": given["Haze"]})
    both = {"Shader": lit, "Shader_001": glow["Emission"]}
    return {"Surface": m.node("ShaderNodeAddShader", both)["Shader"]}


def _only_if(m: NodeMaths, shader: Value, condition: Value) -> Value:
    # Never a shared node: Cycles would work out every condition to weigh it, and so skip nothing.
    return _mixed(m, m.node("ShaderNodeBsdfTransparent")["BSDF"], shader, condition)


def _stored(m: NodeMaths, name: str, output: str = "Fac") -> Value:
    return m.node("ShaderNodeAttribute", attribute_name=name)[output]


def _mixed(m: NodeMaths, first: Value, second: Value, t: Value) -> Value:
    shaders = {"Fac": t, "Shader": first, "Shader_001": second}
    return m.node("ShaderNodeMixShader", shaders)["Shader"]


def _field(m: NodeMaths, fractal: Fractal) -> NodeField:
    return NodeField(m, fractal, lambda name: packs.setting(m, name, fractal.parameters))


def _moved(m: NodeMaths, vector: Value, vector_type: str, source: str, target: str) -> Value:
    return m.term(m.tree.transformed(vector.handle, vector_type, source, target))


def _seen_group() -> Any:
    def seen(m: NodeMaths, _: Terms) -> Terms:
        """In a render, the camera sees the proxy's screen, and mirrors see its box."""
        path = m.node("ShaderNodeLightPath")
        is_outside = 1.0 - m.node("ShaderNodeNewGeometry")["Backfacing"]
        hidden = m.max(_stored(m, proxy.NOT_CAMERA), _stored(m, proxy.ONLY_INSIDE) * is_outside)
        is_lighting = m.max(path["Is Shadow Ray"], path["Is Diffuse Ray"])
        passed = m.max(_stored(m, proxy.ONLY_CAMERA), is_lighting)
        return {"Seen": 1.0 - m.mix(passed, hidden, path["Is Camera Ray"])}

    return formula_group("Fractal Proxy Seen", SHADER, {}, {"Seen": "Float"}, seen)


def _ray(m: NodeMaths, _: Terms) -> Terms:
    """The ray that reached this point of the proxy, in the fractal's own space."""
    geometry, path = m.node("ShaderNodeNewGeometry"), m.node("ShaderNodeLightPath")
    place, back = geometry["Position"], geometry["Incoming"]
    ahead = m.parts(_moved(m, back, "VECTOR", "WORLD", "CAMERA"))[2]
    depth = m.parts(_moved(m, place, "POINT", "WORLD", "CAMERA"))[2]
    # Back to the camera's plane, which serves parallel views as well.
    to_proxy = m.mix(path["Ray Length"], -depth / ahead, path["Is Camera Ray"])
    half = packs.setting(m, "size") * 0.5
    heading = _moved(m, -back, "VECTOR", "WORLD", "OBJECT") / half
    origin = _moved(m, m.multiply_add(back, to_proxy, place), "POINT", "WORLD", "OBJECT") / half
    return {
        "Origin": origin,
        "Direction": m.normalize(heading),
        "Metres": 1.0 / m.length(heading),
        "To Proxy": to_proxy * m.length(heading),
    }


def _ray_in(m: NodeMaths) -> Terms:
    return m.call(formula_group("Fractal Ray", SHADER, {}, RAY, _ray))


def _needs_march(fractal: Fractal, m: NodeMaths, _: Terms) -> Terms:
    """Any ray does but the sheen of a matt fractal, which is too faint to show a picture."""
    field, path = _field(m, fractal), m.node("ShaderNodeLightPath")
    is_foreign = m.less(CLEARANCE, m.abs(field.distance(_ray_in(m)["Origin"])))
    is_shiny = m.less(0.0, packs.setting(m, "reflection"))
    return {"Needed": m.max(m.max(is_foreign, is_shiny), path["Is Camera Ray"])}


def _marched(steps: int, m: NodeMaths, field: NodeField, ray: Terms) -> Terms:
    """From the start of the ray, or with too few steps for that, from just before the screen."""
    origin, direction = ray["Origin"], ray["Direction"]
    is_camera = m.node("ShaderNodeLightPath")["Is Camera Ray"]
    entry, end = field.span(origin, direction)
    start = m.max(entry, (1.0 - is_camera) * CLEARANCE)
    end = m.max(end, start)
    side = m.mix(1.0, field.side(m.multiply_add(direction, start, origin)), is_camera)
    if steps < field.fractal.steps:
        start = m.clamp(ray["To Proxy"] * SHORT_OF * _stored(m, proxy.ONLY_CAMERA), start, end)
    travelled = field.march(origin, direction, start, end, side, steps)
    return _found(m, field, ray, travelled, end, side)


def _refined(m: NodeMaths, field: NodeField, ray: Terms) -> Terms:
    """From just before the nearest hit of the screen's face, and failing that, the farthest."""
    origin, direction, side = ray["Origin"], ray["Direction"], _stored(m, screen.SIDE)
    entry, end = field.span(origin, direction)
    near, far = (
        m.clamp(_stored(m, each) * RUN_UP, entry, end) for each in (screen.NEAREST, screen.FARTHEST)
    )
    travelled = field.march(origin, direction, near, end, side, EDGE_STEPS)
    # A ray that no longer closes on the surface has passed the edge.
    gap = field.distance(m.multiply_add(direction, travelled, origin)) * side
    travelled = m.min(travelled + gap, end)
    next_gap = field.distance(m.multiply_add(direction, travelled, origin)) * side
    least = tolerance(m, travelled) * field.fractal.definition.slope
    has_passed = m.less(m.max(gap * 0.97, least), next_gap)
    travelled = m.max(travelled, far * has_passed)
    travelled = field.march(origin, direction, travelled, end, side, EDGE_STEPS)
    return _found(m, field, ray, travelled, end, side)


def _looked_up(m: NodeMaths, _field: NodeField, _ray: Terms) -> Terms:
    names = {"Travelled": screen.TRAVELLED, "Open": screen.OPEN, "Trap": screen.TRAP}
    facing = m.normalize(_stored(m, screen.NORMAL, "Vector"))
    return {key: _stored(m, name) for key, name in names.items()} | {"Facing": facing, "Within": 1}


def _found(
    m: NodeMaths, field: NodeField, ray: Terms, travelled: Value, end: Value, side: Value
) -> Terms:
    point = m.multiply_add(ray["Direction"], travelled, ray["Origin"])
    facing = shading.normal(m, field.distance, point, tolerance(m, travelled)) * side
    return {
        "Travelled": travelled,
        "Within": m.less(travelled, end),
        "Facing": facing,
        "Open": field.ambient_occlusion(point, facing, side),
        "Trap": field.trap(point),
    }


def _hit(
    fractal: Fractal, find: Callable[[NodeMaths, NodeField, Terms], Terms], m: NodeMaths, _: Terms
) -> Terms:
    ray = _ray_in(m)
    found = find(m, _field(m, fractal), ray)
    travelled, is_within, occlusion = found["Travelled"], found["Within"], found["Open"]
    # Where there are no shadows, occlusion has to do their work too.
    shade = (
        m.mix(0.15, 1.0, occlusion * occlusion)
        if fractal.is_endless
        else m.mix(0.4, 1.0, occlusion)
    )
    look = {each: packs.setting(m, each) for each in shading.PALETTE}
    return {
        "Colour": shading.palette(m, look, found["Trap"]) * shade,
        "Normal": _moved(m, found["Facing"], "NORMAL", "OBJECT", "WORLD"),
        "Haze": m.max(shading.fog(m, travelled, packs.setting(m, "glow")), 1.0 - is_within),
        "Glow": packs.setting(m, "glow_colour"),
        "Is Hit": 1.0 if fractal.is_endless else is_within,  # past its reach, a world is all glow
        "Distance": travelled * ray["Metres"],
    }
