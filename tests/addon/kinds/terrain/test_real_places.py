"""Crops, mosaics, outlines, drapes, tracks and prints, on a plane whose height tells its place."""

import json
import zipfile
from pathlib import Path

import bpy
import numpy as np
import pytest
import rasterio
import trimesh
from PIL import Image
from rasterio import Affine, warp

import shapewright as sw
from shapewright.addon.cli.main import main
from shapewright.addon.kinds.terrain import place
from shapewright.addon.live import attributes
from shapewright.addon.live.live_object import LiveObject
from shapewright.core.kinds.terrain.importing import cropped_to
from support import (
    as_trimesh,
    assert_clean_solid,
    assert_clean_surface,
    assert_closed,
    crossing_pairs,
    outside_file,
    welded,
    write_raster,
)

UTM, MERCATOR, DEGREES = "EPSG:32632", "EPSG:3857", "EPSG:4326"
BOX = 11.01, 46.01, 11.03, 46.025
ROUTE = [(11.0, 46.012), (11.015, 46.015), (11.02, 46.022), (11.026, 46.016)]


def height_at(longitude, latitude):
    return 500 + 4000 * (longitude - 11) + 9000 * (latitude - 46)


def centres(transform, shape, crs):
    x, y = transform @ (np.indices(shape)[::-1] + 0.5)
    return np.reshape(warp.transform(crs, DEGREES, x.ravel(), y.ravel()), (2, *shape))


def survey(name="a.tif", crs=DEGREES, cell=0.001, west=11, north=46.04, side=40, rise=0, **more):
    (x,), (y,) = warp.transform(DEGREES, crs, [west], [north])
    transform = Affine(cell, 0, x, 0, -cell, y)
    heights = height_at(*centres(transform, (side, side), crs)) + rise
    return write_raster(name, heights.astype("f4"), crs, transform, **more)


def gpx(points=ROUTE, name="a.gpx"):
    rows = "\n".join(f'<trkpt lat="{y}" lon="{x}"><ele>1</ele></trkpt>' for x, y in points)
    head = '<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">'
    Path(name).write_text(f"{head}<trk><trkseg>{rows}</trkseg></trk></gpx>")
    return name


def border(*rings):
    feature = {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": rings}}
    Path("a.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
    return "a.geojson"


def assert_in_place(path, atol=0.02):
    """Each sample has the height of where a GIS puts it. Gives their bounds."""
    with rasterio.open(path) as file:
        longitudes, latitudes = centres(file.transform, file.shape, file.crs)
        np.testing.assert_allclose(file.read(1), height_at(longitudes, latitudes), atol=atol)
    return longitudes.min(), latitudes.min(), longitudes.max(), latitudes.max()


@pytest.mark.parametrize(("crs", "cell"), [(DEGREES, 0.001), (UTM, 90), (MERCATOR, 130)])
@pytest.mark.parametrize("source", ["a.tif", "a.asc"])
def test_a_crop_goes_back_where_it_came_from(crs, cell, source):
    survey(source, crs, cell, driver="GTiff" if source == "a.tif" else "AAIGrid")
    obj = sw.add(sw.Terrain(source=source, crop=BOX, exaggeration=2, size="300mm", resolution=31))
    obj.scale = 2, 2, 3
    sw.export(obj, ["b.geo.tif", "b.asc"])
    for name in ("b.geo.tif", "b.asc"):
        assert assert_in_place(name) == pytest.approx(BOX, abs=0.0016)
    assert "cellsize" in Path("b.asc").read_text()
    facts = LiveObject.of(obj).facts()
    assert (facts["longitude"], facts["latitude"]) == pytest.approx((11.02, 46.0175), abs=6e-4)
    where, height = place.describe_point(obj, facts, (0, 0))
    assert where == f"{facts['latitude']:.5f}° N, {facts['longitude']:.5f}° E"
    assert float(height[:-2]) == pytest.approx(
        height_at(facts["longitude"], facts["latitude"]), abs=0.1
    )


def test_scale_and_exaggeration_keep_true_proportions():
    land = sw.Terrain(source=survey(crs=UTM, cell=50, side=41))
    true = np.ptp(land.mesh().positions, axis=0)
    scaled = land.replace(map_scale=25_000, exaggeration=3).mesh().positions
    assert np.ptp(scaled, axis=0) == pytest.approx(true * (1, 1, 3) / 25_000, 1e-5)
    assert true[0] == 2000


@pytest.mark.parametrize(("crs", "cell"), [(DEGREES, 0.001), (UTM, 90)])
def test_a_dragged_box_keeps_its_samples(crs, cell):
    land = sw.Terrain(source=survey(crs=crs, cell=cell))
    mesh = land.mesh()
    corners = mesh.positions.reshape(40, 40, 3)[[5, 21], [30, 8], :2]
    cropped = land.replace(**cropped_to(land, mesh.facts, corners))
    np.testing.assert_array_equal(cropped.heights(), land.heights()[5:22, 8:31])


def test_a_crop_may_cross_the_180th_meridian():
    heights = np.tile(np.arange(21, dtype="f4"), (5, 1))
    write_raster("a.tif", heights, DEGREES, Affine(0.1, 0, 178.95, 0, -0.1, 1))
    for crop in ((179.5, 0, -179.5, 1), (-180.5, 0, -179.5, 1)):
        assert sw.Terrain(source="a.tif", crop=crop).heights()[0].tolist() == list(range(5, 16))


def test_neighbours_make_one_mosaic_and_the_finer_wins():
    survey("west.tif", side=20)
    survey("east.asc", west=11.02, side=20, driver="AAIGrid")
    land = sw.Terrain(source="west.tif", mosaic=["east.asc"])
    sw.export(sw.add(land), "b.geo.tif")
    assert assert_in_place("b.geo.tif") == pytest.approx((11.0005, 46.0205, 11.0395, 46.0395))

    survey("fine.tif", UTM, 25, 11.016, 46.034, 24, rise=100)
    land = land.replace(mosaic="fi*.tif; east.asc", crop=(11.01, 46.024, 11.03, 46.037))
    sw.export(sw.add(land), "b.geo.tif")
    with rasterio.open("b.geo.tif") as file:
        assert (file.crs, file.res) == (UTM, (25, 25))
        rise = file.read(1) - height_at(*centres(file.transform, file.shape, UTM))
    assert (np.abs(rise - 100) < 0.05).sum() == 24**2 == (np.abs(rise) > 0.05).sum()
    with pytest.raises(sw.ShapewrightError, match="being read"):
        sw.export(sw.add(land.replace(mosaic="east.asc")), "east.asc")


def test_a_changed_neighbour_is_read_again():
    land = sw.Terrain(source=survey(side=8), mosaic=survey("b.tif", west=11.008, side=8))
    before = land.heights()
    survey("b.tif", west=11.008, side=8, rise=7)
    assert (land.heights() - before)[0, -1] == pytest.approx(7)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (lambda: {"crop": (46, 11, 46.1, 11.1)}, "outside .*longitude 11.0005 to 11.0395"),
        (lambda: {"crop": (11.03, 46, 11.01, 46.1)}, "west must be less"),
        (lambda: {"crop": (11.0101, 46, 11.0102, 46.1)}, "less than one cell"),
        (lambda: {"mosaic": survey("b.tif", west=11.05)}, "b.tif .*does not adjoin a.tif"),
        (lambda: {"mosaic": "*.hgt"}, "no file"),
        (lambda: {"drape": survey("b.tif", UTM, 30, west=10)}, "b.tif .*does not overlap"),
        (lambda: {"track": gpx([(7, 45), (7.1, 45)])}, "a.gpx .*does not overlap"),
        (lambda: {"track": gpx([(11.01, 46.01)])}, "no track or route"),
        (lambda: {"track": gpx([(11, 46), ("east", 46)])}, "no number"),
        (lambda: {"track": "a.tif"}, "not GPX"),
        (lambda: {"outline_file": border([(7, 45), (8, 45), (8, 46)])}, "outside"),
        (lambda: {"outline_file": border([(5e5, 5e6), (6e5, 5e6), (6e5, 6e6)])}, "not a longitude"),
        (lambda: {"outline_points": [(9e3, 0), (9e3, 9), (1e4, 0)]}, "encloses none"),
        (lambda: {"source": write_raster("b.tif", np.ones((4, 4)), None), "track": gpx()}, "where"),
    ],
)
def test_what_lies_elsewhere_is_refused(values, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.add(sw.Terrain(**{"source": survey()} | values()))
    assert not bpy.data.objects


def test_outlines_cut_exactly():
    land = sw.Terrain(resolution=17, erosion=0, size=100)
    for values, area in (
        ({"outline": "circle"}, np.pi * 50**2),
        ({"outline_points": [(-25, -25), (-25, 25), (25, -25)]}, 1250),
        ({"outline_points": [(-20, -20), (20, 20), (20, -20), (-20, 20)], "max_error": 1}, 800),
        ({"outline_points": [(0, 0), (90, 0), (90, 90), (0, 90)]}, 2500),
    ):
        surface = assert_clean_surface(land.replace(**values).mesh())
        assert surface.area_faces @ surface.face_normals[:, 2] == pytest.approx(area, 1e-3)
    assert_clean_solid(land.replace(outline="circle", solid=True).mesh())


def test_a_border_crops_and_keeps_its_hole():
    square = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)])
    rings = (square * 0.02 + (11.01, 46.01)).tolist(), (square * 0.005 + (11.012, 46.02)).tolist()
    land = sw.Terrain(source=survey(), outline_file=border(*rings), solid=True)
    solid = assert_clean_solid(land.mesh())
    assert solid.euler_number == 0 and land.heights().shape[0] < 25
    assert solid.extents[:2] == pytest.approx((0.02 * 77_436, 0.02 * 111_152), 1e-3)


def test_a_curve_is_a_live_outline_and_keeps_the_cover_in():
    obj = sw.add(
        sw.Terrain(resolution=33, erosion=0, size=300, height=20, sea_level=-9, biome="temperate")
    )
    bpy.ops.curve.primitive_bezier_circle_add(radius=80)
    circle = bpy.context.active_object
    obj.shapewright.terrain.input_outline_points = circle
    circle.location.x = 30
    bpy.context.view_layer.update()
    sw.update(obj, grass_colour=(1, 0, 0))
    cover = next(each for each in obj.children if "Cover" in each.name)
    for each in (obj, cover):
        assert 60 < np.hypot(*(attributes.positions(each.data)[:, :2] - (30, 0)).T).max() < 80.1
    expected = sw.settings(obj).mesh().layers["Colour"].values()
    np.testing.assert_allclose(attributes.read(obj.data, "Colour"), expected, atol=1e-5)


def test_a_picture_in_another_projection_lies_where_it_belongs():
    (x,), (y,) = warp.transform(DEGREES, MERCATOR, [11.01], [46.05])
    transform = Affine(40, 0, x, 0, -40, y)
    longitudes, latitudes = centres(transform, (250, 120), MERCATOR)
    bands = np.uint8([longitudes > 11.025, latitudes > 46.015, 0 * latitudes]) * 255
    land = sw.Terrain(source=survey(), drape=write_raster("b.tif", bands, MERCATOR, transform))
    obj, other = sw.add(land), sw.add(land.replace(crop=BOX))
    colours = attributes.read(obj.data, "Colour").reshape(40, 40, 4)
    rows, columns = np.indices((40, 40))
    np.testing.assert_allclose(colours[:, 10:, 0], columns[:, 10:] > 24, atol=0.05)
    np.testing.assert_allclose(colours[:, 10:, 1], rows[:, 10:] > 14, atol=0.05)
    bare = land.replace(drape="").mesh().layers["Colour"].values().reshape(40, 40, 4)
    np.testing.assert_array_equal(colours[:, :9], bare[:, :9])
    sw.update(obj, sea_level=-5)
    assert attributes.read(obj.data, "Colour")[-1].tolist() == [1, 1, 0, 1]
    assert obj.data.materials[0] != other.data.materials[0]
    assert [bool(each.packed_file) for each in bpy.data.images] == [True, True]


def test_a_plain_picture_is_stretched_and_replaced():
    Image.fromarray(np.uint8([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [0, 0, 0]]])).save("a.png")
    obj = sw.add(sw.Terrain(resolution=5, erosion=0, drape="a.png"))
    assert attributes.read(obj.data, "Colour")[[20, 24, 0], :3].tolist() == np.eye(3).tolist()
    Image.new("RGB", (3, 3), "white").save("b.jpg")
    sw.update(obj, drape="b.jpg")
    assert [each.name for each in bpy.data.images] == ["b.jpg"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("1/1", "1/0"),
        lambda text: (
            text.replace("<trk><trkseg", "<rte")
            .replace("trkseg></trk", "rte")
            .replace("trkpt", "rtept")
        ),
    ],
)
def test_a_track_is_a_curve_on_the_land(saved):
    Path(gpx()).write_text(saved(Path("a.gpx").read_text()), "utf-8")
    obj = sw.add(sw.Terrain(source=survey(), crop=BOX, track="a.gpx"))
    (spline,) = obj.children[0].data.splines
    points = np.array([each.co[:3] for each in spline.points])
    assert points[0, 0] == pytest.approx(-obj.dimensions.x / 2, abs=5)
    assert points[-1, 2] == pytest.approx(height_at(*ROUTE[-1]), abs=0.01)
    assert points[:, 2].max() == pytest.approx(height_at(*ROUTE[2]), abs=0.01)


def test_a_track_goes_with_its_setting_unless_edited():
    obj = sw.add(sw.Terrain(source=survey(), track=gpx()))
    sw.export(obj, "a.glb")
    assert len(trimesh.load("a.glb").geometry) == 2
    sw.update(obj, exaggeration=2)
    obj.children[0].data.splines[0].points[0].co.z += 5
    sw.update(obj, track="")
    assert [each.name for each in obj.children] == ["Terrain Track (hand work)"]


def test_a_print_raises_its_track():
    land = sw.Terrain(source=survey(), crop=BOX, solid=True, size="100mm")
    plain, raised = (
        as_trimesh(land.mesh()),
        assert_clean_solid(land.replace(track=gpx(ROUTE[1:])).mesh()),
    )
    length = np.hypot(*(np.diff(ROUTE[1:], axis=0) * (77_436, 111_152)).T).sum()
    length *= 1000 * land.mesh().facts["map"]["height_scale"]
    assert (raised.volume - plain.volume) * 1e9 == pytest.approx(length * 1.2 * 1, 0.03)
    obj = sw.add(land.replace(track="a.gpx"))
    sw.update(obj, track_width="2mm")
    assert [each.name for each in obj.data.materials] == ["Terrain", "Terrain Base", "Track"]


def test_sea_and_lakes_are_flat_and_lower():
    heights = np.tile(np.arange(-6, 34, dtype="f4"), (30, 1))
    heights[10:20, 20:28] = 15
    source = write_raster("a.tif", heights)
    flat = sw.Terrain(source=source, flat_water=True, water_drop=2).heights()[::-1]
    expected = np.where(heights <= 0, -2, heights)
    expected[10:20, 20:28] = expected[7:23, 21] = 13
    np.testing.assert_array_equal(flat[10:20], expected[10:20])
    np.testing.assert_array_equal(flat[:6], expected[:6])


def parts_of(stem):
    return [welded(path.read_bytes()) for path in sorted(Path().glob(f"{stem}_x*.stl"))]


@pytest.mark.parametrize("outline", ["box", "circle"])
def test_parts_fit_the_bed_and_each_other(outline):
    land = sw.Terrain(resolution=17, erosion=0, solid=True, outline=outline, bed="150mm")
    obj = sw.add(land)
    obj.rotation_euler.z = 0.3
    assert "4 parts" in sw.export(obj, ["a.stl", "a.3mf"], print_size=300)
    parts, keys = parts_of("a"), welded(Path("a_keys.stl").read_bytes())
    for part in (*parts, keys):
        assert_closed(part)
        assert crossing_pairs(part) == 0
    assert [part.extents[:2].tolist() for part in parts] == [pytest.approx([150, 150], 1e-3)] * 4
    faces = [
        each.triangles[(abs(each.triangles[..., 0] - 150) < 0.03).all(1)] for each in parts[::2]
    ]
    west, east = (trimesh.triangles.area(each).sum() for each in faces)
    assert west == pytest.approx(east, 2e-3) and west > 1000
    whole = as_trimesh(land.mesh())
    pockets = whole.volume * (300 / whole.extents.max()) ** 3 - sum(part.volume for part in parts)
    # The key's 135 mm², and 0.15 mm round its 57.4 mm edge.
    for part in parts:  # each stops 0.025 mm short of its seams
        on_seam = (abs(part.triangles[..., :2] - 150) < 0.03).all(axis=1).any(axis=1)
        pockets -= 0.025 * part.area_faces[on_seam].sum()
    assert pockets == pytest.approx(8 * 3 * (135 + 0.15 * 57.4), 0.01)
    assert (keys.body_count, keys.volume) == (8, pytest.approx(8 * 135 * 2.7, 1e-4))
    assert zipfile.ZipFile("a.3mf").read("3D/3dmodel.model").count(b"<item ") == 5


@pytest.mark.parametrize(
    ("values", "message"),
    [({"size": 1000}, "parts; the limit"), ({"base_thickness": "1mm"}, "base")],
)
def test_a_print_that_cannot_be_split_is_refused(values, message):
    land = sw.Terrain(**{"resolution": 9, "solid": True, "size": 0.3, "bed": 0.2} | values)
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.export(sw.add(land), "a.stl")
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("bed", "line"),
    [
        ("150mm", "Wrote a_keys.stl, a_x0_y0.stl, a_x0_y1.stl, a_x1_y0.stl, a_x1_y1.stl"),
        ("100mm", "Wrote 10 files, from a_keys.stl to a_x2_y2.stl"),
        ("300mm", "Wrote a.stl"),
    ],
)
def test_a_split_print_names_the_files_that_it_writes(bed, line, capfd):
    land = "terrain --resolution 9 --erosion 0 --solid --print-size 290 -o a.stl --bed"
    assert main([*land.split(), bed]) == 0
    assert capfd.readouterr().out.splitlines()[0] == line


def test_mount_washington_is_four_parts():
    gpx([(-71.2531, 44.2573), (-71.3033, 44.2706), (-71.3168, 44.3042), (-71.2769, 44.3288)])
    place = ["--source", str(outside_file("elevation/N44W072.hgt")), "--track", "a.gpx"]
    rest = "--crop=-71.408,44.205,-71.198,44.355 --solid --size 300mm --bed 150mm --max-error 0.2mm"
    assert main(["terrain", *place, *rest.split(), "-o", "a.stl"]) == 0
    for part in (parts := parts_of("a")):
        assert_closed(part)
        assert 149 < part.extents[:2].min() <= part.extents[:2].max() < 150.001
    assert len(parts) == 4


def test_import_elevation_takes_several_files_and_a_route(tmp_path):
    names = survey("b.tif", west=11.04), survey("a.tif"), gpx()
    files = [{"name": name} for name in names]
    bpy.ops.shapewright.import_elevation(directory=str(tmp_path), files=files, max_resolution=41)
    obj = bpy.context.active_object
    assert (obj.name, sw.settings(obj).mosaic, len(obj.data.vertices)) == ("a", "b.tif", 41 * 21)
    bpy.ops.shapewright.import_elevation(filepath=str(tmp_path / gpx(name="b.gpx")))
    assert sw.settings(obj).track.endswith("b.gpx") and len(obj.children) == 1
