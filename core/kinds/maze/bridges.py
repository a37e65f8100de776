"""The shape of a weave's bridges: a deck between two ramps, an arch under it, and parapets."""

import math
from typing import NamedTuple

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...errors import ShapewrightError
from ...libraries import Shell
from .settings import MazeSettings
from .sizing import limit
from .solid import Sizes
from .tiling import Tiling

HEADROOM, DECK = 0.75, 0.5  # of the walls' height, and of their thickness
PARAPET = 0.6  # of the headroom: a ball cannot roll over it
HAIR = 0.02  # of a wall, to keep faces from almost coinciding, which leaves slivers
ARCH_STEPS = 8


class Bridge(NamedTuple):
    """Heights above the floor, in cells: of the arch, the deck's top and the parapets."""

    headroom: float
    rise: float
    top: float

    @staticmethod
    def of(maze: MazeSettings, sizes: Sizes) -> "Bridge":
        height, width = sizes.wall_height, 1 - sizes.wall_thickness
        deck = min(DECK * sizes.wall_thickness, height / 4)
        headroom = min((height - deck) / 2 if maze.lid else HEADROOM * height, width)
        if maze.ball:
            headroom = (maze.ball + maze.clearance) / sizes.cell
        if maze.lid and 2 * headroom + deck > height * (1 + 1e-6):
            least = limit((2 * headroom + DECK * sizes.wall_thickness) * sizes.cell, math.ceil)
            raise ShapewrightError(
                f"The ball cannot cross a bridge under the lid. A wall_height of {least} would do."
            )
        rise = headroom + deck
        return Bridge(headroom, rise, rise + PARAPET * headroom)


def lifts(tiling: Tiling, bridge: Bridge) -> Floats:
    """How far above the floor the middle of each cell is."""
    heights = np.zeros(tiling.count)
    if tiling.crossings:
        heights[tiling.crossings.lines[:, 1:4]] = np.array([0.5, 1, 0.5]) * bridge.rise
    return heights


def shells(tiling: Tiling, sizes: Sizes, bridge: Bridge) -> tuple[list[Shell], list[Shell]]:
    """The decks and the parapets, in cells. They reach into the floor and the walls."""
    assert tiling.crossings
    half, floor = sizes.wall_thickness / 2, sizes.floor_thickness
    hair = HAIR * min(sizes.wall_thickness, sizes.wall_height)
    sunk = min(floor / 2, HAIR * bridge.rise)
    toe, pier = 1.5 + sunk / bridge.rise, 0.5 - half + hair
    deck = [(pier, -sunk), (toe, -sunk), (0.5, bridge.rise)]
    top = max(bridge.top, sizes.wall_height * (1 - HAIR))
    foot = min(top - bridge.rise, sizes.wall_height * (1 - HAIR))
    parapet = [(pier + hair, -sunk / 2), (1.5, -sunk / 2), (1.5, foot), (0.5, top)]

    def extruded(side: list[tuple[float, float]], height: float, near: float, far: float) -> Shell:
        radius = min(side[0][0], bridge.headroom / 2)
        angles = np.linspace(np.pi / 2, 0, ARCH_STEPS + 1)
        arch = np.stack([np.cos(angles), np.sin(angles)], axis=1) * radius
        east = np.concatenate([arch + np.array([side[0][0], height]) - radius, side])
        profile = np.concatenate([east, east[::-1] * (-1, 1)])
        return libraries.provided().extrude([profile], near, far)

    lines = tiling.crossings.lines
    middles = tiling.centres[lines[:, 2]] + np.array([0, 0, floor])
    ahead = (tiling.centres[lines[:, 3]] - tiling.centres[lines[:, 2]]).round()
    up = np.broadcast_to([0, 0, 1], ahead.shape)
    frames = np.stack([ahead, up, np.cross(ahead, up)], axis=1)

    def placed(*parts: Shell) -> list[Shell]:
        return [
            (points @ frame + middle, triangles)
            for points, triangles in parts
            for frame, middle in zip(frames, middles, strict=True)
        ]

    inner, outer = 0.5 - half + hair, 0.5 + half - hair
    sides = ((inner, outer), (-outer, -inner))
    return placed(extruded(deck, bridge.headroom + hair, -0.5, 0.5)), placed(
        *(extruded(parapet, bridge.headroom + 2 * hair, *each) for each in sides)
    )
