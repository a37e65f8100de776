"""Boolean unions, by manifold3d."""

from collections.abc import Sequence

import numpy as np
from manifold3d import Manifold, Mesh64, OpType

from ..core.arrays import Floats, Ints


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
    return np.array(mesh.vert_properties)[:, :3], np.array(mesh.tri_verts, np.int32), origins
