"""Tell the ground's materials how far the surf has run up them, and how long ago."""

from typing import Any

import bpy
from mathutils import Matrix

from ....core.fields.formula import Value
from ....core.kinds.water.kind import Water
from ....core.kinds.water.wave_time import WaveTime
from ...bpy_types import Object
from ...environment import wet_sand
from ...environment.scene import world_matrix
from ...environment.wet_sand import DAMP
from ...nodes.maths import NodeMaths
from ...nodes.patterns import Sines
from ...nodes.shading import smooth
from ...nodes.tree import TAG
from . import maps, parts, surf_nodes, swell
from .surf_nodes import named
from .wave_nodes import SHADER

HIGHEST_REACH = 1.25  # of a usual wave's run-up


def sync_to_scene(obj: Object, water: Water) -> None:
    if not (group := _group()) or not maps.inputs(obj):
        return
    if parts.find(group, "Surf") is None:
        wet_sand.fill(_wetness)
    place, turn, scale = Matrix(world_matrix(obj).tolist()).decompose()
    space = {"Location": place, "Rotation": turn.to_euler(), "Scale": scale}
    parts.fill(parts.find(group, "Water Space"), space)
    parts.set_maps(group, maps.inputs(obj))
    parts.fill(parts.find(group, "Surf"), swell.values(obj, water))
    swell.follow_keyframes(obj, water, swell.node_inputs(parts.find(group, "Surf")))


def keep_time(obj: Object, wave_time: WaveTime) -> None:
    if shows(obj):
        swell.keep_time(swell.node_inputs(parts.find(_group(), "Surf")), wave_time)


def shows(obj: Object) -> bool:
    chart = obj.get(maps.DEPTHS) and parts.find(_group(), "Chart")
    return bool(chart and chart.image == obj[maps.DEPTHS])


def dry() -> None:
    if parts.find(_group(), "Surf"):
        wet_sand.fill(lambda _m: 0.0)


def _group() -> Any:
    local = (each for each in bpy.data.node_groups if each.library is None)
    return next((each for each in local if each.get(TAG) == wet_sand.NAME), None)


def _wetness(m: NodeMaths) -> Value:
    here = {"Vector": m.node("ShaderNodeNewGeometry")["Position"]}
    place = named("Water Space", m.node("ShaderNodeMapping", here, vector_type="TEXTURE"))["Vector"]
    shore = surf_nodes.shader_shore(m, place)
    surf = named("Surf", m.call(surf_nodes.node_group(SHADER), shore))
    height = m.parts(place)[2] / (surf["Run Up"] + 0.02)
    # The swash falls about evenly, so it left higher sand longer ago.
    left = m.fract(surf["Age"] + surf["Front"]) - surf["Front"] - (1.0 - height) * 0.6
    sheen = (
        m.exp(m.fract(left) * -2.2) * smooth(m, 0.95, 0.6, height) * smooth(m, -0.6, 0.0, height)
    )
    ragged = height + (Sines(m).noise(place, 0.3, 2, 0.5)["Fac"] - 0.5) * 0.7
    damp = smooth(m, HIGHEST_REACH + 0.2, HIGHEST_REACH - 0.1, ragged)
    return damp * m.multiply_add(sheen, 1 - DAMP, DAMP) * m.less(shore["Depth"], 1e4)
