"""Aerial perspective: exponential height fog, integrated exactly in each material's shader.

One node group fades a surface into the colour of the sky behind it. It reads its numbers from
custom properties of the scene's world, so under any other world it does nothing.
"""

from collections.abc import Iterable
from typing import Any

import bpy

from ....core.fields.formula import Value
from ....core.kinds.sky.kind import Sky
from ...bpy_types import Object
from ...environment import clock
from ...live import keyed, stored
from ...nodes import drivers, ownership
from ...nodes.fingerprint import fingerprint
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.shading import smooth
from ...nodes.tree import COLUMN_WIDTH, ROW_HEIGHT, TAG
from . import dome
from .layers import towards

NAME = "Haze"
# Koschmieder: an optical depth of 3.912 leaves 2% of the contrast. At 1, that takes these metres.
HAZE_DENSITY, MIST_DENSITY = 3.912 / 1000, 3.912 / 150
# Cycles samples a mesh as a lamp unless its emission looks this weak. The colour makes up for it.
FAINT = 1e-4
KEYED = ("haze", "haze_height", "mist", "mist_height")
FOLLOWED = ("LOC_Z", "ROT_X", "ROT_Y", "ROT_Z")  # channels of the sky's object


def key(name: str) -> str:
    return f"shapewright_air_{name.lower()}"


def is_on(world: Any) -> bool:
    return world is not None and key("haze") in world


def write(obj: Object, world: Any, sky: Sky) -> None:
    """Give the world the numbers that the group reads."""
    if not (sky.haze or sky.mist or is_on(world) or {*KEYED} & {*keyed.animated(obj)}):
        return
    values: dict[str, str | float] = {
        "unit": stored.unit(obj),
        "brightness": sky.brightness,
        "latitude": sky.sun.latitude,
        "declination": sky.sun.declination_expression(sky.clock),
        "hour_angle": sky.sun.hour_angle_expression(sky.clock),
    }
    for name in (*values, *KEYED, *FOLLOWED):
        if key(name) not in world:
            world[key(name)] = 0.0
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
    """Put the group before an output that only Cycles reads.

    EEVEE is slow to compile it, and exporters look for a Principled BSDF right on an output.
    """
    tree = material.node_tree
    output = tree.get_output_node("CYCLES")
    if output is None or not output.inputs["Surface"].is_linked:
        return
    if output.target == "ALL":
        output = _copied_for_cycles(tree, output)
    node = tree.nodes.new("ShaderNodeGroup")
    node.node_tree, node[TAG], node.select = node_group(), NAME, False
    node.location = output.location
    output.location.x += COLUMN_WIDTH
    tree.links.new(output.inputs["Surface"].links[0].from_socket, node.inputs[0])
    tree.links.new(node.outputs[0], output.inputs["Surface"])


def _copied_for_cycles(tree: Any, output: Any) -> Any:
    copy = tree.nodes.new("ShaderNodeOutputMaterial")
    copy.target, copy.label, copy.select = "CYCLES", "Cycles Output", False
    copy.location = output.location.x, output.location.y - ROW_HEIGHT
    for socket, twin in zip(output.inputs, copy.inputs, strict=True):
        for link in socket.links:
            tree.links.new(link.from_socket, twin)
    return copy


def node_group() -> Any:
    shader = {"Shader": "Shader"}
    return formula_group(NAME, "ShaderNodeTree", shader, shader, _body)


def _body(m: NodeMaths, given: Terms) -> Terms:
    def air(name: str) -> Value:
        options = {"attribute_type": "VIEW_LAYER", "attribute_name": key(name)}
        return m.node("ShaderNodeAttribute", **options)["Fac"]

    geometry, ray = m.node("ShaderNodeNewGeometry"), m.node("ShaderNodeLightPath")
    unit = air("unit")
    distance, place = ray["Ray Length"] * unit, geometry["Position"] * unit
    height = m.parts(place)[2] - air("LOC_Z") * unit
    eye_height = height + m.parts(geometry["Incoming"])[2] * distance
    haze, mist = (
        _mean_density(m, height, eye_height, air(f"{name}_height")) * m.power(air(name), 2.0)
        for name in ("haze", "mist")
    )
    banks = smooth(m, 0.25, 0.7, m.term(m.tree.noise(place.handle, 1 / 260, 2))) * 0.9 + 0.1
    haze, mist = haze * HAZE_DENSITY, mist * banks * MIST_DENSITY
    clear = m.exp(-(haze + mist) * distance)

    turn = {"Vector": -geometry["Incoming"], "Rotation": m.vector(*map(air, FOLLOWED[1:]))}
    view = m.node("ShaderNodeVectorRotate", turn, rotation_type="EULER_XYZ", invert=True)["Vector"]
    sun = towards(m, air("latitude"), air("declination"), air("hour_angle"))
    colour = dome.haze_colour(m, view, sun, clear, mist / (haze + mist + 1e-12))
    glow = {"Color": colour * (air("brightness") / FAINT), "Strength": FAINT}
    # It is seen, and mirrored, but lights nothing.
    is_seen = m.max(ray["Is Camera Ray"], ray["Is Glossy Ray"] * ray["Is Reflection Ray"])
    mixed = {
        "Fac": (1.0 - clear) * is_seen,
        "Shader": given["Shader"],
        "Shader_001": m.node("ShaderNodeEmission", glow)["Emission"],
    }
    return m.node("ShaderNodeMixShader", mixed)


def _mean_density(m: NodeMaths, one: Value, other: Value, scale_height: Value) -> Value:
    """Of exp(-height / scale_height), along a line between two heights. It is even below zero."""
    one, other = (m.max(each / m.max(scale_height, 1e-6), 0.0) for each in (one, other))
    rise = m.max(m.abs(one - other), 1e-3)
    return m.exp(-m.min(one, other)) * (1.0 - m.exp(-rise)) / rise
