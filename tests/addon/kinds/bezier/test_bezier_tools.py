import bmesh
import bpy
import numpy as np
import pytest
from scipy.interpolate import BPoly
from scipy.spatial import KDTree

import shapewright as sw
from shapewright.addon import versions
from shapewright.addon.live import inputs
from shapewright.addon.nodes import groups
from support import assert_matches_settings, scene_positions

CURVE = sw.Bezier(samples=24, sides=4)
T = np.linspace(0, 1, 33)


def evaluated(obj):
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def test_adding_a_point_and_splitting_keep_the_shape():
    obj = sw.add(CURVE, location=(1, 2, 3))
    obj.rotation_euler = (1, 0, 0)
    bpy.context.view_layer.objects.active = obj.children[0]
    bpy.ops.shapewright.add_control_point()
    assert len(obj.children) == 6
    np.testing.assert_allclose(sw.settings(obj).at(T), CURVE.at(T), atol=1e-6)
    bpy.ops.shapewright.split_curve(t=0.25)
    rest = bpy.context.object
    bpy.context.view_layer.update()
    np.testing.assert_allclose(rest.matrix_world, obj.matrix_world, atol=1e-6)
    for part, times in ((obj, T / 4), (rest, 0.25 + 0.75 * T)):
        np.testing.assert_allclose(sw.settings(part).at(T), CURVE.at(times), atol=1e-6)
        assert_matches_settings(part)
    rest.children[0].keyframe_insert("location")
    with pytest.raises(RuntimeError, match="keyframed"):
        bpy.ops.shapewright.split_curve()


@pytest.mark.parametrize("tolerance", [0.05, 0.001])
def test_blender_curve_stays_within_the_tolerance(tolerance):
    spring = sw.Bezier.preset("spring", samples=8)
    sw.add(spring).scale = (2, 2, 2)
    bpy.ops.shapewright.convert_curve(tolerance=tolerance)
    path = bpy.context.object
    assert (path.type, path.data.use_path) == ("CURVE", True)
    points = np.array([path.matrix_world @ each.co for each in evaluated(path).to_mesh().vertices])
    exact = KDTree(2 * spring.at(np.linspace(0, 1, 100_000)))
    assert exact.query([*points, *(points[1:] + points[:-1]) / 2])[0].max() < tolerance


def test_construction_shows_every_level_at_a_keyframed_t_without_the_extension():
    obj = sw.add(CURVE.replace(construction=True, t=0.25))
    child = next(each for each in obj.children if each.type == "MESH")
    modifier = child.modifiers[0]
    owner, path = versions.modifier_input(modifier, groups.identifiers(modifier.node_group)["t"])
    owner.keyframe_insert(path, frame=1)
    sw.update(obj, t=0.75)
    owner.keyframe_insert(path, frame=3)
    bpy.context.scene.frame_set(2)
    assert sw.settings(obj).t == pytest.approx(0.5)

    sw.unregister()
    control = np.array(CURVE.points)
    for frame, t in ((1, 0.25), (3, 0.75)):
        bpy.context.scene.frame_set(frame)
        shown = evaluated(child)
        vertices = KDTree(scene_positions(shown))
        for first in range(5):
            for last in range(first, 5):
                point = BPoly(control[first : last + 1, None], [0, 1])(t)
                assert vertices.query(point)[0] < (0.15 if last - first == 4 else 0.05)
        worn = {shown.data.materials[face.material_index].name for face in shown.data.polygons}
        assert len(worn) == 5
    sw.register()
    sw.update(obj, construction=False)
    assert child.hide_viewport  # it has the user's keyframes, so it waits to be needed again
    assert child.hide_render


def test_default_tolerance_is_a_millimetre_in_a_scene_of_millimetres():
    bpy.context.scene.unit_settings.scale_length = 0.001
    sw.add(CURVE)
    bpy.ops.shapewright.convert_curve()
    path = bpy.context.object
    points = np.array([path.matrix_world @ each.co for each in evaluated(path).to_mesh().vertices])
    assert KDTree(1000 * CURVE.at(np.linspace(0, 1, 100_000))).query(points)[0].max() < 1


def test_handles_hold_weights_and_radii_and_the_construction_is_rational():
    curve = CURVE.replace(weights=[1, 5], radii=[1, 2, 0.5], radius=0.01, construction=True, t=0.3)
    obj = sw.add(curve)
    assert sw.settings(obj) == curve
    obj.children[2 + (obj.children[0].type == "MESH")].shapewright_weight = 0.25
    bpy.context.view_layer.update()
    assert sw.settings(obj).weights == ((1,), (5,), (0.25,), (1,), (1,))
    assert_matches_settings(obj)
    shown = evaluated(next(each for each in obj.children if each.type == "MESH"))
    faces = [
        f for f in shown.data.polygons if shown.data.materials[f.material_index].name[0] == "P"
    ]
    centre = np.mean([face.center for face in faces], axis=0)
    np.testing.assert_allclose(centre, sw.settings(obj).at(0.3), atol=1e-4)


def test_profile_follows_a_closed_curve():
    bpy.ops.curve.primitive_bezier_circle_add(radius=3)
    circle, obj = bpy.context.object, sw.add(CURVE)
    obj.shapewright.bezier.input_profile = circle
    circle.scale.y = 0.5
    bpy.context.view_layer.update()
    np.testing.assert_allclose(np.max(sw.settings(obj).profile, axis=0), (1, 0.5), atol=1e-3)
    assert_matches_settings(obj)
    bpy.ops.shapewright.round_profile()
    assert (sw.settings(obj), obj.shapewright.bezier.input_profile) == (CURVE, None)


def test_letter_is_a_profile():
    bpy.ops.object.text_add()
    letter = bpy.context.object
    letter.data.body = "G"
    bpy.ops.object.convert(target="CURVE")
    face = letter.to_mesh()
    area = sum(each.area for each in face.polygons) / max(v.co.length for v in face.vertices) ** 2
    obj = sw.add(sw.Bezier(points=[(0, 0, 0), (2, 0, 0)], radius=1, samples=3))
    inputs.link(obj, "profile", letter)
    assert not obj.data.validate()
    solid = bmesh.new()
    solid.from_mesh(obj.data)
    assert all(edge.is_contiguous for edge in solid.edges)
    assert solid.calc_volume(signed=True) == pytest.approx(2 * area, rel=1e-4)


@pytest.mark.parametrize("turn", [(np.pi / 2, 0, 0), (0, np.pi / 2, 0)])
def test_profile_may_be_drawn_from_the_front_or_the_side(turn):
    bpy.ops.curve.primitive_bezier_circle_add(rotation=turn)
    circle = bpy.context.object
    bpy.ops.object.transform_apply()
    obj = sw.add(CURVE)
    inputs.link(obj, "profile", circle)
    assert np.linalg.norm(sw.settings(obj).profile, axis=1) == pytest.approx(1, abs=0.01)
