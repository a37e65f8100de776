"""A mesh in the scene, as the surface of a maze."""

from typing import Any

import numpy as np

from ....core.errors import ShapewrightError
from ....core.kinds.maze.surface import MAX_FACES
from ...bpy_types import Object
from ...live import attributes


def surface_of(source: Object, graph: Any, unit: float) -> dict[str, Any]:
    """With its modifiers and scale, so that walls are equally thick in every direction."""
    evaluated = source.evaluated_get(graph)
    matrix = evaluated.matrix_world
    stretch = matrix.decompose()[1].to_matrix().transposed() @ matrix.to_3x3()
    with attributes.evaluated_mesh(evaluated) as data:
        if not 0 < len(data.polygons) <= MAX_FACES:
            raise ShapewrightError(
                f"{source.name} has {len(data.polygons):,} faces; a maze takes 1 to {MAX_FACES:,}."
            )
        # Rounded, so that merely turning the source changes nothing.
        exact = np.array(stretch) * unit
        scale = np.abs(exact).max() or 1
        rounded = np.round(exact / scale, 5) * float(f"{scale:.6g}") + 0.0
        points = attributes.positions(data) @ rounded.T
        faces = [face.vertices[:][:: -1 if stretch.is_negative else 1] for face in data.polygons]
    return {"points": points, "faces": tuple(faces)}
