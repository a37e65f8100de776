import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import shapewright as sw
from shapewright.core.heightfield.distances import distance_transform
from shapewright.core.kinds.terrain.stages import erosion
from support import assert_clean_solid, esri_text

LAND = sw.Terrain(seed=3, resolution=129, height=200, base_level=0)
RIDGE = {"kind": "ridge", "points": [(-350, 150, 190), (0, 250, 240), (350, 150, 170)]}
VALLEY = {"kind": "valley", "points": [(400, -350, 10), (0, -150, 70), (-350, -200, 60)]}
ROAD = {"kind": "road", "width": 30, "points": [(-400, 0, 60), (400, 0, 140)]}
PAD = {"kind": "pad", "points": [(0, 50, 90), (150, 50, 90), (150, 200, 90), (0, 200, 90)]}
BOX = trimesh.creation.box((300, 300, 600))
STAMP = {"kind": "stamp", "points": BOX.vertices, "faces": BOX.faces}


def at(heights, x, y):
    places = (np.array(np.broadcast_arrays(y, x), float) / 1000 + 0.5) * (len(heights) - 1)
    return ndimage.map_coordinates(heights, places.reshape(2, -1), order=1)


def along(guide):
    points = np.array(guide["points"], float)
    steps = np.linspace(0, len(points) - 1, 101)
    return [np.interp(steps, range(len(points)), values) for values in points.T]


@pytest.mark.parametrize(
    "land", [LAND, LAND.replace(seed=8, falloff="island"), LAND.replace(seed=5, base_level=0.5)]
)
def test_crest_and_floor_follow_their_curves_and_the_floor_runs_downhill(land):
    heights = land.replace(guides=[RIDGE, VALLEY]).heights()
    x, y, z = along(RIDGE)
    assert np.abs(at(heights, x, y) - z).max() < 20
    assert min((z - at(heights, x, y + side)).mean() for side in (-100, 100)) > 25
    x, y, z = along(VALLEY)
    assert np.abs(at(heights, x, y) - z).max() < 20
    assert np.diff(at(heights, x, y)).min() > -0.02


def test_moving_a_guide_leaves_far_land_alone():
    def with_ridge(x):
        points = [(x, -450, 230), (x, -300, 250)]
        return LAND.replace(guides=[{"kind": "ridge", "width": 150, "points": points}]).heights()

    first, second = with_ridge(-400), with_ridge(-330)
    assert np.abs(first - second).max() > 50
    for other in (second, LAND.heights()):
        assert np.sqrt(np.square(first - other)[:, 80:].mean()) < 0.03 * 200


def test_roads_and_pads_hold_with_banks_and_erode_nothing(monkeypatch):
    plain = LAND.heights()
    monkeypatch.delattr(erosion, "erode")
    land = LAND.replace(guides=[ROAD, PAD])
    heights, (x, y, z) = land.heights(), along(ROAD)
    for side in (-7, 0, 7):
        np.testing.assert_allclose(at(heights, x[2:-2], y[2:-2] + side), z[2:-2], atol=0.05)
    np.testing.assert_allclose(at(heights, *np.mgrid[0:151:10, 50:201:10]), 90, atol=0.05)
    np.testing.assert_array_equal(heights[:10], plain[:10])
    layers = land.mesh().layers
    road = layers["road"].values().reshape(129, 129)
    assert road[64, 20:100].min() == 1 and not road[70:].any()
    np.testing.assert_allclose(layers["Colour"].values()[64 * 129 + 50, :3], land.road_colour, 1e-5)


@pytest.mark.parametrize(("height", "angle"), [(40, 34), (-40, 40)])
def test_banks_lie_at_the_angle_of_repose(height, angle):
    road = {"kind": "road", "points": [(-400, 0, height), (400, 0, height)]}
    across = sw.Terrain(height=0, erosion=0, resolution=257, guides=[road]).heights()[:, 128]
    assert np.degrees(np.arctan(np.abs(np.diff(across)).max() * 0.256)) == pytest.approx(
        angle, abs=3
    )


def test_a_road_on_the_land_keeps_to_its_grade():
    road = ROAD | {"points": [(-400, 0, 0), (400, 0, 0)], "follow_land": True, "grade": 0.08}
    x, y, _ = along(road)
    heights, plain = at(LAND.replace(guides=[road]).heights(), x, y), at(LAND.heights(), x, y)
    assert np.abs(np.diff(heights)).max() / 8 < 0.0805 < np.abs(np.diff(plain)).max() / 8
    assert heights.mean() == pytest.approx(plain.mean(), abs=15)


@pytest.mark.parametrize(("mode", "top"), [("raise", 300), ("lower", -300), ("replace", 300)])
def test_stamps_raise_lower_and_replace(mode, top):
    plain = LAND.replace(erosion=0)
    heights = plain.replace(guides=[STAMP | {"mode": mode}]).heights()
    np.testing.assert_allclose(heights[48:81, 48:81], top, atol=0.01)
    np.testing.assert_allclose(heights[:30], plain.heights()[:30], atol=0.01)
    half = plain.replace(guides=[STAMP | {"mode": mode, "strength": 0.5}]).heights()
    np.testing.assert_allclose(half, (heights + plain.heights()) / 2, atol=0.01)


@pytest.mark.parametrize("erosion", [0, 0.5])
def test_guided_tiles_match_and_close_into_solids(erosion):
    world = LAND.replace(erosion=erosion, tiles=2, resolution=33, guides=[RIDGE, VALLEY, ROAD, PAD])
    whole, facts = world.heights(), world.report()
    assert facts["lowest"] <= whole.min() and whole.max() <= facts["highest"]
    for column, row in world.every("tile"):
        tile = world.replace(tile=(column, row))
        np.testing.assert_allclose(tile.heights(), whole[row * 32 :, column * 32 :][:33, :33], 1e-6)
        assert tile.report()["highest"] == facts["highest"]
    assert_clean_solid(world.replace(solid=True).mesh())
    assert_clean_solid(world.replace(blocks=True, tiles=1).mesh())


@pytest.mark.parametrize("erosion", [0, 0.5])
def test_guides_act_on_imported_land_in_its_metres(tmp_path, erosion):
    heights = LAND.replace(resolution=101, erosion=0).heights().round(1) + 20
    (path := tmp_path / "land.asc").write_text(esri_text(heights.tolist()))
    x, y, z = along(RIDGE)
    guided = sw.Terrain(source=path, erosion=erosion, guides=[RIDGE]).heights()
    assert np.abs(at(guided, x, y) - z).max() < 20


@pytest.mark.parametrize("kind", ["ridge", "valley", "road", "pad", "stamp"])
def test_guides_that_are_degenerate_or_off_the_land_do_no_harm(kind):
    plain = LAND.replace(resolution=33)
    faces = {"faces": [[0, 1, 2]]} if kind == "stamp" else {}
    far = {"kind": kind, "points": [(9000, 0, 5), (9100, 0, 5), (9000, 90, 5)], **faces}
    np.testing.assert_array_equal(plain.replace(guides=[far]).heights(), plain.heights())
    for points in ([(1, 2, 3)] * 3, [(0, 0, 0), (0, 0, 50), (0, 0, 9)]):
        guide = far | {"points": points, "follow_land": True, "grade": 0}
        assert np.isfinite(plain.replace(guides=[guide]).heights()).all()


@pytest.mark.parametrize(
    ("guide", "cause"),
    [
        (RIDGE | {"kind": "rigde"}, "Did you mean"),
        (RIDGE | {"points": []}, "guide 1: has no points"),
        (RIDGE | {"points": [(0, 0)]}, "x, y and z"),
        (RIDGE | {"points": [(0, 0, float("nan"))]}, "x, y and z"),
        (RIDGE | {"width": -1}, "width"),
        (RIDGE | {"kind": "stamp"}, "needs faces"),
        (STAMP | {"faces": [[0, 1, 99]]}, "point numbers"),
    ],
)
def test_bad_guides_are_refused(guide, cause):
    with pytest.raises(sw.ShapewrightError, match=cause):
        sw.Terrain(guides=[guide])


@given(st.integers(0, 1000), st.integers(1, 12), st.integers(1, 12))
def test_distance_transform_is_exact(seed, rows, columns):
    marked = np.random.default_rng(seed).random((rows, columns)) < 0.1
    marked[seed % rows, seed % columns] = True
    distance, nearest = distance_transform(marked, (2, 3))
    np.testing.assert_allclose(distance, ndimage.distance_transform_edt(~marked, (3, 2)), 1e-6)
    assert marked.take(nearest).all()


@pytest.mark.parametrize("biome", ["none", "alpine"])
def test_lowered_hills_lie_under_the_snow_line(biome):
    land = LAND.replace(biome=biome, snow_line=0.6, erosion=0)

    def snowy(land):
        return (land.mesh().layers["Colour"].values()[:, :3].min(axis=1) > 0.6).mean()

    assert snowy(land.replace(relief=0.4)) == 0 < snowy(land)


def test_a_sharp_summit_of_a_ridge_is_reached():
    points = [(-300, 0, 140), (-75, 100, 280), (100, -100, 150), (300, 0, 200)]
    heights = LAND.replace(guides=[ridge := {"kind": "ridge", "points": points}]).heights()
    x, y, z = along(ridge)
    assert np.abs(at(heights, x, y) - z).max() < 20
