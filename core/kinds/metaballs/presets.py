"""The named looks."""

import colorsys
import math
from typing import Any

import numpy as np

from .shapes import Shapes, capsules

PALETTE = (
    (0.85, 0.07, 0.04),
    (1.0, 0.5, 0.02),
    (0.02, 0.35, 0.75),
    (0.95, 0.72, 0.08),
    (0.02, 0.55, 0.35),
    (0.55, 0.06, 0.55),
)
SPLASH = (
    (0, 0, 0.9, 0.42),
    (1.5, 0.3, 1.3, 0.26),
    (-1.15, -0.35, 1.75, 0.2),
    (0.2, 0.5, 2.5, 0.14),
    (-1.0, 0.9, 0.45, 0.13),
    (0.9, -1.2, 0.35, 0.1),
)
# Beads that shrink as they wind upwards.
SWIRL = tuple(
    (
        round(1.35 * 0.955**k * math.cos(0.62 * k), 3),
        round(1.35 * 0.955**k * math.sin(0.62 * k), 3),
        round(4.7 - 4.3 * 0.955**k, 3),
        round(0.37 * 0.955**k, 3),
    )
    for k in range(30)
)
RAINBOW = tuple(colorsys.hsv_to_rgb(k / 40, 0.97, 0.85) for k in range(30))
PUDDLE = (
    (-1.2, -0.5, 0, 0.34),
    (0.3, -1.25, 0, 0.26),
    (1.45, -0.1, 0, 0.3),
    (0.55, 1.2, 0, 0.24),
    (-0.9, 1.0, 0, 0.2),
    (2.7, 1.3, 0, 0.12),
    (0.05, 0, 0, -0.1),
)
BLOB = (
    (0, 0, 0.9, 0.8),
    (1.4, 0.3, 1.3, 0.5),
    (-1.1, -0.35, 1.7, 0.42),
    (0.2, 0.35, 2.05, 0.33),
    (-1, 0.85, 0.4, 0.36),
    (0.8, -0.75, 0.35, 0.3),
)


def _creature() -> dict[str, Any]:
    """A fox that faces along -Y. Its left side is the mirror image of its right."""
    fur, cream, dark = (0.8, 0.2, 0.025), (0.9, 0.8, 0.62), (0.035, 0.018, 0.012)
    limbs = (  # from, to, the radius at each, softness, colour
        ((0, -0.5, 1.12), (0, 0.55, 1.14), 0.35, 0.27, 0.6, fur),  # body
        ((0, -0.68, 1.25), (0, -0.95, 1.62), 0.22, 0.17, 0.7, fur),  # neck
        ((0, -0.78, 1.08), (0, -0.98, 1.42), 0.17, 0.12, 0.7, cream),  # bib
        ((0, -1.24, 1.7), (0, -1.58, 1.63), 0.13, 0.06, 0.7, cream),  # muzzle
        ((0.16, -1, 1.96), (0.25, -0.98, 2.24), 0.11, 0.025, 0.5, fur),  # ear
        ((0.21, -0.52, 1), (0.21, -0.48, 0.55), 0.15, 0.075, 0.7, fur),  # shoulder
        ((0.21, -0.48, 0.48), (0.21, -0.53, 0.12), 0.07, 0.058, 0.5, dark),  # foreleg
        ((0.2, 0.58, 1.03), (0.24, 0.46, 0.7), 0.22, 0.11, 0.6, fur),  # thigh
        ((0.24, 0.5, 0.63), (0.24, 0.76, 0.42), 0.09, 0.06, 0.5, fur),  # shin
        ((0.24, 0.78, 0.36), (0.24, 0.72, 0.12), 0.058, 0.055, 0.5, dark),  # hock
        ((0, 0.88, 1.24), (0, 1.42, 1.42), 0.08, 0.22, 0.6, fur),  # tail
        ((0, 1.62, 1.56), (0, 1.88, 1.92), 0.18, 0.04, 0.6, cream),  # its tip
    )
    paw = {"shape": "box", "size": [1, 1.6, 0.75], "rounding": 0.8, "softness": 0.5}
    others = (
        ((0, -1.06, 1.76, 0.23), {"shape": "ellipsoid", "size": [1.15, 1, 0.9]}, fur),  # head
        ((0, -1.65, 1.65, 0.045), {"softness": 0.5, "strength": 2}, dark),  # nose
        ((0.13, -1.28, 1.85, 0.026), {"softness": 0.7, "strength": 12}, dark),  # eye
        ((0.21, -0.59, 0.06, 0.08), paw, dark),
        ((0.24, 0.66, 0.06, 0.08), paw, dark),
    )
    starts, ends, first, last, softness, colours = map(np.array, zip(*limbs, strict=True))
    balls, rows = capsules(starts, ends, first, last, softness)
    more_balls, more_shapes, more_colours = zip(*others, strict=True)
    return {
        "balls": (*balls.round(3).tolist(), *more_balls),
        "shapes": (*Shapes(rows.round(2)).plain(), *more_shapes),
        "colours": (*colours.tolist(), *more_colours),
        "falloff": "smooth",
        "mirror": "x",
        "cell_size": 0.018,
    }


def _lava_lamp() -> dict[str, Any]:
    """Drops of wax that leave a pool, pass each other, and melt into a cap."""
    pool, cap = (0.0, 0.0, 0.3, 0.5), (0.0, 0.0, 4.3, 0.3)
    drops = (  # x, y, radius, stretch, cycles, phase
        (0.22, 0.05, 0.36, 1.45, 1, 0.23),
        (-0.3, -0.12, 0.27, 1.3, 1, 0.68),
        (-0.12, 0.28, 0.3, 1.6, 1, 0.9),
        (0.08, -0.32, 0.18, 1.25, 2, 0.12),
        (-0.3, 0.18, 0.15, 1.15, 2, 0.6),
        (0.3, -0.2, 0.2, 1.3, 1, 0.42),
    )
    balls, sizes, rises = [pool, cap], [(1.9, 1.9, 0.7), (1.8, 1.8, 0.7)], [(0.0, 1, 0.0)] * 2
    for x, y, radius, stretch, cycles, phase in drops:
        bottom = pool[2] + radius * stretch / 2
        rise = round(cap[2] - radius * stretch - bottom, 2)
        balls.append((x, y, round(bottom + rise * math.sin(math.pi * phase) ** 2, 3), radius))
        sizes.append((1, 1, stretch))
        rises.append((rise, cycles, phase))
    red, orange, amber = (0.85, 0.04, 0.02), (1, 0.2, 0.015), (1, 0.42, 0.02)
    return {
        "balls": balls,
        "shapes": [{"shape": "ellipsoid", "size": size, "softness": 1.5} for size in sizes],
        "colours": (amber, red, orange, red, orange, amber, orange, red),
        "rises": rises,
        "falloff": "smooth",
        "cell_size": 0.04,
    }


PRESETS = {
    "blob": {"balls": BLOB, "falloff": "smooth"},
    "splash": {},
    "swirl": {"balls": SWIRL, "colours": RAINBOW, "falloff": "smooth"},
    "dented": {"balls": ((0, 0, 1.1, 1.3), (0.3, -0.65, 1.75, -0.3))},
    "puddle": {"balls": PUDDLE, "flat": True, "thickness": 0.2},
    "radial": {"balls": PUDDLE, "flat": True, "outline": "radial", "threshold": 0.95},
    "creature": _creature(),
    "lava_lamp": _lava_lamp(),
}
