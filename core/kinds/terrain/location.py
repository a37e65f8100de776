"""Between a terrain's own space and the map that its source came from."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...heightfield import places
from ...map_grid import Box, MapGrid
from .facts import TerrainFacts


@dataclass(frozen=True)
class Location:
    """The same vertices as two grids: in the terrain's metres, and on the map."""

    own: MapGrid
    map: MapGrid
    is_mapped: bool  # or else the map is a picture's pixels
    height_scale: float

    @staticmethod
    def of(facts: TerrainFacts) -> "Location":
        """Generated land is its own map."""
        own = own_grid(facts)
        if not (found := facts.get("map")):
            return Location(own, own, False, 1)
        (west, south), (east, north) = found["south_west"], found["cell"]
        grid = MapGrid(found["crs"], (west, south), (east, north), own.shape)
        return Location(own, grid, found["is_mapped"], found["height_scale"] or 1)

    def on_map(self, points: Floats) -> Floats:
        return _between(points, self.own, self.map)

    def in_degrees(self, points: Floats) -> Floats:
        return places.in_degrees(self.on_map(points), self.map.crs)

    def from_degrees(self, points: Floats, purpose: str, source: str) -> Floats:
        """NaN for those that the map cannot show."""
        degrees = degrees_for(purpose, self.map.crs, source or "generated land")
        return _between(places.onto_map(points, degrees, self.map), self.map, self.own)

    def outside(self, name: str, box: Box, crs: str) -> ShapewrightError:
        return ShapewrightError(
            f"{name} ({places.described(box, crs)}) does not overlap the land, which covers "
            f"{places.described(self.map.box, self.map.crs)}."
        )


def own_grid(facts: TerrainFacts) -> MapGrid:
    (west, south), (east, north) = facts["south_west"], facts["spacing"]
    return MapGrid("", (west, south), (east, north), (facts["grid"][1], facts["grid"][0]))


def _between(points: Floats, grid: MapGrid, other: MapGrid) -> Floats:
    return (points[:, :2] - grid.south_west) * np.divide(other.cell, grid.cell) + other.south_west


def degrees_for(purpose: str, crs: str, name: str) -> str:
    if not (degrees := places.degrees_of(crs)):
        raise ShapewrightError(
            f"{purpose} needs latitude and longitude, and {name} does not say where it is."
        )
    return degrees
