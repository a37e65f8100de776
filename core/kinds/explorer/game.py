"""The rules. Time passes in the ship's fixed steps, so the frame rate changes nothing."""

from __future__ import annotations

import math
from enum import Enum, auto

import numpy as np

from ...arrays import Floats
from ...geometry import quaternion
from ...geometry.vectors import lengths
from ...steps import FixedStep
from .guide import Guide
from .level import PORTAL_RADIUS, Level
from .ship import RADIUS, STEP, Ship, Sticks

FULL_HEALTH, DAMAGE = 100, 20
SHIELDED = 2.0  # seconds after a hit in which no other counts
KNOCK = 7.0  # metres a second
COIN_RADIUS = 1.8
PICKUP = COIN_RADIUS + RADIUS + 0.6
AUDIBLE_BUMP = 3.0  # metres a second
WRECK_SECONDS, ENDING_SECONDS = 2.5, 5.0
MAX_TICK = 0.5  # a longer stall loses time, rather than fly the ship blind
GUIDE_INTERVAL = 0.2  # seconds between looks for the way
STICK_EASE, ARROW_EASE = (1 - math.exp(-rate * STEP) for rate in (14, 5))


class Phase(Enum):
    TUTORIAL = auto()
    FLYING = auto()
    WRECKED = auto()
    ENDING = auto()


class Event(Enum):
    COIN = auto()
    OPENED = auto()
    BUMP = auto()
    HIT = auto()
    WRECKED = auto()
    WON = auto()


class Game:
    def __init__(self, level: Level, best: float | None = None) -> None:
        self.level, self.best = level, best
        self.sticks = Sticks()
        self.clock = 0.0  # it never stops or goes back, and moves what is only for show
        self._stepper = FixedStep(STEP)
        self._interrupted = Phase.FLYING, 0.0
        self._events: list[Event] = []
        self.restart()
        self.phase = Phase.TUTORIAL

    def restart(self) -> None:
        level = self.level
        self.ship = Ship(level.world.distance, level.start, level.start_turn)
        self.arrow = level.start_turn  # in the world's space
        self._guide, self._guided_at, self._waypoint = Guide(level), -math.inf, level.stops[1]
        self.health, self.seconds, self.is_record = FULL_HEALTH, 0.0, False
        self.is_left = np.ones(len(level.coins), bool)
        self.hit_at = self.coin_at = self.opened_at = -math.inf  # by the clock
        self._before = self.ship.position, self.ship.turn, self.seconds
        self._enter(Phase.FLYING)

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

    def advance(self, seconds: float, wanted: Sticks) -> list[Event]:
        """Let time pass with the player's hands in this position. Returns what happened."""
        self._events = []
        for _ in range(self._stepper.due(min(seconds, MAX_TICK))):
            self._step(wanted)
        return self._events

    def _enter(self, phase: Phase) -> None:
        self.phase, self.phase_seconds = phase, 0.0

    def _step(self, wanted: Sticks) -> None:
        self._before = self.ship.position, self.ship.turn, self.seconds
        self.clock += STEP
        self.phase_seconds += STEP
        pairs = zip(self.sticks, wanted, strict=True)
        self.sticks = Sticks(*(now + (min(max(to, -1), 1) - now) * STICK_EASE for now, to in pairs))
        if self.phase is Phase.FLYING:
            self._fly()
        elif self.phase is Phase.WRECKED:
            self.ship.step(Sticks())
            if self.phase_seconds >= WRECK_SECONDS:
                self.restart()
        elif self.phase is Phase.ENDING:
            self.ship.position = self.ship.position + (self.level.exit - self.ship.position) * STEP
            if self.phase_seconds >= ENDING_SECONDS:
                self.restart()

    def _fly(self) -> None:
        self.seconds += STEP
        if self.ship.step(self.sticks) > AUDIBLE_BUMP:
            self._events.append(Event.BUMP)
        self._swing_arrow()
        if math.dist(self.goal(), self.ship.position) < PORTAL_RADIUS + RADIUS:
            self._take_coins()
            if self.is_open and self._is_in_portal():
                self._win()
                return
        self._meet_asteroids()

    def _swing_arrow(self) -> None:
        position = self.ship.position
        if self.seconds - self._guided_at >= GUIDE_INTERVAL:
            self._guided_at = self.seconds
            self._waypoint = self._guide.waypoint(position, self.is_left)
        wanted = quaternion.facing(self._waypoint - position)
        self.arrow = quaternion.slerp(self.arrow, wanted, ARROW_EASE)

    def _take_coins(self) -> None:
        is_taken = self.is_left & (lengths(self.level.coins - self.ship.position) < PICKUP)
        if is_taken.any():
            self.is_left &= ~is_taken
            self.coin_at, self._guided_at = self.clock, -math.inf
            self._events.append(Event.COIN)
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
        self._events.append(Event.WON)
        self._enter(Phase.ENDING)

    def _meet_asteroids(self) -> None:
        asteroids = self.level.asteroids
        offsets = self.ship.position - asteroids.positions(self.seconds)
        touching = np.flatnonzero(lengths(offsets) - asteroids.radii < RADIUS)
        for index in touching:
            normal = offsets[index] / (math.hypot(*offsets[index]) or 1)
            self.ship.rebound(normal, KNOCK, asteroids.velocities(self.seconds)[index] @ normal)
        if len(touching) and self.clock - self.hit_at >= SHIELDED:
            self.hit_at, self.health = self.clock, max(self.health - DAMAGE, 0)
            self._events.append(Event.HIT)
            if not self.health:
                self._events.append(Event.WRECKED)
                self._enter(Phase.WRECKED)
