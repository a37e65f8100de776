"""Each water's own material. A user may rearrange it or replace it, and it is left so."""

import math
from collections.abc import Container
from functools import partial
from typing import Any

import bpy

from ....core.kinds.water.build import REST
from ....core.kinds.water.depths import MAX_DEPTH
from ....core.kinds.water.kind import Water
from ....core.kinds.water.spectrum import Waves
from ....core.kinds.water.wave_time import WaveTime
from ...bpy_types import Object
from ...environment import clock, water_optics
from ...live import materials
from ...live.materials import STAND_IN, MaterialSpec, add_stand_in
from ...nodes import groups, ownership
from ...nodes.maths import NodeMaths
from ...nodes.tree import TAG, Tree
from . import surface, wave_nodes

NAME = "Water"
MIN_SURF_PERIOD = 3  # seconds
DEPTH_KEY = "shapewright_charted"  # what the depth map was made from


def own(obj: Object) -> Any:
    """Ours among the object's materials, or None. A duplicate gets a copy of its original's."""
    slots = obj.data.materials
    for index, material in enumerate(slots):
        if material and material.get(TAG) == NAME and material.library is None:
            if material.users - material.use_fake_user > 1 and _is_on_other_water(material, obj):
                slots[index] = material.copy()
            return slots[index]
    return None


def _is_on_other_water(material: Any, obj: Object) -> bool:
    others: Any = (data for data in bpy.data.meshes if data != obj.data and data.users)
    return any(data.shapewright and material in data.materials.values() for data in others)


def part(material: Any, name: str) -> Any:
    nodes = material.node_tree.nodes if material else ()
    return next((node for node in nodes if node.get(TAG) == name), None)


def sync_to_scene(obj: Object, water: Water, waves: Waves) -> None:
    if not obj.data.materials:
        obj.data.materials.append(materials.new_material(_spec(water)))
    material = own(obj)
    if material is None:
        return
    if not ownership.is_current(material):
        if materials.upgrade(material, _spec(water)):
            material.pop(DEPTH_KEY, None)
        surface.node_group(), surface.pixel_group()
    tint = (
        *(
            (deep + shallow / 6)
            for deep, shallow in zip(water.deep_colour, water.shallow_colour, strict=True)
        ),
        1,
    )
    ownership.put(obj, color=tint)
    _fill(part(material, STAND_IN), {"Base Color": tint})
    reach = float(waves.amplitudes.sum() + waves.sways.sum())
    ownership.put(material, diffuse_color=tint, max_vertex_displacement=reach)
    method = "BUMP" if water.geometry else "DISPLACEMENT"
    ownership.put(material, displacement_method=method, is_setting=True)

    node, group = part(material, "Waves"), wave_nodes.summed(wave_nodes.SHADER, water.components)
    if node and node.node_tree.get(TAG) != group[TAG]:
        node.node_tree = group
        with ownership.writing(node.id_data) as writer:  # its sockets are new
            writer.forget(*(each.path_from_id() for each in node.inputs if each.type == "VECTOR"))
    _fill(node, wave_nodes.values(waves))
    _fill(part(material, "Displacement"), {"Scale": 0 if water.geometry else 1})
    looks = {
        "Deep": (*water.deep_colour, 1),
        "Shallow": (*water.shallow_colour, 1),
        "Clarity": water.clarity,
        "Crest Foam": water.foam,
        "Shore Foam": water.surf,
    }
    derived = _derived_looks(water, waves)
    _fill(part(material, "Surface"), looks | derived, derived)
    _fill(part(material, "Surf"), {"Frequency": 1 / max(water.peak_period, MIN_SURF_PERIOD)})
    clearness = {"Transparency": water.transparency, "Caustics": water.caustics}
    for engine in water_optics.ENGINES:
        _fill(part(material, engine), looks | clearness)


def _derived_looks(water: Water, waves: Waves) -> dict[str, float]:
    # Low, round waves never break.
    compression = max(waves.rms_compression(), 0.05)
    length, ripples = water.wave_length, 1.6 * math.tanh(14 * water.wave_height / water.wave_length)
    if water.wind_speed is not None and water.sea_state:
        # The slope of ripples goes as the root of the wind speed (Cox and Munk), and whitecaps
        # start at about 4 m/s.
        length = min(max(water.sea_state.peak_length / 4, 6), 30)
        ripples = 0.4 * math.sqrt(water.wind_speed) * math.tanh(water.wind_speed / 4)
        compression /= max(math.tanh(water.wind_speed / 9) ** 2, 0.01)
    return {"Usual Squeeze": compression, "Wave Length": length, "Ripples": ripples}


def lacks_depth_map(obj: Object) -> bool:
    material = own(obj)
    return material is not None and DEPTH_KEY not in material


def keep_time(obj: Object, wave_time: WaveTime) -> None:
    for node in filter(None, (part(own(obj), name) for name in ("Waves", "Surf"))):
        for name, expression in zip(wave_nodes.TIME, wave_time.expressions(), strict=True):
            clock.drive(node.inputs[name], "default_value", expression)


def set_depth_map(
    material: Any, image: Any, south_west: Any = (0, 0), extent: Any = (1, 1)
) -> None:
    """Read depths from this picture, or with None have deep water everywhere."""
    if texture := part(material, "Chart"):
        old, texture.image = texture.image, image
        if old and TAG in old and not old.users:
            bpy.data.images.remove(old)
    _fill(part(material, "Chart Place"), {"Location": (*south_west, 0), "Scale": (*extent, 1)})
    if choice := part(material, "Has Chart"):
        choice.outputs[0].default_value = float(image is not None)


def _fill(node: Any, values: dict[str, Any], derived: Container[str] = ()) -> None:
    """Inputs that are `derived` have no setting of their own, so an edit of one lasts."""
    if node is not None:
        with ownership.writing(node.id_data) as writer:
            for socket in (each for each in node.inputs if each.name in values):
                is_setting = socket.name not in derived
                writer.set(socket, "default_value", values[socket.name], is_setting=is_setting)


def _spec(water: Water) -> MaterialSpec:
    red, green, blue = water.deep_colour
    return MaterialSpec(NAME, (red, green, blue), 0.15, nodes=partial(_build, water.components))


def _build(count: int, material: Any, tree: Tree) -> None:
    m = NodeMaths(tree)
    add_stand_in(tree, {"Roughness": material.roughness, "IOR": water_optics.IOR})

    def named(name: str, outputs: dict[str, Any]) -> dict[str, Any]:
        node = next(iter(outputs.values())).node
        node[TAG] = node.label = name
        return outputs

    rest = tree.node("ShaderNodeAttribute", attribute_name=REST)["Vector"]
    seen = {"Rest": rest} | groups.call(tree, surface.pixel_group())
    waves = named("Waves", groups.call(tree, wave_nodes.summed(wave_nodes.SHADER, count), seen))
    waves["Offset"].node.hide = True
    here = {"Vector": (m.term(rest) + m.term(waves["Offset"])).handle}
    on_chart = named("Chart Place", tree.node("ShaderNodeMapping", here, vector_type="TEXTURE"))
    chart = named("Chart", tree.node("ShaderNodeTexImage", on_chart, extension="EXTEND"))
    has_chart = named("Has Chart", tree.node("ShaderNodeValue"))["Value"]
    has_chart.default_value = 0
    charted = m.parts(m.term(chart["Color"]))[0] * m.term(has_chart)
    depth = charted + (1.0 - m.term(has_chart)) * MAX_DEPTH
    surf = named("Surf", groups.call(tree, surface.surf_group()))
    given = waves | seen | surf | {"Depth": depth.handle}
    looks = named("Surface", groups.call(tree, surface.node_group(), given))
    moved = {"Vector": waves["Offset"], "Midlevel": 0}
    displacement = named(
        "Displacement", tree.node("ShaderNodeVectorDisplacement", moved, space="OBJECT")
    )
    water_optics.add_outputs(material, tree, looks, displacement)
