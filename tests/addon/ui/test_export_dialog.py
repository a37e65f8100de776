import bpy
import pytest
import trimesh

import shapewright as sw
from shapewright.addon.ui import export_dialog, panels
from shapewright.core.io.formats import formats_for
from shapewright.core.kinds.registry import KINDS

ops = bpy.ops.shapewright


def dialog(kind, ticked, **arguments):
    """As the dialog calls it, once the user has ticked these."""
    choices = [{"name": each, "is_chosen": each in ticked} for each in formats_for(kind)]
    return ops.export(choices=choices, shown_purpose=arguments["purpose"], **arguments)


def test_only_the_ticked_formats_of_the_purpose_are_written(tmp_path):
    sw.add(sw.Maze(columns=3, rows=3))
    path = str(tmp_path / "a.b.svg")
    ticked = {".svg", ".solved.svg", ".glb"}
    dialog(sw.Maze, ticked, filepath=path, purpose="PAPER", shown_suffix=".svg")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.b.solved.svg", "a.b.svg"]


def test_a_suffix_that_is_typed_picks_its_format(tmp_path):
    sw.add(sw.Maze(columns=3, rows=3))
    path = str(tmp_path / "maze.stl")
    dialog(sw.Maze, {".glb"}, filepath=path, purpose="MESH", shown_suffix=".glb")
    assert [each.name for each in tmp_path.iterdir()] == ["maze.stl"]


def test_export_again_writes_the_same_files_but_not_for_a_duplicate(tmp_path):
    maze = sw.add(sw.Maze(columns=4, rows=4))
    path = str(tmp_path / "maze.stl")
    ops.export(filepath=path, print_size=100)
    sw.update(maze, rows=2)
    ops.export_again()
    width, depth, _ = trimesh.load(path).extents
    assert width == pytest.approx(100) and depth < 60
    bpy.ops.object.duplicate()
    assert not ops.export_again.poll()


def test_a_selected_handle_exports_its_owner(tmp_path):
    blob = sw.add(sw.Metaballs(cell_size=0.3))
    blob.select_set(False)
    blob.children[0].select_set(True)
    bpy.context.view_layer.objects.active = blob.children[0]
    ops.export(filepath=str(tmp_path / "blob.stl"))
    assert trimesh.load(tmp_path / "blob.stl").is_watertight


def test_a_list_of_files_is_written_whole_or_not_at_all(tmp_path):
    sheet = sw.add(sw.Sheet())
    with pytest.raises(sw.ShapewrightError, match="open surface"):
        sw.export(sheet, [tmp_path / "a.obj", tmp_path / "a.3mf"])
    assert not list(tmp_path.iterdir())
    sw.export(sheet, [tmp_path / "a.ply", tmp_path / "a.glb"])
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("kind", KINDS.values())
def test_what_a_kind_declares_for_the_interface_exists(kind):
    formats = formats_for(kind)
    named = {*kind.featured, *(name for each in formats.values() for name in each.options)}
    assert named <= kind.declared.keys()
    for purpose in export_dialog.PURPOSES:
        labels = [each.label for each in export_dialog._offered(formats, purpose.name).values()]
        assert len(labels) == len(set(labels))


def test_only_a_small_object_is_measured_in_millimetres():
    large, small = sw.add(sw.Maze(columns=12)), sw.add(sw.Lathe(length="180mm"))
    bpy.context.view_layer.update()
    assert panels.dimensions(large).endswith(" m") and "Prints" not in panels.dimensions(large)
    assert panels.dimensions(small).endswith("× 180.0 mm")
