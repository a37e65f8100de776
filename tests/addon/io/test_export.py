import json
import os
from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh

import shapewright as sw
from support import assert_closed, scene_positions, welded


@pytest.mark.parametrize("suffix", [".glb", ".gltf", ".obj", ".ply", ".stl", ".STL", ".GLB"])
def test_another_reader_sees_only_that_object(suffix):
    obj = sw.add(sw.Maze(columns=3, rows=2))
    other = sw.add(sw.Sheet(), location=(50, 0, 0))
    obj.hide_set(True)
    obj.hide_viewport = True
    sw.export(obj, "out/maze" + suffix)
    surface = trimesh.load_scene("out/maze" + suffix).to_mesh()
    scale = 1000 if suffix.lower() == ".stl" else 1
    assert sorted(surface.extents / scale) == pytest.approx([0.75, 2.2, 3.2])
    assert obj.hide_viewport
    assert list(bpy.context.view_layer.objects.selected) == [other]
    assert len(bpy.data.scenes) == 1
    assert not [name for name in os.listdir("out") if name.startswith(".")]


def test_fbx_and_blend_come_back():
    obj = sw.add(sw.Lathe(rings=4, segments=5))
    positions = scene_positions(obj)
    sw.export(obj, "a.fbx")
    sw.export(obj, "a.blend")
    assert bpy.data.filepath == ""
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    assert sw.settings(bpy.data.objects["Lathe"]) == sw.Lathe(rings=4, segments=5)
    bpy.ops.import_scene.fbx(filepath="a.fbx")
    np.testing.assert_allclose(scene_positions(bpy.context.selected_objects[0]), positions)
    assert sorted(os.listdir()) == ["a.blend", "a.fbx"]


@pytest.mark.parametrize("settings", [sw.Maze(), sw.Lathe(), sw.Bezier(), sw.Metaballs()])
def test_stl_is_watertight_at_its_print_size(settings):
    obj = sw.add(settings)
    obj.scale, obj.rotation_euler = (1, 2, 3), (0.3, 0, 0)
    sw.export(obj, "a.stl", print_size=150)
    surface = welded(Path("a.stl").read_bytes())
    assert_closed(surface)
    assert surface.extents.max() == pytest.approx(150, rel=1e-5)


def test_gltf_keeps_colours():
    sw.export(sw.add(sw.Terrain(bake_textures=False, resolution=9)), "land.gltf")
    (primitive,) = json.loads(Path("land.gltf").read_text())["meshes"][0]["primitives"]
    assert {"COLOR_0", "TEXCOORD_0", "NORMAL"} <= set(primitive["attributes"])
    sw.export(sw.add(sw.Lathe()), "wood.gltf")
    (material,) = json.loads(Path("wood.gltf").read_text())["materials"]
    red, green, blue, _ = material["pbrMetallicRoughness"]["baseColorFactor"]
    assert red > green > blue


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("old.stl", {}, "no surface"),
        ("new/a.stl", {}, "no surface"),
        ("old.stl", {"print_size": -1}, "print_size"),
        ("a.glb", {"print_size": 10}, "applies to .stl"),
        ("old.stl/a.stl", {}, "Cannot write"),
        ("a" * 300 + ".stl", {}, "too long"),
        ("a.slt", {}, "Did you mean '.stl'"),
        ("a", {}, "suffix"),
        (None, {}, "path"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_failed_export_leaves_everything(path, options, message):
    Path("old.stl").write_text("old")
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.export(sw.add(sw.Metaballs(balls=[])), path, **options)
    assert os.listdir() == ["old.stl"]
    assert Path("old.stl").read_text() == "old"
    assert len(bpy.data.scenes) == 1


@pytest.mark.parametrize("settings", [sw.Water(resolution=3), sw.Fractal()], ids=["sea", "marched"])
def test_blenders_own_gltf_export_gets_past_formula_materials(settings):
    sw.add(settings)
    bpy.ops.export_scene.gltf(filepath="a.gltf", export_format="GLTF_SEPARATE")
    (material,) = json.loads(Path("a.gltf").read_text())["materials"]
    assert "baseColorFactor" in material["pbrMetallicRoughness"]
