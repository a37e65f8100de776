"""A maze's materials. An animation picks among these, so it shows in every shading mode."""

import colorsys

import numpy as np

from ....core.colour import from_srgb
from ....core.kinds.maze.timeline import COLOURS, HUES
from ...live.materials import MaterialSpec, vertex_colours

FLOOR_MATERIAL = MaterialSpec("Maze Floor", (0.07, 0.13, 0.17), roughness=0.7)
WALL_MATERIAL = MaterialSpec("Maze Wall", (0.72, 0.66, 0.55), roughness=0.6)
BAKED = MaterialSpec("Maze Baked", WALL_MATERIAL.colour, roughness=0.6, detail=vertex_colours)


def _named(*names: str) -> list[MaterialSpec]:
    return [MaterialSpec(f"Maze {name}", COLOURS[name], roughness=0.5) for name in names]


def _region(number: int) -> MaterialSpec:
    """Round the colour wheel from teal, light and deep in turn."""
    hue = (0.49 + number / HUES) % 1
    shade = colorsys.hsv_to_rgb(hue, *((0.55, 0.97) if number % 2 else (0.8, 0.8)))
    red, green, blue = from_srgb(np.array(shade)).tolist()
    return MaterialSpec(f"Maze Region {number:02}", (red, green, blue), roughness=0.7)


SOLUTION = _named("Route", "Start", "Goal")
FITTINGS = [MaterialSpec("Maze Label", (0.85, 0.45, 0.08), roughness=0.4), *_named("Start", "Goal")]
STATES = _named("Frontier", "Visited", "Abandoned")
CELLS = [*STATES, *map(_region, range(HUES))]
