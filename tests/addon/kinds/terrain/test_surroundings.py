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
