"""The rules. Time passes in the ship's fixed steps, so the frame rate changes nothing."""

from __future__ import annotations

import math
from enum import Enum, auto

import numpy as np

from ...arrays import Floats
from ...geometry import quaternion
from ...geometry.vectors import lengths
from ...steps import FixedStep
from .ghost import MAX_POSES, STEPS_A_POSE, Ghost
from .guide import Guide
from .level import PORTAL_RADIUS, Level
from .radar import Radar
from .ship import RADIUS, STEP, Ship, Sticks

FULL_HEALTH, DAMAGE, COIN_REPAIR = 100, 20, 5
SHIELDED = 2.0  # seconds after a hit in which no other counts
KNOCK = 7.0  # metres a second
COIN_RADIUS = 1.8
PICKUP = COIN_RADIUS + RADIUS + 0.6
AUDIBLE_BUMP = 3.0  # metres a second
WRECK_SECONDS, ENDING_SECONDS = 2.5, 5.0
MAX_TICK = 0.5  # a longer stall loses time, rather than fly the ship blind
GUIDE_INTERVAL = 0.2  # seconds between looks for the way, and for asteroids
# Fractions of a full charge: spent and regained in a second, gained by a coin, and needed to start.
BOOST_DRAIN, RECHARGE, COIN_CHARGE, MIN_CHARGE = 0.35, 0.06, 0.2, 0.2
STICK_EASE, ARROW_EASE = (1 - math.exp(-rate * STEP) for rate in (14, 5))


class Phase(Enum):
    TUTORIAL = auto()
    FLYING = auto()
    WRECKED = auto()
    ENDING = auto()


class Event(Enum):
    COIN = auto()
    OPENED = auto()
    BOOST = auto()
    WARNING = auto()
    BUMP = auto()
    HIT = auto()
    WRECKED = auto()
    WON = auto()


class Game:
    def __init__(self, level: Level, best: float | None = None, ghost: Ghost | None = None) -> None:
        self.level, self.best, self.ghost = level, best, ghost
        self.sticks = Sticks()
        self.clock = 0.0  # it never stops or goes back, and moves what is only for show
        self._stepper = FixedStep(STEP)
        self._interrupted = Phase.FLYING, 0.0
        self._events: list[Event] = []
        self.restart()
        self.phase = Phase.TUTORIAL

    def restart(self) -> None:
        level = self.level
        self.ship = Ship(self.distance, level.start, level.start_turn)
        self.arrow = level.start_turn  # in the world's space
        self._guide, self._guided_at, self._waypoint = (
            Guide(level, self.distance),
            -math.inf,
            level.stops[1],
        )
        self.radar, self.charge, self.is_boosting = Radar(level.asteroids), 1.0, False
        self.place, self.arrived_at = level.places[0] if level.places else "", self.clock
        self._poses: list[tuple[float, ...]] = []
        self.health, self.seconds, self.is_record = FULL_HEALTH, 0.0, False
        self.is_left = np.ones(len(level.coins), bool)
        self.hit_at = self.coin_at = self.opened_at = -math.inf  # by the clock
        self._before = self.ship.position, self.ship.turn, self.seconds
        self._enter(Phase.FLYING)

    def distance(self, points: Floats) -> Floats:
        """Metres to the walls, as they are now."""
        return self.level.surroundings.distance(points, self.seconds)

    def show_tutorial(self) -> None:
        """Hold the game until `begin`."""
        if self.phase is not Phase.TUTORIAL:
            self._interrupted = self.phase, self.phase_seconds
            self._enter(Phase.TUTORIAL)

    def begin(self) -> None:
        if self.phase is Phase.TUTORIAL:
            self.phase, self.phase_seconds = self._interrupted

    @property
    def score(self) -> int:
        return len(self.is_left) - int(np.count_nonzero(self.is_left))

    @property
    def is_open(self) -> bool:
        return not self.is_left.any()

    def goal(self) -> Floats:
        """The nearest coin or, once all are taken, the exit."""
        left = self.level.coins[self.is_left]
        if not len(left):
            return self.level.exit
        return left[lengths(left - self.ship.position).argmin()]

    def shown(self) -> tuple[Floats, quaternion.Quat, float]:
        """The ship's position and turn and the level's time, between the last two steps."""
        (position, turn, seconds), t = self._before, self._stepper.remainder / STEP
        return (
            position + (self.ship.position - position) * t,
            turn if turn == self.ship.turn else quaternion.slerp(turn, self.ship.turn, t),
            seconds + (self.seconds - seconds) * t,
        )

    def advance(self, seconds: float, wanted: Sticks, boost: bool = False) -> list[Event]:
        """Let time pass with the player's hands in this position. Returns what happened."""
        self._events = []
        for _ in range(self._stepper.due(min(seconds, MAX_TICK))):
            self._step(wanted, boost)
        return self._events

    def _enter(self, phase: Phase) -> None:
        self.phase, self.phase_seconds, self.is_boosting = phase, 0.0, False

    def _step(self, wanted: Sticks, boost: bool) -> None:
        self._before = self.ship.position, self.ship.turn, self.seconds
        self.clock += STEP
        self.phase_seconds += STEP
        pairs = zip(self.sticks, wanted, strict=True)
        self.sticks = Sticks(*(now + (min(max(to, -1), 1) - now) * STICK_EASE for now, to in pairs))
        if self.phase is Phase.FLYING:
            self._boost(boost)
            self._fly()
        elif self.phase is Phase.WRECKED:
            self.ship.step(Sticks())
            if self.phase_seconds >= WRECK_SECONDS:
                self.restart()
        elif self.phase is Phase.ENDING:
            self.ship.position = self.ship.position + (self.level.exit - self.ship.position) * STEP
            if self.phase_seconds >= ENDING_SECONDS:
                self.restart()

    def _boost(self, is_wanted: bool) -> None:
        if is_wanted and not self.is_boosting and self.charge >= MIN_CHARGE:
            self.is_boosting = True
            self._events.append(Event.BOOST)
        self.is_boosting &= is_wanted and self.charge > 0
        change = -BOOST_DRAIN if self.is_boosting else RECHARGE
        self.charge = min(max(self.charge + change * STEP, 0), 1)

    def _fly(self) -> None:
        if round(self.seconds / STEP) % STEPS_A_POSE == 0 and len(self._poses) < MAX_POSES:
            self._poses.append((*self.ship.position, *self.ship.turn))
        self.seconds += STEP
        if self.ship.step(self.sticks, self.is_boosting) > AUDIBLE_BUMP:
            self._events.append(Event.BUMP)
        if self.seconds - self._guided_at >= GUIDE_INTERVAL:
            self._look_about()
        wanted = quaternion.facing(self._waypoint - self.ship.position)
        self.arrow = quaternion.slerp(self.arrow, wanted, ARROW_EASE)
        if math.dist(self.goal(), self.ship.position) < PORTAL_RADIUS + RADIUS:
            self._take_coins()
            if self.is_open and self._is_in_portal():
                self._win()
                return
        self._meet_asteroids()

    def _look_about(self) -> None:
        self._guided_at = self.seconds
        self._waypoint = self._guide.waypoint(self.ship.position, self.is_left)
        if self.radar.scan(self.ship, self.distance, self.seconds):
            self._events.append(Event.WARNING)

    def _take_coins(self) -> None:
        is_taken = self.is_left & (lengths(self.level.coins - self.ship.position) < PICKUP)
        if is_taken.any():
            self.is_left &= ~is_taken
            self.coin_at, self._guided_at = self.clock, -math.inf
            self.charge = min(self.charge + COIN_CHARGE, 1)
            self.health = min(self.health + COIN_REPAIR, FULL_HEALTH)
            self._events.append(Event.COIN)
            if (
                self.level.places
                and (name := self.level.places[1 + is_taken.argmax()]) != self.place
            ):
                self.place, self.arrived_at = name, self.clock
            if self.is_open:
                self.opened_at = self.clock
                self._events.append(Event.OPENED)

    def _is_in_portal(self) -> bool:
        x, through, z = (self.ship.position - self.level.exit) @ quaternion.to_matrix(
            self.level.exit_turn
        )
        return abs(through) < RADIUS and math.hypot(x, z) < PORTAL_RADIUS

    def _win(self) -> None:
        self.is_record = self.best is None or self.seconds < self.best
        if self.is_record:
            self.best = self.seconds
        # A best time may have no ghost, and then the best run that has one stands in.
        if self.is_record or self.ghost is None or len(self._poses) < len(self.ghost.poses):
            self.ghost = Ghost(np.array(self._poses, np.float32))
        self._events.append(Event.WON)
        self._enter(Phase.ENDING)

    def _meet_asteroids(self) -> None:
        asteroids = self.level.asteroids
        offsets = self.ship.position - asteroids.positions(self.seconds)
        touching = np.flatnonzero(lengths(offsets) - asteroids.radii < RADIUS)
        for index in touching:
            normal = offsets[index] / (math.hypot(*offsets[index]) or 1)
            self.ship.rebound(normal, KNOCK, asteroids.velocities(self.seconds)[index] @ normal)
        is_exposed = len(touching) and self.clock - self.hit_at >= SHIELDED
        if is_exposed and self.radar.has_given_notice(touching, self.seconds):
            self.hit_at, self.health = self.clock, max(self.health - DAMAGE, 0)
            self._events.append(Event.HIT)
            if not self.health:
                self._events.append(Event.WRECKED)
                self._enter(Phase.WRECKED)
