"""Size a maze for a ball, a plate or both.

On each grid the narrowest opening is the least of a few lines `width - slope × thickness`, in
cells, whichever walls stand. So the cell that a ball needs follows without building anything.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...geometry.vectors import lengths
from ...steps import finish
from .conditions import has_mask, is_carved, is_cylinder
from .lattices import LATTICES, ROOT_3
from .layout import Layout, lay_out
from .polar import ring_counts
from .settings import MAX_CELLS, MAX_RINGS, MazeSettings
from .solid import Sizes
from .tiling import Tiling

DEFAULT_HEIGHT, DEFAULT_THICKNESS, DEFAULT_FLOOR = 0.6, 0.2, 0.15  # of a cell


class GridSize(NamedTuple):
    columns: int
    rows: int
    cell: float


def least_height(maze: MazeSettings) -> float:
    """Of the walls, in metres, for the ball to roll under the lid."""
    return maze.ball + maze.clearance if maze.ball and maze.lid else 0


def in_cells(maze: MazeSettings, cell: float) -> Sizes:
    given = maze.wall_height, maze.wall_thickness, maze.floor_thickness
    defaults = max(DEFAULT_HEIGHT, least_height(maze) / cell), DEFAULT_THICKNESS, DEFAULT_FLOOR
    pairs = zip(given, defaults, strict=True)
    return Sizes(cell, *(default if metres is None else metres / cell for metres, default in pairs))


def limit(metres: float, rounding: Callable[[float], int] = math.floor) -> str:
    """To three figures, rounded to the side that works."""
    step = 10.0 ** (math.floor(math.log10(metres)) - 2)
    metres = rounding(metres / step) * step
    return f"{metres * 1000:.3g} mm" if metres < 1 else f"{metres:g} m"


def _openings(maze: MazeSettings, rings: int) -> Floats:
    """(lines, 2) widths and slopes."""
    grid = maze.grid if is_carved(maze) else "square"
    if grid == "polar":
        sines = np.sin(np.pi / np.array(ring_counts(rings)))
        chords = 2 * np.arange(1, rings + 1) * sines
        return np.stack([chords, 1 + sines], axis=1)
    return np.full((1, 2), 1 / ROOT_3 if grid == "hex" else 1.0)


def narrowest(maze: MazeSettings, size: GridSize) -> float:
    """The narrowest opening on a grid, in metres."""
    widths, slopes = _openings(maze, size.rows).T
    return float((widths - slopes * in_cells(maze, size.cell).wall_thickness).min()) * size.cell


def narrowest_on_mesh(tiling: Tiling, layout: Layout, cell: float) -> float:
    """The shortest side of a gap between posts, or the least circle in a cell, in metres."""
    gates = layout.points[layout.gates[: len(tiling.outline.near)]]
    cells, points = layout.cells, layout.points
    perimeters = cells.sums(lengths(points[cells.next_vertices()] - points[cells.corners]))
    circle = (4 * lengths(cells.areas(points)) / perimeters).min()
    return float(lengths(gates[:, ::2] - gates[:, 1::2]).min(initial=circle)) * cell


def require_ball_fits(maze: MazeSettings, opening: float, remedy: str) -> None:
    if maze.ball and maze.ball + maze.clearance > opening * (1 + 1e-6):
        largest = opening - maze.clearance
        most = f"The largest that rolls is {limit(largest)}" if largest > 0 else "None would roll"
        raise ShapewrightError(f"ball is too large for this maze. {most}; {remedy}.")


def _cell_for_ball(maze: MazeSettings, ball: float, rings: int) -> float:
    widths, slopes = _openings(maze, rings).T
    if maze.wall_thickness is None:
        return float(((ball + maze.clearance) / (widths - slopes * DEFAULT_THICKNESS)).max())
    return float(((ball + maze.clearance + slopes * maze.wall_thickness) / widths).max())


def _extents(tiling: Tiling) -> tuple[Floats, Floats]:
    """East and north, in cells: the grid's size, and what each cell of wall thickness adds."""
    bare = np.ptp(tiling.outline.points[:, :2], axis=0).astype(float)
    walled = np.ptp(finish(lay_out(tiling, DEFAULT_THICKNESS)).points[:, :2], axis=0)
    return bare, (walled - bare) / DEFAULT_THICKNESS


def _cell_for_plate(maze: MazeSettings, plate: float, bare: Floats, slopes: Floats) -> float:
    if maze.wall_thickness is None:
        return plate / float((bare + slopes * DEFAULT_THICKNESS).max())
    return float(((plate - slopes * maze.wall_thickness) / bare).min())


def _counts(maze: MazeSettings, span: float) -> tuple[int, int]:
    """The columns and rows within a longest side of so many cells, and at least two of each."""
    if maze.grid == "polar":
        return maze.columns, max(int(span / 2) - 1, 1)
    shape = (1, 1) if has_mask(maze) else (maze.columns, maze.rows)
    sides = zip(shape, LATTICES[maze.grid].pitch(), strict=True)
    columns, rows = (max(int(span * side / max(shape) / pitch), 2) for side, pitch in sides)
    return columns, rows


def fitted(maze: MazeSettings, tiling_of: Callable[[GridSize], Tiling]) -> tuple[Tiling, GridSize]:
    """With both a ball and a plate, a carved maze gets as many cells as fit."""
    size = GridSize(maze.columns, maze.rows, maze.cell_size)
    if maze.ball:
        rings = MAX_RINGS if maze.plate else maze.rows
        size = size._replace(cell=_cell_for_ball(maze, maze.ball, rings))
    if not maze.plate or is_cylinder(maze):
        return tiling_of(size), size

    is_free = bool(maze.ball) and is_carved(maze)
    span = maze.plate / size.cell + 2
    while True:
        if is_free:
            size = GridSize(*_counts(maze, span), size.cell)
            _require_buildable(maze, size)
        tiling = tiling_of(size)
        bare, slopes = _extents(tiling)
        cell = _cell_for_plate(maze, maze.plate, bare, slopes)
        needed = _cell_for_ball(maze, maze.ball, size.rows) if maze.ball else 0
        if not is_free or cell >= needed or size[:2] == _counts(maze, 0):
            break
        span = min(span - 0.25, span * cell / needed + 1)

    if cell < needed:
        plate = (bare + slopes * in_cells(maze, needed).wall_thickness).max() * needed
        opening = narrowest(maze, size._replace(cell=cell)) if cell > 0 else 0
        require_ball_fits(maze, opening, f"this one needs a plate of {limit(plate, math.ceil)}")
    if cell <= (maze.wall_thickness or 0):
        most = limit(maze.plate / (bare + slopes).max())
        raise ShapewrightError(
            f"wall_thickness must be under {most} for so many cells on this plate."
        )
    return tiling, size._replace(cell=cell)


def _require_buildable(maze: MazeSettings, size: GridSize) -> None:
    if maze.grid == "polar":
        is_too_many = size.rows > MAX_RINGS
    else:
        is_too_many = size.columns * size.rows > MAX_CELLS
    if is_too_many:
        assert maze.plate
        raise ShapewrightError(
            f"A plate of {limit(maze.plate, round)} holds too many cells for this ball. "
            f"One of {limit(800 * size.cell)} would do."
        )
