"""Carving, ends and solving, on every kind of cell."""

import zlib
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maze_support import (
    ALGORITHMS,
    CARVED,
    EVERY_SHAPE,
    FEW,
    GRIDS,
    SEEDS,
    SOLVERS,
    graph_of,
    plan_of,
    shaped,
)
from scipy.stats import chisquare

import shapewright as sw
from shapewright.core.graph.spanning_forest import random_forest
from shapewright.core.kinds.maze import animation, carving
from shapewright.core.kinds.maze.lattices import lattice_tiling
from shapewright.core.kinds.maze.search import Search
from shapewright.core.kinds.maze.timeline import NEVER
from shapewright.core.steps import finish


def plain_kruskal(count, first, second, order):
    colour, broken = list(range(count)), []
    for wall in order:
        one, other = colour[first[wall]], colour[second[wall]]
        if one != other:
            colour = [one if each == other else each for each in colour]
            broken.append(wall)
    return broken


@EVERY_SHAPE
@FEW
@given(CARVED)
def test_kruskal_breaks_the_walls_that_the_plain_algorithm_does(shape, values):
    plan = plan_of(shaped(shape, **values))
    tiling = plan.tiling
    order = np.argsort(carving.wall_weights(values["seed"], len(tiling.first))).tolist()
    expected = plain_kruskal(tiling.count, tiling.first, tiling.second, order)
    assert plan.carving.order().tolist() == expected
    assert np.flatnonzero(plan.carving.broken).tolist() == sorted(expected)


def test_a_forest_of_several_batches_is_scipys():
    from scipy.sparse import csgraph, csr_matrix

    tiling = lattice_tiling("hex", 250, 200)
    weights = carving.wall_weights(3, len(tiling.first))
    walls = csr_matrix((weights + 1.0, (tiling.first, tiling.second)), shape=(tiling.count,) * 2)
    forest = finish(random_forest(tiling.count, tiling.first, tiling.second, weights))
    expected = np.sort(csgraph.minimum_spanning_tree(walls).data)
    np.testing.assert_array_equal(np.sort(weights[forest.kept]) + 1.0, expected)


@EVERY_SHAPE
@FEW
@given(CARVED, ALGORITHMS, st.sampled_from(["auto", "sides", "centre", "farthest"]))
def test_every_algorithm_gives_a_spanning_tree_and_its_one_route(shape, values, algorithm, ends):
    plan = plan_of(shaped(shape, algorithm=algorithm, ends=ends, **values))
    graph = graph_of(plan)
    assert nx.is_tree(graph)
    ((start, (goal,)),) = plan.journeys
    for solver in SOLVERS:
        (route,) = finish(plan.routes(solver))
        assert route.cells.tolist() == nx.shortest_path(graph, start, goal)
    if ends == "farthest":
        assert len(route.walls) == nx.diameter(graph, usebounds=True)


@pytest.mark.parametrize("grid", GRIDS)
def test_neighbours_are_the_cells_that_share_an_edge(grid):
    tiling = plan_of(sw.Maze(grid=grid, columns=5, rows=4)).tiling
    cells, sharing = tiling.outline.cells, {}
    for corner, cell in enumerate(cells.owners.tolist()):
        ends = tiling.outline.points[cells.corners[[corner, cells.following[corner]]]]
        sharing.setdefault(frozenset(map(tuple, ends.round(3).tolist())), []).append(cell)
    expected = {frozenset(pair) for pair in sharing.values() if len(pair) == 2}
    pairs = list(map(frozenset, zip(tiling.first.tolist(), tiling.second.tolist(), strict=True)))
    assert (set(pairs), len(pairs)) == (expected, len(expected))
    if grid != "polar":
        steps = tiling.centres[tiling.first] - tiling.centres[tiling.second]
        assert np.linalg.norm(steps, axis=1) == pytest.approx(1, abs=1e-5)


@EVERY_SHAPE
@FEW
@given(CARVED, st.floats(0.2, 1), st.tuples(*[st.floats(0, 1)] * 3))
def test_solvers_on_loops(shape, values, braid, goal):
    plan = plan_of(shaped(shape, braid=braid, goal=goal, **values))
    graph, ((start, (end,)),) = graph_of(plan), plan.journeys
    for solver in SOLVERS:
        (route,) = finish(plan.routes(solver))
        assert nx.is_simple_path(graph, route.cells.tolist())
        assert (route.cells[0], route.cells[-1]) == (start, end)
        if solver != "dfs":
            assert len(route.walls) == nx.shortest_path_length(graph, start, end)


def test_traces_of_a_wide_search():
    plan = plan_of(sw.Maze(columns=70, rows=70, braid=1, start=(0.5, 0.5, 0)))
    graph, ((start, (goal,)),) = graph_of(plan), plan.journeys
    distance, traces = nx.shortest_path_length(graph, start), {}
    for solver in SOLVERS:
        search = Search(plan.tiling, plan.passages)
        (route,) = finish(search.solve(plan.journeys, solver))
        trace = traces[solver] = search.trace()
        events = np.concatenate([trace.visited, trace.abandoned])
        assert np.sort(events[events < NEVER]).tolist() == list(range(1, trace.steps + 1))
        assert trace.visited[goal] == trace.steps
        assert (trace.seen <= trace.visited).all()
        if solver == "dfs":
            trail = (trace.visited < NEVER) & (trace.abandoned == NEVER)
            assert set(np.flatnonzero(trail)) == set(route.cells)
        if solver == "bfs":
            assert np.diff(search.layers).max() > 60
            order = np.argsort(trace.visited)[: trace.steps]
            assert (np.diff([distance[cell] for cell in order]) >= 0).all()
            assert len(route.walls) == distance[goal]
    assert traces["astar"].steps < traces["bfs"].steps / 2


@pytest.mark.parametrize("braid", [0, 0.5, 1])
def test_braid_opens_that_share_of_the_dead_ends(braid):
    def dead_ends(share):
        maze = sw.Maze(columns=20, rows=20, braid=share, doors=False)
        count = sum(degree == 1 for _, degree in graph_of(plan_of(maze)).degree)
        assert maze.mesh().facts["dead_ends"] == count
        return count

    assert dead_ends(braid) == pytest.approx(dead_ends(0) * (1 - braid), abs=1.5)


def test_wilson_draws_every_tree_equally_often():
    tiling = lattice_tiling("square", 3, 2)
    trees = Counter(
        finish(carving.wilson(tiling, seed, [0])).broken.tobytes() for seed in range(600)
    )
    assert len(trees) == round(nx.number_of_spanning_trees(nx.grid_2d_graph(3, 2)))
    assert chisquare(list(trees.values())).pvalue > 0.01


@pytest.mark.parametrize("algorithm", ["kruskal", "backtracker", "wilson"])
def test_a_long_strip_takes_linear_work(algorithm, monkeypatch):
    drawn, turns = [], carving._turns
    monkeypatch.setattr(carving, "_turns", lambda s: (drawn.append(len(n)) or n for n in turns(s)))
    plan = plan_of(sw.Maze(columns=2, rows=2000, algorithm=algorithm))
    assert nx.is_tree(graph_of(plan))
    assert sum(drawn) < 60 * plan.tiling.count


def test_a_seed_gives_the_same_maze_on_every_version():
    digest = 0
    for shape in [*GRIDS, "globe"]:
        for algorithm in ("kruskal", "backtracker", "wilson"):
            plan = plan_of(shaped(shape, algorithm=algorithm, braid=0.3, seed=7, ends="centre"))
            route = finish(plan.routes("astar"))[0].cells.astype("<i4")
            digest = zlib.crc32(plan.standing.tobytes() + route.tobytes(), digest)
    assert digest == 3165987296


def test_wilsons_strides_are_the_single_steps(monkeypatch):
    maze = sw.Maze(columns=70, rows=50, algorithm="wilson")
    strides = plan_of(maze).carving.order()
    monkeypatch.setattr(carving._Walk, "stride", lambda _, cell, used: (cell, used))
    np.testing.assert_array_equal(strides, plan_of(maze).carving.order())


def test_ends_and_doors():
    def places(**values):
        plan = plan_of(sw.Maze(**{"columns": 9, "rows": 5} | values))
        ((start, (goal,)),) = plan.journeys
        return *plan.tiling.centres[[start, goal], :2].tolist(), len(plan.doors)

    assert places() == ([-4, -2], [4, 2], 2)
    assert places(doors=False) == ([-4, -2], [4, 2], 0)
    assert places(ends="centre") == ([-4, -2], [0, 0], 1)
    assert places(start=(0.25, 0.5, 0), goal=(1, 0, 0)) == ([-2, 0], [4, -2], 1)
    assert places(grid="polar")[1:] == ([0, 0], 1)
    start, goal, doors = places(grid="polar", ends="sides")
    assert (start, doors) == (pytest.approx(-np.array(goal), abs=1e-4), 2)


@FEW
@given(SEEDS, ALGORITHMS)
def test_colours_are_the_regions_and_change_few_times(seed, algorithm):
    plan = plan_of(sw.Maze(columns=8, rows=8, seed=seed, algorithm=algorithm, braid=0.3))
    joins, leaders = finish(animation.merges(plan))
    graph, colours, changes = nx.empty_graph(64), np.arange(64), np.zeros(64)
    for step, wall in enumerate(plan.carving.order(), start=1):
        graph.add_edge(plan.tiling.first[wall], plan.tiling.second[wall])
        recoloured = np.where(joins[colours] <= step, leaders[colours], colours)
        changes, colours = changes + (recoloured != colours), recoloured
        regions = {frozenset(np.flatnonzero(colours == colour)) for colour in set(colours)}
        assert regions == set(map(frozenset, nx.connected_components(graph)))
    assert changes.max() <= np.log2(64)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("ends", ["sides", "centre", "farthest"])
@pytest.mark.parametrize("algorithm", ["kruskal", "backtracker", "wilson"])
def test_the_smallest_maze(grid, ends, algorithm):
    values = {"grid": grid, "ends": ends, "algorithm": algorithm, "doors": ends == "sides"}
    mesh = sw.Maze(columns=1, rows=1, braid=1, animate=True, solver="astar", **values).mesh()
    assert mesh.facts["cells"] == (7 if grid == "polar" else 1)
    assert mesh.facts["solution_steps"] < mesh.facts["cells"]
    assert all(np.isfinite(part.positions).all() for part in mesh.parts.values())
