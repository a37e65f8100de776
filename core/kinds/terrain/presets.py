"""Named landscapes. A falloff puts the shore at height 0; other land starts there."""

from typing import Any

from .landform_presets import INLAND, LANDFORM_PRESETS

PRESETS: dict[str, dict[str, Any]] = {
    "island": {
        "falloff": "island",
        "sea_level": 0,
        "seed": 7,
        "height": 135,
        "erosion": 0.65,
        "biome": "temperate",
        "forest": 0.62,
        "plant_size": 0.75,
        "lakes": 0.3,
        "rivers": 0.4,
    },
    "alps": {
        **INLAND,
        "seed": 3,
        "height": 175,
        "ridges": 0.3,
        "erosion": 0.45,
        "biome": "alpine",
        "snow_line": 0.6,
        "plant_size": 0.6,
        "rivers": 0.4,
    },
    "mountain_lake": {
        **INLAND,
        "seed": 3,
        "size": 2600,
        "height": 430,
        "ridges": 0.3,
        "erosion": 0.4,
        "biome": "alpine",
        "forest": 0.7,
        "lakes": 0.5,
        "rivers": 0.5,
    },
    "hills": {
        **INLAND,
        "seed": 3,
        "height": 65,
        "roughness": 0.3,
        "erosion": 0.35,
        "biome": "temperate",
        "rock_line": 1,
        "rivers": 0.4,
    },
    "canyon": {
        **INLAND,
        "seed": 5,
        "height": 95,
        "plateau": 0.6,
        "terraces": 3,
        "deposition": 0.05,
        "biome": "desert",
        "rivers": 0.12,
    },
    "coast": {
        "falloff": "coast",
        "sea_level": 0,
        "seed": 2,
        "height": 150,
        "biome": "temperate",
        "plant_size": 0.75,
    },
    **LANDFORM_PRESETS,
    "blocks": {"falloff": "island", "sea_level": 0, "blocks": True, "size": 96, "height": 18},
}
