import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapewright as sw
from support import assert_clean_solid, uv_areas


@pytest.mark.parametrize("count", [2, 4, 21, 201, 1101])
def test_curve_matches_exact_arithmetic(count):
    curve = sw.Bezier(points=np.random.default_rng(count).uniform(-1, 1, (count, 3)))
    times, degree = [0, 2**-20, 0.125, 0.5, 0.8125, 1], count - 1
    for t, point in zip(map(Fraction, times), curve.at(times), strict=True):
        exact = sum(
            math.comb(degree, k) * t**k * (1 - t) ** (degree - k) * Fraction(control[0])
            for k, control in enumerate(curve.points)
        )
        assert abs(point[0] - exact) < 2e-12
    assert curve.at([0, 1]).tolist() == [list(curve.points[0]), list(curve.points[-1])]


def test_straight_tube_is_a_prism():
    mesh = sw.Bezier(points=[(0, 0, 0), (1, 2, 2)], radius=0.5, sides=12).mesh()
    assert assert_clean_solid(mesh).volume == pytest.approx(3 * 6 * 0.25 * 0.5, rel=1e-5)
    assert (uv_areas(mesh) > 0).all()


@given(st.integers(2, 12), st.integers(8, 60), st.integers(3, 9), st.integers(0, 1000))
def test_any_tube_is_a_clean_solid(count, samples, sides, seed):
    points = np.random.default_rng(seed).uniform(-2, 2, (count, 3))
    assert_clean_solid(sw.Bezier(points=points, samples=samples, sides=sides, radius=0.01).mesh())


@pytest.mark.parametrize(
    "points",
    [
        [(0, 0, 0), (1, 1, 0), (0, 1, 0), (1, 0, 0)],
        [(0, 0, 0)] * 9 + [(1, 1, 1)] * 9,
        [(0, 0, 0), (2, 0, 0), (0, 0, 0)],
        [(0, 0, 0), (3, 0, 0), (0, 3, 0), (0, 0, 0)],
    ],
    ids=["cusp", "coincident", "retraced", "teardrop"],
)
@pytest.mark.parametrize("samples", [64, 65])
def test_awkward_curves_stay_clean(points, samples):
    assert_clean_solid(sw.Bezier(points=points, samples=samples, radius=0.02).mesh())


def test_curve_that_meets_itself_smoothly_is_a_ring():
    points = [(0, 0, 0), (2, 0, 0), (2, 3, 1), (-2, 3, -2), (-2, 0, 0), (0, 0, 0)]
    assert assert_clean_solid(sw.Bezier(points=points).mesh()).euler_number == 0


def test_frames_do_not_twist_on_a_flat_curve():
    mesh = sw.Bezier(points=[(0, 0, 0), (1, 2, 0), (2, -2, 0), (3, 0, 0)], sides=8).mesh()
    assert np.ptp(mesh.positions[:-2, 2].reshape(-1, 8), axis=0).max() < 1e-6


def test_bad_curves_and_times_are_refused():
    with pytest.raises(sw.ShapewrightError, match="no length"):
        sw.Bezier(points=[(1, 1, 1)] * 3).mesh()
    for t in (-0.1, [math.nan], "half"):
        with pytest.raises(sw.ShapewrightError, match="t must"):
            sw.Bezier().at(t)
