"""What each biome sets: the settings that choosing it brings, and the make-up of its ground."""

from typing import Any, NamedTuple

from ...settings.specs import Option

GREEN = (0.075, 0.145, 0.03)  # the plant models' own foliage, which the colour settings tint


class Biome(NamedTuple):
    turf: float  # how much of the open ground is under grass
    sandy: float  # how much of the level ground is sand
    dryness: float  # how much of the grass is straw
    thirst: float  # how closely plants keep to moist ground
    conifer_line: float  # conifers above this fraction of the tree line, broadleaves below
    palm_line: float  # palms below this fraction


BIOMES = {
    "none": Biome(1, 0, 0.25, 0.3, 0.5, -9),
    "alpine": Biome(1, 0, 0.3, 0.25, -0.25, -9),
    "temperate": Biome(1, 0, 0.22, 0.35, 0.55, -9),
    "tropical": Biome(1, 0, 0.08, 0.3, 9, 0.14),
    "desert": Biome(0.1, 0.5, 0.95, 1, 9, 9),
    "arctic": Biome(0.6, 0, 0.7, 0.6, -9, -9),
}
OPTIONS = (
    Option(0, "none", "None", "Plain vertex colours"),
    Option(1, "alpine", "Alpine", "Spruce forest and meadows, under scree, grey rock and snow"),
    Option(2, "temperate", "Temperate", "Broadleaved woods and grassland, with conifers higher up"),
    Option(3, "tropical", "Tropical", "Palms on pale sand, and dense forest on dark rock"),
    Option(4, "desert", "Desert", "Layered red rock, sand and scrub"),
    Option(5, "arctic", "Arctic", "Snow, dark rock and tundra"),
)

_NAMES = (
    *("forest", "shrubs", "rocks", "grass"),
    *("rock_line", "snow_line", "cliff_angle", "strata"),
    *("sand_colour", "grass_colour", "rock_colour", "leaf_colour"),
)
_VALUES = {
    "none": (
        *(0, 0, 0, 0, 0.55, 0.72, 49, 0.1),
        *((0.56, 0.45, 0.26), GREEN, (0.19, 0.165, 0.14), GREEN),
    ),
    "alpine": (
        *(0.6, 0.3, 0.5, 0.8, 0.58, 0.68, 54, 0.12),
        *((0.36, 0.31, 0.23), (0.085, 0.145, 0.028), (0.16, 0.152, 0.135), GREEN),
    ),
    "temperate": (
        *(0.5, 0.45, 0.25, 0.9, 0.85, 1, 55, 0.2),
        *((0.52, 0.43, 0.28), (0.085, 0.155, 0.028), (0.17, 0.15, 0.12), GREEN),
    ),
    "tropical": (
        *(0.75, 0.7, 0.15, 0.8, 1, 1, 62, 0.1),
        *((0.7, 0.6, 0.42), (0.085, 0.17, 0.022), (0.12, 0.105, 0.09), (0.07, 0.17, 0.022)),
    ),
    "desert": (
        *(0, 0.4, 0.5, 0.35, 1, 1, 36, 0.9),
        *((0.55, 0.34, 0.18), (0.17, 0.17, 0.06), (0.36, 0.15, 0.07), (0.13, 0.16, 0.07)),
    ),
    "arctic": (
        *(0.08, 0.2, 0.6, 0.4, 0.3, 0.14, 44, 0.35),
        *((0.2, 0.19, 0.17), (0.12, 0.115, 0.04), (0.11, 0.108, 0.11), (0.075, 0.115, 0.04)),
    ),
}
SETTINGS: dict[str, dict[str, Any]] = {
    biome: dict(zip(_NAMES, values, strict=True)) for biome, values in _VALUES.items()
}
