"""A label in the middle of a flat maze: the cells under it are taken out, and become a plaque."""

from dataclasses import dataclass, replace

import numpy as np

from ... import libraries
from ...arrays import Bools, Floats
from ...errors import ShapewrightError
from ...graph.spanning_forest import random_forest
from ...steps import finish
from .settings import MazeSettings
from .sizing import limit
from .solid import Sizes
from .tiling import Tiling, outline_of, tiling_of, without_strays

# In cells: the letters' height, and the space between them and the walls.
DEFAULT_LETTERS, MIN_LETTERS, MARGIN = 1.3, 0.15, 0.12
# Of the maze's width: what a label with no size of its own keeps within.
DEFAULT_WIDTH, DEFAULT_ROUND_WIDTH = 0.55, 0.36


@dataclass(frozen=True, eq=False)
class Plaque:
    """Closed (points, 2) contours, in cells: those of the cells taken out, and of the letters."""

    cells: list[Floats]
    letters: list[Floats]
    letter_height: float


def with_plaque(maze: MazeSettings, tiling: Tiling, sizes: Sizes) -> tuple[Tiling, Plaque]:
    letters = libraries.provided().text_outlines(maze.label, maze.font)
    if not letters:
        raise ShapewrightError(f"label: the font has no letters for {maze.label!r}.")
    ink = np.concatenate(letters)
    middle, (width, height) = (ink.min(axis=0) + ink.max(axis=0)) / 2, np.ptp(ink, axis=0)
    points, cells = tiling.outline.points[:, :2], tiling.outline.cells
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    corners = points[cells.corners] - centre
    low, high = (each.reduceat(corners, cells.starts[:-1]) for each in (np.minimum, np.maximum))

    fraction = DEFAULT_ROUND_WIDTH if maze.grid == "polar" else DEFAULT_WIDTH
    fitting = min(DEFAULT_LETTERS, fraction * float(np.ptp(points[:, 0])) * height / width)
    wanted = size = maze.label_size / sizes.cell if maze.label_size else fitting
    parts = _count_parts(tiling, np.ones(tiling.count, bool))
    while True:
        reach = np.array([width / height, 1]) * size / 2 + MARGIN + sizes.wall_thickness / 2
        taken = ((low < reach) & (high > -reach)).all(axis=1)
        if maze.grid == "polar":  # whole rings, for a round plaque
            nearest = np.minimum.reduceat(np.hypot(*corners.T), cells.starts[:-1])
            taken |= nearest.round(3) < np.hypot(*reach)
        is_inside = taken.any() and not taken[tiling.rim].any()
        if is_inside and _count_parts(tiling, ~taken) == parts:
            break
        if (size := min(size * 0.95, float(np.ptp(points[:, 1])))) < MIN_LETTERS:
            raise ShapewrightError(
                "label leaves no route round it, at any size. The middle of the maze needs at "
                f"least {int(MIN_LETTERS * width / height) + 5} cells across and 5 up."
            )
    if maze.label_size and size < wanted:
        most = limit(size * sizes.cell)
        raise ShapewrightError(f"label leaves no route round it. A label_size of {most} would.")

    chosen = cells.chosen(taken)
    plaque = Plaque(
        np.split(points[chosen.corners].astype(float), chosen.starts[1:-1]),
        [(each - middle) * (size / height) + centre for each in letters],
        size,
    )
    return _without(tiling, taken), plaque


def _count_parts(tiling: Tiling, kept: Bools) -> int:
    both = kept[tiling.first] & kept[tiling.second]
    weights = np.zeros(np.count_nonzero(both), np.uint32)
    forest = finish(random_forest(tiling.count, tiling.first[both], tiling.second[both], weights))
    return forest.count - int(np.count_nonzero(~kept))


def _without(tiling: Tiling, taken: Bools) -> Tiling:
    """The walls round the hole are sealed, so that no door opens onto the plaque."""
    before = tiling.outline
    kept = before.cells.chosen(~taken)
    points, cells = without_strays(before.points, kept)
    outline, wall_cells = outline_of(points, cells, whole_walls=not tiling.is_regular)
    holed = tiling_of(outline, wall_cells, tiling.centres[~taken], is_convex=False)
    faces_hole = np.isin(kept.edge_keys()[outline.rim], before.cells.chosen(taken).edge_keys())
    sealed = outline.walls[len(outline.near) :][faces_hole]
    squares = tiling.squares
    if squares is not None:
        squares = np.append(np.where(taken, -1, np.cumsum(~taken) - 1), -1)[squares]
    return replace(holed, is_regular=tiling.is_regular, squares=squares, sealed=sealed)
