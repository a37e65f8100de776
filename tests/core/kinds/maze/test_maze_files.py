"""Reading text mazes, and writing text, SVG and JSON."""

import json
import re
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapewright as sw
from shapewright.core.kinds.maze import drawing, formats
from support import assert_clean_solid, outside_file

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
        assert sw.Maze(source=path, solver="astar").mesh().facts["solution_steps"] == best
        assert formats.micromouse_text(sw.Maze(source=path)) == path.read_text()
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
        (MOUSE.replace("| G |", "| S |"), "line 4, column 3: .* 2 starts"),
        (MOUSE[:42], "line 3, column 10: .* cut off"),
        (MOUSE[:50], "line 4, column 6: .* cut off"),
        (MOUSE[:-6], "line 5"),
        (BLOCKS[:-9], "cut off"),
        (BLOCKS[:-4], "line 5"),
    ],
)
def test_bad_text_is_refused(tmp_path, text, message):
    (tmp_path / "maze.txt").write_text(text)
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Maze(source=tmp_path / "maze.txt").mesh()


@given(
    st.integers(1, 6),
    st.integers(1, 6),
    st.integers(0, 99),
    st.sampled_from([0, 0.5]),
    st.sampled_from(["sides", "centre", "farthest"]),
)
def test_written_text_reads_back(tmp_path_factory, columns, rows, seed, braid, ends):
    maze = sw.Maze(columns=columns, rows=rows, seed=seed, braid=braid, ends=ends)
    mesh, path = maze.mesh(), tmp_path_factory.getbasetemp() / "written.txt"
    solved = formats.block_text(maze, with_route=True)
    assert solved.count("+") == max(2 * mesh.facts["solution_steps"] - 1, 0)
    for text in (formats.micromouse_text(maze), formats.block_text(maze), solved):
        path.write_text(text)
        read = sw.Maze(source=path).mesh()
        np.testing.assert_array_equal(read.positions, mesh.positions)
        assert read.facts == mesh.facts


def test_block_text_is_a_tree_with_the_route_marked():
    text = formats.block_text(sw.Maze(columns=9, rows=6), with_route=True)
    marks = np.array([list(line) for line in text.splitlines()])
    graph = passages(marks == "#")
    assert nx.is_tree(graph)
    route = nx.shortest_path(graph, *(tuple(*np.argwhere(marks == end)) for end in "SE"))
    assert set(route[1:-1]) == set(map(tuple, np.argwhere(marks == "+")))


@pytest.mark.parametrize("preset", ["puzzle", "honeycomb", "triangles", "level", "globe"])
def test_graph_and_drawing_agree_with_the_report(preset):
    maze = sw.Maze.preset(preset)
    facts, data = maze.mesh().facts, json.loads(formats.graph_json(maze))
    graph, (part,) = nx.Graph(data["passages"]), data["parts"]
    assert len(graph) == len(data["cells"]) == facts["cells"]
    assert nx.is_simple_path(graph, part["solution"])
    steps = nx.shortest_path_length(graph, part["start"], *part["goals"])
    assert len(part["solution"]) - 1 == steps == facts["solution_steps"]
    if preset == "globe":
        with pytest.raises(sw.ShapewrightError, match="flat"):
            drawing.svg(maze)
        with pytest.raises(sw.ShapewrightError, match="only square"):
            formats.block_text(maze)
        return

    plain, solved = (ElementTree.fromstring(drawing.svg(maze, each)) for each in (False, True))
    assert plain.find("*[@id='solution']") is None
    assert solved.find("*[@id='solution']").get("d").count("Q") >= steps
    # The middle of each inner wall is midway between its cells. The start is a point in common.
    lines = re.findall(r"[-\d.]+", plain.find("*[@id='walls']").get("d"))
    drawn = np.array(lines, float).reshape(-1, 2, 2).mean(axis=1)
    start, cells = plain.find("*[@class='start']"), np.array(data["cells"])[:, :2]
    on_page = (cells - cells[part["start"]]) * (1, -1) * drawing.PIXELS / maze.cell_size
    on_page += [float(start.get(name)) for name in ("cx", "cy")]
    for name, is_drawn in (("walls", True), ("passages", False)):
        middles = on_page[data[name]].mean(axis=1)
        nearest = np.linalg.norm(middles[:, None] - drawn, axis=2).min(axis=1)
        assert ((nearest < 0.1) == is_drawn).all()
