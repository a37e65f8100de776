"""The Solve tool's state: a search, or a race of two, that plays, pauses, steps and restarts."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.mesh import Mesh
from ...geometry.vectors import dot
from ...steps import Steps
from . import ends
from .animation import tint_faces
from .build import build, sizes_of
from .frontier import CONTAINERS, Frontier
from .plan import NO_DOORS, Plan, plan_of
from .search import Route, Search, Trace
from .settings import SOLVERS, MazeSettings
from .solution_mesh import solution_mesh
from .timeline import DRAWING, NEVER

SLOWEST_START = 12  # steps a second
DEFAULT_SECONDS = 6  # to visit every cell
SPEEDS = (0.5, 1e7)
MAX_RACED = 40_000  # cells
LISTED = 6  # cells of a queue or stack
LABELS = {option.name: option.label for option in SOLVERS}


@dataclass(frozen=True, eq=False)
class SearchResult:
    solver: str
    trace: Trace
    frontier: Frontier
    visits: Ints  # the steps at which a cell is visited, in order
    route: Route | None
    solution: Mesh

    def step_of_drawing(self, fractions: Floats) -> Floats:
        """When the solution reaches these fractions of its length. The balls always show."""
        return np.where(fractions > 0, self.trace.steps * (1 + 0.999 * DRAWING * fractions), 0)


def _after(solver: str) -> str:
    names = list(LABELS)
    return names[(names.index(solver) + 1) % len(names)]


class Playback:
    """After a change of solvers or ends, `results` is empty until `prepare` has run again."""

    def __init__(self, maze: MazeSettings, is_race: bool = False) -> None:
        self.maze, self.is_race = maze, is_race
        self.built = maze.replace(animate=False)
        self.rival = _after(maze.solver)
        self.plan: Plan | None = None
        self.solid: Mesh | None = None  # for a race, which draws the maze twice
        self.results: list[SearchResult] = []
        self.clock, self.speed, self.is_paused = 0.0, 0.0, False

    def prepare(self) -> Steps[None]:
        if self.plan is None:
            self.plan = yield from plan_of(self.maze)
            self.speed = max(self.plan.tiling.count / DEFAULT_SECONDS, SLOWEST_START)
        self.is_race &= self.can_race
        if self.is_race and self.solid is None:
            self.solid = yield from build(self.built)
        # The solid keeps its old doors until the tool ends, so the solution uses none.
        plan = replace(self.plan, start=self.maze.start, goal=self.maze.goal, given_doors=NO_DOORS)
        results = []
        for solver in (self.maze.solver, self.rival)[: 1 + self.is_race]:
            search = Search(plan.tiling, self.plan.passages)
            routes = yield from search.solve(plan.journeys, solver)
            solution = solution_mesh(self.maze, plan, routes, sizes_of(self.maze, plan))
            trace = search.trace()
            frontier = Frontier(search, trace, solver, plan.journeys)
            visits = np.sort(trace.visited[trace.visited < NEVER])
            results.append(SearchResult(solver, trace, frontier, visits, routes[0], solution))
        self.results, self.clock = results, 0.0

    @property
    def can_race(self) -> bool:
        return self.plan is None or self.plan.tiling.count <= MAX_RACED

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
                self._change(solver=_after(self.maze.solver))
            case "rival":
                self.rival = _after(self.rival) if self.is_race else self.rival
                self.is_race, self.results = True, []
            case "race":
                self.is_race, self.results = not self.is_race, []

    def click(self, end: str, origin: Floats, direction: Floats) -> None:
        """Move the "start" or the "goal" to the cell on a line of sight, in the object's space."""
        if self.plan and (cell := self._cell_on(self.plan, origin, direction)) is not None:
            self._change(**{end: ends.fractions_of(self.plan.tiling, cell)})

    def tick(self, seconds: float) -> None:
        if not self.is_paused:
            self._go_to(self.clock + self.speed * seconds)

    def _go_to(self, clock: float) -> None:
        if self.results:
            steps = max(each.trace.steps for each in self.results)
            self.clock = min(max(clock, 0), steps * (1 + DRAWING))

    def _change(self, **changes: object) -> None:
        self.maze, self.results = self.maze.replace(**changes), []

    def visited(self, result: SearchResult) -> int:
        return int(np.searchsorted(result.visits, np.int32(self.clock), side="right"))

    def waiting(self, result: SearchResult) -> Ints:
        return result.frontier.at(int(self.clock))

    def status(self, result: SearchResult) -> list[str]:
        assert self.plan
        steps, waiting = result.trace.steps, self.waiting(result)
        listed = " ".join(map(str, waiting[:LISTED].tolist())) + " …" * (len(waiting) > LISTED)
        speed = f"{self.speed:,.{int(self.speed < 10)}f} steps a second"
        state, title = "Paused" if self.is_paused else speed, LABELS[result.solver]
        if self.clock >= steps:
            route = result.route
            state = (
                f"Found a route of {len(route.walls):,} moves" if route else "No route to a goal"
            )
            is_first = any(route and steps < each.trace.steps for each in self.results)
            title += " finishes first" * is_first
        return [
            title,
            f"Search step {min(int(self.clock), steps):,}",
            f"Visited {self.visited(result):,} of {self.plan.tiling.count:,} cells",
            f"{CONTAINERS[result.solver]} of {len(waiting):,}:  {listed}",
            state,
        ]

    def middles(self, cells: Ints) -> Floats:
        """Of these cells of a flat maze, on the floor."""
        assert self.plan
        sizes = sizes_of(self.maze, self.plan)
        return (
            self.plan.tiling.centres[cells] + np.array([0, 0, sizes.floor_thickness])
        ) * sizes.cell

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
