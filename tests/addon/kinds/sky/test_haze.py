import math

import bpy
import numpy as np
import pytest
import trimesh
from scipy.integrate import quad
from water_support import camera_with, glowing_plane, look_down, rendered

import shapewright as sw
from shapewright.addon.kinds.sky import haze, hazing
from shapewright.addon.nodes import ownership


def looking_down_from(height):
    camera = camera_with(2)
    camera.location.z, camera.data.clip_end, camera.data.lens = height, 1e5, 500
    bpy.context.scene.cycles.samples = 4


def test_haze_is_the_integral_of_a_density_that_thins_with_height():
    sky = sw.add(sw.Sky(haze=0.7, haze_height=400, brightness=0), location=(0, 0, 50))
    plane = glowing_plane(150, size=1000)
    bpy.ops.shapewright.add_haze()
    with pytest.raises(RuntimeError, match="without haze"):
        bpy.ops.shapewright.add_haze()
    looking_down_from(900)

    def expected(low, high):
        return math.exp(-quad(lambda z: 3.912e-3 * 0.49 * math.exp(-z / 400), low, high)[0])

    assert rendered().mean() == pytest.approx(expected(100, 850), rel=0.01)
    sky.location.z, plane.location.z = 0, 600
    for frame, amount in ((9, 0.0), (1, 0.7)):
        sky["sky_haze"] = amount
        sky.keyframe_insert('["sky_haze"]', frame=frame)
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    sw.unregister()
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    assert rendered().mean() == pytest.approx(expected(600, 900), rel=0.01)
    assert rendered(9).mean() == pytest.approx(1)
    bpy.context.scene.world = bpy.data.worlds.new("Mine")
    assert rendered().mean() == pytest.approx(1, rel=0.001)


@pytest.mark.parametrize("model", ["painted", "physical"])
def test_far_land_takes_the_colour_of_the_sky_behind_it(model):
    sky = sw.add(sw.Sky(start_time="17:30", haze=1, clouds=0, model=model))
    sky.rotation_euler.z = 1
    land = sw.add(sw.Terrain(resolution=3, size=500, height=1), location=(0, 5000, 0))
    land.rotation_euler.x = math.pi / 2
    camera = camera_with(2)
    camera.rotation_euler.x, camera.data.lens, camera.data.clip_end = math.pi / 2 + 0.005, 5e3, 1e5
    hazed = rendered().mean(axis=0)
    land.hide_render = True
    np.testing.assert_allclose(hazed, rendered().mean(axis=0), rtol=0.08)


def test_thick_haze_veils_the_sky_as_it_does_a_far_object_and_clears_with_height():
    sw.add(sw.Sky(haze=1, haze_height=2000, clouds=0.5))
    camera = camera_with(2)
    camera.rotation_euler.x, camera.data.clip_end, camera.data.lens = 2.1, 1e5, 500
    veiled = rendered().mean(axis=0)
    plane = glowing_plane(0, size=900)
    plane.parent, plane.location.z = camera, -9000
    bpy.ops.shapewright.add_haze()
    np.testing.assert_allclose(rendered().mean(axis=0), veiled, rtol=0.03)
    plane.hide_render, camera.location.z = True, 30_000
    assert rendered().mean(axis=0) != pytest.approx(veiled, rel=0.1)


def test_own_materials_take_haze_stay_ours_and_export_as_before():
    land = sw.add(sw.Terrain(resolution=3))
    material = land.active_material

    def exported():
        sw.export(land, "a.glb")
        return trimesh.load_scene("a.glb").dump()[0].visual.material._data

    before = exported()
    sky = sw.add(sw.Sky(haze=0.3))
    assert not hazing.lacking([material])
    assert not ownership.has_edited_nodes(material)
    np.testing.assert_equal(exported(), before)

    nodes = material.node_tree.nodes
    for node in [each for each in nodes if each.get("shapewright") == haze.NAME]:
        nodes.remove(node)
    sw.update(sky, haze=0.5)
    assert hazing.lacking([material])


def test_cloud_shadows_drift_with_the_wind():
    sw.add(
        sw.Sky(
            start_time="12:00",
            latitude=0,
            cloud_shadows=1,
            clouds=0.6,
            brightness=0,
            wind_speed=200,
            wind_direction=0,
        )
    )
    glowing_plane(0, size=1e5)
    bpy.ops.shapewright.add_haze()
    look_down(width=6400, pixels=16)
    first, later = (rendered(frame)[:, 0].reshape(16, 16) for frame in (1, 49))
    assert first.min() < 0.2 and first.max() == pytest.approx(1)
    np.testing.assert_allclose(later[:, 1:], first[:, :-1], atol=0.08)


def test_both_engines_get_the_haze():
    tree = glowing_plane(0).active_material.node_tree
    bpy.ops.shapewright.add_haze()
    for engine in hazing.ENGINES:
        source = tree.get_output_node(engine).inputs[0].links[0].from_node
        assert source.node_tree == haze.node_group()


def wiring(material):
    tree = material.node_tree
    links = {(link.from_node.name, link.to_node.name, link.to_socket.name) for link in tree.links}
    return {node.name: node.location[:] for node in tree.nodes}, links


def test_the_users_materials_take_haze_unasked_follow_new_links_and_come_back_whole():
    early = glowing_plane(-500).active_material
    before = wiring(early)
    sky = sw.add(sw.Sky.preset("noon", haze=1, haze_height=1e4, clouds=0, brightness=0))
    tree = glowing_plane(0, size=1000).active_material.node_tree
    looking_down_from(200)
    left = math.exp(-3.912e-3 * 1e4 * (1 - math.exp(-0.02)))
    assert rendered().mean() == pytest.approx(left, rel=0.01)

    brighter = tree.nodes.new("ShaderNodeEmission")
    brighter.inputs["Strength"].default_value = 3
    output = next(each for each in tree.nodes if getattr(each, "target", "") == "ALL")
    tree.links.new(brighter.outputs[0], output.inputs[0])
    bpy.context.view_layer.update()
    assert tree.get_output_node("EEVEE").inputs[0].links[0].from_node.get("shapewright") == "Haze"
    assert brighter.outputs[0].links[1].to_node.node_tree == haze.node_group()
    assert rendered().mean() == pytest.approx(3 * left, rel=0.01)

    assert wiring(early) != before
    sw.update(sky, haze_everything=False)
    assert wiring(early) == before
    assert rendered().mean() == pytest.approx(3)


def test_haze_that_the_user_has_deleted_stays_away():
    material = glowing_plane(0).active_material
    sky = sw.add(sw.Sky.preset("noon"))
    nodes = material.node_tree.nodes
    nodes.remove(next(each for each in nodes if each.get("shapewright") == haze.NAME))
    sw.update(sky, haze=0.5)
    assert hazing.lacking([material])


@pytest.mark.parametrize("shader", ["ShaderNodeBsdfPrincipled", "ShaderNodeMixShader"])
def test_the_clear_parts_of_a_card_take_no_haze(shader):
    sw.add(sw.Sky.preset("noon", haze=1, clouds=0, brightness=0))
    glowing_plane(0, size=1000)
    looking_down_from(200)
    alone = rendered().mean()
    tree = glowing_plane(50, size=1000).active_material.node_tree
    bpy.context.view_layer.update()
    clear = tree.nodes.new(shader)
    if "Alpha" in clear.inputs:
        clear.inputs["Alpha"].default_value = 0
    else:
        clear.inputs[0].default_value = 1
        tree.links.new(tree.nodes.new("ShaderNodeBsdfTransparent").outputs[0], clear.inputs[2])
    output = next(each for each in tree.nodes if getattr(each, "target", "") == "ALL")
    tree.links.new(clear.outputs[0], output.inputs[0])
    assert rendered().mean() == pytest.approx(alone, rel=0.01)
