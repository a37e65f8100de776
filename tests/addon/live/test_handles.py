import bpy
import numpy as np
import pytest
import trimesh
from mathutils import Euler, Matrix, Vector

import shapewright as sw
from shapewright.addon.live import attributes, jobs, stored
from support import assert_matches_settings, scene_positions

POINTS = ((0, 0, 0), (1, 2, 0), (3, 2, 1), (4, 0, 0))
BALLS = ((0, 0, 0, 0.5), (1.5, 0, 0, 0.25), (0, 1, 0, -0.125), (0, 0, 1.5, 0.25))
CURVE = sw.Bezier(points=POINTS, samples=16, sides=5)
BLOB = sw.Metaballs(balls=BALLS, cell_size=0.2)
both_kinds = pytest.mark.parametrize("settings", [CURVE, BLOB], ids=["bezier", "metaballs"])


def evaluate():
    bpy.context.view_layer.update()


def handles(obj):
    empties = (child for child in obj.children if child.type == "EMPTY")
    return sorted(empties, key=lambda handle: handle.shapewright_order)


def rows(obj):
    settings = sw.settings(obj)
    return settings.points if settings.kind == "bezier" else settings.balls


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]


def shown_positions(obj):
    return scene_positions(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()))


def key(handle, heights):
    for frame, height in heights.items():
        handle.location.z = height
        handle.keyframe_insert("location", frame=frame)


def with_height(settings, index, height):
    name = "points" if settings.kind == "bezier" else "balls"
    changed = np.array(getattr(settings, name))
    changed[index, 2] = height
    return settings.replace(**{name: changed})


def reopen():
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.wm.open_mainfile(filepath="a.blend")


@both_kinds
def test_mesh_follows_a_handle_and_ignores_names_and_the_owners_transform(settings):
    obj = sw.add(settings)
    obj.parent = bpy.data.objects.new("Stage", None)
    bpy.context.collection.objects.link(obj.parent)
    obj.parent.scale, obj.parent.rotation_euler = (1, -3, 0.2), (1, 2, 3)
    obj.location, obj.rotation_euler = (100, 7, -3), (0.3, 0.2, 0.1)
    for handle, name in zip(handles(obj), "zyxw", strict=True):
        handle.name = name
    evaluate()
    assert sw.settings(obj) == settings
    bpy.data.objects["y"].location.z = 0.75
    evaluate()
    assert sw.settings(obj) == with_height(settings, 1, 0.75)
    assert_matches_settings(obj)


@both_kinds
def test_handles_are_added_duplicated_and_deleted_with_blenders_tools(settings):
    obj = sw.add(settings)
    before = rows(obj)
    obj.matrix_world = Matrix.LocRotScale((5, 0, 0), Euler((0, 0, 1)), (2, 2, 2))
    select(handles(obj)[1])
    bpy.ops.object.duplicate()
    bpy.context.object.location.z = 2
    bpy.ops.object.empty_add(location=obj.matrix_world @ Vector((1, 1, 1)))
    select(obj, bpy.context.object)
    bpy.ops.shapewright.make_handles()
    select(handles(obj)[0])
    bpy.ops.object.delete()
    evaluate()
    copy = (*before[1][:2], 2, *before[1][3:])
    expected = [before[1], copy, *before[2:], (1, 1, 1, 0.5)[: len(copy)]]
    np.testing.assert_allclose(rows(obj), expected, atol=1e-5)
    assert_matches_settings(obj)


def test_scale_is_mass_and_negative_handles_are_black():
    obj = sw.add(BLOB)
    first, second, negative, _ = handles(obj)
    assert negative.color[:3] == (0, 0, 0)
    first.scale *= 2
    second.scale.x *= -1  # mirroring changes nothing
    negative.shapewright_negative = False
    first.color = (0, 1, 0, 1)
    evaluate()
    assert [ball[3] for ball in rows(obj)] == [1, 0.25, 0.125, 0.25]
    assert sw.settings(obj).colours == ((0, 1, 0), *BLOB.colours[1:4])
    assert_matches_settings(obj)
    nearest = np.linalg.norm(scene_positions(obj) - (0, -9, -9), axis=1).argmin()
    assert attributes.read(obj.data, "Colour")[nearest, :3].argmax() == 1


def test_update_presets_and_revert_move_the_handles():
    obj = sw.add(BLOB)
    changes = {"balls": [(0, 0, 1, -1), (1, 0, 0, 2)], "colours": [(1, 0, 1)], "ball_rays": [0, 5]}
    sw.update(obj, **changes)
    assert sw.settings(obj) == BLOB.replace(**changes)
    assert [each.color[:3] for each in handles(obj)] == [(0, 0, 0), (1, 0, 1)]
    assert [each.shapewright_rays for each in handles(obj)] == [0, 5]
    for _ in range(2):
        handles(obj)[1].location.x += 1
        bpy.ops.shapewright.apply_preset(preset="dented")
        assert sw.settings(obj) == sw.Metaballs.preset("dented")
    obj.data.vertices[0].co.x += 1
    handles(obj)[0].location.x += 1
    evaluate()
    assert "would destroy" in obj.shapewright.problem
    bpy.ops.shapewright.revert()
    assert sw.settings(obj) == sw.Metaballs.preset("dented")


def test_too_few_handles_leave_the_mesh_and_say_why():
    obj = sw.add(CURVE)
    bpy.data.batch_remove(handles(obj)[1:])
    evaluate()
    assert "it has 1" in obj.shapewright.problem
    np.testing.assert_array_equal(scene_positions(obj), CURVE.mesh().positions)
    bpy.ops.shapewright.revert()
    assert sw.settings(obj) == CURVE


def test_deleting_every_ball_gives_no_surface_even_just_after_opening():
    sw.add(BLOB)
    reopen()
    obj = bpy.data.objects["Metaballs"]
    bpy.data.batch_remove(handles(obj))
    evaluate()
    assert (rows(obj), len(obj.data.vertices)) == ((), 0)
    reopen()
    evaluate()
    assert rows(bpy.data.objects["Metaballs"]) == ()


@both_kinds
@pytest.mark.parametrize("selected", [(), (0, 2), (0, 1, 2, 3)])
def test_duplicate_is_independent_whichever_handles_are_selected(settings, selected):
    obj = sw.add(settings)
    key(handles(obj)[1], {3: 1, 1: 0})
    evaluate()
    select(obj, *(handles(obj)[index] for index in selected))
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    evaluate()
    assert sw.settings(copy) == settings
    assert len(handles(copy)) == len(handles(obj)) == 4
    key(handles(copy)[1], {3: 2})
    bpy.context.scene.frame_set(3)
    for each, height in ((obj, 1), (copy, 2)):
        assert sw.settings(each) == with_height(settings, 1, height)
        assert_matches_settings(each)


@both_kinds
def test_linked_duplicate_shares_the_handles(settings):
    obj = sw.add(settings)
    bpy.ops.object.duplicate(linked=True)
    copy = bpy.context.object
    handles(obj)[1].location.z = 1
    evaluate()
    assert not copy.children
    assert sw.settings(copy) == with_height(settings, 1, 1)
    sw.update(copy, **with_height(settings, 1, 2).values())
    assert handles(obj)[1].location.z == 2
    evaluate()
    copy.data = copy.data.copy()
    evaluate()
    assert handles(copy)[1].location.z == 2


def test_order_survives_many_duplicates_in_one_gap():
    obj = sw.add(CURVE)
    handle = handles(obj)[1]
    for height in range(1, 40):
        handle = handle.copy()
        handle.location.z = height
        bpy.context.collection.objects.link(handle)
        evaluate()
    assert [point[2] for point in rows(obj)] == [0, *range(40), 1, 0]


@both_kinds
@pytest.mark.parametrize("link", [False, True])
def test_append_brings_handles_back(settings, link, tmp_path):
    handles(sw.add(settings, name="Shape"))[1].location.z = 1
    reopen()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=f"{tmp_path}/a.blend/Object/", filename="Shape", link=link)
    evaluate()
    obj = bpy.data.objects["Shape"]
    assert sw.settings(obj) == with_height(settings, 1, 1)
    assert len(obj.children) == (0 if link else 4)


def by_keyframes(handle):
    key(handle, {1: 0, 3: 2})


def by_driver(handle):
    handle.driver_add("location", 2).driver.expression = "frame - 1"


def by_constraint(handle):
    target = bpy.data.objects.new("Target", None)
    bpy.context.collection.objects.link(target)
    target.location = handle.location
    by_keyframes(target)
    handle.constraints.new("COPY_LOCATION").target = target


@pytest.mark.parametrize("animate", [by_keyframes, by_driver, by_constraint])
def test_animated_handles_play_and_render_even_when_hidden(animate):
    obj, scene = sw.add(BLOB), bpy.context.scene
    handle = handles(obj)[1]
    animate(handle)
    handle.hide_render = True
    expected = [with_height(BLOB, 1, height).mesh().positions for height in (0, 1, 2)]

    bpy.ops.object.camera_add(location=(0.5, -12, 1), rotation=(np.pi / 2, 0, 0))
    scene.camera, scene.render.engine, scene.frame_end = bpy.context.object, "CYCLES", 3
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 6
    scene.render.resolution_x = scene.render.resolution_y = 24
    scene.render.film_transparent, scene.render.filepath = True, "//frame#"
    scene.cycles.samples, scene.cycles.use_denoising = 1, False
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.render.render(animation=True)
    assert scene.render.use_lock_interface
    for frame in (1, 2, 3):
        alpha = np.reshape(bpy.data.images.load(f"//frame{frame}.png").pixels, (24, 24, 4))[..., 3]
        # Where the ball's centre is at each of the frames.
        assert [alpha[row, 16] > 0.5 for row in (8, 12, 16)] == [frame == k for k in (1, 2, 3)]

    handle.hide_viewport = True
    for frame in (3, 1, 2):
        scene.frame_set(frame)
        np.testing.assert_allclose(shown_positions(obj), expected[frame - 1], atol=1e-5)


@both_kinds
def test_bake_plays_without_the_extension(settings):
    obj, scene = sw.add(settings, name="Shape"), bpy.context.scene
    key(handles(obj)[1], {2: 0, 4: 2})
    scene.frame_start, scene.frame_end = 2, 6
    assert bpy.ops.shapewright.bake_handles() == {"FINISHED"}
    assert (scene.frame_current, len(bpy.data.meshes)) == (1, 4)
    scene.frame_set(3)
    assert not stored.is_stale(obj)
    sw.unregister()
    reopen()
    for frame, height in ((2, 0), (3, 1), (4, 2), (6, 2)):
        bpy.context.scene.frame_set(frame)
        expected = with_height(settings, 1, height).mesh().positions
        np.testing.assert_allclose(shown_positions(bpy.data.objects["Shape"]), expected, atol=1e-5)


def test_an_edit_switches_the_bake_off_and_freeing_leaves_nothing():
    obj, scene = sw.add(CURVE), bpy.context.scene
    key(handles(obj)[1], {1: 0, 3: 2})
    scene.frame_end = 3
    bpy.ops.shapewright.bake_handles()
    obj.location.x = 5
    scene.frame_set(2)
    assert obj.modifiers[0].show_render
    handles(obj)[2].location.x = 9
    np.testing.assert_array_equal(shown_positions(obj), sw.settings(obj).mesh().positions)
    assert not obj.modifiers[0].show_render
    bpy.ops.shapewright.bake_handles()
    assert [each.show_render for each in obj.modifiers] == [True]
    bpy.ops.shapewright.free_bake()
    assert (len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.node_groups)) == (5, 1, 0)


def test_a_frame_that_cannot_be_built_stops_the_bake():
    obj = sw.add(CURVE.replace(points=[(0, 0, 0), (0, 0, 1)]))
    key(handles(obj)[1], {3: 0, 1: 1})
    with pytest.raises(RuntimeError, match=r"Frame 3 .* no length"):
        bpy.ops.shapewright.bake_handles()
    assert (len(bpy.data.meshes), len(obj.modifiers), bpy.context.scene.frame_current) == (1, 0, 1)
    assert not obj.shapewright.problem


def test_slow_build_after_a_drag_ends_from_the_timer(monkeypatch):
    obj = sw.add(BLOB)
    monkeypatch.setattr(jobs, "first_slice", lambda: 0)
    for height in (1, 2):
        handles(obj)[1].location.z = height
        evaluate()
    np.testing.assert_array_equal(scene_positions(obj), BLOB.mesh().positions)
    list(iter(jobs._tick, None))
    np.testing.assert_array_equal(scene_positions(obj), with_height(BLOB, 1, 2).mesh().positions)


def test_keyframed_blob_exports_to_gltf_with_its_faces_and_colours():
    obj = sw.add(BLOB)
    key(handles(obj)[1], {1: 0, 3: 2})
    bpy.context.scene.frame_set(3)
    sw.export(obj, "a.glb")
    expected = with_height(BLOB, 1, 2).mesh()
    (read,) = trimesh.load("a.glb", process=False).geometry.values()
    assert len(read.faces) == expected.topology.face_count
    colours = read.visual.vertex_attributes["color"][:, :3]
    colours = colours / (np.iinfo(colours.dtype).max if colours.dtype.kind == "u" else 1)
    top = read.vertices[:, 1].argmax()
    ours = expected.layers["Colour"].values()[expected.positions[:, 2].argmax(), :3]
    np.testing.assert_allclose(colours[top], ours, atol=0.01)
    assert_matches_settings(obj)


def test_normals_are_the_fields_and_are_no_hand_work():
    obj = sw.add(sw.Metaballs(balls=[(0, 0, 0, 1)], cell_size=0.3))

    def error():
        normals = np.array([each.vector for each in obj.data.corner_normals])
        points = scene_positions(obj)[attributes.read(obj.data, ".corner_vert")]
        return np.abs(normals - points / np.linalg.norm(points, axis=1, keepdims=True)).max()

    for changes in ({"threshold": 1.001}, {"field_normals": False}, {"threshold": 0.8}):
        assert error() < 2e-3 if sw.settings(obj).field_normals else error() > 0.02
        sw.update(obj, **{"field_normals": True} | changes)
    bpy.ops.mesh.customdata_custom_splitnormals_clear()
    obj.data.normals_split_custom_set_from_vertices([(0.6, 0, 0.8)] * len(obj.data.vertices))
    with pytest.raises(sw.HandWorkError):
        sw.update(obj, threshold=0.5)


def test_balls_follow_another_meshs_vertices():
    bpy.ops.mesh.primitive_cube_add(location=(3, 0, 0))
    cube = bpy.context.object
    cube.hide_render = cube.hide_viewport = True
    obj = sw.add(BLOB, location=(1, 0, 0))
    with pytest.raises(RuntimeError, match="another mesh"):
        bpy.ops.shapewright.balls_from_mesh(source=obj.name)
    bpy.ops.shapewright.balls_from_mesh(source=cube.name)
    cube.location.z = 1
    cube.data.vertices[0].co.x = -2
    evaluate()
    sw.update(obj, colours=[(0, 1, 0)], threshold=1.25)
    expected = scene_positions(cube) + np.array([2, 0, 1])
    np.testing.assert_allclose(np.array(rows(obj))[:, :3], expected, atol=1e-6)
    assert sw.settings(obj).colours == ((0, 1, 0),)
    cube.location.z = 2
    evaluate()
    assert_matches_settings(obj)
    bpy.ops.shapewright.balls_from_handles()
    assert rows(obj) == BALLS
    assert_matches_settings(obj)
