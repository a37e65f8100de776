import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import RegularGridInterpolator
from scipy.signal import fftconvolve, welch
from scipy.spatial.transform import Rotation

import shapewright as sw
from shapewright.core.heightfield.heightfield import Heightfield
from shapewright.core.kinds.water.depths import depth_map
from shapewright.core.kinds.water.spectrum import spectrum
from support import assert_clean_surface, uv_areas

PLACES = np.random.default_rng(1).uniform(-300, 300, (2000, 2))
fractions = st.sampled_from([0, 1]) | st.floats(0, 1)
heights = st.sampled_from([0, 1000]) | st.floats(0, 30)
lengths = st.sampled_from([0.01, 10_000]) | st.floats(0.5, 300)
waters = st.builds(
    sw.Water,
    tide_height=heights,
    wave_height=heights,
    tide_length=lengths,
    wave_length=lengths,
    tide_steepness=fractions,
    wave_steepness=fractions,
    tide_direction=st.just(320) | st.floats(-360, 360),
    wind_speed=st.none() | st.floats(0, 60),
    fetch=st.floats(1, 1e7),
    spread=fractions,
    components=st.integers(2, 64),
    seed=st.integers(0, 1000),
)


def tangents(sea, places, step):
    return [
        (sea.moved(places + along) - sea.moved(places - along)) / (2 * step)
        for along in step * np.eye(2)
    ]


@given(waters)
def test_crests_never_fold(water):
    places = PLACES[:500] * min(water.tide_length, water.wave_length) / 10
    east, north = tangents(water.surface(frame=77), places, 1e-6)
    stretch = np.stack([east[:, :2], north[:, :2]], axis=1)
    assert np.linalg.eigvalsh(stretch).min() > 0.05


def test_full_steepness_comes_close_to_folding():
    water = sw.Water(components=2, tide_height=0, wave_height=9, wave_steepness=1, wave_direction=0)
    assert tangents(water.surface(), PLACES, 1e-6)[0][:, 0].min() < 0.1


def test_calm_water_is_flat():
    sea = sw.Water(tide_height=0, wave_height=0, speed=0, loop=10).surface(frame=3)
    assert not sea.heights(PLACES).any()
    assert (sea.normals(PLACES) == (0, 0, 1)).all()


@pytest.mark.parametrize("preset", sw.Water.presets)
def test_heights_and_normals_are_those_of_the_moved_particles(preset):
    sea = sw.Water.preset(preset).surface(frame=40)
    moved = sea.moved(PLACES)
    np.testing.assert_allclose(sea.heights(moved), moved[:, 2], atol=1e-5)
    normals = np.cross(*tangents(sea, PLACES, 1e-5))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    np.testing.assert_allclose(sea.normals(moved), normals, atol=1e-4)


@pytest.mark.parametrize(("train", "other"), [("tide", "wave"), ("wave", "tide")])
@pytest.mark.parametrize("length", [2, 40, 300])
def test_one_wave_travels_at_the_speed_of_deep_water(train, other, length):
    own = {f"{train}_length": length, f"{train}_direction": 30, f"{other}_height": 0}
    water = sw.Water(components=2, **own)
    way = np.array([np.cos(np.pi / 6), np.sin(np.pi / 6)])
    travel = np.sqrt(9.81 * length / (2 * np.pi)) * way
    before = water.surface().heights(PLACES)
    np.testing.assert_allclose(water.surface(25).heights(PLACES + travel), before, atol=3e-3)
    np.testing.assert_allclose(water.surface().heights(PLACES + length * way), before, atol=1e-3)
    assert np.ptp(before) > 0.3


def test_height_is_four_standard_deviations():
    rises = sw.Water(tide_height=3, wave_height=4).surface().moved(PLACES * 10)[:, 2]
    assert 4 * rises.std() == pytest.approx(5, rel=0.05)


@pytest.mark.parametrize(
    ("wind", "fetch", "height", "period"),
    [
        # gH/U² = 0.0016 (gF/U²)^1/2 and gT/U = 0.2857 (gF/U²)^1/3, up to 0.2433 and 8.134.
        (10, "20 km", 0.723, 3.65),
        (20, "100 km", 3.23, 7.86),
        (10, "5000 km", 2.48, 8.29),
    ],
)
def test_a_wind_raises_the_published_height_and_period(wind, fetch, height, period):
    water = sw.Water(wind_speed=wind, fetch=fetch, components=64, resolution=2)
    assert 4 * water.surface().moved(PLACES * 10)[:, 2].std() == pytest.approx(height, rel=0.05)
    sea, seconds = water.surface(), np.arange(0, 600, 0.5)
    record = [sea.at(each / 3600, 3600).moved(PLACES[:8])[:, 2] for each in seconds]
    hertz, power = welch(np.array(record), fs=2, nperseg=128, nfft=1024, axis=0)
    assert 1 / hertz[power.mean(axis=1).argmax()] == pytest.approx(period, rel=0.04)
    expected = {"significant_height": height, "peak_period": period}
    assert water.mesh().facts == pytest.approx(expected, rel=0.005)


def test_wind_waves_run_with_the_wind_and_die_without_it():
    waves = spectrum(sw.Water(wind_speed=9, wind_direction=70))
    east, north = (waves.numbers / waves.wavenumbers) @ waves.amplitudes**2
    assert np.degrees(np.arctan2(north, east)) == pytest.approx(70, abs=2)
    assert not sw.Water(wind_speed=0).surface().heights(PLACES).any()


@pytest.mark.parametrize("values", [{}, {"wind_speed": 12}])
def test_no_pattern_repeats(values):
    grid = np.stack(np.meshgrid(*[np.arange(200) * 2.0] * 2), axis=-1).reshape(-1, 2)
    rises = sw.Water(**values).surface().moved(grid)[:, 2].reshape(200, 200)
    likeness = fftconvolve(rises, rises[50:150, 50:150][::-1, ::-1], "valid")
    likeness /= likeness[50, 50]
    likeness[35:66, 35:66] = 0
    assert likeness.max() < 0.8


@given(st.integers(2, 2000), st.floats(0.1, 500), st.sampled_from([24, 30000 / 1001]))
def test_loop_meets_itself(loop, speed, fps):
    water, sky = sw.Water(loop=loop), sw.Sky(speed=speed)
    first, nearly, last = (
        water.surface(frame, fps, sky).moved(PLACES[:50])
        for frame in (1, 1 + loop - 1e-7, 1 + loop)
    )
    np.testing.assert_array_equal(first, last)
    np.testing.assert_allclose(nearly, last, atol=1e-3)


def test_waves_neither_jump_at_midnight_nor_jitter_before_it():
    def rises(start, frames):
        sky = sw.Sky(start_time=start)
        return np.array([sw.Water().surface(n, 24, sky).moved(PLACES[:50])[:, 2] for n in frames])

    np.testing.assert_allclose(rises("23:59:59", [25]), rises("00:00", [1]), atol=1e-6)
    late, early = (np.diff(rises(start, range(1, 50)), 3, axis=0) for start in ("23:59:59", 0))
    assert late.std() < 1.5 * early.std()


def test_the_clock_sets_the_pace_unless_the_waves_have_their_own():
    fast = sw.Sky(start_time=0, speed=10)
    later = sw.Water().surface(101).heights(PLACES)
    np.testing.assert_allclose(sw.Water().surface(11, sky=fast).heights(PLACES), later, atol=1e-4)
    own = sw.Water(speed=1).surface(101, sky=fast)
    np.testing.assert_allclose(own.heights(PLACES), later, atol=1e-4)


def test_a_hull_responds_to_the_long_waves_alone():
    waves = spectrum(sw.Water())
    felt = waves.low_passed(4).amplitudes / waves.amplitudes
    lengths = 2 * np.pi / waves.wavenumbers
    assert felt[lengths > 50].min() > 0.9
    assert felt[lengths < 4].max() < 0.05


@pytest.mark.parametrize("points", [[1, 2], [[1]], [[np.nan, 0]], "here", [[1, 2], [3]]])
def test_bad_points(points):
    with pytest.raises(sw.ShapewrightError, match="points"):
        sw.Water().surface().heights(points)


@pytest.mark.parametrize("resolution", [2, 9])
@pytest.mark.parametrize("geometry", [False, True])
def test_mesh(resolution, geometry):
    mesh = sw.Water(size=8, resolution=resolution, geometry=geometry).mesh()
    surface = assert_clean_surface(mesh)
    assert (surface.face_normals[:, 2] > 0.999).all()
    assert uv_areas(mesh).sum() == pytest.approx(surface.area / 64)
    assert (surface.area == pytest.approx(64)) == geometry


def test_the_map_holds_the_depth_over_a_placed_ground():
    heights = np.random.default_rng(2).uniform(-9, 3, (20, 30)).astype(np.float32)
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("z", 0.6).as_matrix() * (1, 2, 3)
    matrix[:3, 3] = 40, -7, 2
    made = depth_map([(Heightfield(heights, (-5, 8), (2, 3)), matrix)])
    side = len(made.depths)
    centres = np.stack(np.meshgrid(*[(np.arange(side) + 0.5) / side] * 2), axis=-1)
    local = (made.south_west + centres * made.extent - (40, -7)) @ np.linalg.inv(matrix[:2, :2]).T
    axes = -5 + 2 * np.arange(30), 8 + 3 * np.arange(20)
    bed = RegularGridInterpolator(axes, heights.T, bounds_error=False)(local) * 3 + 2
    is_over = np.isfinite(bed)
    np.testing.assert_allclose(made.depths[is_over], -bed[is_over], atol=2e-3)
    assert made.depths[~is_over].min() >= 0
