"""Relief finer than the mesh, near the scene's camera: a modifier that works in renders.

Each level splits the faces within a smaller distance, rounds them (Boubekeur and Alexa's Phong
tessellation) and roughens them. Its border stays put, so no crack opens. The grid's own vertices
stay first and unmoved, for whatever stands on them.
"""

from typing import Any

from ....core.fields.formula import Value
from ...bpy_types import Object
from ...nodes import groups, modifiers
from ...nodes.maths import NodeMaths, Terms, formula_group

NAME = "Near Relief"
RADII = 110, 46, 19, 8  # of each level, in cells
ROCK_NORMALS = 0.8, 0.62  # the Z of the normal at which rock begins, and is bare
SOIL, SHORE, BOULDERS = 0.03, 0.1, 0.3  # metres, at each level: gentle ground, waterline, rapids
INPUTS: groups.Sockets = {
    "Geometry": "Geometry",
    "Strength": ("Float", 1),
    "Cell": ("Float", 2),
    "Is Water": "Float",  # at 1, only white water gains relief: standing waves
}
LEVEL_INPUTS: groups.Sockets = {**INPUTS, "Camera": "Vector", "Radius": "Float"}
ROCK, TANGENT, REACH = "near_rock", "near_normal", "near_plane"  # for the modifier's own use


def sync_to_scene(obj: Object, strength: float, cell: float, is_water: bool) -> None:
    if not strength:
        if modifiers.find(obj, NAME):
            modifiers.remove(obj, NAME)
        return
    is_new = modifiers.find(obj, NAME) is None
    group = formula_group(NAME, "GeometryNodeTree", INPUTS, {"Geometry": "Geometry"}, _levels)
    inputs = {"Strength": strength, "Cell": cell, "Is Water": float(is_water)}
    if (modifier := modifiers.ensure(obj, group, inputs, settings=inputs)) and is_new:
        # Or each move of the camera would stall the viewport, and exports would hold its view.
        modifier.show_viewport = False


def _levels(m: NodeMaths, given: Terms) -> Terms:
    camera = m.node("GeometryNodeInputActiveCamera")["Active Camera"]
    place = m.node("GeometryNodeObjectInfo", {"Object": camera}, transform_space="RELATIVE")
    up = m.parts(m.node("GeometryNodeInputNormal")["Normal"])[2]
    rock = m.smoothstep(*ROCK_NORMALS, up)
    rest = _stored(m, given["Geometry"], ROCK, rock, "FLOAT")
    outputs = {"Near": "Geometry", "Far": "Geometry"}
    group = formula_group(f"{NAME} Level", "GeometryNodeTree", LEVEL_INPUTS, outputs, _level)
    parts = []
    for level, radius in enumerate(RADII):
        inputs = {name: given[name] for name in INPUTS} | {
            "Geometry": rest,
            "Camera": place["Location"],
            "Radius": given["Cell"] * radius,
            "Cell": given["Cell"] / 2**level,
        }
        split = m.call(group, inputs)
        parts.append(split["Far"])
        rest = split["Near"]
    # The last link of a Join Geometry node comes first.
    whole = m.term(m.tree.joined(*(each.handle for each in reversed([*parts, rest]))))
    for name in (ROCK, TANGENT, REACH):
        whole = m.node("GeometryNodeRemoveAttribute", {"Geometry": whole, "Name": name})["Geometry"]
    return {"Geometry": whole}


def _level(m: NodeMaths, given: Terms) -> Terms:
    place, cell = m.node("GeometryNodeInputPosition")["Position"], given["Cell"]
    normal, seen = m.node("GeometryNodeInputNormal")["Normal"], place - given["Camera"]
    nearness = 1.0 - m.length(seen) / given["Radius"]
    is_water, foam = given["Is Water"], _read(m, "foam")
    is_chosen = m.less(0.0, nearness) * m.less(is_water * 0.01 - 0.005, foam)
    chosen = {"Geometry": given["Geometry"], "Selection": is_chosen}
    far = m.node("GeometryNodeDeleteGeometry", chosen, domain="FACE", mode="EDGE_FACE")["Geometry"]
    near = m.node("GeometryNodeSeparateGeometry", chosen, domain="FACE")["Selection"]
    near = _stored(m, near, TANGENT, normal, "FLOAT_VECTOR")
    near = _stored(m, near, REACH, m.dot(normal, seen), "FLOAT")
    near = m.node("GeometryNodeSubdivideMesh", {"Mesh": near})["Mesh"]

    normal = _read(m, TANGENT, "FLOAT_VECTOR")
    rounding = (_read(m, REACH) - m.dot(normal, seen)) * 0.5
    depth = m.node("GeometryNodeInputNamedAttribute", {"Name": "water_depth"}, data_type="FLOAT")
    is_wet = m.smoothstep(-0.9, -0.2, depth["Attribute"]) * depth["Exists"]
    bumps = m.node("ShaderNodeTexNoise", {"Vector": place / cell, "Scale": 0.55, "Detail": 0})
    bumps = bumps["Fac"] * 2.0 - 1.0
    # Blocks wider than they are tall break a cliff into ledges.
    cells = {"Vector": place * (1.0, 1.0, 1.7) / cell + bumps * 0.5, "Scale": 0.3}
    blocks = m.parts(m.node("ShaderNodeTexVoronoi", cells)["Color"])[0] - 0.5
    rock = (blocks * 0.55 + bumps * 0.25) * cell
    soil = bumps * m.min(cell * 0.2, m.mix(SOIL, SHORE, is_wet))
    # Boulders break the surface of rapids, but must not dam them.
    soil = soil + blocks * m.min(cell * 0.5, BOULDERS) * foam * is_wet
    rough = m.mix(soil, rock, _read(m, ROCK) * (1.0 - is_wet)) * (
        1.0 - m.clamp(_read(m, "road") + _read(m, "pad"))
    )
    is_bank = is_wet * m.less(depth["Attribute"], 0.05)
    rough = m.max(rough, m.mix(rough, -SHORE / 2, is_bank))  # it must still hold the water
    waves = bumps * m.min(cell * 0.4, 0.3) * m.sqrt(foam)
    rough = m.mix(rough, waves, is_water)
    is_inner = m.less(1.0, m.node("GeometryNodeInputMeshEdgeNeighbors")["Face Count"])
    on_edges: Any = m.node("GeometryNodeFieldOnDomain", {"Value": is_inner}, domain="EDGE")
    weight = m.smoothstep(0.0, 0.35, nearness) * m.less(0.99, on_edges["Value"])
    offset = normal * ((rounding + rough * given["Strength"]) * weight)
    near = m.node("GeometryNodeSetPosition", {"Geometry": near, "Offset": offset})["Geometry"]
    return {"Near": near, "Far": far}


def _stored(m: NodeMaths, geometry: Value, name: str, value: Value, data_type: str) -> Value:
    return m.term(m.tree.with_attribute(geometry.handle, name, value.handle, data_type))


def _read(m: NodeMaths, name: str, data_type: str = "FLOAT") -> Value:
    return m.term(m.tree.attribute(name, data_type))
