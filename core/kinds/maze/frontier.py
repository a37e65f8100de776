"""What a solver's queue or stack holds at any step of a finished search."""

import numpy as np

from ...arrays import Ints
from ...graph.tree_sums import root_and_depth
from ...steps import finish
from .search import UNSEEN, Estimate, Journey, Search, Trace

CONTAINERS = {"bfs": "Queue", "dfs": "Stack", "astar": "Priority queue"}


class Frontier:
    def __init__(self, search: Search, trace: Trace, solver: str, journeys: list[Journey]) -> None:
        self.search, self.trace, self.solver = search, trace, solver
        self.reached = np.flatnonzero(np.not_equal(search.way_in, UNSEEN))
        if solver == "astar":
            parent = np.arange(search.tiling.count)
            entered = np.setdiff1d(self.reached, search.starts)
            parent[entered] = search.passages.origins[search.way_in[entered]]
            self.roots, self.moves = finish(root_and_depth(parent))
            self.estimates = {
                start: Estimate(search.tiling, goals or (start,)) for start, goals in journeys
            }

    def at(self, step: int) -> Ints:
        """The cells, from the next to be taken out."""
        trace, cells = self.trace, self.reached
        visited = trace.visited[cells]
        if self.solver == "dfs":
            cells = cells[(visited <= step) & (step < trace.abandoned[cells])]
            return cells[np.argsort(-trace.visited[cells])]
        cells = cells[(trace.seen[cells] <= step) & (step < visited)]
        if self.solver == "bfs":
            return cells[np.lexsort((self.search.way_in[cells], trace.seen[cells]))]
        return np.array(sorted(cells.tolist(), key=lambda cell: self._priority(cell, step)), int)

    def _priority(self, cell: int, step: int) -> tuple[int, int]:
        """By the best way in that is known so far."""
        offsets, _, targets, _ = self.search.passages
        beside = targets[offsets[cell] : offsets[cell + 1]].tolist()
        known = (int(self.moves[each]) + 1 for each in beside if self.trace.visited[each] <= step)
        moves = min(known, default=0)
        return moves + self.estimates[int(self.roots[cell])](cell), -moves
