"""The fractal that a level lies in: its shape at each moment, and its colours at each place."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats
from ...fields.shading import COLOURS
from ..fractal.kind import Fractal
from .parts import Rgb


class Look(NamedTuple):
    colour: Rgb
    fine_colour: Rgb
    accent_colour: Rgb
    glow_colour: Rgb


class Morph(NamedTuple):
    """A vector parameter that swings to and fro about its value."""

    parameter: str
    swing: tuple[float, float, float]
    period: float  # seconds


@dataclass(frozen=True)
class World:
    fractal: Fractal
    morph: Morph | None = None

    def at(self, seconds: float) -> Fractal:
        if self.morph is None:
            return self.fractal
        return _morphed(self, math.sin(math.tau * seconds / self.morph.period))

    def distance(self, points: Floats, seconds: float = 0) -> Floats:
        """Metres to the walls. A formula that understates by habit is scaled up."""
        return self.at(seconds).distance(points) / self.fractal.definition.slope


@lru_cache(maxsize=2)
def _morphed(world: World, fraction: float) -> Fractal:
    assert world.morph
    name, swing, _ = world.morph
    value = np.multiply(swing, fraction) + getattr(world.fractal, name)
    return world.fractal.replace(**{name: value.tolist()})


def painted(fractal: Fractal, looks: Floats, weights: Floats) -> Fractal:
    """In a blend of (n, 4, 3) looks. It is rounded, so that a ship at rest sees a still picture."""
    blend = np.tensordot(weights / weights.sum(), looks, 1).round(3).tolist()
    colours: dict[str, Any] = dict(zip((*COLOURS, "glow_colour"), blend, strict=True))
    return fractal.replace(accent=1, **colours)
