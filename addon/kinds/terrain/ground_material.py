"""The layered ground, and the plants on it: two materials that all terrains share.

The mesh says how much of each layer there is, pictures that tile give the detail, and custom
properties of the object give the colours, so that these take keyframes.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from bpy.app.handlers import persistent

from ....core.fields.formula import Value
from ....core.geometry.attribute_names import COLOUR
from ....core.kinds.terrain import ground, textures
from ....core.kinds.terrain.biomes import GREEN
from ....core.kinds.terrain.kind import Terrain
from ...bpy_types import Object, all_objects, current_scene
from ...environment import wet_sand
from ...environment.scene import SCRATCH, providers
from ...environment.sea import ProvidesSea
from ...live import companions, events, keyed, materials, stored, tracker
from ...live.materials import MaterialSpec
from ...live.tracker import Changes
from ...nodes import groups
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.shading import blended, mixed_shaders, smooth
from ...nodes.tree import TAG, Tree

GROUP = "Ground Layers"
COLOURS = ("sand_colour", "grass_colour", "rock_colour", "snow_colour", "road_colour")
KEYED = ("snow_line", *COLOURS, "leaf_colour")
TONE = "cover_tone"  # on each instance: its brightness, its dryness and its snow altitude
# The metres after which each picture repeats. No two share a multiple that the eye can find.
WIDTHS = {"soil": 1.9, "grass": 2.7, "scree": 3.7, "sand": 3.1, "mud": 2.3, "snow": 8.3}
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
        "surface": (settings.specular, _paints_sea(terrain), settings.snow_depth),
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


def _image(name: str) -> Any:
    tag = f"Ground {name.title()}"
    for image in bpy.data.images:
        if image.get(TAG) == tag and image.library is None:
            return image
    pixels = textures.texture(name)
    made: Any = bpy.data.images.new(tag, *pixels.shape[:2], alpha=True, is_data=True)
    made[TAG], made.alpha_mode = tag, "CHANNEL_PACKED"
    made.pixels.foreach_set(pixels.ravel())
    made.pack()
    return made


def _sampled(m: NodeMaths, name: str, place: Value, width: float) -> tuple[Value, Value]:
    """The slopes and the tone, each about a half, and the height."""
    found = m.node("ShaderNodeTexImage", {"Vector": place * (1 / width)}, image=_image(name))
    return found["Color"], found["Alpha"]


def _property(m: NodeMaths, name: str, output: str = "Vector") -> Value:
    return m.node("ShaderNodeAttribute", attribute_type="INSTANCER", attribute_name=name)[output]


def _snow_cover(m: NodeMaths, altitude: Value) -> Value:
    line = _property(m, key("snow_line"), "Fac")
    line = m.multiply_add(m.power(line, 16.0), 0.6, line)  # as `colours.band_line`
    return m.multiply_add(altitude - line, 1 / ground.SNOW_BLEND, 0.5)


def _rock_frame(m: NodeMaths, place: Value, normal: Value, jitter: Value) -> list[Value]:
    """Where on its pictures a face lies, and which ways in the world their two axes run.

    Each face takes them from the nearest of three directions, so that none is smeared. Where that
    changes, the break passes for one more joint.
    """
    east, north, up = m.parts(m.abs(normal))
    is_top = m.less(m.multiply_add(jitter, 0.3, 0.68), up)
    faces_east = m.less(m.multiply_add(jitter - 0.5, 0.6, north), east) * (1.0 - is_top)
    along, upwards = m.vector(1.0 - faces_east, faces_east, 0), m.vector(0, is_top, 1.0 - is_top)
    rising = m.dot(place, upwards + m.vector(*textures.DIP, 0))
    return [m.vector(m.dot(place, along), rising, 0), along, upwards]


def _rock(
    m: NodeMaths, place: Value, frame: list[Value], strata: Value, jitter: Value
) -> tuple[Value, Value, Value, Value]:
    """Its gradient, its tone, how far it stands out of the soil, and how pale it is."""
    flat, along, upwards = frame
    is_top, folded = m.parts(upwards)[1], m.dot(place, m.vector(*textures.DIP, 1))
    huge, height = _sampled(m, "rock", flat, 290)
    large, small = (_sampled(m, "rock", flat, width)[0] for width in (43, 5.3))
    beds, _ = _sampled(m, "beds", flat, 37)
    bands, bleached = _sampled(m, "mottle", m.vector(jitter * 2.5, folded, 0), 230)
    stains, _ = _sampled(m, "mottle", flat * m.vector(1, m.multiply_add(is_top, 0.8, 0.2), 0), 260)
    bedded = m.multiply_add(strata, 0.85, 0.15) * (1.0 - is_top)
    blocks = m.multiply_add(huge + large - 1.0, m.multiply_add(bedded, -0.5, 1.0), small - 0.5)
    across, rising, tone = m.parts(m.multiply_add(beds - 0.5, bedded, blocks))
    stain = m.parts(stains)[2] - 0.5
    tone = m.multiply_add(m.parts(bands)[2] - 0.5, strata, m.multiply_add(stain, 1.1, tone))
    gradient = m.multiply_add(along, across, upwards * rising)
    pale = m.multiply_add(smooth(m, 0.45, 0.95, bleached), strata, smooth(m, 0, 0.25, stain) * 0.5)
    return gradient, tone, m.clamp(m.multiply_add(rising, -2.5, height), -0.4, 1.1), pale


def _layers(m: NodeMaths, _given: Terms) -> Terms:
    shape = m.node("ShaderNodeNewGeometry")
    unit, strata, detail = m.parts(_property(m, key("rock")))
    specular, paints_sea, snow_depth = m.parts(_property(m, key("surface")))
    sand, grass, rock, snow, road = (_property(m, key(name)) for name in COLOURS)
    colours = ground.palette(sand, grass, rock, snow, m.vector)
    covered: Terms = {}
    for attribute, names in ground.PACKED.items():
        found = m.node("ShaderNodeAttribute", attribute_name=attribute)["Vector"]
        covered |= dict(zip(names, m.parts(found), strict=True))
    place, normal = shape["Position"] * unit, shape["Normal"]
    broad, broad_height = _sampled(m, "mottle", place, 173)
    fine, fine_height = _sampled(m, "mottle", place, 13.7)
    broken = m.multiply_add(broad_height, 0.5, fine_height * 0.5)
    border = m.clamp(m.multiply_add(broken, 1.25, 0.03), 0.34, 0.96)
    start, end = border - 0.025, border + 0.025

    def shown(coverage: Value, height: Value) -> Value:
        """The high parts of a layer show first."""
        return smooth(m, start, end, m.multiply_add(height, 0.3, coverage))

    dryness = m.multiply_add(m.parts(broad)[2] - fine_height, 0.9, covered["dryness"])
    colours["grass"] = blended(m, grass, colours["straw"], dryness)
    masks: Terms = {"soil": 1.0}
    colour, roughness = colours["soil"], ground.ROUGHNESS["soil"]
    relief, _ = _sampled(m, "soil", place, WIDTHS["soil"])
    for name in ("grass", "scree", "sand", "mud"):
        own, height = _sampled(m, name, place, WIDTHS[name])
        masks[name] = mask = shown(covered[name], height)
        colour, relief = blended(m, colour, colours[name], mask), blended(m, relief, own, mask)
        roughness = blended(m, roughness, ground.ROUGHNESS[name], mask)

    # From afar, large stones stand for boulders and a forest's crowns, and blades for tussocks.
    distance = m.node("ShaderNodeCameraData")["View Distance"] * unit
    is_far = smooth(m, 40, 400, distance)
    woods = smooth(m, 0.15, 0.6, covered["canopy"]) * is_far
    is_past_blades = smooth(m, 25, 90, distance)
    rough = m.multiply_add(masks["sand"], -0.38, 0.38) * is_past_blades
    lumps = (_sampled(m, "scree", place, 71)[0] - 0.5) * m.max(woods, rough)
    is_meadow = masks["grass"] * (1.0 - m.max(masks["scree"], masks["sand"])) * is_past_blades
    lumps = m.multiply_add(_sampled(m, "grass", place, 59)[0] - 0.5, is_meadow, lumps)
    uneven = m.multiply_add(masks["sand"], -0.3, 0.65)
    relief = m.multiply_add(broad + fine - 1.0, uneven, relief - 0.5) + lumps
    colour = blended(m, colour, colours["canopy"], woods)
    gradient, tone = relief * m.vector(1, 1, 0), m.parts(relief)[2]

    frame = _rock_frame(m, place, normal, broken)
    rock_gradient, rock_tone, rock_height, bleached = _rock(m, place, frame, strata, broken)
    masks["rock"] = mask = shown(covered["rock"] * 1.1, rock_height)
    stone = blended(m, rock, sand, bleached * 0.7)
    colour, tone = blended(m, colour, stone, mask), blended(m, tone, rock_tone, mask)
    gradient = blended(m, gradient, rock_gradient, mask)
    roughness = blended(m, roughness, ground.ROUGHNESS["rock"], mask)
    masks["road"] = paved = shown(covered["road"], fine_height)
    colour = blended(m, colour, road, paved)
    shade = m.multiply_add(tone, m.multiply_add(paved, -2.4, 4.0) * detail, 1.0)
    colour = colour * m.max(shade, 0.15)

    surf = wet_sand.wetness(m)
    wet = smooth(m, 0.4, 0.6, m.multiply_add(fine_height - 0.5, 0.3, covered["wet"]))
    damp = m.max(wet, m.min(surf * (1 / wet_sand.DAMP), 1.0))
    colour = colour * m.multiply_add(damp, ground.WET_DARKENING - 1, 1.0)
    sheen = m.max(wet * smooth(m, 1.1, 0.7, covered["wet"]), smooth(m, 0.45, 1, surf))
    roughness = blended(m, roughness, ground.WET_ROUGHNESS, sheen)

    # Snow settles first on ledges, and hides the relief under it.
    drifts, _ = _sampled(m, "snow", place, WIDTHS["snow"])
    lying = _snow_cover(m, covered["snow_altitude"])
    ledges = m.multiply_add(m.parts(gradient)[2], -5.0, 0.5)
    masks["snow"] = mask = shown(lying, m.clamp(ledges, -1.0, 1.1))
    rim = smooth(m, 0.25, -0.1, lying - border) * m.min(snow_depth * 3.0, 3.0)  # it curls down
    drifts = m.multiply_add(1.0 - broad - fine, rim, drifts + broad * 0.5 - 0.75)
    gradient = blended(m, gradient, drifts * m.vector(1, 1, 0), mask)
    colour = blended(m, colour, snow, mask)
    roughness = blended(m, roughness, ground.ROUGHNESS["snow"], mask)

    painted = m.node("ShaderNodeVertexColor", layer_name=COLOUR)["Color"]
    is_sea = m.less(0.5, covered["sea"]) * paints_sea
    gradient = gradient * (
        detail * m.multiply_add(is_sea + paved * 0.6, -textures.SLOPE_GAIN, textures.SLOPE_GAIN)
    )
    inputs = {
        "Base Color": blended(m, colour, painted, is_sea),
        "Roughness": roughness,
        "Specular IOR Level": blended(m, specular, 0.5, sheen),
        "Normal": m.normalize(m.multiply_add(normal, m.dot(normal, gradient) + 1.0, -gradient)),
    }
    # Cycles skips all of the above for light that has bounced, and for a distant sea floor.
    is_floor = m.less(0.5, covered["sea"]) - is_sea
    floor = blended(m, sand, rock, covered["rock"]) * ground.WET_DARKENING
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
        "Displacement": m.vector(0, 0, smooth(m, 0.5, 1.8, lying) * snow_depth / unit),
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
