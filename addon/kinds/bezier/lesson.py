"""The companion that holds the labels and the plot, and the nodes that move them."""

from functools import cache
from itertools import starmap
from typing import Any

import numpy as np
from mathutils import Matrix
from mathutils.geometry import tessellate_polygon

from ....core import libraries
from ....core.arrays import Floats, Ints
from ....core.kinds.bezier.kind import Bezier
from ....core.kinds.bezier.lesson import COLOURS, PIVOT, SLIDE, STEPS, TRACK, lesson, view_of
from ...bpy_types import Object
from ...live import companions
from ...live.materials import MaterialSpec
from ...live.record import Record
from ...nodes import groups, modifiers, ownership
from ...nodes.tree import Tree
from ...preview import viewport
from . import construction

ROLE, GROUP = "labels", "Bernstein Plot"
IN_VIEWPORT = "Face Camera in Viewport"


def _ink(number: int, colour: tuple[float, float, float]) -> MaterialSpec:
    """Lighter in Solid shading, whose background is dark."""
    red, green, blue = ((each / max(colour)) ** 0.7 for each in colour)
    return MaterialSpec(
        f"Label {number}", (red, green, blue), 1, detail=lambda _: {"Base Color": (*colour, 1)}
    )


MATERIALS = [construction.POLYGON, construction.POINT, *starmap(_ink, enumerate(COLOURS))]


def sync_to_scene(obj: Object, settings: Bezier) -> None:
    if not (settings.construction and (settings.labels or settings.plot)):
        built = Record.of(obj.data).values
        if (built.get("labels") or built.get("plot")) and (child := companions.find(obj, ROLE)):
            companions.dismiss(child)
        return
    child = companions.write(obj, ROLE, lesson(settings, _glyph), MATERIALS)
    ownership.put(child, show_in_front=True, visible_shadow=False)
    sockets = {"Geometry": "Geometry"}
    inputs = sockets | {"Construction": "Object", "Plane": "Vector", IN_VIEWPORT: "Bool"}
    group = groups.group(GROUP, "GeometryNodeTree", inputs, sockets, _body)
    plane = Matrix(view_of(settings).T.tolist()).to_euler()[:]
    shown = companions.find(obj, construction.ROLE)
    modifiers.ensure(child, group, {"Construction": shown, "Plane": plane})


def face(obj: Object, settings: Bezier, view: Any) -> None:
    """Turn a 3D view so that the labels and the plot can be read, and frame them too."""
    if child := companions.find(obj, ROLE):
        turn = Matrix(view_of(settings).T.tolist()).to_quaternion()
        corners = np.array([*viewport.bounds(obj), *viewport.bounds(child)])
        view.view_rotation = obj.matrix_world.to_quaternion() @ turn
        view.view_location = (corners.min(axis=0) + corners.max(axis=0)) / 2
        view.view_distance = 1.6 * float(np.linalg.norm(np.ptp(corners, axis=0)))


@cache
def _glyph(character: str) -> tuple[Floats, Ints]:
    contours = libraries.provided().text_outlines(character, "")
    loops: Any = [np.pad(each, ((0, 0), (0, 1))).tolist() for each in contours]
    corners, triangles = np.concatenate(contours), np.array(tessellate_polygon(loops))
    a, b, c = (corners @ (1, 1j))[triangles].T
    is_clockwise = ((b - a).conj() * (c - a)).imag < 0
    return corners, np.where(is_clockwise[:, None], triangles[:, ::-1], triangles)


def _body(tree: Tree, given: dict[str, Any]) -> dict[str, Any]:
    # A driver could not read t, if that were driven itself.
    shown = tree.node("GeometryNodeObjectInfo", {"Object": given["Construction"]})["Geometry"]
    sampled = {"Geometry": shown, "Value": tree.attribute(construction.T)}
    t = tree.node("GeometryNodeSampleIndex", sampled)["Value"]
    along, track = tree.math("MULTIPLY", t, STEPS), tree.attribute(TRACK)
    step = tree.math("MINIMUM", tree.math("FLOOR", along), STEPS - 1)
    first = tree.math("MULTIPLY_ADD", step, 2, track)  # a line has two vertices at each step
    start, end = (
        tree.node(
            "GeometryNodeFieldAtIndex",
            {"Value": tree.attribute(SLIDE, "FLOAT_VECTOR"), "Index": index},
            data_type="FLOAT_VECTOR",
        )["Value"]
        for index in (first, tree.math("ADD", first, 2))
    )
    ends = {"Factor_Float": tree.math("SUBTRACT", along, step), "A_Vector": start, "B_Vector": end}
    inputs = {
        "Geometry": given["Geometry"],
        "Selection": tree.math("GREATER_THAN", track, -0.5),
        "Offset": tree.node("ShaderNodeMix", ends, data_type="VECTOR")["Result_Vector"],
    }
    return _facing_camera(tree, tree.node("GeometryNodeSetPosition", inputs)["Geometry"], given)


def _facing_camera(tree: Tree, geometry: Any, given: dict[str, Any]) -> dict[str, Any]:
    """A viewport seldom looks through the camera, and exports take what the viewport has."""
    active = tree.node("GeometryNodeInputActiveCamera")["Active Camera"]
    camera = tree.node("GeometryNodeObjectInfo", {"Object": active}, transform_space="RELATIVE")
    place = tree.node("GeometryNodeInputPosition")["Position"]
    for rotation, invert in ((given["Plane"], True), (camera["Rotation"], False)):
        turn = {"Vector": place, "Center": tree.attribute(PIVOT, "FLOAT_VECTOR")}
        options = {"rotation_type": "EULER_XYZ", "invert": invert}
        turned = tree.node("ShaderNodeVectorRotate", turn | {"Rotation": rotation}, **options)
        place = turned["Vector"]
    in_viewport = tree.node("GeometryNodeIsViewport")["Is Viewport"]
    is_wanted = tree.math("SUBTRACT", 1, tree.math("GREATER_THAN", in_viewport, given[IN_VIEWPORT]))
    turns = tree.math("MULTIPLY", is_wanted, camera["Scale"])  # which is 0 with no camera
    inputs = {"Geometry": geometry, "Selection": tree.math("ABSOLUTE", turns), "Position": place}
    return tree.node("GeometryNodeSetPosition", inputs)
