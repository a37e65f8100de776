"""Objects as a printer would get them: triangles in millimetres, with their colours."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...core.arrays import Floats, Ints
from ...core.geometry.attribute_names import COLOUR, MATERIAL
from ...core.geometry.intersections import is_closed
from ...core.geometry.primitives import joined_indices
from ...core.geometry.printability import Printability
from ...core.geometry.vectors import transformed
from ...core.io.three_mf import PrintPart
from ..bpy_types import Object
from ..live import attributes

DEFAULT_COLOUR = (0.8, 0.8, 0.8)


def read(obj: Object, scale: float) -> PrintPart | None:
    """With its modifiers, where it is in the world, times `scale`. None if it has no faces."""
    if obj.type not in attributes.HAVE_FACES:
        return None
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    with attributes.evaluated_mesh(evaluated) as data:
        if data is None or not len(triangles := attributes.triangles(data)):
            return None
        positions = scale * transformed(
            attributes.positions(data), np.array(evaluated.matrix_world)
        )
        colours = _colours(evaluated, data, triangles)
    if evaluated.matrix_world.is_negative:
        triangles, colours = triangles[:, ::-1], colours[:, ::-1]
    part = PrintPart(obj.name, positions, triangles, colours)
    return part if is_closed(triangles) else _welded(part)


def _welded(part: PrintPart) -> PrintPart | None:
    """Text, bevelled curves and imported meshes have seams that only look closed."""
    positions, merged = np.unique(part.positions, axis=0, return_inverse=True)
    triangles = merged.ravel()[part.triangles]
    kept = np.not_equal(triangles, np.roll(triangles, 1, axis=1)).all(axis=1)
    welded = replace(
        part, positions=positions, triangles=triangles[kept], colours=part.colours[kept]
    )
    return welded if kept.any() else None


def _colours(obj: Object, data: Any, triangles: Ints) -> Floats:
    painted = attributes.read(data, COLOUR)
    if painted is not None and painted.shape[1:] == (4,):
        if data.attributes[COLOUR].domain == "POINT":
            return painted[triangles, :3]
        if data.attributes[COLOUR].domain == "CORNER":
            corners = np.empty_like(triangles)
            data.loop_triangles.foreach_get("loops", corners.ravel())
            return painted[corners, :3]
    slots = [_base_colour(slot.material) for slot in obj.material_slots] or [DEFAULT_COLOUR]
    faces, indices = np.empty(len(triangles), np.int32), attributes.read(data, MATERIAL)
    data.loop_triangles.foreach_get("polygon_index", faces)
    used = np.zeros_like(faces) if indices is None else indices[faces]
    return np.array(slots, np.float32).take(used, axis=0, mode="clip")[:, None]


def _base_colour(material: Any) -> tuple[float, ...]:
    """That of its Principled BSDF or, where nodes vary that, the one that Solid shading shows."""
    if material is None:
        return DEFAULT_COLOUR
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED" and not node.inputs["Base Color"].is_linked:
            return tuple(node.inputs["Base Color"].default_value[:3])
    return tuple(material.diffuse_color[:3])


def measured(parts: list[PrintPart]) -> Printability:
    positions = [part.positions for part in parts]
    triangles = joined_indices(positions, [part.triangles for part in parts])
    return Printability(np.concatenate(positions), np.concatenate(triangles))


def thicknesses(measures: Printability, max_rays: int) -> Floats:
    """`Printability.thicknesses`, with Blender's BVH to cast the rays."""
    # It works in float32 with fixed tolerances, so it gets a mesh of one size at the origin.
    middle, scale = (measures.low + measures.high) / 2, 100 / (measures.size.max() or 1)
    points = np.zeros((measures.triangles.max() + 1, 3))
    points[measures.triangles] = (measures.corners - middle) * scale
    tree: Any = BVHTree.FromPolygons(
        points.tolist(), measures.triangles.tolist(), all_triangles=True
    )

    def cast(origins: Floats, directions: Floats) -> tuple[Ints, Floats]:
        hits = map(tree.ray_cast, ((origins - middle) * scale).tolist(), directions.tolist())
        found = np.array([(-1, 0) if hit[2] is None else hit[2:] for hit in hits]).reshape(-1, 2)
        return found[:, 0].astype(np.intp), found[:, 1] / scale

    return measures.thicknesses(cast, max_rays)
