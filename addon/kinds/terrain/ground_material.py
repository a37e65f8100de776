"""The layered ground, and the plants on it: two materials that all terrains share.

Custom properties of the object give the colours, so that these take keyframes.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from bpy.app.handlers import persistent

from ....core.fields.formula import Maths, Value
from ....core.geometry.attribute_names import COLOUR
from ....core.kinds.terrain import ground, ground_shading, textures
from ....core.kinds.terrain.biomes import GREEN
from ....core.kinds.terrain.ground_shading import COLOURS
from ....core.kinds.terrain.kind import Terrain
from ...bpy_types import Object, all_objects, current_scene
from ...environment import wet_sand
from ...environment.scene import SCRATCH, providers
from ...environment.sea import ProvidesSea
from ...live import companions, events, keyed, materials, stored, tracker
from ...live.materials import MaterialSpec
from ...live.tracker import Changes
from ...nodes import groups
from ...nodes.images import shared_image
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.shading import blended, mixed_shaders, smooth
from ...nodes.tree import Tree

GROUP = "Ground Layers"
KEYED = ("snow_line", *COLOURS, "leaf_colour")
TONE = "cover_tone"  # on each instance: its brightness, its dryness and its snow altitude
ROCK_FRAME = ("Place", "Along", "Upwards")


def key(name: str) -> str:
    return f"shapewright_ground_{name}"


def sync_to_scene(obj: Object, settings: Terrain) -> None:
    """Plain vertex colours cannot follow keyframes, so without a biome none are offered."""
    if settings.has_biome:
        keyed.write(obj, settings)
        for each in filter(None, (obj, companions.find(obj, "Horizon"))):
            dress(each, obj, settings)
    elif keyed.is_held(obj, KEYED[0]) and not keyed.animated(obj):
        for name in KEYED:
            obj.pop(keyed.key(settings.kind, name), None)
    elif keyed.is_held(obj, KEYED[0]):
        keyed.write(obj, settings)


def register(cleanup: ExitStack) -> None:
    tracker.listen(cleanup, _after_edit)
    events.listen(cleanup, render_init=_follow_seas, save_pre=_follow_seas)


def _after_edit(changes: Changes) -> None:
    if changes.has_collections and not changes.is_frame:
        _follow_seas()


@persistent
def _follow_seas(*_: Any) -> None:
    for obj in all_objects():
        surface = obj.get(key("surface")) if obj.library is None else None
        if surface is not None and surface[1] != (paints_sea := _paints_sea(obj)):
            surface[1] = paints_sea
            obj.update_tag()


def _paints_sea(obj: Object) -> float:
    """The sea is a colour on its floor, until the scene has real water."""
    scenes: list[Any] = [each for each in obj.users_scene if SCRATCH not in each] or [
        current_scene()
    ]
    return float(all(live.obj.hide_render for _, live in providers(scenes[0].objects, ProvidesSea)))


def dress(obj: Object, terrain: Object, settings: Terrain, foliage: str = "leaf_colour") -> None:
    """Give the terrain, or a child of it, the properties that the materials read."""
    values = {
        "rock": (stored.unit(terrain), settings.strata, settings.detail),
        "surface": (settings.specular, _paints_sea(terrain), settings.fitted_snow_depth),
    }
    for name, value in values.items():
        if not np.allclose(obj.get(key(name), np.nan), value):
            obj[key(name)] = [float(each) for each in value]
            obj.update_tag()
    sources = {name: name for name in ("snow_line", *COLOURS)} | {"foliage": foliage}
    for name, source in sources.items():
        value = getattr(settings, source)
        if key(name) not in obj or not settings.has_biome:
            obj[key(name)] = (*value, 1.0) if isinstance(value, tuple) else value
    if settings.has_biome:
        targets = [keyed.Target(each, obj, f'["{key(name)}"]') for name, each in sources.items()]
        keyed.feed(terrain, obj, targets)


def _sampled(m: NodeMaths, name: str, place: Value, width: float) -> tuple[Value, Value]:
    """The slopes and the tone, each about a half, and the height."""
    image = shared_image(f"Ground {name.title()}", partial(textures.texture, name))
    found = m.node("ShaderNodeTexImage", {"Vector": place * (1 / width)}, image=image)
    return found["Color"], found["Alpha"]


def _property(m: NodeMaths, name: str, output: str = "Vector") -> Value:
    return m.node("ShaderNodeAttribute", attribute_type="INSTANCER", attribute_name=name)[output]


def _snow_cover(m: NodeMaths, altitude: Value) -> Value:
    return ground_shading.snow_cover(m, altitude, _property(m, key("snow_line"), "Fac"))


class _Nodes:
    """A `ground_shading.Shader`."""

    softness = 0.025

    def __init__(self, m: NodeMaths) -> None:
        self.m: Maths = m
        self.sampled, self.smooth = partial(_sampled, m), partial(smooth, m)
        self.blended = partial(blended, m)

    def where(self, needed: Value, part: Callable[..., list[Value]], *given: Value) -> list[Value]:
        return part(*given)


def _layers(m: NodeMaths, _given: Terms) -> Terms:
    shape = m.node("ShaderNodeNewGeometry")
    unit, strata, detail = m.parts(_property(m, key("rock")))
    # Mesa's software renderer reads 0 just outside a triangle, and would then blur every picture.
    unit = unit + m.less(unit, 1e-12)
    specular, paints_sea, snow_depth = m.parts(_property(m, key("surface")))
    given = {name: _property(m, key(name)) for name in COLOURS}
    for attribute, names in ground.PACKED.items():
        found = m.node("ShaderNodeAttribute", attribute_name=attribute)["Vector"]
        given |= dict(zip(names, m.parts(found), strict=True))
    surf, is_under = wet_sand.wetness(m), m.less(0.5, given["sea"])
    given |= {"strata": strata, "detail": detail, "snow_depth": snow_depth}
    given |= {
        "place": (place := shape["Position"] * unit),
        "normal": shape["Normal"],
        "distance": (distance := m.node("ShaderNodeCameraData")["View Distance"] * unit),
        "snow": _snow_cover(m, given["snow_altitude"]),
        "damp": m.min(surf * (1 / wet_sand.DAMP), 1.0),
        "awash": smooth(m, 0.45, 1, surf),
        "is_sea": (is_sea := is_under * paints_sea),
        "painted": (painted := m.node("ShaderNodeVertexColor", layer_name=COLOUR)["Color"]),
    }
    colour, normal, roughness, sheen, masks, jitter = ground_shading.surface(_Nodes(m), given)
    inputs = {"Base Color": colour, "Roughness": roughness, "Normal": normal}
    inputs["Specular IOR Level"] = blended(m, specular, 0.5, sheen)
    frame = ground_shading.rock_frame(m, place, shape["Normal"], jitter)
    # Cycles skips all of the above for light that has bounced, and for a distant sea floor.
    is_floor = is_under - is_sea
    floor = blended(m, given["sand_colour"], given["rock_colour"], given["rock"])
    floor = floor * ground.WET_DARKENING
    plain = m.node("ShaderNodeBsdfDiffuse", {"Color": blended(m, painted, floor, is_floor)})["BSDF"]
    surface = m.node("ShaderNodeBsdfPrincipled", inputs)["BSDF"]
    is_bounced = m.node("ShaderNodeLightPath")["Is Diffuse Ray"]
    is_plain = m.max(is_bounced, is_floor * smooth(m, 120, 250, distance))
    weights, left = {}, 1.0 - is_sea
    for name in reversed(masks):
        weights[name.title()] = left * masks[name]
        left = left - weights[name.title()]
    return {
        "Shader": surface,
        "Quick Shader": mixed_shaders(m, surface, plain, is_plain),
        "Displacement": m.vector(0, 0, smooth(m, 0.5, 1.8, given["snow"]) * snow_depth / unit),
        "Position": place,
        **{f"Rock {name}": each for name, each in zip(ROCK_FRAME, frame, strict=True)},
        **weights,
    }


def build(material: Any, tree: Tree, over: Callable[..., Any] | None = None) -> None:
    """`over` takes the tree and the layers' outputs, and gives a shader in their place."""
    outputs = {"Shader": "Shader", "Quick Shader": "Shader"}
    outputs |= {"Displacement": "Vector", "Position": "Vector", "Road": "Float"}
    outputs |= {name.title(): "Float" for name in ground.LAYERS}
    outputs |= {f"Rock {name}": "Vector" for name in ROCK_FRAME}
    materials.add_stand_in(tree, materials.vertex_colours(tree) | {"Roughness": 0.85})
    layers = groups.call(tree, formula_group(GROUP, "ShaderNodeTree", {}, outputs, _layers))
    if over:
        layers["Shader"] = layers["Quick Shader"] = over(tree, layers)
    # Any displacement makes EEVEE ten times as slow to compile, so there snow is only shaded thick.
    tree.node("ShaderNodeOutputMaterial", {"Surface": layers["Shader"]}, target="EEVEE")
    inputs = {"Surface": layers["Quick Shader"], "Displacement": layers["Displacement"]}
    tree.node("ShaderNodeOutputMaterial", inputs, target="CYCLES")
    material.displacement_method = "DISPLACEMENT"


def _plants(_material: Any, tree: Tree) -> None:
    materials.add_stand_in(tree, materials.vertex_colours(tree) | {"Roughness": 0.8})
    m = NodeMaths(tree)
    own = m.node("ShaderNodeVertexColor", layer_name=COLOUR)
    brightness, dryness, altitude = m.parts(_property(m, TONE))
    foliage, sand = _property(m, key("foliage")), _property(m, key("sand_colour"))
    tint = blended(m, foliage, ground.straw(foliage, sand, m.vector), dryness) / m.vector(*GREEN)
    place = m.node("ShaderNodeTexCoord")["Object"]
    around = m.vector(m.dot(place, m.vector(9, 7, 0)), m.parts(place)[2], 0)
    bark = m.parts(_sampled(m, "mottle", around, 3)[0])[2]
    colour = own["Color"] * blended(m, m.multiply_add(bark, 4.0, -1.0), tint, own["Alpha"])
    faces_up = m.parts(m.node("ShaderNodeNewGeometry")["Normal"])[2]
    snowy = smooth(m, 1.15, 1.3, m.min(_snow_cover(m, altitude), 1.0) + m.abs(faces_up) * 0.3)
    colour = blended(m, colour * brightness, m.vector(0.7, 0.72, 0.76), snowy)
    lit = m.node("ShaderNodeBsdfDiffuse", {"Color": colour})["BSDF"]
    through = colour * m.vector(0.75, 0.7, 0.3) * (own["Alpha"] - own["Alpha"] * snowy)
    glowing = m.node("ShaderNodeBsdfTranslucent", {"Color": through})["BSDF"]
    surface = m.node("ShaderNodeAddShader", {"Shader": lit, "Shader_001": glowing})["Shader"]
    for engine in ("EEVEE", "CYCLES"):
        m.node("ShaderNodeOutputMaterial", {"Surface": surface}, target=engine)


GROUND = MaterialSpec("Ground", (0.19, 0.18, 0.15), roughness=0.85, nodes=build)
PLANTS = MaterialSpec("Plants", GREEN, roughness=0.8, nodes=_plants)
