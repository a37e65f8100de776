import math

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon import versions
from shapewright.addon.kinds.bezier import construction, lesson
from shapewright.addon.live import attributes, companions
from shapewright.addon.nodes import groups
from shapewright.addon.preview import viewport

LESSON = sw.Bezier.preset("lesson")


def shown(obj):
    graph = bpy.context.evaluated_depsgraph_get()
    return companions.find(obj, "labels").evaluated_get(graph).data


@pytest.mark.parametrize("weights", [[1] * 5, [1, 3, 0.5, 2, 1]])
def test_marks_show_the_bernstein_weights_at_a_keyframed_t(weights):
    obj = sw.add(LESSON.replace(weights=weights))
    owner, path = construction.t_input(companions.find(obj, construction.ROLE))
    owner.driver_add(path).driver.expression = "frame / 10"
    sw.unregister()
    for frame in (0, 3, 10):
        bpy.context.scene.frame_set(frame)
        points, tracks = attributes.positions(shown(obj)), attributes.read(shown(obj), "track")
        *discs, bar = (points[tracks == each] for each in np.unique(tracks)[1:])
        heights = [(each[:, 2].mean() - bar[:, 2].min()) / np.ptp(bar[:, 2]) for each in discs]
        t = frame / 10
        terms = np.array([math.comb(4, k) * t**k * (1 - t) ** (4 - k) for k in range(5)]) * weights
        assert heights == pytest.approx(terms / terms.sum(), abs=1e-3)
        assert [each[:, 0].mean() for each in discs] == pytest.approx([bar[:, 0].mean()] * 5)


@pytest.mark.parametrize(("axes", "facing"), [("xyz", (0, -1, 0)), ("xzy", (0, 0, 1))])
def test_each_point_has_a_label_that_faces_the_viewer(axes, facing):
    points = np.array(LESSON.points)[:, ["xyz".index(each) for each in axes]]
    data = shown(sw.add(LESSON.replace(points=points, plot=False)))
    gaps = np.linalg.norm(attributes.positions(data)[:, None] - points, axis=2)
    assert 0.08 < gaps.min(axis=0).min() <= gaps.min(axis=0).max() < 0.4
    assert min(np.dot(face.normal, facing) for face in data.polygons if face.area > 1e-7) > 0.99


@pytest.mark.parametrize("axes", ["xyz", "xzy", "yxz"])
def test_labels_and_plot_turn_upright_to_the_camera(axes):
    obj = sw.add(LESSON.replace(points=np.array(LESSON.points)[:, list(map("xyz".index, axes))]))
    obj.rotation_euler, flat = (0.3, 0, 1), attributes.positions(shown(obj))
    child = companions.find(obj, "labels")
    known = groups.identifiers(child.modifiers[0].node_group)
    versions.set_modifier_input(child.modifiers[0], known[lesson.IN_VIEWPORT], True)
    child.update_tag()
    assert attributes.positions(shown(obj)) == pytest.approx(flat)  # with no camera
    bpy.ops.object.camera_add(rotation=(1.2, 0.1, 2.5))
    bpy.context.scene.camera = camera = bpy.context.object
    pivots = attributes.read(shown(obj), "pivot")
    to_camera = np.array((camera.matrix_world.inverted() @ obj.matrix_world).to_3x3())
    expected = (flat - pivots) @ lesson.view_of(sw.settings(obj)).T
    seen = (attributes.positions(shown(obj)) - pivots) @ to_camera.T
    np.testing.assert_allclose(seen, expected, atol=1e-5)


def test_labels_stay_outside_the_polygon_for_a_camera_behind():
    obj = sw.add(LESSON.replace(plot=False))
    child, flat = companions.find(obj, "labels"), attributes.positions(shown(obj))
    known = groups.identifiers(child.modifiers[0].node_group)
    versions.set_modifier_input(child.modifiers[0], known[lesson.IN_VIEWPORT], True)
    bpy.ops.object.camera_add(rotation=(math.pi / 2, 0, math.pi))
    bpy.context.scene.camera = bpy.context.object
    child.update_tag()
    turned = attributes.positions(shown(obj))
    assert np.abs(turned - flat).max() > 0.1
    assert np.ptp(turned[:, 0]) == pytest.approx(np.ptp(flat[:, 0]), abs=1e-4)


def test_the_lesson_leaves_nothing_behind():
    obj = sw.add(LESSON)
    sw.update(obj, construction=False)
    assert (companions.of(obj), obj.active_material.name) == ([], "Tube")
    sw.update(obj, construction=True)
    bpy.data.objects.remove(obj)
    bpy.context.view_layer.update()
    assert not bpy.data.objects


def test_view_faces_the_lesson_and_shows_its_colours_beside_metaballs():
    sw.add(sw.Metaballs(balls=[(0, 0, 0, 1)], cell_size=0.5))
    obj = sw.add(LESSON)
    area = next(each for each in bpy.context.screen.areas if each.type == "VIEW_3D")
    space = area.spaces.active
    viewport.reveal(obj)
    assert space.region_3d.view_rotation.to_euler()[:] == pytest.approx((math.pi / 2, 0, 0))
    assert space.shading.type == "MATERIAL"
