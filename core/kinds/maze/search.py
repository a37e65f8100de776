"""The three solvers. Each visits a cell at most once, so each ends on any maze.

They walk memory views of numpy arrays, which Python reads almost as fast as lists.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, ragged_ranges
from ...steps import Steps
from .tiling import Tiling
from .timeline import NEVER

UNSEEN = -1
PAUSE_EVERY = 1 << 13
WIDE_FRONTIER = 48  # from which numpy is the faster


class Journey(NamedTuple):
    start: int
    goals: tuple[int, ...]


class Route(NamedTuple):
    cells: Ints
    walls: Ints  # the gap between each cell and the next


class Passages(NamedTuple):
    """The ways out of a cell run from its `offsets` to the next cell's."""

    offsets: Ints
    origins: Ints
    targets: Ints
    walls: Ints

    @staticmethod
    def through(tiling: Tiling, walls: Ints) -> "Passages":
        one, other = tiling.first.take(walls), tiling.second.take(walls)
        origins = np.concatenate([one, other])
        order = np.argsort(origins, kind="stable")
        offsets = np.zeros(tiling.count + 1, np.int32)
        np.cumsum(np.bincount(origins, minlength=tiling.count), out=offsets[1:], dtype=np.int32)
        targets = np.concatenate([other, one]).take(order)
        return Passages(offsets, origins.take(order), targets, walls.take(order, mode="wrap"))


@dataclass(frozen=True, eq=False)
class Trace:
    """The step at which each cell joined the frontier, was visited, and was backed out of."""

    seen: Ints
    visited: Ints
    abandoned: Ints
    steps: int


class Search:
    """Journeys through separate parts of one maze, solved one after another."""

    def __init__(self, tiling: Tiling, passages: Passages) -> None:
        self.tiling, self.passages = tiling, passages
        self.way_in = np.full(tiling.count, UNSEEN, np.int32)  # by its place in the passages
        self.order = np.empty(tiling.count, np.int32)  # the cells as they were visited
        self.visits = 0
        self.is_goal = np.zeros(tiling.count, bool)
        self.starts: list[int] = []
        self.layers: list[int] = []  # breadth first: where in `order` each distance begins
        self.retreats: list[tuple[int, int]] = []  # depth first: a cell, and the visits by then

    def solve(self, journeys: Sequence[Journey], solver: str) -> Steps[list[Route | None]]:
        walk = {"bfs": self._breadth_first, "dfs": self._depth_first, "astar": self._best_first}
        routes = []
        for start, goals in journeys:
            self.starts.append(start)
            self.is_goal[list(goals)], self.way_in[start] = True, len(self.passages.walls)
            yield from walk[solver](start, goals)
            last = int(self.order[self.visits - 1])
            routes.append(self.route(start, last) if self.is_goal[last] else None)
            self.is_goal[list(goals)] = False
        return routes

    def _views(self) -> Iterator[memoryview]:
        offsets, _, targets, _ = self.passages
        return (each.data for each in (offsets, targets, self.way_in, self.order, self.is_goal))

    def _breadth_first(self, start: int, _goals: Sequence[int]) -> Steps[None]:
        offsets, targets, way_in, order, is_goal = self._views()
        head, tail, pause = self.visits, self.visits + 1, self.visits + PAUSE_EVERY
        order[head] = start
        while head < tail:
            self.layers.append(head)
            layer_end = tail
            if tail - head >= WIDE_FRONTIER and not self.is_goal.take(self.order[head:tail]).any():
                head, tail = tail, self._spread(head, tail)
            for place in range(head, layer_end):
                cell = order[place]
                if is_goal[cell]:
                    self.visits = place + 1
                    return
                for way in range(offsets[cell], offsets[cell + 1]):
                    if way_in[beyond := targets[way]] == UNSEEN:
                        way_in[beyond], order[tail] = way, beyond
                        tail += 1
            head = layer_end
            if head > pause:
                pause = head + PAUSE_EVERY
                yield head / len(order)
        self.visits = tail

    def _spread(self, head: int, tail: int) -> int:
        """Visit a whole layer at once, with just the result of visiting its cells in turn."""
        offsets, _, targets, _ = self.passages
        layer = self.order[head:tail]
        firsts = offsets.take(layer)
        cell, rank = ragged_ranges(offsets[1:].take(layer) - firsts)
        ways = firsts.take(cell) + rank
        ways = ways[self.way_in.take(targets.take(ways)) == UNSEEN]
        beyond = targets.take(ways)
        self.way_in[beyond[::-1].copy()] = ways[::-1].copy()  # so that the first way in wins
        beyond = beyond[self.way_in.take(beyond) == ways]
        self.order[tail : tail + len(beyond)] = beyond
        return tail + len(beyond)

    def _depth_first(self, start: int, _goals: Sequence[int]) -> Steps[None]:
        offsets, targets, way_in, order, is_goal = self._views()
        order[self.visits], trail, visits = start, [start], self.visits + 1
        while trail and not is_goal[cell := trail[-1]]:
            for way in range(offsets[cell], offsets[cell + 1]):
                if way_in[beyond := targets[way]] == UNSEEN:
                    way_in[beyond], order[visits] = way, beyond
                    trail.append(beyond)
                    if not (visits := visits + 1) % PAUSE_EVERY:
                        yield visits / len(order)
                    break
            else:
                self.retreats.append((trail.pop(), visits))
        self.visits = visits

    def _best_first(self, start: int, goals: Sequence[int]) -> Steps[None]:
        offsets, targets, way_in, order, is_goal = self._views()
        estimate = Estimate(self.tiling, goals or (start,))
        distances, waiting = {start: 0}, [(0, 0, start)]
        while waiting:
            # Of cells that promise the same, the one farthest along goes first.
            _, negated, cell = heapq.heappop(waiting)
            if -negated > distances[cell]:
                continue
            order[self.visits] = cell
            self.visits += 1
            if is_goal[cell]:
                return
            moves = 1 - negated
            for way in range(offsets[cell], offsets[cell + 1]):
                if moves < distances.get(beyond := targets[way], NEVER):
                    distances[beyond], way_in[beyond] = moves, way
                    heapq.heappush(waiting, (moves + estimate(beyond), -moves, beyond))
            if not self.visits % (PAUSE_EVERY // 4):
                yield self.visits / len(order)

    def route(self, start: int, goal: int) -> Route:
        """To a cell that the search from this start has reached."""
        way_in, origins = self.way_in.data, self.passages.origins.data
        cells = [goal]
        while cells[-1] != start:
            cells.append(origins[way_in[cells[-1]]])
        forwards = np.array(cells[::-1])
        return Route(forwards, self.passages.walls.take(self.way_in.take(forwards[1:])))

    def trace(self) -> Trace:
        """A visit is one step, and so is each cell that a depth-first search backs out of."""
        seen, visited, abandoned = np.full((3, self.tiling.count), NEVER, np.int32)
        cells, visits_by_then = np.array(self.retreats, np.int32).reshape(-1, 2).T
        visits = np.arange(self.visits)
        visited[self.order[: self.visits]] = (
            1 + visits + np.searchsorted(visits_by_then, visits, side="right")
        )
        abandoned[cells] = 1 + visits_by_then + np.arange(len(cells))
        # Every cell next to a visited one is on the frontier.
        np.minimum.at(seen, self.passages.targets, visited.take(self.passages.origins))
        seen[self.starts] = visited[self.starts] - 1
        return Trace(seen, visited, abandoned, self.visits + len(cells))


class Estimate:
    """The fewest moves in which a cell could reach the box round the goals. It never overshoots.

    No move is longer than the longest in the tiling, measured either straight or along the axes.
    """

    def __init__(self, tiling: Tiling, goals: Sequence[int]) -> None:
        places: Floats = tiling.centres[list(goals)]
        self.low, self.high = places.min(axis=0).tolist(), places.max(axis=0).tolist()
        self.centres = tiling.centres.data
        self.straight, self.along_axes = tiling.longest_moves

    def __call__(self, cell: int) -> int:
        centres, low, high = self.centres, self.low, self.high
        x, y, z = centres[cell, 0], centres[cell, 1], centres[cell, 2]
        x = max(low[0] - x, x - high[0], 0)
        y = max(low[1] - y, y - high[1], 0)
        z = max(low[2] - z, z - high[2], 0)
        moves = max(math.hypot(x, y, z) / self.straight, (x + y + z) / self.along_axes)
        return math.ceil(moves - 1e-6)


def flood(tiling: Tiling, passages: Passages, starts: Sequence[int]) -> Steps[Search]:
    """Breadth first from each start to the end of its part."""
    search = Search(tiling, passages)
    yield from search.solve([Journey(start, ()) for start in starts], "bfs")
    return search
