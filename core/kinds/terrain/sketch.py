"""From a stroke drawn on the land to the control points of a guide."""

import math

import numpy as np

from ...arrays import Floats, smoothstep
from ...errors import ShapewrightError
from ...hashing import noise
from ...heightfield.distances import evenly_spaced, map_lengths
from .facts import TerrainFacts

SPACINGS = {"ridge": 0.08, "valley": 0.08, "road": 0.04, "pad": 0.025}  # of the size
RIDGE_RISE, VALLEY_DEPTH = 0.4, 0.15  # of the height, at full pressure
SUMMITS = 0.22  # how far a drawn ridge's rise varies from point to point


def control_points(kind: str, stroke: Floats, facts: TerrainFacts) -> Floats:
    """(n, 3) from rows of (x, y, the land's height, the pen's pressure)."""
    length = map_lengths(stroke)[-1] if len(stroke) else 0
    if length < 0.005 * facts["size"]:
        raise ShapewrightError("Hold the button down, and drag across the land.")
    count = max(math.ceil(length / (SPACINGS[kind] * facts["size"])), 3 if kind == "pad" else 1)
    x, y, ground, pressure = evenly_spaced(stroke, count + 1).T
    level = (ground + stroke[:, 2].mean()) / 2  # gullies that the stroke crossed do not count
    if kind == "ridge":
        from_end = np.minimum(np.arange(count + 1), np.arange(count + 1)[::-1])
        taper = 0.55 + 0.45 * smoothstep(from_end / 2.2)
        # On low land it rises as far as the terrain's own summits would.
        rise = np.maximum(facts["span"][0] + facts["height"] - level, RIDGE_RISE * facts["height"])
        taper *= 1 + SUMMITS * noise(count, np.arange(count + 1))
        ground = np.maximum(level + rise * pressure * taper, ground)
    elif kind == "valley":
        foot = facts["span"][0]
        ground = np.maximum(ground - VALLEY_DEPTH * facts["height"] * pressure, (foot + ground) / 2)
        way = 1 if ground[0] >= ground[-1] else -1
        lowest = np.minimum.accumulate(ground[::way])
        # Some even fall, or the first hollow on the way would leave the rest of the floor flat.
        ground = (0.85 * lowest + 0.15 * np.linspace(lowest[0], lowest[-1], count + 1))[::way]
    elif kind == "pad":
        return np.column_stack([x, y, np.full_like(x, ground.mean())])[:-1]
    return np.column_stack([x, y, ground])
