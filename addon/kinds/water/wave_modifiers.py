"""The modifiers that run the waves on real vertices: the sea's own, and a buoy's."""

from collections.abc import Mapping
from typing import Any

from ....core.fields.formula import Value
from ....core.kinds.water.build import REST
from ....core.kinds.water.spectrum import Waves
from ....core.kinds.water.wave_time import WaveTime
from ... import versions
from ...bpy_types import Object
from ...environment import clock
from ...nodes import groups, modifiers, ownership
from ...nodes.maths import NodeMaths, Terms
from ...nodes.tree import TAG
from . import wave_nodes
from .wave_nodes import Position, WavesAt

SEA, BUOY = "Water", "Raft"  # as files store them


def find(obj: Object, role: str) -> Any:
    return modifiers.find(obj, f"{role} (")


def remove(obj: Object, role: str) -> None:
    modifiers.remove(obj, f"{role} (")


def keep_time(obj: Object, role: str, wave_time: WaveTime) -> None:
    if modifier := find(obj, role):
        for name, expression in zip(wave_nodes.TIME, wave_time.expressions(), strict=True):
            clock.drive(*modifiers.input_of(modifier, name), expression)


def move_sea(obj: Object, waves: Waves) -> None:
    _feed(obj, SEA, waves, {}, _sea, {})


def move_buoy(buoy: Object, waves: Waves, water: Object, lift: float) -> None:
    sockets = {"Water": "Object", "Lift": "Float"}
    _feed(buoy, BUOY, waves, sockets, _buoy, {"Water": water, "Lift": lift})


def _feed(
    obj: Object,
    role: str,
    waves: Waves,
    sockets: groups.Sockets,
    position: Position,
    more: Mapping[str, Any],
) -> None:
    group = wave_nodes.mover(role, len(waves.phases), sockets, position)
    if (modifier := find(obj, role)) and modifier.node_group[TAG] != group[TAG]:
        with ownership.writing(obj) as writer:  # the waves' sockets are new
            known = groups.identifiers(modifier.node_group)
            for name in known.keys() - {"Geometry", *wave_nodes.TIME}:
                writer.forget(ownership.full_path(*versions.modifier_input(modifier, known[name])))
    values = {**wave_nodes.values(waves), **more}
    modifiers.ensure(obj, group, values, role=f"{role} (", settings=values)


def _sea(m: NodeMaths, _given: Terms, waves_at: WavesAt) -> Value:
    rest = m.term(m.tree.attribute(REST, "FLOAT_VECTOR"))
    return m.node("GeometryNodeInputPosition")["Position"] + waves_at(rest)["Offset"]


def _buoy(m: NodeMaths, given: Terms, waves_at: WavesAt) -> Value:
    """The whole mesh moves with the water under its origin, and tilts with the surface."""
    water = m.node("GeometryNodeObjectInfo", {"Object": given["Water"]}, transform_space="RELATIVE")
    to_water = m.node("FunctionNodeInvertMatrix", {"Matrix": water["Transform"]})["Matrix"]

    def transformed(point: Value, matrix: Value) -> Value:
        inputs = {"Vector": point, "Transform": matrix}
        return m.node("FunctionNodeTransformPoint", inputs)["Vector"]

    origin = transformed((0, 0, 0), to_water)
    rest = origin * (1.0, 1.0, 0.0)
    wave = waves_at(rest)
    arm = transformed(m.node("GeometryNodeInputPosition")["Position"], to_water) - origin
    arm = arm + m.vector(0.0, 0.0, given["Lift"])
    # Rodrigues's formula, for the least turn from upright to the normal.
    axis = m.cross((0.0, 0.0, 1.0), wave["Normal"])
    swing = m.cross(axis, arm)
    tilted = arm + swing + m.cross(axis, swing) / (1.0 + m.parts(wave["Normal"])[2])
    return transformed(rest + wave["Offset"] + tilted, water["Transform"])
