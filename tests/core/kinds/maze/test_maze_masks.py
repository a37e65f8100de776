"""Pictures, drawings and lettering as a maze's outline."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from maze_support import (
    ALGORITHMS,
    GRIDS,
    SEEDS,
    SOLVERS,
    assert_edges_match,
    graph_of,
    mask_of,
    plan_of,
)

import shapewright as sw
from shapewright.core.io import images
from shapewright.core.steps import finish
from support import assert_clean_solid


@pytest.fixture
def picture(monkeypatch):
    """Stands in for Blender's decoder, which test_maze_objects.py does use."""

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


def svg(body):
    page = 'xmlns="http://www.w3.org/2000/svg" viewBox="-5 -5 40 40"'
    Path("a.SVG").write_text(f"<svg {page}>{body}</svg>")
    return "a.SVG"


FRAME = "M0 0H6V4H0Z M1 1H3V2H1Z"


@pytest.mark.parametrize(
    "body",
    [
        f'<path fill-rule="evenodd" d="{FRAME}"/>',
        f'<path style="fill:#ffd;fill-rule:evenodd" d="{FRAME}"/>',
        f'<rect x="-5" y="-5" width="40" height="40" fill="white"/><path fill="none" d="{FRAME}"/>',
        '<path fill="gold" d="M0 0H4V4H0Z M1 1V2H3V1Z"/><rect x="4" width="2" height="4"/>',
        '<path d="M0 0H6V4H0Z M1 1V2H3V1Z"/><circle r="30" display="none"/>',
        '<g transform="matrix(0 2 2 0 0 0)"><rect width="2" height="3" fill="navy"/></g>'
        '<rect x="1" y="1" width="2" height="1" fill="#fff"/><text>Credit</text>',
    ],
)
def test_an_svg_fills_as_it_is_painted(body, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = np.ones((4, 6), bool)
    expected[2, 1:3] = False
    squares = plan_of(sw.Maze(source=svg(body), columns=6)).tiling.squares
    np.testing.assert_array_equal(squares >= 0, expected)


@pytest.mark.parametrize(
    ("body", "message"),
    [("<text>A</text>", "no paths"), ("<path", "as an SVG"), ('<path d="M0 0H5"/>', "no area")],
)
def test_an_svg_with_no_shape_is_refused(body, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Maze(source=svg(body)).mesh()


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize("words", ["Fiona Py", "Zoë, 7!", "TWO i"])
def test_one_maze_runs_through_all_of_the_lettering(words, grid):
    plan = plan_of(sw.Maze(lettering=words, grid=grid))
    assert nx.is_tree(graph_of(plan))
    ((start, (goal,)),) = plan.journeys
    west, east = np.sort(plan.tiling.centres[:, 0])[[0, -1]]
    assert plan.tiling.centres[[start, goal], 0] == pytest.approx([west, east], abs=3)


def test_lettering_keeps_its_holes_and_fits_a_plate():
    mesh = sw.Maze(lettering="Bo", ball="3mm", plate="150mm").mesh()
    assert assert_clean_solid(mesh).euler_number == 2 - 2 * 3
    assert np.ptp(mesh.positions, axis=0).max() == pytest.approx(0.15, rel=1e-4)
