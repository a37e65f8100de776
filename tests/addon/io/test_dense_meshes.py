"""The quick writers of large meshes, against Blender's own exporters."""

import bpy
import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

import shapewright as sw
from shapewright.addon.io import dense_meshes
from shapewright.core.io.glb import Gltf


def both_ways(objects, suffix, monkeypatch):
    sw.export(objects, f"blender{suffix}")
    monkeypatch.setattr(dense_meshes, "MIN_FACES", 100)
    sw.export(objects, f"quick{suffix}")
    return f"blender{suffix}", f"quick{suffix}"


@pytest.fixture(params=[1, 0.01])
def land(request):
    bpy.context.scene.unit_settings.scale_length = request.param
    obj = sw.add(
        sw.Terrain(resolution=33, seed=4, bake_textures=False), name="Land ½", location=(5, 6, 7)
    )
    obj.rotation_euler = (0.1, 0.2, 0.3)
    return obj


def test_ply(land, monkeypatch):
    paths = both_ways(land, ".ply", monkeypatch)
    theirs, ours = (trimesh.load(each, process=False) for each in paths)
    distances, order = KDTree(ours.vertices).query(theirs.vertices)
    assert distances.max() < 1e-3 and len(ours.faces) == len(theirs.faces)
    assert ours.area == pytest.approx(theirs.area, rel=0.01)
    assert ours.face_normals.mean(axis=0) @ theirs.face_normals.mean(axis=0) > 0
    a, b = (each.metadata["_ply_raw"]["vertex"]["data"] for each in (theirs, ours))
    assert a.dtype == b.dtype and "flow" in a.dtype.names
    for name in a.dtype.names[3:]:
        assert np.abs(a[name].astype(float) - b[name][order]).max() <= (a[name].dtype == "u1")


@pytest.mark.parametrize("has_material", [True, False])
def test_glb(land, monkeypatch, has_material):
    if not has_material:
        land.data.materials.clear()
    child = sw.add(sw.Maze(columns=2, rows=2), location=(0, 0, 90))
    child.parent = land
    paths = both_ways([land, child], ".glb", monkeypatch)
    theirs, ours = (Gltf.read(each) for each in paths)
    assert len(ours.document["accessors"]) > len(theirs.document["accessors"])
    materials = [sorted(each.document["materials"], key=str) for each in (ours, theirs)]
    assert materials[0] == materials[1]

    def layers(gltf):
        primitive, found = gltf.primitive(land.name), {}
        for name, index in [*primitive["attributes"].items(), ("corners", primitive["indices"])]:
            accessor = gltf.document["accessors"][index]
            element = {5121: "u1", 5123: "u2", 5125: "u4", 5126: "f4"}[accessor["componentType"]]
            values = np.frombuffer(gltf.views[accessor["bufferView"]], element)
            found[name] = values.reshape(accessor["count"], -1)
        corners = found.pop("corners").ravel()
        return {name: each[corners].astype(float) for name, each in found.items()}

    expected, found = layers(theirs), layers(ours)
    assert expected.keys() == found.keys()
    for name, values in expected.items():
        assert found[name] == pytest.approx(values, abs=1.01 if values.max() > 2000 else 2e-3), name
    scenes = [trimesh.load(each) for each in paths]
    for name in (land.name, child.name):
        assert scenes[1].graph[name][0] == pytest.approx(scenes[0].graph[name][0], abs=1e-3)
    assert scenes[1].bounds == pytest.approx(scenes[0].bounds, abs=1e-2)
    assert not [each for each in (*bpy.data.objects, *bpy.data.meshes) if "Proxy" in each.name]
