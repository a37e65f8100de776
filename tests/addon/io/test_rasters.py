"""Elevation as GIS programs write it. Each file holds the same ramp, in cells of 30 m."""

import zipfile

import numpy as np
import OpenEXR
import pytest
from PIL import Image
from rasterio import Affine

import shapewright as sw
from support import UTM, outside_file, ramp, write_raster

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
RAMP = ramp()
HOLE = np.zeros(RAMP.shape, bool)
HOLE[8:14, 10:18] = True
FEET = Affine(10, 0, 200_000, 0, -10, 200_000)
HILLS = sw.Terrain(resolution=64, erosion=0, height=520, roughness=0.3).heights()[::-1] + 400


def read(path, **values):
    land = sw.Terrain(source=path, **values)
    return land.heights()[::-1], land.report()


def scaled(file):
    file.scales, file.offsets = [0.5], [100]


@pytest.mark.parametrize(
    ("bands", "options"),
    [
        (RAMP.astype("f8"), {"tiled": True, "blockxsize": 16, "blockysize": 16}),
        *((RAMP, {"compress": each}) for each in ("zstd", "lerc", "lzma")),
        (np.where(HOLE, -32768, RAMP).astype("i2"), {"nodata": -32768}),
        (np.where(HOLE, 0, RAMP), {"edit": lambda file: file.write_mask(~HOLE)}),
        (np.where(HOLE, -9999, RAMP), {"nodata": -9999, "sparse_ok": True}),
        (np.stack([RAMP, 0 * RAMP, 0 * RAMP]), {}),
        (((RAMP - 100) * 2).astype("u2"), {"edit": scaled}),
        (RAMP[::-1], {"transform": Affine(30, 0, 5e5, 0, 30, 5e6)}),
        (RAMP[:, ::-1], {"transform": Affine(-30, 0, 5e5, 0, -30, 5e6)}),
        (RAMP.T, {"transform": Affine(0, 30, 5e5, -30, 0, 5e6)}),
        (RAMP, {"crs": None, "profile": "BASELINE", "tfw": "YES"}),
        (RAMP, {"crs": "EPSG:3857", "transform": Affine(60, 0, 1e6, 0, -60, 8_400_457)}),
        (RAMP / np.float32(1200 / 3937), {"crs": "EPSG:32632+6360"}),
    ],
)
def test_any_geotiff_gives_true_heights_and_cells(bands, options):
    heights, report = read(write_raster("a.tif", bands, **options))
    np.testing.assert_allclose(heights, RAMP, atol=3)
    assert report["spacing"] == pytest.approx((30, 30), 0.003)


def test_a_turned_raster_comes_north_up():
    turned = UTM @ Affine.rotation(30)
    columns, rows = np.meshgrid(np.arange(64) + 0.5, np.arange(64) + 0.5)
    east = (turned @ (columns, rows))[0] - 499_000
    heights, report = read(write_raster("a.tif", east.astype("f4"), transform=turned))
    middle = heights[35:55, 35:55]
    np.testing.assert_allclose(np.diff(middle, axis=1), report["spacing"][0], rtol=0.01)
    np.testing.assert_allclose(np.diff(middle, axis=0), 0, atol=0.1)


@pytest.mark.parametrize(("crs", "west"), [("EPSG:2263", 1e6), ("EPSG:2314", 2e5)])
def test_heights_are_in_the_maps_unit_unless_told_otherwise(crs, west):
    path = write_raster("a.tif", RAMP, crs, Affine.translation(west - 2e5, 0) @ FEET)
    heights, report = read(path)
    np.testing.assert_allclose(heights, RAMP * 0.3048, rtol=1e-4)
    assert [*report["spacing"], 10 * report["source_height_unit"]] == pytest.approx(
        [3.048] * 3, 1e-4
    )
    assert "0.304" in sw.Terrain.summary(report)[-1]
    np.testing.assert_array_equal(read(path, source_height_units="metres")[0], RAMP)


@pytest.mark.parametrize(
    ("crs", "radius"), [("IAU_2015:30100", 1_737_400), ("IAU_2015:49900", 3_396_190)]
)
def test_degrees_are_those_of_the_files_own_planet(crs, radius):
    report = read(write_raster("a.tif", RAMP, crs, Affine(0.01, 0, 0, 0, -0.01, 60.12)))[1]
    assert report["spacing"] == pytest.approx(np.radians(0.01) * radius * np.array([0.5, 1]), 1e-4)


def test_the_public_geotiff_has_its_cells():
    assert read(outside_file("elevation/geotiff_example.tif"))[1]["spacing"][0] == pytest.approx(
        36.25, 1e-3
    )


def test_an_exr_gives_its_first_band():
    bands = {"R": RAMP, "G": 0 * RAMP, "B": 0 * RAMP}
    OpenEXR.File({"type": OpenEXR.scanlineimage}, bands).write("a.exr")
    np.testing.assert_array_equal(read("a.exr")[0], RAMP)


@pytest.mark.parametrize("code", [(HILLS + 10_000.0) * 10, (HILLS + 32768.0) * 256])
def test_web_tiles_are_decoded(code):
    Image.fromarray((code.round().astype(int)[..., None] >> [16, 8, 0] & 255).astype("u1")).save(
        "a.png"
    )
    np.testing.assert_allclose(read("a.png")[0], HILLS, atol=0.06)


def test_other_colours_need_the_setting():
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (9, 9, 3), np.uint8)).save("a.png")
    with pytest.raises(sw.ShapewrightError, match="source_encoding"):
        read("a.png")
    assert read("a.png", source_encoding="grey")[0].shape == (9, 9)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("name", "kind", "low", "high"),
    [
        ("a.raw", "u1", 0, 255),
        ("a.raw", "f4", 400, 920),
        ("a.r32", "f4", 0, 1),
        ("a.raw", "i2", -200, 320),
        ("a.raw", "i2", -30_000, 30_000),
        ("a.raw", "u2", 0, 65535),
        ("a.raw", "u2", 400, 920),
    ],
)
def test_raw_types_are_told_from_the_samples(order, name, kind, low, high):
    shape = (HILLS - HILLS.min()) / np.ptp(HILLS)
    (low + shape * (high - low)).astype(order + kind).tofile(name)
    heights = read(name)[0]
    np.testing.assert_allclose((heights - heights.min()) / np.ptp(heights), shape, atol=0.005)


def test_a_large_raster_is_read_at_the_resolution_asked_for():
    path = write_raster("a.tif", ramp(40, 10_812), compress="deflate")
    heights, report = read(path, resolution=513)
    assert (heights.shape[1], report["size"]) == (513, pytest.approx(30 * 10_811))
    assert heights[0, -1] - heights[0, 0] == pytest.approx(321, abs=2)
    with pytest.raises(sw.ShapewrightError, match="Set a resolution"):
        read(path)


def test_zipped_srtm_points_and_usgs_dem(tmp_path):
    tile = ramp(1201, 1201)
    with zipfile.ZipFile("N10E010.SRTMGL3.hgt (1).zip", "w") as archive:
        archive.writestr("N10E010.hgt", tile.astype(">i2").tobytes())
    heights, report = read(archive.filename)
    np.testing.assert_array_equal(heights, tile)
    assert report["spacing"] == pytest.approx((91.2, 92.2), 1e-3)

    lines = [f"{5e5 + 30 * x} {5e6 - 30 * y} {z}" for (y, x), z in np.ndenumerate(RAMP)]
    (tmp_path / "a.xyz").write_text("\n".join(lines))
    write_raster("a.dem", RAMP.astype("i2"), driver="USGSDEM")
    for name in ("a.xyz", "a.dem"):
        heights, report = read(name)
        assert (heights.min(), heights[:2, -1].max()) == pytest.approx((400, 921), abs=9)
        assert report["spacing"] == pytest.approx((30, 30))


@pytest.mark.parametrize("name", ["a.tif", "b.tif.ovr"])
def test_no_file_can_send_gdal_to_another(name, tmp_path):
    write_raster("b.tif", RAMP)
    source = "<SimpleSource><SourceFilename>b.tif</SourceFilename></SimpleSource>"
    band = f'<VRTRasterBand dataType="Float32" band="1">{source}</VRTRasterBand>'
    (tmp_path / name).write_text(
        f'<VRTDataset rasterXSize="32" rasterYSize="24">{band}</VRTDataset>'
    )
    with pytest.raises(sw.ShapewrightError, match="Cannot read"):
        read(name.removesuffix(".ovr"))


@pytest.mark.parametrize(
    ("name", "options", "size"),
    [
        (
            "a.tif",
            {"crs": "EPSG:3857", "transform": Affine(60, 0, 1e6, 0, -60, 84e5)},
            (1860, 1380),
        ),
        ("a.TIFF", {"crs": "EPSG:2263", "transform": FEET}, (94.48819, 70.10414)),
        ("a.tif", {"crs": "EPSG:32632+6360"}, (930, 690)),
        ("a.tif", {"edit": scaled}, (930, 690)),
        ("a.tif", {"transform": UTM @ Affine.rotation(30)}, (1000, 741.9355)),
        ("a.tif", {"transform": Affine(30, 0, 5e5, 0, 30, 5e6)}, (1000, 741.9355)),
        ("a.tif", {"crs": None, "profile": "BASELINE", "tfw": "YES"}, (1000, 741.9355)),
        (
            "a.tif",
            {"crs": "IAU_2015:49900", "transform": Affine(0.01, 0, 8, 0, -0.01, 60)},
            (17358, 25624.377),
        ),
        ("a.asc", {"crs": "EPSG:2263", "transform": FEET, "driver": "AAIGrid"}, (310, 230)),
    ],
)
def test_a_source_stored_in_format_1_keeps_its_shape(name, options, size):
    """The sizes are those that 0.1.0 built."""
    land = sw.Terrain(**sw.Terrain.upgraded({"source": write_raster(name, RAMP, **options)}, 1))
    np.testing.assert_array_equal(land.heights()[::-1], RAMP)
    assert np.ptp(land.mesh().positions[:, :2], axis=0) == pytest.approx(size, 1e-6)


def test_a_colour_geotiff_stored_in_format_1_is_its_grey():
    bands = np.random.default_rng(0).integers(0, 256, (3, 6, 8), np.uint8)
    land = sw.Terrain(**sw.Terrain.upgraded({"source": write_raster("a.tif", bands)}, 1))
    heights, grey = land.heights()[::-1], bands.mean(axis=0).round()
    np.testing.assert_allclose(
        (heights - heights.min()) / np.ptp(heights), (grey - grey.min()) / np.ptp(grey), atol=1e-5
    )
