"""The settings that choosing elevation files, or dragging a crop, stands for."""

import os
from collections.abc import Sequence
from typing import Any

from ...arrays import Floats
from ...map_grid import WGS84, box_around
from .facts import TerrainFacts
from .kind import Terrain
from .location import Location
from .mosaic import source_grid


def imported(paths: Sequence[str], max_resolution: int, **values: Any) -> Terrain:
    """At the files' own resolution, unless that is higher."""
    source, *others = sorted(map(os.path.abspath, paths))
    folder = os.path.dirname(source)
    names = [os.path.basename(each) if os.path.dirname(each) == folder else each for each in others]
    terrain = Terrain(source=source, mosaic="; ".join(names), **values)
    is_large = max(source_grid(terrain).shape) > max_resolution
    return terrain.replace(resolution=max_resolution) if is_large else terrain


def cropped_to(terrain: Terrain, facts: TerrainFacts, corners: Floats) -> dict[str, Any]:
    """The changes that keep the box round some points of the terrain's space.

    A box on a projected map is no box in degrees, so it is kept in the map's own units.
    """
    location = Location.of(facts)
    units = "degrees" if location.map.crs == WGS84 else "map"
    changes: dict[str, Any] = {"crop": box_around(location.on_map(corners)), "crop_units": units}
    cells = max(source_grid(terrain.replace(**changes)).shape) - 1
    if terrain.resolution and cells < terrain.world_cells and not terrain.blocks:
        changes["resolution"] = None  # more vertices would add no detail
    return changes
