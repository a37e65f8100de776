"""Find a route. The two solvers differ only in which end of the frontier they take from."""

from collections import deque

import numpy as np

from ..mesh import Ints
from ..steps import Steps
from .plan import Plan

UNSEEN = -1


def solve(plan: Plan, solver: str) -> Steps[Ints | None]:
    """The cells from the start to the first goal that is reached, or None if none can be."""
    blocks, columns = plan.blocks, plan.columns
    # Each cell's open sides as four bits, and the moves that each set of bits allows.
    east, north = ~blocks[1::2, 2:-1:2], ~blocks[2:-1:2, 1::2]
    sides = np.zeros((plan.rows, columns), np.uint8)
    for bit, (cells, is_open) in enumerate(
        [(sides[:, :-1], east), (sides[:-1], north), (sides[:, 1:], east), (sides[1:], north)]
    ):
        cells |= is_open.view(np.uint8) << np.uint8(bit)
    moves = [
        [move for bit, move in enumerate((1, columns, -1, -columns)) if bits >> bit & 1]
        for bits in range(16)
    ]
    open_sides = sides.tobytes()

    goals = set(plan.goals)
    came_from = [UNSEEN] * sides.size
    frontier = deque([(plan.start, plan.start)])
    take = frontier.popleft if solver == "bfs" else frontier.pop
    visited = 0
    while frontier:
        cell, previous = take()
        if came_from[cell] != UNSEEN:
            continue
        came_from[cell] = previous
        if cell in goals:
            return _route(came_from, cell)
        for move in moves[open_sides[cell]]:
            if came_from[cell + move] == UNSEEN:
                frontier.append((cell + move, cell))
        visited += 1
        if not visited % 20_000:
            yield visited / sides.size
    return None


def _route(came_from: list[int], goal: int) -> Ints:
    cells = [goal]
    while came_from[cells[-1]] != cells[-1]:
        cells.append(came_from[cells[-1]])
    return np.array(cells[::-1])
