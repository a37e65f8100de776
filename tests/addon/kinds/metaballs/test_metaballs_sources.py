import bpy
import numpy as np

import shapewright as sw
from shapewright.addon.nodes import groups
from support import ROOT, assert_matches_settings, scene_positions


def test_balls_from_mesh_of_format_1_go_on_following_with_their_keyframed_mass():
    """Blender 4.2 wrote the file: a cube's corners, whose mass is 0.5 at frame 1 and 0.75 at 3."""
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests/fixtures/format-1/balls-from-mesh.blend"))
    obj, cube = bpy.data.objects["Blob"], bpy.data.objects["Cube"]
    assert not obj.modifiers
    assert_matches_settings(obj)
    cube.location.z = 2
    for frame, mass in ((1, 0.5), (3, 0.75)):
        bpy.context.scene.frame_set(frame)
        balls = np.array(sw.settings(obj).balls)
        np.testing.assert_allclose(balls[:, :3], scene_positions(cube) + np.array([3, 0, 2]))
        assert set(balls[:, 3]) == {mass} == {obj["metaballs_mass"]}
        assert_matches_settings(obj)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.shapewright.balls_from_handles()
    assert sw.settings(obj).balls == ((0, 0, 0, 0.5), (1, 0, 0, 0.25))
    assert_matches_settings(obj)


def follow(source, **options):
    obj = sw.add(sw.Metaballs(balls=[(0, 0, 0, 1)], cell_size=0.04))
    bpy.ops.shapewright.balls_from_mesh(source=source.name, **options)
    return obj


def extent(obj):
    return [scene_positions(obj).min(axis=0), scene_positions(obj).max(axis=0)]


def test_edges_become_capsules_with_the_radii_of_their_ends():
    data = bpy.data.meshes.new("Stick")
    data.from_pydata([(0, 0, 0), (0, 2, 0)], [(0, 1)], [])
    data.attributes.new("radius", "FLOAT", "POINT").data.foreach_set("value", [0.2, 0.5])
    stick = bpy.data.objects.new("Stick", data)
    bpy.context.collection.objects.link(stick)
    obj = follow(stick, parts="edges")
    np.testing.assert_allclose(extent(obj), [(-0.5, -0.2, -0.5), (0.5, 2.5, 0.5)], atol=0.01)
    bpy.ops.shapewright.balls_from_handles()
    assert not sw.settings(obj).shapes


def test_bones_become_capsules_and_follow_the_pose():
    bpy.ops.object.armature_add()
    rig = bpy.context.object
    rig.data.bones[0].head_radius, rig.data.bones[0].tail_radius = 0.3, 0.15
    obj = follow(rig)
    np.testing.assert_allclose(extent(obj), [(-0.3, -0.3, -0.3), (0.3, 0.3, 1.15)], atol=0.01)
    rig.pose.bones[0].rotation_quaternion = (0, 1, 0, 0)
    bpy.context.view_layer.update()
    np.testing.assert_allclose(extent(obj), [(-0.3, -0.3, -1.15), (0.3, 0.3, 0.3)], atol=0.01)


def test_hidden_armature_goes_on_moving_its_balls(capfd):
    bpy.ops.object.armature_add()
    obj = follow(rig := bpy.context.object)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.armature.bone_primitive_add()
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones[1].driver_add("location", 0).driver.expression = "frame"
    rig.driver_add("location", 2).driver.expression = "frame"
    bpy.context.view_layer.update()
    rig.hide_viewport = rig.hide_render = True
    bpy.context.scene.frame_set(3)
    places = np.array(sw.settings(obj).balls)[:, :3]
    np.testing.assert_allclose(places, [(0, 0, 3.5), (3, 0, 3.5)], atol=0.05)
    assert "Failed" not in "".join(capfd.readouterr())


def test_particles_and_node_points_become_balls():
    bpy.ops.mesh.primitive_plane_add(location=(0, 0, 1))
    plane = bpy.context.object
    drops = plane.modifiers.new("Drops", "PARTICLE_SYSTEM").particle_system.settings
    drops.count, drops.frame_start, drops.frame_end, drops.particle_size = 6, 0, 3, 0.125
    obj = follow(plane, parts="points")
    counts = [len(sw.settings(obj).balls)]
    for frame in (2, 3, 4):
        bpy.context.scene.frame_set(frame)
    assert counts[0] < len(sw.settings(obj).balls) == 6
    assert_matches_settings(obj)

    def body(tree, given):
        inputs = {"Mesh": given["Geometry"], "Radius": 0.25}
        return {"Geometry": tree.node("GeometryNodeMeshToPoints", inputs)["Points"]}

    sockets = {"Geometry": "Geometry"}
    plane.modifiers.clear()
    group = groups.group("Dots", "GeometryNodeTree", sockets, sockets, body)
    plane.modifiers.new("Dots", "NODES").node_group = group
    bpy.context.view_layer.update()
    assert set(sw.settings(obj).balls) == {(x, y, 1, 0.25) for x in (-1, 1) for y in (-1, 1)}
