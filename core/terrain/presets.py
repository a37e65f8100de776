"""Named landscapes. A falloff puts the shore at height 0; other land starts there."""

from typing import Any

_SHORE = {"sea_level": 0}
_INLAND = {"sea_level": -1000}

PRESETS: dict[str, dict[str, Any]] = {
    "island": _SHORE
    | {"falloff": "island", "seed": 7, "height": 135, "snow_line": 0.84, "rock_line": 0.62},
    "alps": _INLAND
    | {
        "seed": 5,
        "height": 180,
        "ridges": 0.3,
        "erosion": 0.6,
        "rock_line": 0.45,
        "snow_line": 0.56,
    },
    "hills": _INLAND
    | {"seed": 3, "height": 90, "roughness": 0.3, "erosion": 0.3, "deposition": 0.8}
    | {"rock_line": 1, "snow_line": 1, "cliff_angle": 38},
    "canyon": _INLAND
    | {"seed": 12, "height": 75, "plateau": 0.75, "terraces": 4, "erosion": 0.4, "deposition": 0.05}
    | {"rock_line": 1, "snow_line": 1, "cliff_angle": 20, "strata": 0.9}
    | {"grass_colour": (0.36, 0.21, 0.095), "rock_colour": (0.36, 0.115, 0.045)}
    | {"sand_colour": (0.62, 0.42, 0.24)},
    "coast": _SHORE | {"falloff": "coast", "seed": 2, "height": 150, "snow_line": 0.8},
    "blocks": _SHORE | {"falloff": "island", "seed": 4, "blocks": True, "size": 96, "height": 22},
}
