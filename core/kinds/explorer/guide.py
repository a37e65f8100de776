"""Where the arrow points: along the open lanes to the nearest coin, and never through a wall.

Of the stops in sight, it chooses the one from which the whole way is shortest. A ship that sees
none is led back along its own trail.
"""

from collections.abc import Callable

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.vectors import lengths
from .level import Level
from .ship import RADIUS

CLEARANCE = RADIUS + 0.5  # metres round a line of sight
MAX_SIGHT = 110.0  # metres: the samples of a longer line might miss a wall
MAX_CANDIDATES, MAX_CRUMBS = 12, 64  # that are looked for at a time
# Closer together near the ship, which may lie against a thin wall.
SAMPLES = np.linspace(0, 1, 64) ** 1.4
CRUMB_SPACING, CRUMB_REACH = 2.0, 24.0  # metres
TRAIL_CLEARANCE = RADIUS - 0.3  # the ship has been there, and slides along what it grazes


class Guide:
    def __init__(self, level: Level, field: Callable[[Floats], Floats]) -> None:
        self.level, self.field = level, field
        self._trail = level.stops[:1]  # from the last stop that was in sight

    def waypoint(self, position: Floats, is_left: Bools) -> Floats:
        """A place to fly straight at, on the way to a coin that is left, or else to the exit."""
        stops = self.level.stops
        goals = 1 + np.flatnonzero(is_left) if is_left.any() else [-1]
        to_stops = lengths(stops - position)
        near = np.argsort(to_stops)[:MAX_CANDIDATES]
        seen = near[self._are_in_sight(position, stops[near], CLEARANCE)]
        if not len(seen):
            return self._way_back(position)
        onward = self.level.lane_distances[seen][:, goals].min(axis=1)
        # Of two ways as long as each other, the straight one wins.
        chosen = stops[seen[(to_stops[seen] + onward * 1.01).argmin()]]
        self._trail = np.stack([chosen, position])
        return chosen

    def _way_back(self, position: Floats) -> Floats:
        """The oldest crumb in sight, or failing any, the nearest."""
        trail, to_crumbs = self._trail, lengths(self._trail - position)
        if to_crumbs.min() > CRUMB_SPACING:
            self._trail = np.vstack([trail, position])
        near = np.union1d(np.flatnonzero(to_crumbs < CRUMB_REACH)[:MAX_CRUMBS], [0])
        seen = near[self._are_in_sight(position, trail[near], TRAIL_CLEARANCE)]
        return trail[seen[0] if len(seen) else to_crumbs.argmin()]

    def _are_in_sight(self, position: Floats, places: Floats, clearance: float) -> Bools:
        lines = places - position
        gaps = self.field(position + SAMPLES[:, None, None] * lines)
        # A ship against a wall need only keep the little clearance that it has.
        is_clear = gaps.min(axis=0) >= min(clearance, 0.9 * gaps[0, 0])
        return is_clear & (lengths(lines) <= MAX_SIGHT)
