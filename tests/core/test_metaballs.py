import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import shapewright as sw
from support import assert_clean_solid


@pytest.mark.parametrize(("mass", "threshold"), [(1, 1), (3, 2), (0.001, 1), (500, 0.5)])
def test_lone_ball_has_radius_mass_over_threshold(mass, threshold):
    mesh = sw.Metaballs(balls=[(0, 0, 0, mass)], threshold=threshold).mesh()
    radius = mass / threshold
    np.testing.assert_allclose(np.linalg.norm(mesh.positions, axis=1), radius, rtol=2e-3)
    assert assert_clean_solid(mesh).volume == pytest.approx(4 / 3 * math.pi * radius**3, rel=5e-3)


@given(st.integers(1, 8), st.integers(0, 2), st.integers(0, 1000))
def test_vertices_lie_where_the_field_meets_the_threshold(pulling, pushing, seed):
    random = np.random.default_rng(seed)
    masses = np.append(random.uniform(0.6, 1, pulling), random.uniform(-0.4, -0.2, pushing))
    balls = np.column_stack([random.uniform(-3, 3, (len(masses), 3)), masses])
    mesh = sw.Metaballs(balls=balls, cell_size=0.15).mesh()
    assert_clean_solid(mesh)
    field = (masses / cdist(mesh.positions, balls[:, :3])).sum(axis=1)
    assert np.median(np.abs(field - 1)) < 0.01


def test_negative_ball_pushes_the_surface_away():
    mesh = sw.Metaballs(balls=[(0, 0, 0, 1), (1.5, 0, 0, -0.25)], cell_size=0.05).mesh()
    on_axis = mesh.positions[np.abs(mesh.positions[:, 1:]).max(axis=1) == 0, 0]
    # 1/x - 0.25/(1.5 - x) = 1
    assert on_axis.max() == pytest.approx((2.75 - math.sqrt(2.75**2 - 6)) / 2, abs=2e-3)


def test_far_and_small_balls_all_appear():
    mesh = sw.Metaballs(balls=[(0, 0, 0, 1), (400, 0, 0, 1), (0, 30, 0, 0.06)]).mesh()
    assert assert_clean_solid(mesh).body_count == 3


def test_samples_on_the_surface_and_on_a_ball():
    balls = [(0, 0, 0, 1), (0, 0, 0, 2), (0, 0, 0, -2)]
    assert assert_clean_solid(sw.Metaballs(balls=balls, cell_size=0.25).mesh()).body_count == 1


@pytest.mark.parametrize("balls", [[], [(0, 0, 0, -1)], [(0, 0, 0, 0)]])
def test_no_positive_ball_gives_a_hint(balls):
    mesh = sw.Metaballs(balls=balls).mesh()
    assert len(mesh.positions) == 0
    assert "positive" in mesh.facts["hint"]


def test_too_fine_a_cell_is_refused():
    with pytest.raises(sw.ShapewrightError, match="at least"):
        sw.Metaballs(cell_size=1e-4).mesh()
