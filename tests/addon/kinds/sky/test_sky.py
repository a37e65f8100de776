import math

import bpy
import numpy as np
import pytest
from mathutils import Vector
from water_support import camera_with, rendered

import shapewright as sw
from shapewright.addon.live import companions


def lamp(sky, role, frame=1):
    """Where its light comes from, and how strong it is."""
    bpy.context.scene.frame_set(frame)
    found = companions.find(sky, role).evaluated_get(bpy.context.evaluated_depsgraph_get())
    return found.matrix_world.col[2].xyz, found.data.energy


def point(camera, direction, degrees):
    camera.rotation_euler = Vector(direction).to_track_quat("-Z", "Y").to_euler()
    camera.data.angle = math.radians(degrees)


@pytest.mark.parametrize(
    "values",
    [
        {"latitude": 40, "speed": 3600},
        {"latitude": -63.123, "day": 200, "moon_phase": 0.31, "speed": 1234.5677},
        {
            "latitude": -89.9,
            "day": 355,
            "moon_phase": 0.87,
            "speed": 0.000012345,
            "brightness": 123.456,
        },
    ],
)
def test_the_lamps_follow_the_clock_through_midnight(values):
    settings = sw.Sky(start_time="22:13:14", **values)
    sky = sw.add(settings)
    for frame in (1, 60, 300, 500):
        seconds = (settings.start_time + settings.speed * (frame - 1) / 24) % 86_400
        for role, body in (("Sun", settings.sun), ("Moon", settings.moon)):
            direction, energy = lamp(sky, role, frame)
            np.testing.assert_allclose(direction, body.direction(seconds), atol=1e-4)
            assert direction.z > -0.03 or energy == 0
        assert (lamp(sky, "Sun", frame)[1] > 0) == (settings.sun.direction(seconds)[2] > -0.025)
    drivers = [curve.driver for light in bpy.data.lights for curve in light.animation_data.drivers]
    assert all(each.is_valid and each.is_simple_expression for each in drivers)


@pytest.mark.parametrize("speed", [0.000012345, 98765.43])
def test_the_lamps_follow_a_date_that_comes_and_goes(speed):
    sky = sw.add(sw.Sky(speed=speed, latitude=-33.87, longitude=-151.21, brightness=123.456))
    for date in ("2031-10-09", None):
        sw.update(sky, date=date)
        settings = sw.settings(sky)
        for frame in (1, 37, 150):
            seconds = settings.clock.seconds(frame, 24)
            for role, body in (("Sun", settings.sun), ("Moon", settings.moon)):
                direction, energy = lamp(sky, role, frame)
                np.testing.assert_allclose(direction, body.direction(seconds), atol=1e-4)
                assert direction.z > -0.04 or energy == 0
                assert role == "Moon" or direction.z < 0 or energy > 0
        curves = [curve for light in bpy.data.lights for curve in light.animation_data.drivers]
        assert all(each.driver.is_valid and each.driver.is_simple_expression for each in curves)


@pytest.mark.parametrize("date", [None, "2027-04-20"])
@pytest.mark.parametrize(("role", "time"), [("Sun", "08:00"), ("Moon", "22:00")])
def test_each_disc_is_where_its_lamp_is(role, time, date):
    sky = sw.add(sw.Sky(start_time=time, speed=1000, clouds=0, stars=0, latitude=55, day=110))
    sw.update(sky, date=date)
    sky.rotation_euler.z = 1
    point(camera_with(24), lamp(sky, role, 50)[0], 9.6)
    light = rendered(50)[:, 2].reshape(24, 24)
    rows, columns = np.nonzero(light > 1.8 * np.percentile(light, 90))
    assert (rows.mean(), columns.mean()) == pytest.approx((11.5, 11.5), abs=0.4)
    assert len(rows) == pytest.approx(math.pi * 3**2, rel=0.3)


def test_stars_fade_in_and_turn_about_the_pole():
    sky = sw.add(sw.Sky(start_time="21:00", speed=6 * 3600, latitude=90, day=355, clouds=0))
    point(camera_with(64), (0, 0, 1), 20)
    first, second = (rendered(frame)[:, 1].reshape(64, 64) for frame in (1, 25))
    assert first.max() > 5 * np.median(first)
    assert np.corrcoef(np.rot90(first, -1).ravel(), second.ravel())[0, 1] > 0.8
    sw.update(sky, day=80)
    assert rendered()[:, 1].max() < 1.2 * np.median(rendered()[:, 1])


@pytest.mark.parametrize("preset", ["noon", "sunset", "dusk", "midnight"])
def test_a_grey_card_is_neither_black_nor_white(preset):
    sw.add(sw.Sky.preset(preset))
    bpy.ops.mesh.primitive_plane_add(size=100, location=(0, 0, -1))
    camera_with(8)
    assert 0.02 < rendered().mean() < 1.2


@pytest.mark.parametrize("time", ["12:00", "17:55", "18:20"])
def test_a_physical_sky_holds_one_exposure_and_glows_round_the_sun(time):
    sky = sw.add(sw.Sky(start_time=time, clouds=0, stars=0, speed=0))
    sky.rotation_euler.z = 2
    sw.update(sky, model="physical")
    world, (east, north, up) = (
        bpy.context.scene.world,
        sw.settings(sky).sun.direction(sw.settings(sky).start_time),
    )
    x, y, _ = lamp(sky, "Sun")[0]
    texture = next(node for node in world.node_tree.nodes if node.type == "TEX_SKY")
    angles = texture.sun_rotation, texture.sun_elevation
    assert math.cos(angles[0] - math.atan2(east, north)) == pytest.approx(1)
    assert angles[1] == pytest.approx(math.asin(up), abs=1e-3)
    assert all(each.driver.is_simple_expression for each in world.node_tree.animation_data.drivers)

    camera, light = camera_with(2), []
    for side in (1, -1):
        point(camera, (side * x, side * y, 0.2 * math.hypot(x, y)), 5)
        light.append(rendered().mean())
    assert 0.04 < min(light) < max(light) < 1.6
    assert up > 0.5 or light[0] > light[1]
    sw.update(sky, model="painted")
    assert all(node.type != "TEX_SKY" for node in world.node_tree.nodes)


def test_the_users_world_is_kept_and_comes_back():
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("Mine")
    first, second = sw.add(sw.Sky()).name, sw.add(sw.Sky()).name
    bpy.ops.wm.save_as_mainfile(filepath="a.blend")
    bpy.ops.wm.open_mainfile(filepath="a.blend")
    scene = bpy.context.scene

    def lit():
        return {obj.parent.name for obj in scene.objects if obj.parent and not obj.hide_render}

    assert (scene.world.name, lit()) == (second, {second})
    bpy.ops.shapewright.switch_world()
    assert (scene.world.name, lit()) == ("Mine", set())
    sw.update(bpy.data.objects[first], clouds=1)
    assert scene.world.name == "Mine"
    bpy.ops.shapewright.switch_world()
    assert (scene.world.name, lit()) == (second, {second})


def test_a_new_sky_puts_out_the_lamps_of_a_deleted_one():
    bpy.data.objects.remove(sw.add(sw.Sky()))
    sky = sw.add(sw.Sky())
    assert {obj for obj in bpy.data.objects if not obj.hide_render} == {sky, *sky.children}


@pytest.mark.parametrize("with_lamps", [False, True])
def test_a_duplicate_is_a_sky_of_its_own(with_lamps):
    original = sw.add(sw.Sky(start_time="09:00"))
    for child in original.children:
        child.select_set(with_lamps)
    bpy.ops.object.duplicate()
    copy = bpy.context.view_layer.objects.active
    sw.update(copy, start_time="00:00")
    assert (len(bpy.data.worlds), len(bpy.data.lights)) == (2, 4)
    assert lamp(copy, "Sun")[1] == 0
    bpy.context.view_layer.objects.active = original
    bpy.ops.shapewright.switch_world()
    assert lamp(original, "Sun")[1] > 1


def test_the_panel_takes_the_time_as_text():
    sky = sw.add(sw.Sky())
    for typed, time in (("6:05", "06:05:00"), ("18", "18:00:00"), ("25:00", "18:00:00")):
        sky.shapewright_time = typed
        assert sky.shapewright_time == time
    assert sky.shapewright_hour == 18
    assert "00:00:00 to 23:59:59" in sky.shapewright.problem
    assert lamp(sky, "Sun")[0].x == pytest.approx(-1, abs=1e-3)
    sky.shapewright_hour = 7.751
    assert sky.shapewright_time == "07:45:00"


def test_a_deleted_skys_world_goes_when_another_takes_its_place():
    first = sw.add(sw.Sky())
    count = len(bpy.data.worlds)
    bpy.data.objects.remove(first)
    sw.add(sw.Sky())
    assert len(bpy.data.worlds) == count


def test_keyframes_of_brightness_and_cloud_dim_the_sun():
    sky = sw.add(
        sw.Sky(cloud_shadows=1, clouds=0, date="2031-10-09", speed=1234.5677, start_time="12:00")
    )
    for name, end in (("sky_brightness", 2.0), ("sky_clouds", 1.0)):
        sky.keyframe_insert(f'["{name}"]', frame=1)
        sky[name] = end
        sky.keyframe_insert(f'["{name}"]', frame=9)
    sky.update_tag()
    bpy.context.view_layer.update()
    assert lamp(sky, "Sun", 9)[1] / lamp(sky, "Sun", 1)[1] == pytest.approx(2 * 0.08, rel=1e-3)
    assert all(
        each.driver.is_valid for light in bpy.data.lights for each in light.animation_data.drivers
    )


def test_a_real_terrain_gives_its_place_until_the_sky_has_another(tmp_path):
    for name, west, south in (("alps", 7.499, 46.499), ("andes", -70, -33)):
        header = f"ncols 2\nnrows 2\nxllcorner {west}\nyllcorner {south}\ncellsize 0.001"
        (tmp_path / f"{name}.asc").write_text(f"{header}\n1 2\n3 4\n")
    sky, fixed = sw.add(sw.Sky.preset("noon")), sw.add(sw.Sky())
    land = sw.add(sw.Terrain(source=str(tmp_path / "alps.asc"), resolution=5))

    def place(obj):
        bpy.context.view_layer.update()
        return sw.settings(obj).latitude, sw.settings(obj).longitude

    assert place(sky) == pytest.approx((46.5, 7.5), abs=0.01)
    assert place(fixed) == (40, 0)
    sw.update(sky, latitude=10)
    sw.update(land, source=str(tmp_path / "andes.asc"))
    assert place(sky)[0] == 10
