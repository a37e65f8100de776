"""The shape of a weave's bridges: a deck between two ramps, an arch under it, and parapets."""

import math
from typing import Any, NamedTuple

import numpy as np

from ... import libraries
from ...arrays import Bools, Floats, Ints
from ...errors import ShapewrightError
from ...geometry.primitives import joined_indices
from ...geometry.slivers import without_slivers
from ...libraries import Shell
from .bending import Bends, cut_across
from .conditions import WOVEN_SIDES
from .settings import MazeSettings
from .sizing import limit
from .solid import Sizes
from .tiling import Crossings, Tiling

HEADROOM, DECK = 0.75, 0.5  # of the walls' height, and of their thickness
PARAPET = 0.6  # of the headroom: a ball cannot roll over it
HAIR = 0.02  # of a wall, to keep faces from almost coinciding, which leaves slivers
LEDGE = 0.15  # of a wall: edges that fan out from nearer behind its face cut slivers in it
FOOTING = 0.04  # in cells
ARCH_STEPS, FEWER_STEPS, MANY_BRIDGES = 8, 3, 40


class Bridge(NamedTuple):
    """Heights above the floor, in cells: of the arch, the deck's top and the parapets."""

    headroom: float
    rise: float
    top: float

    @staticmethod
    def of(maze: MazeSettings, sizes: Sizes) -> "Bridge":
        height = sizes.wall_height
        width = (1 - sizes.wall_thickness) * math.tan(math.pi / WOVEN_SIDES[maze.grid])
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


def shell(tiling: Tiling, sizes: Sizes, bridge: Bridge) -> tuple[Shell, Bools]:
    """Every bridge, in cells, and which triangles belong to parapets.

    They reach into the floor and the walls.
    """
    assert tiling.crossings
    lines = tiling.crossings.lines
    steps = FEWER_STEPS if len(lines) > MANY_BRIDGES or tiling.crossings.is_round else ARCH_STEPS
    (points, triangles), is_parapet = _one(tiling.crossings, sizes, bridge, steps)
    if tiling.crossings.is_round:
        return _bent(tiling, sizes, (points, triangles), is_parapet)
    middles = tiling.centres[lines[:, 2]] + np.array([0, 0, sizes.floor_thickness])
    x, y, _ = (tiling.centres[lines[:, 3]] - tiling.centres[lines[:, 2]]).T
    turn = math.tau / tiling.crossings.sides
    placed = _turned(points, np.round(np.arctan2(y, x, dtype=float) / turn) * turn)
    firsts = len(points) * np.arange(len(lines))[:, None, None]
    every = (placed + middles[:, None]).reshape(-1, 3), (triangles + firsts).reshape(-1, 3)
    return every, np.tile(is_parapet, len(lines))


def _bent(tiling: Tiling, sizes: Sizes, one: Shell, is_parapet: Bools) -> tuple[Shell, Bools]:
    bends = Bends.of(tiling)
    ways, shapes = np.unique(2 * bends.cuts_per_cell() + bends.runs_round, return_inverse=True)
    points, triangles, flags = [], [], []
    for shape, (cuts, runs_round) in enumerate(zip(*np.divmod(ways, 2), strict=True)):
        turned = _turned(one[0], np.array([0 if runs_round else np.pi / 2]))[0]
        (flat, faces), parents = cut_across((turned, one[1]), int(cuts))
        alike = bends.chosen(np.flatnonzero(shapes == shape))
        points += list(alike.bent(flat, sizes.wall_thickness, sizes.floor_thickness))
        triangles += [faces] * len(alike.spans)
        flags += [is_parapet[parents]] * len(alike.spans)
    every = np.concatenate(points), np.concatenate(joined_indices(points, triangles))
    return every, np.concatenate(flags)


def deck_heights(tiling: Tiling, bridge: Bridge, points: Floats, owners: Ints) -> Floats:
    """How far above the floor the deck is at these points, on the bridges with these numbers."""
    assert tiling.crossings
    if tiling.crossings.is_round:
        along = Bends.of(tiling).chosen(owners).distances(points)
    else:
        span, ramp = (tiling.centres[tiling.crossings.lines[owners, k]] for k in (2, 3))
        along = np.abs(((points - span) * (ramp - span)).sum(axis=1))
    return (1.5 - along).clip(0, 1) * bridge.rise


def _turned(points: Floats, angles: Floats) -> Floats:
    """(angles, points, 3), about the upright axis."""
    plan = (points[:, 0] + 1j * points[:, 1]) * np.exp(1j * angles).round(12)[:, None]
    return np.stack(np.broadcast_arrays(plan.real, plan.imag, points[:, 2]), axis=2)


def _one(crossings: Crossings, sizes: Sizes, bridge: Bridge, steps: int) -> tuple[Shell, Bools]:
    """A bridge along X, whose tunnel leaves by the cell's next side."""
    library, sides = libraries.provided(), crossings.sides
    side = math.tan(math.pi / sides)
    thickness, height = sizes.wall_thickness, sizes.wall_height
    hair = HAIR * min(thickness * side, height)
    inner = side * ((1 - thickness) / 2 + LEDGE * thickness)
    # A curved wall is made of flat faces, through which a parapet might show.
    outer = side * (1 + thickness) / 2 - (LEDGE * thickness if crossings.is_round else hair)
    sunk = min(sizes.floor_thickness / 2, HAIR * bridge.rise)
    top = max(bridge.top, height * (1 - HAIR))
    foot = min(top - bridge.rise, height * (1 - HAIR))

    def extruded(east: Any, south: float, north: float) -> Shell:
        """An upright profile, from its eastern half."""
        profile = np.concatenate([east, np.array(east)[::-1] * (-1, 1)])
        points, triangles = library.extrude([profile], -north, -south)
        return points[:, [0, 2, 1]] * (1, -1, 1), triangles

    toe = 1.5 + sunk / bridge.rise
    # A cylinder's floor is flat facets, which dip between their edges.
    deep = max(sunk, min(sizes.floor_thickness / 2, FOOTING)) if crossings.is_round else sunk
    footing = [(toe, -deep)] * (deep > sunk)
    deck = extruded([*footing, (toe, -sunk), (0.5, bridge.rise)], -side / 2, side / 2)
    parapet = [(1.35, -deep), (1.35, foot), (0.5, top)]
    parapets = [extruded(parapet, *each) for each in ((inner, outer), (-outer, -inner))]

    roof, pier = bridge.headroom + hair, inner + hair
    radius, angles = min(0.9 * pier, bridge.headroom / 2), np.linspace(0, np.pi / 2, steps + 1)
    arch = (np.stack([np.cos(angles), np.sin(angles)], axis=1) - 1) * radius + (pier, roof)
    points, triangles = extruded([(pier, -1), *arch], -2, 2)
    tunnel = _turned(points, np.array([math.tau / sides - math.pi / 2]))[0], triangles

    points, triangles, origins = library.combine([deck, *parapets], [tunnel])
    is_parapet = origins >= len(deck[1])
    points, triangles, parents = without_slivers(points, triangles, hair / 8)
    return (points, triangles), is_parapet[parents]
