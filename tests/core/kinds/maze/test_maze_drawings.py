"""True-size SVG, outlines for a laser, and the pages of a PDF."""

import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest

import shapewright as sw
from shapewright.addon.cli.recipes import read_recipe
from shapewright.addon.cli.render_options import RenderOptions
from shapewright.addon.cli.tasks import Task, checked, run
from shapewright.core.kinds.maze import book, drawing
from support import as_trimesh

AWKWARD = '<a>&") Tj \\'


def layers_of(maze):
    found = {}
    for group in ElementTree.fromstring(drawing.laser_svg(maze)):
        *paths, rest = group[0].get("d").split("Z")
        assert not rest
        numbers = (re.findall(r"[-\d.]+", each) for each in paths)
        found[group.get("id")] = [np.array(each, float).reshape(-1, 2) for each in numbers]
    return found


def area(contours):
    """Y runs down in an SVG."""
    return sum(y @ np.roll(x, -1) - x @ np.roll(y, -1) for x, y in (c.T for c in contours)) / 2


def pages_of(path):
    streams = re.findall(rb"\nstream\n(.*?)\nendstream", path.read_bytes(), re.DOTALL)
    return [zlib.decompress(each).decode("cp1252") for each in streams]


def test_an_svg_has_its_true_size_and_a_label_stays_text():
    root = ElementTree.fromstring(drawing.svg(sw.Maze.preset("print", label=AWKWARD)))
    assert root.get("width") == f"{(15 + 2) * 8}.000mm"
    assert root.find("*[@id='label']").get("aria-label") == AWKWARD


@pytest.mark.parametrize("grid", ["square", "hex", "triangle", "polar"])
def test_cut_outlines_are_the_solid_grown_by_half_the_kerf(grid):
    sizes = {"plate": "100mm", "wall_height": "3mm", "floor_thickness": "3mm"}
    maze = sw.Maze(grid=grid, columns=7, rows=5, kerf=0, **sizes)
    exact, grown = layers_of(maze), layers_of(maze.replace(kerf="0.2mm"))
    volume = as_trimesh(maze.mesh()).volume * 1e9
    assert (area(exact["walls"]) + area(exact["floor"])) * 3 == pytest.approx(volume, rel=1e-3)
    (floor,) = grown["floor"]
    assert np.ptp(floor, axis=0).max() == pytest.approx(100.2, abs=0.25 * (grid != "square") + 0.01)
    assert len(exact["walls"]) == len(grown["walls"]) == (1 if grid == "polar" else 2)
    length = sum(np.hypot(*(c - np.roll(c, 1, axis=0)).T).sum() for c in exact["walls"])
    assert area(grown["walls"]) - area(exact["walls"]) == pytest.approx(0.1 * length, rel=0.02)
    assert area(grown["guide"]) == pytest.approx(area(exact["walls"]), rel=1e-3)


def test_a_sweep_makes_one_book_beside_its_single_files(tmp_path):
    (tmp_path / "book.toml").write_text(
        '[[maze]]\ncolumns = 4\nrows = 5\nper_page = 4\npaper = "letter"\ntitle = "Café"\n'
        'sweep = { seed = { from = 1, to = 7 } }\noutputs = ["book.pdf", "{seed}.txt"]\n',
        encoding="utf-8",
    )
    for task in checked(read_recipe(str(tmp_path / "book.toml"), Task([], [], RenderOptions()))):
        run(task)
    assert len(list(tmp_path.glob("*.txt"))) == 7
    assert (tmp_path / "book.pdf").read_bytes().count(b"/MediaBox [0 0 612 792]") == 4
    pages = pages_of(tmp_path / "book.pdf")
    texts = [re.findall(r"\((.*)\) Tj", page) for page in pages]
    assert texts[1] == ["Café 5", "Café 6", "Café 7", "2"]
    assert texts[3] == ["Café 7: solution", "4"]
    places = np.array(re.findall(r"([-\d.]+) ([-\d.]+) [ml] ", "".join(pages)), float)
    assert (places > book.MARGIN).all()
    assert (places < np.array([215.9, 279.4]) - book.MARGIN).all()


def test_a_title_stays_text_or_is_drawn(tmp_path):
    path = tmp_path / "maze.pdf"
    book.write_book(str(path), [sw.Maze(title=AWKWARD, solution_pages=False)])
    (page,) = pages_of(path)
    assert '(<a>&"\\) Tj \\\\) Tj' in page
    book.write_book(str(path), [sw.Maze(title="Łódź", solution_pages=False)])
    (drawn,) = pages_of(path)
    assert "Tj" not in drawn
    assert drawn.count(" m ") > page.count(" m ") + 4
