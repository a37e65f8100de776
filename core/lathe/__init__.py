"""A solid turned on a lathe."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..settings import Settings, setting
from ..specs import Choice, Integer, Option, length
from ..steps import Steps

if TYPE_CHECKING:
    from ..mesh import Mesh

TEMPLATES = (
    Option(0, "blank", "Blank", "An uncut cylinder"),
    Option(1, "vase", "Vase", "A full belly, a narrow neck and a flared lip"),
    Option(2, "goblet", "Goblet", "A cup on a stem and a foot"),
    Option(3, "bowl", "Bowl", "A wide curve on a small foot"),
    Option(4, "pawn", "Chess Pawn", "A ball on a collar and a stepped base"),
    Option(5, "top", "Spinning Top", "A point, a wide body and a handle"),
)
MATERIALS = (
    Option(0, "wood", "Wood", "Oiled wood, with growth rings"),
    Option(1, "stone", "Stone", "Veined marble"),
    Option(2, "metal", "Metal", "Turned brass"),
    Option(3, "ice", "Ice", "Frosted ice"),
)


class Lathe(Settings):
    """A solid of revolution, standing on z = 0"""

    label = "Lathe"
    icon = "MOD_SCREW"
    presets = {
        "vase": {"template": "vase"},
        "goblet": {"template": "goblet", "radius": 0.045, "length": 0.18, "material": "metal"},
        "bowl": {"template": "bowl", "radius": 0.1, "length": 0.08},
        "pawn": {"template": "pawn", "radius": 0.016, "length": 0.055, "material": "stone"},
        "top": {"template": "top", "radius": 0.03, "length": 0.065},
        "blank": {},
    }

    template: str = setting(Choice("blank", TEMPLATES), "The outline that the piece is turned to")
    material: str = setting(Choice("wood", MATERIALS), "What the piece is made of", look=True)
    radius: float = setting(length(0.06, slider=2), "The radius at the widest place")
    length: float = setting(length(0.24, slider=4), "The length along the axis")
    rings: int = setting(
        Integer(192, 2, 4096, slider=(2, 512)), "Rings of vertices along the axis", section="Detail"
    )
    segments: int = setting(
        Integer(96, 3, 4096, slider=(3, 512)), "Vertices round each ring", section="Detail"
    )

    def build(self) -> Steps[Mesh]:
        from .turn import build

        return build(self)
