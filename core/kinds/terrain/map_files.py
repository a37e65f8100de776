"""The maps that go with a heightmap, each of which is written in any engine's layout."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from . import ground
from .engines import Layout, Save, picture
from .maps import TerrainMaps, in_eight_bits


class MapFile(NamedTuple):
    grid: Floats
    save: Save
    note: str = ""


class MapKind(NamedTuple):
    label: str
    make: Callable[[Layout], MapFile]


def _grey(
    grid: Callable[[TerrainMaps], Floats], note: str, depth: int = 8
) -> Callable[..., MapFile]:
    return lambda layout: MapFile(grid(layout.maps), picture(depth), note)


def _normal(layout: Layout) -> MapFile:
    grid = layout.maps.normal_map()
    if layout.flips_green:
        grid[..., 1] = 1 - grid[..., 1]
    green = "south (DirectX)" if layout.flips_green else "north (OpenGL)"
    return MapFile(grid, picture(8), f"Red is east and green is {green}.")


def _colour(layout: Layout) -> MapFile:
    return MapFile(layout.maps.colour_map(), picture(8))


def splat(weights: Floats, channels: slice | int = slice(None), note: str = "") -> MapFile:
    """Some of the weights, rounded together once they have their final size."""
    return MapFile(
        weights, lambda path, tile: picture(8)(path, in_eight_bits(tile)[..., channels]), note
    )


def _splat(layout: Layout) -> MapFile:
    return splat(
        layout.maps.splat_weights(), note="Red is sand, green grass, blue rock, alpha snow."
    )


def _weight(name: str, layout: Layout) -> MapFile:
    maps = layout.maps
    if name not in maps.layers:
        return MapFile(np.zeros_like(maps.land.heights), picture(8), f"Only a biome has {name}.")
    number = maps.layers.index(name)
    before = maps.weights[..., :number].sum(axis=-1)
    return splat(np.stack([before, maps.weights[..., number]], axis=-1), 1)


def _erosion(name: str, layout: Layout) -> MapFile:
    grid, metres = layout.maps.erosion_map(name)
    return MapFile(grid, picture(16), f"White is {metres:.5g} m.")


MAPS = {
    "colour": MapKind("Colour Map", _colour),
    "normal": MapKind("Normal Map", _normal),
    "roughness": MapKind("Roughness Map", _grey(TerrainMaps.roughness_map, "")),
    "occlusion": MapKind("Occlusion Map", _grey(lambda maps: maps.occlusion, "White is open sky.")),
    "slope": MapKind("Slope Map", _grey(TerrainMaps.slope_map, "White is 90°.")),
    "flow": MapKind("Flow Map", _grey(TerrainMaps.flow, "", 16)),
    "wear": MapKind("Wear Map", partial(_erosion, "wear")),
    "deposit": MapKind("Deposit Map", partial(_erosion, "deposit")),
    "water": MapKind("Water Mask", _grey(TerrainMaps.water_map, "White is sea, lake or river.")),
    "road": MapKind("Road Mask", _grey(TerrainMaps.road_map, "")),
}
SPLAT_MAP = MapKind("Splat Map", _splat)
WEIGHTS = {
    name: MapKind(f"{name.title()} Weights", partial(_weight, name)) for name in ground.LAYERS
}
