"""Mazes, carved or read from text, solved, and built as one solid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..errors import ShapewrightError
from ..settings import Settings, setting
from ..specs import SEED, Choice, File, Flag, Integer, Option, length
from ..steps import Steps

if TYPE_CHECKING:
    from ..mesh import Facts, Mesh

MOST_CELLS = 1_000_000
CELLS_A_SIDE = Integer(12, 1, 10_000, slider=(1, 100))
SOLVERS = (
    Option(0, "bfs", "Breadth First", "Spreads out evenly, and finds a shortest route"),
    Option(1, "dfs", "Depth First", "Follows each passage to its end, and takes the first route"),
)


def _carved(maze: Any) -> bool:
    return not maze.source


class Maze(Settings):
    """A maze with an entrance, an exit and its solution, as one watertight solid"""

    label = "Maze"
    icon = "MOD_BUILD"
    presets = {
        "puzzle": {},
        "level": {"cell_size": 3, "wall_height": 3, "wall_thickness": 0.4, "show_solution": False},
        "print": {
            "columns": 15,
            "rows": 15,
            "cell_size": 0.008,
            "wall_height": 0.006,
            "wall_thickness": 0.0016,
            "floor_thickness": 0.002,
        },
    }

    columns: int = setting(CELLS_A_SIDE, "Cells from west to east", when=_carved)
    rows: int = setting(CELLS_A_SIDE, "Cells from south to north", when=_carved)
    seed: int = setting(SEED, "Each seed gives another maze", when=_carved)
    source: str = setting(File(), "A text maze to read, in place of carving one")
    cell_size: float = setting(
        length(1, slider=10), "From the middle of one wall to the next", section="Size"
    )
    wall_height: float = setting(length(0.6, slider=10), "Height above the floor", section="Size")
    wall_thickness: float | None = setting(
        length(0.2, slider=2), "Thickness of the walls", section="Size", unset="a fifth of a cell"
    )
    floor_thickness: float = setting(
        length(0.15, slider=2), "Thickness of the floor", section="Size"
    )
    solver: str = setting(Choice("bfs", SOLVERS), "How the route is found", section="Solution")
    show_solution: bool = setting(
        Flag(True), "Colour the route on the floor", section="Solution", look=True
    )

    def validate(self) -> None:
        if self.columns * self.rows > MOST_CELLS:
            raise ShapewrightError(
                f"columns × rows is {self.columns * self.rows:,}; the limit is {MOST_CELLS:,}."
            )
        if self.wall_thickness is not None and self.wall_thickness >= self.cell_size:
            raise ShapewrightError("wall_thickness must be less than cell_size.")

    def build(self) -> Steps[Mesh]:
        from .build import build

        return build(self)

    @classmethod
    def summary(cls, facts: Facts) -> list[str]:
        steps = facts["solution_steps"]
        return ["No route to a goal" if steps is None else f"Solved in {steps:,} steps"]
