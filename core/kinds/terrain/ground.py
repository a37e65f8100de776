"""The layers of a biome's ground: their weights, their colours, and what the material reads.

Layers lie over one another in a fixed order. Each has a coverage, which the material breaks up
with noise into a crisp border at a half, and which here is blended to what is seen from afar.
"""

from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, ramp
from ...geometry.attribute_names import COLOUR
from ...geometry.mesh import Attribute, MeshView
from ...geometry.topology import Grid
from ...heightfield.grids import bordered
from ...heightfield.heightfield import Heightfield
from ...steps import Steps, finish
from .colours import band_line, paint_roads, sea_colours
from .facts import TerrainFacts
from .habitat import Habitat
from .land import shape_land
from .plinth import Plinth
from .settings import TerrainSettings
from .site import FIELDS, Site, bands, has_neighbours

LAYERS = ("soil", "grass", "scree", "sand", "mud", "rock", "snow")  # from the bottom up
ROUGHNESS = dict(zip(LAYERS, (0.95, 0.9, 0.85, 0.8, 0.45, 0.75, 0.55), strict=True))
WET_ROUGHNESS, WET_DARKENING = 0.25, 0.55
# The point attributes, three numbers in each.
PACKED = {
    "ground_stone": ("rock", "scree", "sand"),
    "ground_soil": ("grass", "mud", "wet"),
    "ground_climate": ("snow_altitude", "dryness", "canopy"),
    "ground_marks": ("road", "sea", "hollow"),
}
SNOW_BLEND = 0.12  # of altitude, from the first patches of snow to an unbroken sheet


class Ground(NamedTuple):
    weights: Floats  # (..., 7), in the order of LAYERS, adding up to one
    colour: Floats  # (..., 3), linear
    roughness: Floats


def palette(sand: Any, grass: Any, rock: Any, snow: Any, vector: Any) -> dict[str, Any]:
    """The mean colour of each layer, for arrays or for nodes. `vector` makes one of numbers."""
    earth = (rock * 0.7 + sand * 0.3) * vector(0.5, 0.41, 0.31)
    return {
        "soil": earth * 0.5 + (rock + sand) * rock * vector(0.75, 0.95, 0.9),
        "grass": grass,
        "straw": straw(grass, sand, vector),
        "canopy": grass * vector(0.25, 0.33, 0.4),
        "scree": rock * 0.9 + sand * 0.17,
        "sand": sand,
        "mud": earth * 0.9,
        "rock": rock,
        "snow": snow,
    }


def straw(grass: Any, sand: Any, vector: Any) -> Any:
    return grass * vector(0.6, 0.5, 0.5) + sand * 0.1 + vector(0.11, 0.085, 0.035)


def bare_rock(vertices: int) -> dict[str, Attribute]:
    """The layers with which any mesh shows the ground's rock."""
    values = {"ground_stone": (1, 0, 0), "ground_climate": (-9, 0, 0)}
    tiled = {name: np.tile(np.float32(each), (vertices, 1)) for name, each in values.items()}
    return {name: Attribute.of("POINT", each) for name, each in tiled.items()}


def coverage(habitat: Habitat) -> dict[str, Floats]:
    """Each of the values in PACKED."""
    site = habitat.site
    above = np.minimum(site.above_sea * 0.4, site.above_water)
    return {
        "rock": habitat.rock,
        "scree": habitat.scree,
        "sand": habitat.sand,
        "grass": habitat.turf,
        "mud": habitat.mud,
        "wet": (0.5 + (0.2 - above) * 0.8).clip(-1, 2),  # wide, to interpolate to the waterline
        "snow_altitude": habitat.snow_altitude,
        "dryness": habitat.dryness,
        "canopy": habitat.trees,
        "road": site.paved,
        "sea": (0.5 - site.above_sea * (4 / site.relief)).clip(-1, 2),
        "hollow": site.moisture,
    }


def blend(terrain: TerrainSettings, covered: dict[str, Floats]) -> Ground:
    """As the material looks from afar, with no water over it and no trees on it."""
    snow = (covered["snow_altitude"] - band_line(terrain.snow_line)) * (1 / SNOW_BLEND) + 0.5
    weights = np.empty((len(LAYERS), *snow.shape), np.float32)
    left = np.ones_like(snow)
    for index in range(len(LAYERS) - 1, 0, -1):
        weights[index] = left * ramp(covered.get(LAYERS[index], snow), 0.5, 0.25)
        left -= weights[index]
    weights[0] = left
    flat = weights.reshape(len(LAYERS), -1)

    colours = layer_colours(terrain)
    colour = flat.T @ np.array([colours[name] for name in LAYERS])
    dry = (weights[LAYERS.index("grass")] * covered["dryness"]).reshape(-1, 1)
    colour += dry * (colours["straw"] - colours["grass"])
    wet = ramp(covered["wet"], 0.5, 0.15)
    colour *= 1 - (1 - WET_DARKENING) * wet.reshape(-1, 1)
    roughness = (np.array([*ROUGHNESS.values()], np.float32) @ flat).reshape(snow.shape)
    roughness += (WET_ROUGHNESS - roughness) * wet
    return Ground(np.moveaxis(weights, 0, -1), colour.reshape(*snow.shape, 3).clip(0, 1), roughness)


def layer_colours(terrain: TerrainSettings) -> dict[str, Floats]:
    names = ("sand", "grass", "rock", "snow")
    sand, grass, rock, snow = (np.float32(getattr(terrain, f"{each}_colour")) for each in names)
    return palette(sand, grass, rock, snow, lambda *parts: np.array(parts, np.float32))


def point_layers(habitat: Habitat) -> dict[str, Floats]:
    """The attributes that the material reads, and the vertex colours, with sea and woods shown."""
    terrain, site, covered = habitat.terrain, habitat.site, coverage(habitat)
    ground = blend(terrain, covered)
    colour = np.ones((*site.altitude.shape, 4), np.float32)
    shade = (covered["canopy"] * (1 - ground.weights[..., -1]) * 0.8)[..., None]
    colour[..., :3] = ground.colour + (layer_colours(terrain)["canopy"] - ground.colour) * shade
    paint_roads(terrain, colour, covered["road"])
    if (is_sea := site.above_sea < 0).any():
        depth = site.above_sea[is_sea][:, None] * (-1 / site.relief)
        colour[is_sea, :3] = sea_colours(terrain.sea_colour, terrain.sand_colour, depth)
    packed = {key: np.stack([covered[name] for name in names], -1) for key, names in PACKED.items()}
    return packed | {COLOUR: colour}


def grid_layers(
    terrain: TerrainSettings, facts: TerrainFacts, padded: Heightfield
) -> Steps[dict[str, Floats]]:
    """`point_layers`, as (vertices, 3 or 4), for all but the outermost cells of a grid."""
    shape = padded.inset(1).heights.shape
    layers = {name: np.empty((*shape, 3), np.float32) for name in PACKED}
    layers[COLOUR] = np.empty((*shape, 4), np.float32)
    for rows, site in bands(terrain, facts, padded):
        for name, values in point_layers(Habitat(terrain, site)).items():
            layers[name][rows] = values
        yield rows.stop / shape[0]
    return {name: values.reshape(-1, values.shape[-1]) for name, values in layers.items()}


def surface_layers(
    terrain: TerrainSettings, facts: TerrainFacts, surface: MeshView
) -> dict[str, Floats]:
    """`point_layers` for a mesh as it stands."""
    if padded := padded_grid(terrain, facts, surface):
        layers = finish(grid_layers(terrain, facts, padded))
        plinth = Plinth(Grid(facts["grid"][0] - 1, facts["grid"][1] - 1))
        return {name: plinth.extended(v) if terrain.solid else v for name, v in layers.items()}
    fields = {name: each for name in FIELDS if (each := surface.layer(name)) is not None}
    (x, y, heights), normals = surface.positions().T, surface.normals()
    east, north = normals[:, :2].T / -np.maximum(normals[:, 2], 0.05)
    site = Site.at(terrain, facts, x, y, heights, east, north, fields)
    return point_layers(Habitat(terrain, site))


def padded_grid(
    terrain: TerrainSettings, facts: TerrainFacts, surface: MeshView
) -> Heightfield | None:
    """A mesh's heights and fields with one more cell all round, if it is still the whole grid."""
    (columns, rows), positions = facts["grid"], surface.positions()
    if terrain.is_remeshed or not surface.intact() or len(positions) < rows * columns:
        return None

    def grid(values: Floats) -> Floats:
        return values[: rows * columns].reshape(rows, columns)

    found = {name: surface.layer(name) for name in FIELDS}
    fields = {name: np.pad(grid(each), 1) for name, each in found.items() if each is not None}
    heights = bordered(grid(positions[:, 2]))
    if has_neighbours(terrain):
        heights = finish(shape_land(terrain))[0].heights.copy()
        heights[1:-1, 1:-1] = grid(positions[:, 2])
    (west, south), (east, north) = facts["south_west"], facts["spacing"]
    return Heightfield(heights, (west - east, south - north), (east, north), fields)


def bake(terrain: TerrainSettings, facts: TerrainFacts, padded: Heightfield) -> Ground:
    """Maps of the ground, roads included, for all but the outermost cells of a grid."""
    parts = []
    for _, site in bands(terrain, facts, padded):
        parts.append(ground := blend(terrain, coverage(Habitat(terrain, site))))
        ground.colour[:] += (np.float32(terrain.road_colour) - ground.colour) * site.paved[
            ..., None
        ]
    return Ground(*map(np.concatenate, zip(*parts, strict=True)))
