"""Named landscapes. A falloff puts the shore at height 0; other land starts there."""

from typing import Any

from .landform_presets import LANDFORM_PRESETS

_INLAND = {"sea_level": -1000, "base_level": 0}
_GREEN = {"rock_line": 1, "snow_line": 1}

PRESETS: dict[str, dict[str, Any]] = {
    "island": {
        "falloff": "island",
        "sea_level": 0,
        "seed": 7,
        "height": 135,
        "erosion": 0.65,
        "rock_line": 0.66,
        "snow_line": 0.84,
    },
    "alps": {
        **_INLAND,
        "seed": 3,
        "height": 175,
        "ridges": 0.3,
        "erosion": 0.45,
        "snow_line": 0.55,
    },
    "hills": {**_INLAND, **_GREEN, "seed": 3, "height": 65, "roughness": 0.3, "erosion": 0.35},
    "canyon": {
        **_INLAND,
        **_GREEN,
        "seed": 5,
        "height": 55,
        "plateau": 0.6,
        "terraces": 3,
        "deposition": 0.05,
        "cliff_angle": 20,
        "strata": 0.9,
        "sand_colour": (0.62, 0.42, 0.24),
        "grass_colour": (0.36, 0.21, 0.095),
        "rock_colour": (0.36, 0.115, 0.045),
    },
    "coast": {"falloff": "coast", "sea_level": 0, "seed": 2, "height": 150, "snow_line": 0.8},
    "mesa": {
        **_INLAND,
        **_GREEN,
        "seed": 12,
        "height": 110,
        "roughness": 0.3,
        "plateau": 0.18,
        "erosion": 0.25,
        "talus_angle": 30,
        "beds": 1,
        "bed_thickness": 36,
        "bed_dip": 1,
        "cliff_angle": 30,
        "strata": 0.9,
        "sand_colour": (0.62, 0.42, 0.24),
        "grass_colour": (0.42, 0.24, 0.11),
        "rock_colour": (0.38, 0.12, 0.05),
    },
    "dunes": {
        **_INLAND,
        **_GREEN,
        "height": 30,
        "roughness": 0,
        "erosion": 0,
        "dunes": 1,
        "cliff_angle": 89,
        "detail": 0.08,
        "sand_colour": (0.62, 0.38, 0.16),
        "grass_colour": (0.62, 0.35, 0.13),
    },
    "beach": {
        "falloff": "island",
        "sea_level": 0,
        "seed": 4,
        "height": 110,
        "beaches": 0.8,
        "shore": 0.012,
        **_GREEN,
        "sand_colour": (0.7, 0.6, 0.4),
    },
    **LANDFORM_PRESETS,
    "blocks": {"falloff": "island", "sea_level": 0, "blocks": True, "size": 96, "height": 18},
}
