"""Read a text maze, in micromouse or block form (docs/maze.md).

Both are a lattice of posts, walls and cells; a micromouse maze merely spreads each column of
cells over several characters. Lines before and after the drawing, such as a title, are skipped.
"""

import re
import textwrap
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...errors import ShapewrightError
from ...io.files import read_text
from .lattices import lattice_tiling
from .search import Journey
from .settings import MAX_CELLS
from .tiling import Tiling

MAX_BYTES = 20_000_000
MAX_SOUTH_DOORS = 2  # an entrance and an exit
MICROMOUSE_RULE = re.compile(r"\s*[o+.](?:(?:-+| +)[o+.])+\s*", re.IGNORECASE)
BLOCK_BORDER = re.compile(r"\s*#[# SEG+]*#\s*", re.IGNORECASE)


@dataclass
class Drawing:
    """The lines of a maze as an array of upper-case characters, north first."""

    path: str
    characters: np.ndarray
    line_numbers: list[int]
    indent: int

    def holds(self, symbols: str) -> Bools:
        return np.isin(self.characters, [ord(symbol) for symbol in symbols])

    def refuse(self, wrong: Bools, expected: str) -> None:
        if wrong.any():
            row, column = np.unravel_index(wrong.argmax(), wrong.shape)
            raise ShapewrightError(
                f"{self.path}, line {self.line_numbers[row]}, column {self.indent + column + 1}: "
                f"expected {expected}, not {chr(self.characters[row, column])!r}."
            )


def block_places(tiling: Tiling) -> tuple[Ints, Ints]:
    """Where a square grid's cells and walls lie in its flattened blocks, south row first.

    Cells lie where both indices are odd, posts where both are even, and walls in between.
    """
    assert tiling.squares is not None
    width = 2 * tiling.squares.shape[1] + 1
    row, column = np.nonzero(tiling.squares >= 0)
    cells = (2 * row + 1) * width + 2 * column + 1
    outwards = np.array([-width, 1, width, -1]).take(tiling.outline.rim % 4)
    inner = (cells.take(tiling.first) + cells.take(tiling.second)) // 2
    return cells, np.concatenate([inner, cells.take(tiling.rim) + outwards])


def read_maze(path: str) -> tuple[Tiling, Bools, Journey]:
    """The cells, which of their walls stand, and the start and goals."""
    lines = [line.rstrip() for line in read_text(path, MAX_BYTES).splitlines()]
    rules = [k for k, line in enumerate(lines) if MICROMOUSE_RULE.fullmatch(line)]
    borders = [k for k, line in enumerate(lines) if BLOCK_BORDER.fullmatch(line)]
    if not rules and not borders:
        raise ShapewrightError(f"{path} holds no maze: expected rows like o---o---o or #####.")
    micromouse = len(rules) >= len(borders)
    drawing = _cut_out(path, lines, rules if micromouse else borders, "O+.|" if micromouse else "#")
    columns = _micromouse_columns(drawing) if micromouse else _block_columns(drawing)
    if len(drawing.line_numbers) // 2 * (len(columns) // 2) > MAX_CELLS:
        raise ShapewrightError(f"{path} is too large: the limit is {MAX_CELLS:,} cells.")

    blocks = drawing.holds("-|#")[::-1, columns].copy()
    _require_south_wall(drawing, blocks, columns)
    # A cell that is itself filled in is closed on every side.
    filled = np.pad(blocks[1::2, 1::2], 1)
    blocks[1::2, ::2] |= filled[1:-1, :-1] | filled[1:-1, 1:]
    blocks[::2, 1::2] |= filled[:-1, 1:-1] | filled[1:, 1:-1]
    starts, goals = (_marked(drawing, symbols, columns) for symbols in ("S", "GE"))
    if len(starts) > 1:
        later = drawing.holds("S")
        later.flat[later.argmax()] = False
        drawing.refuse(later, f"a space (the maze has {len(starts)} starts)")

    tiling = lattice_tiling("square", blocks.shape[1] // 2, blocks.shape[0] // 2)
    standing = blocks.ravel().take(block_places(tiling)[1])
    # Unmarked ends are the gaps in the outer wall; failing that, a mouse starts in the south-west.
    doors = sorted(tiling.rim[~standing[len(tiling.first) :]].tolist())
    start = (starts or [cell for cell in doors if cell not in goals] or doors or [0])[0]
    if start in doors:
        doors.remove(start)
    return tiling, standing, Journey(start, tuple(goals or sorted(set(doors))))


def _cut_out(path: str, lines: list[str], edges: list[int], openers: str) -> Drawing:
    """The drawing, from the first line that could be its top to the last that could belong."""
    first, last = edges[0], edges[-1]
    opener = re.compile(rf"\s*[{openers}](?! ?[A-DF-NP-RT-Z0-9]|\w\w)", re.IGNORECASE)
    while last + 1 < len(lines) and opener.match(lines[last + 1]):
        last += 1
    numbers = [k for k in range(first, last + 1) if lines[k]]
    rows = textwrap.dedent("\n".join(lines[k] for k in numbers)).split("\n")
    width = len(rows[0])
    for number, row in zip(numbers, rows, strict=True):
        if len(row) > width:
            raise ShapewrightError(
                f"{path}, line {number + 1}, column {len(lines[first]) + 1}: "
                "the line runs past the top wall."
            )
    text = "".join(row.ljust(width) for row in rows)
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(len(rows), width)
    upper = np.where((codes >= ord("a")) & (codes <= ord("z")), codes - 32, codes)
    drawing = Drawing(path, upper, [k + 1 for k in numbers], len(lines[first]) - width)
    if len(rows) < 3 or len(rows) % 2 == 0:
        raise ShapewrightError(
            f"{path}, line {numbers[-1] + 1}, column {len(lines[last]) + 1}: the maze ends after "
            f"{len(rows)} lines, without a south wall. Is the file cut off?"
        )
    return drawing


def _micromouse_columns(drawing: Drawing) -> Ints:
    """The column of characters that stands for each column of blocks."""
    posts = np.flatnonzero(drawing.holds("O+.")[0])
    on_post = np.isin(np.arange(drawing.characters.shape[1]), posts)
    on_rule = np.arange(len(drawing.characters))[:, None] % 2 < 1
    drawing.refuse(on_rule & on_post & ~drawing.holds("O+."), "a post")
    drawing.refuse(on_rule & ~on_post & ~drawing.holds("- "), "'-' or a space")
    drawing.refuse(~on_rule & on_post & ~drawing.holds("| "), "'|' or a space")
    drawing.refuse(~on_rule & ~on_post & ~drawing.holds(" SGE*"), "S, G or a space")
    dashes = drawing.holds("-")
    uneven = np.pad(dashes[:, 1:] != dashes[:, :-1], ((0, 0), (1, 0)))
    drawing.refuse(uneven & ~on_post & ~np.roll(on_post, 1), "a whole wall or none")
    return np.sort(np.concatenate([posts, posts[:-1] + 1]))


def _block_columns(drawing: Drawing) -> Ints:
    drawing.refuse(~drawing.holds("# SEG+."), "'#', a space, S, E or '+'")
    width = drawing.characters.shape[1]
    if width % 2 == 0:
        raise ShapewrightError(
            f"{drawing.path}, line {drawing.line_numbers[0]}, column {drawing.indent + width}: "
            f"a block maze has an odd width, with walls and cells in turn, not {width}."
        )
    corners = np.zeros(drawing.characters.shape, bool)
    corners[::2, [0, -1]] = True
    drawing.refuse(corners & ~drawing.holds("#SEG"), "the outer wall")
    return np.arange(width)


def _require_south_wall(drawing: Drawing, blocks: Bools, columns: Ints) -> None:
    """A file cut off after a row of posts still looks like a maze, but for its many doors."""
    gaps = np.flatnonzero(~blocks[0, 1::2])
    if len(gaps) > MAX_SOUTH_DOORS:
        column = drawing.indent + columns[2 * gaps[MAX_SOUTH_DOORS] + 1] + 1
        raise ShapewrightError(
            f"{drawing.path}, line {drawing.line_numbers[-1]}, column {column}: the south wall "
            f"has {len(gaps)} gaps. Is the file cut off?"
        )


def _marked(drawing: Drawing, symbols: str, columns: Ints) -> list[int]:
    """The cells that hold one of the symbols, or lie behind a gap that does."""
    row, column = np.nonzero(drawing.holds(symbols)[::-1])
    across = len(columns) // 2
    cell_row = np.minimum(row // 2, len(drawing.characters) // 2 - 1)
    cell_column = np.minimum(np.searchsorted(columns[::2], column, side="right") - 1, across - 1)
    return np.unique(cell_row * across + cell_column).tolist()
