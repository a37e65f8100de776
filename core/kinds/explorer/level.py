"""Lay out a level: a course of the series, or one from a seed.

From a seed, each coin and then the exit is put at the end of a wide, straight, empty lane from an
earlier stop. So all can be reached, and the next is nearly always in sight.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...geometry import quaternion
from ...geometry.vectors import lengths
from ...hashing import noise
from ...steps import Steps
from ..fractal.kind import Fractal
from .asteroids import Asteroids
from .courses import COURSES, EMBER, FROST, JADE, NIGHT, VIOLET, Course
from .settings import FREE, ExplorerSettings
from .world import Look, World, painted

WORLD = Fractal(formula="folded_menger", levels=2, size=200)
LOOKS = (NIGHT, JADE, VIOLET, FROST, EMBER)  # of a level from a seed, three stops to each
SHORTEST_LANE, LONGEST_LANE = 30.0, 62.0  # metres
LANE_RADIUS = 4.0
COIN_CLEARANCE, EXIT_CLEARANCE = 6.0, 10.0  # metres from the nearest wall
SPACING = 26.0  # between any two stops
PORTAL_RADIUS = 6.0
CANDIDATES, LANE_SAMPLES = 96, 32


@dataclass(frozen=True, eq=False)
class Level:
    """Positions are in metres. `stops` are the start, the coins and the exit, in that order.

    A clear lane leads to each stop from the one that `parents` names. The start names itself.
    """

    surroundings: World
    stops: Floats
    parents: Ints
    asteroids: Asteroids
    looks: tuple[Look, ...]  # for each stop
    places: tuple[str, ...] = ()  # in a course, the name of the place that each stop is in

    @property
    def world(self) -> Fractal:
        """The fractal, as it is at the start."""
        return self.surroundings.fractal

    def seen_from(self, position: Floats, seconds: float) -> Fractal:
        """The fractal at this time, in the colours of the nearest stops."""
        weights = (lengths(self.stops - position) + 10) ** -6
        return painted(self.surroundings.at(seconds), np.array(self.looks), weights)

    @property
    def start(self) -> Floats:
        return self.stops[0]

    @property
    def coins(self) -> Floats:
        return self.stops[1:-1]

    @property
    def exit(self) -> Floats:
        return self.stops[-1]

    @property
    def lanes(self) -> Floats:
        """The step to each coin, and to the exit, from the stop before it."""
        return (self.stops - self.stops[self.parents])[1:]

    @cached_property
    def lane_distances(self) -> Floats:
        """(stops, stops): the length of the way from one to another along the lanes."""
        table = np.zeros((len(self.stops),) * 2)
        for stop, length in enumerate(np.linalg.norm(self.lanes, axis=1), start=1):
            table[stop, :stop] = table[:stop, stop] = table[self.parents[stop], :stop] + length
        return table

    @property
    def start_turn(self) -> quaternion.Quat:
        return quaternion.facing(self.lanes[0])

    @property
    def exit_turn(self) -> quaternion.Quat:
        return quaternion.facing(self.lanes[-1])


def lay_out(explorer: ExplorerSettings) -> Steps[Level]:
    if explorer.course != FREE:
        return _from_course(COURSES[explorer.course])
    stops, parents = np.zeros((1, 3)), [0]
    # The course stays among the asteroids, in a ball that grows with the space that it needs.
    reach = max(120.0, 36 * explorer.coins ** (1 / 3))
    for clearance in [COIN_CLEARANCE] * explorer.coins + [EXIT_CLEARANCE]:
        parent, stop = _next_stop(explorer.seed, stops, clearance, reach)
        stops, parents = np.vstack([stops, stop]), [*parents, parent]
        yield len(parents) / (explorer.coins + 2)
    asteroids = Asteroids.scattered(explorer.seed, explorer.asteroids, reach)
    looks = tuple(LOOKS[stop // 3 % len(LOOKS)] for stop in range(len(stops)))
    return Level(World(WORLD), stops, np.array(parents), asteroids, looks)


def _from_course(course: Course) -> Level:
    rows = [(stop, place.look, place.name) for place in course.places for stop in place.stops]
    points, looks, names = zip(*rows, strict=True)
    stops, parents = np.array(points, float), np.maximum(np.arange(len(rows)) - 1, 0)
    asteroids = Asteroids.crossing(stops, course.asteroids)
    return Level(course.world, stops, parents, asteroids, looks, names)


def _next_stop(seed: int, stops: Floats, clearance: float, reach: float) -> tuple[int, Floats]:
    """Go on from the latest stop, or failing that from ever earlier ones, and ever farther out."""
    attempt = 0
    while True:
        parent = (-1 - attempt // 3) % len(stops)
        height, angle, length = noise(
            seed, len(stops), attempt, np.arange(3)[:, None], np.arange(CANDIDATES)
        ).astype(float)
        metres = np.interp(length, (-1, 1), (SHORTEST_LANE, LONGEST_LANE))
        # Steep lanes are awkward to fly, so they wait for a second attempt.
        lanes = (
            quaternion.on_sphere(height * (1 if attempt else 0.6), angle * np.pi) * metres[:, None]
        )
        ends = stops[parent] + lanes
        fits = (np.linalg.norm(ends, axis=1) <= reach + attempt) & (
            WORLD.distance(ends) >= clearance
        )
        is_apart = np.linalg.norm(ends[fits, None] - stops, axis=2).min(axis=1) >= SPACING
        lanes = lanes[fits][is_apart]
        samples = stops[parent] + np.linspace(0, 1, LANE_SAMPLES)[:, None, None] * lanes
        # Between two samples the field falls by at most half of their distance.
        dip = LONGEST_LANE / (LANE_SAMPLES - 1) / 2
        is_clear = WORLD.distance(samples).min(axis=0) >= LANE_RADIUS + dip
        if is_clear.any():
            return parent, stops[parent] + lanes[is_clear.argmax()]
        attempt += 1
