import tomllib

import bpy
import numpy as np
import pytest
from PIL import Image

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.addon.kinds.terrain import drafts
from shapewright.addon.live import jobs, stored
from shapewright.addon.live.live_object import LiveObject
from support import scene_positions

LAND = sw.Terrain(seed=4, resolution=41, size=400, height=50, erosion=0)


def curve(*lines):
    data = bpy.data.curves.new("Line", "CURVE")
    data.dimensions = "3D"
    for line in lines:
        spline = data.splines.new("POLY")
        spline.points.add(len(line) - 1)
        for point, place in zip(spline.points, line, strict=True):
            point.co = (*place, 1)
    bpy.context.collection.objects.link(obj := bpy.data.objects.new("Line", data))
    return obj


def heights(obj):
    bpy.context.view_layer.update()
    return scene_positions(obj)[:, 2].reshape(41, 41)


def test_land_follows_a_guide_through_moves_edits_reloads_and_its_deletion():
    land, line = sw.add(LAND, location=(1000, 0, 0)), curve([(900, 0, 70), (1100, 0, 70)])
    line.data.bevel_depth = 2
    sw.add_guide(land, line, kind="road", width="20 m")
    assert heights(land)[20, 10:31] == pytest.approx(70)
    line.location.y = 100
    assert heights(land)[30, 10:31] == pytest.approx(70) and heights(land)[10].max() < 51
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    land, line = bpy.data.objects["Terrain"], bpy.data.objects["Line"]
    sw.update(land, seed=5)
    line.data.splines[0].points[1].co.z = 90
    assert heights(land)[30, 20] == pytest.approx(80)
    bpy.data.objects.remove(line)
    land.shapewright.terrain.input_guides[0].width = 60
    assert heights(land)[28:33, 20] == pytest.approx(80)


def test_the_list_orders_and_removes_guides():
    land = sw.add(LAND)
    for top in (60, 80):
        bpy.ops.mesh.primitive_cube_add(size=100, location=(0, 0, top - 50))
        cube, bpy.context.view_layer.objects.active = bpy.context.object, land
        bpy.ops.shapewright.add_guide(guide_kind="pad")
    assert heights(land)[20, 20] == 80 and cube.hide_render
    bpy.ops.shapewright.move_guide(step=-1)
    assert heights(land)[20, 20] == 60
    bpy.ops.shapewright.remove_guide()
    assert not cube.hide_render and len(sw.settings(land).guides) == 1
    bpy.ops.shapewright.remove_guide()
    np.testing.assert_array_equal(heights(land), LAND.heights())


def test_guides_given_as_numbers_get_rows_and_all_go_into_a_recipe():
    land = sw.add(LAND.replace(guides=[{"kind": "ridge", "points": [(0, 0, 90)]}]))
    lines = curve([(-150, 90, 9), (150, 90, 5)], [(-150, -90, 9), (150, -90, 5)])
    sw.add_guide(land, lines, kind="valley", width=60)
    assert [guide.kind for guide in sw.settings(land).guides] == ["ridge", "valley", "valley"]
    sw.export(land, "land.toml")
    sw.export(land, "live.r16")
    with open("land.toml", "a") as recipe:
        recipe.write('outputs = ["again.r16"]\n')
    assert main(["run", "land.toml"]) == 0
    np.testing.assert_array_equal(np.fromfile("again.r16", "<u2"), np.fromfile("live.r16", "<u2"))
    sw.update(land, guides=[])
    lines.location.x = 5
    np.testing.assert_array_equal(heights(land), LAND.heights())
    assert not land.shapewright.terrain.input_guides


def test_an_unfit_guide_is_named_and_changes_nothing():
    land, line = sw.add(LAND), curve([(0, 0, 0), (50, 0, 0)])
    for source, options, cause in (
        (land, {}, "depends on it"),
        (curve(), {}, "empty"),
        (line, {"kind": "stamp"}, "no faces"),
        (line, {"widht": 3}, "Did you mean"),
    ):
        with pytest.raises(sw.ShapewrightError, match=cause):
            sw.add_guide(land, source, **options)
        assert not land.shapewright.terrain.input_guides
    sw.add_guide(land, line)
    before = heights(land)
    line.data.splines.clear()
    np.testing.assert_array_equal(heights(land), before)
    assert "empty" in land.shapewright.problem


def test_a_drag_shows_draft_heights_and_then_the_full_land(monkeypatch):
    land = sw.add(LAND.replace(resolution=201, erosion=0.5))
    sw.add_guide(land, line := curve([(-100, 0, 90), (100, 0, 90)]))
    with monkeypatch.context() as patched:
        patched.setattr(jobs, "follow", lambda *_: None)
        line.location.y = 100
        bpy.context.view_layer.update()
    settings = sw.settings(land)
    assert drafts.show(LiveObject.of(land), settings) and stored.is_stale(land)
    draft = settings.replace(draft=True).heights()
    np.testing.assert_array_equal(scene_positions(land)[:, 2], draft.ravel())
    jobs.catch_up([land])
    np.testing.assert_array_equal(scene_positions(land)[:, 2], settings.heights().ravel())


def sculpt_peak(obj, x, height, sideways=0):
    points = scene_positions(obj)
    bump = np.exp(-((points[:, 0] - x) ** 2 + points[:, 1] ** 2) / 45**2)
    points += bump[:, None] * np.float32([sideways, 0, height])
    obj.data.vertices.foreach_set("co", points.ravel())
    obj.data.update()


def test_sculpting_is_eroded_and_outlasts_other_settings():
    eroded = LAND.replace(erosion=0.5, base_level=0)
    land = sw.add(eroded)
    with pytest.raises(RuntimeError, match="Sculpt the terrain first"):
        bpy.ops.shapewright.erode_sculpting()
    sculpt_peak(land, -100, 60, sideways=3)
    sculpted = heights(land)
    bpy.ops.object.mode_set(mode="SCULPT")
    bpy.ops.shapewright.erode_sculpting()
    assert len(bpy.data.objects) == 1
    assert heights(land)[18:23, 8:13].max() == pytest.approx(sculpted.max(), abs=6)
    assert np.abs(heights(land) - sculpted)[15:26, 5:16].mean() > 1
    assert np.abs(heights(land) - sculpted)[:, 30:].mean() < 0.5
    sw.update(land, seed=9, resolution=81)
    gained = scene_positions(land)[:, 2] - eroded.replace(seed=9, resolution=81).heights().ravel()
    assert gained.reshape(81, 81)[40, 20] > 35
    sw.update(land, seed=4, resolution=41, sculpt_strength=0)
    np.testing.assert_array_equal(heights(land), eroded.heights())


def test_sculpt_layers_add_up_exactly_and_go_into_recipes():
    land = sw.add(LAND)
    for x, height in ((-100, 60), (80, -20)):
        sculpt_peak(land, x, height)
        sculpted = heights(land)
        bpy.ops.shapewright.erode_sculpting()
        np.testing.assert_allclose(heights(land), sculpted, atol=0.02)
    sw.export(land, "land.toml")
    with open("land.toml", "rb") as recipe:
        layer = tomllib.load(recipe)["terrain"][0]["sculpt"]
    assert layer["file"] == "land.sculpt.png"
    np.testing.assert_array_equal(LAND.replace(sculpt=layer).heights(), heights(land))
    with pytest.raises(sw.ShapewrightError, match="sculpt must be"):
        LAND.replace(sculpt=sw.settings(land).sculpt.plain() | {"rows": 50})
    bpy.ops.shapewright.remove_sculpting()
    np.testing.assert_array_equal(heights(land), LAND.heights())


def test_terrain_from_selection_stands_where_the_block_out_does_and_follows_it():
    with pytest.raises(RuntimeError, match="Select one or more"):
        bpy.ops.shapewright.terrain_from_selection()
    bpy.ops.mesh.primitive_cone_add(radius1=10, depth=8, location=(50, 20, 7))
    cone = bpy.context.object
    bpy.ops.shapewright.terrain_from_selection()
    land = bpy.context.object
    sw.update(land, resolution=129)

    def summit():
        bpy.context.view_layer.update()
        points = scene_positions(land) + np.array(land.location)
        return points[points[:, 2].argmax()]

    assert summit() == pytest.approx((50, 20, 11), abs=1.2)
    cone.location.x += 4
    assert summit() == pytest.approx((54, 20, 11), abs=1.2)


def test_tiles_follow_the_guides_of_their_world_and_roads_export_as_a_mask():
    land, line = (
        sw.add(LAND.replace(tiles=2, resolution=21)),
        curve([(-90, 100, 70), (90, 100, 70)]),
    )
    sw.add_guide(land, line, kind="road", width=20)
    bpy.ops.shapewright.cut_tiles()
    line.location.z = 10
    bpy.context.view_layer.update()
    tile = bpy.data.objects["Terrain_x1_y1"]
    assert scene_positions(tile)[10 * 21, 2] == pytest.approx(80)
    sw.export(tile, "a.road.png")
    mask = np.array(Image.open("a.road.png").convert("L"))
    assert mask[10, :9].min() == 255 and not mask[:8].any()
    sw.update(tile, guides=[])
    assert "road" not in tile.data.attributes


def test_a_preset_keeps_all_that_directs_the_land():
    Image.new("L", (4, 4), 200).save("grey.png")
    grey = {"file": "grey.png"}
    work = {"sculpt": grey | {"reach": 9}, "rain_paint": grey, "hardness_paint": grey}
    land = sw.add(LAND.replace(relief=0.5, **work))
    sw.add_guide(land, line := curve([(-100, 0, 70), (100, 0, 70)]))
    before = sw.settings(land)
    bpy.ops.shapewright.apply_preset(preset="blocks")
    sw.update(land, resolution=17)
    after = sw.settings(land)
    assert after.blocks and land.shapewright.terrain.input_guides[0].source == line
    for name in ("guides", "relief", *work):
        assert getattr(after, name) == getattr(before, name)
