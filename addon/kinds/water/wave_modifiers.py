"""The modifiers that run the waves on real vertices: the sea's own, and a raft's."""

from collections.abc import Callable, Mapping
from typing import Any

from ....core.kinds.water.build import REST
from ....core.kinds.water.spectrum import Waves
from ....core.kinds.water.wave_time import WaveTime
from ... import versions
from ...bpy_types import Object
from ...environment import clock
from ...nodes import groups, modifiers, ownership
from ...nodes.maths import NodeMaths
from ...nodes.tree import TAG
from . import wave_nodes

SEA, RAFT = "Water", "Raft"


def find(obj: Object, role: str) -> Any:
    return modifiers.find(obj, f"{role} (")


def remove(obj: Object, role: str) -> None:
    modifiers.remove(obj, f"{role} (")


def keep_time(obj: Object, role: str, wave_time: WaveTime) -> None:
    if modifier := find(obj, role):
        for (owner, path), expression in zip(
            _time_inputs(modifier), wave_time.expressions(), strict=True
        ):
            clock.drive(owner, path, expression)


def _time_inputs(modifier: Any) -> list[tuple[Any, str]]:
    identifiers = groups.identifiers(modifier.node_group)
    return [versions.modifier_input(modifier, identifiers[name]) for name in wave_nodes.TIME]


def move_sea(obj: Object, waves: Waves) -> None:
    _feed(obj, SEA, waves, {}, _sea, {})


def move_raft(raft: Object, waves: Waves, water: Object, lift: float) -> None:
    sockets = {"Water": "Object", "Lift": "Float"}
    _feed(raft, RAFT, waves, sockets, _raft, {"Water": water, "Lift": lift})


def _feed(
    obj: Object,
    role: str,
    waves: Waves,
    sockets: groups.Sockets,
    position: Callable[..., Any],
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


def _sea(m: NodeMaths, _given: dict[str, Any], waves_at: Callable[[Any], Any]) -> Any:
    rest = m.tree.node("GeometryNodeInputNamedAttribute", {"Name": REST}, data_type="FLOAT_VECTOR")
    position = m.term(m.tree.node("GeometryNodeInputPosition")["Position"])
    return position + waves_at(m.term(rest["Attribute"]))["Offset"]


def _raft(m: NodeMaths, given: dict[str, Any], waves_at: Callable[[Any], Any]) -> Any:
    """The whole mesh moves with the drop of water under its origin, and tilts with the surface."""
    tree = m.tree
    water = tree.node(
        "GeometryNodeObjectInfo", {"Object": given["Water"]}, transform_space="RELATIVE"
    )
    to_water = tree.node("FunctionNodeInvertMatrix", {"Matrix": water["Transform"]})["Matrix"]

    def transformed(point: Any, matrix: Any) -> Any:
        inputs = {"Vector": point, "Transform": matrix}
        return m.term(tree.node("FunctionNodeTransformPoint", inputs)["Vector"])

    origin = transformed((0, 0, 0), to_water)
    rest = origin * (1.0, 1.0, 0.0)
    wave = waves_at(rest)
    arm = transformed(tree.node("GeometryNodeInputPosition")["Position"], to_water) - origin
    arm = arm + m.vector(0.0, 0.0, m.term(given["Lift"]))
    # Rodrigues's formula, for the least turn from upright to the normal.
    axis = m.cross((0.0, 0.0, 1.0), wave["Normal"])
    swing = m.cross(axis, arm)
    tilted = arm + swing + m.cross(axis, swing) / (1.0 + m.parts(wave["Normal"])[2])
    return transformed((rest + wave["Offset"] + tilted).handle, water["Transform"])
