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
    Spec,
    Text,
    Vector,
    fraction,
    length,
)
from .conditions import (
    can_letter,
    can_weave,
    has_cell_size,
    has_doors,
    has_free_ends,
    has_grid,
    has_label,
    has_lettering,
    has_mask,
    has_picture,
    has_surface,
    is_carved,
    is_cylinder,
    is_flat,
    or_given,
)
from .presets import PRESETS
from .surface import Surface, SurfaceSpec

MAX_CELLS = 1_000_000
MAX_RINGS = 550  # which hold nearly as many cells
CELLS_A_SIDE = Integer(12, 1, 10_000, slider=(1, 100))
PLACE = Vector((0, 0, 0), "east, north, up", fraction(0))
GRIDS = (
    Option(0, "square", "Square", "Four ways out of each cell"),
    Option(1, "hex", "Hexagonal", "Six ways out of each cell"),
    Option(2, "triangle", "Triangular", "Three ways out of each cell"),
    Option(3, "polar", "Polar", "Rings round a middle cell"),
    Option(4, "cylinder", "Cylinder", "Square cells that wrap round a tube"),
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
LABEL_STYLES = (
    Option(0, "raised", "Raised", "The letters stand on the plaque, level with the walls"),
    Option(1, "sunk", "Sunk", "The letters are cut into the plaque"),
)
PAPERS = (
    Option(0, "a4", "A4", "210 by 297 mm"),
    Option(1, "letter", "Letter", "8.5 by 11 inches"),
)


def _small(default: float, slider: float) -> Number:
    return Number(default, 0, FARTHEST, "m", (0, slider))


def _paper(spec: Spec, help: str, **more: Any) -> Any:
    more.setdefault("when", lambda maze: not has_surface(maze))
    return setting(spec, help, section="Paper and Laser", look=True, **more)


def _timing(spec: Number, help: str, **more: Any) -> Any:
    return setting(spec, help, section="Animation", look=True, when=lambda m: m.animate, **more)


def _seconds(default: float, low: float = 0) -> Number:
    return Number(default, low, 36_000, "s", (low, max(default * 6, 1)))


class MazeFacts(TypedDict):
    cells: int
    parts: int
    dead_ends: int
    solution_steps: int | None
    false_turns: int
    difficulty: NotRequired[float]
    cell_size: float
    largest_ball: float  # with its clearance to spare
    wall_height: float
    wall_thickness: float
    floor_thickness: float
    start: list[float]
    goal: NotRequired[list[float]]
    plate: NotRequired[float]
    label_size: NotRequired[float]
    bridges: NotRequired[int]
    trap_count: NotRequired[int]
    rows: NotRequired[int]
    columns: NotRequired[int]
    build_steps: NotRequired[int]
    search_steps: NotRequired[int]


class MazeSettings(Settings[MazeFacts]):
    kind = "maze"
    kind_label = "Maze"
    icon = "MOD_BUILD"
    presets = PRESETS

    grid: str = setting(Choice("square", GRIDS), "The shape of the cells", when=has_grid)
    columns: int = setting(
        CELLS_A_SIDE,
        "Cells from west to east. With a ball and a plate, the plate's width against its depth",
        when=lambda maze: has_grid(maze) and maze.grid != "polar" and not has_lettering(maze),
    )
    rows: int = setting(
        CELLS_A_SIDE,
        "Cells from south to north, or the rings of a polar grid",
        when=lambda maze: has_grid(maze) and (maze.grid == "polar" or not has_picture(maze)),
    )
    algorithm: str = setting(Choice("kruskal", ALGORITHMS), "How it is carved", when=is_carved)
    seed: int = setting(SEED, "Each seed gives another maze", when=is_carved)
    braid: float = setting(
        fraction(0), "The fraction of dead ends opened into loops", when=is_carved
    )
    weave: float = setting(
        fraction(0),
        "Passages that cross on bridges, as a fraction of the most that fit",
        when=or_given("weave", can_weave),
    )
    difficulty: float | None = setting(
        fraction(0.5),
        "From a route as short as the grid allows, to a long one with many long false turns",
        unset="as the algorithm leaves it",
        when=or_given("difficulty", is_carved),
    )
    sleeve: bool = setting(
        Flag(False),
        "Make a puzzle box: close the bottom, and add a lid whose pin runs in the maze",
        label="Puzzle Box",
        when=or_given("sleeve", is_cylinder),
    )
    source: str = setting(
        File(),
        "A picture or an SVG whose dark part the maze fills, or a .txt maze to read as it is",
        label="Shape File",
        when=lambda maze: not has_surface(maze),
    )
    invert_mask: bool = setting(
        Flag(False), "Fill the rest of the picture instead", when=has_picture
    )
    lettering: str = setting(
        Text(max_length=60),
        "Words whose letters the maze fills. A small letter is `rows` cells high",
        when=or_given("lettering", can_letter),
    )
    font: str = setting(
        File(),
        "A font file for the lettering and the label, in place of Blender's own",
        label="Font File",
        when=lambda maze: has_label(maze) or has_lettering(maze),
    )
    surface: Surface = setting(
        SurfaceSpec(), "A mesh whose faces are the cells", scene_input="mesh"
    )

    cell_size: float = setting(
        length(1, slider=10),
        "Across the circle that fits between the middles of a cell's walls",
        section="Size",
        when=has_cell_size,
    )
    ball: float | None = setting(
        length(0.006, slider=0.05),
        "The diameter of a ball that must roll everywhere. It sets the size of the cells",
        section="Size",
        unset="no ball",
    )
    plate: float | None = setting(
        length(0.12, slider=0.5),
        "The longest side. With a ball it holds as many cells as fit, and columns and rows give "
        "only its proportions",
        section="Size",
        unset="what the cells come to",
        when=or_given("plate", is_flat),
    )
    clearance: float = setting(
        _small(0.0004, 0.002),
        "How much wider than the ball each opening is, or the gap round a sleeve and its pin",
        section="Size",
    )
    wall_height: float | None = setting(
        length(0.6, slider=10),
        "Height above the floor",
        section="Size",
        unset="0.6 of a cell, or enough for the ball under a lid",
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

    cups: bool = setting(
        Flag(False),
        "A hollow for the ball at the start and at the goal, in place of doors",
        section="Marble",
        when=or_given("cups", is_flat),
    )
    traps: int = setting(
        Integer(0, 0, 1000, slider=(0, 20)),
        "Holes for the ball to fall through, in up to so many dead ends",
        section="Marble",
        when=or_given("traps", is_flat),
    )
    lid: float = setting(
        _small(0, 0.005),
        "The thickness of a clear sheet, for which the outer wall gets a lip. Zero for none",
        label="Lid Thickness",
        section="Marble",
        when=or_given("lid", is_flat),
    )

    label: str = setting(
        Text(),
        "Text on a plaque in the middle, which the maze flows round",
        section="Label",
        when=or_given("label", lambda maze: is_flat(maze) and is_carved(maze)),
    )
    label_style: str = setting(
        Choice("raised", LABEL_STYLES), "How the letters are made", section="Label", when=has_label
    )
    label_size: float | None = setting(
        length(0.01, slider=2),
        "From the foot of the lowest letter to the top of the tallest",
        section="Label",
        unset="to suit the maze",
        when=has_label,
    )

    ends: str = setting(
        Choice("auto", ENDS),
        "Where the start and goal lie",
        section="Solution",
        when=has_free_ends,
    )
    start: tuple[float, ...] | None = setting(
        PLACE,
        "Start at the cell nearest this place, from 0 to 1 along each side of the maze",
        section="Solution",
        unset="as `ends` has it",
        when=has_free_ends,
    )
    goal: tuple[float, ...] | None = setting(
        PLACE,
        "End at the cell nearest this place, from 0 to 1 along each side of the maze",
        section="Solution",
        unset="as `ends` has it",
        when=has_free_ends,
    )
    doors: bool = setting(
        Flag(True), "Open the outer wall at the start and goal", section="Solution", when=has_doors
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

    title: str = _paper(Text(), "The heading in a PDF. In a book, each maze's number follows it")
    paper: str = _paper(Choice("a4", PAPERS), "The size of a PDF's pages")
    per_page: int = _paper(Integer(1, 1, 12), "Mazes on each page of a book")
    solution_pages: bool = _paper(Flag(True), "End a PDF with the solutions")
    kerf: float = _paper(
        _small(0.00015, 0.001), "The width of the laser's cut, for a .cut.svg", when=is_flat
    )

    def validate(self) -> None:
        if self.surface and self.source:
            raise ShapewrightError("A maze takes a source or a surface, not both.")
        if is_cylinder(self) and (self.source or self.columns < 4 or self.rows < 2):
            raise ShapewrightError("A cylinder needs at least 4 columns and 2 rows, and no mask.")
        if has_grid(self) and self.grid == "polar":
            if self.rows > MAX_RINGS:
                raise ShapewrightError(
                    f"rows is {self.rows:,}; the limit on a polar grid is {MAX_RINGS} rings."
                )
        elif has_grid(self) and not has_mask(self):
            require_few_enough(self.columns, self.rows)
        if has_cell_size(self) and (self.wall_thickness or 0) >= self.cell_size:
            raise ShapewrightError("wall_thickness must be less than cell_size.")

    @classmethod
    def summary(cls, facts: MazeFacts) -> list[str]:
        steps, parts = facts["solution_steps"], facts["parts"]
        measure = "difficulty" in facts and (
            f"Difficulty {facts['difficulty']:.2f}, with {facts['false_turns']:,} false turns"
        )
        ball = facts.get("largest_ball", 0)  # older files have none
        return [
            f"{facts['cells']:,} cells, {facts['dead_ends']:,} dead ends",
            *([f"A maze in each of {parts:,} parts"] if parts > 1 else []),
            *([f"Bridges: {facts['bridges']:,}"] if "bridges" in facts else []),
            "No route to a goal" if steps is None else f"Solved in {steps:,} steps",
            *([measure] if measure else []),
            *([f"Largest ball: {ball * 1000:.3g} mm"] if 0 < ball < 0.1 else []),
        ]


def require_few_enough(columns: int, rows: int) -> None:
    if columns * rows > MAX_CELLS:
        raise ShapewrightError(f"columns × rows is {columns * rows:,}; the limit is {MAX_CELLS:,}.")
