"""What a terrain's build reports. Lengths are in metres, and pairs are east, north."""

from typing import NotRequired, TypedDict


class MapFacts(TypedDict):
    """Where the vertices lie on the source's map, in its units. A plain picture's are pixels."""

    crs: str
    south_west: tuple[float, float]
    cell: tuple[float, float]
    is_mapped: bool
    height_scale: float  # a height here, over the true one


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
    map: NotRequired[MapFacts]
    crop: NotRequired[tuple[float, float, float, float]]
    track_width: NotRequired[float]
    track_height: NotRequired[float]
    error: NotRequired[float]  # the farthest that an adaptive mesh is from a sample
    latitude: NotRequired[float]  # of the world's middle, in degrees, where the source says
    longitude: NotRequired[float]
