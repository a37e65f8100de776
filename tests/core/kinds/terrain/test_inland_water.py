from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import ndimage

import shapewright as sw
from shapewright.core.heightfield import erosion
from shapewright.core.kinds.terrain.lake_edits import LakeMap
from shapewright.core.kinds.terrain.land import shape_land
from shapewright.core.kinds.terrain.water_surface import FIELDS, water_surface
from shapewright.core.steps import finish
from support import outside_file

EIGHT = np.ones((3, 3))
ALPS = sw.Terrain(
    seed=3, height=175, sea_level=-1000, base_level=0, resolution=129, lakes=0.5, rivers=0.5
)
WORLDS = {
    "alps": ALPS,
    "hills": ALPS.replace(seed=8, height=40, rivers=0.9, resolution=200),
    "island": ALPS.replace(seed=7, falloff="island", sea_level=0, resolution=257),
    "uneroded": ALPS.replace(seed=5, erosion=0),
    "default sea": sw.Terrain(seed=2, resolution=129, lakes=1, rivers=0.7),
    "no lakes": ALPS.replace(lakes=0, terraces=3),
    "tiny": ALPS.replace(size=0.2, height=0.03),
}


def land_of(terrain):
    padded, facts = finish(shape_land(terrain, FIELDS | {"lake_depth"}))
    return padded.inset(1), facts["sea_level"]


def reconstructed(heights, is_outlet):
    """The fill by morphological reconstruction."""
    is_outlet = is_outlet | ~np.pad(np.ones(np.subtract(heights.shape, 2), bool), 1)
    level = np.where(is_outlet, heights, np.inf)
    while True:
        lower = np.maximum(ndimage.minimum_filter(level, 3, mode="nearest"), heights)
        if np.array_equal(lower, level):
            return level
        level = lower


def assert_all_water_runs_out(land, sea_level):
    """From any water, the way to the sea or the edge stays in water and does not climb."""
    is_sea = land.heights <= sea_level
    is_wet = (land.fields["water_depth"] > 0) | is_sea
    surface = np.where(is_wet, np.maximum(land.fields["water_level"], sea_level), np.inf)
    assert (is_wet & ~is_sea).any()
    climb = reconstructed(surface, is_sea)[is_wet] - surface[is_wet]
    assert climb.max() < 0.01 * min(land.spacing)


@pytest.mark.parametrize("name", ["alps", "island", "uneroded", "default sea"])
def test_lakes_are_full_to_their_spill_points(name):
    land, sea_level = land_of(WORLDS[name].replace(rivers=0))
    full = reconstructed(land.heights, land.heights <= sea_level)
    lakes, count = ndimage.label(land.fields["lake_depth"] > 0, EIGHT)
    basins, _ = ndimage.label(full > land.heights, EIGHT)
    assert count >= 1
    assert np.array_equal(lakes > 0, np.isin(basins, basins[lakes > 0]))
    assert np.array_equal(land.fields["water_level"][lakes > 0], full[lakes > 0])
    assert land.fields["lake_depth"][lakes > 0] == pytest.approx((full - land.heights)[lakes > 0])


@pytest.mark.parametrize("name", WORLDS)
def test_rivers_are_connected_and_descend(name):
    assert_all_water_runs_out(*land_of(WORLDS[name]))


@settings(max_examples=12)
@given(
    seed=st.integers(0, 10**6),
    resolution=st.integers(65, 129),
    height=st.integers(20, 350),
    lakes=st.sampled_from([0, 0.5, 1]),
    rivers=st.floats(0.2, 1),
    terraces=st.sampled_from([0, 4]),
)
@example(seed=5, resolution=129, height=350, lakes=0, rivers=1, terraces=0)  # one above another
@example(seed=18, resolution=129, height=175, lakes=0, rivers=1, terraces=4)
def test_rivers_descend_on_any_crags(**values):
    assert_all_water_runs_out(*land_of(ALPS.replace(erosion=0, **values)))


@pytest.mark.parametrize("name", WORLDS)
def test_banks_hide_the_rim_of_the_water(name):
    terrain = WORLDS[name]
    (land, sea_level), mesh = land_of(terrain), finish(water_surface(terrain))
    assert np.isfinite(mesh.positions).all()
    quads = mesh.topology.corner_verts().reshape(-1, 4)
    is_rim = np.bincount(quads.ravel()) < 4
    is_rim &= (np.abs(mesh.positions[:, :2]) < 0.499 * np.ptp(land.x)).all(axis=1)
    ground = land.at(mesh.positions)
    gaps = (mesh.positions[:, 2] - ground)[is_rim & (ground > sea_level)]
    assert gaps.max() < 0.05 * min(land.spacing)


def slope(tmp_path, profile):
    """A valley 1 km long that runs south, as a survey."""
    x = np.linspace(-500, 500, 201)
    heights = 50 + profile(x[::-1, None]) + 0.02 * np.abs(x) + 0.3 * np.maximum(abs(x) - 90, 0)
    header = "ncols 201\nnrows 201\nxllcorner 500000\nyllcorner 4000000\ncellsize 5"
    np.savetxt(tmp_path / "valley.asc", heights, header=header, comments="")
    return sw.Terrain(source=tmp_path / "valley.asc", rivers=0.01)


def test_a_river_widens_winds_on_the_flat_and_is_white_where_steep(tmp_path):
    land, _ = land_of(slope(tmp_path, lambda y: 0.004 * y + 0.35 * np.clip(y - 100, 0, 150)))
    is_wet, y = land.fields["water_depth"] > 0, land.y[:, 0]
    flat, steep = (y > -450) & (y < 0), (y > 150) & (y < 220)
    middle = (is_wet * land.x).sum(axis=1) / np.maximum(is_wet.sum(axis=1), 1)
    assert np.ptp(middle[flat]) > 40 and np.ptp(middle[steep]) <= 10  # two cells
    assert is_wet[:30].sum() > 1.4 * is_wet[130:160].sum() > 0
    foam = land.fields["foam"]
    assert foam[steep][is_wet[steep]].mean() > 0.5 and not foam[y < -300].any()
    assert land.fields["current_north"][is_wet].mean() < -0.3


def test_a_surveys_level_water_becomes_a_lake_and_the_rest_is_untouched(tmp_path):
    dry = slope(tmp_path, lambda y: 0.05 * y).replace(rivers=0)
    heights = dry.heights()
    is_level = (heights < 55) & (np.arange(201)[:, None] > 70)
    heights[is_level] = 55
    header = "ncols 201\nnrows 201\nxllcorner 500000\nyllcorner 4000000\ncellsize 5"
    np.savetxt(tmp_path / "lake.asc", heights[::-1], header=header, comments="")
    land, _ = land_of(sw.Terrain(source=tmp_path / "lake.asc", lakes=0.5))
    is_lake = land.fields["lake_depth"] > 0
    assert is_lake.sum() > 0.85 * is_level.sum()
    assert set(land.fields["water_level"][is_lake]) == {55}
    assert np.array_equal(land.heights[~is_level], heights[~is_level])


def test_rivers_on_real_elevation():
    source = outside_file("elevation/N44W072.hgt")
    assert_all_water_runs_out(*land_of(ALPS.replace(source=source, height=None, resolution=161)))


def test_a_river_follows_a_valley_guide():
    points = np.array([(-400, 300, 110), (-100, 150, 70), (100, -150, 40), (490, -300, 5)])
    guide = {"kind": "valley", "points": points}
    land, _ = land_of(ALPS.replace(guides=[guide], lakes=0, rivers=0.01))
    away = ndimage.distance_transform_edt(land.fields["river"] < 0.5) * land.spacing[0]
    line = np.concatenate([np.linspace(*ends, 12) for ends in pairwise(points)])
    assert land.changed(away).at(line).max() < 25


def test_roads_and_pads_stay_whole_and_dry():
    road = {"kind": "road", "points": [(-480, 60, 0), (480, 90, 0)], "follow_land": True}
    wet = ALPS.replace(guides=[road | {"width": 20}], resolution=257)
    mesh = wet.mesh()
    on_road = mesh.layers["road"].values() == 1
    assert on_road.any() and (mesh.layers["water_depth"].values()[on_road] <= 0).all()
    dry = wet.replace(lakes=0, rivers=0).heights().ravel()
    assert mesh.positions[on_road, 2] == pytest.approx(dry[on_road], abs=1e-3)


def test_a_click_adds_a_lake_and_another_drains_it():
    def clicked(terrain, x, y):
        before = finish(LakeMap.of(land_of(terrain)[0]))
        return terrain.replace(lake_edits=before.toggled(terrain.lake_edits, x, y, 50))

    def has_lake(terrain, x, y):
        return bool(finish(LakeMap.of(land_of(terrain)[0])).lake_at(x, y))

    land, _ = land_of(ALPS)
    row, column = np.unravel_index(land.fields["lake_depth"].argmax(), land.heights.shape)
    deepest = land.x[column], land.y[row, 0]
    drained = clicked(ALPS, *deepest)
    assert not has_lake(drained, *deepest) and has_lake(clicked(drained, *deepest), *deepest)
    for place in np.random.default_rng(1).uniform(-400, 400, (8, 2)).tolist():
        if not has_lake(ALPS, *place):
            added = clicked(ALPS, *place)
            assert has_lake(added, *place)
            assert_all_water_runs_out(*land_of(added))
            assert np.array_equal(clicked(added, *place).heights(), land.heights)


@pytest.mark.parametrize(
    ("edits", "cause"),
    [([{"x": 1}], "tables of action"), ([{"x": 0, "y": 0, "action": "fill"}], "edit 1: action")],
)
def test_a_bad_edit_is_named(edits, cause):
    with pytest.raises(sw.ShapewrightError, match=cause):
        sw.Terrain(lake_edits=edits)


def test_tiles_are_parts_of_the_whole():
    world = ALPS.replace(resolution=65, tiles=2)
    whole, tile = land_of(world)[0], land_of(world.replace(tile=(1, 0)))[0]
    assert tile.heights == pytest.approx(whole.heights[:65, 64:], abs=1e-4)
    depths = whole.fields["water_depth"][:65, 64:]
    assert tile.fields["water_depth"] == pytest.approx(depths, abs=1e-3)


def test_land_that_repeats_still_does():
    heights = ALPS.replace(wrap=True).heights()
    assert heights[0] == pytest.approx(heights[-1]) and heights[:, 0] == pytest.approx(
        heights[:, -1]
    )


def test_a_water_edit_erodes_nothing_again(monkeypatch):
    ALPS.mesh()
    monkeypatch.delattr(erosion, "stream_power")
    edited = ALPS.replace(lakes=0.9, rivers=0.2, lake_edits=[{"x": 0, "y": 0}], horizon=True)
    assert {"Water", "Horizon"} <= set(edited.mesh().parts)


@pytest.mark.parametrize("resolution", [2, 3, 9])
@pytest.mark.parametrize("more", [{}, {"height": 0}, {"sea_level": 1e5}])
def test_land_with_no_room_for_water_still_builds(resolution, more):
    edits = [{"x": 0, "y": 0}, {"x": 9e4, "y": 0}]
    terrain = ALPS.replace(resolution=resolution, erosion=0, lake_edits=edits, **more)
    assert np.isfinite(terrain.mesh().positions).all()


@pytest.mark.parametrize("resolution", [257, 2049])
def test_the_flow_map_is_unbroken(resolution):
    dry = ALPS.replace(lakes=0, rivers=0, resolution=resolution)
    flow = finish(shape_land(dry, frozenset({"flow"})))[0].inset(1).fields["flow"]
    streams, count = ndimage.label(flow > 0.6, EIGHT)
    leaving = np.concatenate([streams[0], streams[-1], streams[:, 0], streams[:, -1]])
    assert count and set(leaving) == set(range(count + 1))
