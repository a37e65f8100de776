"""The construction view: a companion that holds the control polygon, and nodes that interpolate it
level by level. So t can be keyframed, and plays without the extension."""

from typing import Any

from ....core.kinds.bezier.build import WEIGHT, control_polygon
from ....core.kinds.bezier.kind import Bezier
from ... import versions
from ...bpy_types import Object
from ...live import companions, stored
from ...live.handles import handle_index
from ...live.materials import MaterialSpec
from ...live.record import Record
from ...nodes import groups, modifiers, ownership
from ...nodes.tree import Tree

ROLE, GROUP, LEVEL, T = "construction", "Bézier Construction", "level", "t"
POLYGON = MaterialSpec("Control Polygon", (0.8, 0.8, 0.78), roughness=0.5)
LEVELS = [
    MaterialSpec(f"Construction Level {number}", colour, roughness=0.4)
    for number, colour in enumerate(
        ((0.95, 0.6, 0.03), (0.08, 0.55, 0.12), (0.45, 0.1, 0.7), (0.1, 0.3, 0.95)), start=1
    )
]
POINT = MaterialSpec("Point on Curve", (0.9, 0.03, 0.02), roughness=0.3)
MATERIALS = [POLYGON, *LEVELS, POINT]


def sync_to_scene(obj: Object, settings: Bezier) -> None:
    built = Record.of(obj.data).values
    if not settings.construction:
        if built.get("construction") and (child := companions.find(obj, ROLE)):
            companions.dismiss(child)
        return

    child = companions.write(obj, ROLE, control_polygon(settings), MATERIALS)
    ownership.put(child, show_in_front=True)  # or the tube hides its last levels
    inputs: dict[str, Any] = {}
    if is_new := modifiers.find(child, GROUP) is None:
        inputs = {
            spec.name: each for spec, each in zip(MATERIALS, child.data.materials, strict=False)
        }
    if is_new or settings.radius != built.get("radius"):
        thin = extent(settings) / max(190, 12 * len(settings.points))
        inputs |= {"Radius": thin, "Point Radius": max(4.5 * thin, 1.8 * settings.radius)}
    modifier = modifiers.ensure(child, _group(), inputs)
    # The modifier is where t is edited and keyed, so a change there is the setting's own.
    if modifier and _t(child) not in (None, settings.t):
        versions.set_modifier_input(
            modifier, groups.identifiers(modifier.node_group)["t"], settings.t
        )
        child.update_tag()


def read_from_scene(obj: Object) -> dict[str, Any]:
    """The modifier's t."""
    if not stored.group(obj).construction:
        return {}
    t = _t(companions.find(obj, ROLE))
    return {} if t is None else {"t": min(max(t, 0.0), 1.0)}


def t_input(child: Object | None) -> tuple[Any, str] | None:
    modifier = child and modifiers.find(child, GROUP)
    identifier = modifier and groups.identifiers(modifier.node_group).get("t")
    return versions.modifier_input(modifier, identifier) if identifier else None


def _t(child: Object | None) -> float | None:
    found = t_input(child)
    return found and found[0].path_resolve(found[1])


def is_keyed(obj: Object) -> bool:
    child = companions.find(obj, ROLE)
    return child is not None and handle_index.is_animated(child)


def draw_t(layout: Any, obj: Object) -> bool:
    if found := t_input(companions.find(obj, ROLE)):
        row = layout.row()
        row.use_property_decorate = True
        row.prop(*found, text="t", slider=True)
    return bool(found)


def _group() -> Any:
    inputs = {
        "Geometry": "Geometry",
        "t": ("Float", 0.5),
        "Radius": ("Float", 0.015),
        "Point Radius": ("Float", 0.08),
    } | {spec.name: "Material" for spec in MATERIALS}
    return groups.group(GROUP, "GeometryNodeTree", inputs, {"Geometry": "Geometry"}, _body)


def _body(tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
    socket = next(each for each in tree.nodes.id_data.interface.items_tree if each.name == "t")
    socket.min_value, socket.max_value = 0, 1
    levels, point = _levels(tree, given["Geometry"], given["t"])

    apart = tree.node("GeometryNodeSplitEdges", {"Mesh": levels})["Mesh"]
    sides = tree.node("GeometryNodeMeshToCurve", {"Mesh": apart})["Curve"]
    circle = tree.node(
        "GeometryNodeCurvePrimitiveCircle", {"Resolution": 8, "Radius": given["Radius"]}
    )
    struts = tree.node(
        "GeometryNodeCurveToMesh",
        {"Curve": sides, "Profile Curve": circle["Curve"], "Fill Caps": True},
    )
    joints = _spheres(tree, levels, tree.math("MULTIPLY", given["Radius"], 2.8), 2)
    shown = tree.joined(struts["Mesh"], joints)

    level = tree.attribute(LEVEL)
    turn = tree.math("MODULO", tree.math("SUBTRACT", level, 1), len(LEVELS))  # -1 for the polygon
    for number, spec in enumerate([POLYGON, *LEVELS], start=-1):
        chosen = tree.math("COMPARE", turn, number, 0.5)
        shown = _with_material(tree, shown, given[spec.name], chosen)
    marker = _with_material(
        tree, _spheres(tree, point, given["Point Radius"], 3), given[POINT.name], True
    )
    smooth = tree.node("GeometryNodeSetShadeSmooth", {"Geometry": tree.joined(shown, marker)})
    return {"Geometry": tree.with_attribute(next(iter(smooth.values())), T, given["t"])}


def _levels(tree: Tree, polygon: Any, t: Any) -> tuple[Any, Any]:
    """De Casteljau's levels, each with its number, and the point that they end in."""

    def interpolate(level: Any, earlier: Any) -> list[Any]:
        index = tree.node("GeometryNodeInputIndex")["Index"]
        here = tree.node("GeometryNodeInputPosition")["Position"]
        following = {"Value": here, "Index": tree.math("ADD", index, 1)}
        # On a rational curve the weights are interpolated too, and shift the point along its side.
        extra = tree.attribute(WEIGHT)
        onward = tree.node("GeometryNodeFieldAtIndex", following | {"Value": extra})["Value"]
        mixed = tree.math("MULTIPLY_ADD", tree.math("SUBTRACT", onward, extra), t, extra)
        pull = tree.math("MULTIPLY_ADD", onward, t, t)
        factor = tree.math("DIVIDE", pull, tree.math("ADD", mixed, 1))
        there = tree.node("GeometryNodeFieldAtIndex", following, data_type="FLOAT_VECTOR")["Value"]
        ends = {"Factor_Float": factor, "A_Vector": here, "B_Vector": there}
        between = tree.node("ShaderNodeMix", ends, data_type="VECTOR")["Result_Vector"]
        moved = tree.node("GeometryNodeSetPosition", {"Geometry": level, "Position": between})
        is_last = tree.math("COMPARE", index, _sides(tree, level), 0.5)
        weighted = tree.with_attribute(moved["Geometry"], WEIGHT, mixed)
        shorter = tree.node(
            "GeometryNodeDeleteGeometry", {"Geometry": weighted, "Selection": is_last}
        )
        number = tree.math("ADD", tree.attribute(LEVEL), 1)
        return [
            tree.with_attribute(shorter["Geometry"], LEVEL, number),
            tree.joined(earlier, level),
        ]

    starts = [tree.with_attribute(polygon, LEVEL, 0), tree.joined()]
    point, levels = groups.repeat(tree, _sides(tree, polygon), starts, interpolate, "GEOMETRY")
    return levels, point


def _sides(tree: Tree, polygon: Any) -> Any:
    return tree.node("GeometryNodeAttributeDomainSize", {"Geometry": polygon})["Edge Count"]


def _spheres(tree: Tree, points: Any, radius: Any, subdivisions: int) -> Any:
    sphere = tree.node(
        "GeometryNodeMeshIcoSphere", {"Radius": radius, "Subdivisions": subdivisions}
    )
    placed = tree.node(
        "GeometryNodeInstanceOnPoints", {"Points": points, "Instance": sphere["Mesh"]}
    )
    return tree.node("GeometryNodeRealizeInstances", {"Geometry": placed["Instances"]})["Geometry"]


def _with_material(tree: Tree, geometry: Any, material: Any, selection: Any) -> Any:
    inputs = {"Geometry": geometry, "Material": material, "Selection": selection}
    return tree.node("GeometryNodeSetMaterial", inputs)["Geometry"]


def extent(settings: Bezier) -> float:
    """The longest side of the box round the control points."""
    return max(max(axis) - min(axis) for axis in zip(*settings.points, strict=True))
