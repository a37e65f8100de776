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
