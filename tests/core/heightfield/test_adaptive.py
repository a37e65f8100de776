import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import Delaunay

import shapewright as sw
from shapewright.core.heightfield.adaptive import adaptive_meshes
from shapewright.core.heightfield.heightfield import Heightfield
from shapewright.core.heightfield.occlusion import ambient_occlusion
from shapewright.core.steps import finish
from support import assert_clean_solid, assert_clean_surface

HILLS = sw.Terrain(resolution=65, erosion=0, seed=3)


def true_error(heights, mesh):
    """By each triangle's barycentric weights, at every sample."""
    samples = np.column_stack([*np.indices(heights.shape).reshape(2, -1), np.ones(heights.size)])
    corners = np.stack([mesh.rows, mesh.columns, np.ones_like(mesh.rows)], 1)[mesh.triangles]
    weights = samples @ np.linalg.inv(corners)
    inside = (weights > -1e-9).all(axis=2)
    assert inside.any(axis=0).all()
    planes = np.einsum("tsk,tk->ts", weights, heights[corners[..., 0], corners[..., 1]])
    return np.abs(planes - heights.ravel())[inside].max()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(2, 22), st.integers(2, 22), st.floats(0, 3), st.integers(0, 99), st.booleans())
def test_any_grid_is_covered_once_within_the_error(rows, columns, error, seed, is_stepped):
    heights = np.random.default_rng(seed).normal(size=(rows, columns)).cumsum(0)
    heights = heights.round() if is_stepped else heights
    (mesh,) = finish(adaptive_meshes(heights, [error]))
    assert true_error(heights, mesh) == pytest.approx(mesh.error, abs=1e-9)
    assert mesh.error <= error + 1e-7
    a, b, c = (mesh.columns + 1j * mesh.rows)[mesh.triangles.T]
    areas = ((b - a).conj() * (c - a)).imag / 2
    assert areas.min() > 0 and areas.sum() == (rows - 1) * (columns - 1)
    assert len(mesh.triangles) == len(Delaunay(np.c_[mesh.rows, mesh.columns]).simplices)
    planar = mesh.interpolated(np.c_[2.0 * mesh.rows - mesh.columns])[..., 0]
    np.testing.assert_allclose(
        planar, np.tensordot([2, -1], np.indices(heights.shape), 1), atol=1e-4
    )


def test_a_lone_spike_under_a_large_triangle_is_found():
    heights = np.zeros((200, 200))
    heights[101, 37] = 1
    (mesh,) = finish(adaptive_meshes(heights, [0.5]))
    assert true_error(heights, mesh) <= 0.5 and len(mesh.triangles) < 40


@pytest.mark.parametrize("budget", [16, 101, 600])
def test_a_budget_is_spent_and_its_error_told(budget):
    heights = HILLS.heights()[:33, :33].astype(float)
    (mesh,) = finish(adaptive_meshes(heights, [0], budget))
    assert budget - 1 <= len(mesh.triangles) <= budget
    assert true_error(heights, mesh) == pytest.approx(mesh.error)


def test_levels_of_detail_share_their_rim():
    heights = HILLS.heights()[:25, :25].astype(float)
    meshes = finish(adaptive_meshes(heights, [3, 6, 12]))
    assert [
        true_error(heights, each) <= most for each, most in zip(meshes, (3, 6, 12), strict=True)
    ] == [True] * 3
    assert len(meshes[0].triangles) > 1.3 * len(meshes[1].triangles)
    assert len({each.rim for each in meshes}) == 1


@pytest.mark.parametrize("asked", [{"max_error": 2}, {"max_triangles": 300}])
def test_tiles_meet_without_cracks(asked):
    west, east, north = (
        HILLS.replace(resolution=33, tiles=2, tile=tile, **asked).mesh().positions
        for tile in ((0, 0), (1, 0), (0, 1))
    )
    for other, axis in ((east, 0), (north, 1)):
        ours, theirs = (sorted(each[each[:, axis] == 0].tolist()) for each in (west, other))
        assert ours == theirs and 2 < len(ours) < 33


def test_a_terrain_with_max_error_is_clean_and_keeps_its_layers():
    full, land = HILLS.mesh(), HILLS.replace(max_error=4)
    mesh = land.mesh()
    assert_clean_surface(mesh)
    assert mesh.topology.face_count < len(full.triangles()) / 2 and mesh.facts["error"] <= 4
    own = {tuple(point): number for number, point in enumerate(full.positions.tolist())}
    kept = [own[tuple(point)] for point in mesh.positions.tolist()]
    np.testing.assert_allclose(
        mesh.layers["Colour"].values(), full.layers["Colour"].values()[kept], atol=1e-6
    )
    assert_clean_solid(land.replace(solid=True).mesh())


def test_occlusion_is_that_of_the_horizon():
    x, y = np.meshgrid(*[np.arange(-20, 21, dtype=np.float32)] * 2)
    np.testing.assert_allclose(ambient_occlusion(Heightfield(x + 2 * y)), 1, atol=1e-5)
    assert ambient_occlusion(Heightfield(np.hypot(x, y)))[20, 20] == pytest.approx(
        1 - 0.5**0.5, 1e-4
    )
