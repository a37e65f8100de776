import networkx as nx
import numpy as np
import pytest
import scipy.stats
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from shapewright.core.fields.isosurface import isosurface
from shapewright.core.geometry.topology import Grid, Tube
from shapewright.core.graph.spanning_forest import spanning_forest
from shapewright.core.hashing import hashed, noise
from shapewright.core.steps import finish
from support import assert_closed


@given(st.integers(1, 40), st.integers(0, 120), st.integers(0, 1000))
def test_spanning_forest_is_kruskals(count, edges, seed):
    first, second = np.random.default_rng(seed).integers(count, size=(2, edges))
    regions, expected = nx.utils.UnionFind(), []
    for one, other in zip(first, second, strict=True):
        expected.append(regions[one] != regions[other])
        regions.union(one, other)
    assert finish(spanning_forest(count, first, second)).tolist() == expected


def test_noise_is_uniform_and_unrelated_to_its_neighbours():
    x = np.arange(-150, 150)
    values = noise(5, x[:, None], x)
    assert scipy.stats.kstest(values.ravel(), "uniform", (-1, 2)).pvalue > 0.01
    for other in (np.roll(values, 1, 0), np.roll(values, 1, 1), values.T, noise(6, x[:, None], x)):
        assert abs(np.corrcoef(values.ravel(), other.ravel())[0, 1]) < 0.015
    assert len(np.unique(hashed(9, np.arange(300_000)))) == 300_000


@given(
    st.builds(Grid, st.integers(1, 6), st.integers(1, 6), st.booleans())
    | st.builds(Tube, st.integers(3, 6), st.integers(3, 6), st.booleans())
)
def test_edges_by_formula_are_those_of_the_faces(topology):
    faces = np.split(topology.corner_verts(), topology.face_starts()[1:])
    sides = np.sort(np.concatenate([np.stack([face, np.roll(face, -1)], 1) for face in faces]))
    edges = np.sort(topology.edge_verts())
    assert len(faces) == topology.face_count
    np.testing.assert_array_equal(edges[topology.corner_edges()], sides)
    assert len(edges) == len(np.unique(sides, axis=0))


class Static:
    """Random values, zeros among them, which meet every case that marching cubes has."""

    batch = 7

    def __init__(self, seed):
        self.values = np.pad(
            np.random.default_rng(seed).integers(-2, 2, (13,) * 3), 20, constant_values=1
        )

    def may_cross(self, centres, half_side):
        return np.ones(len(centres), bool)

    def sample(self, x, y, z):
        return self.values[tuple(np.rint(each).astype(int) + 20 for each in (x, y, z))] * 1.0


@pytest.mark.parametrize("seed", range(6))
def test_isosurface_of_any_field_is_a_manifold(seed):
    positions, triangles = finish(isosurface(Static(seed), np.zeros(3), np.full(3, 12.0), 1.0))
    surface = trimesh.Trimesh(positions, triangles, process=False)
    assert_closed(surface)
    assert (surface.area_faces > 0).all()
    assert len(np.unique(positions, axis=0)) == len(positions)
