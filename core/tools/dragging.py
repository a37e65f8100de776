"""The Edit tool for handles, as a state machine: what each press and move of the pointer does."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from ..arrays import Floats

Pixel = tuple[float, float]
Undo = Callable[[], None]
GROWTH = 1.1


class Board(Protocol):
    """The handles. Each change gives back what undoes it."""

    min_rows: int
    max_rows: int
    is_chain: bool

    def pixels(self) -> Floats:
        """(handles, 2), NaN for those that cannot be seen."""
        ...

    def grab(self, index: int) -> Undo: ...

    def drag(self, index: int, to: Pixel) -> None: ...

    def add(self, index: int, at: Pixel, negative: bool) -> Undo: ...

    def remove(self, index: int) -> Undo: ...

    def scale(self, index: int, factor: float) -> Undo: ...


class Editor:
    def __init__(self, board: Board, reach: float) -> None:
        """`reach` is how near, in pixels, the pointer must come to a handle."""
        self.board, self.reach = board, reach
        self.pointer = np.zeros(2)
        self.hovered: int | None = None
        self.grip: Floats | None = None  # during a drag, from the pointer to the handle
        self.history: list[Undo] = []
        self.message = ""

    def move(self, pointer: Pixel) -> None:
        self.pointer = np.array(pointer, float)
        if self.grip is not None and self.hovered is not None:
            x, y = self.pointer + self.grip
            self.board.drag(self.hovered, (x, y))
        else:
            self.hovered = _nearest(np.hypot(*(self.board.pixels() - self.pointer).T), self.reach)

    def grab(self, negative: bool = False) -> None:
        """Take hold of the handle under the pointer, or of a new one."""
        pixels, self.message = self.board.pixels(), ""
        if self.hovered is not None:
            self.history.append(self.board.grab(self.hovered))
            self.grip = pixels[self.hovered] - self.pointer
        elif len(pixels) >= self.board.max_rows:
            self.message = f"There can be at most {self.board.max_rows:,} handles"
        else:
            self.hovered, self.grip = self.insertion(), np.zeros(2)
            x, y = self.pointer
            self.history.append(self.board.add(self.hovered, (x, y), negative))

    def let_go(self) -> None:
        self.grip = None

    def insertion(self) -> int:
        """A new handle's index: within a chain's side under the pointer, or at its nearer end."""
        gaps = self.pointer - self.board.pixels()
        if not self.board.is_chain or len(gaps) < 2:
            return len(gaps)
        sides = gaps[:-1] - gaps[1:]
        shares = (gaps[:-1] * sides).sum(axis=1) / np.maximum(np.square(sides).sum(axis=1), 1e-9)
        misses = gaps[:-1] - shares.clip(0, 1)[:, None] * sides
        if (side := _nearest(np.hypot(*misses.T), self.reach)) is not None:
            return side + 1
        return 0 if np.hypot(*gaps[0]) < np.hypot(*gaps[-1]) else len(gaps)

    def remove(self) -> None:
        if self.hovered is None:
            self.message = "Point at a handle to remove it"
        elif len(self.board.pixels()) <= self.board.min_rows:
            self.message = f"At least {self.board.min_rows} handles must stay"
        else:
            self.history.append(self.board.remove(self.hovered))
            self.hovered, self.grip, self.message = None, None, ""

    def scale(self, steps: int) -> None:
        if self.hovered is not None and not self.board.is_chain:
            self.history.append(self.board.scale(self.hovered, GROWTH**steps))

    def undo(self) -> None:
        if self.history:
            self.history.pop()()
        self.hovered, self.grip, self.message = None, None, ""


def _nearest(distances: Floats, reach: float) -> int | None:
    within = np.flatnonzero(distances <= reach)
    return int(within[distances[within].argmin()]) if len(within) else None
