import json

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.live import attributes, handwork, template_mesh


@pytest.fixture(autouse=True)
def small_meshes_too(monkeypatch):
    monkeypatch.setattr(template_mesh, "FACES", range(10_000))


def contents(obj):
    data = obj.data
    layers = {name: attributes.current_digest(data, name) for name in data.attributes.keys()}  # noqa: SIM118
    active = data.attributes.active_color_name, data.uv_layers.active.name
    return layers, active, attributes.counts(data), data.shapewright, list(data.materials)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (sw.Terrain(resolution=17, seed=1), sw.Terrain(resolution=17, seed=2, erosion=0)),
        (sw.Terrain(resolution=17, erosion=0), sw.Terrain(resolution=17, solid=True)),
        (sw.Terrain(resolution=17), sw.Sheet(columns=16, rows=16)),
        (sw.Sheet(columns=4, rows=4), sw.Sheet(columns=4, rows=4, uv="per_quad")),
    ],
)
def test_a_mesh_is_the_same_whatever_was_made_and_done_before_it(first, second):
    alone = sw.add(second)
    bpy.data.meshes.remove(bpy.data.meshes[template_mesh.NAME])
    earlier = sw.add(first)
    corners = len(earlier.data.loops)
    attributes.write(earlier.data, "UVMap", "CORNER", np.zeros((corners, 2), np.float32))
    earlier.data.attributes.new("mine", "FLOAT", "POINT")
    made = sw.add(second)
    assert contents(made) == contents(alone) and not handwork.has_any(made)
    assert not made.data.validate()
    assert not attributes.read(earlier.data, "UVMap").any()


def test_the_template_is_not_saved():
    sw.add(sw.Sheet())
    assert template_mesh.NAME in bpy.data.meshes
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    assert [each.name for each in bpy.data.meshes] == ["Sheet"]


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (5, 3), (2, 7)])
def test_blenders_grid_is_the_one_that_we_would_write(monkeypatch, columns, rows):
    sheet = sw.Sheet(columns=columns, rows=rows, offset=(9, 9, 9))
    native = sw.add(sheet)
    monkeypatch.setattr(template_mesh, "FACES", range(0))
    written = sw.add(sheet)
    for name in ("position", ".corner_vert", "UVMap"):
        assert (attributes.read(native.data, name) == attributes.read(written.data, name)).all()
    assert set(native.data.edge_keys) == set(written.data.edge_keys)
    assert json.loads(native.data.shapewright) == json.loads(written.data.shapewright)
    bpy.context.view_layer.update()
    assert np.array_equal(native.bound_box, written.bound_box)
    assert native.data.polygons[0].use_smooth and not native.data.validate()
    assert len(native.data.materials) == len(written.data.materials)
    assert len(bpy.data.scenes) == 1 and len(bpy.data.objects) == 2 and not bpy.data.node_groups
