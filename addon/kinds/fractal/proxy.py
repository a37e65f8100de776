"""The modifier that makes the faces on which a fractal's material is drawn.

Depth is only as fine as those faces are on screen. A dense box, facing inward, serves viewports,
lamps and mirrors. A render adds a screen: a grid that fills the camera's frame, a face to a pixel.
"""

from functools import partial
from typing import Any

from ....core.formula import Value
from ....core.fractal import Fractal, shading
from ....core.fractal.fields import REACH
from ... import versions
from ...nodes import TAG, groups
from ...nodes.maths import NodeMaths, Terms, formula_group
from . import inputs
from .marching import GEOMETRY, NodeField, title

PREFIX = "Proxy of "
ONLY_CAMERA, NOT_CAMERA = "fractal_screen", "fractal_box"
BOX_FACES, RENDERED_BOX_FACES = 64, 160  # a side
MARGIN = 1.08  # for depth of field, motion blur and overscan
MOST_FACES = 2.5e6  # of the screen

SCENE = {
    "kind": "camera.data.type",
    "lens": "camera.data.lens",
    "fit": "camera.data.sensor_fit",
    "sw": "camera.data.sensor_width",
    "sh": "camera.data.sensor_height",
    "scale": "camera.data.ortho_scale",
    "sx": "camera.data.shift_x",
    "sy": "camera.data.shift_y",
    "far": "camera.data.clip_end",
    "rx": "render.resolution_x",
    "ry": "render.resolution_y",
    "ax": "render.pixel_aspect_x",
    "ay": "render.pixel_aspect_y",
    "share": "render.resolution_percentage",
    "engine": "render.engine",
}
# The frame, one metre ahead. Blender numbers the kinds of camera perspective, orthographic and
# panoramic, the sensor's fits automatic, horizontal and vertical, and EEVEE first of the engines.
_SPAN = "(scale if kind == 1 else (sh if fit == 2 else sw) / max(lens, 1))"
_IS_WIDE = "(fit == 1 or fit == 0 and rx * ax >= ry * ay)"
FRAME = {
    "Width": f"{_SPAN} * (1 if {_IS_WIDE} else rx * ax / (ry * ay))",
    "Height": f"{_SPAN} * (ry * ay / (rx * ax) if {_IS_WIDE} else 1)",
    "Right": f"{_SPAN} * sx",
    "Up": f"{_SPAN} * sy",
    "Columns": "rx * share / 100",
    "Rows": "ry * share / 100",
    "Far": "far",
    "Is Parallel": "kind == 1",
    "Is Flat": "lens > 0 and kind < 2",
    "Needs Depth": "engine > 0",
}
INPUTS = {
    "Geometry": "Geometry",
    "Size": "Float",
    "Turn": "Float",
    "Plane": "Vector",
    "Growth": "Float",
    "Pixels a Face": ("Float", 1.0),
}


def fit(obj: Any, fractal: Fractal) -> None:
    """Give the object the modifier for these settings."""
    name = f"{PREFIX}{title(fractal)}, {fractal.steps} Steps"
    if groups.find_modifier(obj, name) is None:
        remove(obj)
        outputs = {"Geometry": "Geometry"}
        group = formula_group(name, GEOMETRY, INPUTS, outputs, partial(_proxy, fractal))
        modifier, known = groups.modifier(obj, group), groups.identifiers(group)
        modifier.name, modifier.show_in_editmode = "Fractal Proxy", False
        turn, plane = (versions.modifier_input(modifier, known[each]) for each in ("Turn", "Plane"))
        groups.drive(*turn, "value", {"value": (obj, f'["{inputs.key("turn")}"]')})
        for axis in range(3):
            part = {"value": (obj, f'["{inputs.key("plane")}"][{axis}]')}
            groups.drive(*plane, "value", part, axis)
    group = groups.find_modifier(obj, name).node_group
    groups.modifier(obj, group, {"Size": fractal.size, "Growth": fractal.growth})


def remove(obj: Any) -> None:
    for modifier in list(obj.modifiers):
        group = getattr(modifier, "node_group", None)
        if group and group.get(TAG, "").startswith(PREFIX):
            for name in ("Turn", "Plane"):
                owner, path = versions.modifier_input(modifier, groups.identifiers(group)[name])
                owner.driver_remove(path)
            obj.modifiers.remove(modifier)


def _frame(m: NodeMaths, _: Terms) -> Terms:
    driven = {}
    for name, expression in FRAME.items():
        driven[name] = m.node("ShaderNodeValue", label=name)["Value"]
        words = expression.replace("(", " ").replace(")", " ").replace(",", " ").split()
        variables = {each: (None, path) for each, path in SCENE.items() if each in words}
        groups.drive(driven[name].handle, "default_value", expression, variables)
    return driven


def _proxy(fractal: Fractal, m: NodeMaths, given: Terms) -> Terms:
    outputs = dict.fromkeys(FRAME, "Float")
    frame = m.call(formula_group("Fractal Camera Frame", GEOMETRY, {}, outputs, _frame))
    is_rendering = 1.0 - m.node("GeometryNodeIsViewport")["Is Viewport"]
    has_screen = is_rendering * frame["Is Flat"]

    reach = given["Size"] * (REACH if fractal.is_endless else shading.BOUND)
    count = m.mix(BOX_FACES + 1.0, RENDERED_BOX_FACES + 1.0, is_rendering)
    counts = {f"Vertices {axis}": count for axis in "XYZ"}
    box = m.node("GeometryNodeMeshCube", {"Size": reach} | counts)["Mesh"]
    box = _marked(m, m.node("GeometryNodeFlipFaces", {"Mesh": box})["Mesh"], NOT_CAMERA, has_screen)
    screen = _marked(m, _screen(fractal, m, given, frame, reach), ONLY_CAMERA, 1.0)
    choices = {"Switch": has_screen, "True": screen}
    screen = m.node("GeometryNodeSwitch", choices, input_type="GEOMETRY")["Output"]

    # The object's own faces are joined only to bring their material along.
    own = _marked(m, given["Geometry"], "fractal_own", 1.0)
    whole = m.node("GeometryNodeJoinGeometry")["Geometry"]
    for part in (screen, box, own):
        m.tree.links.new(part.handle, whole.handle.node.inputs[0])
    whole = m.node("GeometryNodeSetMaterialIndex", {"Geometry": whole})["Geometry"]
    is_own = m.node("GeometryNodeInputNamedAttribute", {"Name": "fractal_own"})["Attribute"]
    return m.node("GeometryNodeDeleteGeometry", {"Geometry": whole, "Selection": is_own})


def _marked(m: NodeMaths, geometry: Value, name: str, value: Value) -> Value:
    stored = {"Geometry": geometry, "Name": name, "Value": value}
    return m.node("GeometryNodeStoreNamedAttribute", stored)["Geometry"]


def _screen(fractal: Fractal, m: NodeMaths, given: Terms, frame: Terms, reach: Value) -> Value:
    camera, own = (
        m.node("GeometryNodeObjectInfo", {"Object": next(iter(m.node(source).values()))})
        for source in ("GeometryNodeInputActiveCamera", "GeometryNodeSelfObject")
    )
    inverse = m.node("FunctionNodeInvertMatrix", {"Matrix": own["Transform"]})["Matrix"]

    def to_object(seen: Value) -> Value:
        turned = m.node(
            "FunctionNodeRotateVector", {"Vector": seen, "Rotation": camera["Rotation"]}
        )
        placed = {"Vector": turned["Vector"] + camera["Location"], "Transform": inverse}
        return m.node("FunctionNodeTransformPoint", placed)["Vector"]

    finest = m.sqrt(frame["Columns"] * frame["Rows"] / MOST_FACES)
    density = MARGIN / m.max(given["Pixels a Face"], finest)
    sides = {"Size X": frame["Width"] * MARGIN, "Size Y": frame["Height"] * MARGIN}
    counts = {
        "Vertices X": m.multiply_add(frame["Columns"], density, 2.0),
        "Vertices Y": m.multiply_add(frame["Rows"], density, 2.0),
    }
    grid = m.node("GeometryNodeMeshGrid", sides | counts)["Mesh"]
    # Blender takes a mirrored object's faces to be turned over.
    x, y, z = m.parts(own["Scale"])
    grid = m.node("GeometryNodeFlipFaces", {"Mesh": grid, "Selection": m.less(x * y * z, 0.0)})

    # Behind all of the fractal, but short of the far clipping plane.
    behind = m.length(own["Location"] - camera["Location"]) + reach * m.length(own["Scale"])
    depth = m.min(behind, frame["Far"] * 0.98)
    place = m.node("GeometryNodeInputPosition")["Position"]
    place = place + m.vector(frame["Right"], frame["Up"], 0.0)
    start = to_object(place * frame["Is Parallel"])
    end = to_object(place * m.mix(depth, 1.0, frame["Is Parallel"]) - m.vector(0.0, 0.0, depth))
    choices = {
        "Switch": frame["Needs Depth"],
        "False": end,
        "True": _hit(fractal, m, given, start, end),
    }
    chosen = m.node("GeometryNodeSwitch", choices, input_type="VECTOR")["Output"]
    return m.node("GeometryNodeSetPosition", {"Geometry": grid["Mesh"], "Position": chosen})[
        "Geometry"
    ]


def _hit(fractal: Fractal, m: NodeMaths, given: Terms, start: Value, end: Value) -> Value:
    """Where the line from `start` to `end` meets the fractal, or leaves it."""
    field = NodeField(m, fractal, given["Turn"], given["Plane"], given["Growth"])
    half = given["Size"] * 0.5
    origin, direction = start / half, m.normalize(end - start)
    first, last = field.span(origin, direction)
    first = m.max(first, 0.0)
    side = field.side(m.multiply_add(direction, first, origin))
    travelled = field.march(origin, direction, first, m.max(last, first), side)
    length = m.length(end - start)
    return m.multiply_add(direction, m.clamp(travelled * half, length * 1e-5, length), start)
