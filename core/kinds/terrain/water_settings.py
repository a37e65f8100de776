"""A terrain's lakes and rivers, and the land beyond its edge."""

from __future__ import annotations

from typing import Any

from ...settings.base import setting
from ...settings.specs import Colour, Flag, Spec, fraction, length
from .lake_edits import LakeEditList, LakeEdits
from .shape_settings import ShapeSettings

DEFAULT_RIVER_WIDTH = 12


def is_smooth(terrain: Any) -> bool:
    return not terrain.blocks


def _is_wet(terrain: Any) -> bool:
    has_edits = terrain.lake_edits and terrain.lake_edits != "[]"
    return is_smooth(terrain) and bool(terrain.lakes or terrain.rivers or has_edits)


def _water(spec: Spec, help: str, when: Any = is_smooth, **more: Any) -> Any:
    return setting(spec, help, section="Lakes and Rivers", when=when, **more)


class InlandWaterSettings(ShapeSettings):
    lakes: float = _water(fraction(0), "How many lakes there are, and how large")
    rivers: float = _water(fraction(0), "How far up the valleys rivers begin")
    river_width: float | None = _water(
        length(DEFAULT_RIVER_WIDTH, slider=200),
        "Of a river that drains a quarter of the land",
        unset=f"{DEFAULT_RIVER_WIDTH} m on 1 km of land, and as the root of the size",
        when=lambda terrain: is_smooth(terrain) and terrain.rivers > 0,
    )
    lake_colour: tuple[float, ...] = _water(
        Colour((0.13, 0.24, 0.17)),
        "Of lakes and rivers: a white bed, at a depth of one clarity",
        label="Colour",
        look=True,
        when=_is_wet,
    )
    lake_clarity: float = _water(
        length(2.5, slider=20),
        "How far down the bed of a lake or river shows",
        label="Clarity",
        look=True,
        when=_is_wet,
    )
    lake_edits: LakeEdits = _water(
        LakeEditList(), "Lakes that were added or drained by hand", hand_work=True
    )

    horizon: bool = setting(
        Flag(False),
        "Carry the land on to the horizon, in ever coarser rings",
        section="Distance",
        when=lambda terrain: not (terrain.blocks or terrain.solid),
    )
    near_relief: float = setting(
        fraction(0),
        "Relief finer than the mesh, near the scene's camera",
        section="Distance",
        look=True,
        when=lambda terrain: not (terrain.blocks or terrain.solid),
    )

    @property
    def has_inland_water(self) -> bool:
        return _is_wet(self)

    @property
    def has_horizon(self) -> bool:
        is_island = not self.source and self.falloff == "island"
        is_part = self.tile is not None and self.tiles > 1
        return self.horizon and not (is_island or is_part or self.blocks or self.solid)

    def shaping(self) -> list[str]:
        follows_sea = self.has_inland_water or self.has_horizon
        return super().shaping() + ["sea_level"] * follows_sea
