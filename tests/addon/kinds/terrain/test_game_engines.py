import io
import json
import re
import zipfile
from pathlib import Path
from urllib.parse import quote

import bpy
import numpy as np
import OpenEXR
import pytest
import trimesh
from PIL import Image
from scipy import ndimage

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.addon.live import attributes
from shapewright.core.kinds.terrain import props
from shapewright.core.kinds.terrain.models import library

LAND = sw.Terrain(seed=4, resolution=33, size=640, height=100, erosion=0)
ISLAND = sw.Terrain.preset(
    "island", resolution=65, size=400, height=50, shrubs=0, rocks=0, forest=0.4
)
MAPS = ["colour", "normal", "flow", "wear", "deposit", "slope", "occlusion", "water", "road"]
MAPS += ["roughness"]
LAYERS = ["soil", "grass", "scree", "sand", "mud", "rock", "snow"]


def picture(file):
    return np.array(Image.open(file)).astype(float)


def number(text, label):
    return float(re.search(rf"{label} (-?[\d.e+-]*\d)", text)[1])


def gltf(path):
    """Its document, and a reader of its accessors and its images."""
    data = Path(path).read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    document = json.loads(data[20:end])

    def read(group, index):
        entry = document[group][index]
        view = document["bufferViews"][entry["bufferView"]]
        raw = data[end + 8 + view["byteOffset"] :][: view["byteLength"]]
        if group == "images":
            return picture(io.BytesIO(raw))
        return np.frombuffer(raw, "<f4").reshape(entry["count"], -1)

    return document, read


def test_a_glb_is_light_and_shades_as_the_full_grid_does():
    land = sw.Terrain(resolution=129, seed=2, max_triangles=3000, texture_size=768)
    obj = sw.add(land, name="Hill", location=(5, 0, 0))
    sw.export(obj, "a.glb")
    document, read = gltf("a.glb")
    assert [(node["name"], node["translation"]) for node in document["nodes"]] == [
        ("Hill", [5, 0, 0])
    ]
    (material,), (primitive,) = document["materials"], document["meshes"][0]["primitives"]
    found = {name: read("accessors", each) for name, each in primitive["attributes"].items()}
    assert document["accessors"][primitive["indices"]]["count"] <= 9000

    def texels(use):
        image = read("images", document["textures"][use["index"]]["source"])
        places = found["TEXCOORD_0"][:, ::-1].T * len(image) - 0.5
        return np.stack(
            [
                ndimage.map_coordinates(x, places, order=1, mode="nearest")
                for x in image.T.swapaxes(1, 2)
            ],
            1,
        )

    normal, tangent = found["NORMAL"], found["TANGENT"]
    axes = np.stack([tangent[:, :3], np.cross(normal, tangent[:, :3]) * tangent[:, 3:], normal], 1)
    shading = trimesh.unitize(
        np.einsum("nk,nkj->nj", texels(material["normalTexture"]) - 127.5, axes)
    )
    column, row = np.rint((found["POSITION"][:, ::2] * (1, -1) + 500) / (1000 / 128)).astype(int).T
    north, east = (each[row, column] for each in np.gradient(land.heights(), 1000 / 128))
    true = trimesh.unitize(np.c_[-east, np.ones_like(east), north])
    missed, unmapped = (
        np.degrees(np.arccos((each * true).sum(1).clip(max=1))) for each in (shading, normal)
    )
    assert missed.mean() < min(3, unmapped.mean() / 2)
    colours = (
        land.replace(max_triangles=None).mesh().layers["Colour"].values()[row * 129 + column, :3]
    )
    shown = (texels(material["pbrMetallicRoughness"]["baseColorTexture"]) / 255) ** 2.2
    assert np.abs(shown - colours).mean() < 0.02
    assert texels(material["occlusionTexture"])[:, 0].min() < 230
    assert [each.name for each in bpy.data.objects] == ["Hill"] and not bpy.data.images


def test_a_gltf_holds_what_the_glb_does():
    sw.export(sw.add(LAND), ["a.glb", "höhe 100%.gltf"])
    for each in Path().glob("*.bin"):  # trimesh does not decode a URI
        each.rename(quote(each.name))
    binary, text = (trimesh.load(name, force="mesh") for name in ("a.glb", "höhe 100%.gltf"))
    assert len(binary.faces) > 100
    assert np.array_equal(binary.triangles, text.triangles)


def test_a_glb_keeps_children_and_the_users_own_material():
    obj = sw.add(LAND)
    house = sw.add(sw.Sheet(), name="House")
    house.parent, house.location, obj.location = obj, (1, 0, 0), (2, 0, 0)
    sw.export([obj, house], "a.glb")
    assert trimesh.load("a.glb").graph["House"][0][0, 3] == 3 and house.parent == obj
    obj.data.materials[0] = bpy.data.materials.new("Mine")
    sw.export(obj, "a.glb")
    assert [each["name"] for each in gltf("a.glb")[0]["materials"]] == ["Mine"]


def test_each_lod_is_a_file_in_the_same_place():
    sw.export(sw.add(LAND.replace(max_error=1, lods=3), location=(9, 0, 0)), "a.glb")
    scenes = [trimesh.load(f"a{each}.glb").to_mesh() for each in ("", "_lod1", "_lod2")]
    assert len(scenes[0].faces) > len(scenes[1].faces) > len(scenes[2].faces)
    assert [each.bounds[:, 0].tolist() for each in scenes] == [[-311, 329]] * 3


@pytest.fixture
def packaged(monkeypatch):
    """With only the coarsest models, which are quick to write."""
    monkeypatch.setattr(
        props, "models", lambda name: [x[-1:] for x in library.models(name)[:1]] * 3
    )

    def unpacked(engine):
        obj = sw.add(ISLAND)
        note = sw.export(obj, f"My isle.{engine}.zip")
        zipfile.ZipFile(f"My isle.{engine}.zip").extractall()
        folder = Path("My_isle")
        assert note in (folder / "README.txt").read_text("utf-8")
        weights = [picture(folder / f"layers/{name}.png") for name in LAYERS]
        assert (sum(weights) == 255).all()
        assert {picture(folder / f"maps/{name}.png").shape[:2] for name in MAPS} == {
            weights[0].shape
        }
        table = np.loadtxt(
            folder / "cover/placements.csv", delimiter=",", skiprows=1, usecols=(2, 3, 4)
        )
        cover = next(each for each in obj.children if "Cover" in each.name)
        return folder, note, weights[0].shape, table, attributes.positions(cover.data)

    return unpacked


def assert_same_points(found, expected):
    assert len(expected) > 50
    np.testing.assert_allclose(*(x[np.lexsort(x.round(2).T)] for x in (found, expected)), atol=0.01)


def test_the_unreal_package(packaged):
    folder, note, shape, table, trees = packaged("unreal")
    steps = picture(folder / "heights.png")
    assert shape == steps.shape == (127, 127)
    # Each tree stands on the landscape that these numbers make, which is centred on its location.
    ground = ndimage.map_coordinates(
        steps, table[:, 1::-1].T / number(note, "Scale X") + 63, order=1
    )
    ground = (ground - 32768) / 128 * number(note, ", Z") + number(note, "Location Z")
    assert np.abs(ground - table[:, 2]).mean() < 20  # centimetres, in cells of six metres
    assert_same_points(table / (100, -100, 100), trees)
    assert (
        np.corrcoef(
            picture(folder / "maps/normal.png")[..., 1].ravel(), np.gradient(steps)[0].ravel()
        )[0, 1]
        < -0.9
    )
    assert trimesh.load(folder / "water/sea.glb").bounds[:, 1].tolist() == [0, 0]
    assert trimesh.load(folder / "cover/models.glb").geometry


def test_the_unity_package(packaged):
    folder, note, shape, table, trees = packaged("unity")
    heights = (
        np.fromfile(folder / "heights.raw", "<u2").reshape(65, 65) / 65536 * number(note, ", Y")
    )
    np.testing.assert_allclose(
        heights + number(note, "Position Y to"), ISLAND.heights(), atol=0.002
    )
    splats = np.dstack([picture(folder / f"layers/splat_{each}.png") for each in (0, 1)])
    assert shape == (64, 64) and (splats.sum(axis=2) == 255).all()
    np.testing.assert_array_equal(splats[..., 5], picture(folder / "layers/rock.png"))
    assert_same_points(table[:, [0, 2, 1]], trees)
    water = trimesh.load(folder / "water/lakes_and_rivers.obj").vertices * (-1, 1, 1)
    expected = ISLAND.mesh().parts["Water"].positions[:, [0, 2, 1]]
    np.testing.assert_allclose(water.mean(axis=0), expected.mean(axis=0), atol=0.01)


def test_the_godot_package(packaged):
    folder, _, shape, _, trees = packaged("godot")
    heights = OpenEXR.File(str(folder / "heights.exr")).channels()["RGB"].pixels[::-1, :, 0]
    np.testing.assert_array_equal(heights, ISLAND.heights())
    assert shape == (65, 65) and "res://My_isle/preview.tscn" in Path("project.godot").read_text()
    scene = (folder / "terrain.tscn").read_text()
    for name in re.findall(r'path="(.*?)"', scene + (folder / "preview.tscn").read_text()):
        assert (folder / name).is_file()
    buffers = ",".join(re.findall(r"PackedFloat32Array\((.*?)\)", scene))
    transforms = np.array(buffers.split(","), float).reshape(-1, 3, 4)
    assert_same_points(transforms[:, [0, 2, 1], 3] * (1, -1, 1), trees)
    assert (np.linalg.det(transforms[..., :3]) > 0).all()
    assert gltf(folder / "mesh/terrain_lod0.glb")[0]["nodes"][0]["name"].endswith("-col")


def test_a_package_picks_the_terrain_out_of_a_whole_scene():
    sw.add(sw.Sky())
    sw.add(LAND.replace(max_triangles=200, texture_size=64))
    bpy.ops.object.camera_add()
    assert "Left out" not in sw.export(list(bpy.data.objects), "a.unity.zip")
    sw.add(sw.Sheet(), name="House")
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.shapewright.export(filepath="b.unity.zip")
    assert zipfile.ZipFile("b.unity.zip").read("b/heights.raw") == (
        zipfile.ZipFile("a.unity.zip").read("a/heights.raw")
    )
    assert sw.export(list(bpy.data.objects), "a.png").endswith("Left out: House.")


def test_a_print_is_split_whatever_else_is_selected_or_says_why_not():
    bpy.ops.object.camera_add()
    sw.add(LAND.replace(solid=True, size=0.2, height=0.02, bed=0.1))
    assert sw.export(list(bpy.data.objects), "a.stl").startswith("4 parts")
    bpy.ops.object.text_add()
    with pytest.raises(sw.ShapewrightError, match="split to fit the bed, not Text"):
        sw.export(list(bpy.data.objects), "b.stl")


@pytest.mark.parametrize(
    ("engine", "suffix", "east"), [("godot", "obj", 1), ("unity", "obj", -1), ("unreal", "glb", 1)]
)
def test_a_package_has_the_users_own_models(engine, suffix, east):
    obj = sw.add(ISLAND.replace(resolution=33, grass=0, max_triangles=200, texture_size=64))
    models = bpy.data.collections.new("Mine")
    for name, height in (("Tree 10", 7), ("tree 9", 3)):
        data = bpy.data.meshes.new(name)
        data.from_pydata([(0, 0, 0), (2, 0, 0), (0, 0, 1)], [], [(0, 1, 2)])
        data.materials.append(bpy.data.materials.new("Bark"))
        models.objects.link(tree := bpy.data.objects.new(name, data))
        tree.location, tree.scale.z = (50, 60, 70), height
    for species in ("conifers", "broadleaves", "palms"):
        sw.set_cover(obj, species, models)
    before = set(bpy.data.objects)
    sw.export(obj, f"a.{engine}.zip")
    zipfile.ZipFile(f"a.{engine}.zip").extractall()
    assert set(bpy.data.objects) == before

    rows = np.loadtxt("a/cover/placements.csv", str, delimiter=",", skiprows=1)
    eastings = rows[:, 2].astype(float) / (100 if engine == "unreal" else 1)
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [each.matrix_world.decompose() for each in graph.object_instances if each.is_instance]
    for variant, height in enumerate((3, 7)):
        names = [
            rows[np.abs(eastings - place.x).argmin(), 1]
            for place, _, scale in shown
            if round(scale.z / scale.x) == height
        ]
        assert len(names) > 10 and all(name.endswith(f"_{variant}") for name in names)
        model = trimesh.load(f"a/cover/{names[0]}_lod0.{suffix}", force="mesh")
        np.testing.assert_allclose(model.bounds.sum(axis=0), (2 * east, height, 0), atol=1e-4)
        assert model.visual.material.name.startswith("Bark")
    assert engine != "godot" or "cover/palms.png" not in Path("a/terrain.tscn").read_text()


@pytest.mark.parametrize("tiles", [2, 3])
def test_unreals_tiles_share_no_edge_and_fill_whole_sections(tiles):
    land = LAND.replace(tiles=tiles, resolution=60)
    note = sw.export(sw.add(land), ["w.unreal.png", "w.unreal.rock.png"])
    steps, rock = (
        np.block(
            [[picture(f"w.unreal{name}_x{x}_y{y}.png") for x in range(tiles)] for y in range(tiles)]
        )
        for name in ("", ".rock")
    )
    quads = len(steps) - 1
    assert rock.shape == steps.shape and 0 in (quads % 63, quads % 127)
    assert number(note, "Scale X") * quads == pytest.approx(64_000)
    metres = ((steps - 32768) / 128 * number(note, ", Z") + number(note, "Location Z")) / 100
    heights = land.heights()[::-1]
    np.testing.assert_allclose(
        metres, ndimage.zoom(heights, len(steps) / len(heights), order=1), atol=0.003
    )


@pytest.mark.parametrize(("size", "spacing", "side"), [(4, 0.25, 17), (6400, 100, 65)])
def test_terrain3d_gets_a_spacing_that_it_takes(size, spacing, side):
    note = sw.export(sw.add(LAND.replace(size=size)), ["a.godot.exr", "a.godot.colour.png"])
    assert number(note, "Spacing") == spacing
    assert OpenEXR.File("a.godot.exr").channels()["RGB"].pixels.shape == (side, side, 3)
    assert picture("a.godot.colour.png").shape == (side, side, 3)


def test_each_map_can_be_written_alone():
    names = [*MAPS, *LAYERS]
    note = sw.export(obj := sw.add(ISLAND), [f"a.{name}.png" for name in names])
    maps, heights = {name: picture(f"a.{name}.png")[::-1] for name in names}, ISLAND.heights()
    assert (sum(maps[name] for name in LAYERS) == 255).all()
    slope = np.degrees(np.arctan(np.hypot(*np.gradient(heights, 400 / 64))))
    np.testing.assert_allclose(maps["slope"] / 255 * 90, slope, atol=0.2)
    wear, depth = (
        attributes.read(obj.data, name).reshape(65, 65) for name in ("wear", "water_depth")
    )
    np.testing.assert_allclose(
        maps["wear"] / 65535 * number(note, "wear.png: White is"), wear, atol=0.01
    )
    np.testing.assert_array_equal(maps["water"] > 0, (heights < 0) | (depth > 0))
    command = "terrain --preset island --resolution 65 --size 400 --height 50 --forest 0.4"
    assert main([*command.split(), "-o", "b.colour.png"]) == 0
    np.testing.assert_allclose(picture("b.colour.png")[::-1], maps["colour"], atol=1)
