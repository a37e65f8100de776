import json
import re
import struct
from pathlib import Path

import bpy
import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.live import attributes, companions
from shapewright.core.geometry.morphs import key_shapes, spanning_shapes

BLOB = sw.Metaballs(
    balls=[(0, 0, 0, 0.5), (0, 0, 1, 0.5)],
    colours=[(1, 0, 0), (0, 0, 1)],
    falloff="smooth",
    cell_size=0.1,
)
WATER = sw.Water(geometry=True, resolution=12, size=8, loop=12)
MAZE = sw.Maze(columns=3, rows=3, animate=True, show_solution=True)
CACHES = ["a.abc", "a.usdc"]


def counts():
    data = bpy.data
    return [len(each) for each in (data.objects, data.meshes, data.node_groups, data.actions)]


def rising_blob(unit=1):
    bpy.context.scene.unit_settings.scale_length, bpy.context.scene.frame_end = unit, 3
    obj = sw.add(BLOB)
    obj.children[1].driver_add("location", 2).driver.expression = f"frame / {unit}"
    bpy.context.view_layer.update()
    return obj


def waving_curve(**changes):
    bpy.context.scene.frame_end = 12
    obj = sw.add(sw.Bezier(points=[(0, 0, 0), (1, 2, 0), (3, 0, 0)], samples=12, **changes))
    middle = next(each for each in obj.children if each.shapewright_order == 2)
    middle.driver_add("location", 2).driver.expression = "2 * sin(frame / 2)"
    bpy.context.view_layer.update()
    return obj


def points_at(frame, *objects):
    bpy.context.scene.frame_set(frame)
    return np.concatenate(list(attributes.world_points(list(objects))))


def shown(obj):
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def read_back(name):
    """The file's meshes, in a Blender without the extension."""
    sw.unregister()
    bpy.ops.wm.read_homefile(use_empty=True)
    if name.endswith(".glb"):
        bpy.ops.import_scene.gltf(filepath=name)
    else:
        (bpy.ops.wm.alembic_import if name == "a.abc" else bpy.ops.wm.usd_import)(filepath=name)
    return [each for each in bpy.data.objects if each.type == "MESH"]


def farthest(points, others):
    gaps = np.linalg.norm(points[:, None] - others, axis=2)
    return max(gaps.min(axis=0).max(), gaps.min(axis=1).max())


@pytest.mark.parametrize("name", CACHES)
@pytest.mark.parametrize(("is_baked", "unit"), [(False, 1), (True, 1), (False, 0.001)])
def test_file_holds_one_mesh_that_moves(name, is_baked, unit):
    obj = rising_blob(unit)
    if is_baked:
        bpy.ops.shapewright.bake_handles()
    before = counts()
    assert sw.export(obj, name) == ""
    assert (counts(), bpy.context.scene.frame_current, obj.name) == (before, 1, "Metaballs")

    (read,) = read_back(name)
    for frame in (1, 2, 3):
        assert points_at(frame, read)[:, 2].max() == pytest.approx(frame + 0.5, abs=0.01)
    colours = [tuple(np.round(each.color[:3], 2)) for each in shown(read).attributes["Colour"].data]
    assert set(colours) == {(1, 0, 0), (0, 0, 1)}


@pytest.mark.parametrize("name", CACHES)
def test_drops_that_come_and_go_are_written_from_an_empty_frame(name):
    bpy.context.scene.frame_end = 7
    bpy.ops.mesh.primitive_plane_add()
    plane = bpy.context.object
    drops = plane.modifiers.new("Drops", "PARTICLE_SYSTEM").particle_system.settings
    drops.count, drops.frame_start, drops.frame_end, drops.lifetime = 4, 2, 3, 3
    drops.particle_size = 0.3
    obj = sw.add(BLOB)
    bpy.ops.shapewright.balls_from_mesh(source=plane.name, parts="points")

    def faces(each):
        return [bpy.context.scene.frame_set(k) or len(shown(each).polygons) for k in range(1, 8)]

    live = faces(obj)
    assert live[0] == live[-1] == 0 < live[3]
    sw.export(obj, name)
    (read,) = read_back(name)
    assert faces(read) == live
    bpy.context.scene.frame_set(4)
    assert shown(read).attributes["Colour"].data[0].color[:3] == pytest.approx((1, 0, 0))


@pytest.mark.parametrize("name", CACHES)
def test_blenders_own_exporters_write_a_bake_as_one_mesh(name):
    obj = rising_blob()
    live = [points_at(frame, obj) for frame in (1, 2, 3)]
    bpy.ops.shapewright.bake_handles()
    if name == "a.abc":
        bpy.ops.wm.alembic_export(filepath=name, as_background_job=False)
    else:
        bpy.ops.wm.usd_export(filepath=name, export_animation=True)
    (read,) = read_back(name)
    for frame, points in enumerate(live, start=1):
        assert points_at(frame, read) == pytest.approx(points, abs=1e-5)


@pytest.mark.parametrize("is_ours", [False, True])
@pytest.mark.parametrize("name", CACHES)
def test_a_baked_maze_is_one_mesh_to_any_exporter(name, is_ours):
    scene = bpy.context.scene
    scene.frame_end, scene.render.fps = 30, 2
    obj = sw.add(MAZE, location=(2, 0, 0))
    frames = {frame: points_at(frame, obj, *obj.children) for frame in (1, 4, 9, 17, 30)}
    bpy.ops.shapewright.bake_maze()
    bpy.ops.wm.save_as_mainfile(filepath="baked.blend")
    bpy.ops.wm.open_mainfile(filepath="baked.blend")
    if is_ours:
        sw.export(bpy.data.objects["Maze"], name)
    elif name == "a.abc":
        bpy.ops.wm.alembic_export(filepath=name, as_background_job=False, vcolors=True)
    else:
        bpy.ops.wm.usd_export(filepath=name, export_animation=True)
    (read,) = read_back(name)
    bpy.context.scene.render.fps = 2
    for frame, points in frames.items():
        assert len(points_at(frame, read)) == len(points)
        assert farthest(points_at(frame, read), points) < 1e-4
    assert shown(read).color_attributes


@pytest.mark.parametrize("change", [{"seed": 4}, {"build_time": 2}, None])
def test_a_baked_maze_prints_as_before_and_an_edit_frees_it(change):
    obj = sw.add(MAZE)
    sw.export(obj, "live.stl")
    before = counts()
    bpy.ops.shapewright.bake_maze()
    sw.export(obj, "baked.stl")
    assert Path("baked.stl").read_bytes() == Path("live.stl").read_bytes()
    assert (obj.name, obj.children) == ("Maze", ())
    sw.update(obj, **change) if change else bpy.ops.shapewright.free_maze_bake()
    assert (counts(), len(obj.children), len(obj.modifiers)) == (before, 3, 0)


def test_a_bake_does_not_take_a_part_that_the_user_has_changed():
    obj = sw.add(MAZE)
    companions.find(obj, "solution").modifiers.new("Mine", "SUBSURF")
    with pytest.raises(RuntimeError, match="solution has your own changes"):
        bpy.ops.shapewright.bake_maze()
    assert (len(obj.children), len(obj.modifiers)) == (3, 0)


@pytest.mark.parametrize("name", CACHES)
@pytest.mark.parametrize(("settings", "unit"), [(WATER, 0.01), (MAZE, 1), (MAZE, 0.01)])
def test_nodes_play_in_the_file(name, settings, unit):
    scene = bpy.context.scene
    scene.unit_settings.scale_length, scene.frame_end, scene.render.fps = unit, 30, 2
    obj = sw.add(settings)
    obj.location.x = 2 / unit
    frames = {frame: unit * points_at(frame, obj, *obj.children) for frame in (1, 4, 9, 30)}
    assert farthest(frames[1], frames[30]) > 0.01
    before = counts()
    assert sw.export(obj, name) == ""
    assert counts() == before

    sw.unregister()
    (read,) = read_back(name)
    bpy.context.scene.render.fps = 2
    for frame, points in frames.items():
        assert farthest(points_at(frame, read), points) < 1e-4


@pytest.mark.parametrize("name", CACHES)
def test_falling_walls_carry_their_velocity(name):
    scene = bpy.context.scene
    scene.frame_end = 40
    obj = sw.add(MAZE)
    walls = companions.find(obj, "walls")

    def fastest(mesh):
        return attributes.read(shown(mesh), "velocity")[:, 2].min()

    frame = next(k for k in range(1, 40) if scene.frame_set(k) or fastest(walls) < 0) + 2
    heights = []
    for time in (frame - 0.05, frame + 0.05):
        scene.frame_set(int(time), subframe=time % 1)
        heights.append(attributes.positions(shown(walls))[:, 2])
    sw.export(obj, name)
    (read,) = read_back(name)
    bpy.context.scene.frame_set(frame)
    assert fastest(read) == pytest.approx((heights[1] - heights[0]).min() * 240, rel=0.01)


@pytest.mark.parametrize("make", [waving_curve, lambda: waving_curve(construction=True), None])
def test_glb_plays_by_morph_targets(make):
    obj = make() if make else sw.add(WATER)
    bystander = sw.add(sw.Sheet())
    bystander.modifiers.new("Triangles", "TRIANGULATE")
    name, parts = obj.name, [obj, *(each for each in obj.children if each.type == "MESH")]
    frames = {frame: points_at(frame, *parts)[::7] for frame in (2, 7, 12)}
    before = counts()
    assert sw.export([obj, bystander], "a.glb") == ""
    assert counts() == before
    with open("a.glb", "rb") as file:
        document = json.loads(file.read(struct.unpack("<5I", file.read(20))[3]))
    assert all(
        channel["target"]["path"] == "weights"
        for each in document["animations"]
        for channel in each["channels"]
    )

    read = [each for each in read_back("a.glb") if each.name.startswith(name)]
    assert len(read) == len(parts)
    for frame, points in frames.items():
        gaps = np.linalg.norm(points[:, None] - points_at(frame, *read), axis=2)
        assert gaps.min(axis=1).max() < 0.01


@pytest.mark.parametrize(
    ("make", "name", "words"),
    [
        (rising_blob, "a.glb", "Metaballs is written without its motion.*Write .abc"),
        (waving_curve, "a.stl", "without its motion, which this format cannot hold"),
        (lambda: waving_curve(radius=1.2), "a.glb", "its faces change at frame"),
        (lambda: sw.add(MAZE), "a.obj", "without its motion"),
        (lambda: sw.add(WATER.replace(geometry=False)), "a.abc", "Turn on Real Geometry"),
    ],
)
def test_a_format_that_cannot_hold_the_motion_says_so(make, name, words):
    assert re.search(words, sw.export(make(), name))


def test_a_scene_that_ends_too_soon_is_named():
    bpy.context.scene.frame_end = 2
    assert "The scene ends before Maze stops" in sw.export(sw.add(MAZE), "a.abc")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("method", [key_shapes, spanning_shapes])
def test_targets_blend_into_every_frame(seed, method):
    rng = np.random.default_rng(seed)
    turns = np.arange(200)[:, None, None] / 200 * np.arange(1, seed + 2)[:, None]
    offsets = np.sin(2 * np.pi * (turns + rng.random((seed + 1, 90)))).sum(axis=1)
    frames, factors, weights = method(offsets, 0.05)
    assert len(frames) == 4 * (seed + 1) if method is spanning_shapes else len(frames) < 100
    assert 0 <= weights.min() <= weights.max() <= 1
    assert np.abs(weights * factors @ offsets[frames] - offsets).max() <= 0.05
