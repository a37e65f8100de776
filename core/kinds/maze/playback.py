"""The Solve tool's state: a search that plays, pauses, steps and starts again from new ends."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.mesh import Mesh
from ...geometry.vectors import dot
from ...steps import Steps
from . import ends
from .animation import tint_faces
from .build import sizes_of
from .plan import NO_DOORS, Plan, plan_of
from .search import Route, Search, Trace
from .settings import SOLVERS, MazeSettings
from .solution_mesh import solution_mesh
from .timeline import DRAWING, NEVER

SLOWEST_START = 12  # steps a second
DEFAULT_SECONDS = 6  # to visit every cell
SPEEDS = (0.5, 1e7)


@dataclass(frozen=True, eq=False)
class SearchResult:
    trace: Trace
    visits: Ints  # the steps at which a cell is visited, in order
    route: Route | None
    solution: Mesh


class Playback:
    """After a change of solver or ends, `outcome` is None until `prepare` has run again."""

    def __init__(self, maze: MazeSettings) -> None:
        self.maze = maze
        self.plan: Plan | None = None
        self.outcome: SearchResult | None = None
        self.clock, self.speed, self.is_paused = 0.0, 0.0, False

    def prepare(self) -> Steps[None]:
        if self.plan is None:
            self.plan = yield from plan_of(self.maze)
            self.speed = max(self.plan.tiling.count / DEFAULT_SECONDS, SLOWEST_START)
        # The solid keeps its old doors until the tool ends, so the solution uses none.
        plan = replace(self.plan, start=self.maze.start, goal=self.maze.goal, given_doors=NO_DOORS)
        search = Search(plan.tiling, self.plan.passages)
        routes = yield from search.solve(plan.journeys, self.maze.solver)
        solution = solution_mesh(self.maze, plan, routes, sizes_of(self.maze, plan))
        trace = search.trace()
        visits = np.sort(trace.visited[trace.visited < NEVER])
        self.outcome, self.clock = SearchResult(trace, visits, routes[0], solution), 0.0

    def press(self, action: str) -> None:
        match action:
            case "pause":
                self.is_paused = not self.is_paused
            case "step" | "back":
                self.is_paused = True
                self._go_to(math.floor(self.clock) + (1 if action == "step" else -1))
            case "faster" | "slower":
                speed = self.speed * (2 if action == "faster" else 0.5)
                self.speed = min(max(speed, SPEEDS[0]), SPEEDS[1])
            case "restart":
                self.clock = 0.0
            case "solver":
                names = [option.name for option in SOLVERS]
                self._change(solver=names[(names.index(self.maze.solver) + 1) % len(names)])

    def click(self, end: str, origin: Floats, direction: Floats) -> None:
        """Move the "start" or the "goal" to the cell on a line of sight, in the object's space."""
        if self.plan and (cell := self._cell_on(self.plan, origin, direction)) is not None:
            self._change(**{end: ends.fractions_of(self.plan.tiling, cell)})

    def tick(self, seconds: float) -> None:
        if not self.is_paused:
            self._go_to(self.clock + self.speed * seconds)

    def _go_to(self, clock: float) -> None:
        if self.outcome:
            self.clock = min(max(clock, 0), self.outcome.trace.steps * (1 + DRAWING))

    def _change(self, **changes: object) -> None:
        self.maze, self.outcome = self.maze.replace(**changes), None

    @property
    def visited(self) -> int:
        visits = self.outcome.visits if self.outcome else ()
        return int(np.searchsorted(visits, np.int32(self.clock), side="right"))

    def step_of_drawing(self, fractions: Floats) -> Floats:
        """When the solution reaches these fractions of its length. The balls always show."""
        assert self.outcome
        return np.where(
            fractions > 0, self.outcome.trace.steps * (1 + 0.999 * DRAWING * fractions), 0
        )

    def status(self) -> list[str]:
        solver = next(each.label for each in SOLVERS if each.name == self.maze.solver)
        if self.plan is None or self.outcome is None:
            return [solver, "Searching…"]
        state = (
            "Paused" if self.is_paused else f"{self.speed:,.{int(self.speed < 10)}f} steps a second"
        )
        if self.clock >= self.outcome.trace.steps:
            route = self.outcome.route
            state = f"Solved in {len(route.walls):,} steps" if route else "No route to a goal"
        return [solver, f"Visited {self.visited:,} of {self.plan.tiling.count:,} cells", state]

    def floor(self, plan: Plan) -> tuple[Floats, Ints]:
        """(triangles, 3, 3) positions just over the floor, and the cell of each."""
        points, faces = tint_faces(self.maze, plan, sizes_of(self.maze, plan))
        triangles, cells = faces.fans()
        return points[triangles], cells

    def _cell_on(self, plan: Plan, origin: Floats, direction: Floats) -> int | None:
        triangles, cells = self.floor(plan)
        spokes = triangles - origin
        # The line passes through a triangle if it passes all three sides on the same hand.
        turns = dot(np.cross(spokes, np.roll(spokes, -1, axis=1)), direction)
        hits = np.flatnonzero((turns <= 0).all(axis=1) | (turns >= 0).all(axis=1))
        if not len(hits):
            return None
        if plan.tiling.is_curved:
            return int(cells[hits[dot(spokes[hits].mean(axis=1), direction).argmin()]])
        # A polar cell is concave, so its fan spills onto the next, where it also lies backwards.
        windings = np.sign(turns[hits].sum(axis=1) * direction[2])
        return int(np.bincount(cells[hits], windings).argmax())
