"""What a terrain's build reports. Lengths are in metres, and pairs are east, north."""

from typing import NotRequired, TypedDict


class TerrainFacts(TypedDict):
    lowest: float  # no tile of the world passes these two
    highest: float
    span: tuple[float, float]  # the heights that the colour bands are spread over
    size: float
    height: float
    erosion: float
    resolution: int
    grid: tuple[int, int]  # vertices
    south_west: tuple[float, float]
    spacing: tuple[float, float]
    sea_level: float
    usual_sea_level: float  # the one that applies while the setting is unset
    base_thickness: NotRequired[float]
    cover_gains: NotRequired[tuple[float, float]]  # for slope and flow, at this resolution
    source_height_unit: NotRequired[float]
