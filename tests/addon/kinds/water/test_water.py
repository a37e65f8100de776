import os
import sys
from unittest.mock import Mock

import bpy
import numpy as np
import pytest
import trimesh
from mathutils import Vector
from water_support import evaluated, glowing_plane, look_down, rendered, show

import shapewright as sw
from shapewright.addon import versions
from shapewright.addon.kinds.terrain import water_material
from shapewright.addon.kinds.water import interface, parts
from shapewright.addon.live.materials import material_for
from support import scene_positions

SMALL = {"size": 32, "resolution": 33, "components": 8, "horizon": False}


def small_water(**values):
    return sw.Water(**SMALL | values)


def assert_moves_as_numpy_says(obj, frame, sky=None, fps=24):
    expected = sw.settings(obj).surface(frame, fps, sky).moved(scene_positions(obj))
    np.testing.assert_allclose(scene_positions(evaluated(obj, frame)), expected, atol=2e-3)


def position(tree, _own):
    return tree.node("ShaderNodeNewGeometry")["Position"]


ENGINES = [
    "CYCLES",
    pytest.param(
        versions.EEVEE,
        marks=pytest.mark.skipif(
            not os.environ.get("EEVEE"), reason="slow in software: set EEVEE=1"
        ),
    ),
]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("geometry", [False, True])
def test_rendered_heights_match_numpy(engine, geometry):
    sky = sw.Sky(start_time="23:59:58")
    sw.add(sky)
    water = small_water(resolution=129, geometry=geometry)
    show(sw.add(water), position)
    places = look_down(width=24, pixels=24, engine=engine)
    heights = rendered(frame=30)[:, 2] - 10
    np.testing.assert_allclose(heights, water.surface(30, sky=sky).heights(places), atol=0.03)
    assert np.ptp(heights) > 0.5


def test_normals_come_from_the_formula_on_a_mesh_of_one_face():
    water = small_water(resolution=2, tide_steepness=0, wave_steepness=0)
    show(sw.add(water), lambda tree, own: parts.find(own, "Waves").outputs["Normal"])
    places = look_down(width=24, pixels=16)
    normals = water.surface(9).normals(places)
    np.testing.assert_allclose(rendered(frame=9) - 10, normals, atol=0.005)
    assert normals[:, 2].min() < 0.98


def test_the_most_waves_and_wakes_fit_into_one_shader():
    sw.add(sw.Sky(clouds=0, haze=0.1, cloud_shadows=1))
    sw.add(small_water(components=8, resolution=2, deep_colour=(0, 0.5, 0), foam=0))
    sw.update(bpy.context.object, components=64, shoaling=True)
    for place in range(9):
        bpy.ops.mesh.primitive_cube_add(location=(90, 9 * place, 0))
        bpy.ops.shapewright.float()
    look_down(width=24, pixels=4)
    red, green, _ = np.median(rendered(), axis=0)
    assert green > 0.2 > red


@pytest.mark.parametrize(
    "values", [{}, {"loop": 50}, {"speed": 0.5}, {"components": 3}, {"wind_speed": 9}]
)
def test_real_geometry_follows_the_clock_and_the_frame_rate(values):
    obj = sw.add(small_water(geometry=True))
    sw.update(obj, **values)
    assert_moves_as_numpy_says(obj, 20)
    sky = sw.add(sw.Sky(start_time="23:00"))
    sky.shapewright.sky.speed = 7
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = 30, 1.001
    for frame in (-4, 100_000):
        assert_moves_as_numpy_says(obj, frame, sw.settings(sky), 30 / np.float32(1.001).item())
    bpy.data.objects.remove(sky)
    bpy.context.view_layer.update()
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = 24, 1
    assert_moves_as_numpy_says(obj, 20)
    assert (len(obj.modifiers), len(obj.animation_data.drivers)) == (1, 2)


def test_the_switch_comes_and_goes_and_exports():
    obj, sky = sw.add(small_water()), sw.add(sw.Sky(speed=3))
    sw.update(obj, geometry=True)
    bpy.context.scene.frame_set(12)
    sw.export(obj, "sea.ply")
    points = trimesh.load_mesh("sea.ply").vertices
    sea = sw.settings(obj).surface(12, sky=sw.settings(sky))
    np.testing.assert_allclose(points[:, 2], sea.heights(points), atol=2e-3)
    sw.update(obj, geometry=False)
    assert not obj.modifiers
    assert not obj.animation_data.drivers


@pytest.mark.parametrize("suffix", ["glb", "obj", "fbx"])
def test_exporters_are_given_a_plain_colour(suffix):
    obj = sw.add(small_water(components=32, resolution=3, geometry=True))
    sw.export(obj, f"sea.{suffix}")
    assert os.path.getsize(f"sea.{suffix}")
    if suffix == "glb":
        colour = trimesh.load_scene("sea.glb").dump()[0].visual.material.baseColorFactor
        np.testing.assert_allclose(colour / 255, obj.color, atol=0.01)


def test_a_duplicate_has_its_own_waves_and_a_users_material_stays():
    def first_wave(obj):
        return parts.find(obj.data.materials[0], "Waves").inputs["Orbit 1"].default_value[:]

    original = sw.add(small_water())
    before = first_wave(original)
    bpy.ops.object.duplicate()
    copy = bpy.context.view_layer.objects.active
    sw.update(copy, tide_height=5)
    assert first_wave(original) == before != first_wave(copy)
    copy.data.materials[0] = own = bpy.data.materials.new("Own")
    sw.update(copy, tide_height=1, resolution=5)
    assert list(copy.data.materials) == [own]


def test_the_sea_keeps_to_the_terrains_level_until_it_is_moved():
    sea = sw.add(small_water())
    land = sw.add(sw.Terrain(resolution=9, sea_level=40), location=(0, 0, 5))
    land.scale.z = 2
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    assert sea.location.z == 85
    sw.update(land, sea_level=10)
    bpy.context.view_layer.update()
    assert sea.location.z == 25
    sea.location.z = 3
    sw.update(land, sea_level=20)
    bpy.context.view_layer.update()
    assert sea.location.z == 3
    assert sw.add(small_water(follow_terrain=False)).location.z == 0


def test_depth_follows_a_sculpted_and_moved_terrain_after_reopening():
    land = sw.add(sw.Terrain(resolution=9, size=64, height=1, sea_level=30))
    sw.add(small_water(tide_height=0, wave_height=0))
    for vertex in land.data.vertices:
        vertex.co.z = vertex.co.x / 4 + vertex.co.y / 8
    land.location, land.rotation_euler.z = (4, 0, 0), np.pi / 2
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    sw.unregister()
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    assert len(bpy.data.images) == 3  # the depths, the approach and the pattern

    def depth(_tree, own):
        return parts.find(own, "Surface").inputs["Depth"].links[0].from_socket

    show(bpy.data.objects["Water"], depth)
    x, y = look_down(width=24, pixels=8).T
    np.testing.assert_allclose(rendered()[:, 0] - 10, 30 - (y / 4 - (x - 4) / 8), atol=0.05)


def light_from_below():
    look_down(width=0.5, pixels=4)
    bpy.context.scene.cycles.samples = 64
    return rendered().mean(axis=0)


def test_the_bed_shows_through_by_beer_and_lambert():
    shallow, still = np.array([0.1, 0.5, 0.6]), {"tide_height": 0, "wave_height": 0, "surf": 0}
    land = sw.add(sw.Terrain(resolution=9, size=64, height=0.001, sea_level=0))
    land.data.materials[0] = glowing_plane(-500).active_material
    sea = sw.add(small_water(shallow_colour=shallow, clarity=4, follow_terrain=False, **still))
    sw.update(sea, deep_colour=(0, 0, 0))
    bpy.context.scene.cycles.diffuse_bounces = 0
    for depth in (1, 4):
        land.location.z = -depth
        # The bed lights nothing above it, so all that is seen has come through the surface.
        np.testing.assert_allclose(light_from_below(), 0.98 * shallow ** (depth / 4), rtol=0.12)
    sw.update(sea, transparency=0)
    assert light_from_below().max() < 0.01


@pytest.mark.skipif(not versions.HAS_SHADER_RAYCAST, reason="needs the Raycast node")
def test_a_sunken_object_shows_in_the_open_sea():
    sw.add(small_water(tide_height=0, wave_height=0, shallow_colour=(0.5,) * 3, clarity=2))
    glowing_plane(-2, size=9)
    np.testing.assert_allclose(light_from_below(), 0.49, rtol=0.12)


def depth_image(sea):
    bpy.context.view_layer.update()
    return parts.find(sea.data.materials[0], "Chart").image


def test_the_shore_survives_rename_undo_append_and_the_lands_deletion():
    def deepest():
        pixels = np.array(depth_image(bpy.data.objects["Water"]).pixels[:]).reshape(128, 128, 4)
        return pixels[64, 64, 0]

    land = sw.add(sw.Terrain(resolution=9, size=64, height=0.01, sea_level=30))
    sw.add(small_water(follow_terrain=False), location=(0, 0, 30))
    land.name = "Isle"
    bpy.ops.ed.undo_push()
    land.location.z = 10
    bpy.ops.ed.undo_push()
    assert deepest() == pytest.approx(20, abs=0.1)
    bpy.ops.ed.undo()
    assert deepest() == pytest.approx(30, abs=0.1)
    bpy.ops.ed.redo()
    assert deepest() == pytest.approx(20, abs=0.1)

    bpy.ops.wm.save_as_mainfile(filepath="a.blend", copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(os.path.abspath("a.blend")) as (_, wanted):
        wanted.objects = ["Isle", "Water"]
    land, sea = wanted.objects
    for obj in wanted.objects:
        bpy.context.collection.objects.link(obj)
    land.location.z = 25
    assert deepest() == pytest.approx(5, abs=0.1)
    bpy.data.objects.remove(land)
    assert depth_image(sea) is None


def test_a_sea_that_its_land_hid_comes_back_when_the_land_goes():
    land = sw.add(sw.Terrain(resolution=9, sea_level=40))
    sea = sw.add(small_water())
    sw.update(land, sea_level=-5000)
    bpy.context.view_layer.update()
    assert sea.hide_render
    bpy.data.objects.remove(land)
    bpy.context.view_layer.update()
    assert not sea.hide_render


def assert_rides(obj, water, place, frame):
    sea = sw.settings(water).surface(frame)
    particle = sea.moved([(water.matrix_world.inverted() @ Vector(place))[:2]])
    normal = water.matrix_world.to_quaternion() @ Vector(sea.normals(particle)[0])
    matrix = evaluated(obj, frame).matrix_world
    np.testing.assert_allclose(
        matrix.translation, water.matrix_world @ Vector(particle[0]), atol=2e-3
    )
    expected = Vector((0, 0, 1)).rotation_difference(normal) @ obj.rotation_euler.to_quaternion()
    np.testing.assert_allclose(matrix.to_quaternion().to_matrix(), expected.to_matrix(), atol=2e-3)


@pytest.mark.parametrize("kind", ["empty_add", "camera_add", "light_add"])
def test_any_object_floats_and_can_still_be_moved_keyed_and_copied(kind):
    water = sw.add(small_water(), location=(3, 1, 20))
    water.rotation_euler.z = 1
    getattr(bpy.ops.object, kind)(location=(5, 6, 0), rotation=(1.2, 0.3, 2))
    obj = bpy.context.object
    bpy.ops.shapewright.float()
    assert_rides(obj, water, (5, 6, 0), 17)

    sw.update(water, tide_height=4, components=5, loop=90)
    obj.location.x = -8
    bpy.context.view_layer.update()
    assert_rides(obj, water, (-8, 6, 0), 31)

    bpy.ops.object.duplicate()
    copy = bpy.context.object
    for frame, x in ((1, 0), (41, 10)):
        copy.location.x = x
        copy.keyframe_insert("location", frame=frame)
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    names = obj.name, copy.name, water.name
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    obj, copy, water = (bpy.data.objects[name] for name in names)
    assert_rides(copy, water, (5, 6, 0), 21)
    assert_rides(obj, water, (-8, 6, 0), 21)

    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.shapewright.stop_floating()
    assert evaluated(obj, 5).matrix_world.translation[:] == (-8, 6, 0)
    assert len(bpy.data.objects) == 3


def test_a_script_can_float_an_object_then_key_it_and_read_its_place():
    water = sw.add(small_water())
    bpy.ops.object.empty_add()
    bpy.ops.shapewright.float()
    for frame, x in ((1, 0), (41, 10)):
        bpy.context.object.location.x = x
        bpy.context.object.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_set(21)
    assert_rides(bpy.context.object, water, (5, 0, 0), 21)


def test_a_hull_sits_at_its_draft():
    with pytest.raises(RuntimeError, match="Add water"):
        bpy.ops.shapewright.float()
    sw.add(small_water(tide_height=0, wave_height=0), location=(0, 0, 7))
    bpy.ops.mesh.primitive_cube_add(size=4)
    for draft in (0.5, 0.25):
        bpy.ops.shapewright.float(draft=draft)
    assert evaluated(bpy.context.object, 3).matrix_world.translation.z == pytest.approx(8)
    assert len(bpy.context.object.constraints) == 3


def test_playback_runs_no_python():
    sw.add(sw.Terrain(resolution=5))
    sw.add(sw.Sky.preset("misty_morning", date="2027-03-01"))
    sw.add(small_water(geometry=True, loop=40))
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.shapewright.float()
    scene, calls = bpy.context.scene, []
    scene.frame_set(2)
    sys.setprofile(
        lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_filename)
    )
    scene.frame_set(3)
    sys.setprofile(None)
    assert not [path for path in calls if "bl_" not in path and "addons_core" not in path]
    trees = [each.node_tree for each in (*bpy.data.materials, *bpy.data.worlds)]
    blocks = (
        each
        for each in (*bpy.data.objects, *bpy.data.lights, *bpy.data.worlds, *trees)
        if each.animation_data
    )
    drivers = [curve.driver for each in blocks for curve in each.animation_data.drivers]
    assert len(drivers) > 10
    assert all(each.is_valid and each.is_simple_expression for each in drivers)


def upstream(socket):
    """The types of the nodes that feed an input, through groups."""
    found, seen, waiting = set(), set(), [(socket, ())]
    feeds = {}
    while waiting:
        socket, callers = step = waiting.pop()
        tree = socket.id_data
        if tree not in feeds:
            feeds[tree] = {link.to_socket: link.from_socket for link in tree.links}
        if step in seen or (source := feeds[tree].get(socket)) is None:
            continue
        seen.add(step)
        node = source.node
        found.add(node.type)
        if node.type == "GROUP":
            end = next(each for each in node.node_tree.nodes if each.type == "GROUP_OUTPUT")
            waiting.append((end.inputs[source.name], (*callers, node)))
        elif node.type == "GROUP_INPUT":
            waiting.append((callers[-1].inputs[source.name], callers[:-1]))
        else:
            waiting += [(each, callers) for each in node.inputs]
    return found


def test_eevee_gets_no_textures_that_loop_and_no_surface_in_its_shadow_pass():
    loops = {"TEX_NOISE", "TEX_VORONOI"}
    sea, river = sw.add(small_water()).data.materials[0], material_for(water_material.WATER)
    for material, textures in ((sea, {"TEX_IMAGE"}), (river, loops)):
        cycles, eevee = map(material.node_tree.get_output_node, ("CYCLES", "EEVEE"))
        assert textures <= upstream(cycles.inputs["Surface"])
        moving = upstream(eevee.inputs["Displacement"])
        assert not loops & (upstream(eevee.inputs["Surface"]) | moving)
        assert "LIGHT_PATH" in moving
        assert material.displacement_method == "DISPLACEMENT"


def test_the_float_buttons_show_only_where_they_can_be_used():
    def buttons():
        layout = Mock()
        interface.draw_buttons(layout)
        return [call.args[0].split(".")[1] for call in layout.row().operator.call_args_list]

    bpy.ops.mesh.primitive_cube_add()
    assert buttons() == []
    sw.add(small_water())
    assert buttons() == []
    bpy.data.objects["Cube"].select_set(True)
    assert buttons() == ["float"]
    bpy.ops.shapewright.float()
    assert buttons() == ["float", "stop_floating"]
