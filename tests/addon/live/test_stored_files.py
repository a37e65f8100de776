"""Files of every released format must go on opening. Never write the fixtures again.

Each folder has a recipe, the .blend that Blender 4.2 built from it and the report of that build;
and the settings of every preset of that release, with measures of the shapes that they gave.
"""

import json

import bpy
import numpy as np
import pytest
from shapes import distances, measures

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.addon.cli.recipes import read_recipe
from shapewright.addon.cli.render_options import RenderOptions
from shapewright.addon.cli.tasks import Task
from shapewright.addon.kinds.maze import nodes as maze_nodes
from shapewright.addon.live import attributes, companions, stored
from shapewright.addon.live.handles import bake
from shapewright.addon.nodes import groups, ownership
from shapewright.core.kinds.registry import KINDS
from shapewright.core.settings.base import FORMAT_VERSION
from support import ROOT, assert_matches_settings, scene_positions, welded

FORMATS = sorted((ROOT / "tests" / "fixtures").iterdir())
FIRST = FORMATS[0]
PRESETS = [
    pytest.param(number, each, id=f"{folder.name}-{each['kind']}-{each['preset']}")
    for number, folder in enumerate(FORMATS, start=1)
    for each in json.loads((folder / "presets.json").read_text())
]


def load(name):
    bpy.ops.wm.open_mainfile(filepath=str(FIRST / f"{name}.blend"))
    return bpy.data.objects


@pytest.mark.parametrize(("version", "pinned"), PRESETS)
def test_stored_settings_give_the_same_shape(version, pinned):
    kind, expected = KINDS[pinned["kind"]], pinned["measures"]
    found = measures(kind(**kind.upgraded(pinned["settings"], version)), expected.get("bounds"))
    assert found.keys() == expected.keys()
    size = np.ptp(expected.get("bounds", [[0]]), axis=0).max()
    for name, values in expected.items():
        tolerance = 2e-4 * size if name in ("bounds", "distances") else 1e-4
        np.testing.assert_allclose(found[name], values, atol=tolerance, rtol=0, err_msg=name)


def test_a_recipe_of_format_1_means_the_presets_of_its_time(tmp_path):
    pinned = json.loads((FIRST / "presets.json").read_text())
    tables = [f"[[{each['kind']}]]\npreset = '{each['preset']}'" for each in pinned]
    (tmp_path / "a.toml").write_text("\n".join(["version = 1", *tables]))
    (task,) = read_recipe(str(tmp_path / "a.toml"), Task([], ["a.json"], RenderOptions()))
    for item, each in zip(task.items, pinned, strict=True):
        kind = KINDS[each["kind"]]
        assert item.settings == kind(**kind.upgraded(each["settings"], 1)), each["preset"]


def assert_holds(found, stored_report):
    """Later releases may add settings."""
    reports = json.loads(stored_report.read_text())["objects"]
    for report in reports:
        assert any(
            kind == report["kind"] and report["settings"].items() <= values.items()
            for kind, values in found
        ), report["kind"]
    assert len(found) == len(reports)


def shape_of(obj, bounds):
    return distances(scene_positions(obj), attributes.triangles(obj.data), bounds)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_blend_opens_up_to_date_and_stays_editable(folder):
    bpy.ops.wm.open_mainfile(filepath=str(folder / "every-kind.blend"))
    objects = list(stored.editable_objects())
    assert_holds(
        [(o.shapewright.kind, sw.settings(o).plain()) for o in objects], folder / "every-kind.json"
    )
    worn = {slot.material for obj in bpy.data.objects for slot in obj.material_slots}
    run = {each.node_group for obj in bpy.data.objects for each in obj.modifiers}
    assert [each.name for each in worn | run if not ownership.is_current(each)] == []
    for obj in objects:
        assert obj.shapewright.version == FORMAT_VERSION
        assert not stored.is_stale(obj)
        box = [obj.bound_box[0][:], obj.bound_box[6][:]]
        before = shape_of(obj, box) if obj.data.polygons else None
        sw.update(obj)
        assert_matches_settings(obj)
        if before:
            np.testing.assert_allclose(shape_of(obj, box), before, atol=2e-4 * np.ptp(box))


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_recipe_builds_the_same(folder, tmp_path):
    assert main(["run", str(folder / "every-kind.toml"), "-o", "a.json"]) == 0
    reports = json.loads((tmp_path / "a.json").read_text())["objects"]
    assert_holds([(each["kind"], each["settings"]) for each in reports], folder / "every-kind.json")


def test_bakes_handles_and_edits_of_format_1_last():
    objects = load("hand-work")
    for frame in (1, 3):
        bpy.context.scene.frame_set(frame)
        assert bake.shows(objects["Baked"])
    assert len(sw.settings(objects["Adopted"]).points) == 4
    sw.update(objects["Adopted"], points=[(0, 0, 0), (1, 1, 1)])
    assert "My Empty" in objects

    sw.update(objects["Edited Ripples"], wave_height=0.3)
    nodes = objects["Edited Ripples"].active_material.node_tree.nodes
    assert next(n for n in nodes if n.label == "Surface").inputs["Ripples"].default_value == 0.125
    sw.update(objects["Edited Sun"], brightness=2)
    bpy.context.scene.frame_set(2)
    assert companions.find(objects["Edited Sun"], "Sun").data.energy == 7


def test_a_setting_added_later_leaves_a_file_up_to_date_and_baked():
    """The file is made to lack a setting, as one from before that setting would."""
    obj = sw.add(sw.Metaballs(cell_size=0.4))
    record = json.loads(obj.data.shapewright)
    del record["values"]["field_normals"]
    obj.data.shapewright = json.dumps(record)
    obj.shapewright.metaballs.property_unset("field_normals")
    assert not stored.is_stale(obj)

    baked = load("hand-work")["Baked"]
    assert "source_encoding" not in (FIRST / "every-kind.json").read_text()
    assert bake.shows(baked)
    sw.update(baked, threshold=1.1)
    assert not bake.is_on(bake.modifier_of(baked))


def test_groups_gain_sockets_unless_the_user_has_edited_them(monkeypatch):
    real = groups.group

    def with_one_more(name, tree_type, inputs, *rest):
        return real(name, tree_type, inputs | {"Later": "Float"}, *rest)

    monkeypatch.setattr(maze_nodes.groups, "group", with_one_more)
    maze = load("hand-work")["Edited Nodes"]
    sw.update(maze, build_time=2)
    fresh = sw.add(sw.Maze(columns=2, rows=2, animate=True))

    def group(obj, role):
        return companions.find(obj, role).modifiers[0].node_group

    assert "Later" in groups.identifiers(group(maze, "cells"))
    assert "Later" in groups.identifiers(group(fresh, "walls"))
    assert "Later" not in groups.identifiers(group(maze, "walls"))
    limits = [
        n.inputs[0] for n in group(maze, "walls").nodes if getattr(n, "operation", 0) == "LESS_THAN"
    ]
    assert limits[0].default_value == 0.5


@pytest.mark.parametrize("link", [False, True])
def test_appended_and_linked_objects_are_upgraded(link):
    with bpy.data.libraries.load(str(FIRST / "every-kind.blend"), link=link) as (_, wanted):
        wanted.objects = ["Terrain", "Maze", "Marched", "Water", "Metaballs"]
    for obj in wanted.objects:
        bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.update()
    for obj in wanted.objects:
        assert obj.shapewright.version == FORMAT_VERSION
        assert not stored.is_stale(obj)
        assert link or all(ownership.is_current(each) for each in obj.data.materials)


def test_a_piece_saved_in_a_millimetre_scene_keeps_its_size(tmp_path):
    lathe = load("millimetres")["Lathe"]
    assert lathe.dimensions.z == lathe.shapewright.lathe.length == 150
    sw.export(lathe, tmp_path / "a.toml")
    sw.update(lathe, length="18 cm")
    assert scene_positions(lathe)[:, 2].max() == pytest.approx(180)
    bpy.ops.wm.read_homefile(use_empty=True)
    assert main(["run", str(tmp_path / "a.toml"), "-o", "a.stl"]) == 0
    assert welded((tmp_path / "a.stl").read_bytes()).extents[2] == pytest.approx(150)


def test_a_recipe_of_version_1_keeps_its_preset_and_its_grey(tmp_path):
    from PIL import Image

    Image.fromarray(np.random.default_rng(0).integers(0, 255, (9, 9, 3), np.uint8)).save("a.png")
    (tmp_path / "a.toml").write_text(
        "version = 1\n[[terrain]]\npreset = 'island'\nsource = 'a.png'"
    )
    assert main(["run", "a.toml", "-o", "a.json"]) == 0
    assert json.loads((tmp_path / "a.json").read_text())["height"] == pytest.approx(135)


def test_a_file_that_was_open_before_enabling_is_upgraded():
    sw.unregister()
    load("every-kind")
    sw.register()
    for name in ("bezier", "metaballs"):
        obj = next(each for each in stored.editable_objects() if each.shapewright.kind == name)
        assert obj.shapewright.version == FORMAT_VERSION
        assert not stored.is_stale(obj)
