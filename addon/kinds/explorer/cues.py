"""What helps the pilot and is no object: dust that shows speed, the ghost, and asteroids' marks.

As in `effects`, all of it is in the ship's space.
"""

import math
from functools import cache

import numpy as np

from ....core.arrays import Floats
from ....core.geometry import quaternion
from ....core.geometry.vectors import cross, lengths, normalized, transformed
from ....core.hashing import noise
from ....core.kinds.explorer import models
from ....core.kinds.explorer.game import Game, Phase
from ....core.kinds.explorer.ship import BOOST, RADIUS
from ...ui import overlay

DUST_BOX, MOTES = 36.0, 420  # the dust repeats every so many metres
EXPOSURE = 0.09  # seconds of flight that a streak spans
GHOST_COLOUR, MARK_COLOUR = (0.45, 0.95, 1.0), (1.0, 0.06, 0.03)
MARK_CONE = math.radians(34)  # a mark farther than this from dead ahead waits at its edge


def draw_dust(game: Game, to_ship: Floats) -> None:
    """Motes that hang still in the world, each drawn as the streak that it leaves."""
    speed, position = game.ship.speed, game.shown()[0]
    if game.phase is not Phase.FLYING or speed < 1:
        return
    motes = noise(1, np.arange(MOTES)[:, None], np.arange(3)) * (DUST_BOX / 2)
    heads = ((motes - position) % DUST_BOX - DUST_BOX / 2) @ to_ship[:3, :3].T
    streak = to_ship[:3, :3] @ game.ship.velocity * EXPOSURE
    ranges = lengths(heads)
    aside = normalized(cross(heads, streak)) * (0.012 + 0.0012 * ranges[:, None])
    colours = np.ones((MOTES, 3, 4))
    opacity = np.interp(ranges, (RADIUS + 1, RADIUS + 3, DUST_BOX / 2), (0, 1, 0))
    colours[..., 3] = opacity[:, None] * (1, 1, 0) * math.sqrt(speed / BOOST)
    corners = np.stack([heads - aside, heads + aside, heads + streak], axis=1)
    overlay.triangles(corners, colours.reshape(-1, 4), on_top=False)


def draw_ghost(game: Game, to_ship: Floats) -> None:
    pose = game.ghost and game.ghost.pose(game.shown()[2])
    if not pose or game.phase is not Phase.FLYING:
        return
    placement = to_ship @ quaternion.placement(*pose)
    # It fades as it nears, so that it never fills the cockpit.
    opacity = np.interp(math.hypot(*placement[:3, 3]), (2 * RADIUS, 4 * RADIUS), (0, 0.22))
    overlay.triangles(transformed(_hull(), placement), (*GHOST_COLOUR, opacity), on_top=False)


def draw_marks(game: Game, to_ship: Floats) -> None:
    """A pulsing ring, seen through walls, round each asteroid that the radar warns of."""
    marked = game.radar.marked(game.seconds)
    if game.phase is not Phase.FLYING or not len(marked):
        return
    asteroids, colour = (
        game.level.asteroids,
        (*MARK_COLOUR, 0.75 + 0.25 * math.sin(14 * game.clock)),
    )
    places = transformed(asteroids.positions(game.shown()[2])[marked], to_ship)
    for (x, y, z), radius in zip(places.tolist(), asteroids.radii[marked], strict=True):
        metres, aside = max(math.hypot(x, y, z), 2 * radius), math.hypot(x, z) or 1
        angle = math.atan2(aside, y)
        if angle > MARK_CONE:
            angle, radius = MARK_CONE, metres * 0.04
        way = np.array([x / aside * math.sin(angle), math.cos(angle), z / aside * math.sin(angle)])
        ring = _ring() @ quaternion.to_matrix(quaternion.facing(way)).T
        overlay.triangles(ring * radius + way * metres, colour)


@cache
def _hull() -> Floats:
    hull = models.hull()
    return hull.positions[hull.triangles.ravel()]


@cache
def _ring() -> Floats:
    ring = models.mark()
    return ring.positions[ring.triangles.ravel()]
