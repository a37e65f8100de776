"""The modifier that makes the water's faces finer where the waves break.

It does not change with time, so in playback it runs only ahead of real geometry.
"""

import math
from typing import Any

import numpy as np

from ....core.fields.formula import Value
from ....core.kinds.water.build import REST
from ....core.kinds.water.kind import Water
from ...bpy_types import Object
from ...nodes import modifiers
from ...nodes.maths import NodeMaths, Terms, formula_group
from . import maps, surf_nodes
from .swell import HALVINGS
from .wave_nodes import GEOMETRY

NAME = "Surf Detail"
MAX_FACES = 2_000_000
DEEPEST, HIGHEST = 3.5, 0.5  # in wave heights: the bed that has surf over it


def sync_to_scene(obj: Object, water: Water) -> None:
    shore = maps.inputs(obj) if water.shoaling and water.surf_detail else {}
    if not shore:
        if obj.pop(HALVINGS, None) is not None:
            modifiers.remove(obj, NAME)
        return
    height, bed = water.significant_height, maps.bed(obj)
    is_surf = (bed.depths < DEEPEST * height) & (bed.depths > -HIGHEST * height)
    area = min(float(is_surf.mean() * np.prod(bed.extent)), water.size**2)
    affordable = math.log(MAX_FACES / max(area / water.cell_size**2, 1), 4)
    obj[HALVINGS] = halvings = min(water.surf_detail, max(math.floor(affordable), 0))
    values = shore | {"Halvings": halvings, "Height": height, "Cell": water.cell_size}
    values["Half Width"] = water.size / 2
    modifiers.ensure(obj, _node_group(), values, settings=values)


def put_first(obj: Object) -> None:
    """Ahead of the waves, which it would otherwise only interpolate."""
    if (found := modifiers.find(obj, NAME)) and found != obj.modifiers[0]:
        obj.modifiers.move(obj.modifiers.find(found.name), 0)


def _node_group() -> Any:
    geometry = {"Geometry": "Geometry"}
    numbers = {"Halvings": "Int", "Height": "Float", "Cell": "Float", "Half Width": "Float"}
    return formula_group(NAME, GEOMETRY, geometry | numbers | surf_nodes.MAPS, geometry, _body)


def _body(m: NodeMaths, given: Terms) -> Terms:
    def on(domain: str, value: Value) -> Value:
        return m.node("GeometryNodeFieldOnDomain", {"Value": value}, domain=domain)["Value"]

    for item in m.tree.nodes.id_data.interface.items_tree:
        item.hide_in_modifier = True
    rest, half = m.term(m.tree.attribute(REST, "FLOAT_VECTOR")), given["Half Width"]
    depth = surf_nodes.geometry_shore(m, given, rest)["Depth"] / given["Height"]
    east, north, _ = m.parts(m.abs(rest))
    # A face counts if its corners are not all too deep, nor all too high.
    shallow, low = (
        m.less(0.0, on("FACE", on("POINT", each)))
        for each in (m.less(depth, DEEPEST), m.less(-HIGHEST, depth))
    )
    chosen = {
        "Geometry": given["Geometry"],
        "Selection": shallow * low * m.less(m.max(east, north), half),
    }
    parts = m.node("GeometryNodeSeparateGeometry", chosen, domain="FACE")
    halved = {"Mesh": parts["Selection"], "Level": given["Halvings"]}
    fine = m.node("GeometryNodeSubdivideMesh", halved)["Mesh"]

    # Each new vertex on the patch's rim goes to the nearest old one, which closes the seam.
    is_open = m.less(m.node("GeometryNodeInputMeshEdgeNeighbors")["Face Count"], 1.5)
    is_rim = m.less(0.0, on("POINT", on("EDGE", is_open)))
    corner = half * (1.0, 1.0, 0.0)
    move = (
        m.floor((rest + corner) / given["Cell"] + 0.49) * given["Cell"] - corner - rest
    ) * is_rim
    fine = m.node("GeometryNodeSetPosition", {"Geometry": fine, "Offset": move})["Geometry"]
    fine = m.tree.with_attribute(fine.handle, REST, (rest + move).handle, "FLOAT_VECTOR")
    whole = m.tree.joined(fine, parts["Inverted"].handle)
    seam = {"Geometry": whole, "Selection": is_rim, "Distance": given["Cell"] * 0.01}
    return m.node("GeometryNodeMergeByDistance", seam)
