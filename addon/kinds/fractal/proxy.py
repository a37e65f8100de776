"""The modifier that makes the faces on which a fractal's material is drawn.

In a viewport they are a plain box. A render adds a screen: a grid that fills the camera's frame,
with each vertex marched to its hit, so that lights and other objects find the surface where it is
drawn. It also adds a rough copy of the solid, which only casts shadows.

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
from . import keyed
from .raymarch_nodes import GEOMETRY, NodeField, title

PREFIX = "Proxy of "
ONLY_CAMERA, NOT_CAMERA = "fractal_screen", "fractal_box"
TRAVELLED, SIDE = "fractal_travelled", "fractal_side"
NO_SCREEN = "fractal_no_screen"  # a property of the scene, during a render that needs none
MARGIN = 1.08  # for depth of field, motion blur and overscan
STAGE = 8  # steps, after which the rays that have arrived are left out
SHADOW_GAP = 0.0025  # of half the size: the surface stands clear of what casts its shadow

SCENE = {
    "kind": "camera.data.type",
    "lens": "camera.data.lens",
    "fit": "camera.data.sensor_fit",
    "sw": "camera.data.sensor_width",
    "sh": "camera.data.sensor_height",
    "scale": "camera.data.ortho_scale",
    "sx": "camera.data.shift_x",
    "sy": "camera.data.shift_y",
    "near": "camera.data.clip_start",
    "far": "camera.data.clip_end",
    "rx": "render.resolution_x",
    "ry": "render.resolution_y",
    "ax": "render.pixel_aspect_x",
    "ay": "render.pixel_aspect_y",
    "share": "render.resolution_percentage",
    "skip": f'["{NO_SCREEN}"]',
}
# The frame, one metre ahead. Blender numbers the kinds of camera perspective, orthographic and
# panoramic, and the sensor's fits automatic, horizontal and vertical.
_SPAN = "(scale if kind == 1 else (sh if fit == 2 else sw) / max(lens, 1))"
_IS_WIDE = "(fit == 1 or fit == 0 and rx * ax >= ry * ay)"
FRAME = {
    "Width": f"{_SPAN} * (1 if {_IS_WIDE} else rx * ax / (ry * ay))",
    "Height": f"{_SPAN} * (ry * ay / (rx * ax) if {_IS_WIDE} else 1)",
    "Right": f"{_SPAN} * sx",
    "Up": f"{_SPAN} * sy",
    "Columns": "rx * share / 100",
    "Rows": "ry * share / 100",
    "Near": "near",
    "Far": "far",
    "Is Parallel": "kind == 1",
    "Is Flat": "lens > 0 and kind < 2 and not skip",
}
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


def _frame(m: NodeMaths, _: Terms) -> Terms:
    driven = {}
    for name, expression in FRAME.items():
        driven[name] = m.node("ShaderNodeValue", label=name)["Value"]
        words = expression.replace("(", " ").replace(")", " ").replace(",", " ").split()
        variables = {each: (None, path) for each, path in SCENE.items() if each in words}
        drivers.drive(driven[name].handle, "default_value", expression, variables)
    return driven


def _proxy(fractal: Fractal, m: NodeMaths, given: Terms) -> Terms:
    outputs = dict.fromkeys(FRAME, "Float")
    frame = m.call(formula_group("Fractal Camera Frame", GEOMETRY, {}, outputs, _frame))
    field = NodeField(m, fractal, lambda name: given[name.title()])
    is_rendering = 1.0 - m.node("GeometryNodeIsViewport")["Is Viewport"]
    has_screen = is_rendering * frame["Is Flat"]

    grown = {"Geometry": given["Geometry"], "Scale": [_reach(fractal)] * 3}
    box = _stored(m, m.node("GeometryNodeTransform", grown)["Geometry"], NOT_CAMERA, has_screen)
    screen = _stored(m, _screen(field, given, frame), ONLY_CAMERA, 1.0)
    # The box brings the object's material along, as the first of the joined mesh.
    whole = _joined(m, box, _only_if(m, has_screen, screen))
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


def _stored(m: NodeMaths, geometry: Value, name: str, value: Value, where: Value = True) -> Value:
    stored = {"Geometry": geometry, "Name": name, "Value": value, "Selection": where}
    return m.node("GeometryNodeStoreNamedAttribute", stored)["Geometry"]


def _loaded(m: NodeMaths, name: str) -> Value:
    return m.term(m.tree.attribute(name))


def _screen(field: NodeField, given: Terms, frame: Terms) -> Value:
    m = field.m
    camera, own = (
        m.node("GeometryNodeObjectInfo", {"Object": next(iter(m.node(source).values()))})
        for source in ("GeometryNodeInputActiveCamera", "GeometryNodeSelfObject")
    )
    inverse = m.node("FunctionNodeInvertMatrix", {"Matrix": own["Transform"]})["Matrix"]
    half = given["Size"] * 0.5

    def to_field(seen: Value) -> Value:
        turned = m.node(
            "FunctionNodeRotateVector", {"Vector": seen, "Rotation": camera["Rotation"]}
        )
        placed = {"Vector": turned["Vector"] + camera["Location"], "Transform": inverse}
        return m.node("FunctionNodeTransformPoint", placed)["Vector"] / half

    density = m.sqrt(m.clamp(given["Screen Faces"] / (frame["Columns"] * frame["Rows"]))) * MARGIN
    sides = {"Size X": frame["Width"] * MARGIN, "Size Y": frame["Height"] * MARGIN}
    counts = {
        "Vertices X": m.multiply_add(frame["Columns"], density, 2.0),
        "Vertices Y": m.multiply_add(frame["Rows"], density, 2.0),
    }
    grid = m.node("GeometryNodeMeshGrid", sides | counts)["Mesh"]

    # Each ray runs between the camera's clipping planes, so that the screen is never cut off.
    place = m.node("GeometryNodeInputPosition")["Position"]
    place, far = place + m.vector(frame["Right"], frame["Up"], 0.0), frame["Far"] * 0.98
    origin = to_field(place * frame["Is Parallel"])
    line = (
        to_field(place * m.mix(far, 1.0, frame["Is Parallel"]) - m.vector(0.0, 0.0, far)) - origin
    )
    direction, longest = m.normalize(line), m.length(line)
    grid = _marched(field, grid, origin, direction)
    travelled = m.clamp(_loaded(m, TRAVELLED), longest * frame["Near"] * 1.02 / far, longest)
    moved = {"Geometry": grid, "Position": m.multiply_add(direction, travelled, origin) * half}
    return m.node("GeometryNodeSetPosition", moved)["Geometry"]


def _marched(field: NodeField, grid: Value, origin: Value, direction: Value) -> Value:
    """The grid, with how far each vertex's ray gets."""
    m, steps = field.m, field.fractal.steps
    start, end = field.span(origin, direction)
    start = m.max(start, 0.0)
    if not field.fractal.is_endless:
        # A face is selected only if all of its rays pass the fractal by.
        missed = {"Geometry": grid, "Selection": _on_points(m, m.less(end, start))}
        grid = m.node("GeometryNodeDeleteGeometry", missed, domain="FACE")["Geometry"]
    end = m.max(end, start)
    grid = _stored(m, grid, TRAVELLED, start)
    grid = _stored(m, grid, SIDE, field.side(m.multiply_add(direction, start, origin)))
    travelled, side = _loaded(m, TRAVELLED), _loaded(m, SIDE)
    distance = field.distance(m.multiply_add(direction, travelled, origin)) * side
    is_going = m.less(travelled * 2e-5, m.min(distance, end - travelled))
    further = field.march(origin, direction, travelled, end, side, STAGE)
    for _ in range(-(-steps // STAGE)):
        grid = _stored(m, grid, TRAVELLED, further, where=is_going)
    return grid


def _on_points(m: NodeMaths, condition: Value) -> Value:
    return m.node("GeometryNodeFieldOnDomain", {"Value": condition}, data_type="BOOLEAN")["Value"]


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
        return {"Alpha": tree.math("MAXIMUM", path["Is Shadow Ray"], path["Is Diffuse Ray"])}

    made = materials.material_for(
        MaterialSpec("Fractal Shadow", (0.5, 0.5, 0.5), 1, detail=only_shadows)
    )
    made.use_transparent_shadow = False
    return made
