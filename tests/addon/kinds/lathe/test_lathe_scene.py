import json
import math
from contextlib import ExitStack
from pathlib import Path

import bpy
import numpy as np
import pytest
from scipy.interpolate import BPoly

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.addon.kinds.lathe import results
from shapewright.addon.kinds.lathe.gauge import Gauge
from shapewright.addon.kinds.lathe.workpiece import Workpiece, require_carvable
from shapewright.addon.live import attributes
from shapewright.addon.tools import sound
from shapewright.core import cache
from shapewright.core.kinds.lathe.build import refined
from shapewright.core.kinds.lathe.carving import Carving, Point
from shapewright.core.kinds.lathe.strokes import ToolSettings
from shapewright.core.steps import finish
from support import assert_closed, assert_matches_settings, scene_positions, welded

GROOVE = [(0, 2, 0.5), (1, 2, 0.5)]


def block(**values):
    return sw.add(sw.Lathe(**{"radius": 1, "length": 4, "rings": 41, "segments": 12} | values))


def profile(obj):
    lathe = sw.settings(obj)
    return scene_positions(obj)[: lathe.rings * lathe.segments : lathe.segments, 0]


def state(obj):
    layers = {
        name: attributes.current_digest(obj.data, name)
        for name in ("position", "UVMap", "sharp_edge")
    }
    return layers, obj.data.shapewright, [tuple(row) for row in obj.matrix_basis], sw.settings(obj)


def test_carving_survives_reopening_and_goes_on():
    obj = block()
    sw.carve(obj, GROOVE, tool="flat", width=0.5)
    np.testing.assert_allclose(profile(obj)[[16, 18, 22, 24]], [1, 0.5, 0.5, 1])
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    cache.clear()
    obj = bpy.data.objects["Lathe"]
    bpy.ops.object.duplicate()
    sw.carve(obj, np.array(GROOVE) + np.array([0, 1, 0.25]))
    sw.update(obj, rings=81)
    assert profile(obj)[[40, 60]].tolist() == [0.5, 0.75]
    assert_matches_settings(obj)
    copy = bpy.context.object
    assert len(sw.settings(copy).strokes) == 1
    bpy.ops.shapewright.clear_strokes()
    assert (profile(copy) == 1).all()


def test_strokes_go_into_a_recipe_and_print():
    obj = block(template="goblet", turned=False)
    sw.carve(obj, [(0, 0, 0), (1, 4, 0)], round_cuts=True, guard=True, width=0.05)
    strokes = json.dumps(sw.settings(obj).plain()["strokes"])
    Path("a.toml").write_text(
        "[[lathe]]\ntemplate = 'goblet'\nturned = false\nradius = 0.04\nlength = 0.16\nrings = 41\n"
        f"strokes = '{strokes}'\noutputs = ['a.stl', 'a.json']\n"
    )
    assert main(["run", "a.toml"]) == 0
    printed = welded(Path("a.stl").read_bytes())
    assert_closed(printed)
    assert printed.extents[2] == pytest.approx(160)
    assert json.loads(Path("a.json").read_text())["match"] > 0.95


def test_a_refused_stroke_changes_nothing():
    obj = block()
    obj.data.vertices[0].co.z -= 1
    before = state(obj)
    for target, path, knife, message in (
        (obj, GROOVE, {}, "edits made to its mesh"),
        (obj, [(0, 1, math.inf)], {}, "Row 1"),
        (obj, None, {}, "rows"),
        (obj, GROOVE, {"guard": "yes"}, "guard"),
        (sw.add(sw.Sheet()), GROOVE, {}, "not a Lathe"),
    ):
        with pytest.raises(sw.ShapewrightError, match=message):
            sw.carve(target, path, **knife)
    with pytest.raises(sw.HandWorkError):
        require_carvable(obj)
    assert state(obj) == before


@pytest.mark.parametrize("rotation_mode", ["ZXY", "QUATERNION"])
def test_the_workpiece_is_put_back_exactly_and_spares_edited_uvs(rotation_mode):
    obj = block(hollow=True)
    obj.rotation_euler, obj.scale, obj.rotation_mode = (0.3, 7, 2), (1, -2, 3), rotation_mode
    obj.data.uv_layers[0].uv[0].vector = (5, 5)
    before = state(obj)
    with ExitStack() as undo:
        carving = Carving(sw.settings(obj), ToolSettings())
        workpiece = Workpiece(obj, carving, undo)
        carving.press()
        carving.advance(0.45, Point(2, 0))
        carving.end_stroke()
        workpiece.show(0)
        during = state(obj)
        assert [during[0][name] == digest for name, digest in before[0].items()] == [
            False,
            True,
            False,
        ]
        assert during[2] != before[2]
    assert state(obj) == before


@pytest.mark.parametrize(
    ("system", "unit", "scale_length", "shown"),
    [
        ("METRIC", "METERS", 1, ["Diameter 0.0800 m", "Height 0.1000 m", "Snap 0.0020 m"]),
        ("METRIC", "MILLIMETERS", 0.001, ["Diameter 80.0 mm", "Height 100.0 mm", "Snap 2.0 mm"]),
        ("IMPERIAL", "INCHES", 1, ["Diameter 3.150 in", "Height 3.937 in", "Snap 0.100 in"]),
    ],
)
def test_the_gauge_reads_the_scaled_piece_in_the_scenes_units(system, unit, scale_length, shown):
    units = bpy.context.scene.unit_settings
    units.system = system
    units.length_unit, units.scale_length = unit, scale_length
    obj = block(radius=0.02, length=0.1)
    obj.scale *= 2
    bpy.context.view_layer.update()
    carving = Carving(sw.settings(obj), ToolSettings(snap=True))
    assert Gauge(bpy.context.scene, obj).lines(carving) == shown


def test_cuts_leave_the_grain_where_it_was():
    obj = block()
    grain = tuple(obj.data.texspace_location), tuple(obj.data.texspace_size)
    sw.carve(obj, [(0, 0, 0.5), (1, 4, 0.5)], round_cuts=True)
    data = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    assert obj.dimensions.x == pytest.approx(1)
    assert (tuple(data.texspace_location), tuple(data.texspace_size)) == grain


def polyline(points):
    data = bpy.data.curves.new("Line", "CURVE")
    data.dimensions, data.bevel_depth = "3D", 0.2
    spline = data.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [each for point in points for each in (*point, 1)])
    curve = bpy.data.objects.new("Line", data)
    bpy.context.collection.objects.link(curve)
    return curve


@pytest.mark.parametrize(
    ("points", "location", "axis"),
    [
        ([(0, 0, 0), (2, 0, 0), (1, 0, 8), (0.5, 0, 8), (0.5, 0, 1)], (9, 9, 9), "curve"),
        ([(1, 8, 0), (2, 0, 0)], (0, 0, 0), "curve"),
        ([(0, 1, 0), (0, 0, 8)], (0, 1, 3), "lathe"),
    ],
)
def test_a_curve_becomes_the_template(points, location, axis):
    polyline(points).location = location
    obj = block(radius=3)
    bpy.ops.shapewright.template_from_curve(curve="Line", axis=axis, undercuts=False)
    np.testing.assert_allclose(profile(obj), np.linspace(2, 1, 41), atol=1e-5)
    assert sw.settings(obj).length == pytest.approx(8)
    assert (len(bpy.data.objects), len(bpy.data.curves)) == (2, 1)


def test_our_bezier_and_a_circle_become_templates():
    points = np.array([(0.5, 0, 0), (2, 0, 1), (0, 0, 3), (1, 0, 4)])
    sw.add(sw.Bezier(points=points), name="Ours")
    bpy.ops.curve.primitive_bezier_circle_add(rotation=(math.pi / 2, 0, 0))
    circle, obj, heights = bpy.context.object, block(), np.linspace(0, 4, 41)
    bpy.ops.shapewright.template_from_curve(curve="Ours")
    x, _, z = BPoly(points[:, None], [0, 1])(np.linspace(0, 1, 999)).T
    np.testing.assert_allclose(profile(obj), np.interp(heights, z, x), atol=1e-3)
    bpy.ops.shapewright.template_from_curve(curve=circle.name, undercuts=False)
    np.testing.assert_allclose(np.hypot(profile(obj), heights / 2 - 1), 1, atol=5e-3)


@pytest.mark.parametrize(
    ("points", "name", "message"),
    [
        ([(0, 0, 0), (0, 0, 1)], "Line", "on the axis"),
        ([(1, 0, 0)], "Line", "no length"),
        ([(1, 0, 0)], "Lathe", "no curve"),
    ],
)
def test_a_curve_that_makes_no_outline_is_refused(points, name, message):
    polyline(points)
    before = state(obj := block())
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.shapewright.template_from_curve(curve=name)
    assert state(obj) == before


def test_the_best_is_the_closest_and_then_the_quickest_of_its_template():
    obj = block(template="curve")
    for match, seconds in ((0.8, 10), (0.9, 70), (0.9, 65), (0.9, 66), (0.5, 1)):
        said = results.enter(bpy.context.scene, obj, results.Score(match, seconds, False))
    assert said == ["Match 50.0% in 0:01", "Best so far: 90.0% in 1:05"]
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    assert results.best(bpy.context.scene, block(template="curve")) == (0.9, 65, False)
    for other in (block(template="bowl"), block(template="curve", outline=[(0, 1), (1, 2)])):
        assert results.best(bpy.context.scene, other) is None


def test_sound_is_silent_without_a_device():
    with ExitStack() as undo:
        voice = sound.Speaker(undo).play(np.zeros(100), loop=True)
        voice.set(0.5, pitch=2)
        assert not voice.is_playing


def test_the_lid_is_a_child_that_follows_the_piece_and_is_exported():
    obj = block(hollow=True, lid=True)
    (lid,) = obj.children
    sw.update(obj, material="ice")
    assert lid.data.materials[:] == obj.data.materials[:]
    sw.export(obj, "a.stl")
    assert welded(Path("a.stl").read_bytes()).body_count == 2
    sw.update(obj, lid=False)
    assert not obj.children


def test_a_curve_becomes_the_cross_section():
    lozenge = polyline([(3, 0, 0), (1, 1, 0), (-1, 0, 0), (1, -1, 0)])
    obj = block(cross_section="curve", rounding=0)
    obj.shapewright.lathe.input_section_outline = lozenge
    np.testing.assert_allclose(np.ptp(scene_positions(obj), axis=0), (2, 1, 4), atol=1e-5)


def svg(path):
    page = 'xmlns="http://www.w3.org/2000/svg" width="200mm" height="200mm" viewBox="0 0 200 200"'
    Path("a.svg").write_text(f'<svg {page}><circle r="1"/><path fill="none" d="{path}"/></svg>')
    return str(Path("a.svg").resolve())


@pytest.mark.parametrize("scale_length", [1, 0.001])
@pytest.mark.parametrize(
    ("path", "axis"),
    [
        ("M 100,150 h 40 v -50 h -20 v 10 h 10 v 30 h -30", "auto"),
        ("M 100,150 h 40 v -50 h -20 v 10 h 10 v 30 h -30 Z", "left"),
        ("M 140,150 v -50 h -20 v 10 h 10 v 30 h -60 v -30 h 10 v -10 h -20 v 50 Z", "auto"),
    ],
    ids=["open", "closed", "whole"],
)
def test_an_svg_with_its_inside_is_revolved_as_drawn_at_its_size(path, axis, scale_length):
    bpy.context.scene.unit_settings.scale_length = scale_length
    obj = block()
    bpy.ops.shapewright.template_from_svg(filepath=svg(path), axis=axis)
    found = sw.check_print(obj)
    assert found["size"] == pytest.approx([80, 80, 50], rel=1e-3)
    assert found["volume"] == pytest.approx(3000 * (16 * 5 - 9 * 3 - 4), rel=3e-3)


def test_a_bowls_section_finds_its_axis_through_the_floor():
    obj = block()
    section = "M 100,150 h -20 q -30,-10 -30,-40 h 4 q 0,26 26,35 h 20 Z"
    bpy.ops.shapewright.template_from_svg(filepath=svg(section))
    assert scene_positions(obj)[-2:, 2].tolist() == pytest.approx([0, 0.005], abs=1e-5)
    assert sw.settings(obj).radius == pytest.approx(0.05, rel=1e-3)


def test_an_svg_that_is_of_no_use_leaves_nothing_behind():
    before = state(obj := block())
    Path("junk.svg").write_text("junk")
    for path, message in ((svg("M 0,0 v 50"), "axis"), ("junk.svg", "junk"), ("no.svg", "no file")):
        with pytest.raises(RuntimeError, match=message):
            bpy.ops.shapewright.template_from_svg(filepath=path)
    assert (state(obj), len(bpy.data.objects), len(bpy.data.collections)) == (before, 1, 0)


def test_a_curve_that_cannot_be_revolved_as_drawn_gives_its_outermost_part():
    polyline([(1, 0, 0), (1, 0, 5), (2, 0, 5), (2, 0, 4)])
    obj = block()
    bpy.ops.shapewright.template_from_curve(curve="Line")
    assert not sw.settings(obj).undercuts
    assert profile(obj)[[0, -1]].tolist() == pytest.approx([1, 2])


def test_the_tool_carves_a_rough_cavity_and_puts_the_finished_one_back():
    notch = {"path": [(0, 0.1, 0.04), (0.06, 0.1, 0.04)], "tool": "flat"}
    lathe = sw.Lathe.preset("vase", wall="6mm", strokes=[notch])
    obj = sw.add(lathe)
    before, meshes = scene_positions(obj), len(bpy.data.meshes)
    carving = Carving(finish(refined(lathe))[0], ToolSettings())
    with ExitStack() as cleanup:
        workpiece = Workpiece(obj, carving, cleanup)
        carving.press()
        carving.advance(0.2, Point(0.15, 0))
        workpiece.show(0)
        np.testing.assert_array_equal(scene_positions(obj), carving.piece.positions)
        assert len(obj.data.vertices) < len(before)
    np.testing.assert_array_equal(scene_positions(obj), before)
    assert len(bpy.data.meshes) == meshes
    assert_matches_settings(obj)
