"""Break walls until each part of a tiling is a perfect maze, and then some more for loops."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Ints
from ...graph.spanning_forest import CHUNK, Forest, random_forest, spanning_forest
from ...hashing import hashed
from ...steps import Steps, chunks, stage
from .search import PAUSE_EVERY, Passages, flood
from .tiling import Tiling

# Each use of randomness has its own run of hashes.
WALL_ORDER, TURNS, DEAD_END_ORDER, LOOP_WALLS, TRAP_ORDER, SHORTCUT, EXCHANGES, CROSSINGS = range(8)
# A random walk takes about this many steps for each cell, times the walls of a cell.
MAX_RESISTANCE = 32
SHORT_WALK = 48  # steps, beyond which numpy is the faster


@dataclass(frozen=True, eq=False)
class SpanningTree:
    """`broken` is by inner wall. `order` lists those walls as they fell."""

    broken: Bools
    order: Callable[[], Ints]
    forest: Forest | None = None  # while it is just these walls, it gives routes with no search


def wall_weights(seed: int, count: int) -> Ints:
    """Kruskal's algorithm takes the walls from the least of these to the greatest."""
    weights = np.empty(count, np.uint32)
    for part in chunks(count, CHUNK):
        weights[part] = hashed(seed, WALL_ORDER, np.arange(part.start, part.stop, dtype=np.uint32))
    return weights


def kruskal(tiling: Tiling, seed: int) -> Steps[SpanningTree]:
    """In random order, break each wall whose two sides are not yet joined."""
    weights = wall_weights(seed, len(tiling.first))
    forest = yield from random_forest(tiling.count, tiling.first, tiling.second, weights)

    def order() -> Ints:
        walls = np.flatnonzero(forest.kept)
        return walls.take(np.argsort(weights.take(walls)))

    return SpanningTree(forest.kept, order, forest)


def backtracker(tiling: Tiling, seed: int, starts: list[int]) -> Steps[SpanningTree]:
    """Randomised depth-first search: walk on into any new cell, and back up when there is none."""
    passages = Passages.through(tiling, np.arange(len(tiling.first)))
    offsets, targets = passages.offsets.data, passages.targets.data
    reached, taken, forks = bytearray(tiling.count), [], []
    turns = itertools.chain.from_iterable(each.tolist() for each in _turns(seed))
    for cell in starts:
        reached[cell] = True
        while True:
            ways = []
            for way in range(offsets[cell], offsets[cell + 1]):
                if not reached[targets[way]]:
                    ways.append(way)  # a comprehension is a function call before Python 3.12
            if ways:
                if len(ways) > 1:  # or else there is nothing to come back for
                    forks.append(cell)
                taken.append(way := ways[next(turns) % len(ways)])
                reached[cell := targets[way]] = True
                if not len(taken) % PAUSE_EVERY:
                    yield len(taken) / tiling.count
            elif forks:
                cell = forks.pop()
            else:
                break
    return _carving(tiling, passages.walls.take(np.array(taken, int)))


def wilson(tiling: Tiling, seed: int, starts: list[int]) -> Steps[SpanningTree]:
    """Wilson's algorithm: a loop-erased random walk from each cell until it meets the maze."""
    passages = Passages.through(tiling, np.arange(len(tiling.first)))
    planted = yield from stage(_roots(tiling, passages, starts), 0, 0.1)
    offsets, targets = passages.offsets.data, passages.targets.data
    walk, taken = _Walk(passages, planted.copy(), seed), []
    in_maze, choices, way_out = walk.in_maze.data, walk.choices.data, walk.way_out.data
    turns, used = walk.turns.data, 0
    for start in range(tiling.count):
        if in_maze[cell := start]:
            continue
        while True:
            if used + SHORT_WALK >= len(turns):
                turns, used = walk.refill(used), 0
                yield 0.1 + 0.9 * len(taken) / tiling.count
            for turn in turns[used : used + SHORT_WALK]:
                used += 1
                # Leaving a cell again overwrites its way out, which erases the loop.
                way_out[cell] = way = offsets[cell] + turn % choices[cell]
                if in_maze[cell := targets[way]]:
                    break
            else:
                cell, used = walk.stride(cell, used)
            if in_maze[cell]:
                break
        cell = start
        while not in_maze[cell]:
            in_maze[cell] = True
            taken.append(way := way_out[cell])
            cell = targets[way]
    walls = passages.walls.take(np.array(taken, int))
    if planted.sum() > len(starts):
        walls = np.concatenate([walls, np.argsort(wall_weights(seed, len(tiling.first)))])
        ends = tiling.first.take(walls), tiling.second.take(walls)
        walls = walls[(yield from stage(spanning_forest(tiling.count, *ends), 1, 1))]
    return _carving(tiling, walls)


class _Walk:
    """The state of Wilson's walks, and a way to take many steps at once.

    Most cells of a square grid have their neighbours at the same differences in number. Among
    those, a walk is a running sum of its turns, and numpy gives just what single steps would.
    """

    def __init__(self, passages: Passages, in_maze: Bools, seed: int) -> None:
        self.offsets, self.in_maze, self.batches = passages.offsets, in_maze, _turns(seed)
        self.choices, self.way_out = np.diff(self.offsets), np.zeros(len(in_maze), np.int32)
        self.turns = next(self.batches)
        typical = int(self.choices.argmax())
        moves = passages.targets - passages.origins
        self.moves = moves[self.offsets[typical] : self.offsets[typical + 1]].astype(np.intp)
        self.is_usual = np.equal(self.choices, len(self.moves))
        for place, move in enumerate(self.moves):
            self.is_usual &= moves.take(self.offsets[:-1] + place, mode="clip") == move
        self.is_usual &= self.is_usual.mean() > 0.8  # or else no stride would be long

    def refill(self, used: int) -> memoryview:
        self.turns = np.concatenate([self.turns[used:], next(self.batches)])
        return self.turns.data

    def stride(self, cell: int, used: int) -> tuple[int, int]:
        """Walk on to the maze or an unusual cell. Gives where it stops, and the turns used."""
        length = 4 * SHORT_WALK
        while self.is_usual[cell] and not self.in_maze[cell] and used < len(self.turns):
            turns = self.turns[used : used + length] % len(self.moves)
            moves = self.moves.take(turns)
            path = moves.cumsum()
            path += cell
            goes_on = self.is_usual.take(path, mode="clip") > self.in_maze.take(path, mode="clip")
            goes_on[-1] = False
            count = int(goes_on.argmin()) + 1
            left = path[:count] - moves[:count]
            self.way_out[left] = self.offsets.take(left) + turns[:count]  # the last one wins
            cell, used, length = int(path[count - 1]), used + count, 2 * length
        return cell, used


def _roots(tiling: Tiling, passages: Passages, starts: list[int]) -> Steps[Bools]:
    """Where Wilson's walks may end at first: one cell of each part, unless it is long and thin.

    Along a strip, a walk takes the square of its length. So a strip gets a row of roots wherever
    its resistance has grown by MAX_RESISTANCE, and the trees that they bear are joined afterwards.
    """
    search = yield from flood(tiling, passages, starts)
    widths = np.diff([*search.layers, search.visits])
    resistance = np.cumsum(1 / widths)
    is_first = np.isin(search.order.take(search.layers), starts)
    resistance -= np.maximum.accumulate(resistance * is_first)
    is_root = is_first | (np.diff(resistance // MAX_RESISTANCE, prepend=0) > 0)
    planted = np.zeros(tiling.count, bool)
    planted[search.order[np.repeat(is_root, widths)]] = True
    return planted


def with_open(tiling: Tiling, wanted: Ints, present: Ints) -> Steps[SpanningTree]:
    """A spanning tree of the wanted walls, and the earliest that can stay of the present ones."""
    walls = np.concatenate([tiling.gaps, wanted, present])
    kept = yield from spanning_forest(tiling.count, tiling.first[walls], tiling.second[walls])
    return _carving(tiling, walls[kept])


def braided(
    tiling: Tiling, carving: SpanningTree, fraction: float, seed: int
) -> Steps[SpanningTree]:
    """Open this fraction of the dead ends, each through a random one of its walls."""
    exits = openings(tiling, carving.broken)
    closed = Passages.through(tiling, np.flatnonzero(~carving.broken))
    choices = np.diff(closed.offsets)
    dead_ends = np.flatnonzero((exits == 1) & (choices > 0))
    dead_ends = dead_ends.take(np.argsort(hashed(seed, DEAD_END_ORDER, dead_ends)))
    ways = closed.offsets.take(dead_ends) + hashed(seed, LOOP_WALLS, dead_ends) % choices[dead_ends]
    is_dead, targets = np.equal(exits, 1).data, closed.targets.data
    wanted, taken = round(fraction * len(dead_ends)), []
    for cell, way in zip(dead_ends.tolist(), ways.tolist(), strict=True):
        if wanted <= 0:
            break
        if is_dead[cell]:
            wanted -= 1 + is_dead[targets[way]]
            is_dead[cell] = is_dead[targets[way]] = False
            taken.append(way)
            if not len(taken) % PAUSE_EVERY:
                yield len(taken) / len(dead_ends)
    walls, broken = closed.walls.take(np.array(taken, int)), carving.broken.copy()
    broken[walls] = True
    return SpanningTree(broken, lambda: np.concatenate([carving.order(), walls]))


def openings(tiling: Tiling, broken: Bools) -> Ints:
    """How many of each cell's inner walls are broken."""
    walls = np.flatnonzero(broken)
    one, other = (
        np.bincount(cells.take(walls), minlength=tiling.count)
        for cells in (tiling.first, tiling.second)
    )
    return one + other


def _carving(tiling: Tiling, walls: Ints) -> SpanningTree:
    broken = np.zeros(len(tiling.first), bool)
    broken[walls] = True
    return SpanningTree(broken, lambda: walls)


def _turns(seed: int) -> Iterator[Ints]:
    """Random numbers without end, in batches that grow so that a small maze pays for few."""
    sizes = (1 << min(batch + 9, 16) for batch in itertools.count())
    batches = (hashed(seed, TURNS, batch, np.arange(size)) for batch, size in enumerate(sizes))
    return ((each >> np.uint32(8)).view(np.int32) for each in batches)
