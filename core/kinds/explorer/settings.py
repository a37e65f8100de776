"""A flying game inside fractals. `game.Game` holds the rules."""

from __future__ import annotations

from typing import Any, TypedDict

from ...settings.base import Settings, setting
from ...settings.specs import SEED, Choice, Integer, Number, Option, fraction
from .courses import COURSES

EYE_HEIGHT = 1.0  # metres from the cockpit's floor up to the ship's centre
FREE = "free"
# Files store these numbers, so new courses go at the end.
CHOICES = (
    Option(0, FREE, "From a Seed", "Coins at random, in the folded sponge"),
    *(Option(k, name, *each[:2]) for k, (name, each) in enumerate(COURSES.items(), start=1)),
)


def _is_free(explorer: Any) -> bool:
    return explorer.course == FREE


class ExplorerFacts(TypedDict):
    course_length: float
    coin_positions: list[list[float]]
    exit: list[float]


class ExplorerSettings(Settings[ExplorerFacts]):
    kind = "explorer"
    kind_label = "Explorer"
    icon = "ORIENTATION_GIMBAL"
    presets = {
        "classic": {},
        "stroll": {"coins": 5, "asteroids": 0},
        "storm": {"coins": 25, "asteroids": 300},
    } | {name: {"course": name} for name in COURSES}

    course: str = setting(Choice(FREE, CHOICES), "One of the series, or a level made from a seed")
    seed: int = setting(SEED, "Each number gives another level", when=_is_free)
    coins: int = setting(
        Integer(10, 0, 200, slider=(1, 50)),
        "How many coins must be taken to open the exit",
        when=_is_free,
    )
    asteroids: int = setting(
        Integer(100, 0, 1000, slider=(0, 400)), "How many asteroids orbit the origin", when=_is_free
    )
    volume: float = setting(fraction(0.7), "How loud the game is", section="Playing", look=True)
    seat_height: float = setting(
        Number(EYE_HEIGHT, 0.75, 1.3, "m"),
        "In VR, the height of your eyes above the cockpit's floor. Lower it to raise the sticks",
        section="Playing",
        look=True,
    )

    @classmethod
    def summary(cls, facts: ExplorerFacts) -> list[str]:
        return [f"A course of {facts['course_length']:,.0f} m"]
