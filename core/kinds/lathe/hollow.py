"""The cavity of a vase or cup: round, and one wall's thickness inside the deepest cuts.

It always takes as many rings as the outside, so that carving never changes the faces. They follow
the outer rings down from the top, and those left over lie on the floor.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...arrays import Floats
from ...steps import chunks
from .settings import MIN_RADIUS, LatheSettings


def inner_profile(thinnest: Floats, lathe: LatheSettings) -> Floats:
    """(rings, 2) heights and radii, from the rim inward. With no room, they lie flat on the top."""
    wall, floor = lathe.thicknesses
    heights = np.linspace(0, lathe.length, lathe.rings)
    gap, narrowest = heights[1], MIN_RADIUS * lathe.radius
    bore = _inset(thinnest.astype(np.float64), gap, min(wall, lathe.radius))

    # The floor stands on the highest ring that is too thin, or else on the base.
    bottom = heights[thinnest - wall < narrowest].max(initial=0) + floor
    bottom = max(bottom, heights[bore < narrowest].max(initial=-gap) + gap)
    lowest_ring = math.ceil(bottom / gap - 1e-6)
    side = np.stack([heights, bore], axis=1)[max(lowest_ring, 1) :][::-1]
    # A floor just under a ring is raised to it, to leave no sliver.
    if len(side) and side[-1, 0] - bottom > gap / 10:
        side = np.concatenate([side, [(bottom, np.interp(bottom, heights, bore))]])

    if len(side) < 2:
        side, edge = side[:0], (lathe.length, thinnest[-1])
    else:
        edge = side[-1]
    fractions = np.linspace(1, 0, lathe.rings - len(side) + 2)[1:-1]
    return np.concatenate(
        [side, np.stack([np.full_like(fractions, edge[0]), edge[1] * fractions], 1)]
    )


def _inset(profile: Floats, gap: float, wall: float) -> Floats:
    """The radius at each ring that lies `wall` from the profile, measured square to it."""
    reach = min(math.ceil(wall / gap), len(profile) - 1)
    padded = np.pad(profile, reach, mode="edge")
    slopes = np.diff(padded) / gap
    # Each straight piece of the profile within reach, by where it starts above the ring.
    starts = np.arange(-reach, reach) * gap
    low, high = np.maximum(starts, -wall), np.minimum(starts + gap, wall)
    radius, slope, square_to = (
        sliding_window_view(each, 2 * reach)
        for each in (padded[:-1], slopes, -wall * slopes / np.hypot(1, slopes))
    )
    inset = np.empty(len(profile))
    for part in chunks(len(profile), 65536 // reach):
        nearest = np.clip(square_to[part], low, high)
        across = np.sqrt(np.maximum(wall**2 - nearest**2, 0))
        inset[part] = (radius[part] + slope[part] * (nearest - starts) - across).min(axis=1)
    return inset
