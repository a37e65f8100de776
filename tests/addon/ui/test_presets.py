import json

import bpy
import pytest

import shapewright as sw
from shapewright.addon.ui import preset_gallery, thumbnails, user_presets
from shapewright.core.kinds.registry import KINDS

ops = bpy.ops.shapewright


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(user_presets, "_folder", lambda kind: tmp_path / kind.kind)
    return tmp_path / "maze"


@pytest.mark.parametrize("name", ["Garden", "../../up", "CON", "迷路 ½", 'a"b\\c'])
def test_a_saved_preset_gives_its_settings_back(folder, name):
    settings = sw.Maze(columns=5, seed=9, cell_size="8mm", wall_thickness="1mm")
    sw.add(settings)
    ops.save_preset(name=name)
    assert [path.parent for path in folder.parent.rglob("*.json")] == [folder]
    other = sw.add(sw.Maze.preset("honeycomb"))
    ops.apply_preset(preset=name)
    assert sw.settings(other) == settings
    assert preset_gallery.nearest(other) == (name, True)
    ops.remove_preset(name=name)
    assert not list(folder.iterdir()) and sw.settings(other) == settings


def test_a_preset_is_true_in_a_scene_of_other_units():
    sw.add(sw.Lathe(length="180mm", rings=16, segments=16))
    ops.save_preset(name="Tall")
    bpy.context.scene.unit_settings.scale_length = 0.001
    piece = sw.add(sw.Lathe(rings=16, segments=16))
    ops.apply_preset(preset="Tall")
    bpy.context.view_layer.update()
    assert piece.dimensions.z == pytest.approx(180, rel=1e-4)


@pytest.mark.parametrize(("name", "cause"), [(" ", "1 to 60"), ("Puzzle", "built-in")])
def test_a_name_that_cannot_be_used_is_refused(folder, name, cause):
    sw.add(sw.Maze(columns=3))
    with pytest.raises(RuntimeError, match=cause):
        ops.save_preset(name=name)
    assert not folder.exists()


@pytest.mark.parametrize(
    "text", ["{", "[]", json.dumps({"version": 99, "name": "bad", "settings": {}})]
)
def test_a_broken_preset_says_so_and_changes_nothing(folder, text):
    folder.mkdir()
    (folder / "bad.json").write_text(text)
    maze = sw.add(sw.Maze(columns=3))
    assert preset_gallery.nearest(maze)[0] in sw.Maze.presets
    with pytest.raises(RuntimeError, match="no preset that can be read"):
        ops.apply_preset(preset="bad")
    assert sw.settings(maze) == sw.Maze(columns=3)


def test_the_gallery_shows_the_nearest_preset_and_applies_the_one_picked():
    maze = sw.add(sw.Maze.preset("honeycomb", seed=123))
    manager = bpy.context.window_manager
    assert manager.shapewright_preset == "honeycomb"
    assert preset_gallery.nearest(maze) == ("honeycomb", False)
    manager.shapewright_preset = "labyrinth"
    assert sw.settings(maze) == sw.Maze.preset("labyrinth")


def test_each_preset_has_its_thumbnail():
    wanted = {thumbnails.built_in(name, each) for name in KINDS for each in KINDS[name].presets}
    assert set(thumbnails.BUILT_IN.iterdir()) == wanted, "run: make docs PICTURES=preset"
