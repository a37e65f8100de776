"""The modifiers that run the waves on real vertices: the sea's own, a buoy's and the spray's."""

from collections.abc import Callable, Mapping
from typing import Any

from ....core.fields.formula import Value
from ....core.kinds.water.build import REST
from ....core.kinds.water.kind import Water
from ....core.kinds.water.spectrum import Waves
from ... import versions
from ...bpy_types import Object
from ...nodes import groups, modifiers, ownership
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.tree import TAG
from . import maps, surf_nodes, swell, wave_nodes
from .wave_nodes import GEOMETRY, LOSSES, SURF, TIME

SEA, BUOY = "Water", "Raft"  # as files store them
# From a place of rest and a share of the period, what `wave_nodes.summed` and any surf give.
WavesAt = Callable[[Value, Value], Terms]
Position = Callable[[NodeMaths, Terms, WavesAt], dict[str, Value]]  # for Set Position


def find(obj: Object, role: str) -> Any:
    return modifiers.find(obj, f"{role} (")


def remove(obj: Object, role: str) -> None:
    modifiers.remove(obj, f"{role} (")


def inputs(obj: Object, role: str) -> swell.Inputs:
    modifier = find(obj, role)
    known = groups.identifiers(modifier.node_group) if modifier else {}
    return lambda name: versions.modifier_input(modifier, known[name]) if name in known else None


def move_sea(obj: Object, water: Water, waves: Waves) -> None:
    feed(obj, SEA, obj, water, waves, {}, _sea, {})


def move_buoy(buoy: Object, sea: Object, water: Water, waves: Waves, lift: float) -> None:
    sockets = {"Water": "Object", "Lift": "Float"}
    feed(buoy, BUOY, sea, water, waves, sockets, _buoy, {"Water": sea, "Lift": lift})


def feed(
    obj: Object,
    role: str,
    sea: Object,
    water: Water,
    waves: Waves,
    sockets: groups.Sockets,
    position: Position,
    more: Mapping[str, Any],
) -> None:
    shore = maps.inputs(sea) if water.shoaling else {}
    group = _mover(role, len(waves.phases), sockets, position, has_surf=bool(shore))
    values = {**wave_nodes.values(waves), **more, **shore, **swell.values(sea, water)}
    if (modifier := find(obj, role)) and modifier.node_group[TAG] != group[TAG]:
        _forget_inputs(obj, modifier)
        values |= dict.fromkeys(LOSSES, 0.0)
    modifiers.ensure(obj, group, values, role=f"{role} (", settings=values)
    swell.follow_keyframes(sea, water, inputs(obj, role))


def _forget_inputs(obj: Object, modifier: Any) -> None:
    """Another group's sockets are new, but for the first few."""
    known = groups.identifiers(modifier.node_group)
    with ownership.writing(obj) as writer:
        for name in known.keys() - {"Geometry", *TIME}:
            path = ownership.full_path(*versions.modifier_input(modifier, known[name]))
            writer.forget(path)
            if name in LOSSES or name in surf_nodes.SWELL:
                obj.driver_remove(path)


def _mover(name: str, count: int, more: groups.Sockets, position: Position, has_surf: bool) -> Any:
    """A modifier's group, which moves each vertex to `position`."""

    def body(m: NodeMaths, given: Terms) -> Terms:
        def waves_at(rest: Value, share: Value) -> Terms:
            passed = {each: given[each] for each in own} | {"Rest": rest, "Share": share}
            surf = {}
            if has_surf:
                asked = {each: given[each] for each in TIME | surf_nodes.SWELL}
                asked |= surf_nodes.geometry_shore(m, given, rest) | {"Share": share}
                surf = m.call(surf_nodes.node_group(GEOMETRY), asked)
                passed |= {each: surf[each] for each in SURF}
            return surf | m.call(wave_nodes.summed(GEOMETRY, count), passed)

        for item in m.tree.nodes.id_data.interface.items_tree:
            item.hide_in_modifier = item.name in own | shore
        moved = {"Geometry": given["Geometry"], **position(m, given, waves_at)}
        return m.node("GeometryNodeSetPosition", moved)

    geometry, own = {"Geometry": "Geometry"}, TIME | wave_nodes.wave_inputs(count) | LOSSES
    shore = surf_nodes.SWELL | surf_nodes.MAPS if has_surf else {}
    title = f"{name} ({count} Waves{', Surf' * has_surf})"
    return formula_group(title, GEOMETRY, {**geometry, **more, **own, **shore}, geometry, body)


def _sea(m: NodeMaths, given: Terms, waves_at: WavesAt) -> dict[str, Value]:
    return {
        "Offset": waves_at(m.term(m.tree.attribute(REST, "FLOAT_VECTOR")), given["Share"])["Offset"]
    }


def _buoy(m: NodeMaths, given: Terms, waves_at: WavesAt) -> dict[str, Value]:
    """The whole mesh moves with the water under its origin, and tilts with the surface."""
    water = m.node("GeometryNodeObjectInfo", {"Object": given["Water"]}, transform_space="RELATIVE")
    to_water = m.node("FunctionNodeInvertMatrix", {"Matrix": water["Transform"]})["Matrix"]

    def transformed(point: Value, matrix: Value) -> Value:
        inputs = {"Vector": point, "Transform": matrix}
        return m.node("FunctionNodeTransformPoint", inputs)["Vector"]

    origin = transformed((0, 0, 0), to_water)
    rest = origin * (1.0, 1.0, 0.0)
    wave = waves_at(rest, given["Share"])
    arm = transformed(m.node("GeometryNodeInputPosition")["Position"], to_water) - origin
    arm = arm + m.vector(0.0, 0.0, given["Lift"])
    # Rodrigues's formula, for the least turn from upright to the normal.
    axis = m.cross((0.0, 0.0, 1.0), wave["Normal"])
    swing = m.cross(axis, arm)
    tilted = arm + swing + m.cross(axis, swing) / (1.0 + m.parts(wave["Normal"])[2])
    return {"Position": transformed(rest + wave["Offset"] + tilted, water["Transform"])}
