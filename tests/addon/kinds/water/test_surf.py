import bpy
import numpy as np
import pytest
import trimesh
from water_support import camera_with, evaluated, glowing_plane, look_down, rendered, show

import shapewright as sw
from shapewright.addon.environment import wet_sand
from shapewright.addon.environment.sea import seas
from shapewright.addon.kinds.water import courses, parts
from shapewright.addon.live import attributes
from shapewright.addon.live.materials import MaterialSpec, material_for
from shapewright.addon.nodes.maths import NodeMaths
from support import scene_positions

SMALL = {"size": 64, "resolution": 33, "components": 8, "horizon": False, "follow_terrain": False}


def beach(**values):
    """The waterline is at y = -20, and the sea runs south."""
    land = sw.add(sw.Terrain(resolution=5, size=200, height=1, sea_level=0))
    for vertex in land.data.vertices:
        vertex.co.z = -(vertex.co.y + 20) / 12
    land.data.materials[0] = glowing_plane(-500).active_material
    return land, sw.add(sw.Water.preset("ocean", **SMALL | values))


def flown_over(obj, frame):
    (sea,) = seas([obj])
    sea.move_to(frame, 24)
    return sea.surface


def key(obj, name, *keys):
    for frame, value in keys:
        obj[f"water_{name}"] = value
        obj.keyframe_insert(f'["water_{name}"]', frame=frame)
    obj.update_tag()
    bpy.context.view_layer.update()


def test_the_shader_geometry_floats_and_fly_share_one_surface_with_keyframed_heights():
    _, obj = beach(surf_detail=3)
    bpy.ops.object.empty_add(location=(3, 4, 0))
    bpy.ops.shapewright.float()
    key(obj, "tide_height", (1, 0.2), (101, 2.2))
    show(obj, lambda tree, _own: tree.node("ShaderNodeNewGeometry")["Position"])
    # White water is piled on the wave, in the shader alone.
    waves, moved = (parts.find(obj.active_material, name) for name in ("Waves", "Displacement"))
    waves.id_data.links.new(waves.outputs["Offset"], moved.inputs["Vector"])
    places = look_down(width=28, pixels=12)
    surface = flown_over(obj, 51)
    heights = surface.heights(places)
    np.testing.assert_allclose(rendered(51)[:, 2] - 10, heights, atol=0.06)
    assert np.abs(heights - sw.settings(obj).surface(51).heights(places)).max() > 0.2
    place = evaluated(bpy.data.objects["Empty"], 51).matrix_world.translation
    np.testing.assert_allclose(place, surface.moved([(3, 4)])[0], atol=5e-3)

    sw.update(obj, geometry=True, surf_detail=0, components=5)
    rest = scene_positions(obj)
    expected = {frame: flown_over(obj, frame).moved(rest) for frame in (1, 90)}
    assert np.ptp(expected[90][:, 2]) > 3 * np.ptp(expected[1][:, 2])
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    sw.unregister()
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    for frame, points in expected.items():
        found = scene_positions(evaluated(bpy.data.objects["Water"], frame))
        np.testing.assert_allclose(found, points, atol=5e-3)


def test_finer_faces_join_the_coarse_ones_without_a_crack():
    _, obj = beach(surf_detail=2, tide_height=0.5, wave_height=0)
    shown = evaluated(obj, 1)
    mesh = trimesh.Trimesh(scene_positions(shown), attributes.triangles(shown.data), process=False)
    assert len(shown.data.polygons) > 4 * len(obj.data.polygons)
    assert mesh.area == pytest.approx(64**2)
    rim = mesh.edges[trimesh.grouping.group_rows(mesh.edges_sorted, require_count=1)]
    np.testing.assert_allclose(np.abs(mesh.vertices[rim]).max(axis=-1), 32)
    sw.update(obj, surf_detail=0)
    assert not obj.modifiers


def test_sand_is_wet_as_far_as_the_waves_run_and_dries_when_the_sea_goes():
    def glowing(tree):
        return {
            "Emission Color": (1, 1, 1, 1),
            "Emission Strength": wet_sand.wetness(NodeMaths(tree)).handle,
        }

    land, obj = beach()
    land.data.materials[0] = material_for(MaterialSpec("Sand", (0, 0, 0), 1, detail=glowing))
    bpy.context.scene.world = None
    look_down(width=0.01, pixels=1)
    obj.visible_camera = False

    def wetness(y, frame=1):
        bpy.context.scene.camera.location.y = y
        return rendered(frame).mean()

    found = [wetness(-21, frame) for frame in (1, 50, 100)]
    assert wet_sand.DAMP <= min(found) < max(found) - 0.05
    assert wetness(-35) == 0
    bpy.data.objects.remove(obj)
    assert wetness(-21) == 0


def test_a_wake_lies_behind_a_keyframed_hull_and_goes_with_it():
    obj = sw.add(sw.Water(**SMALL))
    bpy.ops.mesh.primitive_cube_add(location=(-50, 0, 0))
    hull = bpy.context.object
    hull.keyframe_insert("location", frame=1)
    hull.location.x = 50
    hull.keyframe_insert("location", frame=481)
    hull.visible_camera = False
    bpy.ops.shapewright.float()
    show(obj, lambda _tree, own: parts.find(own, "Wakes").outputs["Wake Foam"])
    look_down(width=50, pixels=5)
    foam = rendered(241)[:, 0].reshape(5, 5)[1:4, 1:4] - 10
    assert foam[1, 0] > 0.3
    assert max(foam[1, 2], foam[0].max(), foam[2].max()) < 0.01
    bpy.data.objects.remove(hull)
    assert rendered(241).max() == pytest.approx(10)


def test_a_camera_under_the_sea_sees_things_fade_into_it_and_one_in_a_trough_does_not():
    sw.add(sw.Sky(brightness=0))
    sw.add(sw.Water(**SMALL, clarity=4)).visible_camera = False
    glowing_plane(-14, size=9)
    bpy.ops.shapewright.add_haze()
    camera = camera_with(2)
    camera.data.lens, bpy.context.scene.cycles.samples = 500, 4
    for height, left in ((-2, np.exp(-1)), (-1, 1)):
        camera.location.z = height
        assert rendered().mean() == pytest.approx(left, rel=0.01)


def test_a_keyframed_colour_plays():
    obj = sw.add(sw.Water(**SMALL))
    key(obj, "deep_colour", (1, (0.0, 0.0, 0.0)), (11, (1.0, 0.5, 0.0)))
    bpy.context.scene.frame_set(6)
    deep = parts.find(obj.active_material, "Surface").inputs["Deep"].default_value
    assert deep[:3] == pytest.approx((0.5, 0.25, 0))


def drops(frame):
    bpy.context.scene.frame_set(frame)
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.object.type == "POINTCLOUD":
            places = np.zeros((len(each.object.data.points), 3), np.float32)
            each.object.data.attributes["position"].data.foreach_get("vector", places.ravel())
            return places
    return np.zeros((0, 3))


def test_spray_flies_where_waves_break_loops_and_goes_with_its_setting():
    _, obj = beach(spray=1, foam=0, loop=96, tide_height=1, wave_height=0)
    bpy.ops.object.camera_add(location=(0, -10, 5))
    bpy.context.scene.camera = bpy.context.object
    places = np.concatenate([drops(frame) for frame in (1, 33, 65)])
    # A wave a metre high breaks in about 1.3 m of water, 16 m from this beach.
    assert len(places) > 1000
    assert -22 < np.percentile(places[:, 1], 5) < np.percentile(places[:, 1], 95) < 4
    assert 0.8 < places[:, 2].max() < 3
    np.testing.assert_allclose(drops(33 + 96), drops(33), atol=1e-3)
    sw.update(obj, spray=0)
    assert not obj.children


@pytest.mark.parametrize("shape", ["bezier_circle", "bezier_curve", "nurbs_circle", "nurbs_path"])
@pytest.mark.parametrize("is_fixed", [False, True])
def test_the_course_along_a_path_is_where_blender_takes_the_hull(shape, is_fixed):
    is_ring, add = "circle" in shape, getattr(bpy.ops.curve, f"primitive_{shape}_add")
    add(radius=20, location=(5, 3, 0), rotation=(0, 0, 1))
    path = bpy.context.object
    path.data.bevel_depth = 0.1
    bpy.ops.mesh.primitive_cube_add()
    hull, scene = bpy.context.object, bpy.context.scene
    follow = hull.constraints.new("FOLLOW_PATH")
    follow.target, follow.use_fixed_location, follow.offset = path, is_fixed, -7
    owner, name, last = (follow, "offset_factor", 1) if is_fixed else (path.data, "eval_time", 90)
    for frame, value in ((1, 0), (200, last * (1 + is_ring))):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)
    sw.add(sw.Water(**SMALL))
    hull.select_set(True)
    bpy.ops.shapewright.float()
    for constraint in hull.constraints[1:]:
        constraint.enabled = False
    frames = np.arange(1, 200, 17)
    places = [complex(*evaluated(hull, int(each)).matrix_world.translation.xy) for each in frames]
    (move,) = courses.moves(hull, scene)
    np.testing.assert_allclose(move.at(frames), places, atol=0.15)


def test_a_wake_bends_with_its_hulls_course():
    obj = sw.add(sw.Water(**SMALL))
    bpy.ops.mesh.primitive_cube_add()
    hull = bpy.context.object
    for frame in range(1, 290, 6):  # a quarter of a circle in five seconds, to (20, 0) at frame 241
        angle = (frame - 241) / 240 * np.pi
        hull.location = 20 * np.cos(angle), 20 * np.sin(angle), 0
        hull.keyframe_insert("location", frame=frame)
    hull.visible_camera = False
    bpy.ops.shapewright.float()
    show(obj, lambda _tree, own: parts.find(own, "Wakes").outputs["Wake Foam"])
    look_down(width=0.01, pixels=1)

    def foam(x, y):
        bpy.context.scene.camera.location.xy = x, y
        return rendered(241).mean() - 10

    assert foam(20 * np.cos(1), -20 * np.sin(1)) > 0.3
    assert foam(20, -20) < 0.1
