"""A curve in the scene, as the outline of a template."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.errors import ShapewrightError
from ....core.lathe.polylines import envelope
from ....core.mesh import Floats
from ...scene import attributes, stored

POINTS = 513
FLAT = 0.05  # a curve lies on the ground if its height is under this share of its size


def outline_of(curve: Any, lathe: Any = None) -> Floats:
    """(height, radius) rows, 1 high in all: about the lathe's axis, or else the curve's origin."""
    matrix = curve.matrix_world
    matrix = np.array(lathe.matrix_world.inverted_safe() @ matrix if lathe else matrix)
    ends = _pieces(curve) @ matrix[:3, :3].T + (matrix[:3, 3] if lathe else 0)
    extents = np.ptp(ends, axis=(0, 1)) if len(ends) else np.zeros(3)
    axis = 2 if lathe or extents[2] > FLAT * extents.max() else int(extents.argmax())
    heights, radii = ends[..., axis], np.linalg.norm(np.delete(ends, axis, axis=2), axis=2)
    if extents[axis] <= 1e-4 * extents.max():
        raise ShapewrightError(f"{curve.name} has no length along the axis.")
    if radii.max() <= 1e-4 * extents[axis]:
        raise ShapewrightError(f"{curve.name} lies on the axis. Move its points out to one side.")
    pieces = np.stack([heights, radii], axis=2) / extents[axis]
    widest = envelope(pieces[:, 0], pieces[:, 1], POINTS)
    return np.column_stack([np.linspace(0, 1, POINTS), widest])


def _pieces(curve: Any) -> Floats:
    """(pieces, 2, 3): the ends of short straight pieces, with no bevel, fill or tube."""
    if stored.is_live(curve):
        bezier: Any = stored.read(curve)
        points = bezier.at(np.linspace(0, 1, 4 * POINTS))
        return np.stack([points[:-1], points[1:]], axis=1)
    with ExitStack() as undo:
        data = curve.data.copy()
        bare = bpy.data.objects.new("Outline", data)
        undo.callback(bpy.data.batch_remove, [bare, data])
        data.dimensions, data.bevel_object = "3D", None
        data.bevel_depth = data.extrude = data.offset = 0
        data.resolution_u = 64
        line = bare.to_mesh()
        undo.callback(bare.to_mesh_clear)
        points, edges = (attributes.read(line, name) for name in ("position", ".edge_verts"))
    return np.empty((0, 2, 3)) if points is None or edges is None else points[edges]
