"""Mazes as pages to print: the puzzles, then their solutions at a smaller size."""

from collections.abc import Iterator, Sequence

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...pages import Caption, Fill, Shape, Stroke
from ...steps import chunks
from .drawing import GOAL, INK, ROUTE, START, TINT, MazeDrawing
from .fittings import circle
from .settings import MazeSettings
from .solution_mesh import rounded

# In millimetres.
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN, GUTTER, FOOTER, MAX_WALL = 16, 9, 3.2, 1.4
MIN_SOLUTIONS_A_PAGE = 6
GREY = "#77777d"
DIGIT_WIDTH, LETTER_WIDTH = 0.556, 0.62  # in ems of Helvetica: exact, and a generous mean

Entry = tuple[str, MazeDrawing]


def write_book(path: str, mazes: Sequence[MazeSettings]) -> str | None:
    """The first maze's settings choose the paper and the layout."""
    first = mazes[0]
    entries = [
        (f"{maze.title or 'Maze'} {number}" if len(mazes) > 1 else maze.title, MazeDrawing.of(maze))
        for number, maze in enumerate(mazes, start=1)
    ]
    paper = PAPERS[first.paper]
    pages = list(_pages(entries, paper, min(first.per_page, len(entries)), solved=False))
    if first.solution_pages:
        per_page = min(max(first.per_page, MIN_SOLUTIONS_A_PAGE), len(entries))
        pages += _pages(entries, paper, per_page, solved=True)
    if len(mazes) > 1:
        for number, page in enumerate(pages, start=1):
            left = (paper[0] - len(str(number)) * DIGIT_WIDTH * FOOTER) / 2
            page.append(Caption(str(number), left, MARGIN * 0.6, FOOTER, GREY))
    libraries.provided().write_pdf(path, paper, pages)
    return f"{len(mazes):,} mazes on {len(pages):,} pages." if len(mazes) > 1 else None


def _pages(
    entries: Sequence[Entry], paper: tuple[float, float], per_page: int, solved: bool
) -> Iterator[list[Shape]]:
    columns = 1 if per_page < 3 else 2 if per_page < 9 else 3
    grid = np.array([columns, -(-per_page // columns)])
    pitch = (np.array(paper) - 2 * MARGIN + GUTTER) / grid
    for part in chunks(len(entries), per_page):
        shapes: list[Shape] = []
        for place, (title, drawing) in enumerate(entries[part]):
            row, column = divmod(place, columns)
            corner = MARGIN + pitch * np.array([column, grid[1] - 1 - row])
            heading = (f"{title}: solution" if title else "Solution") if solved else title
            shapes += _puzzle(drawing, heading, corner, pitch - GUTTER, solved)
        yield shapes


def _puzzle(
    drawing: MazeDrawing, title: str, corner: Floats, space: Floats, solved: bool
) -> list[Shape]:
    """As large as fits in the space, under its title."""
    text_size = float(np.clip(space.min() / 22, 3.2, 7.5))
    low, high = drawing.box
    space = space - np.array([0, 1.3 * text_size * bool(title)])
    extent = high - low + 1.3  # the route runs on outside the doors
    scale = float((space / extent).min())

    def on_page(points: Floats) -> Floats:
        return (points - (low + high) / 2) * scale + corner + space / 2

    strokes = drawing.strokes(min(drawing.sizes.wall_thickness, MAX_WALL / scale))
    floor = [on_page(each) for each in drawing.floor]
    shapes: list[Shape] = [Fill(floor, TINT)] if floor else []
    shapes += [
        Stroke(on_page(lines), width * scale, colour, drawing.is_round)
        for _, lines, colour, width in strokes
    ]
    if contours := [on_page(each) for each in (*drawing.letters, *drawing.traps)]:
        shapes.append(Fill(contours, INK))
    if solved:
        lines = (on_page(rounded(places, 4))[None] for places in drawing.routes)
        shapes += [Stroke(line, drawing.mark * scale, ROUTE) for line in lines]
    for name, _, centre in drawing.dots:
        # A disc and a ring, which still differ in black and white.
        disc = on_page(circle(centre, drawing.mark * 1.1))
        hole = on_page(circle(centre, drawing.mark * 0.55))[::-1]
        shapes.append(Fill([disc], START) if name == "start" else Fill([disc, hole], GOAL))
    if title:
        x, y = on_page(np.array([low[0], high[1] + 0.65]))
        shapes.append(_title(title, x, y + 0.45 * text_size, text_size, corner[0] + space[0] - x))
    return shapes


def _title(text: str, x: float, y: float, size: float, width: float) -> Shape:
    """Letters that Helvetica lacks are drawn as outlines, from Blender's fonts."""
    if text.encode("cp1252", "replace").decode("cp1252") == text:
        return Caption(text, x, y, min(size, width / (LETTER_WIDTH * len(text))), INK)
    letters = libraries.provided().text_outlines(text, "")
    size = min([size, *(width / each[:, 0].max() for each in letters)])
    return Fill([each * size + np.array([x, y]) for each in letters], INK)
