"""One Bézier curve of any degree, swept into a tube."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ..errors import ShapewrightError
from ..settings import Settings, setting
from ..specs import Integer, Rows, Vector, length
from ..steps import Steps, finish

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ..mesh import Facts, Floats, Mesh

MOST_VERTICES = 10_000_000
SWOOP = ((-1.2, 0, 0.2), (2.6, -1.2, 0.1), (0, 0, 4), (-2.6, 1.2, 0.1), (1.2, 0, 0.2))
SPRING = tuple(
    (round(1.8 * math.cos(k * 0.45), 3), round(1.8 * math.sin(k * 0.45), 3), round(k / 16, 3))
    for k in range(49)
)


class Bezier(Settings):
    """One smooth curve through any number of control points, swept into a closed tube"""

    label = "Bézier"
    icon = "CURVE_BEZCURVE"
    presets = {
        "loop": {},
        "arch": {"points": ((-1, 0, 0), (-1, 0, 2.4), (1, 0, 2.4), (1, 0, 0)), "radius": 0.12},
        "spring": {"points": SPRING, "samples": 384},
    }

    radius: float = setting(length(0.08, slider=2), "The tube's radius")
    samples: int = setting(
        Integer(128, 2, 1_000_000, slider=(2, 1024)), "Rings along the curve, even in t"
    )
    sides: int = setting(Integer(16, 3, 1024, slider=(3, 64)), "Vertices round each ring")
    points: tuple[tuple[float, ...], ...] = setting(
        Rows(SWOOP, Vector((0, 0, 0)), 2, 4096),
        "Control points: the curve runs from the first to the last, drawn towards the others",
        section="Control Points",
    )

    def validate(self) -> None:
        if self.samples * self.sides > MOST_VERTICES:
            raise ShapewrightError(
                f"samples × sides is {self.samples * self.sides:,}; the limit is {MOST_VERTICES:,}."
            )

    def at(self, t: ArrayLike) -> Floats:
        """Points on the curve, float64 of shape t.shape + (3,), for t from 0 to 1."""
        from .curve import evaluate

        return finish(evaluate(self.points, t))

    def build(self) -> Steps[Mesh]:
        from .sweep import build

        return build(self)

    @classmethod
    def summary(cls, facts: Facts) -> list[str]:
        return [f"Degree {facts['degree']}, {facts['length']:.4g} m long"]
