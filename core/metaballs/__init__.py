"""Blobs that melt into each other."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..settings import Settings, setting
from ..specs import FARTHEST, Number, Rows, Vector, length
from ..steps import Steps

if TYPE_CHECKING:
    from ..mesh import Facts, Mesh

SPLASH = (
    (0, 0, 0.9, 0.42),
    (1.5, 0.3, 1.3, 0.26),
    (-1.15, -0.35, 1.75, 0.2),
    (0.2, 0.5, 2.5, 0.14),
    (-1.0, 0.9, 0.45, 0.13),
    (0.9, -1.2, 0.35, 0.1),
)


class Metaballs(Settings):
    """Blobs that melt together: the surface where Σ mass / distance equals the threshold"""

    label = "Metaballs"
    icon = "META_BALL"
    presets = {
        "splash": {},
        "peanut": {"balls": ((-0.9, 0, 0.7, 0.5), (0.9, 0, 0.7, 0.5))},
        "dented": {"balls": ((0, 0, 1.1, 1.3), (0.3, -0.65, 1.75, -0.3))},
    }

    threshold: float = setting(
        Number(1, 1e-6, 1e6, slider=(0.1, 4)), "The field's value at the surface"
    )
    cell_size: float | None = setting(
        length(0.05, slider=1), "The size of the faces", unset="it follows the balls"
    )
    balls: tuple[tuple[float, ...], ...] = setting(
        Rows(
            SPLASH, Vector((0, 0, 0, 1), "x, y, z, mass", Number(0, -FARTHEST, FARTHEST)), 0, 5000
        ),
        "Each ball's place and mass; alone, its radius is mass / threshold. A negative mass pushes "
        "the surface away",
        section="Balls",
    )

    def build(self) -> Steps[Mesh]:
        from .build import build

        return build(self)

    @classmethod
    def summary(cls, facts: Facts) -> list[str]:
        return [facts["hint"]] if "hint" in facts else []
