import math

import hypothesis
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

import shapewright as sw
from shapewright.core import cache
from shapewright.core.kinds.metaballs.balls import balls_of
from shapewright.core.kinds.metaballs.far_field import inverse_field
from shapewright.core.kinds.metaballs.field import InverseField, SmoothField
from shapewright.core.steps import finish
from support import assert_clean_solid

ANGLES, BALL = (20, -50, 110), 4 / 3 * math.pi
few = hypothesis.settings(max_examples=6)


def lone(falloff="smooth", **shape):
    shapes = [{"rotation": ANGLES, **shape}]
    return sw.Metaballs(balls=[(0, 0, 0, 1)], shapes=shapes, falloff=falloff, cell_size=0.08).mesh()


def unturned(points):
    return Rotation.from_euler("xyz", ANGLES, degrees=True).inv().apply(points.astype(float))


@pytest.mark.parametrize("falloff", ["smooth", "inverse"])
@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        ({"shape": "ellipsoid", "size": (2, 1, 0.5)}, BALL),
        ({"shape": "capsule", "size": (1, 1, 2.5), "softness": 0.5}, BALL + 3 * math.pi),
        # Steiner's formula, for a box of 2 × 1 × 1 that is grown by 0.5.
        ({"shape": "box", "size": (1.5, 1, 1), "rounding": 0.5}, 2 + 5 + math.pi + BALL / 8),
    ],
)
def test_lone_shape_has_its_size_and_volume(shape, volume, falloff):
    mesh = lone(falloff, **shape)
    assert assert_clean_solid(mesh).volume == pytest.approx(volume, rel=0.01)
    np.testing.assert_allclose(unturned(mesh.positions).max(axis=0), shape["size"], rtol=0.01)


@pytest.mark.parametrize("side", [1, -1])
def test_tapered_capsule_is_the_union_of_its_spheres(side):
    mesh = lone(shape="capsule", size=(2, 1, 1), taper=0.7 * side)
    t = np.linspace(0, 1, 400)
    centres = np.outer(side * (2 * t - 1), (1, 0, 0))
    distances = cdist(unturned(mesh.positions), centres) - (1 - 0.7 * t)
    assert np.abs(distances.min(axis=1)).max() < 0.01
    outward = unturned(mesh.positions) - centres[distances.argmin(axis=1)]
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    np.testing.assert_allclose(unturned(mesh.layers["custom_normal"].values()), outward, atol=0.03)


def mixed(seed, **more):
    random = np.random.default_rng(seed)
    masses = random.uniform(0.4, 0.7, 9) * np.where(np.arange(9) % 4 == 3, -1, 1)
    shapes = [
        {
            "shape": ["sphere", "capsule", "ellipsoid", "box"][random.integers(4)],
            "size": random.uniform(0.5, 2.5, 3),
            "rotation": random.uniform(-180, 180, 3),
            "taper": random.uniform(-1, 1),
            "softness": random.uniform(0.2, 2),
        }
        for _ in masses
    ]
    balls = np.column_stack([random.uniform(-2, 2, (9, 3)), masses])
    return sw.Metaballs(balls=balls, shapes=shapes, falloff="smooth", cell_size=0.15, **more)


@few
@given(st.integers(0, 1000))
def test_turning_a_shape_gives_the_same_clean_solid_as_building_afresh(seed):
    settings = mixed(seed)
    settings.mesh()
    first, *rest = settings.shapes.plain()
    settings = settings.replace(shapes=[first | {"rotation": ANGLES}, *rest])
    turned = settings.mesh()
    cache.clear()
    np.testing.assert_array_equal(turned.positions, settings.mesh().positions)
    np.testing.assert_array_equal(turned.triangles(), settings.mesh().triangles())
    assert_clean_solid(turned)


@few
@given(st.integers(0, 1000), st.sampled_from([SmoothField, InverseField]))
def test_no_cube_that_holds_some_surface_is_discarded(seed, kind):
    field, random = kind(balls_of(mixed(seed, threshold=2))), np.random.default_rng(seed)
    centres = random.uniform(-3, 3, (2000, 3))
    values = field.sample(
        *(centres + random.choice([-0.2, 0, 0.2], (16, 2000, 3))).transpose(2, 0, 1)
    )
    is_crossed = (values.min(axis=0) < 0) & (values.max(axis=0) > 0)
    assert is_crossed.any()
    assert field.may_cross(centres, 0.2)[is_crossed].all()


def test_mirror_is_symmetric_and_counts_a_ball_on_the_plane_once():
    points = mixed(1, mirror="xz").mesh().positions
    for flip in ((-1, 1, 1), (1, 1, -1)):
        assert KDTree(points).query(points * flip)[0].max() < 1e-3
    for x in (0, 0.01):
        mesh = sw.Metaballs(balls=[(x, 0, 0, 1)], mirror=True, falloff="smooth").mesh()
        np.testing.assert_allclose(np.linalg.norm(mesh.positions, axis=1), 1, rtol=3e-3)


def test_creature_is_one_solid_of_few_handles():
    creature = sw.Metaballs.preset("creature", cell_size=0.03)
    assert assert_clean_solid(creature.mesh()).body_count == 1
    assert len(creature.balls) < 20
    assert sw.Metaballs(**creature.plain()) == creature


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ([{"shape": "cone"}], "row 1.*cone"),
        ([{}, {"sise": 1}], "row 2.*size"),
        ([{"size": (1, 0, 1)}], "size"),
        (["box"], "must be a table"),
        ("float32:AAAA", "list of"),
    ],
)
def test_bad_shapes_are_named(shapes, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Metaballs(shapes=shapes)


@pytest.mark.parametrize(("mass", "side"), [(0.01, 100), (0.08, 20), (1, 20)])
def test_far_field_sum_is_within_its_stated_error(mass, side):
    random = np.random.default_rng(0)
    masses = mass * np.where(np.arange(150) % 9, 1, -1)
    settings = sw.Metaballs(balls=np.column_stack([random.uniform(0, side, (150, 3)), masses]))
    mesh = settings.replace(cell_size=mass / 2 + side * mass / 7 * (mass > 0.01)).mesh()
    assert_clean_solid(mesh)
    points, balls = mesh.positions[::7].astype(float), np.array(settings.balls)
    distances = cdist(points, balls[:, :3])
    field = finish(inverse_field(balls_of(settings)))
    found = 1 / (1 + field.sample(*points.T[:, None])[0])
    exact = np.maximum((masses / distances).sum(axis=1), 0.25)
    np.testing.assert_allclose(found, exact, rtol=3e-3)
    pulls = np.einsum("pb,pbi->pi", masses / distances**3, points[:, None] - balls[:, :3])
    cosines = (pulls * mesh.layers["custom_normal"].values()[::7]).sum(axis=1)
    assert np.percentile(cosines / np.linalg.norm(pulls, axis=1), 2) > 0.995


@pytest.mark.parametrize("half", [0.01, 0.06, 0.4, 3, 40])
@pytest.mark.parametrize("every_negative", [3, 1000])
def test_bounds_of_the_split_sum_hold_throughout_each_cube(half, every_negative):
    random = np.random.default_rng(1)
    masses = 0.05 * np.where(np.arange(1, 201) % every_negative, 1, -1)
    places = random.uniform(0, 12, (200, 3))
    field = finish(inverse_field(balls_of(sw.Metaballs(balls=np.column_stack([places, masses])))))
    centres = places.repeat(5, axis=0) + random.normal(0, 4 * half, (1000, 3))
    x, y, z = centres.T[:, None] + np.linspace(-half, half, 5)[:, None]
    points = x[:, None, None], y[None, :, None], z[None, None]
    totals = np.maximum(1 / (1 + field.sample(*points).astype(float).clip(-1 + 1e-9)), 0.25)
    lowest, highest = np.maximum(field.extremes(centres, half), 0.25)
    is_exact = totals < 10  # the level keeps few digits of a larger sum
    assert (totals >= lowest - 1e-5)[is_exact].all()
    assert (totals <= highest + 1e-5)[is_exact].all()


def test_tight_crowds_of_inverse_balls_are_refused():
    places = np.random.default_rng(0).uniform(0, 10, (5000, 3))
    places[::2, 0] += 500
    with pytest.raises(sw.ShapewrightError, match="limit on work"):
        sw.Metaballs(balls=np.column_stack([places, np.full(5000, 0.002)])).mesh()
