"""Each water's own material. A user may rearrange it or replace it, and it is left so."""

import math
from functools import partial
from typing import Any

import bpy

from ....core.kinds.water.build import REST
from ....core.kinds.water.kind import Water
from ....core.kinds.water.spectrum import Waves
from ....core.kinds.water.surf import HIGHEST
from ....core.kinds.water.wave_time import WaveTime
from ...bpy_types import Object
from ...environment import water_optics
from ...live import keyed, materials
from ...live.materials import STAND_IN, MaterialSpec, add_stand_in
from ...nodes import ownership
from ...nodes.maths import NodeMaths
from ...nodes.tree import TAG, Tree
from . import maps, parts, surf_nodes, surface, swell, wakes, wave_nodes
from .surf_nodes import named
from .wave_nodes import LOSSES, SHADER, SURF

NAME = "Water"
DISPLACEMENTS = ("Displacement", "Plain Displacement")  # by engine
# The settings that are inputs as they stand.
LOOKS = {
    "deep_colour": "Deep",
    "shallow_colour": "Shallow",
    "clarity": "Clarity",
    "foam": "Crest Foam",
    "transparency": "Transparency",
    "caustics": "Caustics",
}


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


def sync_to_scene(obj: Object, water: Water, waves: Waves) -> None:
    if not obj.data.materials:
        obj.data.materials.append(materials.new_material(_spec(water)))
    material = own(obj)
    if material is None:
        return
    if not ownership.is_current(material):
        materials.upgrade(material, _spec(water))
    pairs = zip(water.deep_colour, water.shallow_colour, strict=True)
    tint = (*(deep + shallow / 6 for deep, shallow in pairs), 1)
    ownership.put(obj, color=tint)
    reach = float(waves.amplitudes.sum() + waves.sways.sum())
    reach += 2 * HIGHEST * water.significant_height * water.shoaling
    ownership.put(material, diffuse_color=tint, max_vertex_displacement=reach)
    method = "BUMP" if water.geometry else "DISPLACEMENT"
    ownership.put(material, displacement_method=method, is_setting=True)

    nodes = {node.get(TAG): node for node in material.node_tree.nodes}
    parts.run(nodes.get("Waves"), wave_nodes.summed(SHADER, water.components))
    has_shore = bool(maps.inputs(obj))
    surf = surf_nodes.node_group(SHADER) if has_shore else surf_nodes.open_sea_group()
    parts.run(nodes.get("Surf"), surf)
    derived = derived_looks(water, waves)
    with ownership.writing(material.node_tree):
        parts.fill(nodes.get(STAND_IN), {"Base Color": tint})
        parts.fill(nodes.get("Waves"), wave_nodes.values(waves))
        for name in DISPLACEMENTS:
            parts.fill(nodes.get(name), {"Scale": 0 if water.geometry else 1})
        parts.fill(nodes.get("Surface"), derived | {"Shore Foam": water.surf}, derived)
        parts.fill(nodes.get("Surf"), swell.values(obj, water))
        parts.set_maps(material, maps.inputs(obj))
        swell.follow_keyframes(obj, water, swell.node_inputs(nodes.get("Surf")))
        holders = filter(None, map(nodes.get, ("Surface", *water_optics.ENGINES)))
        sockets = ((name, node.inputs.get(LOOKS[name])) for node in holders for name in LOOKS)
        keyed.feed(obj, material.node_tree, [keyed.Target(*each) for each in sockets if each[1]])


def derived_looks(water: Water, waves: Waves) -> dict[str, float]:
    # Low, round waves never break.
    compression = max(waves.rms_compression(), 0.05)
    length, ripples = water.wave_length, 1.6 * math.tanh(14 * water.wave_height / water.wave_length)
    if water.wind_speed is not None and water.sea_state:
        # The slope of ripples goes as the root of the wind speed (Cox and Munk), and whitecaps
        # start at about 4 m/s.
        length = min(max(water.sea_state.peak_length / 4, 6), 13)
        ripples = 0.4 * math.sqrt(water.wind_speed) * math.tanh(water.wind_speed / 4)
        compression /= max(math.tanh(water.wind_speed / 9) ** 2, 0.01)
    height = water.significant_height / 4 * compression / max(waves.rms_compression(), 0.01)
    return {
        "Usual Squeeze": compression,
        "Usual Height": max(height, 1e-4),
        "Wave Length": length,
        "Ripples": ripples,
        "Heading": math.radians(water.heading),
    }


def keep_time(obj: Object, wave_time: WaveTime) -> None:
    if material := own(obj):
        with ownership.writing(material.node_tree):
            for node in material.node_tree.nodes:
                if node.get(TAG) in ("Waves", "Surf", "Wakes"):
                    swell.keep_time(swell.node_inputs(node), wave_time)


def _spec(water: Water) -> MaterialSpec:
    red, green, blue = water.deep_colour
    return MaterialSpec(NAME, (red, green, blue), 0.15, nodes=partial(_build, water.components))


def _build(count: int, material: Any, tree: Tree) -> None:
    m = NodeMaths(tree)
    add_stand_in(tree, {"Roughness": material.roughness, "IOR": water_optics.IOR})
    rest = m.node("ShaderNodeAttribute", attribute_name=REST)["Vector"]
    seen = {"Rest": rest} | m.call(surface.pixel_group())
    shore = surf_nodes.shader_shore(m, rest)
    surf = named("Surf", m.call(surf_nodes.open_sea_group(), shore))
    shaping = {name: surf[name] for name in SURF | LOSSES}
    waves = named("Waves", m.call(wave_nodes.summed(SHADER, count), seen | shaping))
    waves["Offset"].handle.node.hide = True
    offset = waves.pop("Offset")
    given = waves | seen | {name: surf[name] for name in surf_nodes.LOOKS}
    given |= named("Wakes", m.call(wakes.node_group(0), {"Rest": rest}))
    looks = named("Surface", m.call(surface.node_group(), given | {"Depth": shore["Depth"]}))
    # EEVEE compiles a displacement several times over, so it goes without the froth.
    offsets = offset + looks.pop("Froth"), offset
    displacements = {
        engine: named(
            name,
            m.node("ShaderNodeVectorDisplacement", {"Vector": each, "Midlevel": 0}, space="OBJECT"),
        )["Displacement"].handle
        for engine, name, each in zip(water_optics.ENGINES, DISPLACEMENTS, offsets, strict=True)
    }
    inputs = {name: each.handle for name, each in looks.items()}
    water_optics.add_outputs(material, tree, inputs, displacements)
