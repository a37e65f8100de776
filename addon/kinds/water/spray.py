"""Drops thrown from breaking crests, as points on a child of the water.

Nothing is simulated. Each site of a grid before the camera comes round once in a lifetime, asks
whether the sea was breaking there at that moment, and if so puts its drops on their parabolas.
"""

import math
from typing import Any

import numpy as np

from ....core.fields.formula import Value
from ....core.geometry.mesh import Mesh
from ....core.geometry.topology import Faces
from ....core.kinds.water.kind import Water
from ....core.kinds.water.spectrum import Waves
from ...bpy_types import Object
from ...live import companions, keyed
from ...live.materials import MaterialSpec, material_for
from ...nodes.maths import NodeMaths, Terms
from ...nodes.shading import noise_2d, smooth
from ...nodes.tree import Tree
from . import material, swell, wave_modifiers
from .wave_modifiers import WavesAt

ROLE = "Spray"
SITES, VIEWPORT_SITES = 280, 140  # along each side of the grid
DROPS = 180  # from each site
SPACING, LIFETIME = 0.22, 0.8  # metres and seconds, for waves a metre high; they go as its root
LEVEL = (1.0, 1.0, 0.0)
NOTHING = Mesh(np.empty((0, 3), np.float32), Faces(np.empty((0, 3), np.int32)))
SOCKETS = {
    "Material": "Material",
    **dict.fromkeys(("Amount", "Height", "Onset", "Half Width", "Heading"), "Float"),
}


def sync_to_scene(obj: Object, water: Water, waves: Waves) -> None:
    child = companions.find(obj, ROLE)
    if not (water.spray and water.significant_height):
        if child:
            companions.dismiss(child)
        return
    if child is None:
        child = companions.write(obj, ROLE, NOTHING, [])
        child.hide_select = True
    values = {
        "Material": material_for(MATERIAL),
        "Amount": water.spray,
        "Height": water.significant_height,
        "Onset": material.derived_looks(water, waves)["Usual Squeeze"] * (3.1 - 2 * water.foam),
        "Half Width": water.size / 2,
        "Heading": math.radians(water.heading),
    }
    wave_modifiers.feed(child, ROLE, obj, water, waves, SOCKETS, _drops, values)
    if swell.IS_KEYED in obj and (amount := inputs(obj)("Amount")):
        keyed.derive(obj, *amount, "spray")


def inputs(obj: Object) -> swell.Inputs:
    child = companions.find(obj, ROLE)
    return wave_modifiers.inputs(child, ROLE) if child else lambda _name: None


def _drops(m: NodeMaths, given: Terms, waves_at: WavesAt) -> dict[str, Value]:
    scale = m.sqrt(given["Height"])
    # A whole number of lifetimes fits into the period, so the spray loops with the waves.
    lives = m.max(m.floor(given["Period"] / (scale * LIFETIME) + 0.5), 1.0)
    rest = m.node("GeometryNodeInputPosition")["Position"]
    start, luck, _ = m.parts(_random(m, rest))
    age = m.fract(m.multiply_add(lives, given["Share"], start))
    wave = waves_at(rest, given["Share"] - age / lives)
    strength = _strength(m, given, wave, rest / scale)
    east, north, _ = m.parts(m.abs(rest))
    is_inside = m.less(m.max(east, north), given["Half Width"])
    is_thrown = m.less(luck, m.min(strength * 3.0, 1.0) * given["Amount"]) * is_inside
    chosen = {"Geometry": _sites(m, scale * SPACING), "Selection": is_thrown}
    sites = m.node("GeometryNodeSeparateGeometry", chosen)["Selection"].handle
    kept = {"flight": m.vector(age, start, strength), "source": rest + wave["Offset"]}
    for name, value in kept.items():
        sites = m.tree.with_attribute(sites, name, value.handle, "FLOAT_VECTOR")
    drops = m.node("GeometryNodeDuplicateElements", {"Geometry": sites, "Amount": DROPS})

    flight, source = (m.term(m.tree.attribute(name, "FLOAT_VECTOR")) for name in kept)
    place, radius = _flown(m, flight, drops["Duplicate Index"], given["Heading"])
    sized = {"Points": drops["Geometry"], "Radius": radius * scale}
    worn = {"Geometry": m.node("GeometryNodeSetPointRadius", sized)["Points"]}
    points = m.node("GeometryNodeSetMaterial", worn | {"Material": given["Material"]})["Geometry"]
    return {"Geometry": points, "Position": m.multiply_add(place, given["Height"], source)}


def _strength(m: NodeMaths, given: Terms, wave: Terms, place: Value) -> Value:
    """From 0 to about 1: on the sharpest crests, and along the lip of a breaker."""
    strength = smooth(m, 1.0, 1.5, wave["Squeeze"] / given["Onset"]) * 0.8
    if "Breaking" in wave:
        breaking, age = wave["Breaking"], wave["Age"]
        is_broken = smooth(m, 0.95, 1.1, breaking) * smooth(m, 4.5, 1.2, breaking)
        strength = m.max(strength, is_broken * smooth(m, 0.06, 0.0, m.abs(age + 0.025)))
    plumes = noise_2d(m, place, 0.45, 2, 0.6)["Fac"]
    return strength * m.multiply_add(smooth(m, 0.4, 0.72, plumes), 0.75, 0.35)


def _flown(m: NodeMaths, flight: Value, index: Value, heading: Value) -> tuple[Value, Value]:
    """How far a drop is from its source, in wave heights, and its radius."""
    age, seed, strength = m.parts(flight)
    seeds = m.vector(seed * 999.0, index, 0.0)
    own, other, third = (_random(m, seeds + shift) for shift in (0.0, 0.3, 0.6))
    lift, size, _ = m.parts(third)
    lift = m.multiply_add(lift * lift, 0.75, 0.25) * strength
    # They leave about as fast as the crest, and the wind takes the highest further.
    onward = m.vector(m.cos(heading), m.sin(heading), 0.0) * m.multiply_add(lift, 0.5, 2.2)
    scatter = (own + other - 1.0) * (age * 0.4 + 0.12) * (1.0, 1.0, 0.4)
    rise = age * (lift * 3.4 - age * (lift * 2.4 + 0.35))
    radius = m.multiply_add(m.power(size, 5.0), 0.014, 0.008) * (1.0 - age * age)
    return m.multiply_add(onward, age, scatter) + m.vector(0.0, 0.0, rise), radius


def _sites(m: NodeMaths, spacing: Value) -> Value:
    """A jittered grid, whose points keep their places as the camera moves. Viewports get less."""
    side = m.mix(SITES, VIEWPORT_SITES, m.node("GeometryNodeIsViewport")["Is Viewport"])
    eye = {"Object": m.node("GeometryNodeInputActiveCamera")["Active Camera"]}
    camera = m.node("GeometryNodeObjectInfo", eye, transform_space="RELATIVE")
    ahead = {"Vector": side * (0.0, 0.0, -0.45), "Rotation": camera["Rotation"]}
    middle = camera["Location"] / spacing + m.node("FunctionNodeRotateVector", ahead)["Vector"]
    row = (m.node("GeometryNodeInputIndex")["Index"] + 0.5) / side
    cell = m.floor(m.vector(m.fract(row) * side, row, 0.0)) + m.floor(middle - side / 2.0)
    rest = (_random(m, cell * LEVEL) + cell) * LEVEL * spacing
    return m.node("GeometryNodePoints", {"Count": side * side, "Position": rest})["Geometry"]


def _random(m: NodeMaths, seeds: Value) -> Value:
    return m.node("ShaderNodeTexWhiteNoise", {"Vector": seeds})["Color"]


def _build(_material: Any, tree: Tree) -> None:
    """A drop passes on as much light as it sends back."""
    m, white = NodeMaths(tree), {"Color": (0.7, 0.71, 0.72, 1)}
    front, back = (
        m.node(f"ShaderNodeBsdf{each}", white)["BSDF"] for each in ("Diffuse", "Translucent")
    )
    lit = m.node("ShaderNodeAddShader", {"Shader": front, "Shader_001": back})
    m.node("ShaderNodeOutputMaterial", {"Surface": lit["Shader"]})


MATERIAL = MaterialSpec(ROLE, (1, 1, 1), 1, nodes=_build)
