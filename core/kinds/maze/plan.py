"""A maze before it has any height: its cells, which walls stand, and the journeys through it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ...arrays import Bools, Ints, gathered
from ...errors import ShapewrightError
from ...graph.spanning_forest import Forest, random_forest
from ...steps import Steps, finish, stage
from . import carving, ends, mask
from .carving import SpanningTree
from .conditions import (
    fills_plate,
    has_doors,
    has_grid,
    has_label,
    has_lettering,
    has_mask,
    has_sleeve,
    has_weave,
    is_carved,
    is_cylinder,
)
from .conflicts import require_few_enough_for_features, require_possible
from .cylinder import cylinder_tiling
from .difficulty import steered
from .lattices import LATTICES, LatticePatch, lattice_tiling
from .plaque import Plaque, with_plaque
from .polar import polar_tiling, ring_counts
from .search import Journey, Passages, Route, Search
from .settings import MazeSettings, require_few_enough
from .silhouettes import SMALL_LETTER
from .sizing import GridSize, fitted, in_cells
from .surface_tiling import surface_tiling
from .text import read_maze
from .tiling import Tiling
from .weave import woven

MAX_PARTS = 2000
NO_DOORS = np.empty(0, int)


@dataclass(frozen=True, eq=False)
class Plan:
    """`part` is each cell's part. `default_journeys` has one for each, before ends are chosen."""

    tiling: Tiling
    size: GridSize
    carving: SpanningTree
    part: Ints
    default_journeys: list[Journey]
    start: Sequence[float] | None
    goal: Sequence[float] | None
    given_doors: Ints | None  # or else they follow the ends
    plaque: Plaque | None = None

    @property
    def cell_size(self) -> float:
        return self.size.cell

    @cached_property
    def journeys(self) -> list[Journey]:
        """The main one comes first: in the part with the chosen start or goal, or the largest."""
        start, goal = (
            None if place is None else ends.cell_at(self.tiling, place)
            for place in (self.start, self.goal)
        )
        chosen = goal if start is None else start
        if chosen is None:
            return self.default_journeys
        others = list(self.default_journeys)
        main = others.pop(int(self.part[chosen]))
        goals = main.goals if goal is None else (goal,)
        return [Journey(main.start if start is None else start, goals), *others]

    @cached_property
    def doors(self) -> Ints:
        """The outer walls that are open."""
        given = self.given_doors
        return ends.doors(self.tiling, self.journeys) if given is None else given

    @cached_property
    def standing(self) -> Bools:
        standing = np.pad(~self.carving.broken, (0, len(self.tiling.rim)), constant_values=True)
        standing[self.doors] = False
        return standing

    @cached_property
    def passages(self) -> Passages:
        return Passages.through(self.tiling, np.flatnonzero(self.carving.broken))

    def behind(self, doors: Ints) -> Ints:
        """The cells that these doors lead into."""
        return self.tiling.rim.take(doors - len(self.tiling.first))

    def dead_ends(self) -> int:
        """Cells with one way out."""
        exits = carving.openings(self.tiling, self.carving.broken)
        np.add.at(exits, self.behind(self.doors), 1)
        return int(np.count_nonzero(exits == 1))

    def false_turns(self, route: Route) -> int:
        """The side passages that lead off a route."""
        is_on_route = np.zeros(self.tiling.count, bool)
        is_on_route[route.cells] = True
        leaves = gathered(is_on_route, self.tiling.first) ^ gathered(
            is_on_route, self.tiling.second
        )
        return int(np.count_nonzero(leaves & self.carving.broken))

    def routes(self, solver: str) -> Steps[list[Route | None]]:
        """What the solver finds. In a perfect maze every solver finds the one route there is."""
        if (forest := self.carving.forest) is None:
            return (yield from Search(self.tiling, self.passages).solve(self.journeys, solver))
        pairs = np.array([(start, goal) for start, (goal,) in self.journeys])
        trees = forest.regions(pairs)
        walls = forest.paths(pairs[trees[:, 0] == trees[:, 1]].ravel())
        search = Search(self.tiling, Passages.through(self.tiling, walls))
        return (yield from search.solve(self.journeys, "dfs"))


def plan_of(maze: MazeSettings, is_solid: bool = False) -> Steps[Plan]:
    require_possible(maze)
    if not is_carved(maze):
        plan = yield from _read(maze)
        require_few_enough_for_features(maze, plan.tiling.count, is_solid)
        return plan
    if has_grid(maze) and not (has_mask(maze) or fills_plate(maze)):
        cells = (
            1 + sum(ring_counts(maze.rows)) if maze.grid == "polar" else maze.columns * maze.rows
        )
        require_few_enough_for_features(maze, cells, is_solid)
    (tiling, size), plaque = _tiling(maze), None
    require_few_enough_for_features(maze, tiling.count, is_solid)
    if has_label(maze):
        tiling, plaque = with_plaque(maze, tiling, in_cells(maze, size.cell))
    if has_weave(maze):
        tiling = woven(tiling, maze.grid, maze.weave, maze.seed)
    yield 0.1
    carved, part = yield from stage(_carve(maze, tiling), 0.1, 0.7)
    if maze.difficulty is None:
        carved = yield from stage(_braided(maze, tiling, carved), 0.7, 0.7)
    journeys = yield from stage(_journeys(maze, tiling, carved, part), 0.7, 0.8)
    doors = None if has_doors(maze) and maze.doors else NO_DOORS
    plan = Plan(tiling, size, carved, part, journeys, maze.start, maze.goal, doors, plaque)
    if has_sleeve(maze):
        exits = ends.doors(tiling, journeys)[1:]
        plan = replace(plan, start=None, goal=None, given_doors=exits)
    if maze.difficulty is not None:
        start, (goal,) = plan.journeys[0]
        steering = steered(tiling, carved.broken, start, goal, maze.difficulty, maze.seed)
        carved = _in_random_order((yield from stage(steering, 0.8, 1)))
        plan = replace(plan, carving=(yield from stage(_braided(maze, tiling, carved), 1, 1)))
    return plan


def _read(maze: MazeSettings) -> Steps[Plan]:
    drawn, standing, marked = read_maze(maze.source)
    tiling, size = fitted(maze, lambda _: drawn)
    carved, gaps = _in_random_order(~standing[: len(tiling.first)]), np.flatnonzero(~standing)
    part, journeys = np.zeros(tiling.count, np.int32), [marked]
    if maze.ends != "auto":
        journeys = yield from _journeys(maze, tiling, carved, part, marked.start)
    doors = NO_DOORS if maze.cups else gaps[gaps >= len(tiling.first)]
    return Plan(tiling, size, carved, part, journeys, maze.start, maze.goal, doors)


def solved(maze: MazeSettings) -> tuple[Plan, list[Route | None]]:
    plan = finish(plan_of(maze))
    return plan, finish(plan.routes(maze.solver))


def _tiling(maze: MazeSettings) -> tuple[Tiling, GridSize]:
    if maze.surface:
        tiling, cell = surface_tiling(maze.surface)
        return tiling, GridSize(maze.columns, maze.rows, cell)
    if is_cylinder(maze):
        return fitted(maze, lambda size: cylinder_tiling(maze, in_cells(maze, size.cell)))
    picture = mask.mask_of(maze) if has_mask(maze) else None
    return fitted(maze, partial(_grid, maze, picture))


def _grid(maze: MazeSettings, picture: Bools | None, size: GridSize) -> Tiling:
    keep, (columns, rows, cell) = None, size
    if picture is not None:
        tallness = picture.shape[0] / picture.shape[1]
        if maze.grid == "polar":
            width = 2 * (rows + 1) / max(tallness, 1)
        else:
            lattice = LATTICES[maze.grid]
            if has_lettering(maze) and not (maze.ball and maze.plate):
                across, up = lattice.pitch()
                columns = max(round(rows * up * picture.shape[1] / SMALL_LETTER / across), 1)
            width = (LatticePatch(lattice, columns, 2, False).width() - 1) * lattice.spacing[0]
            rows = max(round(width * tallness / lattice.spacing[1]), 1)
            require_few_enough(columns, rows)
        keep = mask.covering(picture, width, width * tallness, maze.source)
    if maze.grid == "polar":
        if maze.plate:
            cell = maze.plate / (2 * rows + 2)
        return polar_tiling(rows, in_cells(maze, cell).wall_thickness, keep)
    return lattice_tiling(maze.grid, columns, rows, keep)


def _carve(maze: MazeSettings, tiling: Tiling) -> Steps[tuple[SpanningTree, Ints]]:
    """Also gives the part that each cell lies in."""
    part = np.zeros(tiling.count, np.int32)
    if maze.algorithm == "kruskal":
        carved = yield from carving.kruskal(tiling, maze.seed)
        assert carved.forest
        part = _parts(carved.forest) if carved.forest.count > 1 else part
    else:
        if has_mask(maze) or maze.surface:
            weights = carving.wall_weights(0, len(tiling.first))
            joined = random_forest(tiling.count, tiling.first, tiling.second, weights)
            part = _parts((yield from stage(joined, 0, 0)))
        starts = np.unique(part, return_index=True)[1].tolist()
        carve = carving.backtracker if maze.algorithm == "backtracker" else carving.wilson
        carved = yield from carve(tiling, maze.seed, starts)
    if tiling.crossings:
        carved = yield from stage(carving.with_open(tiling, tiling.gaps, carved.order()), 1, 1)
    return carved, part


def _braided(maze: MazeSettings, tiling: Tiling, carved: SpanningTree) -> Steps[SpanningTree]:
    if not maze.braid:
        return carved
    return (yield from carving.braided(tiling, carved, maze.braid, maze.seed))


def _parts(forest: Forest) -> Ints:
    """Each cell's part, numbered from the largest down."""
    if forest.count > MAX_PARTS:
        raise ShapewrightError(
            f"The cells fall into {forest.count:,} separate parts; the limit is {MAX_PARTS:,}. "
            "Use a picture with no dither or noise, or a mesh whose faces are joined."
        )
    tree = forest.trees()
    _, first_cells, sizes = np.unique(tree, return_index=True, return_counts=True)
    return np.argsort(np.lexsort((first_cells, -sizes))).astype(np.int32).take(tree)


def _journeys(
    maze: MazeSettings,
    tiling: Tiling,
    carved: SpanningTree,
    part: Ints,
    marked_start: int | None = None,
) -> Steps[list[Journey]]:
    if has_sleeve(maze) or (is_cylinder(maze) and maze.ends in ("auto", "sides")):
        south = 3 * maze.columns // 4
        return [Journey(south, ((maze.rows - 1) * maze.columns + maze.columns // 4,))]
    starts, goals = ends.sides(tiling, part, has_lettering(maze))
    is_disc = maze.grid == "polar" and not (maze.source or maze.surface or has_lettering(maze))
    if maze.ends == "centre" or (maze.ends == "auto" and is_disc):
        goals = ends.middles(tiling, part)
    elif maze.ends == "farthest":
        passages = Passages.through(tiling, np.flatnonzero(carved.broken))
        # A text may have cells walled off, so the search sets out from where its own route does.
        origins = starts if marked_start is None else np.array([marked_start])
        starts, goals = yield from ends.farthest(tiling, passages, origins)
    pairs = np.stack([starts, goals], axis=1).tolist()
    return [Journey(tiling.off_bridge(start), (tiling.off_bridge(goal),)) for start, goal in pairs]


def _in_random_order(broken: Bools) -> SpanningTree:
    walls = np.flatnonzero(broken)
    return SpanningTree(broken, lambda: walls[np.argsort(carving.wall_weights(0, len(walls)))])
