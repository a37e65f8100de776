"""Named landscapes. A falloff puts the shore at height 0; other land starts there."""

from typing import Any

from .landform_presets import GREEN, INLAND, LANDFORM_PRESETS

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
        **INLAND,
        "seed": 3,
        "height": 175,
        "ridges": 0.3,
        "erosion": 0.45,
        "snow_line": 0.55,
    },
    "hills": {**INLAND, **GREEN, "seed": 3, "height": 65, "roughness": 0.3, "erosion": 0.35},
    "canyon": {
        **INLAND,
        **GREEN,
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
    **LANDFORM_PRESETS,
    "blocks": {"falloff": "island", "sea_level": 0, "blocks": True, "size": 96, "height": 18},
}
