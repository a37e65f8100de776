import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.live import attributes, companions
from shapewright.addon.nodes import modifiers

WET = sw.Terrain(
    seed=3, height=175, sea_level=-1000, base_level=0, resolution=65, lakes=0.5, rivers=0.5
)


def test_water_follows_the_settings_and_goes_with_them():
    land = sw.add(WET)
    water = companions.find(land, "Water")
    assert len(water.data.vertices) == len(WET.mesh().parts["Water"].positions)
    sw.update(land, lake_clarity=9)
    assert water["shapewright_water_clarity"] == 9
    sw.update(land, sea_level=60)
    flooded = WET.replace(sea_level=60).mesh()
    assert np.array_equal(attributes.positions(land.data), flooded.positions)
    sw.update(land, lakes=0, rivers=0)
    assert not land.children and "lake_depth" not in land.data.attributes


def test_water_keeps_its_colour_under_its_modifier():
    water = companions.find(sw.add(WET.replace(near_relief=1, lake_colour=(1, 0, 0.5))), "Water")
    modifiers.find(water, "Near Relief").show_viewport = True
    shown = water.evaluated_get(bpy.context.evaluated_depsgraph_get())
    nodes = water.data.materials[0].node_tree.nodes
    names = [
        each.attribute_name for each in nodes if getattr(each, "attribute_type", 0) == "OBJECT"
    ]
    found = [shown.get(name, shown.data.get(name)) for name in names]
    assert (found[0][:], found[1]) == ((1, 0, 0.5), WET.lake_clarity)


def test_water_flows_without_scripts():
    tree = companions.find(sw.add(WET), "Water").data.materials[0].node_tree
    (curve,) = tree.animation_data.drivers
    bpy.context.scene.frame_set(48)
    assert curve.driver.is_simple_expression
    assert tree.path_resolve(curve.data_path) == pytest.approx(48 / bpy.context.scene.render.fps)


def test_the_horizon_wears_the_lands_looks():
    land = sw.add(WET.replace(horizon=True))
    far = companions.find(land, "Horizon").data
    assert far.materials[0] == land.data.materials[0]
    sw.update(land, grass_colour=(1, 0, 0))
    red, green = attributes.read(far, far.color_attributes[0].name).mean(axis=0)[:2]
    assert red > 2 * green
    sw.update(land, horizon=False)
    assert [child[companions.ROLE] for child in land.children] == ["Water"]


def test_relief_is_finer_near_the_camera_and_leaves_the_grid():
    scene, land = bpy.context.scene, sw.add(WET.replace(resolution=33, near_relief=1))
    scene.camera = bpy.data.objects.new("Eye", bpy.data.cameras.new("Eye"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location = -400, -400, 100
    modifier, built = modifiers.find(land, "Near Relief"), attributes.positions(land.data)
    assert modifier.show_render and not modifier.show_viewport
    modifier.show_viewport = True
    shown = land.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = attributes.positions(shown.data)
    assert np.array_equal(points[: len(built)], built)
    near, far = ((np.abs(points[:, :2] - at).max(axis=1) < 90).sum() for at in (-400, 400))
    assert near > 8 * far
    places = np.random.default_rng(0).uniform(-499, 499, (400, 2)).tolist()
    assert all(shown.ray_cast((x, y, 1000), (0, 0, -1))[0] for x, y in places)
    sw.update(land, near_relief=0)
    assert not modifiers.find(land, "Near Relief")


def sculpted(land, change):
    """Add `change(x, y)` to the heights, as a brush would."""
    points = attributes.positions(land.data)
    points[:, 2] += change(*points[:, :2].T)
    attributes.write(land.data, "position", "POINT", points)
    land.data.update()
    bpy.context.view_layer.update()
    return points


def water_at(land, x, y):
    bpy.context.view_layer.update()
    is_hit, place, *_ = companions.find(land, "Water").ray_cast((x, y, 999), (0, 0, -1))
    return place.z if is_hit else None


def test_lakes_follow_sculpting():
    land = sw.add(WET.replace(resolution=129, biome="alpine", forest=0, shrubs=0, rocks=0, grass=0))
    deepest = attributes.read(land.data, "lake_depth").argmax()
    east, north, _ = attributes.positions(land.data)[deepest].tolist()
    level = water_at(land, east, north)

    sculpted(land, lambda x, y: 40 * (np.hypot(x - east, y - north) < 20))
    assert water_at(land, east, north) is None  # an island
    assert attributes.read(land.data, "ground_soil")[deepest, 2] < 0.5  # and no longer wet
    assert water_at(land, east + 30, north) == pytest.approx(level, abs=0.3)

    points = sculpted(land, lambda x, y: 200 * (abs(np.hypot(x - east, y - north) - 60) < 12))
    dam = points[abs(np.hypot(points[:, 0] - east, points[:, 1] - north) - 60) < 12, 2]
    assert level + 100 < dam.min() <= water_at(land, east + 30, north) < dam.max()

    sculpted(land, lambda x, y: -400 * ((x > east + 20) & (abs(y - north) < 20)))  # a breach
    assert (water_at(land, east, north + 30) or -np.inf) < level


def test_the_horizon_has_trees_and_joins_a_sculpted_edge():
    land = sw.add(WET.replace(horizon=True, size=300, height=20, forest=0.8, cover_limit=20_000))
    rim = sculpted(land, lambda x, y: 30 * np.clip(x / 150, 0, 1) ** 4)
    far, trees = (companions.find(land, role) for role in ("Horizon", "Horizon Trees"))
    for x, y, z in rim[rim[:, 0] == 150][1:-1].tolist():
        assert far.ray_cast((x + 0.01, y, 999), (0, 0, -1))[1].z == pytest.approx(z, abs=0.05)
    places = attributes.positions(trees.data)
    assert len(places) > 1000 and np.abs(places[:, :2]).max(axis=1).min() > 149.9
    for x, y, z in places[:: len(places) // 40].tolist():
        assert far.ray_cast((x, y, 999), (0, 0, -1))[1].z == pytest.approx(z, abs=0.3)
    sw.update(land, forest=0)
    assert companions.find(land, "Horizon Trees") is None
