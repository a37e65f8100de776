"""What a curve or a mesh in the scene gives a guide: polylines, outlines or faces."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np

from ....core.arrays import Floats, Ints
from ....core.errors import ShapewrightError
from ....core.geometry.vectors import transformed
from ...bpy_types import Object
from ...live import attributes
from ...live.adapter import capability
from ...live.links import ProvidesCurve
from ...live.live_object import LiveObject
from . import stamp_geometry

CURVE_POINTS = 129  # along one of Shapewright's own curves
MAX_LINES, MAX_VERTICES = 200, 300_000
DECIMALS = 5  # so that moving a guide together with its terrain changes nothing


def read(source: Object, terrain: Object, kind: str, mode: str, graph: Any) -> list[dict[str, Any]]:
    """Tables of `points`, and more for a stamp, in the terrain's space: one for each line."""
    if source.type not in attributes.HAVE_FACES:
        raise ShapewrightError(f"{source.name} cannot be a guide: it is not a curve or a mesh.")
    evaluated = source.evaluated_get(graph)
    into = terrain.evaluated_get(graph).matrix_world.inverted_safe()
    matrix = np.array(into @ evaluated.matrix_world)

    def placed(points: Floats) -> Floats:
        return transformed(points.astype(float), matrix).round(DECIMALS)

    if kind != "stamp" and (curve := capability(source, ProvidesCurve)):
        return [{"points": placed(curve.points_along(LiveObject.of(source), CURVE_POINTS))}]
    with ExitStack() as cleanup:
        data = cleanup.enter_context(attributes.evaluated_mesh(evaluated))
        if kind != "stamp" and source.type == "CURVE" and (data is None or len(data.polygons)):
            data = cleanup.enter_context(attributes.centre_line(source))
        if data is None or not len(data.vertices):
            raise ShapewrightError(f"{source.name} cannot be a guide: it is empty.")
        if kind == "stamp":
            shape = stamp_geometry.read(source, data, matrix, mode)
            return [shape | {"points": shape["points"].round(DECIMALS)}]
        if len(data.vertices) > MAX_VERTICES:
            raise ShapewrightError(
                f"{source.name} has {len(data.vertices):,} vertices; a {kind}'s limit is "
                f"{MAX_VERTICES:,}. Give it a Decimate modifier."
            )
        points = placed(attributes.positions(data))
        if len(data.polygons) and kind != "pad":
            raise ShapewrightError(
                f"{source.name} has faces. A {kind} follows a curve, or a mesh of edges alone."
            )
        edges = (
            _outline(data, points) if len(data.polygons) else attributes.read(data, ".edge_verts")
        )
    lines = [[0]] if edges is None or not len(edges) else list(_chains(edges))
    if len(lines) > MAX_LINES:
        raise ShapewrightError(f"{source.name} has {len(lines):,} lines; the limit is {MAX_LINES}.")
    return [{"points": points[line]} for line in lines]


def _outline(data: Any, points: Floats) -> Ints:
    """The edges round a sheet, or round the faces of a solid that look up."""
    triangles = attributes.triangles(data)
    first, second, third = points[triangles.T]
    normals = np.cross(second - first, third - first)
    upness = normals[:, 2] / np.maximum(np.linalg.norm(normals, axis=1), 1e-30)
    facing = triangles[upness > 0.5] if (upness > 0.5).any() else triangles
    edges = np.sort(facing[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    edges, uses = np.unique(edges, axis=0, return_counts=True)
    return edges[uses == 1]


def _chains(edges: Ints) -> Iterator[list[int]]:
    """The edges as runs of vertices. A loop ends where it starts."""
    unwalked: dict[int, list[int]] = {}
    for first, second in edges.tolist():
        unwalked.setdefault(first, []).append(second)
        unwalked.setdefault(second, []).append(first)
    for start in sorted(unwalked, key=lambda vertex: (len(unwalked[vertex]) == 2, vertex)):
        while unwalked[start]:
            chain = [start]
            while onward := unwalked[chain[-1]]:
                following = onward.pop(0)
                unwalked[following].remove(chain[-1])
                chain.append(following)
            yield chain
