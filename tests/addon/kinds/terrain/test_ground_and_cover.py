import os

import bpy
import numpy as np
import pytest
import trimesh
from PIL import Image

import shapewright as sw
from shapewright.addon.kinds.terrain import ground_material, own_layers
from shapewright.addon.live import attributes, companions
from shapewright.core.kinds.terrain import ground
from shapewright.core.kinds.terrain.models.growth import GROVE_TREES

SMALL = {"resolution": 33, "size": 120, "height": 12, "erosion": 0, "sea_level": -100}
BARE = {"forest": 0, "shrubs": 0, "rocks": 0, "grass": 0}


def land(**changes):
    return sw.add(sw.Terrain(**SMALL | {"biome": "temperate"} | BARE | changes))


def instances(terrain, role="Cover"):
    """Where each stands in the world, and the name of its mesh."""
    child, graph = companions.find(terrain, role), bpy.context.evaluated_depsgraph_get()
    found = [
        (each.matrix_world.translation[:], each.object.data.name)
        for each in graph.object_instances
        if each.is_instance and each.parent.original == child
    ]
    return np.array([place for place, _ in found]), [name for _, name in found]


def assert_on(terrain, places):
    shown = terrain.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert len(places) > 50
    for x, y, z in places[:: len(places) // 50] - terrain.location:
        assert shown.ray_cast((x, y, 999), (0, 0, -1))[1].z == pytest.approx(z, abs=0.02)


def camera(place, rotation=(0, 0, 0)):
    bpy.ops.object.camera_add(location=place, rotation=rotation)
    bpy.context.scene.camera = bpy.context.object
    return bpy.context.object


def seen_from_above():
    """The mean colour of the ground, under a white sky."""
    scene = bpy.context.scene
    if scene.camera is None:
        camera((0, 0, 70))
        scene.world = bpy.data.worlds.new("White")
        scene.world.use_nodes = True
        scene.world.node_tree.nodes["Background"].inputs[0].default_value = (1, 1, 1, 1)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    scene.render.resolution_x = scene.render.resolution_y = 24
    scene.view_settings.view_transform = "Raw"
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(os.path.abspath("above.png"))
    return np.asarray(Image.open("above.png"))[..., :3].mean(axis=(0, 1)) / 255


def test_plants_follow_sculpting_and_remeshing_and_the_viewport_thins_them():
    terrain = land(shrubs=1, plant_size=0.4)
    terrain.location = 5, 6, 7
    before, _ = instances(terrain)
    assert len(before) == len(companions.find(terrain, "Cover").data.vertices)
    assert_on(terrain, before)

    terrain.modifiers.new("Raise", "DISPLACE").direction = "Z"
    np.testing.assert_allclose(instances(terrain)[0], before + np.array([0, 0, 0.5]), atol=1e-4)
    terrain.modifiers.new("Remesh", "DECIMATE").ratio = 0.3
    assert_on(terrain, instances(terrain)[0])
    terrain.modifiers.clear()

    camera((0, 0, 500))
    sw.update(terrain, viewport_limit=len(before) // 4)
    assert len(instances(terrain)[0]) == pytest.approx(len(before) / 4, rel=0.25)

    sw.update(terrain, viewport_limit=10**6)
    for vertex in terrain.data.vertices:
        vertex.co.z += 4 * max(vertex.co.x - 20, 0)
    terrain.data.update()
    bpy.context.view_layer.update()
    places = instances(terrain)[0]
    assert_on(terrain, places)
    assert places[:, 0].max() < 30 < before[:, 0].max()  # a cliff now, and bare
    assert attributes.read(terrain.data, "ground_stone")[32, 0] == 1


def test_grass_grows_round_the_camera_stays_put_and_keeps_off_the_road():
    road = {"kind": "road", "points": [(-60, 0, 0), (60, 0, 0)], "follow_land": True, "width": 6}
    terrain = land(grass=1, grass_distance=50, guides=[road])
    eye = camera((10, 5, terrain.ray_cast((10, 5, 99), (0, 0, -1))[1].z + 2))
    first, _ = instances(terrain, "Grass")
    assert_on(terrain, first)
    assert np.linalg.norm(first - eye.location, axis=1).max() < 20.01  # the viewport's reach
    assert np.abs(first[:, 1]).min() > 3
    eye.location.x += 0.4
    second, _ = instances(terrain, "Grass")
    assert 0.9 < len({*map(tuple, first)} & {*map(tuple, second)}) / len(first) < 1


def test_any_collection_stands_in_and_the_file_stands_alone(tmp_path):
    terrain, models = land(shrubs=1), bpy.data.collections.new("Mine")
    places, _ = instances(terrain)
    for name in ("Rose", "Gorse"):
        models.objects.link(obj := bpy.data.objects.new(name, bpy.data.meshes.new(name)))
        obj.location.x = 40
    sw.set_cover(terrain, "shrubs", models)
    with pytest.raises(sw.ShapewrightError, match="itself"):
        bpy.data.collections.new("Own").objects.link(terrain)
        sw.set_cover(terrain, "shrubs", bpy.data.collections["Own"])
    with pytest.raises(sw.ShapewrightError, match="shrubs"):
        sw.set_cover(terrain, "shrub", models)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    sw.unregister()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    found, names = instances(bpy.data.objects["Terrain"])
    np.testing.assert_allclose(found, places, atol=1e-4)
    assert set(names) == {"Rose", "Gorse"}
    assert all(image.packed_file for image in bpy.data.images if image.type == "IMAGE")


def test_a_biome_from_the_panel_is_that_from_python_and_none_puts_all_back():
    terrain = sw.add(plain := sw.Terrain(**SMALL))
    colours = attributes.read(terrain.data, "Colour")
    terrain.shapewright.terrain.biome = "desert"
    desert = plain.replace(biome="desert")
    assert sw.settings(terrain) == desert
    for name in (*ground.PACKED, "Colour"):
        built = desert.mesh().layers[name].values()
        np.testing.assert_array_equal(attributes.read(terrain.data, name), built)
    assert {child[companions.ROLE] for child in terrain.children} == {"Cover", "Grass"}
    terrain.shapewright.terrain.biome = "none"
    assert sw.settings(terrain) == plain
    assert (terrain.children, terrain.active_material.name) == ((), "Terrain")
    np.testing.assert_array_equal(attributes.read(terrain.data, "Colour"), colours)


def test_the_material_matches_the_baked_colour_and_its_snow_line_takes_keyframes():
    terrain = land(rock_line=1, specular=0)
    baked = attributes.read(terrain.data, "Colour").reshape(33, 33, 4)[10:23, 10:23, :3]
    for frame, line in ((1, 1.0), (10, 0.0)):
        terrain["terrain_snow_line"] = line
        terrain.keyframe_insert('["terrain_snow_line"]', frame=frame)
    bpy.context.scene.frame_set(1)
    bpy.context.view_layer.update()
    np.testing.assert_allclose(seen_from_above(), baked.mean(axis=(0, 1)), atol=0.025)
    sw.unregister()
    bpy.context.scene.frame_set(10)
    assert seen_from_above().min() > 0.7


def test_the_sea_is_paint_until_there_is_water_over_it():
    land(sea_level=50, specular=0)
    red, _, blue = seen_from_above()
    assert blue > 3 * red
    sw.add(sw.Water(resolution=2, components=2, size=1), location=(0, 0, -900))
    red, _, blue = seen_from_above()
    assert red > 1.3 * blue


def test_a_layer_takes_textures_or_a_material_and_follows_its_edits(tmp_path):
    terrain = land(rock_line=1, specular=0)
    usual = terrain.active_material
    for name, colour in (("Color", (255, 0, 0)), ("NormalGL", (128, 128, 255)), ("AO", (0, 0, 0))):
        Image.new("RGB", (2, 2), colour).save(f"Lawn01_1K-JPG_{name}.png")
    sw.set_ground(terrain, "grass", tmp_path)
    red, green, _ = seen_from_above()
    assert red > 0.7 > 0.15 > green

    mine = bpy.data.materials.new("Mine")
    mine.use_nodes = True
    ramp = mine.node_tree.nodes.new("ShaderNodeValToRGB")
    mine.node_tree.links.new(ramp.outputs[0], mine.node_tree.nodes["Principled BSDF"].inputs[0])
    sw.set_ground(terrain, "grass", mine)
    for stop in ramp.color_ramp.elements:
        stop.color = 0, 0, 1, 1
    _, green, blue = seen_from_above()
    assert blue > 0.7 > 0.15 > green
    sw.set_ground(terrain, "grass", None)
    assert terrain.active_material == usual


@pytest.mark.parametrize(
    "names",
    [
        ("rough_rock_diff_4k.jpg", "rough_rock_rough_4k.exr", "rough_rock_nor_gl_4k.exr"),
        ("T_Cliff_BaseColor.PNG", "T_Cliff_Roughness.PNG", "T_Cliff_Normal.PNG"),
        ("Rock 7 COL.tif", "Rock 7 RGH.tif", "Rock 7 NRM.tif"),
    ],
)
def test_texture_libraries_names_are_known(names, tmp_path):
    for name in (*names, "notes.txt", "rough_rock_arm_4k.jpg"):
        (tmp_path / name).touch()
    found = {role: path.name for role, path in own_layers._sorted_maps([tmp_path]).items()}
    assert found == dict(zip(("colour", "roughness", "normal"), names, strict=True))
    with pytest.raises(sw.ShapewrightError, match="cannot be read"):
        own_layers.from_textures([str(tmp_path)])
    assert not bpy.data.images


def test_exports_hold_the_cover_only_when_asked():
    terrain = land(shrubs=0.3, solid=True)
    plants, known = len(companions.find(terrain, "Cover").data.vertices), set(bpy.data.objects)

    def written(suffix):
        sw.export(terrain, f"a.{suffix}")
        return trimesh.load(f"a.{suffix}", force="mesh")

    bare = len(written("glb").faces)
    assert written("stl").body_count == 1
    sw.update(terrain, export_cover=True)
    assert len(written("glb").faces) == bare + 100 * plants
    printed = written("stl")
    assert printed.is_watertight
    assert printed.body_count == plants + 1
    assert set(bpy.data.objects) == known


def test_gltf_keeps_the_baked_colours():
    sw.export(terrain := land(bake_textures=False), "a.glb")
    (read,) = trimesh.load("a.glb").geometry.values()
    baked = attributes.read(terrain.data, "Colour")[:, :3].mean(axis=0)
    colours = read.visual.vertex_attributes["color"]
    np.testing.assert_allclose(colours[:, :3].mean(axis=0), baked, atol=0.01)


def test_inland_landscapes_have_no_sea_and_views_from_head_height():
    bpy.ops.shapewright.add_landscape(terrain="hills", view="valley")
    scene = bpy.context.scene
    kinds = {each.shapewright.kind for each in scene.objects} - {""}
    assert kinds == {"terrain", "sky"}
    eye, terrain = scene.camera.location, scene.objects["Terrain"]
    assert eye.z - terrain.ray_cast(eye, (0, 0, -1))[1].z == pytest.approx(1.7, abs=0.01)


def test_far_woods_are_drawn_as_fewer_groves():
    terrain = land(forest=1, rock_line=1, size=300)
    eye = camera((0, 0, 60))
    near, names = instances(terrain)
    assert not any("LOD3" in name for name in names)
    eye.location.z = 3000
    far, names = instances(terrain)
    groves = sum("LOD3" in name for name in names)
    assert len(far) < 0.4 * len(near)
    assert len(far) + groves * (GROVE_TREES - 1) == pytest.approx(len(near), rel=0.1)


def test_a_preset_shrunk_to_a_model_has_no_life_size_plants_or_snow():
    land = sw.add(sw.Terrain.preset("alps", resolution=33, size=5))
    assert not any(companions.find(land, role) for role in ("Cover", "Grass"))
    assert land[ground_material.key("surface")][2] == pytest.approx(0.025)
    sw.update(land, size=1000)
    assert all(companions.find(land, role) for role in ("Cover", "Grass"))
    assert land[ground_material.key("surface")][2] == pytest.approx(0.8)
