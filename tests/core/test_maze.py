import zlib

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapewright as sw
from shapewright.core.maze.plan import carve
from shapewright.core.steps import finish
from support import assert_clean_solid, outside_file, uv_areas

SIDES = st.integers(1, 12)
MOUSE = """\
o---o---o---o
|       | G |
o   o   o   o
| S |       |
o---o---o---o
"""
BLOCKS = """\
#######
#   #E#
# # # #
#S#   #
#######
"""


def passages(blocks):
    graph = nx.grid_2d_graph(*blocks.shape)
    graph.remove_nodes_from(map(tuple, np.argwhere(blocks)))
    return graph


@given(SIDES, SIDES, st.integers(0, 2**31 - 1), st.sampled_from(["bfs", "dfs"]))
def test_maze_is_perfect_solved_and_one_solid(columns, rows, seed, solver):
    blocks = finish(carve(columns, rows, seed)).blocks
    graph = passages(blocks)
    assert nx.is_tree(graph)
    through = nx.shortest_path_length(graph, (0, 1), (2 * rows, 2 * columns - 1))

    sizes = {"wall_thickness": 0.5, "wall_height": 2, "floor_thickness": 1}
    mesh = sw.Maze(columns=columns, rows=rows, seed=seed, solver=solver, **sizes).mesh()
    assert mesh.facts["solution_steps"] == through // 2 - 1
    surface = assert_clean_solid(mesh)
    assert (surface.body_count, surface.euler_number) == (1, 2)
    assert surface.volume == pytest.approx(0.25 * (blocks.size + 2 * blocks.sum()))
    assert (uv_areas(mesh) > 0).all()
    assert uv_areas(mesh).sum() == pytest.approx(surface.area)


def test_a_seed_gives_the_same_maze_on_every_version():
    assert zlib.crc32(finish(carve(40, 30, 7)).blocks.tobytes()) == 3599467029


def test_contest_mazes_solve_as_networkx_says():
    paths = sorted(outside_file("mazes").glob("*.txt"))
    assert paths
    for path in paths:
        marks = np.array([list(line) for line in path.read_text().splitlines()])[:, ::2]
        (start,) = map(tuple, np.argwhere(marks == "S"))
        lengths = nx.shortest_path_length(passages(np.isin(marks, list("o-|"))), start)
        best = min((n // 2 for place, n in lengths.items() if marks[place] == "G"), default=None)
        mesh = sw.Maze(source=path).mesh()
        assert mesh.facts["solution_steps"] == best
        assert_clean_solid(mesh)
        deep = sw.Maze(source=path, solver="dfs").mesh().facts["solution_steps"]
        assert deep is None if best is None else deep >= best


@pytest.mark.parametrize("text", [MOUSE, BLOCKS])
@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n\n"),
        lambda text: "\ufeffOur maze, 2019\n\n" + text + "\nend\n",
        lambda text: "# a title\n" + text + "# drawn in class\n",
        lambda text: "".join("   " + line for line in text.splitlines(keepends=True)),
        lambda text: text.replace("o", "+").rstrip(),
        str.lower,
        str.upper,
    ],
)
def test_text_as_people_save_it(tmp_path, text, retype):
    (tmp_path / "clean.txt").write_text(MOUSE)
    (tmp_path / "typed.txt").write_bytes(retype(text).encode())
    clean, typed = (sw.Maze(source=tmp_path / name).mesh() for name in ("clean.txt", "typed.txt"))
    assert typed.facts["solution_steps"] == 5
    np.testing.assert_array_equal(typed.positions, clean.positions)


def test_north_is_the_top_line(tmp_path):
    (tmp_path / "maze.txt").write_text("#S###\n#   #\n#####\n".replace("#   #", "#  E#"))
    surface = assert_clean_solid(sw.Maze(source=tmp_path / "maze.txt").mesh())
    assert surface.center_mass[0] > 0 > surface.center_mass[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("hello\n", "no maze"),
        (MOUSE.replace("| G |", "| G ?"), "line 2, column 13"),
        (MOUSE.replace("| G |", "| S |"), "2 starts"),
        (MOUSE[:42], "cut off"),
        (MOUSE[:50], "cut off"),
        (MOUSE[:-6], "line 5"),
        (BLOCKS[:-9], "cut off"),
        (BLOCKS[:-4], "line 5"),
    ],
)
def test_bad_text_is_refused(tmp_path, text, message):
    (tmp_path / "maze.txt").write_text(text)
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Maze(source=tmp_path / "maze.txt").mesh()
