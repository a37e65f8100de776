"""The modifier that makes the faces on which a fractal's material is drawn.

They are a plain box. A render, or Rendered shading, adds a `screen`, so that lights and other
objects find the surface where it is drawn. It also adds a rough copy of the solid, which only casts
shadows.

Displacement in the material could move the screen too, but takes far longer to compile.
"""

from functools import partial
from typing import Any

from ....core.fields import shading
from ....core.fields.distance_field import REACH
from ....core.fields.formula import Value
from ....core.fields.fractals import PARAMETERS
from ....core.kinds.fractal.kind import Fractal
from ... import versions
from ...bpy_types import Object
from ...live import materials
from ...live.materials import MaterialSpec
from ...nodes import drivers, groups, modifiers, ownership
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.tree import Tree
from . import frame, keyed, screen
from .raymarch_nodes import GEOMETRY, NodeField, title

PREFIX = "Proxy of "
ONLY_CAMERA, NOT_CAMERA, ONLY_INSIDE = "fractal_screen", "fractal_box", "fractal_inside"
SHADOW_GAP = 0.0025  # of half the size: the surface stands clear of what casts its shadow

INPUTS = {
    "Geometry": "Geometry",
    "Size": "Float",
    "Turn": "Float",
    "Plane": "Vector",
    "Growth": "Float",
    "Screen Faces": ("Int", 600_000),  # at most, and never more than one for each pixel
    "Shadow Cells": ("Int", 112),
}
# A modifier keeps its values by socket number, so all formulas have all of the sockets.
INPUTS |= {name.title(): keyed.socket_type(name) for name in PARAMETERS}


def fit(obj: Object, fractal: Fractal) -> None:
    """Give the object the modifier for these settings."""
    name = f"{PREFIX}{title(fractal)}, {fractal.steps} Steps"
    outputs, found = {"Geometry": "Geometry"}, modifiers.find(obj, PREFIX)
    group = formula_group(name, GEOMETRY, INPUTS, outputs, partial(_proxy, fractal))
    if found:
        _release(found, group, fractal)
    modifier = modifiers.ensure(obj, group, role=PREFIX)
    if modifier is None:
        return
    if found is None:
        modifier.name, modifier.show_in_editmode = "Fractal Proxy", False
    values = {name.title(): getattr(fractal, name) for name in ("size", *fractal.parameters)}
    modifiers.ensure(obj, group, values, role=PREFIX, settings=values)
    known = groups.identifiers(modifier.node_group)
    for name in (each for each in fractal.parameters if each.title() in known):
        socket, path = modifiers.input_of(modifier, name.title()), f'["{keyed.key(name)}"]'
        if keyed.socket_type(name) == "Float":
            drivers.drive(*socket, "value", {"value": (obj, path)})
        else:
            for axis in range(3):
                drivers.drive(*socket, "value", {"value": (obj, f"{path}[{axis}]")}, axis)


def _release(modifier: Any, group: Any, fractal: Fractal) -> None:
    """Remove the drivers whose setting is now unset, or whose socket is another in `group`."""
    before, after = groups.identifiers(modifier.node_group), groups.identifiers(group)
    for name in PARAMETERS:
        identifier = before.get(name.title())
        if identifier and (getattr(fractal, name) is None or identifier != after.get(name.title())):
            owner, path = versions.modifier_input(modifier, identifier)
            owner.driver_remove(path)
            with ownership.writing(modifier.id_data) as writer:
                writer.forget(ownership.full_path(owner, path))


def remove(obj: Object) -> None:
    modifiers.remove(obj, PREFIX)


def _proxy(fractal: Fractal, m: NodeMaths, given: Terms) -> Terms:
    field, view = NodeField(m, fractal, lambda name: given[name.title()]), frame.current(m)
    has_screen, in_view = view["Is Flat"], m.node("GeometryNodeIsViewport")["Is Viewport"]

    grown = {"Geometry": given["Geometry"], "Scale": [_reach(fractal)] * 3}
    box = m.node("GeometryNodeTransform", grown)["Geometry"]
    box = screen.stored(m, box, NOT_CAMERA, has_screen * (1.0 - in_view))
    # A viewport may move before its screen does, and then the box fills the gaps from behind.
    box = screen.stored(m, box, ONLY_INSIDE, has_screen * in_view)
    grid = screen.stored(m, screen.build(field, given, view), ONLY_CAMERA, 1.0)
    # The box brings the object's material along, as the first of the joined mesh.
    whole = _joined(m, box, _only_if(m, has_screen, grid))
    whole = m.node("GeometryNodeSetMaterialIndex", {"Geometry": whole})["Geometry"]
    if not fractal.is_endless:
        whole = _joined(m, whole, _only_if(m, has_screen, _shadow_caster(field, given)))
    return {"Geometry": whole}


def _reach(fractal: Fractal) -> float:
    return REACH if fractal.is_endless else shading.BOUND


def _joined(m: NodeMaths, first: Value, second: Value) -> Value:
    return m.term(m.tree.joined(second.handle, first.handle))


def _only_if(m: NodeMaths, condition: Value, geometry: Value) -> Value:
    choices = {"Switch": condition, "True": geometry}
    return m.node("GeometryNodeSwitch", choices, input_type="GEOMETRY")["Output"]


def _shadow_caster(field: NodeField, given: Terms) -> Value:
    m, half = field.m, given["Size"] * 0.5
    point = m.node("GeometryNodeInputPosition")["Position"]
    # Built at a fixed size, since volumes have a smallest voxel.
    corners = {"Min": [-1.03] * 3, "Max": [1.03] * 3, "Density": 1.0 - field.distance(point)}
    cells = {f"Resolution {axis}": given["Shadow Cells"] for axis in "XYZ"}
    volume = m.node("GeometryNodeVolumeCube", corners | cells)["Volume"]
    level = {"Volume": volume, "Threshold": 1 + SHADOW_GAP}
    mesh = m.node("GeometryNodeVolumeToMesh", level)["Mesh"]
    mesh = m.node("GeometryNodeTransform", {"Geometry": mesh, "Scale": half})["Geometry"]
    return m.node("GeometryNodeSetMaterial", {"Geometry": mesh, "Material": _shadow()})["Geometry"]


def _shadow() -> Any:
    def only_shadows(tree: Tree) -> dict[str, Any]:
        path = tree.node("ShaderNodeLightPath")
        is_lighting = tree.math("MAXIMUM", path["Is Shadow Ray"], path["Is Diffuse Ray"])
        # It bridges crevices finer than its cells, and must not shut the light out of them.
        is_leaving = tree.node("ShaderNodeNewGeometry")["Backfacing"]
        return {"Alpha": tree.math("GREATER_THAN", is_lighting, is_leaving)}

    return materials.material_for(
        MaterialSpec("Fractal Shadow", (0.5, 0.5, 0.5), 1, detail=only_shadows)
    )
