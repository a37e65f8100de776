"""A maze's floor plan, and carving a perfect one."""

from dataclasses import dataclass

import numpy as np

from ..graph import spanning_forest
from ..hashing import hashed
from ..mesh import Bools, Ints
from ..steps import Steps


@dataclass(frozen=True, eq=False)
class Plan:
    """`blocks` is (2·rows + 1, 2·columns + 1), south row first, and true where a wall stands.

    Cells lie where both indices are odd, posts where both are even, and walls in between. Cells
    are numbered along each row in turn.
    """

    blocks: Bools
    start: int
    goals: list[int]

    @property
    def rows(self) -> int:
        return self.blocks.shape[0] // 2

    @property
    def columns(self) -> int:
        return self.blocks.shape[1] // 2

    def block_of(self, cells: Ints) -> Ints:
        """Where cells lie in the flattened blocks. The wall between two lies at the mean."""
        row, column = np.divmod(cells, self.columns)
        return (2 * row + 1) * self.blocks.shape[1] + 2 * column + 1

    def neighbours(self) -> tuple[Ints, Ints, Ints]:
        """The two cells of each inner wall, and the wall's block."""
        cells = np.arange(self.rows * self.columns).reshape(self.rows, self.columns)
        first = np.concatenate([cells[:, :-1].ravel(), cells[:-1].ravel()])
        second = np.concatenate([cells[:, 1:].ravel(), cells[1:].ravel()])
        return first, second, (self.block_of(first) + self.block_of(second)) // 2

    def doors(self) -> tuple[Ints, Ints]:
        """The cell behind each gap in the outer wall, and the gap's block."""
        cells = np.arange(self.rows * self.columns).reshape(self.rows, self.columns)
        width = self.blocks.shape[1]
        sides = ((cells[0], -width), (cells[:, 0], -1), (cells[:, -1], 1), (cells[-1], width))
        behind = np.concatenate([side for side, _ in sides])
        gaps = np.concatenate([self.block_of(side) + outwards for side, outwards in sides])
        is_open = ~self.blocks.ravel()[gaps]
        return behind[is_open], gaps[is_open]


def wall_order(seed: int, count: int) -> Ints:
    """A shuffle of the walls. The hashes never tie, so every sort gives the same one."""
    return np.argsort(hashed(seed, np.arange(count)))


def carve(columns: int, rows: int, seed: int) -> Steps[Plan]:
    """Kruskal's maze: in random order, break each wall whose two sides are not yet joined."""
    blocks = np.ones((2 * rows + 1, 2 * columns + 1), bool)
    blocks[1::2, 1::2] = False
    blocks[0, 1] = blocks[-1, -2] = False  # the entrance and the exit
    plan = Plan(blocks, start=0, goals=[rows * columns - 1])
    first, second, wall = plan.neighbours()
    yield 0
    order = wall_order(seed, len(wall))
    broken = yield from spanning_forest(rows * columns, first[order], second[order])
    blocks.ravel()[wall[order[broken]]] = False
    return plan
