"""The solid, on every kind of cell."""

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from maze_support import (
    CARVED,
    EVERY_SHAPE,
    FEW,
    GRIDS,
    SEEDS,
    SURFACES,
    assert_edges_match,
    plan_of,
    shaped,
    surface_of,
)

import shapewright as sw
from shapewright.core.geometry.uvs import face_uvs
from support import assert_clean_solid, uv_areas


def assert_even_uvs(mesh):
    faces = mesh.topology
    areas = np.linalg.norm(faces.areas(mesh.positions.astype(float)), axis=1)
    per_square_metre = uv_areas(mesh) / areas
    assert per_square_metre == pytest.approx(np.median(per_square_metre), rel=0.01)
    assert per_square_metre.min() > 0


def solid_of(shape, values, braid, thickness, has_floor):
    cell_size = plan_of(shaped(shape, **values)).cell_size
    sizes = {"wall_thickness": thickness * cell_size, "floor_thickness": 0.1 * has_floor}
    mesh = shaped(shape, braid=braid, **sizes, **values).mesh()
    surface = assert_clean_solid(mesh)
    assert_even_uvs(mesh)
    if hasattr(mesh.topology, "edge_verts"):
        assert_edges_match(mesh.topology)
    return surface


@EVERY_SHAPE
@FEW
@given(CARVED, st.floats(0, 1), st.floats(0.02, 0.9), st.booleans())
def test_the_solid_is_watertight(shape, values, braid, thickness, has_floor):
    surface = solid_of(shape, values, braid, thickness, has_floor)
    if has_floor:
        assert surface.body_count == 1
        if shape == "torus" and thickness > 0.5:  # walls that meet across its hole add handles
            assert surface.euler_number <= 0
        else:
            assert surface.euler_number == (0 if shape == "torus" else 2)


@pytest.mark.parametrize("thickness", [0.05, 0.3, 0.5, 0.7, 0.9])
def test_thick_walls_join_in_the_hole_of_a_torus(thickness):
    surface = solid_of("torus", {}, 0.5, thickness, True)
    assert surface.body_count == 1
    assert surface.euler_number < 0 if thickness > 0.5 else surface.euler_number == 0
    solid_of("torus", {}, 0, thickness, False)


@given(CARVED, st.sampled_from([0, 1]))
def test_volume_of_a_square_maze(values, floor):
    """With walls half a cell thick, the maze is a lattice of equal blocks."""
    columns, rows = values["columns"], values["rows"]
    mesh = sw.Maze(wall_thickness=0.5, wall_height=2, floor_thickness=floor, **values).mesh()
    blocks = (2 * columns + 1) * (2 * rows + 1)
    standing = blocks - columns * rows - (columns * rows - 1) - 2  # cells, passages and doors
    assert assert_clean_solid(mesh).volume == pytest.approx((floor * blocks + 2 * standing) / 4)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("thickness", [0.2, 0.6])
def test_no_tile_folds_over_another(grid, thickness):
    mesh = sw.Maze(grid=grid, columns=7, rows=5, braid=0.5, wall_thickness=thickness).mesh()
    up = mesh.topology.areas(mesh.positions.astype(float))[:, 2]
    heights = mesh.topology.sums(mesh.positions[mesh.topology.corners, 2])
    assert (up[heights > 0] > -1e-9).all()
    assert (up[heights == 0] < 0).all()


def test_imported_meshes_are_welded_and_turned_outwards():
    ball = trimesh.creation.icosphere(1)
    expected = sw.Maze(surface=surface_of(ball), braid=0).mesh()
    ball.unmerge_vertices()
    ball.invert()
    mesh = sw.Maze(surface=surface_of(ball)).mesh()
    assert mesh.facts["parts"] == 1
    assert assert_clean_solid(mesh).volume == pytest.approx(
        assert_clean_solid(expected).volume, 0.02
    )


CORNERS = [
    [0, 0, 0],
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [-1, 0, 0],
    [1, -1, 2],
    [0, 0, -9],
    [2, 0, 0],
]
TETRAHEDRA = [
    [0, 2, 1],
    [0, 1, 3],
    [0, 3, 2],
    [1, 2, 3],
    [0, 4, 5],
    [0, 6, 4],
    [0, 5, 6],
    [4, 6, 5],
]


@pytest.mark.parametrize(
    ("faces", "message"),
    [
        ([], "no faces"),
        ([[0, 1, 9]], "number 0"),
        ([[0, 1, 2], [0, 1]], "number 1"),
        ([[0, 1, 2], [1, 0, 3], [1, 0, 5]], "three or more faces"),
        ([[0, 1, 2], [0, 1, 3]], "opposite ways"),
        ([[0, 2, 3], [0, 1, 7]], "face 1 is too thin"),
        (TETRAHEDRA, "single point"),
    ],
)
def test_meshes_that_cannot_hold_a_maze_are_refused(faces, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Maze(surface={"points": CORNERS, "faces": faces}).mesh()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"grid": "polar", "rows": 600}, "550 rings"),
        ({"wall_thickness": 1}, "less than cell_size"),
        ({"surface": SURFACES["globe"], "wall_thickness": 5}, "less than the cells' size"),
        ({"surface": SURFACES["globe"], "source": "a.txt"}, "not both"),
        ({"cell_size": 1e6, "wall_thickness": 1e-5}, "too narrow"),
        ({"wall_height": 1e6, "floor_thickness": 1e-5}, "floor_thickness is too small"),
    ],
)
def test_impossible_sizes_are_refused(values, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Maze(**values).mesh()


@given(SEEDS, st.floats(-8, -3))
def test_a_sliver_far_from_the_origin_keeps_its_area_in_uv_space(seed, power):
    start, along, across = np.random.default_rng(seed).normal(size=(3, 3))
    points = 3 * start + np.array([0 * along, along, 0.4 * along + across * 10**power])
    u, v = face_uvs(points, np.arange(3), np.array([0]), 1).astype(float).T
    area = np.linalg.norm(np.cross(points[1] - points[0], points[2] - points[0]))
    assert u @ np.roll(v, -1) - v @ np.roll(u, -1) == pytest.approx(area, rel=0.01, abs=0)
