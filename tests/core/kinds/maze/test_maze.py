"""Carving, ends, solving and the solid, on every kind of cell."""

import zlib
from collections import Counter

import networkx as nx
import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from maze_support import graph_of, mask_of, plan_of
from scipy.stats import chisquare

import shapewright as sw
from shapewright.core.graph.spanning_forest import random_forest
from shapewright.core.io import images
from shapewright.core.kinds.maze import animation, carving
from shapewright.core.kinds.maze.lattices import lattice_tiling
from shapewright.core.kinds.maze.search import Search
from shapewright.core.kinds.maze.surface import globe
from shapewright.core.kinds.maze.timeline import NEVER
from shapewright.core.steps import finish
from support import assert_clean_solid, uv_areas


def surface_of(mesh, faces=slice(None)):
    return {"points": mesh.vertices, "faces": mesh.faces[faces]}


SURFACES = {
    "globe": globe(3, 1),
    "cube": globe(1, 1),
    "torus": surface_of(trimesh.creation.torus(2, 0.8, 10, 6)),
    "poles": surface_of(trimesh.creation.uv_sphere(count=(6, 4))),
    "open": globe(3, 1) | {"faces": globe(3, 1)["faces"][:27]},
}
GRIDS = ["square", "hex", "triangle", "polar"]
EVERY_SHAPE = pytest.mark.parametrize("shape", [*GRIDS, *SURFACES])
SEEDS = st.integers(0, 2**31 - 1)
ALGORITHMS = st.sampled_from(["kruskal", "backtracker", "wilson"])
SOLVERS = ["bfs", "dfs", "astar"]
CARVED = st.fixed_dictionaries(
    {"columns": st.integers(1, 9), "rows": st.integers(1, 6), "seed": SEEDS}
)
FEW = settings(max_examples=8)


def shaped(shape, **values):
    return sw.Maze(**{"grid": shape} if shape in GRIDS else {"surface": SURFACES[shape]}, **values)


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


def assert_even_uvs(mesh):
    faces = mesh.topology
    areas = np.linalg.norm(faces.areas(mesh.positions.astype(float)), axis=1)
    per_square_metre = uv_areas(mesh) / areas
    assert per_square_metre == pytest.approx(np.median(per_square_metre), rel=0.01)
    assert per_square_metre.min() > 0


def assert_edges_match(faces):
    edges, used = faces.edge_verts(), faces.corner_edges()
    sides = np.stack([faces.corners, faces.corners[faces.following]], axis=1)
    np.testing.assert_array_equal(np.sort(edges[used]), np.sort(sides))
    assert np.bincount(used).tolist() == [2] * len(edges)


@EVERY_SHAPE
@FEW
@given(CARVED, st.floats(0, 1), st.floats(0.02, 0.9), st.booleans())
def test_the_solid_is_watertight(shape, values, braid, thickness, has_floor):
    cell_size = plan_of(shaped(shape, **values)).cell_size
    sizes = {"wall_thickness": thickness * cell_size, "floor_thickness": 0.1 * has_floor}
    mesh = shaped(shape, braid=braid, **sizes, **values).mesh()
    surface = assert_clean_solid(mesh)
    assert_even_uvs(mesh)
    if has_floor:
        assert (surface.body_count, surface.euler_number) == (1, 0 if shape == "torus" else 2)
    if hasattr(mesh.topology, "edge_verts"):
        assert_edges_match(mesh.topology)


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
    monkeypatch.setattr(carving, "_turns", lambda s: (drawn.append(0) or n for n in turns(s)))
    plan = plan_of(sw.Maze(columns=2, rows=2000, algorithm=algorithm))
    assert nx.is_tree(graph_of(plan))
    assert len(drawn) < 60 * plan.tiling.count


def test_a_seed_gives_the_same_maze_on_every_version():
    digest = 0
    for shape in [*GRIDS, "globe"]:
        for algorithm in ("kruskal", "backtracker", "wilson"):
            plan = plan_of(shaped(shape, algorithm=algorithm, braid=0.3, seed=7, ends="centre"))
            route = finish(plan.routes("astar"))[0].cells.astype("<i4")
            digest = zlib.crc32(plan.standing.tobytes() + route.tobytes(), digest)
    assert digest == 3165987296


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


@pytest.fixture
def picture(monkeypatch):
    """Stands in for Blender's decoder, which tests/addon/test_maze_objects.py does use."""

    def use(grey, alpha=None):
        grey = np.array(grey, np.float32)
        shown = images.Picture(grey, np.ones_like(grey) if alpha is None else np.array(alpha))
        monkeypatch.setattr(images, "read", lambda _path: shown)

    return use


@settings(max_examples=30, suppress_health_check=["function_scoped_fixture"])
@given(SEEDS, st.sampled_from(GRIDS), ALGORITHMS)
def test_a_mask_gives_a_maze_in_each_part(picture, seed, grid, algorithm):
    dark = mask_of(seed)
    picture(~dark)
    maze = sw.Maze(source="a.png", grid=grid, columns=dark.shape[1], rows=4, algorithm=algorithm)
    plan, mesh = plan_of(maze), maze.mesh()
    graph, touching = graph_of(plan), graph_of(plan, every_wall=True)
    parts = list(nx.connected_components(graph))
    assert nx.is_forest(graph)
    assert len(parts) == nx.number_connected_components(touching) == mesh.facts["parts"]
    routes = finish(plan.routes("bfs"))
    for (start, (goal,)), route in zip(plan.journeys, routes, strict=True):
        assert route.cells.tolist() == nx.shortest_path(graph, start, goal)
    assert len(nx.node_connected_component(graph, routes[0].cells[0])) == max(map(len, parts))
    if grid == "square":
        np.testing.assert_array_equal(plan.tiling.squares >= 0, dark)
    assert_clean_solid(mesh)
    if grid != "polar":
        assert_edges_match(mesh.topology)


def test_masks_as_people_draw_them(picture):
    shape = np.array([[1, 1, 0], [0, 1, 0]], bool)

    def covered(**values):
        return plan_of(sw.Maze(source="a.PNG", columns=3, **values)).tiling.squares >= 0

    for grey, alpha in [(0.95 - 0.3 * shape, None), (0 * shape, shape), (1 + 0 * shape, shape)]:
        picture(grey, alpha)
        np.testing.assert_array_equal(covered(), shape)
        np.testing.assert_array_equal(covered(invert_mask=True), ~shape)
    picture(np.ones((4, 4)))
    with pytest.raises(sw.ShapewrightError, match="covers no cell"):
        covered()
    picture(np.indices((100, 100)).sum(axis=0) % 2)
    with pytest.raises(sw.ShapewrightError, match="5,000 separate parts"):
        sw.Maze(source="a.png", columns=100).mesh()


def test_ends_in_different_parts_have_no_route(picture):
    picture([[0, 0, 1, 0, 0]] * 2)
    for solver in SOLVERS:
        maze = sw.Maze(source="a.png", columns=5, start=(0, 0, 0), goal=(1, 1, 0), solver=solver)
        assert maze.mesh().facts["solution_steps"] is None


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
