"""The maze's presets."""

from typing import Any

from .surface import globe

PRESETS: dict[str, dict[str, Any]] = {
    "puzzle": {},
    "honeycomb": {"grid": "hex", "rows": 14, "algorithm": "backtracker"},
    "labyrinth": {"grid": "polar", "rows": 7, "algorithm": "backtracker"},
    "triangles": {"grid": "triangle", "columns": 19, "rows": 10},
    "weave": {"weave": 1, "algorithm": "backtracker", "wall_height": 0.4},
    "globe": {"surface": globe(7, 2)},
    "level": {
        "cell_size": 3,
        "wall_height": 3,
        "wall_thickness": 0.4,
        "braid": 0.4,
        "show_solution": False,
    },
    "print": {
        "columns": 15,
        "rows": 15,
        "cell_size": 0.008,
        "wall_height": 0.006,
        "wall_thickness": 0.0016,
        "floor_thickness": 0.002,
    },
    "puzzle_box": {
        "grid": "cylinder",
        "sleeve": True,
        "columns": 16,
        "rows": 8,
        "difficulty": 0.85,
        "cell_size": 0.007,
        "wall_height": 0.002,
        "wall_thickness": 0.002,
        "floor_thickness": 0.002,
        "show_solution": False,
    },
    "marble": {
        "grid": "hex",
        "ball": 0.006,
        "plate": 0.15,
        "wall_height": 0.007,
        "wall_thickness": 0.0016,
        "floor_thickness": 0.0024,
        "difficulty": 0.7,
        "cups": True,
        "traps": 4,
        "show_solution": False,
    },
}
