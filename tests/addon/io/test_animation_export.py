import bpy
import numpy as np
import pytest

import shapewright as sw
from support import scene_positions

BLOB = sw.Metaballs(balls=[(0, 0, 0, 0.5), (0, 0, 1, 0.5)], falloff="smooth", cell_size=0.1)


def counts():
    return [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.node_groups)]


@pytest.mark.parametrize("name", ["a.abc", "a.usdc"])
@pytest.mark.parametrize(("is_baked", "unit"), [(False, 1), (True, 1), (False, 0.001)])
def test_file_holds_one_mesh_that_moves(name, is_baked, unit):
    bpy.context.scene.unit_settings.scale_length, bpy.context.scene.frame_end = unit, 3
    obj = sw.add(BLOB)
    obj.children[1].driver_add("location", 2).driver.expression = f"frame / {unit}"
    bpy.context.view_layer.update()
    if is_baked:
        bpy.ops.shapewright.bake_handles()
    if name == "a.usdc" and unit != 1:
        with pytest.raises(sw.ShapewrightError, match="Unit Scale"):
            sw.export(obj, name)
        return
    before = counts()
    sw.export(obj, name)
    assert (counts(), bpy.context.scene.frame_current, obj.name) == (before, 1, "Metaballs")

    sw.unregister()
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.wm.alembic_import if name == "a.abc" else bpy.ops.wm.usd_import)(filepath=name)
    (read,) = (each for each in bpy.data.objects if each.type == "MESH")
    for frame in (1, 2, 3):
        bpy.context.scene.frame_set(frame)
        shown = read.evaluated_get(bpy.context.evaluated_depsgraph_get())
        heights = scene_positions(shown) @ np.array(shown.matrix_world)[2, :3]
        assert heights.max() == pytest.approx(frame + 0.5, abs=0.01)
