"""The dashboard's screen and the cards above it. They stand in the cockpit, on screen and in VR."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import blf
import gpu
import numpy as np
from mathutils import Matrix

from ....core.kinds.explorer.courses import COURSES, following
from ....core.kinds.explorer.game import FULL_HEALTH, MIN_CHARGE, Game, Phase
from ....core.kinds.explorer.models import SCREEN, SCREEN_SIZE
from ....core.kinds.explorer.records import clock_text
from ...ui import overlay

WHITE, GREY, GOLD = (0.95, 0.97, 1, 1), (0.58, 0.68, 0.78, 1), (1, 0.8, 0.2, 1)
GREEN, RED = (0.25, 0.9, 0.5, 1), (1, 0.25, 0.2, 1)
BLUE, ORANGE = (0.35, 0.75, 1, 1), (1, 0.6, 0.3, 1)  # as the sticks are
GLASS, TROUGH = (0.015, 0.03, 0.055), (0.12, 0.17, 0.23, 1)
CARD = (0, 1.0, 0.14)
LEFT, CENTRE, RIGHT = 0, 0.5, 1


@dataclass(frozen=True)
class Pane:
    """Places and sizes on it are in centimetres from its middle."""

    pixels: float  # to a centimetre, so that letters are made at the size that they are seen
    on_top: bool  # or else a stick may lean in front of it

    def box(self, left: float, bottom: float, right: float, top: float, colour: Any) -> None:
        corners = np.array([(x, y, 0) for y in (bottom, top) for x in (left, right)]) * self.pixels
        overlay.triangles(corners[[0, 1, 2, 2, 1, 3]], colour, self.on_top)

    def plate(self, width: float, height: float, opacity: float) -> None:
        self.box(-width / 2, -height / 2, width / 2, height / 2, (*GLASS, opacity))

    def text(
        self, words: str, x: float, y: float, size: float, colour: Any = WHITE, align: float = LEFT
    ) -> None:
        blf.size(0, max(round(size * self.pixels), 1))
        blf.color(0, *colour)
        blf.position(0, x * self.pixels - align * blf.dimensions(0, words)[0], y * self.pixels, 0)
        gpu.state.depth_test_set("NONE" if self.on_top else "LESS_EQUAL")
        blf.draw(0, words)
        gpu.state.depth_test_set("NONE")


@contextmanager
def _pane(middle: Sequence[float], on_top: bool) -> Iterator[Pane]:
    matrix: Any = gpu.matrix
    eye = matrix.get_model_view_matrix().inverted().translation
    distance = round(max(abs(middle[1] - eye.y), 0.4), 1)
    focal_length = matrix.get_projection_matrix()[1][1] * gpu.state.viewport_get()[3] / 2
    pixels = focal_length / distance / 100
    with matrix.push_pop():
        upright = Matrix.Rotation(math.pi / 2, 4, "X")
        matrix.multiply_matrix(Matrix.Translation(middle) @ upright)
        matrix.scale_uniform(0.01 / pixels)
        yield Pane(pixels, on_top)


def draw_dashboard(game: Game, is_muted: bool) -> None:
    with _pane(SCREEN, on_top=False) as pane:
        _dashboard(pane, game, is_muted)


def draw_card(game: Game, course: str, keys: Mapping[str, str], in_vr: bool) -> None:
    with _pane(CARD, on_top=True) as pane:
        if game.phase is Phase.TUTORIAL:
            _tutorial(pane, game, course, keys, in_vr)
        elif game.phase is Phase.WRECKED:
            _banner(pane, "Wrecked", "The level starts again", RED)
        elif game.phase is Phase.ENDING and game.phase_seconds > 0.8:
            verdict = "a new best time" if game.is_record else f"best {clock_text(game.best)}"
            _banner(pane, "You escaped", f"{clock_text(game.seconds)}  ·  {verdict}", GOLD)
            if course in COURSES:
                after = COURSES[following(course)].label
                pane.box(-44, -4, 44, 4, (*GLASS, 0.96))
                line = f"Next: {after}  ·  {keys['restart']} to race your ghost"
                pane.text(line, 0, 0, 3.6, GREY, CENTRE)
        elif game.phase is Phase.FLYING and game.clock - game.opened_at < 2.5:
            _banner(pane, "The portal is open", "Follow the arrow", BLUE)
        elif game.phase is Phase.FLYING and len(game.radar.marked(game.seconds)):
            _caption(pane, "Asteroid", RED)
        elif game.place and game.clock - game.arrived_at < 3:
            _caption(pane, f"{COURSES[course].label}  ·  {game.place}", WHITE)


def _dashboard(pane: Pane, game: Game, is_muted: bool) -> None:
    pane.plate(100 * SCREEN_SIZE[0], 100 * SCREEN_SIZE[1], 1)
    readings = (
        ("COINS", f"{game.score}/{len(game.is_left)}", GOLD, -25, LEFT),
        ("TIME", clock_text(game.seconds), WHITE, 0.5, CENTRE),
        ("BEST", clock_text(game.best), GREY, 25, RIGHT),
    )
    for label, value, colour, x, align in readings:
        pane.text(label, x, 5.4, 2.6, GREY, align)
        pane.text(value, x, 0, 4.6 if len(value) < 7 else 3.8, colour, align)
    fraction = game.health / FULL_HEALTH
    health = GREEN if fraction > 0.5 else GOLD if fraction > 0.25 else RED
    boost = WHITE if game.is_boosting else BLUE if game.charge >= MIN_CHARGE else GREY
    for label, filled, colour, figure, y in (
        ("HEALTH", fraction, health, str(game.health), -4.4),
        ("BOOST", game.charge, boost, f"{game.ship.speed:.0f} m/s", -8),
    ):
        pane.text(label, -25, y + 0.2, 2.6, GREY)
        pane.box(-13.5, y, 14.5, y + 2.2, TROUGH)
        pane.box(-13.5, y, -13.5 + 28 * filled, y + 2.2, colour)
        pane.text(figure, 25, y + 0.1, 2.8, WHITE, RIGHT)
    if is_muted:
        pane.text("MUTED", 11, 5.4, 2.3, ORANGE, CENTRE)


def _banner(pane: Pane, title: str, line: str, colour: Any) -> None:
    pane.box(-44, 4, 44, 30, (*GLASS, 0.96))
    pane.text(title, 0, 17.5, 8.5, colour, CENTRE)
    pane.text(line, 0, 8.5, 4.6, WHITE, CENTRE)


def _caption(pane: Pane, words: str, colour: Any) -> None:
    half = 1.4 * len(words) + 4
    pane.box(-half, -44, half, -35.5, (*GLASS, 0.93))
    pane.text(words, 0, -41.5, 5, colour, CENTRE)


def _tutorial(pane: Pane, game: Game, course: str, keys: Mapping[str, str], in_vr: bool) -> None:
    def named(*actions: str) -> str:
        return " / ".join(keys[action] for action in actions)

    verb = "go on" if game.seconds else "start"
    if in_vr:
        rows = [
            ("Grab", "Hold the trigger near a stick", WHITE),
            ("Pitch", "Left stick, back and forward", BLUE),
            ("Yaw", "Right stick, left and right", ORANGE),
            ("Speed", "Right stick, forward and back", ORANGE),
            ("Boost", "Right hand far forward", ORANGE),
        ]
        prompt, extra = f"Grab a stick to {verb}", ("recentre", "mute", "pause", "discard")
    else:
        rows = [
            ("Speed", named("forward", "back"), ORANGE),
            ("Boost", f"Hold {named('boost')}", ORANGE),
            ("Yaw", f"Mouse, or {named('left', 'right')}", ORANGE),
            ("Pitch", f"Mouse, or {named('up', 'down')}", BLUE),
            ("Controls", named("help"), WHITE),
        ]
        prompt, extra = f"Press {keys['begin']} to {verb}", ("restart", "mute", "pause", "discard")
    title = "EXPLORER"
    if course in COURSES:
        title = f"{list(COURSES).index(course) + 1}/{len(COURSES)}  {COURSES[course].label}"
        extra = ("next", *extra)
    pane.plate(122, 88, 0.975)
    pane.text(title, 0, 31, 9, WHITE, CENTRE)
    pane.text("Follow the arrow to every coin, then into the portal.", 0, 22.5, 4, GREY, CENTRE)
    pane.text("Asteroids cost health. Walls do not.", 0, 17, 4, GREY, CENTRE)
    for index, (action, how, colour) in enumerate(rows):
        pane.text(action, -27, 8.5 - 6.2 * index, 4.6, colour, RIGHT)
        pane.text(how, -22, 8.5 - 6.2 * index, 4.6)
    others = (f"{keys[each]}  {'quit' if each == 'discard' else each}" for each in extra)
    pane.text("   ·   ".join(others), 0, -25.5, 3.7, GREY, CENTRE)
    pane.text(prompt, 0, -36.5, 5.6, GOLD, CENTRE)
