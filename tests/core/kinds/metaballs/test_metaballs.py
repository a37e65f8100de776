import math
import tracemalloc

import hypothesis
import numpy as np
import pytest
import scipy.stats
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import shapewright as sw
from shapewright.core import cache
from support import as_trimesh, assert_clean_solid, assert_clean_surface, uv_areas

FALLOFFS = ["inverse", "smooth"]
STEPS = 1e-6 * np.eye(3)
falloffs, seeds = st.sampled_from(FALLOFFS), st.integers(0, 1000)
few = hypothesis.settings(max_examples=10)


@pytest.mark.parametrize("falloff", FALLOFFS)
@pytest.mark.parametrize(("mass", "threshold"), [(3, 2), (0.001, 1), (500, 0.5)])
def test_lone_ball_has_radius_mass_over_threshold(mass, threshold, falloff):
    mesh = sw.Metaballs(balls=[(0, 0, 0, mass)], threshold=threshold, falloff=falloff).mesh()
    radius = mass / threshold
    np.testing.assert_allclose(np.linalg.norm(mesh.positions, axis=1), radius, rtol=2e-3)
    assert assert_clean_solid(mesh).volume == pytest.approx(4 / 3 * math.pi * radius**3, rel=5e-3)


def test_negative_ball_pushes_the_surface_away():
    mesh = sw.Metaballs(balls=[(0, 0, 0, 1), (1.5, 0, 0, -0.25)], cell_size=0.05).mesh()
    on_axis = mesh.positions[np.abs(mesh.positions[:, 1:]).max(axis=1) == 0, 0]
    # 1/x - 0.25/(1.5 - x) = 1
    assert on_axis.max() == pytest.approx((2.75 - math.sqrt(2.75**2 - 6)) / 2, abs=2e-3)


@pytest.mark.parametrize("falloff", FALLOFFS)
def test_far_and_small_balls_all_appear(falloff):
    balls = [(0, 0, 0, 1), (400, 0, 0, 0.2), (0, 30, 0, 0.03)]
    assert as_trimesh(sw.Metaballs(balls=balls, falloff=falloff).mesh()).body_count == 3


def test_balls_too_small_for_the_cells_are_counted():
    balls = [(0, 0, 0, 1), (9, 0, 0, 1e-5)]
    assert "1 of the balls" in sw.Metaballs(balls=balls, falloff="smooth").mesh().facts["hint"]


@pytest.mark.parametrize("falloff", FALLOFFS)
def test_samples_on_the_surface_and_on_a_ball(falloff):
    balls = [(0, 0, 0, 1), (0, 0, 0, 2), (0, 0, 0, -2)]
    mesh = sw.Metaballs(balls=balls, cell_size=0.25, falloff=falloff).mesh()
    assert assert_clean_solid(mesh).body_count == 1
    np.testing.assert_allclose(np.linalg.norm(mesh.positions, axis=1), 1, rtol=0.02)


@pytest.mark.parametrize("balls", [[], [(0, 0, 0, -1)], [(0, 0, 0, 0)]])
def test_no_positive_ball_gives_a_hint(balls):
    mesh = sw.Metaballs(balls=balls).mesh()
    assert len(mesh.positions) == 0
    assert "positive" in mesh.facts["hint"]


def test_too_fine_a_cell_is_refused():
    with pytest.raises(sw.ShapewrightError, match="at least"):
        sw.Metaballs(cell_size=1e-4).mesh()


def exact_field(settings, points):
    balls = np.array(settings.balls)
    if settings.flat:
        balls[:, 2], points = 0, points * (1, 1, 0)
    distances, masses = cdist(points, balls[:, :3]), balls[:, 3]
    if settings.falloff == "inverse":
        return (masses / np.maximum(distances, 1e-12)).sum(axis=1)
    rest = np.maximum(1 - (distances * settings.threshold / 2 / masses) ** 2, 0)
    return (np.sign(masses) * settings.threshold * 64 / 27 * rest**3).sum(axis=1)


def scattered(seed, count=7):
    random = np.random.default_rng(seed)
    masses = random.uniform(0.6, 1, count) * np.where(np.arange(count) % 4 == 3, -0.6, 1)
    return np.column_stack([random.uniform(-1, 1, (count, 3)) * count ** (1 / 2), masses])


@few
@given(falloffs, seeds)
def test_normals_and_vertices_are_the_fields(falloff, seed):
    settings = sw.Metaballs(balls=scattered(seed), falloff=falloff, threshold=1.5, cell_size=0.15)
    mesh = settings.mesh()
    assert_clean_solid(mesh)
    points = mesh.positions.astype(float)
    assert np.median(np.abs(exact_field(settings, points) - 1.5)) < 0.03
    falling = np.column_stack(
        [exact_field(settings, points - h) - exact_field(settings, points + h) for h in STEPS]
    )
    falling /= np.linalg.norm(falling, axis=1, keepdims=True)
    np.testing.assert_allclose(mesh.layers["custom_normal"].values(), falling, atol=2e-3)


@pytest.mark.parametrize("falloff", FALLOFFS)
def test_each_ball_colours_its_own_side(falloff):
    balls = [(-0.7, 0, 0, 0.6), (0.7, 0, 0, 0.6), (0, 0, 9, -0.1)]
    mesh = sw.Metaballs(balls=balls, colours=np.eye(3), falloff=falloff, cell_size=0.1).mesh()
    red, green, blue, _ = mesh.layers["Colour"].values().T
    x = mesh.positions[:, 0]
    np.testing.assert_allclose(red + green, 1, atol=1e-6)
    np.testing.assert_allclose(red[x == 0], 0.5, atol=1e-6)
    assert (red[x < 0] > 0.5).all() and red[x.argmin()] > 0.85 and not blue.any()


@few
@given(st.integers(3, 40), seeds)
def test_moving_a_ball_gives_the_same_bits_as_building_afresh(count, seed):
    balls, random = scattered(seed, count), np.random.default_rng(seed)
    settings = sw.Metaballs(balls=balls, falloff="smooth", cell_size=0.25)
    for _ in range(3):
        settings.mesh()
        balls[random.integers(count)] += (*random.normal(size=3), 0)
        settings = settings.replace(balls=balls)
    moved = settings.mesh()
    cache.clear()
    fresh = settings.mesh()
    np.testing.assert_array_equal(moved.positions, fresh.positions)
    np.testing.assert_array_equal(moved.triangles(), fresh.triangles())
    for name, layer in fresh.layers.items():
        np.testing.assert_array_equal(moved.layers[name].values(), layer.values())


@pytest.mark.parametrize("falloff", FALLOFFS)
def test_distance_between_balls_costs_no_memory(falloff):
    peaks = []
    for apart in (20, 5000):
        settings = sw.Metaballs(balls=[(0, 0, 0, 1), (apart,) * 3 + (1,)], falloff=falloff)
        tracemalloc.start()
        mesh = settings.mesh()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert assert_clean_solid(mesh).body_count == 2
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize("falloff", FALLOFFS)
def test_ring_of_flat_balls_has_a_hole(falloff):
    turns = np.exp(2j * np.pi * np.arange(12) / 12)
    mass = 0.16 if falloff == "inverse" else 0.6
    balls = [(2 * each.real, 2 * each.imag, index, mass) for index, each in enumerate(turns)]
    settings = sw.Metaballs(balls=balls, falloff=falloff, flat=True, cell_size=0.04)
    sheet = assert_clean_surface(settings.mesh())
    assert (sheet.euler_number, sheet.body_count) == (0, 1)
    assert (sheet.face_normals[:, 2] > 0.999).all()
    points = scipy.stats.qmc.Halton(2, seed=1).random(40_000) * 7 - 3.5
    inside = exact_field(settings, np.pad(points, ((0, 0), (0, 1)))) > 1
    assert sheet.area == pytest.approx(49 * inside.mean(), rel=0.01)
    solid = assert_clean_solid(settings.replace(thickness=0.5).mesh())
    assert solid.volume == pytest.approx(0.5 * sheet.area, rel=1e-5)


@few
@given(falloffs, seeds)
def test_flat_balls_on_the_lattice_give_a_clean_solid(falloff, seed):
    balls = np.round(scattered(seed) * 2) / 2
    mesh = sw.Metaballs(balls=balls, falloff=falloff, flat=True, thickness=1, cell_size=0.25).mesh()
    assert_clean_solid(mesh)
    assert (uv_areas(mesh) > 0).all()


@pytest.mark.parametrize("falloff", FALLOFFS)
def test_rays_stop_where_the_field_first_falls_to_the_threshold(falloff):
    balls = [(0, 0, 0, 0.7), (1.3, 0.2, 0, 0.5), (5, 0, 0, 0.4), (0.5, 1, 0, -0.25)]
    settings = sw.Metaballs(
        balls=balls, falloff=falloff, flat=True, outline="radial", rays=12, ball_rays=[5, 0, 31]
    )
    mesh = settings.mesh()
    surface = assert_clean_surface(mesh)
    islands = sorted(trimesh.graph.connected_components(surface.edges), key=min)
    assert [len(each) - 1 for each in islands] == [5, 12, 31, 12]
    heights = [set(mesh.positions[each, 2]) for each in islands]
    assert len(set.union(*heights)) == 4 and max(heights, key=max) == heights[3]
    for ball, island in zip(balls, islands, strict=True):
        rays = mesh.positions[np.sort(island)[:-1], :2] - ball[:2]
        if ball[3] < 0:
            np.testing.assert_allclose(np.hypot(*rays.T), 0.25, rtol=1e-5)
            assert not mesh.layers["Colour"].values()[island, :3].any()
            continue
        for share in np.linspace(0.02, 1, 50):
            values = exact_field(settings, np.pad(ball[:2] + share * rays, ((0, 0), (0, 1))))
            assert (values > 1 - 1e-5).all()
        np.testing.assert_allclose(values, 1, atol=1e-3)


@pytest.mark.parametrize("falloff", FALLOFFS)
@pytest.mark.parametrize("form", [{}, {"flat": True}, {"flat": True, "outline": "radial"}])
def test_cancelled_balls_give_a_hint(falloff, form):
    mesh = sw.Metaballs(balls=[(1, 0, 0, 1), (1, 0, 0, -1)], falloff=falloff, **form).mesh()
    assert len(mesh.positions) == 0
    assert "No surface" in mesh.facts["hint"]


def test_limits_are_refused_at_once():
    with pytest.raises(sw.ShapewrightError, match="Choose smooth"):
        sw.Metaballs(balls=np.ones((5001, 4)))
    with pytest.raises(sw.ShapewrightError, match="too small to be stored"):
        sw.Metaballs(balls=[(0, 0, 0, 1), (1e6, 0, 0, 1)]).mesh()
    with pytest.raises(sw.ShapewrightError, match="rays"):
        sw.Metaballs(balls=np.ones((1000, 4)), flat=True, outline="radial", rays=4000)
