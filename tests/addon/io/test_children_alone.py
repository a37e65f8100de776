import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.live.attributes import world_points

IMPORTERS = {
    ".glb": lambda path: bpy.ops.import_scene.gltf(filepath=path),
    ".fbx": lambda path: bpy.ops.import_scene.fbx(filepath=path),
    ".obj": lambda path: bpy.ops.wm.obj_import(filepath=path),
    ".abc": lambda path: bpy.ops.wm.alembic_import(filepath=path, as_background_job=False),
    ".usdc": lambda path: bpy.ops.wm.usd_import(filepath=path),
}


def bounds(objects):
    points = np.concatenate(list(world_points(objects)))
    return np.array([points.min(axis=0), points.max(axis=0)])


@pytest.mark.parametrize("suffix", IMPORTERS)
def test_a_child_is_written_where_it_stands_without_its_parents(suffix, tmp_path):
    root, parent = (sw.add(sw.Sheet(), location=(10, 0, 3)) for _ in range(2))
    child = sw.add(sw.Sheet(), location=(0, 5, 0))
    child.parent, parent.parent, root.rotation_euler.z, root.scale = parent, root, 1, (2, 2, 2)
    path, expected = str(tmp_path / f"child{suffix}"), bounds([child])
    sw.export(child, path)
    assert root.visible_get()
    bpy.data.batch_remove(list(bpy.data.objects))
    IMPORTERS[suffix](path)
    assert bounds(list(bpy.data.objects)) == pytest.approx(expected, abs=1e-3)
