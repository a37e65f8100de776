"""A terrain's trees, shrubs and boulders as one mesh, for a file that is to hold them."""

from contextlib import ExitStack
from typing import Any

import bpy

from ....core.errors import ShapewrightError
from ....core.geometry.attribute_names import COLOUR
from ....core.kinds.terrain.biomes import GREEN
from ....core.kinds.terrain.build import MAX_QUADS
from ....core.kinds.terrain.kind import Terrain
from ...bpy_types import Object
from ...live import companions
from ...nodes import modifiers
from ...nodes.maths import NodeMaths, Terms, formula_group
from ...nodes.shading import blended
from . import cover, cover_nodes

COARSEST_FACES = 330  # of our models
INPUTS = {"Geometry": "Geometry", "As Solids": "Bool", "Tint": "Vector", "Rock": "Vector"}


def as_mesh(obj: Object, terrain: Terrain, as_solids: bool, cleanup: ExitStack) -> list[Object]:
    """Leaves have no thickness, so a print gets the convex hull of each plant."""
    child = companions.find(obj, cover.COVER)
    if not terrain.export_cover or child is None or not modifiers.find(child, cover_nodes.COVER):
        return []
    if (count := len(child.data.vertices)) * COARSEST_FACES > MAX_QUADS:
        raise ShapewrightError(
            f"{obj.name} has {count:,} plants and rocks; one mesh can hold "
            f"{MAX_QUADS // COARSEST_FACES:,}. Lower cover_limit, or write a game engine's .zip."
        )
    whole = child.copy()
    cleanup.callback(bpy.data.batch_remove, [whole])
    companions.release(whole)
    whole.name, whole.parent, whole.matrix_world = (
        f"{obj.name} Plants and Rocks",
        None,
        obj.matrix_world,
    )
    everything = {"Viewport Share": 1.0, "Detail": 1e-9, "Grove Distance": 1e20}
    modifiers.ensure(whole, cover_nodes.cover_group(), everything, settings=everything)
    inputs: dict[str, Any] = {"As Solids": as_solids, "Rock": terrain.rock_colour}
    inputs["Tint"] = [own / green for own, green in zip(terrain.leaf_colour, GREEN, strict=True)]
    group = formula_group(
        "Cover as Mesh", "GeometryNodeTree", INPUTS, cover_nodes.GEOMETRY, _realised
    )
    modifiers.ensure(whole, group, inputs)
    whole.modifiers.move(0, len(whole.modifiers) - 1)
    return [whole]


def _realised(m: NodeMaths, given: Terms) -> Terms:
    tree = m.tree
    own = m.term(tree.attribute(COLOUR, "FLOAT_COLOR"))
    is_leaf = m.node("FunctionNodeSeparateColor", {"Color": own})["Alpha"]
    is_rock = m.parts(m.term(tree.attribute("ground_stone", "FLOAT_VECTOR")))[0]
    colour = blended(m, blended(m, own, own * given["Tint"], is_leaf), given["Rock"], is_rock)
    models = tree.with_attribute(given["Geometry"].handle, COLOUR, colour.handle, "FLOAT_COLOR")
    hulls = tree.node("GeometryNodeConvexHull", {"Geometry": models})["Convex Hull"]
    green = m.vector(*GREEN) * given["Tint"]
    hulls = tree.with_attribute(hulls, COLOUR, green.handle, "FLOAT_COLOR")
    choice = {"Switch": given["As Solids"], "False": models, "True": hulls}
    chosen = m.node("GeometryNodeSwitch", choice, input_type="GEOMETRY")["Output"]
    return m.node("GeometryNodeRealizeInstances", {"Geometry": chosen})
