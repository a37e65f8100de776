import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

import shapewright as sw
from shapewright.core.kinds.water import keyframes
from shapewright.core.kinds.water.approach import approach_map, celerity
from shapewright.core.kinds.water.depths import DepthMap
from shapewright.core.kinds.water.gerstner import Sea
from shapewright.core.kinds.water.spectrum import spectrum
from shapewright.core.kinds.water.surf import Coast, Swell

X, Y = np.meshgrid(*[np.arange(256) * 4.0 - 510] * 2)
BEDS = {
    "beach": np.where(Y < -480, 99, (300 - Y) / 12),
    # A ring of low land round a lagoon.
    "atoll": np.where(np.abs(np.hypot(X, Y) - 150) < 6, -0.2, 5 + np.hypot(X, Y) ** 2 / 4000),
}


@cache
def maps(name, heading=90):
    depths = BEDS[name].astype(np.float32)
    depths[0, 0] = 6e4
    bed = DepthMap(depths, np.array([-512.0, -512]), np.array([1024.0, 1024]))
    return bed, np.ascontiguousarray(np.moveaxis(approach_map(bed, heading, 7), -1, 0))


def sea(name, height=1.5):
    water = sw.Water(tide_height=height, wave_height=0, tide_length=76, components=8)
    return Sea(spectrum(water), Coast(*maps(name), Swell(height, 1 / 7, 0.1)))


def record(surface, places):
    return np.array([surface.at(n / 150, 30).moved(places)[:, 2] for n in range(150)])


def exact_celerity(depth):
    omega = math.tau / 7
    return omega / brentq(lambda k: 9.80665 * k * math.tanh(k * depth) - omega**2, 1e-4, 9)


def test_waves_slow_and_turn_by_snells_law():
    east, north, *_ = maps("beach", 50)[1]
    for row in (100, 170, 190, 197):
        depth = BEDS["beach"][row, 0]
        speed = exact_celerity(depth)
        assert celerity(depth, 7) == pytest.approx(speed, rel=0.02)
        assert 1 / math.hypot(east[row, 220], north[row, 220]) == pytest.approx(speed, rel=0.04)
        assert east[row, 220] == pytest.approx(math.sin(math.radians(40)) / 10.925, rel=0.04)


def test_waves_break_at_their_depth_and_run_up_the_beach():
    depths = np.array([6, 2.2, 1, 0.4, 0])
    rises = record(sea("beach"), np.stack([0 * depths, 300 - 12 * depths], axis=1))
    heights = np.ptp(rises, axis=0)
    assert heights[1] == pytest.approx(0.78 * 2.2, rel=0.25)
    assert heights[1] > heights[2] > heights[3] > heights[4] > 0.2
    rates = np.diff(rises[:, 1])
    assert rates.max() > -3 * rates.min()  # a steep face and a long back


def test_a_lagoon_is_calm_and_the_lee_is_sheltered():
    open_sea, lagoon, lee = record(sea("atoll"), [(0, -200), (0, -100), (0, 180)]).std(axis=0)
    assert lagoon == 0
    assert 0 < lee < 0.6 * open_sea


@pytest.mark.parametrize("height", [0, 0.3, 1.5, 6])
def test_surf_loops_never_folds_and_leaves_high_land_dry(height):
    places = np.random.default_rng(4).uniform((-200, 150), (200, 400), (500, 2))
    surface = sea("beach", height)
    first = surface.at(0, 20).moved(places)
    np.testing.assert_allclose(surface.at(1 - 1e-7, 20).moved(places), first, atol=2e-3)
    surface.at(0, 20)
    np.testing.assert_allclose(surface.heights(first), first[:, 2], atol=0.01 * height + 1e-9)
    land = (places[:, 1] - 300) / 12
    assert (first[:, 2] <= land)[land > 0.4 * height].all()
    steps = [surface.moved(places + each) - first for each in np.eye(2) * 0.05]
    normals = np.cross(*steps)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    assert normals[:, 2].min() > 0
    assert np.percentile((normals * surface.normals(first)).sum(axis=1), 3) > 0.97


@given(st.none() | st.floats(0.5, 30), st.floats(0.1, 1), st.floats(1e3, 1e6), st.booleans())
def test_drivers_scale_the_waves_as_numpy_does(wind, share, fetch, shoaling):
    most = sw.Water(wind_speed=wind and wind * 2, fetch=fetch, shoaling=shoaling)
    now = most.replace(wind_speed=wind, tide_height=share, wave_steepness=share / 2)
    texts = (*keyframes.gain_expressions(most), keyframes.surf_height_expression(most))
    found = [eval(text, {"sqrt": math.sqrt}, now.values()) for text in texts]
    assert found == pytest.approx([*keyframes.gains(now, most), keyframes.surf_height(now)], 1e-5)
