"""The cylinder, and the puzzle box, whose two solids are moved against each other."""

import re

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from manifold3d import Manifold, Mesh64
from maze_support import graph_of, plan_of

import shapewright as sw
from shapewright.core.kinds.maze.drawing import MazeDrawing, laser_svg
from support import assert_clean_solid


@settings(max_examples=5)
@given(st.integers(4, 9), st.integers(2, 4), st.floats(0.05, 0.9), st.floats(0, 1), st.booleans())
def test_the_solid_is_round_and_clean(columns, rows, thickness, braid, sleeve):
    values = {"columns": columns, "rows": rows, "braid": braid, "wall_thickness": thickness}
    maze = sw.Maze(grid="cylinder", sleeve=sleeve, clearance=0.02, animate=True, **values)
    surface = assert_clean_solid(maze.mesh())
    assert (surface.body_count, surface.euler_number) == ((2, 4) if sleeve else (1, 0))
    assert graph_of(plan_of(maze), every_wall=True).number_of_edges() == columns * (2 * rows - 1)
    if not sleeve:
        radii = np.hypot(*surface.vertices[:, :2].T) - columns / (2 * np.pi)
        assert set(radii.round(4).tolist()) == {-0.15, 0, 0.6}


def test_the_pin_travels_the_passages_and_nothing_else():
    maze = sw.Maze.preset("puzzle_box", columns=7, rows=3, seed=2)
    mesh, plan = maze.mesh(), plan_of(maze)
    whole = Manifold(
        Mesh64(mesh.positions.astype(float) * 1000, mesh.triangles().astype(np.uint64))
    )
    core, sleeve = sorted(whole.decompose(), key=lambda part: part.bounding_box()[0])
    west, _, _, east, _, mouth = sleeve.bounding_box()
    # Turned over, with its mouth on the base, 9 mm up.
    sleeve = sleeve.translate((-(west + east) / 2, 0, -mouth)).rotate((180, 0, 0))
    assert core.bounding_box()[5] - 9 + 0.4 + 2 == pytest.approx(mouth)

    def collides(place, rise=0.0, shift=0.0):
        angle = np.arctan2(place[1], place[0])
        height = 9.001 + (place[2] - plan.tiling.centres[0, 2] + rise) * 7
        moved = sleeve.rotate((0, 0, np.degrees(angle)))
        moved = moved.translate((shift * np.cos(angle), shift * np.sin(angle), height))
        return (moved ^ core).volume() > 1e-6

    tiling, (start, (goal,)) = plan.tiling, plan.journeys[0]
    assert (start < 7, goal >= 14) == (True, True)
    assert not any(
        collides(each) for each in tiling.centres[nx.shortest_path(graph_of(plan), start, goal)]
    )
    assert not collides(tiling.centres[goal], rise=1.5)
    middles, _ = tiling.outline.middles(np.arange(tiling.wall_count))
    for middle, is_standing in zip(middles, plan.standing, strict=True):
        # Even when it is pulled as far from the wall as its clearance lets it.
        assert collides(middle, shift=0.35) == is_standing
    assert plan.behind(plan.doors).tolist() == [goal]


def test_a_drawing_unrolls_it():
    maze = sw.Maze(grid="cylinder", columns=6, rows=5, difficulty=1, seed=3)
    drawing, plan = MazeDrawing.of(maze), plan_of(maze)
    assert np.subtract(*drawing.box[::-1]).tolist() == pytest.approx([6, 5])
    assert np.linalg.norm(drawing.walls[:, 0] - drawing.walls[:, 1], axis=1) == pytest.approx(1)
    assert len(drawing.routes) > 1
    places = np.concatenate(drawing.routes)
    assert (places[:, 0].min(), places[:, 0].max()) == (0, 6)
    assert np.linalg.norm(places[:, None] - drawing.walls.mean(axis=1), axis=2).min() > 0.4
    assert len(drawing.walls) > plan.standing.sum()
    with pytest.raises(sw.ShapewrightError, match="not flat"):
        laser_svg(maze)


@pytest.mark.parametrize(
    ("name", "value", "pattern"),
    [("clearance", "1mm", r" to (.*), for"), ("floor_thickness", "5cm", r"most (.*) here")],
)
def test_a_box_that_cannot_work_names_the_limit(name, value, pattern):
    with pytest.raises(sw.ShapewrightError, match=pattern) as refusal:
        sw.Maze.preset("puzzle_box", **{name: value}).mesh()
    assert sw.Maze.preset("puzzle_box", **{name: re.search(pattern, str(refusal.value))[1]}).mesh()
