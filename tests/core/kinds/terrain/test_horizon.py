import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import KDTree

import shapewright as sw
from shapewright.core.geometry.mesh import Mesh
from shapewright.core.geometry.rings import rings

HILLS = sw.Terrain(seed=3, height=120, sea_level=-1000, base_level=0, resolution=65, horizon=True)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(1, 60), st.integers(1, 60), st.floats(0.5, 9), st.floats(0.1, 0.6))
def test_rings_tile_the_plane_round_the_rectangle(columns, rows, first, growth):
    grid = rings((columns / 2, rows / 2), (columns, rows), first, growth, 400)
    points = np.column_stack([grid.places.real, grid.places.imag, 0 * grid.outside])
    mesh = trimesh.Trimesh(points, Mesh(points, grid.faces).triangles(), process=False)
    assert (mesh.face_normals[:, 2] > 0.99).all() and mesh.euler_number == 0
    assert mesh.area == pytest.approx(np.prod(mesh.extents[:2]) - columns * rows)


def test_the_horizon_joins_the_land_and_is_as_hilly():
    mesh = HILLS.mesh()
    far = mesh.parts["Horizon"]
    is_rim = np.abs(mesh.positions[:, :2]).max(axis=1) == 500
    assert set(map(tuple, mesh.positions[is_rim])) <= set(map(tuple, far.positions))
    away = np.abs(far.positions[:, :2]).max(axis=1)
    assert away.max() > 30_000 and np.isfinite(far.positions).all()
    for start in (500, 1500, 10_000):
        spread = far.positions[(away > start) & (away < 2 * start), 2].std()
        assert 0.6 < spread / mesh.positions[:, 2].std() < 4.5
    assert np.array_equal(mesh.positions, HILLS.replace(horizon=False).mesh().positions)


def test_a_coast_keeps_its_sea_to_the_south_and_its_land_to_the_north():
    x, y, z = HILLS.replace(falloff="coast", sea_level=0).mesh().parts["Horizon"].positions.T
    assert (z[(y < -1000) & (np.abs(x) < -y)] < 0).all()
    assert (z[(y > 1000) & (np.abs(x) < y)] > 0).all()


@pytest.mark.parametrize(
    "more", [{"falloff": "island"}, {"solid": True}, {"blocks": True}, {"tiles": 2, "tile": (0, 0)}]
)
def test_islands_solids_and_tiles_have_none(more):
    assert "Horizon" not in HILLS.replace(erosion=0, **more).mesh().parts


def test_rivers_run_on_in_valleys_of_their_own():
    parts = HILLS.replace(rivers=0.5, resolution=257).mesh().parts
    land, middle = parts["Horizon"].positions, parts["Horizon Water"].positions[1::3]
    middle = middle.reshape(-1, 260, 3)[:, 10:100].reshape(-1, 3)
    _, nearest = KDTree(land[:, :2]).query(middle[:, :2])
    assert (np.abs(middle[:, 2] - land[nearest, 2] - 0.5) < 1).mean() > 0.9
