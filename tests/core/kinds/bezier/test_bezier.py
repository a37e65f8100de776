import math
from fractions import Fraction

import numpy as np
import pytest
import scipy.integrate
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import BPoly
from scipy.spatial import KDTree

import shapewright as sw
from shapewright.core.kinds.bezier import build
from support import assert_clean_solid, assert_clean_surface, uv_areas


@pytest.mark.parametrize("count", [2, 4, 21, 201, 1101])
def test_curve_matches_exact_arithmetic(count):
    curve = sw.Bezier(points=np.random.default_rng(count).uniform(-1, 1, (count, 3)))
    times, degree = [0, 2**-8, 0.5, 0.8125, 1], count - 1
    for t, point in zip(map(Fraction, times), curve.at(times), strict=True):
        exact = sum(
            math.comb(degree, k) * t**k * (1 - t) ** (degree - k) * Fraction(control[0])
            for k, control in enumerate(curve.points)
        )
        assert abs(point[0] - exact) < 2e-12
    assert curve.at([0, 1]).tolist() == [list(curve.points[0]), list(curve.points[-1])]


@pytest.mark.parametrize("period", [2, 3, 4, 5, 8])
def test_zigzag_of_degree_20_is_within_the_stated_error(period):
    heights = [int(k % period < period / 2) for k in range(21)]
    times = np.array([0, 0, 0.001, 0.03, 0.4, 0.97, 0.999, 1, 1])
    found = sw.Bezier(points=[(k, 7, z) for k, z in enumerate(heights)]).at(times)
    exact = sum(
        math.comb(20, k) * times**k * (1 - times) ** (20 - k) * z for k, z in enumerate(heights)
    )
    assert np.abs(found[:, 2] - exact).max() < 1e-12
    assert found[[0, 1, -2, -1], 0].tolist() == [0, 0, 20, 20]
    assert (found[:, 1] == 7).all()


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


def de_casteljau(points, t):
    level = np.array(points)
    while len(level) > 1:
        level = (1 - t) * level[:-1] + t * level[1:]
    return level[0]


def random_curve(count, seed, **values):
    return sw.Bezier(points=np.random.default_rng(seed).uniform(-2, 2, (count, 3)), **values)


@given(st.integers(2, 300), st.integers(0, 1000), st.floats(0, 1))
def test_curve_is_recursive_interpolation(count, seed, t):
    curve = random_curve(count, seed)
    np.testing.assert_allclose(curve.at(t), de_casteljau(curve.points, t), atol=1e-12, rtol=0)


def test_samples_can_be_even_in_length():
    line = sw.Bezier(form="line", spacing="length", samples=300).mesh()
    assert line.topology.face_count == 0
    assert line.positions[[0, -1]].tolist() == [list(sw.Bezier().points[k]) for k in (0, -1)]
    steps = np.linalg.norm(np.diff(line.positions, axis=0), axis=1)
    speed = BPoly(np.array(sw.Bezier().points)[:, None], [0, 1]).derivative()
    length = scipy.integrate.quad(lambda t: np.linalg.norm(speed(t)), 0, 1)[0]
    np.testing.assert_allclose(steps, length / 299, rtol=1e-3)


def test_ribbon_tapers_and_twists_along_its_length():
    points = [(0, 0, 0), (0.1, 0, 0), (4, 0, 0)]
    mesh = sw.Bezier(points=points, form="ribbon", radius=1, taper=0.5, twist=90, tilt=30).mesh()
    assert_clean_surface(mesh)
    x, y, z = mesh.positions[::2].T
    np.testing.assert_allclose(y + 1j * z, (1 - x / 8) * 1j ** (1 / 3 + x / 4), atol=1e-6)
    corners = mesh.topology.corner_verts()
    np.testing.assert_allclose(mesh.uvs[:, 1], mesh.positions[corners, 0] / 4, atol=1e-6)


@pytest.mark.parametrize("taper", [1, -2])
def test_tapered_tube_is_a_frustum(taper):
    mesh = sw.Bezier(points=[(0, 0, 0), (0, 0, 3)], radius=1, taper=taper, sides=4).mesh()
    end = max(1 - taper, 0.01)
    assert assert_clean_solid(mesh).volume == pytest.approx(2 * (1 + end + end**2), rel=1e-4)


@given(st.integers(2, 12), st.integers(0, 1000), st.booleans())
def test_ribbons_never_flip(count, seed, on_a_grid):
    curve = random_curve(count, seed, form="ribbon", samples=65)
    if on_a_grid:  # which makes cusps, straight runs and coincident points
        curve = curve.replace(points=[*np.sign(curve.points) * (1, 1, 0), (0, 0, 0)])
    positions = curve.mesh().positions
    rungs = (positions[::2] - positions[1::2]) / (2 * curve.radius)
    np.testing.assert_allclose(np.linalg.norm(rungs, axis=1), 1, atol=1e-4)
    assert ((rungs[1:] * rungs[:-1]).sum(axis=1) > -1e-4).all()


def test_frames_hold_still_as_the_start_passes_through_the_vertical():
    rungs = []
    for lean in np.exp(1j * np.arange(8)) / 100:
        curve = sw.Bezier(points=[(0, 0, 0), (lean.real, lean.imag, 1)], form="ribbon", radius=1)
        rungs.append(curve.mesh().positions[0])
    assert np.ptp(rungs, axis=0).max() < 0.15


@given(st.integers(2, 60), st.integers(0, 1000), st.floats(0.05, 0.95))
def test_edits_keep_the_shape(count, seed, t):
    curve, times = random_curve(count, seed, samples=16), np.linspace(0, 1, 9)
    assert len(curve.elevated().points) == count + 1
    np.testing.assert_allclose(curve.elevated().at(times), curve.at(times), atol=1e-6)
    first, second = curve.split(t)
    np.testing.assert_allclose(first.at(times), curve.at(times * t), atol=1e-6)
    np.testing.assert_allclose(second.at(1 - times), curve.at(1 - times * (1 - t)), atol=1e-6)


def test_split_ribbons_meet_and_end_as_the_whole_did():
    whole = sw.Bezier(form="ribbon", radius=0.5, taper=0.7, twist=200, tilt=20, samples=1000)
    first, second = (part.mesh().positions for part in whole.split(0.3))
    np.testing.assert_allclose(first[-2:], second[:2], atol=2e-3)
    np.testing.assert_allclose(second[-2:], whole.mesh().positions[-2:], atol=2e-3)


@pytest.mark.parametrize("count", [2, 4, 9, 400])
def test_cubics_stay_within_the_tolerance(count):
    curve = random_curve(count, count)
    pieces = curve.cubics(0.002)
    assert len(pieces) == 1 or count > 4
    chain = BPoly(pieces.transpose(1, 0, 2), np.arange(len(pieces) + 1))
    nearest = KDTree(chain(np.linspace(0, len(pieces), 100_000)))
    assert nearest.query(curve.at(np.linspace(0, 1, 3000)))[0].max() < 0.002


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda curve: curve.split(0), "between"),
        (lambda curve: curve.split(math.nan), "t must"),
        (lambda curve: curve.cubics(1e-9), "too small"),
        (lambda curve: curve.replace(points=np.ones((300, 3)), construction=True), "256"),
    ],
)
def test_bad_edits_are_refused(edit, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        edit(sw.Bezier())


@pytest.mark.parametrize("preset", sw.Bezier.presets)
def test_no_preset_pays_for_the_test_of_triangles(preset, monkeypatch):
    monkeypatch.delattr(build, "crosses_itself")
    assert len(sw.Bezier.preset(preset).mesh().positions)


def test_weights_give_an_exact_circle_that_edits_keep():
    ring, t = sw.Bezier.preset("ring"), np.linspace(0, 1, 101)
    assert assert_clean_solid(ring.mesh()).euler_number == 0
    cubics = ring.cubics(1e-4)
    middles = np.einsum("k,nki->ni", np.array([1, 3, 3, 1]) / 8, cubics)
    for points in (*(each.at(t) for each in (ring, ring.elevated(), *ring.split(0.3))), middles):
        np.testing.assert_allclose(np.linalg.norm(points - (0, 0, 1.2), axis=1), 1, atol=1e-4)


@pytest.mark.parametrize("way", [1, -1])
def test_profile_and_radii_give_a_frustum(way):
    arrow = [(0, 2), (-1, -1), (0, -0.5), (1, -1)][::way]  # of area 2.5
    rod = sw.Bezier(points=[(0, 0, 0), (3, 0, 0)], radius=1, radii=[2], profile=arrow)
    assert assert_clean_solid(rod.mesh()).volume == pytest.approx(2.5 * (4 + 2 + 1), rel=1e-5)


@pytest.mark.parametrize(
    "profile", [[(0, 0), (1, 1)], [(0, 0), (1, 0), (2, 1e-7)], [(0, 0), (2, 1), (2, 0), (0, 3)]]
)
def test_flat_or_crossed_profile_is_refused(profile):
    with pytest.raises(sw.ShapewrightError, match="profile"):
        sw.Bezier(profile=profile).mesh()


@pytest.mark.parametrize("seed", range(6))
def test_comb_that_no_fan_can_cap_is_a_profile(seed):
    rng = np.random.default_rng(seed)
    teeth = rng.uniform(1, 3, seed + 2)
    comb = [(2 * len(teeth) - 1, -1), (1, -1), (0, -1)]
    for k, height in enumerate(teeth):
        comb += [(2 * k, 0), (2 * k, height), (2 * k + 1, height), (2 * k + 1, 0)]
    rod = sw.Bezier(points=[(0, 0, 0), (3, 0, 0)], radius=1, profile=comb[:: (-1) ** seed])
    area = teeth.sum() + 2 * len(teeth) - 1
    assert assert_clean_solid(rod.mesh()).volume == pytest.approx(3 * area, rel=1e-5)


CROSSING = [(-1, 0, 0), (3, 2, 0), (-3, 2, 0.05), (1, 0, 0.1)]
HAIRPIN = [(-3, 0, 0), (2, 0, 0), (2, 0.5, 0), (-3, 1, 0)]


@pytest.mark.parametrize("points", [CROSSING, HAIRPIN])
def test_concave_tube_that_passes_through_itself_keeps_its_channel(points):
    channel = [(1, 1), (-1, 1), (-1, -1), (1, -1), (1, -0.6), (-0.6, -0.6), (-0.6, 0.6), (1, 0.6)]
    area = 4 - 1.6 * 1.2
    channel = np.add(channel, (0.2 * 1.6 * 1.2 / area, 0))  # its centroid follows the curve
    mesh = sw.Bezier(points=points, profile=channel, radius=0.1, samples=48).mesh()
    solid, swept = assert_clean_solid(mesh), area * 0.1**2 * mesh.facts["length"]
    assert 0.93 * swept < solid.volume < 1.01 * swept  # its hull would hold twice as much
    normals = mesh.layers["custom_normal"].values().reshape(-1, 3, 3)
    facing = np.einsum("nij,nj->n", normals, solid.face_normals) / 3
    assert np.average(facing, weights=solid.area_faces) > 0.99  # flat sides are shaded flat
