"""What a printed page holds. Lengths are millimetres from its lower left, and colours "#rrggbb"."""

from collections.abc import Sequence
from typing import NamedTuple

from .arrays import Floats


class Stroke(NamedTuple):
    lines: Floats  # (lines, points, 2)
    width: float
    colour: str
    is_round: bool = True  # or else its ends are square


class Fill(NamedTuple):
    contours: Sequence[Floats]  # each (points, 2), filled by the nonzero winding rule
    colour: str


class Caption(NamedTuple):
    """Helvetica from the left of its baseline. It has only the letters of Windows-1252."""

    text: str
    x: float
    y: float
    size: float
    colour: str


Shape = Stroke | Fill | Caption
