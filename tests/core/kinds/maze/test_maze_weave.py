from xml.etree import ElementTree

import bpy  # noqa: F401  mathutils comes with it
import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from mathutils.bvhtree import BVHTree
from maze_support import ALGORITHMS, SEEDS, SOLVERS, graph_of, plan_of

import shapewright as sw
from shapewright.core.kinds.maze import drawing, formats
from shapewright.core.kinds.maze.bridges import Bridge, lifts
from shapewright.core.kinds.maze.build import sizes_of
from shapewright.core.kinds.maze.timeline import SEEN
from shapewright.core.steps import finish
from support import assert_clean_solid

WOVEN = st.sampled_from(["square", "hex"])


@settings(max_examples=30)
@given(
    WOVEN, SEEDS, ALGORITHMS, st.none() | st.floats(0, 1), st.sampled_from(["centre", "farthest"])
)
def test_a_weave_is_a_perfect_maze_that_goes_straight_over_and_under(
    grid, seed, algorithm, hard, ends
):
    choices = {"seed": seed, "algorithm": algorithm, "difficulty": hard, "ends": ends}
    plan = plan_of(sw.Maze(grid=grid, weave=1, **choices))
    graph, centres, lines = graph_of(plan), plan.tiling.centres, plan.tiling.crossings.lines
    assert nx.is_tree(graph)
    assert len(lines) == len(graph) - 144 > 4
    for tunnel, line in enumerate(lines.tolist(), start=144):
        assert [set(graph[cell]) for cell in line[1:4]] == [
            {*line[k : k + 3 : 2]} for k in range(3)
        ]
        one, other = centres[list(graph[tunnel])] - centres[line[2]]
        assert one == pytest.approx(-other, abs=1e-5)
        cosine = abs(one @ (centres[line[3]] - centres[line[2]]))
        assert cosine == pytest.approx(0.5 * (grid == "hex"), abs=1e-5)
    ((start, (goal,)),) = plan.journeys
    assert max(start, goal) < 144
    assert not np.isin([start, goal], lines[:, 1:4]).any()
    for solver in SOLVERS:
        assert finish(plan.routes(solver))[0].cells.tolist() == nx.shortest_path(graph, start, goal)


@pytest.mark.parametrize("grid", ["square", "hex"])
@settings(max_examples=10)
@given(SEEDS, st.floats(0.05, 0.8), st.floats(0.1, 2), st.sampled_from([0, 0.15]), st.floats(0, 1))
@example(0, 0.75, 0.11, 0.15, 0)
def test_the_solid_is_watertight_with_a_handle_for_each_bridge(
    grid, seed, wall, height, floor, braid
):
    sizes = {"wall_thickness": wall, "wall_height": height, "floor_thickness": floor}
    mesh = sw.Maze(grid=grid, weave=1, columns=8, rows=7, seed=seed, braid=braid, **sizes).mesh()
    surface = assert_clean_solid(mesh)
    if floor:
        assert surface.euler_number == 2 - 2 * mesh.facts["bridges"]


ROUND = {"polar": {"rows": 10}, "cylinder": {"columns": 9, "rows": 7}}


@pytest.mark.parametrize("grid", ROUND)
@settings(max_examples=6)
@given(SEEDS, ALGORITHMS, st.floats(0.05, 0.6), st.floats(0.1, 1.5), st.none() | st.floats(0, 1))
def test_a_round_grid_is_woven_too(grid, seed, algorithm, wall, height, hard):
    values = {"wall_thickness": wall, "wall_height": height, "difficulty": hard} | ROUND[grid]
    maze = sw.Maze(grid=grid, weave=0.6, seed=seed, algorithm=algorithm, **values)
    mesh, plan = maze.mesh(), plan_of(maze)
    assert nx.is_tree(graph_of(plan))
    assert mesh.facts["solution_steps"]
    handles = mesh.facts["bridges"] + (grid == "cylinder")
    assert assert_clean_solid(mesh).euler_number == 2 - 2 * handles


@pytest.mark.parametrize("grid", ROUND)
def test_on_a_round_grid_the_ball_the_route_and_the_tints_follow_the_bridges(grid):
    sizes = {"ball": "6mm", "wall_thickness": "1.6mm", "wall_height": "7mm"}
    maze = sw.Maze(grid=grid, weave=1, difficulty=1, animate=True, seed=3, **sizes | ROUND[grid])
    plan, mesh = plan_of(maze), maze.mesh()
    tiling, cell, lines = plan.tiling, plan.cell_size, plan.tiling.crossings.lines
    tree = BVHTree.FromPolygons(mesh.positions.tolist(), mesh.triangles().tolist())
    floor = 0 if grid == "cylinder" else mesh.facts["floor_thickness"]
    ups, rises = (
        tiling.normals_of(np.arange(tiling.count)),
        lifts(tiling, Bridge.of(maze, sizes_of(maze, plan))),
    )
    floors = tiling.centres * cell + ups * (rises[:, None] * cell + floor)
    places, first = floors + ups * 0.0032, tiling.count - len(lines)
    rounds = set()
    for tunnel, line in enumerate(lines, start=first):
        rounds.add(np.ptp(np.linalg.norm(tiling.centres[line], axis=1)) < 0.01)
        for mouth in graph_of(plan)[tunnel]:
            path = np.linspace(places[mouth], places[tunnel], 9)
            arc = np.linspace(*np.linalg.norm(path[[0, -1], :2], axis=1), 9)
            path[:, :2] *= (arc / np.linalg.norm(path[:, :2], axis=1))[:, None]
            for place in path:
                assert tree.find_nearest(place)[3] > 0.003
        assert tree.find_nearest(places[line[2]])[3] > 0.00315
        assert max(tree.find_nearest(each)[3] for each in floors[line]) < 0.0002
    assert rounds == {True, False}
    route = mesh.parts["solution"]
    assert not tree.overlap(
        BVHTree.FromPolygons(route.positions.tolist(), route.triangles().tolist())
    )
    tints = mesh.parts["cells"]
    faces = tints.topology
    middles = faces.sums(tints.positions[faces.corners]) / faces.sizes[:, None]
    assert np.linalg.norm(middles - floors, axis=1).max() < 0.25 * cell
    tunnels = np.count_nonzero(finish(plan.routes("bfs"))[0].cells >= first)
    assert len(drawing.MazeDrawing.of(maze).routes) > tunnels > 0


@pytest.mark.parametrize("more", [{}, {"lid": "2mm", "wall_height": "14mm"}, {"label": "A"}])
@pytest.mark.parametrize(("grid", "plate"), [("square", "100mm"), ("hex", "150mm")])
def test_the_ball_passes_over_and_under_every_bridge(grid, plate, more):
    maze = sw.Maze.preset("marble", grid=grid, weave=1, plate=plate, **more)
    plan, mesh = plan_of(maze), maze.mesh()
    sizes, tiling = sizes_of(maze, plan), plan.tiling
    tree = BVHTree.FromPolygons(mesh.positions.tolist(), mesh.triangles().tolist())
    places = (tiling.centres + np.array([0, 0, sizes.floor_thickness])) * sizes.cell
    places[:, 2] += lifts(tiling, Bridge.of(maze, sizes)) * sizes.cell + 0.0032
    count = len(tiling.crossings.lines)
    for tunnel, span in enumerate(tiling.crossings.lines[:, 2], start=tiling.count - count):
        ends = places[list(graph_of(plan)[tunnel])]
        for place in (*np.linspace(*ends, 21), places[span]):
            assert tree.find_nearest(place)[3] > 0.00315
    if maze.lid:
        assert places[:, 2].max() + 0.003 < maze.floor_thickness + maze.wall_height
        assert mesh.positions[:, 2].max() == pytest.approx(0.0024 + 0.014 + 0.002)


@pytest.mark.parametrize(("grid", "sides"), [("square", 4), ("hex", 6)])
def test_the_animation_and_the_drawing_follow_the_tunnels(grid, sides):
    maze = sw.Maze(grid=grid, weave=1, animate=True, difficulty=1)
    plan, mesh = plan_of(maze), maze.mesh()
    cells = mesh.parts["cells"]
    heights = cells.positions[cells.topology.corners, 2].reshape(-1, sides).mean(axis=1)
    expected = lifts(plan.tiling, Bridge.of(maze, sizes_of(maze, plan)))
    np.testing.assert_allclose(heights - heights.min(), expected, atol=1e-6)
    assert len(cells.layers[SEEN].values()) == len(heights)
    tunnels = np.count_nonzero(finish(plan.routes("bfs"))[0].cells >= 144)
    paths = {each.get("id"): each for each in ElementTree.fromstring(drawing.svg(maze, True))}
    assert paths["solution"].get("d").count("M") == tunnels + 1 > 1


@pytest.mark.parametrize(
    ("make", "values", "message"),
    [
        (sw.Maze.mesh, {"rows": 2}, "5 by 3"),
        (sw.Maze.mesh, {"ball": "6mm", "lid": "2mm", "wall_thickness": "2mm"}, "13.[89] mm"),
        (sw.Maze.mesh, {"grid": "polar", "rows": 4}, "rings 3 to 5"),
        (sw.Maze.mesh, {"grid": "triangle"}, "no opposite sides"),
        (sw.Maze.mesh, {"grid": "cylinder", "sleeve": True}, "pin cannot pass"),
        (drawing.laser_svg, {}, "has bridges"),
        (formats.block_text, {}, "no weave"),
    ],
)
def test_what_cannot_be_woven_is_refused(make, values, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        make(sw.Maze(weave=0.5, **values))
