"""Steer a perfect maze to a difficulty, by exchanging edges of its spanning tree.

Every cell hangs from one cell of the route. Opening a wall between cells that hang from different
places, and closing the route between those, gives a new route whose length is known beforehand.
The stretch that was cut off stays as a false turn, and the rest keeps its algorithm's character.
"""

import math

import numpy as np

from ...arrays import Bools, Ints
from ...graph.tree_sums import root_and_depth
from ...hashing import hashed
from ...steps import Steps, stage
from .carving import EXCHANGES, SHORTCUT, wall_weights, with_open
from .search import UNSEEN, Passages, Route, Search, flood
from .tiling import Tiling

MAX_CELLS = 40_000
MAX_ROUNDS = 60
# The hardest route takes this fraction of the cells. Beyond it, too few are left for false turns.
LONGEST = 0.45


def _survey(tiling: Tiling, start: int) -> Steps[tuple[Search, Ints]]:
    """A search with no inner walls, and each cell's distance from the start."""
    search = yield from flood(
        tiling, Passages.through(tiling, np.arange(len(tiling.first))), [start]
    )
    distances = np.full(tiling.count, -1)
    widths = np.diff([*search.layers, search.visits])
    distances[search.order[: search.visits]] = np.arange(len(widths)).repeat(widths)
    return search, distances


def _span(search: Search, shortest: int) -> float:
    """The logarithm of how many times longer the hardest route is than the easiest."""
    return math.log(max(LONGEST * search.visits / shortest, 1.5))


def measured(tiling: Tiling, route: Route) -> Steps[float]:
    """0 for a route as short as the grid allows, 1 for the hardest, and logarithmic between."""
    if not (steps := len(route.walls)):
        return 0.0
    search, distances = yield from _survey(tiling, int(route.cells[0]))
    shortest = int(distances[route.cells[-1]])
    return round(min(math.log(steps / shortest) / _span(search, shortest), 1), 3)


def steered(
    tiling: Tiling, broken: Bools, start: int, goal: int, difficulty: float, seed: int
) -> Steps[Bools]:
    survey, distances = yield from stage(_survey(tiling, start), 0, 0)
    if (shortest := int(distances[goal])) <= 0:
        return broken
    target = round(shortest * math.exp(difficulty * _span(survey, shortest)))
    broken = broken.copy()
    for number in range(MAX_ROUNDS):
        passages = Passages.through(tiling, np.flatnonzero(broken))
        search = yield from stage(flood(tiling, passages, [start]), *[number / MAX_ROUNDS] * 2)
        if not number and len(search.route(start, goal).walls) > target:
            # Exchanges soon run out when shortening, so begin again from a shortest route.
            direct = _shortest_route(survey.passages, distances, goal, seed)
            broken = yield from stage(_with_walls_open(tiling, broken, direct, seed), 0, 0)
        elif not (
            yield from _lengthen(search, broken, start, goal, target, difficulty, seed + number)
        ):
            break
    return broken


def _shortest_route(passages: Passages, distances: Ints, goal: int, seed: int) -> Ints:
    """The walls along a random one."""
    walls, cell = [], goal
    for turn in (hashed(seed, SHORTCUT, np.arange(distances[goal])) >> np.uint32(8)).tolist():
        ways = np.arange(passages.offsets[cell], passages.offsets[cell + 1])
        ways = ways[distances[passages.targets[ways]] < distances[cell]]
        way = ways[turn % len(ways)]
        walls.append(passages.walls[way])
        cell = passages.targets[way]
    return np.array(walls)


def _with_walls_open(tiling: Tiling, broken: Bools, wanted: Ints, seed: int) -> Steps[Bools]:
    """A spanning tree of those, and as much as can stay of the present one."""
    present = np.flatnonzero(broken)
    shuffled = present[np.argsort(wall_weights(seed, len(present)))]
    return (yield from with_open(tiling, wanted, shuffled)).broken


def _lengthen(
    search: Search, broken: Bools, start: int, goal: int, target: int, difficulty: float, seed: int
) -> Steps[bool]:
    """One round of exchanges, along separate stretches of the route. Gives whether it made any."""
    tiling, route = search.tiling, search.route(start, goal)
    parent, is_off_route = np.arange(tiling.count), np.not_equal(search.way_in, UNSEEN)
    is_off_route[route.cells] = False
    parent[is_off_route] = search.passages.origins[search.way_in[is_off_route]]
    roots, depths = yield from root_and_depth(parent)
    places = np.full(tiling.count, -1)
    places[route.cells] = np.arange(len(route.cells))

    walls = np.flatnonzero(~broken)
    cells = np.stack([tiling.first[walls], tiling.second[walls]])
    early, late = np.sort(places[roots[cells]], axis=0)
    gains = depths[cells].sum(axis=0) + 1 - (late - early)
    wanted = target - len(route.walls)
    closable = np.flatnonzero(~np.isin(route.walls, tiling.gaps))
    low, high = np.searchsorted(closable, [early, late])
    # Closed at its far end, the old stretch is one long false turn towards the goal.
    cuts = low + np.round((high - 1 - low) * difficulty).astype(int)
    useful = np.flatnonzero((low < high) & (gains > 0) & (gains < 2 * wanted))
    # Overshoot only when nothing else helps, since there is no way back.
    if (is_within := gains[useful] <= wanted).any():
        useful = useful[is_within]
    useful = useful[np.argsort(hashed(seed % 2**31, EXCHANGES, walls[useful]))]
    is_used = bytearray(len(route.cells))
    exchanges = np.stack([walls, early, late, gains, cuts], axis=1)[useful]
    for wall, first, last, gain, cut in exchanges.tolist():
        if (gain <= wanted or 1 not in is_used) and 1 not in is_used[first : last + 1]:
            is_used[first : last + 1] = b"\1" * (last + 1 - first)
            broken[wall], broken[route.walls[closable[cut]]] = True, False
            wanted -= gain
    return bool(len(useful))
