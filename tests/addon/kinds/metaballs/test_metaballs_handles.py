import bpy
import numpy as np
import pytest
from scipy.spatial import KDTree

import shapewright as sw
from shapewright.addon import versions
from support import ROOT, assert_matches_settings, scene_positions

BALL = sw.Metaballs(balls=[(0, 0, 0, 1)], falloff="smooth", cell_size=0.1)


@pytest.mark.parametrize("unit", [1, 0.001])
def test_shapes_come_back_from_their_handles(unit):
    bpy.context.scene.unit_settings.scale_length = unit
    creature = sw.Metaballs.preset("creature", cell_size=0.06)
    obj = sw.add(creature)
    assert sw.settings(obj).shapes == creature.shapes
    np.testing.assert_allclose(sw.settings(obj).balls, creature.balls, atol=1e-6 * (unit != 1))
    shapes = [{"shape": "box", "rotation": [200, 120, -33.3]}]
    sw.update(obj, shapes=shapes)
    bpy.context.view_layer.update()
    assert sw.settings(obj).shapes.plain() == shapes
    assert [each.empty_display_type for each in obj.children].count("CUBE") == 1


@pytest.mark.parametrize("mode", ["XYZ", "ZXY"])
def test_ball_is_what_its_handle_shows(mode):
    obj = sw.add(BALL)
    (handle,) = obj.children
    handle.rotation_mode, handle.rotation_euler, handle.scale = mode, (1, 2, 3), (2, -0.5, 0.8)
    bpy.context.view_layer.update()
    local = scene_positions(obj) @ np.linalg.inv(handle.matrix_world.to_3x3()).T
    np.testing.assert_allclose(np.linalg.norm(local, axis=1), 1, rtol=0.02)
    sw.update(obj, colours=[(0, 1, 0)])
    assert handle.scale[:] == pytest.approx((2, -0.5, 0.8))
    assert_matches_settings(obj)


def test_handle_of_format_1_stays_round():
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "tests/fixtures/format-1/balls-from-mesh.blend"))
    bpy.context.view_layer.objects.active = obj = bpy.data.objects["Blob"]
    bpy.ops.shapewright.balls_from_handles()
    obj.children[0].scale = (4, 1, 2)
    bpy.context.view_layer.update()
    assert (sw.settings(obj).balls[0][3], len(sw.settings(obj).shapes)) == (2, 0)


@pytest.mark.parametrize("form", ["BALL", "CAPSULE", "PLANE", "ELLIPSOID", "CUBE"])
def test_blenders_metaballs_convert_with_their_surface_and_motion(form):
    scene = bpy.context.scene
    bpy.ops.object.metaball_add(type=form, radius=1, rotation=(0.3, 0.5, 1))
    lead = bpy.context.object
    lead.data.resolution, lead.data.elements[0].size_y, lead.scale = 0.04, 0.7, (1.2,) * 3
    dent = lead.data.elements.new()
    dent.co, dent.radius, dent.use_negative = (0, 0, 0.9), 0.8, True
    bpy.ops.object.metaball_add(radius=1)
    scene.frame_end = 3
    for frame in (1, 3):
        bpy.context.object.location.x = frame / 2
        bpy.context.object.keyframe_insert("location", frame=frame)
    theirs = {}
    for frame in (3, 1):
        scene.frame_set(frame)
        shown = lead.evaluated_get(bpy.context.evaluated_depsgraph_get())
        theirs[frame] = KDTree([lead.matrix_world @ each.co for each in shown.to_mesh().vertices])
    bpy.ops.shapewright.convert_metaballs()
    obj = bpy.context.object
    assert lead.hide_render
    for frame, tree in theirs.items():
        scene.frame_set(frame)
        assert np.percentile(tree.query(scene_positions(obj))[0], 99.5) < 0.04


def test_elements_that_appear_grow_or_turn_negative_convert():
    scene = bpy.context.scene
    scene.frame_end = 3
    bpy.ops.object.metaball_add(radius=2)
    data = bpy.context.object.data
    never, late, dent = (data.elements.new() for _ in range(3))
    never.hide, late.co, dent.co, dent.radius = True, (0, 2, 0), (1, 0, 0), 1
    bpy.ops.object.metaball_add(radius=2, location=(0, 0, 2))
    for frame in (1, 3):
        late.hide, dent.use_negative = frame == 1, frame == 3
        bpy.context.object.scale = (frame // 2,) * 3
        for owner, name in ((late, "hide"), (dent, "use_negative"), (bpy.context.object, "scale")):
            owner.keyframe_insert(name, frame=frame)
    bpy.ops.shapewright.convert_metaballs()
    for frame, masses in ((1, [1, 0, 0.5, 0]), (3, [1, 1, -0.5, 1]), (1, [1, 0, 0.5, 0])):
        scene.frame_set(frame)
        found = [ball[3] for ball in sw.settings(bpy.context.object).balls]
        assert found == pytest.approx(masses, abs=1e-5)
        assert_matches_settings(bpy.context.object)


@pytest.mark.parametrize("by_particles", [False, True])
def test_instanced_metaballs_are_refused_and_stay_in_view(by_particles):
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    bpy.ops.object.metaball_add()
    ball = bpy.context.object
    if by_particles:
        drops = cube.modifiers.new("Drops", "PARTICLE_SYSTEM").particle_system.settings
        drops.count, drops.render_type, drops.instance_object = 3, "OBJECT", ball
    else:
        ball.parent, cube.instance_type = cube, "VERTS"
    with pytest.raises(RuntimeError, match="instanced by Cube"):
        bpy.ops.shapewright.convert_metaballs()
    assert (len(bpy.data.objects), ball.hide_render) == (2, False)


@pytest.mark.parametrize(("unit", "has_parent"), [(1, False), (0.01, False), (0.01, True)])
def test_converted_keyframes_stay_few_and_in_place_in_any_unit(unit, has_parent):
    scene = bpy.context.scene
    scene.unit_settings.scale_length, scene.frame_end = unit, 5
    bpy.ops.object.metaball_add(type="CAPSULE", rotation=(0.2, 0, 4))
    ball = bpy.context.object
    for frame in (1, 5):
        ball.location.x = ball.rotation_euler.y = frame
        ball.keyframe_insert("location", frame=frame)
        ball.keyframe_insert("rotation_euler", index=1, frame=frame)
    ball.parent = bpy.data.objects.new("Parent", None) if has_parent else None
    poses = {k: scene.frame_set(k) or np.array(ball.matrix_world) for k in (2, 4)}
    bpy.ops.shapewright.convert_metaballs()
    (handle,) = bpy.context.object.children
    for frame, pose in poses.items():
        scene.frame_set(frame)
        assert np.array(handle.matrix_world.normalized()) == pytest.approx(pose, abs=1e-3)
        assert handle.scale[0] == pytest.approx(ball.data.elements[0].radius / 2)
    keys = {len(curve.keyframe_points) for curve in versions.fcurves(handle)}
    assert keys == {5 if has_parent else 2}


def test_still_metaball_converts_at_its_size_in_centimetres():
    bpy.context.scene.unit_settings.scale_length = 0.01
    bpy.ops.object.metaball_add(radius=40, location=(300, 0, 0))
    radius = bpy.context.object.data.elements[0].radius / 2
    bpy.ops.shapewright.convert_metaballs()
    assert sw.settings(bpy.context.object).balls[0] == pytest.approx((3, 0, 0, radius / 100))
