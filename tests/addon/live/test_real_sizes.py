"""A length means the same in any scene, recipe and export."""

import json

import bpy
import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.addon.kinds.water import handlers
from shapewright.addon.live import companions, stored
from support import ramp, welded, write_raster

VASE = sw.Lathe.preset("vase", rings=12, segments=8)


@pytest.fixture(params=[("METRIC", 1), ("METRIC", 0.001), ("IMPERIAL", 0.0254)], ids=str)
def unit(request):
    units = bpy.context.scene.unit_settings
    units.system, units.scale_length = request.param
    return request.param[1]


def test_a_vase_is_240_mm_everywhere(unit, tmp_path):
    obj = sw.add(VASE)
    bpy.context.view_layer.update()
    assert obj.dimensions.z * unit == pytest.approx(0.24)
    assert obj.shapewright.lathe.length * unit == pytest.approx(0.24)
    assert sw.settings(obj).length == pytest.approx(0.24)
    for name in ("a.stl", "a.glb", "a.gltf", "a.obj", "a.ply", "a.fbx", "a.json", "a.toml"):
        sw.export(obj, name)
    for name in ("a.glb", "a.gltf", "a.obj", "a.ply"):
        assert trimesh.load(name).extents.max() == pytest.approx(0.24, 1e-4), name
    report = json.loads((tmp_path / "a.json").read_text())
    assert (report["settings"]["length"], "scale" in report) == (pytest.approx(0.24), False)

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath="a.fbx")
    assert max(bpy.context.selected_objects[0].dimensions) == pytest.approx(0.24, 1e-4)
    assert main(["run", "a.toml", "-o", "b.stl"]) == 0
    for name in ("a.stl", "b.stl"):
        assert welded((tmp_path / name).read_bytes()).extents[2] == pytest.approx(240, 1e-5)


def test_panel_presets_operators_and_notes_are_true_to_the_scene(unit):
    bpy.ops.shapewright.add_maze(columns=2, rows=2, cell_size=0.5 / unit)
    obj = bpy.context.object
    assert sw.settings(obj).cell_size == pytest.approx(0.5)
    bpy.ops.shapewright.apply_preset(preset="print")
    bpy.context.view_layer.update()
    assert obj.dimensions.x * unit == pytest.approx(0.1216)
    obj.shapewright.maze.cell_size = 0.01 / unit
    assert sw.settings(obj).cell_size == pytest.approx(0.01)
    assert "over 400 × 400 m" in sw.export(sw.add(sw.Terrain(size=400, resolution=9)), "a.r16")
    tube = sw.add(sw.Bezier(points=[(0, 0, 0), (2, 0, 0)]))
    assert tube.children[1].location.x * unit == pytest.approx(2)


@given(
    st.floats(0.01, 1000),
    st.sampled_from([("mm", 1e-3), (" cm", 0.01), ("KM", 1e3), ("in", 0.0254), (" feet", 0.3048)]),
)
def test_lengths_take_units(number, unit):
    assert sw.Lathe(length=f"{number}{unit[0]}").length == pytest.approx(number * unit[1], 1e-6)


def test_units_in_flags_rows_and_recipes(tmp_path):
    assert sw.Bezier(points=[("1 cm", 0, 0), (0, "2in", 0)]).points[1][1] == pytest.approx(0.0508)
    assert main(["sheet", "--u", "30", "cm", "0", "0", "--v", "0,2mm,0", "-o", "a.json"]) == 0
    assert json.loads((tmp_path / "a.json").read_text())["area"] == pytest.approx(0.0006)
    (tmp_path / "a.toml").write_text("print_size = '3in'\n[[lathe]]\nlength = '8 cm'")
    assert main(["run", "a.toml", "-o", "a.stl"]) == 0
    assert welded((tmp_path / "a.stl").read_bytes()).extents.max() == pytest.approx(76.2)
    for bad in ({"length": "8 kg"}, {"twist": "8mm"}, {"length": "1,5 mm"}):
        with pytest.raises(sw.ShapewrightError):
            sw.Lathe(**bad)


def test_a_source_has_its_true_size_whatever_preset_was_there(tmp_path):
    source, island = (
        write_raster(tmp_path / "a.tif", ramp()),
        sw.Terrain.preset("canyon", resolution=32),
    )
    by_panel, by_python = sw.add(island), sw.add(island)
    by_panel.shapewright.terrain.source = source
    sw.update(by_python, source=source)
    by_preset = [sw.Terrain.preset(name, source=source, blocks=False) for name in island.presets]
    for settings in (sw.settings(by_panel), sw.settings(by_python), *by_preset):
        np.testing.assert_array_equal(settings.heights(), ramp()[::-1])
    assert np.ptp(sw.Terrain.preset("island", source=source, height=9).heights()) == pytest.approx(
        9
    )


@pytest.mark.parametrize("name", ["a.exr", "a.png", "a.unreal.png", "a.godot.exr", "a.asc"])
def test_our_heightmaps_read_back_at_their_size(name):
    land = sw.Terrain(size=4000, resolution=127, height=1, erosion=0, falloff="island")
    sw.export(sw.add(land), name)
    np.testing.assert_allclose(
        sw.Terrain(source=name).mesh().positions, land.mesh().positions, atol=1e-3
    )


def test_a_mirrored_object_exports_mirrored_and_outward():
    land = sw.Terrain(resolution=9, solid=True)
    obj = sw.add(land)
    obj.scale.x = -1
    for name in ("a.ply", "a.stl", "a.obj", "a.glb"):
        sw.export(obj, name)
        assert trimesh.load(name, force="mesh").volume > 0, name
    sw.export(obj, "a.png")
    steps = np.array(Image.open("a.png"))[::-1, ::-1] / 65535
    np.testing.assert_allclose(
        steps * np.ptp(land.heights()) + land.heights().min(), land.heights(), atol=0.01
    )


def test_the_disc_turns_with_the_lamp():
    sky = sw.add(sw.Sky())
    bpy.ops.object.empty_add(rotation=(0, 0, 1))
    sky.parent, sky.rotation_euler.z = bpy.context.object, 0.25
    bpy.context.scene.frame_set(2)
    world = bpy.context.scene.world.evaluated_get(bpy.context.evaluated_depsgraph_get())
    node = next(each for each in world.node_tree.nodes if each.type == "GROUP")
    assert node.inputs["Rotation"].default_value[2] == pytest.approx(1.25)
    assert companions.find(sky, "Sun").matrix_world != companions.find(sky, "Sun").matrix_basis


@pytest.mark.parametrize(
    ("path", "length", "ratio"),
    [
        ("M 100,200 L 120,200 C 150,170 140,130 112,110 L 118,80 L 100,80 Z", 0.12, 0.32),
        ("M 0,200 L 30,200 C 60,195 80,170 80,160 L 0,160 Z", 0.04, 2),
        ("M 100,200 L 70,200 L 60,100 L 100,100 Z", 0.1, 0.4),
        ("M 80,200 L 120,200 L 130,100 L 70,100 Z", 0.1, 0.3),
    ],
)
def test_a_drawing_is_spun_about_its_own_axis_at_its_own_size(path, length, ratio, tmp_path):
    page = 'xmlns="http://www.w3.org/2000/svg" width="210mm" height="297mm" viewBox="0 0 210 297"'
    (tmp_path / "a.svg").write_text(f'<svg {page}><path id="profile" d="{path}"/></svg>')
    bpy.ops.import_curve.svg(filepath=str(tmp_path / "a.svg"))
    obj = sw.add(VASE)
    bpy.ops.shapewright.template_from_curve(curve="profile")
    lathe = sw.settings(obj)
    assert (lathe.length, lathe.radius / lathe.length) == pytest.approx((length, ratio), 0.02)


def test_land_with_no_coast_never_floats_over_a_sea():
    land, sea = sw.add(sw.Terrain.preset("island", resolution=17)), sw.add(sw.Water(resolution=5))
    for preset, is_shown in (("alps", False), ("coast", True)):
        sw.update(land, **sw.Terrain.preset(preset, resolution=17).values())
        handlers.refresh(bpy.context.scene)
        assert sea.hide_render != is_shown
        assert sea.location.z == pytest.approx(max(sw.settings(land).heights().min(), 0))


def test_cover_keeps_its_proportions_at_any_resolution():
    shares = []
    for resolution in ("257", "513", "1025"):
        assert (
            main(["terrain", "--preset", "alps", "--resolution", resolution, "-o", "a.splat.png"])
            == 0
        )
        shares.append(np.array(Image.open("a.splat.png")).mean(axis=(0, 1)) / 255)
    for each in shares:
        np.testing.assert_allclose(each, shares[1], rtol=0.2, atol=1e-3)


def test_applied_scale_does_not_shrink_the_next_build(unit):
    obj = sw.add(VASE)
    bpy.ops.object.transform_apply()
    sw.update(obj, twist=10, keep_copy=True)
    bpy.context.view_layer.update()
    for each in bpy.data.objects:
        assert each.dimensions.z * unit == pytest.approx(0.24)


@pytest.mark.parametrize("route", ["preset", "panel source", "python source"])
def test_true_sizes_reach_an_object_from_before_a_change_of_unit(route, tmp_path):
    obj = sw.add(sw.Terrain(resolution=9))
    bpy.ops.object.empty_add(location=(5, 0, 0))
    child = bpy.context.object
    child.parent, bpy.context.view_layer.objects.active = obj, obj
    bpy.context.scene.unit_settings.scale_length = 0.001
    source, expected = write_raster(tmp_path / "a.tif", ramp()), 31 * 30
    if route == "preset":
        bpy.ops.shapewright.apply_preset(preset="island")
        expected = np.ptp(sw.Terrain.preset("island").mesh().positions[:, 0])
    elif route == "panel source":
        obj.shapewright.terrain.source = source
    else:
        sw.update(obj, source=source)
    bpy.context.view_layer.update()
    assert obj.dimensions.x / 1000 == pytest.approx(expected, 1e-3)
    assert child.matrix_world.translation.x == pytest.approx(5, 1e-5)
    assert not stored.is_stale(obj)
