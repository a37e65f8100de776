"""A grid that fills the view, with each vertex marched to its hit.

For a render it also stores what the material would find there. On a face that lies flat on the
surface Cycles then need not ask the field at all, and on any other it knows where to start.
"""

from functools import reduce

from ....core.fields import shading
from ....core.fields.formula import Value
from ...nodes.maths import NodeMaths, Terms
from .raymarch_nodes import NodeField, tolerance

# Of vertices.
TRAVELLED, SIDE = "fractal_travelled", "fractal_side"
NORMAL, TRAP, OPEN = "fractal_normal", "fractal_trap", "fractal_open"
# Of faces. Where NEAREST is zero, nothing was stored.
NEAREST, FARTHEST, IS_FLAT = "fractal_nearest", "fractal_farthest", "fractal_flat"
MISSED = 1e6  # how far a ray gets that hits nothing
MARGIN = 1.08  # for depth of field, motion blur and overscan
STAGE = 8  # steps, after which the rays that have arrived are left out


def stored(
    m: NodeMaths,
    geometry: Value,
    name: str,
    value: Value,
    where: Value = True,
    data_type: str = "FLOAT",
    domain: str = "POINT",
) -> Value:
    given = {"Geometry": geometry, "Name": name, "Value": value, "Selection": where}
    options = {"data_type": data_type, "domain": domain}
    return m.node("GeometryNodeStoreNamedAttribute", given, **options)["Geometry"]


def _loaded(m: NodeMaths, name: str, data_type: str = "FLOAT") -> Value:
    return m.term(m.tree.attribute(name, data_type))


def build(field: NodeField, given: Terms, frame: Terms) -> Value:
    m = field.m
    own = m.node("GeometryNodeSelfObject")["Self Object"]
    own = m.node("GeometryNodeObjectInfo", {"Object": own})["Transform"]
    inverse = m.node("FunctionNodeInvertMatrix", {"Matrix": own})["Matrix"]
    half = given["Size"] * 0.5

    def to_field(seen: Value) -> Value:
        turned = m.node("FunctionNodeRotateVector", {"Vector": seen, "Rotation": frame["Turn"]})
        placed = {"Vector": turned["Vector"] + frame["Eye"], "Transform": inverse}
        return m.node("FunctionNodeTransformPoint", placed)["Vector"] / half

    density = m.sqrt(m.clamp(given["Screen Faces"] / (frame["Columns"] * frame["Rows"]))) * MARGIN
    sides = {"Size X": frame["Width"] * MARGIN, "Size Y": frame["Height"] * MARGIN}
    counts = {
        "Vertices X": m.multiply_add(frame["Columns"], density, 2.0),
        "Vertices Y": m.multiply_add(frame["Rows"], density, 2.0),
    }
    grid = m.node("GeometryNodeMeshGrid", sides | counts)["Mesh"]

    # Each ray runs between the camera's clipping planes, so that the screen is never cut off.
    position = m.node("GeometryNodeInputPosition")["Position"]
    place, far = position + m.vector(frame["Right"], frame["Up"], 0.0), frame["Far"] * 0.98
    origin = to_field(place * frame["Is Parallel"])
    line = (
        to_field(place * m.mix(far, 1.0, frame["Is Parallel"]) - m.vector(0.0, 0.0, far)) - origin
    )
    direction, longest = m.normalize(line), m.length(line)
    grid = _marched(field, grid, origin, direction)
    choices = {"False": _sampled(field, grid, origin, direction), "True": grid}
    choices["Switch"] = m.node("GeometryNodeIsViewport")["Is Viewport"]
    grid = m.node("GeometryNodeSwitch", choices, input_type="GEOMETRY")["Output"]
    travelled = m.clamp(_loaded(m, TRAVELLED), longest * frame["Near"] * 1.02 / far, longest)
    moved = {"Geometry": grid, "Position": m.multiply_add(direction, travelled, origin) * half}
    return m.node("GeometryNodeSetPosition", moved)["Geometry"]


def _marched(field: NodeField, grid: Value, origin: Value, direction: Value) -> Value:
    """The grid, with how far each vertex's ray gets."""
    m, steps = field.m, field.fractal.steps
    start, end = field.span(origin, direction)
    start = m.max(start, 0.0)
    if not field.fractal.is_endless:
        grid = _without_faces(m, grid, m.less(end, start))
    end = m.max(end, start)
    grid = stored(m, grid, TRAVELLED, start)
    grid = stored(m, grid, SIDE, field.side(m.multiply_add(direction, start, origin)))
    travelled, side = _loaded(m, TRAVELLED), _loaded(m, SIDE)
    distance = field.distance(m.multiply_add(direction, travelled, origin)) * side
    is_going = m.less(travelled * 2e-5, m.min(distance, end - travelled))
    further = field.march(origin, direction, travelled, end, side, STAGE)
    for _ in range(-(-steps // STAGE)):
        grid = stored(m, grid, TRAVELLED, further, where=is_going)
    return grid


def _sampled(field: NodeField, grid: Value, origin: Value, direction: Value) -> Value:
    """The grid, with what each vertex's ray found, and which faces lie flat on the surface."""
    m = field.m
    travelled, side = _loaded(m, TRAVELLED), _loaded(m, SIDE)
    is_missed = 1.0 - m.less(travelled, field.span(origin, direction)[1] * 0.9999)
    if not field.fractal.is_endless:
        grid = _without_faces(m, grid, is_missed)
    point = m.multiply_add(direction, travelled, origin)
    facing = shading.normal(m, field.distance, point, tolerance(m, travelled)) * side
    grid = stored(m, grid, NORMAL, facing, data_type="FLOAT_VECTOR")
    facing = _loaded(m, NORMAL, "FLOAT_VECTOR")
    grid = stored(m, grid, OPEN, field.ambient_occlusion(point, facing, side))
    grid = stored(m, grid, TRAP, field.trap(point))

    reached = _at_corners(m, m.multiply_add(is_missed, MISSED, travelled))
    grid = stored(m, grid, NEAREST, m.max(reduce(m.min, reached), 1e-9), domain="FACE")
    grid = stored(m, grid, FARTHEST, reduce(m.max, reached), domain="FACE")
    # A face takes the mean of its vertices, and the mean of normals that differ is short.
    middle = m.node("GeometryNodeFieldOnDomain", {"Value": point}, data_type="FLOAT_VECTOR")
    trap_range, open_range = (
        reduce(m.max, values) - reduce(m.min, values)
        for values in (_at_corners(m, _loaded(m, each)) for each in (TRAP, OPEN))
    )
    is_flat = (
        m.less(0.99, m.length(facing))
        * m.less(m.max(trap_range, open_range), 0.1)
        * m.less(m.abs(field.distance(middle["Value"])), tolerance(m, travelled))
        * m.less(_loaded(m, FARTHEST), MISSED)
    )
    return stored(m, grid, IS_FLAT, is_flat, domain="FACE")


def _without_faces(m: NodeMaths, grid: Value, condition: Value) -> Value:
    """Less the faces for all of whose vertices the condition holds."""
    on_points = m.node("GeometryNodeFieldOnDomain", {"Value": condition}, data_type="BOOLEAN")
    selected = {"Geometry": grid, "Selection": on_points["Value"]}
    return m.node("GeometryNodeDeleteGeometry", selected, domain="FACE")["Geometry"]


def _at_corners(m: NodeMaths, value: Value) -> list[Value]:
    """For each face, the values of its four vertices."""
    corners = (m.node("GeometryNodeCornersOfFace", {"Sort Index": k}) for k in range(4))
    vertices = (
        m.node("GeometryNodeVertexOfCorner", {"Corner Index": each["Corner Index"]})
        for each in corners
    )
    return [
        m.node("GeometryNodeFieldAtIndex", {"Index": each["Vertex Index"], "Value": value})["Value"]
        for each in vertices
    ]
