"""What a terrain is made of, and what grows on it."""

from __future__ import annotations

from typing import Any

from ...settings.base import setting
from ...settings.specs import (
    Colour,
    Number,
    fraction,
)
from .water_settings import InlandWaterSettings


def _colour(default: tuple[float, float, float], help: str, label: str) -> Any:
    return setting(Colour(default), help, label=label, section="Colours", look=True)


def _band(spec: Number, help: str) -> Any:
    return setting(spec, help, section="Bands", look=True)


class GroundSettings(InlandWaterSettings):
    shore: float = _band(
        fraction(0.02), "How far sand reaches above the sea, as a fraction of the land"
    )
    rock_line: float = _band(
        fraction(0.55), "Where grass gives way to rock, as a fraction of the land"
    )
    snow_line: float = _band(fraction(0.72), "Where snow begins, as a fraction of the land")
    cliff_angle: float = _band(Number(49, 1, 89, "°"), "Slopes steeper than this are bare rock")
    strata: float = _band(fraction(0.1), "How strongly the rock is layered")

    sea_colour: tuple[float, ...] = _colour((0.008, 0.06, 0.13), "Colour of deep water", "Sea")
    sand_colour: tuple[float, ...] = _colour((0.56, 0.45, 0.26), "Colour of the shore", "Sand")
    grass_colour: tuple[float, ...] = _colour((0.075, 0.145, 0.03), "Colour of low land", "Grass")
    rock_colour: tuple[float, ...] = _colour((0.19, 0.165, 0.14), "Colour of cliffs", "Rock")
    snow_colour: tuple[float, ...] = _colour((0.86, 0.88, 0.92), "Colour of the peaks", "Snow")
    road_colour: tuple[float, ...] = _colour((0.3, 0.25, 0.19), "Colour of roads", "Road")
    detail: float = setting(
        fraction(0.5),
        "Grain that the material adds, finer than the mesh",
        section="Colours",
        look=True,
    )
    specular: float = setting(
        fraction(0.1), "How much the land shines", section="Colours", look=True
    )
