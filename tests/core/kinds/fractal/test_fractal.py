import itertools

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import shapewright as sw
from shapewright.core.fields import primitives
from shapewright.core.fields.formula import NUMPY
from shapewright.core.fields.fractals import FORMULAS, PARAMETERS
from shapewright.core.geometry.attribute_names import COLOUR
from shapewright.core.tools.pacing import BUDGET, REST, Pace
from support import as_trimesh, assert_clean_solid

NAMES = list(FORMULAS)


def scattered(count, reach, seed=0):
    return np.random.default_rng(seed).uniform(-reach, reach, (count, 3))


def to_box(points, half):
    beyond = np.abs(points) - half
    return np.linalg.norm(beyond.clip(0), axis=1) + beyond.max(axis=1).clip(max=0)


def to_cross(points, length, width):
    return np.min([to_box(points, np.roll([length, width, width], k)) for k in range(3)], axis=0)


def folded_by_the_book(points, size, levels, turn, plane):
    half, found = size / 2, np.full(len(points), -np.inf)
    normal = np.divide(plane, np.linalg.norm(plane) or 1)
    for level in range(1, levels + 1):
        points = Rotation.from_euler("xyz", [turn / level] * 3, degrees=True).apply(points)
        points = points - 2 * np.outer((points @ normal).clip(max=0), normal)
        cell = half / 3**level
        wrapped = np.abs(points + cell) % (2 * cell) - cell
        found = np.maximum(found, -to_cross(wrapped, half, cell / 3))
    return np.maximum(found, -to_cross(points, half, half / 3))


def test_the_classic_world_has_its_known_distances():
    points = [(0, 0, 0), (10, 20, 30), (-45, 12, 70), (120, -80, 33), (-300, 410, -95)]
    found = sw.Fractal(formula="folded_menger", size=200, levels=2).distance(points)
    np.testing.assert_allclose(found, [33.3333, 18.7377, -0.8889, -3.0841, -4.0924], atol=5e-5)


@given(st.integers(0, 5), st.integers(-360, 360), st.tuples(*[st.integers(-2, 2)] * 3))
def test_the_folded_sponge_follows_its_definition(levels, turn, plane):
    fractal, points = sw.Fractal(size=30, levels=levels, turn=turn, plane=plane), scattered(200, 25)
    expected = folded_by_the_book(points, 30, levels, turn, plane)
    np.testing.assert_allclose(fractal.distance(points), expected, atol=1e-9)


@pytest.mark.parametrize("lattice", [2, 6])
def test_a_lattice_is_beams_of_sponges_laid_end_to_end(lattice):
    world = sw.Fractal(size=3, levels=3, turn=0, plane=(0, 0, 0), lattice=lattice)
    points = scattered(20_000, 12)
    cells = np.round(points)
    is_in_beam = (cells % lattice == lattice / 2).sum(axis=1) >= 2
    is_solid = is_in_beam & (
        sw.Fractal(formula="menger", size=1, levels=3).distance(points - cells) < 0
    )
    assert is_solid.sum() > 300
    np.testing.assert_array_equal(world.distance(points) < 0, is_solid)
    np.testing.assert_array_equal(world.shape.sample(NUMPY, points.T / 1.5).distance < 0, is_solid)


def test_a_lattice_is_meshed_out_to_its_first_beams():
    world = sw.Fractal(size=3, levels=0, plane=(0, 0, 0), lattice=6, output="mesh", resolution=28)
    np.testing.assert_allclose(np.abs(world.mesh().positions).max(axis=0), 3.5, atol=0.01)


def test_every_parameter_has_its_place_among_the_sockets():
    assert set(PARAMETERS) == {name for each in FORMULAS.values() for name in each.parameters}


@pytest.mark.parametrize("formula", NAMES)
def test_the_quick_field_has_the_same_surface(formula):
    shape, points = sw.Fractal(formula=formula, levels=3).shape, scattered(20_000, 1.3).T
    quick, exact = (shape.sample(NUMPY, points, each).distance for each in (False, True))
    np.testing.assert_array_equal(quick < 0, exact < 0)
    assert (np.abs(quick) <= np.abs(exact) + 1e-12).all()
    assert 0 < (quick < 0).mean() < 1


@pytest.mark.parametrize("formula", [name for name in NAMES if not FORMULAS[name].is_estimate])
def test_distance_changes_no_faster_than_one_moves(formula):
    fractal, points = sw.Fractal(formula=formula, levels=4, size=2), scattered(20_000, 1.5)
    moves = scattered(20_000, 0.02, seed=1)
    change = np.abs(fractal.distance(points + moves) - fractal.distance(points))
    assert (change <= np.linalg.norm(moves, axis=1) + 1e-12).all()


@pytest.mark.parametrize("levels", range(4))
def test_the_sponge_is_where_no_two_ternary_digits_are_one(levels):
    cells = np.array(list(itertools.product(range(3**levels), repeat=3)))
    digits = cells[:, :, None] // 3 ** np.arange(levels) % 3
    expected = ((digits == 1).sum(axis=1) < 2).all(axis=1)
    sponge = sw.Fractal(formula="menger", levels=levels, size=3**levels)
    np.testing.assert_array_equal(sponge.distance(cells + 0.5 - 3**levels / 2) < 0, expected)


def test_the_tetrahedron_is_where_no_two_barycentric_bits_meet():
    floor = [(-1, -(3**0.5) / 2, -1), (1, -(3**0.5) / 2, -1), (0, 3**0.5 / 2, -1)]
    corners = np.array([*floor, (0, -(3**0.5) / 6, (8 / 3) ** 0.5 - 1)])
    weights = np.random.default_rng(0).dirichlet([1] * 4, 5000)
    expected = np.bitwise_or.reduce((weights * 8).astype(int), axis=1) == 7
    found = sw.Fractal(formula="sierpinski", levels=3, size=2).distance(weights @ corners)
    np.testing.assert_array_equal(found < 0, expected)


@pytest.mark.parametrize(("growth", "half"), [(-1.5, 2), (2, 6), (3, 4)])
def test_the_mandelbox_is_what_does_not_escape(growth, half):
    points = scattered(3000, half)
    place = points
    for _ in range(4):
        place = np.where(np.abs(place) > 1, np.sign(place) * 2 - place, place)
        radius = np.linalg.norm(place, axis=1, keepdims=True)
        place = np.where(radius < 0.5, place * 4, np.where(radius < 1, place / radius**2, place))
        place = place * growth + points
    fractal = sw.Fractal(formula="mandelbox", levels=4, growth=growth, size=2 * half)
    skin = 0.003 * half
    stays = np.abs(place).max(axis=1) < half
    clear_of_cube = np.abs(points).max(axis=1) < half - skin
    np.testing.assert_array_equal(fractal.distance(points) < -skin, stays & clear_of_cube)


def test_pieces():
    points = scattered(500, 2)
    at, ball = points.T, np.linalg.norm(points, axis=1) - 1.2
    angles = np.linspace(0, 2 * np.pi, 2000)
    ring = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    to_ring = np.linalg.norm(points[:, None] - ring, axis=2).min(axis=1)
    np.testing.assert_allclose(primitives.torus(NUMPY, at, 1, 0.3), to_ring - 0.3, atol=1e-4)
    np.testing.assert_allclose(primitives.sphere(NUMPY, at, 1.2), ball)
    np.testing.assert_allclose(primitives.cross(NUMPY, at, 1.5, 0.4), to_cross(points, 1.5, 0.4))
    np.testing.assert_allclose(primitives.repeat(NUMPY, at, 0.7), at - 0.7 * np.rint(at / 0.7))
    box = primitives.box(NUMPY, at, NUMPY.vector(1, 0.5, 1.5))
    np.testing.assert_allclose(box, to_box(points, (1, 0.5, 1.5)))
    for name, inside, grows in (
        ("union", (ball < 0) | (box < 0), 1),
        ("intersection", (ball < 0) & (box < 0), -1),
        ("subtraction", (ball < 0) & (box > 0), -1),
    ):
        plain, smooth = (
            getattr(primitives, name)(NUMPY, ball, box),
            getattr(primitives, f"smooth_{name}"),
        )
        np.testing.assert_array_equal(plain < 0, inside)
        np.testing.assert_array_equal(smooth(NUMPY, ball, box, 0.0), plain)
        added = grows * (plain - smooth(NUMPY, ball, box, 0.4))
        assert added.min() == 0 and 0.05 < added.max() <= 0.1


@pytest.mark.parametrize("points", [[1, 2], [[1, 2, 3], [4, 5]], "here", [(0, np.nan, 0)], None])
def test_bad_points_are_refused(points):
    with pytest.raises(sw.ShapewrightError, match="points"):
        sw.Fractal().distance(points)


def test_distance_keeps_the_shape_of_its_points():
    world, points = sw.Fractal(), scattered(6, 90)
    assert world.distance(points[2]) == world.distance(points.reshape(2, 3, 3))[0, 2]
    assert world.distance([]).shape == world.distance(np.empty((0, 3))).shape == (0,)


@pytest.mark.parametrize("levels", range(4))
def test_the_sponges_mesh_is_exact(levels):
    mesh = sw.Fractal(formula="menger", levels=levels, size=3, output="mesh").mesh()
    surface = assert_clean_solid(mesh)
    assert surface.volume == pytest.approx(27 * (20 / 27) ** levels, rel=1e-5)
    # A hidden face would add to the area.
    area = 9 * (2 * (20 / 9) ** levels + 4 * (8 / 9) ** levels)
    assert surface.area == pytest.approx(area, rel=1e-5)
    assert len(np.unique(mesh.layers[COLOUR].values(), axis=0)) == levels + 1


@pytest.mark.parametrize("formula", NAMES[1:])
def test_the_others_are_solids_on_their_surfaces(formula):
    fractal = sw.Fractal(formula=formula, levels=3, size=2, output="mesh", resolution=28)
    surface = assert_clean_solid(fractal.mesh())
    assert np.abs(surface.vertices).max() < 1.01
    away_from_box = surface.vertices[np.abs(surface.vertices).max(axis=1) < 0.97]
    assert np.abs(fractal.distance(away_from_box)).max() < 2 * 2 / 28


def test_the_tetrahedrons_mesh_prints_in_one_piece():
    mesh = sw.Fractal(formula="sierpinski", levels=3, output="mesh", resolution=64).mesh()
    assert len(trimesh.graph.connected_components(as_trimesh(mesh).edges)) == 1


def test_keep_largest_leaves_the_outside_of_the_largest_part():
    whole = sw.Fractal(formula="mandelbox", levels=5, size=2, output="mesh", resolution=32)
    surface = as_trimesh(whole.mesh())
    shells = trimesh.graph.connected_components(surface.face_adjacency)
    volumes = np.array([np.linalg.det(surface.triangles[each]).sum() / 6 for each in shells])
    mesh = whole.replace(keep_largest=True).mesh()
    kept = assert_clean_solid(mesh)
    assert (kept.body_count, kept.volume) == (1, pytest.approx(volumes.max(), rel=1e-5))
    assert mesh.facts["voids_filled"] == (volumes < 0).sum() > 0
    assert mesh.facts["islands_dropped"] == (volumes > 0).sum() - 1


def test_the_smallest_feature_joins_dust_into_balls_that_wide():
    dust = {"formula": "kaleidoscope", "growth": 4, "levels": 5, "size": 0.08, "resolution": 32}
    assert not len(sw.Fractal(**dust | {"output": "mesh", "box_size": [0.01] * 3}).mesh().positions)
    mesh = sw.Fractal(**dust, output="mesh", min_feature="8mm", box_size=[0.1] * 3).mesh()
    parts = assert_clean_solid(mesh).split()
    assert min(part.extents.min() for part in parts) >= 0.008


def test_a_chosen_box_holds_its_share_of_the_world():
    centre, sides = np.array([300, -150, 80]), np.array([60, 40, 30])
    world = sw.Fractal(output="mesh", resolution=48, box_centre=centre, box_size=sides)
    surface = assert_clean_solid(world.mesh())
    np.testing.assert_allclose(surface.bounds, [centre - sides / 2, centre + sides / 2], atol=0.1)
    share = (world.distance(centre + scattered(50_000, 0.5) * sides) < 0).mean()
    assert surface.volume == pytest.approx(share * sides.prod(), rel=0.05)
    assert (
        "No surface" in world.replace(box_centre=(0, 0, 0), box_size=(9, 9, 9)).mesh().facts["hint"]
    )


@pytest.mark.parametrize(
    "values", [{"formula": "menger", "levels": 6}, {"resolution": 2048}, {"resolution": 400}]
)
def test_too_large_a_mesh_is_refused_before_the_first_step(values):
    with pytest.raises(sw.ShapewrightError, match="limit is 8,000,000"):
        next(sw.Fractal(output="mesh", **values).build())


def test_a_moving_view_is_coarse_enough_for_its_budget_and_sharp_at_rest():
    pace, pixels = Pace(), 2_000_000
    pace.record(5 * BUDGET, pixels)
    assert pace.coarseness("here", pixels, now=0) == 3
    assert pace.coarseness("there", pixels, now=1) == 3
    assert pace.coarseness("there", pixels, now=1 + REST) == 1
    for _ in range(6):
        pace.record(BUDGET / 2, pixels)
    assert pace.coarseness("on a quick card", pixels, now=2) == 1


def test_a_mandelbulb_is_not_lost_in_the_glow_unless_asked():
    assert sw.Fractal(formula="mandelbulb").glow == 0
    foggy = sw.Fractal(formula="mandelbulb", glow=1)
    assert sw.Fractal(**foggy.plain()).glow == foggy.replace(power=5).glow == 1
    assert sw.Fractal(formula="menger").glow == 1  # as in format 1
