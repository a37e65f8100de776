"""The node groups that light a sea, lake or river: reflection, and Beer-Lambert absorption.

The light's path is worked out at the surface, so there is no volume to sample. Cycles refracts.
EEVEE sees straight through, since it refracts only with the scene's ray tracing on.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ...core.fields.formula import Value
from .. import versions
from ..nodes import groups, patterns
from ..nodes.maths import NodeMaths, Terms, formula_group
from ..nodes.shading import blended, mixed_shaders, smooth, transformed, view_of
from ..nodes.tree import TAG, Tree

IOR = 1.333
ENGINES = ("CYCLES", "EEVEE")
MIRRORS = "shapewright_mirrors"  # on a material that mostly shows the sky, and little of the sun
SIGHT = 5  # in clarities: how far down anything still shows
# Foam is a little over white, for the light that leaves it from within.
SAND, FOAM, FOAM_SHADE = (0.42, 0.44, 0.3), (1.1, 1.12, 1.13), (0.36, 0.47, 0.52)
GLOW = (1.5, 1.05, 0.7)  # on the shallow colour: light that has crossed a crest is greener
# Lengths are in the object's space.
INPUTS: groups.Sockets = {
    "Depth": "Float",  # from the surface down to the bed
    "Normal": "Vector",  # in the world, as `facing` gives it
    "Foam": "Float",  # how much of the surface is white
    "Roughness": ("Float", 0.04),
    "Body": ("Color", (0.001, 0.036, 0.08, 1)),  # the light that deep water scatters back
    "Shallow": ("Color", (0.03, 0.34, 0.33, 1)),  # a white bed, at a depth of one clarity
    "Clarity": ("Float", 6),
    "Transparency": ("Float", 1),  # at 0 the water is opaque, and its bed is painted
    "Coverage": ("Float", 1),  # fades to nothing at the waterline
    "Caustics": ("Float", 0.6),
    "Focus": ("Float", 1),  # how the ripples gather light on the bed, about 1 on average
    "Glow": "Float",  # how thin a crest is, so that the light behind it comes through
    "Submerged": "Float",  # 1 where the camera is under the water
    "Foam Shade": "Float",  # 1 in the hollows of heaped foam
    # EEVEE shows the bed by these, in place of the normal and the foam.
    "Ripple Slope": "Vector",
    "Shore Foam": "Float",
}


def surface_group(
    name: str,
    inputs: groups.Sockets,
    outputs: groups.Sockets,
    body: Callable[[NodeMaths, patterns.Textures, Terms], Terms],
) -> Any:
    """A group that gives its outputs once for each engine, from that engine's patterns."""

    def own(engine: str) -> Any:
        """Apart, since the time to build a group grows with the square of its nodes."""
        textures = patterns.BY_ENGINE[engine]
        return formula_group(
            f"{name} ({engine.title()})",
            "ShaderNodeTree",
            inputs,
            outputs,
            lambda m, given: body(m, textures(m), given),
        )

    def both(m: NodeMaths, given: Terms) -> Terms:
        return {
            _for_engine(output, engine): value
            for engine in ENGINES
            for output, value in m.call(own(engine), {name: given[name] for name in inputs}).items()
        }

    sockets = {_for_engine(each, engine): outputs[each] for engine in ENGINES for each in outputs}
    return formula_group(name, "ShaderNodeTree", inputs, sockets, both)


def _for_engine(name: str, engine: str) -> str:
    return name if engine == "CYCLES" else f"{name} ({engine})"


def add_outputs(
    material: Any, tree: Tree, inputs: Mapping[str, Any], displacements: Mapping[str, Any] = {}
) -> None:
    """Give a material an output for each engine, behind a node tagged with the engine's name.

    `inputs` are sockets or values, for any of `INPUTS`, or the outputs of a `surface_group`.
    `displacements` go by engine.
    """
    for engine in ENGINES:
        names = (name for name in INPUTS if name in inputs)
        own = {name: inputs.get(_for_engine(name, engine), inputs[name]) for name in names}
        own.setdefault("Shore Foam", own.get("Foam", 0))
        surface = groups.call(tree, node_group(engine), own)["Surface"]
        surface.node[TAG] = surface.node.label = engine
        offset = displacements.get(engine)
        if engine == "EEVEE":
            offset = groups.call(tree, _shadowless(), {"Offset": offset or (0, 0, 0)})["Offset"]
        moved = {"Displacement": offset} if offset else {}
        tree.node("ShaderNodeOutputMaterial", {"Surface": surface, **moved}, target=engine)
    material.use_transparent_shadow = material[MIRRORS] = True
    material.displacement_method = "DISPLACEMENT"


def _shadowless() -> Any:
    """In EEVEE's shadow pass, it draws every vertex into one point. Even a clear surface would
    otherwise be shaded for each texel of every shadow map."""

    def body(m: NodeMaths, given: Terms) -> Terms:
        home = -m.node("ShaderNodeNewGeometry")["Position"]
        is_shadow = m.node("ShaderNodeLightPath")["Is Shadow Ray"]
        return {"Offset": m.mix(given["Offset"], home, is_shadow)}

    offset = {"Offset": "Vector"}
    return formula_group("No Shadow (EEVEE)", "ShaderNodeTree", offset, offset, body)


def facing(m: NodeMaths, normal: Value) -> Value:
    """From the object's space to the world, and never turned from the viewer: the backs of far
    waves would be hidden."""
    normal, view = m.normalize(transformed(m, normal, "NORMAL", "OBJECT", "WORLD")), view_of(m)
    normal = normal * m.multiply_add(m.node("ShaderNodeNewGeometry")["Backfacing"], -2.0, 1.0)
    cosine = m.dot(normal, view)
    return m.normalize(normal + view * (m.sqrt(cosine * cosine + 0.004) - cosine))


def node_group(engine: str) -> Any:
    name, body = f"Water Optics ({engine.title()})", partial(_body, engine)
    return formula_group(name, "ShaderNodeTree", INPUTS, {"Surface": "Shader"}, body)


def _body(engine: str, m: NodeMaths, given: Terms) -> Terms:
    normal, foam, clearness = given["Normal"], given["Foam"], given["Transparency"]
    geometry, rays = m.node("ShaderNodeNewGeometry"), m.node("ShaderNodeLightPath")
    view, is_above = geometry["Incoming"], 1.0 - geometry["Backfacing"]
    level = normal if engine == "CYCLES" else facing(m, given["Ripple Slope"] + (0.0, 0.0, 1.0))
    cosine = m.dot(level, view)
    refracted = m.sqrt(1.0 - (1.0 - cosine * cosine) / IOR**2)  # Snell's law, for the cosine
    depth = given["Depth"] * is_above
    if engine == "CYCLES" and versions.HAS_SHADER_RAYCAST:
        ray = normal * (cosine / IOR - refracted) - view / IOR
        depth = m.min(depth, _distance_along(m, ray, given["Clarity"] * SIGHT) * refracted)
    # Down from the sky, and back along the view.
    path = depth * (1.0 + 1.0 / refracted) / (2.0 * given["Clarity"])
    fade = smooth(m, SIGHT, SIGHT / 2, depth / given["Clarity"])
    transmitted = _absorbed(m, given, path) * fade

    # What the water absorbs on the way, it makes up for with its own colour.
    colour = given["Body"] * (1.0 - transmitted) + given["Shallow"] * _turbidity(m, path)
    # From below, the Fresnel node gives total internal reflection outside Snell's window.
    fresnel = m.node("ShaderNodeFresnel", {"IOR": IOR, "Normal": normal})["Fac"]
    glow = given["Shallow"] * GLOW * given["Glow"]
    lit_side, mirrored = normal, fresnel * (1.0 - foam)
    if engine == "CYCLES":
        entering = (1.0 - fresnel) * (1.0 - foam) * clearness * (1.0 - given["Glow"] * 0.7)
        # From below, far foam is bright enough to outshine the haze, unless it is absorbed too.
        tint = _absorbed(m, given, rays["Ray Length"] / given["Clarity"] * given["Submerged"] * 0.2)
        clear = transmitted * entering * tint
        inputs = {"Color": clear, "IOR": IOR, "Roughness": 0, "Normal": normal}
        behind = {"Color": (glow + foam * (1.0 - is_above * 0.85) * 0.6) * tint, "Normal": normal}
        through = _added(
            m,
            m.node("ShaderNodeBsdfRefraction", inputs),
            m.node("ShaderNodeBsdfTranslucent", behind),
        )
    else:
        # Dithered transparency is grey, so a painted bed supplies the rest of the colour.
        red, green, blue = m.parts(transmitted)
        grey, lit = m.min(m.min(red, green), blue), _caustics(m, given, is_above)
        colour = colour + m.max(transmitted * lit - grey, 0.0) * SAND + glow * 0.4
        kept = m.node("ShaderNodeFresnel", {"IOR": IOR, "Normal": level})["Fac"]
        entering = (1.0 - kept) * (1.0 - given["Shore Foam"]) * clearness
        through = m.node("ShaderNodeBsdfTransparent", {"Color": grey * entering * m.min(lit, 1.0)})
        # From below it would mirror the sky, so the bed's image is painted, and lit from above.
        imaged = given["Shallow"] * smooth(m, -0.1, 0.7, m.dot(normal, view)) * given["Focus"] * 0.5
        colour = blended(
            m, blended(m, 0.5, given["Body"] + imaged, fresnel) * kept, colour, is_above
        )
        lit_side, mirrored = normal * m.multiply_add(is_above, 2.0, -1.0), mirrored * is_above
    colour = blended(m, _painted(m, given), colour + glow * 0.12, clearness)
    colour = blended(m, colour, blended(m, FOAM, FOAM_SHADE, given["Foam Shade"]), foam)
    # A rough surface turns some facets to the viewer, so it mirrors less at a glancing angle.
    mirrored = mirrored * m.max(0.85 - given["Roughness"] * 1.3, 0.0)
    matt = {"Color": colour * (1.0 - mirrored), "Normal": lit_side}
    gloss = {"Color": mirrored, "Roughness": given["Roughness"], "Normal": normal}
    lit = _added(
        m,
        m.node("ShaderNodeBsdfDiffuse", matt),
        m.node("ShaderNodeBsdfAnisotropic", gloss, distribution="GGX"),
    )
    water = _cleared(m, _added(m, lit, through)["Shader"], (1.0 - given["Coverage"]) * clearness)
    if engine == "EEVEE":  # for a material whose displacement is off
        return {"Surface": _cleared(m, water, rays["Is Shadow Ray"])}
    # Lamps cannot be sampled through refraction, so their light comes straight through. It is
    # absorbed on the camera's way in, or here if the camera is in already.
    is_light = m.max(rays["Is Shadow Ray"], rays["Is Diffuse Ray"])
    sunk = m.min(given["Depth"] / given["Clarity"], 2.0) * given["Submerged"] * 0.5
    light = _absorbed(m, given, sunk) * (
        _caustics(m, given, rays["Is Shadow Ray"]) * (1.0 - foam * 0.4)
    )
    return {"Surface": _cleared(m, water, is_light * clearness, light)}


def _absorbed(m: NodeMaths, given: Terms, path: Value) -> Value:
    """What is left of white light after so many clarities."""
    return m.vector(*(m.power(part, path) for part in m.parts(m.clamp(given["Shallow"], 1e-4))))


def _added(m: NodeMaths, first: Terms, second: Terms) -> Terms:
    (one,), (other,) = first.values(), second.values()
    return m.node("ShaderNodeAddShader", {"Shader": one, "Shader_001": other})


def _painted(m: NodeMaths, given: Terms) -> Value:
    depth = given["Depth"] / given["Clarity"]
    colour = m.mix(given["Body"], given["Shallow"], m.exp(-depth))
    return m.mix(colour, SAND, m.exp(depth * -7.0) * 0.8)


def _turbidity(m: NodeMaths, path: Value) -> Value:
    """Stirred-up sand scatters the shallow colour, even over a dark bed."""
    return m.exp(-path) * (1.0 - m.exp(path * -3.0)) * 0.45


def _distance_along(m: NodeMaths, ray: Value, limit: Value) -> Value:
    """To whatever lies in the water, in the water's own units. Enormous if nothing is that near."""
    scale = m.length(transformed(m, ray, "VECTOR", "WORLD", "OBJECT"))
    hit = m.node("ShaderNodeRaycast", {"Direction": ray, "Length": limit / scale})
    is_solid = hit["Is Hit"] * (1.0 - hit["Self Hit"])
    return hit["Hit Distance"] * scale + (1.0 - is_solid) * 1e9


def _caustics(m: NodeMaths, given: Terms, is_from_lamp: Value) -> Value:
    depth = given["Depth"] / given["Clarity"]
    focused = smooth(m, 0.0, 0.08, depth) * m.exp(depth * -0.4) * given["Caustics"]
    return m.mix(1.0, given["Focus"], focused * is_from_lamp)


def _cleared(m: NodeMaths, shader: Value, amount: Value, light: Value = (1, 1, 1, 1)) -> Value:
    clear = m.node("ShaderNodeBsdfTransparent", {"Color": light})["BSDF"]
    return mixed_shaders(m, shader, clear, amount)
