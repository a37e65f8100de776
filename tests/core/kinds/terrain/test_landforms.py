import numpy as np
import pytest

import shapewright as sw

ISLAND = sw.Terrain.preset("island", resolution=129)
ALPS = sw.Terrain.preset("alps", resolution=129)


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
    tile = world.replace(tile=(1, 0))
    np.testing.assert_allclose(tile.heights(), world.heights()[:33, 32:], atol=1e-4)
    assert tile.report()["highest"] == world.report()["highest"]
    with pytest.raises(sw.ShapewrightError, match="cannot wrap"):
        world.replace(wrap=True)


def test_a_draft_is_the_coarse_land():
    draft = ALPS.replace(resolution=257, draft=True).heights()
    np.testing.assert_array_equal(draft[::2, ::2], ALPS.heights())
