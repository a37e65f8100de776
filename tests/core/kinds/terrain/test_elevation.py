import numpy as np
import pytest

import shapewright as sw
from support import esri_text, outside_file

HEIGHTS = [[5.5, 6, 7], [1, 2, 3]]
CLEAN = esri_text(HEIGHTS)


def terrain_from(tmp_path, text, **values):
    (tmp_path / "land.asc").write_bytes(text.encode())
    return sw.Terrain(source=tmp_path / "land.asc", **values)


def test_white_mountains_in_true_metres():
    land = sw.Terrain(source=outside_file("elevation/N44W072.hgt"))
    heights, positions = land.heights(), land.mesh().positions
    assert (heights.min(), heights.max(), heights[1200 - 875, 836]) == (115, 1908, 1908)
    # Published lengths of a degree at 44.5° N.
    width, depth = np.ptp(positions[:, :2], axis=0)
    assert (width, depth) == pytest.approx((79_530, 111_122), rel=1e-3)
    summit = positions[positions[:, 2].argmax(), :2]
    assert summit == pytest.approx(((836 / 1200 - 0.5) * width, (0.5 - 875 / 1200) * depth), abs=1)


@pytest.mark.parametrize(
    ("name", "void", "extent"),
    [
        ("hugo_site", -9999, (750, 540)),
        ("west_bijou_gully", 0, (126, 264)),
        ("colorado_degrees", 0, (10_150, 13_230)),
    ],
)
def test_real_esri_grids(name, void, extent):
    path = outside_file(f"elevation/{name}.asc")
    expected = np.loadtxt(path, skiprows=6, dtype=np.float32)[::-1]
    known = expected != void
    land = sw.Terrain(source=path)
    heights = land.heights()
    np.testing.assert_array_equal(heights[known], expected[known])
    assert (heights.min(), heights.max()) == (expected[known].min(), expected[known].max())
    assert np.ptp(land.mesh().positions[:, :2], axis=0) == pytest.approx(extent, rel=2e-3)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper().replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeffSurvey of 2020\n\n" + CLEAN.replace("\n", " \n\n"),
        CLEAN.replace(" ", "\t").replace("corner", "center"),
        CLEAN.replace(" ", ","),
        CLEAN.replace(" ", ", "),
        CLEAN.replace(".", ","),
        CLEAN.replace(".", ",").replace(" ", ";"),
        CLEAN.replace("cellsize 10", "dx 10\ndy 10"),
        CLEAN.replace("7\n1 ", "7 1\n"),
    ],
)
def test_esri_as_people_save_it(tmp_path, text):
    positions = terrain_from(tmp_path, text).mesh().positions
    assert positions[[0, 3, 5]].tolist() == [[-10, -5, 1], [-10, 5, 5.5], [10, 5, 7]]


@pytest.mark.parametrize(
    ("declared", "written"),
    [("", -9999), ("nan", "nan"), ("-99999.", -99999), ("-3.4028e+38", "-3.40282346e+38")],
)
def test_voids_are_filled_from_around(tmp_path, declared, written):
    slope = np.add.outer(np.arange(9) * 3, np.arange(12)) + 100
    rows = slope.astype(object)
    rows[2:6, 3:8] = written
    header = f"NODATA_value {declared}\n" if declared else ""
    heights = terrain_from(tmp_path, esri_text(rows, header=header)).heights()
    np.testing.assert_allclose(heights, slope[::-1], atol=0.01)


def test_size_height_and_resolution_rescale_a_source(tmp_path):
    assert terrain_from(tmp_path, CLEAN, size=2).heights().max() == pytest.approx(0.7)
    assert np.ptp(terrain_from(tmp_path, CLEAN, height=12).heights()) == 12
    assert terrain_from(tmp_path, CLEAN, resolution=5).heights()[1].tolist()[::2] == [3.25, 4, 5]


def test_cell_size_that_could_be_either_is_asked_about(tmp_path):
    text = esri_text([[1, 1], [1, 1]], cell=0.001, header="xllcorner 10\nyllcorner 0\n")
    with pytest.raises(sw.ShapewrightError, match="metres or degrees"):
        terrain_from(tmp_path, text).mesh()
    positions = terrain_from(tmp_path, text, source_units="degrees").mesh().positions
    assert np.ptp(positions[:, 0]) == pytest.approx(111.32, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.asc", "", "empty"),
        ("a.asc", CLEAN[:-4], "cut off"),
        ("a.asc", CLEAN + "9\n", "7 heights"),
        ("a.asc", CLEAN.replace(" 2 ", " two "), "line 7"),
        ("a.asc", CLEAN.replace("ncols 3", "ncols 1e9"), "ncols"),
        ("a.asc", CLEAN.replace("cellsize 10", "cellsize 0"), "cell size"),
        ("a.asc", "1 2 3", "header"),
        ("a.asc", esri_text([[-9999] * 2] * 2), "no heights"),
        ("N10E010.hgt", "\0" * 20_000, "cut off"),
        ("hill.hgt", "\0" * 2 * 1201**2, "latitude"),
        ("a.acs", CLEAN, "Did you mean"),
    ],
    ids=lambda value: value[:20].replace("\0", "0"),
)
def test_bad_files_are_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Terrain(source=tmp_path / name).mesh()
