"""The node groups that light the water: reflection, and a bed dimmed by Beer-Lambert absorption.

The light's path is worked out at the surface, so there is no volume to sample. Cycles refracts.
EEVEE sees straight through, since it refracts only with the scene's ray tracing on.
"""

from functools import partial
from typing import Any

from ....core.fields.formula import Value
from ... import versions
from ...nodes.maths import NodeMaths, Terms, formula_group
from . import surface
from .surface import FOAM, SAND

IOR = 1.333
ENGINES = ("CYCLES", "EEVEE")
SETTINGS = {"Shallow": "Color", "Clarity": "Float", "Transparency": "Float", "Caustics": "Float"}
SIGHT = 5  # in clarities: how far down anything still shows


def node_group(engine: str) -> Any:
    name, body = f"Water Optics ({engine.title()})", partial(_body, engine)
    inputs = surface.OUTPUTS | SETTINGS
    return formula_group(name, "ShaderNodeTree", inputs, {"Surface": "Shader"}, body)


def _body(engine: str, m: NodeMaths, given: Terms) -> Terms:
    normal, foam, clearness = given["Normal"], given["Foam"], given["Transparency"]
    view = surface.view_of(m)
    facing = m.dot(normal, view)
    refracted = m.sqrt(1.0 - (1.0 - facing * facing) / IOR**2)  # Snell's law, for the cosine
    depth = given["Depth"]
    if engine == "CYCLES" and versions.HAS_SHADER_RAYCAST:
        ray = normal * (facing / IOR - refracted) - view / IOR
        depth = m.min(depth, _distance_along(m, ray, given["Clarity"] * SIGHT) * refracted)
    # Down from the sky, and back along the view.
    path = depth * (1.0 + 1.0 / refracted) / (2.0 * given["Clarity"])
    red, green, blue = (m.power(part, path) for part in m.parts(m.clamp(given["Shallow"], 1e-4)))
    fade = m.smoothstep(SIGHT, SIGHT / 2, depth / given["Clarity"])
    transmitted = m.vector(red, green, blue) * fade

    # What the water absorbs on the way, it makes up for with its own colour.
    colour = given["Body"] * (1.0 - transmitted) + given["Shallow"] * _turbidity(m, path)
    entering = (1.0 - m.node("ShaderNodeFresnel", {"IOR": IOR, "Normal": normal})["Fac"]) * (
        (1.0 - foam) * clearness
    )
    if engine == "CYCLES":
        inputs = {"Color": transmitted * entering, "IOR": IOR, "Roughness": 0, "Normal": normal}
        through = m.node("ShaderNodeBsdfRefraction", inputs)["BSDF"]
    else:
        # Dithered transparency is grey, so a painted bed supplies the rest of the colour.
        grey = m.min(m.min(red, green), blue) * fade
        colour = colour + (transmitted - grey) * SAND
        through = m.node("ShaderNodeBsdfTransparent", {"Color": grey * entering})["BSDF"]
    colour = m.mix(given["Base Color"], m.mix(colour, FOAM, foam), clearness)
    inputs = {"Base Color": colour, "Roughness": given["Roughness"], "Normal": normal, "IOR": IOR}
    shaders = {"Shader": m.node("ShaderNodeBsdfPrincipled", inputs)["BSDF"], "Shader_001": through}
    water = m.node("ShaderNodeAddShader", shaders)["Shader"]
    water = _cleared(m, water, (1.0 - given["Coverage"]) * clearness)
    rays = m.node("ShaderNodeLightPath")
    if engine == "EEVEE":  # its shadow pass then has nothing to work out
        return {"Surface": _cleared(m, water, rays["Is Shadow Ray"])}
    # Lamps cannot be sampled through refraction, so their light comes straight through.
    is_light = m.max(rays["Is Shadow Ray"], rays["Is Diffuse Ray"])
    light = _caustics(m, given, rays["Is Shadow Ray"]) * (1.0 - foam * 0.4)
    return {"Surface": _cleared(m, water, is_light * clearness, light)}


def _turbidity(m: NodeMaths, path: Value) -> Value:
    """Stirred-up sand scatters the shallow colour, even over a dark bed."""
    return m.exp(-path) * (1.0 - m.exp(path * -3.0)) * 0.45


def _distance_along(m: NodeMaths, ray: Value, limit: Value) -> Value:
    """To whatever lies in the water, in the water's own units. Enormous if nothing is that near."""
    scale = m.length(surface.transformed(m, ray, "VECTOR", "WORLD", "OBJECT"))
    hit = m.node("ShaderNodeRaycast", {"Direction": ray, "Length": limit / scale})
    is_solid = hit["Is Hit"] * (1.0 - hit["Self Hit"])
    return hit["Hit Distance"] * scale + (1.0 - is_solid) * 1e9


def _caustics(m: NodeMaths, given: Terms, is_from_lamp: Value) -> Value:
    depth = given["Depth"] / given["Clarity"]
    focused = m.smoothstep(0.0, 0.08, depth) * m.exp(-depth) * given["Caustics"]
    return m.mix(1.0, given["Focus"], focused * is_from_lamp)


def _cleared(m: NodeMaths, shader: Value, amount: Value, light: Value = (1, 1, 1, 1)) -> Value:
    clear = m.node("ShaderNodeBsdfTransparent", {"Color": light})["BSDF"]
    mixed = {"Fac": amount, "Shader": shader, "Shader_001": clear}
    return m.node("ShaderNodeMixShader", mixed)["Shader"]
