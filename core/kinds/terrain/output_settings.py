"""What fits a terrain for a printer or a game engine."""

from __future__ import annotations

from ...settings.base import setting
from ...settings.specs import Number
from .ground_settings import GroundSettings


class OutputSettings(GroundSettings):
    map_scale: float | None = setting(
        Number(50_000, 1, 1e9, slider=(1000, 500_000)),
        "Shrinks the land to one part in so many, as 50000 does for a map at 1:50,000",
        section="Printing",
        unset="full size",
    )
