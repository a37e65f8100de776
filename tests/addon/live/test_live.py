import shutil

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.live import attributes, editing, jobs, stored
from shapewright.core.geometry.mesh import Attribute
from shapewright.core.kinds.registry import KINDS
from support import assert_matches_settings, esri_text, scene_positions

PRESETS = [(kind, name) for kind in KINDS.values() for name in kind.presets]


def small_terrain(**values):
    return sw.Terrain(**{"resolution": 17} | values)


def reopen(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))


@pytest.fixture
def sourced(tmp_path):
    """A saved file whose terrain reads data/land.asc beside it."""
    (tmp_path / "project/data").mkdir(parents=True)
    (tmp_path / "project/data/land.asc").write_text(esri_text([[1, 2], [3, 4]]))
    sw.add(sw.Terrain(source="project/data/land.asc"))
    reopen(tmp_path / "project/land.blend")
    return tmp_path / "project"


@pytest.mark.parametrize(("kind", "preset"), PRESETS)
def test_python_and_operator_give_the_cores_mesh(kind, preset):
    coarser = {"resolution": 32} if preset in ("printed_bulb", "printed_box") else {}
    coarser |= {"resolution": 129} if "biome" in kind.presets[preset] else {}
    settings = kind.preset(preset, **coarser)
    added = sw.add(settings)
    assert getattr(bpy.ops.shapewright, f"add_{kind.kind}")(preset=preset, **coarser) == {
        "FINISHED"
    }
    positions = settings.mesh().positions
    for obj in (added, bpy.context.view_layer.objects.active):
        assert sw.settings(obj) == settings
        np.testing.assert_array_equal(scene_positions(obj), positions)
    assert not added.data.validate()
    assert all(stored.group(added).is_property_set(name) for name in kind.declared)


@pytest.mark.parametrize("kind", KINDS.values())
def test_each_kind_reopens_and_survives_edit_mode(kind, tmp_path):
    name = sw.add(kind()).name
    reopen(tmp_path / "a.blend")
    obj = bpy.data.objects[name]
    assert sw.settings(obj) == kind()
    for _ in range(2):
        bpy.ops.object.editmode_toggle()
    last = kind.preset(list(kind.presets)[-1])
    sw.update(obj, **last.values())
    assert sw.settings(obj) == last
    assert_matches_settings(obj)


def test_operator_arguments():
    bpy.context.scene.cursor.location = (1, 2, 3)
    bpy.ops.shapewright.add_terrain(seed=7, resolution=9)
    assert sw.settings(bpy.context.object) == sw.Terrain(seed=7, resolution=9)
    assert tuple(bpy.context.object.location) == (1, 2, 3)
    bpy.ops.shapewright.add_bezier(points="0,0,0; 1,2,3", preset="arch")
    expected = sw.Bezier.preset("arch", points=[(0, 0, 0), (1, 2, 3)])
    assert sw.settings(bpy.context.object) == expected


@pytest.mark.parametrize(
    "values",
    [{"resolution": 0}, {"size": float("nan")}, {"resolution": 10**6}, {"source": "x.asc"}],
)
def test_bad_input_changes_nothing_through_any_interface(values):
    (name,) = values
    message = "x.asc" if name == "source" else name
    obj = sw.add(small_terrain())
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.shapewright.add_terrain(**values)
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.update(obj, **values)
    setattr(obj.shapewright.terrain, name, values[name])
    assert message in obj.shapewright.problem
    assert sw.settings(obj) == small_terrain()
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == (1, 1)
    assert_matches_settings(obj)


def test_edit_mode_and_wrong_objects_are_refused():
    with pytest.raises(RuntimeError, match="Select a live"):
        bpy.ops.shapewright.detach()
    obj = sw.add(sw.Sheet())
    bpy.ops.object.mode_set(mode="EDIT")
    for action in (
        lambda: sw.add(sw.Sheet()),
        lambda: sw.update(obj, rows=2),
        lambda: sw.export(obj, "a.stl"),
    ):
        with pytest.raises(sw.ShapewrightError, match="Edit Mode"):
            action()
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.objects.remove(obj)
    for wrong in (None, obj, bpy.data.objects.new("Empty", None)):
        with pytest.raises(sw.ShapewrightError):
            sw.update(wrong, rows=2)


def test_panel_edits_rebuild():
    obj = sw.add(sw.Terrain())
    assert obj.shapewright.terrain.height == 220
    obj.shapewright.terrain.resolution = 9
    assert len(obj.data.vertices) == 81
    tube = sw.add(sw.Bezier())
    tube.shapewright.bezier.points = "0,0,0; 1,2,3"
    assert sw.settings(tube).points == ((0, 0, 0), (1, 2, 3))
    assert_matches_settings(tube)
    bpy.ops.shapewright.apply_preset(preset="arch")
    assert sw.settings(tube) == sw.Bezier.preset("arch")
    assert_matches_settings(tube)


def test_same_topology_keeps_the_users_work():
    obj = sw.add(small_terrain())
    obj.data.materials[0] = own = bpy.data.materials.new("Own")
    obj.modifiers.new("Smooth", "SMOOTH")
    obj.vertex_groups.new(name="Trees").add([3], 0.5, "REPLACE")
    obj.data.uv_layers.new(name="Lightmap")
    obj.data.uv_layers["UVMap"].uv[0].vector = (9, 9)
    obj.data.attributes["Colour"].data[0].color = (1, 0, 1, 1)
    sw.update(obj, seed=2)
    assert_matches_settings(obj)
    assert (list(obj.data.materials), len(obj.modifiers)) == ([own], 1)
    assert obj.vertex_groups["Trees"].weight(3) == 0.5
    assert tuple(obj.data.uv_layers["UVMap"].uv[0].vector) == (9, 9)
    assert tuple(obj.data.attributes["Colour"].data[0].color) == (1, 0, 1, 1)
    assert "Lightmap" in obj.data.uv_layers
    with pytest.raises(sw.HandWorkError, match="painting"):
        sw.update(obj, sea_level=3)


HAND_WORK = {
    "moved vertex": lambda obj: setattr(obj.data.vertices[3], "co", (1, 2, 3)),
    "shape key": lambda obj: obj.shape_key_add(),
    "vertex group": lambda obj: obj.vertex_groups.new(),
    "uv map": lambda obj: obj.data.uv_layers.new(),
    "edited uvs": lambda obj: setattr(obj.data.uv_layers[0].uv[0], "vector", (5, 5)),
    "paint": lambda obj: obj.data.color_attributes.new("Paint", "BYTE_COLOR", "CORNER"),
    "seam": lambda obj: setattr(obj.data.edges[0], "use_seam", True),
    "face material": lambda obj: setattr(obj.data.polygons[0], "material_index", 1),
    "one flat face": lambda obj: setattr(obj.data.polygons[0], "use_smooth", False),
    "flipped faces": lambda obj: obj.data.flip_normals(),
    "normals": lambda obj: obj.data.normals_split_custom_set_from_vertices([(0.6, 0, 0.8)] * 289),
}


@pytest.mark.parametrize("work", HAND_WORK)
def test_hand_work_stops_a_rebuild_until_a_copy_is_kept(work):
    obj = sw.add(sw.Sheet())
    HAND_WORK[work](obj)
    before = scene_positions(obj)
    with pytest.raises(sw.HandWorkError):
        sw.update(obj, rows=2)
    assert sw.settings(obj) == sw.Sheet()

    obj.shapewright.sheet.rows = 2
    assert "would destroy" in obj.shapewright.problem
    np.testing.assert_array_equal(scene_positions(obj), before)
    bpy.ops.shapewright.rebuild(keep_copy=True)
    copy = bpy.data.objects["Sheet (hand work)"]
    np.testing.assert_array_equal(scene_positions(copy), before)
    assert not stored.is_live(copy)
    sw.update(obj, rows=3)
    assert_matches_settings(obj)


def test_revert_detach_and_shading():
    obj = sw.add(sw.Sheet())
    obj.data.shade_flat()
    sw.update(obj, rows=3)
    assert not any(face.use_smooth for face in obj.data.polygons)
    HAND_WORK["moved vertex"](obj)
    obj.shapewright.sheet.rows = 2
    bpy.ops.shapewright.revert()
    assert (sw.settings(obj).rows, obj.shapewright.problem) == (3, "")
    bpy.ops.shapewright.detach()
    with pytest.raises(sw.ShapewrightError, match="not a live"):
        sw.settings(obj)
    assert tuple(obj.data.vertices[3].co) == (1, 2, 3)


def test_colour_edits_read_the_mesh(sourced):
    fresh = sw.add(small_terrain())
    sw.update(fresh, sea_level=40)
    expected = small_terrain(sea_level=40).mesh().layers["Colour"].values()
    np.testing.assert_array_equal(attributes.read(fresh.data, "Colour"), expected)

    shutil.rmtree(sourced / "data")
    obj = bpy.context.view_layer.objects.active = bpy.data.objects["Terrain"]
    obj.data.vertices[0].co.z = -50
    sw.update(obj, sea_level=-10)
    assert attributes.read(obj.data, "Colour")[0, :3].argmax() == 2
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")
    sw.update(obj, sea_level=100)
    assert attributes.read(obj.data, "Colour")[:, :3].argmax(axis=1).tolist() == [2] * 9


def test_material_setting_swaps_only_our_material():
    one, other = sw.add(sw.Lathe()), sw.add(sw.Lathe())
    HAND_WORK["moved vertex"](one)
    sw.update(one, material="metal")
    assert (one.data.materials[0].metallic, other.data.materials[0].metallic) == (1, 0)
    one.data.materials[0] = own = bpy.data.materials.new("Own")
    sw.update(one, material="ice")
    assert one.data.materials[0] == own


@pytest.mark.parametrize("linked", [False, True])
def test_duplicates(linked):
    original = sw.add(sw.Sheet())
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.view_layer.objects.active
    copy.name = "Renamed"
    sw.update(copy, rows=2)
    assert sw.settings(original).rows == (2 if linked else 16)
    assert_matches_settings(original)
    assert_matches_settings(copy)


def test_paths_follow_a_moved_project_and_save_as(sourced, tmp_path):
    assert bpy.data.objects[0].shapewright.terrain.source == "//data/land.asc"
    moved = sourced.rename(tmp_path / "moved")
    bpy.ops.wm.open_mainfile(filepath=str(moved / "land.blend"))
    expected = str(moved / "data/land.asc")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "copy.blend"), copy=True)
    assert bpy.data.objects[0].shapewright.terrain.source == "//data/land.asc"
    reopen(tmp_path / "elsewhere.blend")
    for name in ("elsewhere.blend", "copy.blend"):
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / name))
        assert sw.settings(bpy.data.objects[0]).source == expected
        assert not stored.is_stale(bpy.data.objects[0])


@pytest.mark.parametrize("link", [False, True])
def test_append_and_link(sourced, tmp_path, link):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.append(directory=f"{sourced}/land.blend/Object/", filename="Terrain", link=link)
    obj = bpy.data.objects["Terrain"]
    assert sw.settings(obj).source == str(sourced / "data/land.asc")
    if link:
        with pytest.raises(sw.ShapewrightError, match="linked"):
            sw.update(obj, resolution=5)
    else:
        obj.shapewright.terrain.resolution = 5
        assert len(obj.data.vertices) == 25


def test_opening_rebuilds_nothing_and_needs_no_extension(sourced):
    (sourced / "data/land.asc").write_text(esri_text([[7, 7], [7, 7]]))
    sw.unregister()
    bpy.ops.wm.open_mainfile(filepath=str(sourced / "land.blend"))
    assert not hasattr(bpy.data.objects[0], "shapewright")
    bpy.ops.wm.save_mainfile()
    sw.register()
    reopen(sourced / "land.blend")
    assert scene_positions(bpy.data.objects[0])[:, 2].tolist() == [3, 4, 1, 2]
    sw.update(bpy.data.objects[0])
    assert scene_positions(bpy.data.objects[0])[:, 2].tolist() == [7] * 4


def test_newer_format_is_left_alone():
    obj = sw.add(sw.Sheet())
    obj.shapewright.version = 99
    with pytest.raises(sw.ShapewrightError, match="newer"):
        sw.update(obj, rows=2)


@pytest.fixture
def behind(monkeypatch):
    """An object whose build has only begun, as after an edit in a window."""
    obj = sw.add(small_terrain())
    before = scene_positions(obj)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "first_slice", lambda: 0)
        for seed in (2, 3):
            obj.shapewright.terrain.seed = seed
    assert len(jobs.running) == 1
    np.testing.assert_array_equal(scene_positions(obj), before)
    return obj


def render_a_pixel():
    scene = bpy.context.scene
    bpy.ops.object.camera_add()
    scene.camera, scene.render.engine = bpy.context.object, "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = 4
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    bpy.ops.render.render()


@pytest.mark.parametrize(
    "action",
    [
        lambda obj: bpy.ops.wm.save_as_mainfile(filepath="a.blend"),
        lambda obj: sw.export(obj, "a.json"),
        lambda obj: render_a_pixel(),
        lambda obj: list(iter(jobs._tick, None)),
    ],
    ids=["save", "export", "render", "timer"],
)
def test_build_that_is_behind_is_finished(behind, action):
    action(behind)
    assert not jobs.running
    assert sw.settings(behind).seed == 3
    assert_matches_settings(behind)


def test_cancel_puts_the_settings_back(behind):
    bpy.ops.shapewright.cancel()
    assert sw.settings(behind) == small_terrain()
    assert not jobs.running


def test_hand_work_during_a_build_is_kept(behind):
    HAND_WORK["moved vertex"](behind)
    list(iter(jobs._tick, None))
    assert tuple(behind.data.vertices[3].co) == (1, 2, 3)
    assert "would destroy" in behind.shapewright.problem


def test_unregister_leaves_no_handler():
    def ours():
        events = (each for each in bpy.app.handlers if isinstance(each, list))
        return [each for event in events for each in event if "shapewright" in each.__module__]

    assert ours()
    sw.unregister()
    assert not ours()
    assert not dir(bpy.ops.shapewright)


def test_attributes_of_any_precision_are_written_and_are_no_hand_work():
    sheet = sw.Sheet(columns=1, rows=1)
    mesh = sheet.mesh()
    mesh.layers.update(
        a=Attribute.of("POINT", np.full(4, 0.1)), b=Attribute.of("FACE", np.arange(1))
    )
    obj = editing.place(sheet, mesh, "", (0, 0, 0))
    assert obj.data.attributes["a"].data[3].value == pytest.approx(0.1)
    sw.update(obj, columns=2)
    assert_matches_settings(obj)
