import shlex

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from PIL import Image

import shapewright as sw
from shapewright.addon.cli import scratch_scene
from shapewright.addon.cli.main import main
from shapewright.addon.live import events
from shapewright.addon.preview import viewport
from shapewright.addon.tools.fly import recording, setup
from shapewright.core.tools.controls import Controls
from shapewright.core.tools.flight import Flight
from shapewright.core.tools.flyer import Pose
from support import scene_positions


def test_one_click_gives_land_sea_sky_and_a_camera_that_sees_them():
    scene = bpy.context.scene
    scene.cursor.location = (100, 200, 30)
    with pytest.raises(RuntimeError, match="seed"):
        bpy.ops.shapewright.add_landscape(seed=-1)
    assert not scene.objects

    bpy.ops.shapewright.add_landscape(seed=3, sky="sunset")
    land, sea, sky = (scene.objects[name] for name in ("Terrain", "Water", "Sky"))
    assert sw.settings(land) == sw.Terrain.preset(
        next(iter(sw.Terrain.presets)), seed=3, horizon=True, near_relief=1
    )
    assert sea.location.z == pytest.approx(30 + land.shapewright.terrain.sea_level)
    assert bpy.context.selected_objects == [land]
    bpy.context.view_layer.update()
    points = scene_positions(land)[::97] + land.location
    sun = scene.camera.location + 1000 * Vector(sw.settings(sky).sun.direction(17.7 * 3600))
    for point in (*points[points[:, 2] > sea.location.z + 1], sun):
        x, y, depth = world_to_camera_view(scene, scene.camera, Vector(point))
        assert 0 < x < 1
        assert 0 < y < 1
        assert 0 < depth < scene.camera.data.clip_end


def test_nothing_steps_aside_for_the_sea():
    land, sea = sw.add(sw.Terrain(resolution=5)), sw.add(sw.Water(resolution=2, components=2))
    viewport.step_aside(sea)
    viewport.step_aside(land)
    assert sea.location.x == land.location.x == 0


@pytest.mark.parametrize("command", ["sky", "water --resolution 9 --components 4"])
def test_sea_and_sky_render_alone(command):
    scratch_scene._open.cache_clear()
    assert (
        main(shlex.split(f"{command} --render a.png --render-size 32x20 --render-samples 1")) == 0
    )
    picture = np.asarray(Image.open("a.png"), float)
    for half in (picture[:6], picture[12:]):
        red, _, blue = half.mean(axis=(0, 1))
        assert blue > max(red, 60)
    assert not bpy.data.objects


def test_a_recorded_flight_clears_sculpted_tilted_land_and_the_waves_of_each_frame():
    land = sw.add(sw.Terrain(resolution=33, size=200, height=30), location=(50, 0, -5))
    land.rotation_euler, land.scale = (0.1, 0, 1), (1, 1.5, 2)
    for vertex in land.data.vertices:
        vertex.co.z += 25 * np.sin(vertex.co.x / 20)
    land.data.update()
    sw.add(sw.Sky(speed=5))
    sea = sw.add(sw.Water(size=500, resolution=251, components=2, geometry=True, tide_height=9))
    scene = bpy.context.scene
    bpy.context.view_layer.update()
    flyer = setup.flyer(scene, Flight(record=True, radius=2), Pose(np.zeros(3), 0, -0.6))
    for _ in range(20):
        flyer.tick(Controls({"forward", "sprint"}, motion=(100, 0)), 0.21)
    camera = recording.keyed_camera(scene, flyer.track)

    gaps = {land: [], sea: []}
    for frame in range(1, 100, 7):
        scene.frame_set(frame)
        place = camera.matrix_world.translation
        for obj, found in gaps.items():
            inverse = obj.matrix_world.inverted()
            is_over, hit, _, _ = obj.ray_cast(inverse @ place, (0, 0, -1))
            assert is_over
            found.append((obj.matrix_world @ hit - place).length)
    assert 1.9 < min(gaps[land]) < 6
    assert 1.9 < min(gaps[sea]) < 4


def test_workbench_which_has_no_material_preview_keeps_solid_shading():
    bpy.context.scene.render.engine = "BLENDER_WORKBENCH"
    bpy.ops.shapewright.add_landscape()
    bpy.ops.shapewright.add_maze()
    assert {area.spaces.active.shading.type for area in events.viewports()} == {"SOLID"}
