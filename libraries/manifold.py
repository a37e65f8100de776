"""Booleans and offsets, by manifold3d."""

from collections.abc import Sequence

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold, Mesh64, OpType, triangulate

from ..core.arrays import Floats, Ints
from ..core.libraries import Shell


def union(
    hulls: Sequence[Floats], solids: Sequence[tuple[Floats, Ints]], tolerance: float
) -> tuple[Floats, Ints, Ints]:
    parts = [Manifold.hull_points(np.ascontiguousarray(each, np.float64)) for each in hulls]
    parts += [
        Manifold(
            Mesh64(np.array(points, np.float64, order="C"), np.array(faces, np.uint64, order="C"))
        )
        for points, faces in solids
    ]
    parts = [each.as_original() for each in parts]
    joined = Manifold.batch_boolean(parts, OpType.Add).simplify(tolerance)
    mesh = joined.to_mesh64()
    numbers = {each.original_id(): number for number, each in enumerate(parts)}
    runs = [numbers[each] for each in mesh.run_original_id]
    origins = np.repeat(runs, np.diff(np.array(mesh.run_index, np.int64)) // 3)
    return *_arrays(mesh), origins


def combine(added: Sequence[Shell], removed: Sequence[Shell]) -> tuple[Floats, Ints, Ints]:
    parts, done = [], 0
    for points, faces in (*added, *removed):
        numbers = np.arange(done, done := done + len(faces), dtype=np.uint64)
        arrays = np.array(points, np.float64, order="C"), np.array(faces, np.uint64, order="C")
        parts.append(Manifold(Mesh64(*arrays, face_id=numbers)))
    whole = Manifold.batch_boolean(parts[: len(added)], OpType.Add)
    mesh = Manifold.batch_boolean([whole, *parts[len(added) :]], OpType.Subtract).to_mesh64()
    return *_arrays(mesh), np.array(mesh.face_id, np.int64)


def _arrays(mesh: Mesh64) -> Shell:
    return np.array(mesh.vert_properties)[:, :3], np.array(mesh.tri_verts, np.int32)


def _section(contours: Sequence[Floats]) -> CrossSection:
    return CrossSection([np.array(each, np.float64, order="C") for each in contours])


def offset(contours: Sequence[Floats], distance: float, tolerance: float) -> list[Floats]:
    section = _section(contours)
    if distance:
        section = section.offset(distance, JoinType.Miter, 3.0)
    return [np.array(each) for each in section.simplify(tolerance).to_polygons()]


def extrude(contours: Sequence[Floats], bottom: float, top: float) -> Shell:
    solid = _section(contours).simplify(1e-6).extrude(top - bottom)
    return _arrays(solid.translate((0, 0, bottom)).to_mesh64())


def triangles_in(outline: Floats) -> Ints:
    return np.array(triangulate([np.array(outline, np.float64, order="C")]), np.int32)
