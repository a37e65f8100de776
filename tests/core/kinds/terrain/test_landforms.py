import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import shapewright as sw
from shapewright.core.heightfield.glaciers import glaciated
from shapewright.core.kinds.terrain.layers import Paint
from shapewright.core.steps import finish
from support import esri_text

ISLAND = sw.Terrain.preset("island", resolution=129, rivers=0, lakes=0)
ALPS = sw.Terrain.preset("alps", resolution=129, rivers=0)


def angles(heights):
    return np.degrees(np.arctan(np.hypot(*np.gradient(heights, 1000 / (len(heights) - 1)))))


def test_scree_lies_at_the_talus_angle_and_keeps_the_volume():
    before, after = ALPS.heights(), ALPS.replace(talus_angle=30).heights()
    assert np.percentile(angles(after), 99) < 33 < np.percentile(angles(before), 70)
    assert after.mean() == pytest.approx(before.mean(), rel=0.05)


def test_beaches_ease_the_shore_and_leave_some_cliffs_and_the_interior():
    def shore(heights):
        return angles(heights)[(heights > 0) != np.roll(heights > 0, 1, axis=0)]

    before, after = ISLAND.heights(), ISLAND.replace(beaches=0.6).heights()
    assert np.median(shore(after)) < 6 < 15 < np.median(shore(before))
    assert shore(after).max() > 25 and after.max() == before.max()


def test_beds_make_both_ledges_and_cliffs():
    smooth = sw.Terrain(resolution=257, erosion=0, roughness=0.1)
    before, after = angles(smooth.heights()), angles(smooth.replace(beds=1).heights())
    assert np.median(after) < 0.6 * np.median(before)
    assert (after > 55).mean() > (before > 55).mean() + 0.05


@pytest.mark.parametrize(("bearing", "axis"), [(0, 0), (90, 1)])
def test_dunes_are_steepest_downwind(bearing, axis):
    dunes = sw.Terrain(resolution=257, erosion=0, height=0, dunes=1, dune_direction=bearing)
    rises = np.diff(dunes.heights(), axis=axis)
    assert -np.percentile(rises, 2) > 1.5 * np.percentile(rises, 98) > 0


def test_landforms_match_across_tiles_and_do_not_wrap():
    world = ISLAND.replace(tiles=2, resolution=33, talus_angle=35, beds=1, beaches=0.5, dunes=0.5)
    world = world.replace(glaciers=0.5, volcano=0.5, sea_cliffs=0.5, reef=0.3)
    tile = world.replace(tile=(1, 0))
    np.testing.assert_allclose(tile.heights(), world.heights()[:33, 32:], atol=1e-4)
    assert tile.report()["highest"] == world.report()["highest"]
    with pytest.raises(sw.ShapewrightError, match="cannot wrap"):
        world.replace(wrap=True)


def test_beds_erode_into_gullied_scree_under_cliffs():
    mesa = sw.Terrain.preset("mesa", resolution=257)
    before, after = angles(mesa.replace(beds=0).heights()), angles(mesa.heights())
    assert before.max() < 50 and (after > 55).mean() > 0.02
    assert (after < 10).mean() > (before < 10).mean()


def test_glaciers_cut_fjords_with_walls_that_steepen_from_a_flat_floor():
    fjord = sw.Terrain.preset("fjord", resolution=129)
    inland = [(land.heights()[64:] < 0).mean() for land in (fjord.replace(glaciers=0), fjord)]
    assert inland[1] > inland[0] + 0.05
    y, x = np.mgrid[0:1:129j, -0.5:0.5:129j].astype(np.float32)
    vee = 0.3 + 2 * np.abs(x) + 0.4 * y
    section = finish(glaciated(vee, None, 1, 1 / 128, 1, 0))[30, 64:75]
    assert section[0] < vee[30, 64] - 0.2
    rises = np.diff(section)
    assert rises[0] < 2 / 128 < rises.max() / 1.5


def test_sea_cliffs_stand_where_the_coast_is_painted_hard():
    def steep_shore(land):
        heights = land.heights()
        near = ndimage.binary_dilation(heights < 0, iterations=2) & (heights > 0)
        return np.median(angles(heights)[near])

    coast = ISLAND.replace(erosion=0, sea_cliffs=1, beaches=0.6, resolution=257)
    hard, soft = (coast.replace(hardness_paint=Paint.of(np.full((2, 2), n))) for n in (1.0, -1.0))
    assert steep_shore(hard) > 50 and steep_shore(soft) < 6


@pytest.mark.parametrize("seed", [1, 2, 7])
def test_a_volcano_has_a_closed_crater_and_an_atoll_a_shallow_lagoon(seed):
    heights = sw.Terrain.preset("volcano", resolution=129, seed=seed).heights()
    out = np.hypot(*np.mgrid[-64:65, -64:65])
    assert heights[np.abs(out - 7.5) < 1].min() > heights[64, 64] + 15
    assert out.flat[heights.argmax()] < 11 and np.ptp(heights) > 0.88 * 200
    heights = sw.Terrain.preset("atoll", resolution=129, seed=seed).heights()
    assert 2 < heights.max() < 5 and -8 < np.median(heights[out < 12]) < -2
    assert 0.02 < (heights > 0).mean() < 0.15 and heights[0, 0] < -10


def test_a_dome_becomes_a_mountain_and_a_coarse_source_gains_detail(tmp_path):
    y, x = np.mgrid[-1:1:33j, -1:1:33j]
    dome = 200 * np.maximum(1 - (x * x + y * y) / 0.6, 0)
    (path := tmp_path / "dome.asc").write_text(esri_text(dome.round(1).tolist()))
    plain = sw.Terrain(source=path, resolution=129)
    ring = np.abs(np.hypot(*np.mgrid[-64:65, -64:65]) - 26) < 0.5
    carved = plain.replace(added_valleys=1).heights()
    assert np.ptp(plain.heights()[ring]) < 10 and np.ptp(carved[ring]) > 70
    assert carved.max() == pytest.approx(200, abs=10)
    rough = plain.replace(added_roughness=0.5).heights() - plain.heights()
    assert 2 < rough[ring].std() < 20 and np.abs(rough[:5]).max() < 0.01


def test_a_draft_is_the_coarse_land():
    draft = ALPS.replace(resolution=257, draft=True).heights()
    np.testing.assert_array_equal(draft[::2, ::2], ALPS.heights())


def test_the_plain_between_a_dome_and_the_edge_stays_a_plain(tmp_path):
    y, x = np.mgrid[-1:1:33j, -1:1:33j]
    dome = np.uint16(65535 * np.maximum(1 - (x * x + y * y) / 0.7, 0))
    Image.fromarray(dome).save(path := tmp_path / "dome.png")
    land = sw.Terrain(source=path, height=200, resolution=129, erosion=0.4, added_valleys=0.8)
    heights = land.heights()
    assert np.ptp([heights[0], heights[-1], heights[:, 0], heights[:, -1]]) < 0.04 * 200
