"""What a fractal's formula declares, and the field that it gives for one set of parameters.

Fields work in a space where the fractal's cube runs from -1 to 1. Whatever does not depend on the
point is worked out beforehand, as named constants, since a ray asks for the field many times.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .formula import Maths, Value

# How far a ray goes in an endless world.
REACH = 16.0

Point = tuple[float, float, float]
Constants = dict[str, Value]


class Sample(NamedTuple):
    distance: Value
    # From 0 to 1: the level that shaped the surface here, or an orbit trap. Few callers need it.
    trap: Callable[[], Value]


class Viewpoint(NamedTuple):
    """An open place in an endless world, what to look at from it, and where to hang two lamps."""

    eye: Point
    target: Point
    lamps: tuple[Point, Point]


@dataclass(frozen=True)
class Formula:
    number: int  # files store it, so it never changes
    name: str
    label: str
    help: str
    sample: Callable[[Maths, DistanceField, Value, bool], Sample]
    # The settings that it reads. `set_up` takes the levels and then these, by name.
    parameters: tuple[str, ...] = ()
    set_up: Callable[..., Constants] = lambda _maths, _levels: {}
    viewpoint: Viewpoint | None = None  # only an endless world has one
    is_estimate: bool = False  # it may overstate a distance
    slope: float = 1  # the fraction of the true distance that it usually gives
    # Parts that meet at points, or thin to nothing, are meshed thicker by this many cells.
    thickening: float = 0

    @property
    def is_endless(self) -> bool:
        return self.viewpoint is not None

    def field(self, m: Maths, levels: int, parameters: Mapping[str, Value]) -> DistanceField:
        return DistanceField(self, levels, self.set_up(m, levels, **parameters))


@dataclass(frozen=True)
class DistanceField:
    formula: Formula
    levels: int
    constants: Constants

    def sample(self, m: Maths, point: Value, exact: bool = False) -> Sample:
        """Unless `exact`, corners are measured square: the same surface, in far fewer nodes."""
        return self.formula.sample(m, self, point, exact)
