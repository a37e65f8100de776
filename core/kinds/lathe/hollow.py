"""The cavity of a vase or cup: round, and one wall's thickness inside the deepest cuts.

It always takes as many rings as the outside, so that carving never changes the faces. They follow
the outer rings down from the top, and those left over lie on the floor.
"""

import math

import numpy as np

from ...arrays import Floats
from ...settings.specs import SHORTEST
from .settings import MIN_RADIUS, LatheSettings


def round_bore(thinnest: Floats, lathe: LatheSettings) -> Floats:
    """The radius at each ring that lies a wall inside the ring's thinnest part."""
    wall, gap = min(lathe.thicknesses[0], lathe.radius), lathe.length / (lathe.rings - 1)
    reach = reach_in_rings(wall, gap, lathe.rings)
    padded = np.pad(thinnest.astype(np.float64), reach, mode="edge")
    return inset(padded[None, :, None], gap, np.full((1, 1, 1), wall), reach)[:, 0]


def inner_profile(thinnest: Floats, bore: Floats, lathe: LatheSettings) -> Floats:
    """(rings, 2) heights and radii, from the rim inward. With no cavity, they lie on the top."""
    wall, floor = lathe.thicknesses
    heights = np.linspace(0, lathe.length, lathe.rings)
    gap, narrowest = heights[1], MIN_RADIUS * lathe.radius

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


def has_room(thinnest: Floats, lathe: LatheSettings) -> bool:
    return bool(inner_profile(thinnest, round_bore(thinnest, lathe), lathe)[-1, 0] < lathe.length)


def largest_wall(thinnest: Floats, lathe: LatheSettings) -> float:
    """The thickest that leaves a cavity, by bisection, or 0 where the floor is in the way."""
    fits, too_thick = 0.0, min(lathe.thicknesses[0], lathe.radius)
    for _ in range(10):
        wall = max((fits + too_thick) / 2, SHORTEST)
        if has_room(thinnest, lathe.replace(wall=wall)):
            fits = wall
        else:
            too_thick = wall
    return fits


def reach_in_rings(wall: float, gap: float, rings: int) -> int:
    return min(math.ceil(wall / gap), rings - 1)


def inset(profiles: Floats, gap: float, discs: Floats, reach: int) -> Floats:
    """How far out discs can go at each ring before one of them touches its own profile.

    `profiles` is (discs, rings, columns), with `reach` more rings at each end. `discs` is their
    (discs, 1, 1) radii, largest first.
    """
    rings = profiles.shape[1] - 2 * reach
    found = np.full((len(discs), rings, profiles.shape[2]), np.inf, profiles.dtype)
    for step in range(-reach, reach + 1):  # the profile's corners, by how far above the ring
        count = np.count_nonzero(discs >= abs(step * gap))
        across = np.sqrt(np.maximum(discs[:count] ** 2 - (step * gap) ** 2, 0))
        corners = profiles[:count, step + reach : step + reach + rings]
        np.minimum(found[:count], corners - across, out=found[:count])

    # Between its corners, a straight piece is touched by the disc of just one ring.
    rises = np.diff(profiles, axis=1)
    lengths = np.sqrt(rises * rises + gap * gap)
    steps = np.floor(rises * (discs / -gap) / lengths)
    touching = profiles[:, :-1] - steps * rises - lengths * (discs / gap)
    for step in range(max(int(steps.min()), -reach), min(int(steps.max()) + 1, reach)):
        count = np.count_nonzero(discs >= max(step * gap, -(step + 1) * gap))
        piece = np.s_[:count, step + reach : step + reach + rings]
        np.minimum(found[:count], touching[piece], out=found[:count], where=steps[piece] == step)
    return found.min(axis=0)
