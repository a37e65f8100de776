import json
import re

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
from shapewright.core.io.raw import read_raw
from shapewright.core.kinds.terrain import land as land_module
from support import outside_file, scene_positions

LAND = sw.Terrain(seed=4, resolution=33, size=640, height=100, erosion=0)


def picture(name):
    return np.array(Image.open(name)).astype(float)


def numbers(note, *labels):
    return [float(re.search(rf"{label} (-?[\d.e+-]*\d)", note)[1]) for label in labels]


def exr(name):
    return OpenEXR.File(name).channels()["RGB"].pixels


def test_heightmaps_hold_the_heights_north_row_first():
    obj, heights = sw.add(LAND), LAND.heights()[::-1].astype(float)
    steps = (heights - heights.min()) / np.ptp(heights) * 65535
    for name in ("a.png", "a.r16", "a.RAW", "a.exr", "a.asc"):
        sw.export(obj, name)
    assert np.abs(picture("a.png") - steps).max() <= 0.51
    for name in ("a.r16", "a.RAW"):
        np.testing.assert_array_equal(np.fromfile(name, "<u2").reshape(33, 33), picture("a.png"))
    np.testing.assert_array_equal(exr("a.exr"), np.dstack([heights] * 3))
    np.testing.assert_array_equal(np.loadtxt("a.asc", np.float32, skiprows=5), heights)
    assert not bpy.data.images and len(bpy.data.scenes) == 1


@pytest.mark.parametrize("name", ["a.png", "a.r16", "a.unity.raw", "a.exr", "a.asc"])
def test_what_is_written_is_read_back(name):
    sw.export(sw.add(LAND), name)
    heights = LAND.heights()
    back = sw.Terrain(source=name, size=640, height=np.ptp(heights)).heights()
    np.testing.assert_allclose(back - back.min(), heights - heights.min(), atol=0.003)


def test_engines_get_true_metres_from_the_numbers_given():
    land = LAND.replace(resolution=127, falloff="island")
    obj, heights = sw.add(land), land.heights()

    note = sw.export(obj, "a.unreal.png")
    across, scale, location = numbers(note, "Scale X", "Z", "Location Z")
    centimetres = (picture("a.unreal.png")[::-1] - 32768) / 128 * scale + location
    np.testing.assert_allclose(centimetres / 100, heights, atol=0.003)
    assert across * 126 == pytest.approx(64_000)

    side, width, height, base = numbers(
        sw.export(obj, "a.unity.raw"), "Resolution", "Size X", "Y", "Position Y to"
    )
    metres = np.fromfile("a.unity.raw", "<u2").reshape(129, 129) / 65536 * height + base
    np.testing.assert_allclose(metres, ndimage.zoom(heights, 129 / 127, order=1), atol=0.003)
    assert (side, width) == (129, 640)

    assert numbers(sw.export(obj, "a.godot.exr"), "Spacing") == [pytest.approx(640 / 126)]
    np.testing.assert_array_equal(exr("a.godot.exr")[::-1, :, 0], heights)


def test_maps_agree_with_the_mesh():
    land = LAND.replace(resolution=129, erosion=0.5, sea_level=10)
    obj = sw.add(land)
    obj.data.attributes["Colour"].data[0].color = (1, 0, 0.2158605, 1)
    for name in ("normal", "colour", "splat", "flow"):
        sw.export(obj, f"a.{name}.png")
    north, east = np.gradient(land.heights().astype(float), 5)
    normals = np.dstack([-east, -north, np.ones_like(east)])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    np.testing.assert_allclose(picture("a.normal.png")[::-1] / 127.5 - 1, normals, atol=0.005)
    assert picture("a.colour.png")[-1, 0].tolist() == [255, 0, 128]
    splat = picture("a.splat.png")[::-1]
    assert (splat.sum(axis=2) == 255).all()
    assert splat[land.heights() < 10].mean(axis=0).argmax() == 0
    assert splat[land.heights() > 95].mean(axis=0).argmax() == 3
    flow = attributes.read(obj.data, "flow").reshape(129, 129)
    np.testing.assert_allclose(picture("a.flow.png")[::-1] / 65535, flow, atol=1e-4)


def test_file_holds_sculpting_modifiers_and_scale():
    obj = sw.add(LAND)
    obj.data.vertices[40].co.z = 500
    obj.scale.z = 2
    sw.export(obj, "a.exr")
    np.testing.assert_array_equal(exr("a.exr")[::-1, :, 0].ravel(), 2 * scene_positions(obj)[:, 2])

    obj.scale.z = 1
    obj.data.vertices[300].co.x += 14
    obj.modifiers.new("Smooth", "SUBSURF").boundary_smooth = "PRESERVE_CORNERS"
    sw.export(obj, "a.exr")
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    places = np.linspace(-320, 320, 33)[1:-1]
    hits = [
        [shown.ray_cast((x + 1e-3, y + 2e-3, 1e3), (0, 0, -1))[1].z for x in places] for y in places
    ]
    np.testing.assert_allclose(exr("a.exr")[::-1, :, 0][1:-1, 1:-1], hits, atol=0.1)


@pytest.mark.parametrize("style", ["solid", "blocks"])
def test_solid_and_blocks_give_their_top_and_repaint(style):
    land = LAND.replace(**{style: True})
    obj = sw.add(land)
    assert not obj.data.validate()
    sw.export(obj, "a.exr")
    np.testing.assert_array_equal(exr("a.exr")[::-1, :, 0][:-1, :-1], land.heights()[:-1, :-1])
    sw.update(obj, sea_level=20)
    expected = land.replace(sea_level=20).mesh().layers["Colour"].values()
    np.testing.assert_array_equal(attributes.read(obj.data, "Colour"), expected)


def test_tile_files_share_edges_and_one_range():
    world = "terrain --tiles 2 --resolution 17"
    assert main(f"{world} -o w.png -o w.normal.png -o w.asc -o w.json".split()) == 0
    for ending in (".png", ".normal.png"):
        (north_west, south_west), (north_east, _) = (
            [picture(f"w_x{x}_y{y}{ending}") for y in (0, 1)] for x in (0, 1)
        )
        np.testing.assert_array_equal(north_west[:, -1], north_east[:, 0])
        np.testing.assert_array_equal(north_west[-1], south_west[0])
        tile = sw.add(sw.Terrain(tiles=2, resolution=17, tile=(0, 0)))
        sw.export(tile, f"one{ending}")
        np.testing.assert_array_equal(picture(f"one{ending}"), south_west)
    with open("w.json") as file, open("w_x1_y0.asc") as grid:
        report = json.load(file)
        assert "xllcenter 0.0\nyllcenter 0.0" in grid.read()
    metres = picture("one.png") / 65535 * (report["highest"] - report["lowest"]) + report["lowest"]
    np.testing.assert_allclose(metres[::-1], sw.settings(tile).heights(), atol=0.003)


def test_cut_tiles_meet_in_height_and_normal():
    whole = sw.add(LAND.replace(tiles=2, resolution=9), name="World")
    bpy.ops.shapewright.cut_tiles()
    west, east = (bpy.data.objects[f"World_x{x}_y0"] for x in (0, 1))
    np.testing.assert_array_equal(scene_positions(west)[8::9], scene_positions(east)[::9])
    shading = [
        {each.vertex_index: each.normal[:] for each in tile.data.loops} for tile in (west, east)
    ]
    for row in range(9):
        assert shading[0][9 * row + 8] == pytest.approx(shading[1][9 * row], abs=1e-3)
    assert whole.hide_render and len(bpy.data.objects) == 5


def test_heightmap_builds_no_mesh_and_colour_edits_no_land(monkeypatch):
    obj = sw.add(sw.Terrain(resolution=17))
    with monkeypatch.context() as patch:
        patch.delattr(sw.Terrain, "build")
        assert main(["terrain", "--resolution", "17", "-o", "a.r16", "-o", "a.json"]) == 0
    monkeypatch.delattr(land_module, "run_stages")
    before = attributes.read(obj.data, "Colour")
    sw.update(obj, sea_level=5, grass_colour=(1, 0, 0), specular=0.5)
    assert (attributes.read(obj.data, "Colour") != before).any()


def test_vertex_colours_reach_gltf_under_the_material():
    obj = sw.add(LAND)
    bpy.ops.export_scene.gltf(filepath="a.glb")
    (mesh,) = trimesh.load("a.glb", process=False).geometry.values()
    colours = np.array(mesh.visual.vertex_attributes["color"], float)[:, :3]
    expected = attributes.read(obj.data, "Colour")[:, :3]
    np.testing.assert_allclose(
        colours.mean(axis=0) / colours.max(), expected.mean(axis=0) / expected.max(), atol=0.01
    )


@pytest.mark.parametrize("mask", ["rain_mask", "hardness_mask"])
def test_masks_keep_land_from_eroding(mask):
    north_is_white = np.repeat(np.uint8([255, 0]), 32)[:, None].repeat(8, axis=1)
    Image.fromarray(north_is_white).save("mask.png")
    land = sw.Terrain(resolution=129)
    masked, bare = land.replace(**{mask: "mask.png"}).heights(), land.replace(erosion=0).heights()
    south, north = (
        np.corrcoef(masked[h].ravel(), bare[h].ravel())[0, 1] for h in (np.s_[:60], np.s_[70:])
    )
    dry, wet = (south, north) if mask == "rain_mask" else (north, south)
    assert dry > 0.999999 and wet < 0.99


def test_geotiff_comes_in_as_true_metres():
    land = sw.Terrain(source=outside_file("elevation/N43E006.tiff"))
    heights = land.heights()[::-1]
    assert (heights.min(), heights.max()) == (-12, 1923)
    assert np.unravel_index(heights.argmax(), heights.shape) == (125, 765)
    assert np.ptp(land.mesh().positions[:, :2], axis=0) == pytest.approx(
        (80_880, 111_100), rel=2e-3
    )


@pytest.mark.parametrize("void", [np.nan, -3.4e38, -9999])
def test_float_tiff_keeps_metres_and_fills_voids(void):
    heights = 50 + np.add.outer(np.arange(6), 3 * np.arange(9)).astype(np.float32)
    holed = heights.copy()
    holed[2:4, 3:5] = void
    Image.fromarray(holed).save("a.tif")
    np.testing.assert_allclose(sw.Terrain(source="a.tif").heights()[::-1], heights, atol=0.01)
    Image.fromarray(holed).save("geo.TIF", tiffinfo={33550: (2.0, 3.0, 0.0)})
    positions = sw.Terrain(source="geo.TIF").mesh().positions
    assert np.ptp(positions, axis=0).tolist() == [16, 15, 29]


@pytest.mark.parametrize("side", [33, 129, 257])
@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
def test_a_raw_ramp_is_a_ramp(side, axes):
    ramp = np.tile(np.linspace(0, 1, side), (side, 1)).transpose(axes)
    np.rint(ramp * 65535).astype("<u2").tofile("ramp.r16")
    samples, _ = read_raw("ramp.r16", None, None, side)
    assert np.allclose(samples[::-1] / 65535, ramp, atol=1e-4)


@pytest.mark.parametrize("order", ["<u2", ">u2"])
@pytest.mark.parametrize("shape", [(129, 129), (50, 129), (129, 77), (30, 120), (2, 2)])
def test_raw_files_tell_their_own_width(order, shape):
    heights = sw.Terrain(resolution=129, height=60_000, erosion=0).heights()[: shape[0], : shape[1]]
    heights = heights.clip(0).round()
    heights[::-1].astype(order if shape[0] > 2 else "<u2").tofile("a.r16")
    back = sw.Terrain(source="a.r16", height=np.ptp(heights)).heights()
    np.testing.assert_allclose(back, heights - heights.min(), atol=0.01)


@pytest.mark.parametrize("name", ["a.png", "a.exr", "a.r16", "a.tif"])
def test_cut_off_files_are_refused(name, tmp_path):
    land = LAND.replace(resolution=129)
    if name == "a.tif":
        Image.fromarray(land.heights()).save(name)
    else:
        sw.export(sw.add(land), name)
    whole = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(whole[: len(whole) // 3 * 2 + 2])
    with pytest.raises(sw.ShapewrightError, match="cut off"):
        sw.Terrain(source=name).heights()
    assert not bpy.data.images
