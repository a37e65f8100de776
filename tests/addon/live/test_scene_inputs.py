"""A setting that another object supplies follows it, and outlives it."""

import bpy
import pytest

import shapewright as sw
from shapewright.addon.live import links, stored


def evaluate():
    bpy.context.view_layer.update()


def grid():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=3, y_subdivisions=3)
    return bpy.context.object


def curve():
    bpy.ops.curve.primitive_bezier_curve_add(rotation=(0, 1.5, 0), location=(1, 0, 0))
    return bpy.context.object


def stretch(source):
    if source.type == "MESH":
        source.data.vertices[0].co.x -= 0.5
    else:
        source.data.splines[0].bezier_points[0].co.x -= 0.5
    source.data.update_tag()
    evaluate()


@pytest.fixture(
    params=[
        (sw.Maze(), grid),
        (sw.Lathe(rings=16, segments=8), curve),
        (sw.Metaballs(cell_size=0.4), grid),
    ],
    ids=["maze", "lathe", "metaballs"],
)
def linked(request):
    """The name of the setting, which the object "Source" supplies to the object "Live"."""
    settings, make = request.param
    make().name = "Source"
    obj = sw.add(settings, name="Live")
    name = links.names(obj)[0]
    if name == "balls":
        bpy.ops.shapewright.balls_from_mesh(source="Source")
    else:
        setattr(stored.group(obj), f"input_{name}", bpy.data.objects["Source"])
    evaluate()
    assert not obj.shapewright.problem
    assert value(name) != getattr(settings, name)
    return name


def value(name):
    obj = bpy.data.objects["Live"]
    assert not stored.is_stale(obj)
    return getattr(sw.settings(obj), name)


def assert_follows(name, source="Source"):
    before = value(name)
    stretch(bpy.data.objects[source])
    assert value(name) != before


def test_it_follows_through_a_rename(linked):
    bpy.data.objects["Source"].name = "Other"
    assert_follows(linked, "Other")


def test_it_follows_after_undo(linked):
    before = value(linked)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    assert_follows(linked)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    evaluate()
    assert value(linked) == before
    assert_follows(linked)


def test_it_follows_after_appending(linked, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="Live")
    evaluate()
    assert_follows(linked)


@pytest.mark.parametrize("by_operator", [False, True])
def test_its_last_value_outlives_it(linked, by_operator):
    before, source = value(linked), bpy.data.objects["Source"]
    if by_operator:
        with bpy.context.temp_override(selected_objects=[source]):
            bpy.ops.object.delete()
    else:
        bpy.data.objects.remove(source)
    evaluate()
    sw.update(bpy.data.objects["Live"])
    assert value(linked) == before


def test_a_cycle_is_refused():
    first, second = (sw.add(sw.Metaballs(cell_size=1.5)) for _ in range(2))
    second.shapewright.metaballs.input_balls = first
    before = sw.settings(first)
    for source in (first, second):
        first.shapewright.metaballs.input_balls = source
        assert "depends on it" in first.shapewright.problem
        assert (links.sources(first), sw.settings(first)) == ([], before)
