"""Aerial perspective: exponential height fog, integrated exactly in each material's shader.

One node group fades a surface into the colour of the sky behind it, or of the sea for a camera
under water, and shades it under clouds. It reads its numbers from custom properties of the scene's
world, so under any other world it does nothing.
"""

from collections.abc import Iterable
from typing import Any

import bpy

from ....core.fields.formula import Value
from ....core.kinds.sky.kind import Sky
from ...bpy_types import Object
from ...environment import clock, underwater
from ...environment.water_optics import MIRRORS
from ...live import keyed, stored
from ...nodes import drivers, ownership
from ...nodes.fingerprint import fingerprint
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.patterns import Sines
from ...nodes.shading import camera_position, mixed_shaders, scene_value, smooth
from ...nodes.tree import COLUMN_WIDTH, ROW_HEIGHT, TAG
from . import clouds, dome
from .layers import towards

NAME = "Haze"
# Koschmieder: an optical depth of 3.912 leaves 2% of the contrast. At 1, that takes these metres.
HAZE_DENSITY, MIST_DENSITY = 3.912 / 1000, 3.912 / 150
# Cycles samples a mesh as a lamp unless its emission looks this weak. The colour makes up for it.
FAINT = 1e-4
KEYED = ("haze", "haze_height", "mist", "mist_height", "clouds", "cloud_shadows", "brightness")
ENGINES = ("CYCLES", "EEVEE")
FOLLOWED = ("LOC_Z", "ROT_X", "ROT_Y", "ROT_Z")  # channels of the sky's object


def key(name: str) -> str:
    return f"shapewright_air_{name.lower()}"


def is_on(world: Any) -> bool:
    return world is not None and key("haze") in world


def is_wanted(obj: Object, sky: Sky) -> bool:
    amounts = {"haze", "mist", "cloud_shadows"}
    return any(getattr(sky, name) for name in amounts) or bool(amounts & {*keyed.animated(obj)})


def write(obj: Object, world: Any, sky: Sky) -> None:
    """Give the world the numbers that the group reads."""
    values: dict[str, str | float] = {
        "unit": stored.unit(obj),
        "latitude": sky.sun.latitude,
        "declination": sky.sun.declination_expression(sky.clock),
        "hour_angle": sky.sun.hour_angle_expression(sky.clock),
        **dict(zip(("drift_x", "drift_y"), sky.drift_expressions(), strict=True)),
    }
    for name in (*values, *KEYED, *FOLLOWED):
        if key(name) not in world:
            world[key(name)] = 0.0
    with ownership.writing(world):
        for name, value in values.items():
            clock.set_or_drive(world, f'["{key(name)}"]', value)
        keyed.feed(obj, world, (keyed.Target(name, world, f'["{key(name)}"]') for name in KEYED))
        for channel in FOLLOWED:
            drivers.follow(world, f'["{key(channel)}"]', obj, channel)
    world.update_tag()


def add_to_own_materials() -> None:
    """To Shapewright's, unless edited: the user may have taken it out."""
    for material in lacking(each for each in bpy.data.materials if TAG in each):
        if material.get(ownership.FINGERPRINT) == fingerprint(material.node_tree):
            add(material)
            material[ownership.FINGERPRINT] = fingerprint(material.node_tree)


def lacking(materials: Iterable[Any]) -> list[Any]:
    """Those that can take haze, and have none yet."""
    local = (each for each in dict.fromkeys(materials) if each and each.library is None)
    return [
        each
        for each in local
        if each.node_tree and not any(node.get(TAG) == NAME for node in each.node_tree.nodes)
    ]


def add(material: Any) -> None:
    """Put the group before an output for each engine.

    The output for all is left as it is, since exporters look for a Principled BSDF right on it.
    """
    tree, hazed = material.node_tree, {}
    for row, engine in enumerate(ENGINES, start=1):
        output = tree.get_output_node(engine)
        if output is None or not output.inputs["Surface"].is_linked:
            continue
        if output.target == "ALL":
            output = _copied(tree, output, engine, row)
        source = output.inputs["Surface"].links[0].from_socket
        if source not in hazed:
            node = hazed[source] = tree.nodes.new("ShaderNodeGroup")
            node.node_tree, node[TAG], node.select = node_group(), NAME, False
            node.location = output.location
            node.inputs["Cloud Shadows"].default_value = 0.4 if MIRRORS in material else 1
            tree.links.new(source, node.inputs[0])
        output.location.x += COLUMN_WIDTH
        tree.links.new(hazed[source].outputs[0], output.inputs["Surface"])


def _copied(tree: Any, output: Any, engine: str, row: int) -> Any:
    copy = tree.nodes.new("ShaderNodeOutputMaterial")
    copy.target, copy.label, copy.select = engine, f"{engine.title()} Output", False
    copy.location = output.location.x, output.location.y - ROW_HEIGHT * row
    for socket, twin in zip(output.inputs, copy.inputs, strict=True):
        for link in socket.links:
            tree.links.new(link.from_socket, twin)
    return copy


def node_group() -> Any:
    shader = {"Shader": "Shader"}
    return formula_group(
        NAME, "ShaderNodeTree", shader | {"Cloud Shadows": ("Float", 1)}, shader, _body
    )


def _body(m: NodeMaths, given: Terms) -> Terms:
    def air(name: str) -> Value:
        return scene_value(m, f'world["{key(name)}"]')

    geometry, ray = m.node("ShaderNodeNewGeometry"), m.node("ShaderNodeLightPath")
    unit, rotation = air("unit"), m.vector(*map(air, FOLLOWED[1:]))
    distance, place = ray["Ray Length"] * unit, geometry["Position"] * unit
    height, down = m.parts(place)[2] - air("LOC_Z") * unit, m.parts(geometry["Incoming"])[2]
    haze, mist = (
        _mean_density(m, height, height + down * distance, air(f"{name}_height"))
        * m.power(air(name), 2.0)
        for name in ("haze", "mist")
    )
    drift = m.vector(air("drift_x"), air("drift_y"), 0.0)
    blown = m.multiply_add(dome.unturned(m, place, rotation), 1 / clouds.KILOMETRE, drift)
    patches = Sines(m).noise(blown - drift * 0.9, 3.0, 2, 0.5)["Fac"]
    banks = smooth(m, 0.3, 0.7, patches) * 0.9 + 0.1
    haze, mist = haze * HAZE_DENSITY, mist * banks * MIST_DENSITY
    clear = m.exp(-(haze + mist) * distance)

    view = dome.unturned(m, -geometry["Incoming"], rotation)
    sun, cover = towards(m, air("latitude"), air("declination"), air("hour_angle")), air("clouds")
    colour = dome.haze_colour(m, view, sun, clear, mist / (haze + mist + 1e-12), cover)
    is_under, density, sea = underwater.seen_from(m, camera_position(m), -down)
    is_under = is_under * m.less(0.0, unit)
    colour = m.mix(colour, sea * dome.ambient(m, sun), is_under)
    clear = m.mix(clear, m.exp(-ray["Ray Length"] * density), is_under)

    # The sun gives most of the light on whatever faces it. Under a grey sky its lamp is dim.
    facing = m.max(m.dot(dome.unturned(m, geometry["Normal"], rotation), sun), 0.0)
    direct = (
        facing
        / (facing + 0.16)
        * smooth(m, 0.0, 0.1, m.parts(sun)[2])
        * (1.0 - dome.overcast(m, cover))
    )
    shade = (
        m.parts(clouds.shadow(m, blown, sun, cover))[0]
        * direct
        * air("cloud_shadows")
        * given["Cloud Shadows"]
    )
    # It is seen, and mirrored, but lights nothing.
    is_seen = m.max(ray["Is Camera Ray"], ray["Is Glossy Ray"] * ray["Is Reflection Ray"])
    lost = 1.0 - clear * (1.0 - shade)
    glow = {"Color": colour * (air("brightness") / FAINT * (1.0 - clear) / lost), "Strength": FAINT}
    faded = m.node("ShaderNodeEmission", glow)["Emission"]
    return {"Shader": mixed_shaders(m, given["Shader"], faded, lost * is_seen)}


def _mean_density(m: NodeMaths, one: Value, other: Value, scale_height: Value) -> Value:
    """Of exp(-height / scale_height), along a line between two heights. It is even below zero."""
    one, other = (m.max(each / m.max(scale_height, 1e-6), 0.0) for each in (one, other))
    rise = m.max(m.abs(one - other), 1e-3)
    return m.exp(-m.min(one, other)) * (1.0 - m.exp(-rise)) / rise
