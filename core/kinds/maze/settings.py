"""Mazes on any cells, carved or read from text, solved, and built as one solid."""

from __future__ import annotations

from typing import Any, NotRequired, TypedDict

from ...errors import ShapewrightError
from ...settings.base import Settings, setting
from ...settings.specs import (
    FARTHEST,
    SEED,
    Choice,
    File,
    Flag,
    Integer,
    Number,
    Option,
    Vector,
    as_text,
    fraction,
    length,
)
from .surface import EMPTY, Surface, SurfaceSpec, globe

MAX_CELLS = 1_000_000
MAX_RINGS = 550  # which hold nearly as many cells
PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".tga", ".exr")
CELLS_A_SIDE = Integer(12, 1, 10_000, slider=(1, 100))
PLACE = Vector((0, 0, 0), "east, north, up", fraction(0))
GRIDS = (
    Option(0, "square", "Square", "Four ways out of each cell"),
    Option(1, "hex", "Hexagonal", "Six ways out of each cell"),
    Option(2, "triangle", "Triangular", "Three ways out of each cell"),
    Option(3, "polar", "Polar", "Rings round a middle cell"),
)
ALGORITHMS = (
    Option(0, "kruskal", "Kruskal", "Breaks random walls. Many short dead ends"),
    Option(1, "backtracker", "Backtracker", "Digs on until it is stuck. Long, winding passages"),
    Option(2, "wilson", "Wilson", "Joins up random walks. Every maze is as likely as any other"),
)
ENDS = (
    Option(0, "auto", "Automatic", "As a text has them; the centre of a polar grid; else sides"),
    Option(1, "sides", "Opposite Sides", "In at one side and out at the other"),
    Option(2, "centre", "Centre", "From the side to the middle"),
    Option(3, "farthest", "Farthest Cells", "The two cells with the longest route between them"),
)
SOLVERS = (
    Option(0, "bfs", "Breadth First", "Spreads out evenly, and finds a shortest route"),
    Option(1, "dfs", "Depth First", "Follows each passage to its end, and takes the first route"),
    Option(2, "astar", "A*", "Leans towards the goal, and finds a shortest route"),
)


# These take settings, or the properties that store them.


def has_surface(maze: Any) -> bool:
    return as_text(maze.surface) != EMPTY


def has_mask(maze: Any) -> bool:
    return maze.source.lower().endswith(PICTURES)


def is_carved(maze: Any) -> bool:
    return not maze.source or has_mask(maze)


def _has_grid(maze: Any) -> bool:
    return is_carved(maze) and not has_surface(maze)


def _timing(spec: Number, help: str, **more: Any) -> Any:
    return setting(spec, help, section="Animation", look=True, when=lambda m: m.animate, **more)


def _seconds(default: float, low: float = 0) -> Number:
    return Number(default, low, 36_000, "s", (low, max(default * 6, 1)))


class MazeFacts(TypedDict):
    cells: int
    parts: int
    dead_ends: int
    solution_steps: int | None
    wall_height: float
    wall_thickness: float
    floor_thickness: float
    start: list[float]
    goal: NotRequired[list[float]]
    rows: NotRequired[int]
    columns: NotRequired[int]
    build_steps: NotRequired[int]
    search_steps: NotRequired[int]


class MazeSettings(Settings[MazeFacts]):
    kind = "maze"
    kind_label = "Maze"
    icon = "MOD_BUILD"
    presets = {
        "puzzle": {},
        "honeycomb": {"grid": "hex", "rows": 14, "algorithm": "backtracker"},
        "labyrinth": {"grid": "polar", "rows": 7, "algorithm": "backtracker"},
        "triangles": {"grid": "triangle", "columns": 19, "rows": 10},
        "globe": {"surface": globe(7, 2)},
        "level": {
            "cell_size": 3,
            "wall_height": 3,
            "wall_thickness": 0.4,
            "braid": 0.4,
            "show_solution": False,
        },
        "print": {
            "columns": 15,
            "rows": 15,
            "cell_size": 0.008,
            "wall_height": 0.006,
            "wall_thickness": 0.0016,
            "floor_thickness": 0.002,
        },
    }

    grid: str = setting(Choice("square", GRIDS), "The shape of the cells", when=_has_grid)
    columns: int = setting(
        CELLS_A_SIDE,
        "Cells from west to east",
        when=lambda maze: _has_grid(maze) and maze.grid != "polar",
    )
    rows: int = setting(
        CELLS_A_SIDE,
        "Cells from south to north, or the rings of a polar grid",
        when=lambda maze: _has_grid(maze) and (maze.grid == "polar" or not has_mask(maze)),
    )
    algorithm: str = setting(Choice("kruskal", ALGORITHMS), "How it is carved", when=is_carved)
    seed: int = setting(SEED, "Each seed gives another maze", when=is_carved)
    braid: float = setting(
        fraction(0), "The fraction of dead ends opened into loops", when=is_carved
    )
    source: str = setting(
        File(),
        "A picture whose dark part the maze fills, or a text maze to read in place of carving one",
        label="Mask or Text",
        when=lambda maze: not has_surface(maze),
    )
    invert_mask: bool = setting(Flag(False), "Fill the rest of the picture instead", when=has_mask)
    surface: Surface = setting(
        SurfaceSpec(), "A mesh whose faces are the cells", scene_input="mesh"
    )

    cell_size: float = setting(
        length(1, slider=10),
        "Across the circle that fits between the middles of a cell's walls",
        section="Size",
        when=lambda maze: not has_surface(maze),
    )
    wall_height: float | None = setting(
        length(0.6, slider=10), "Height above the floor", section="Size", unset="0.6 of a cell"
    )
    wall_thickness: float | None = setting(
        length(0.2, slider=2), "Thickness of the walls", section="Size", unset="a fifth of a cell"
    )
    floor_thickness: float | None = setting(
        Number(0.15, 0, FARTHEST, "m", (0, 2)),
        "Thickness of the floor. Zero leaves the walls with no floor",
        section="Size",
        unset="0.15 of a cell",
    )

    ends: str = setting(Choice("auto", ENDS), "Where the start and goal lie", section="Solution")
    start: tuple[float, ...] | None = setting(
        PLACE,
        "Start at the cell nearest this place, from 0 to 1 along each side of the maze",
        section="Solution",
        unset="as `ends` has it",
    )
    goal: tuple[float, ...] | None = setting(
        PLACE,
        "End at the cell nearest this place, from 0 to 1 along each side of the maze",
        section="Solution",
        unset="as `ends` has it",
    )
    doors: bool = setting(
        Flag(True), "Open the outer wall at the start and goal", section="Solution", when=is_carved
    )
    solver: str = setting(Choice("bfs", SOLVERS), "How the route is found", section="Solution")
    show_solution: bool = setting(
        Flag(True), "Show the object that traces the route", section="Solution", look=True
    )

    animate: bool = setting(
        Flag(False), "Build and solve the maze along the timeline", section="Animation"
    )
    delay: float = _timing(_seconds(0.5), "Seconds before the animation begins")
    build_time: float = _timing(_seconds(5), "Seconds for all of the building. Zero skips it")
    build_step: float | None = _timing(
        _seconds(0.04, 1e-6), "Seconds for each wall that falls", unset="build_time, divided evenly"
    )
    solve_time: float = _timing(_seconds(4), "Seconds for all of the solving. Zero skips it")
    solve_step: float | None = _timing(
        _seconds(0.04, 1e-6),
        "Seconds for each step of the solver",
        unset="solve_time, divided evenly",
    )

    def validate(self) -> None:
        if self.surface and self.source:
            raise ShapewrightError("A maze takes a source or a surface, not both.")
        if _has_grid(self) and self.grid == "polar":
            if self.rows > MAX_RINGS:
                raise ShapewrightError(
                    f"rows is {self.rows:,}; the limit on a polar grid is {MAX_RINGS} rings."
                )
        elif _has_grid(self) and not has_mask(self):
            require_few_enough(self.columns, self.rows)
        if not self.surface and (self.wall_thickness or 0) >= self.cell_size:
            raise ShapewrightError("wall_thickness must be less than cell_size.")

    @classmethod
    def summary(cls, facts: MazeFacts) -> list[str]:
        steps, parts = facts["solution_steps"], facts["parts"]
        return [
            f"{facts['cells']:,} cells, {facts['dead_ends']:,} dead ends",
            *([f"A maze in each of {parts:,} parts"] if parts > 1 else []),
            "No route to a goal" if steps is None else f"Solved in {steps:,} steps",
        ]


def require_few_enough(columns: int, rows: int) -> None:
    if columns * rows > MAX_CELLS:
        raise ShapewrightError(f"columns × rows is {columns * rows:,}; the limit is {MAX_CELLS:,}.")
