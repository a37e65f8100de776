"""Play a game without a window."""

import shapewright as sw
from shapewright.core.kinds.explorer.game import Game
from shapewright.core.kinds.explorer.ship import Sticks
from shapewright.core.kinds.explorer.steering import Desk
from shapewright.core.tools.controls import Controls


def begun(**values):
    game = Game(sw.Explorer(**values).level())
    game.begin()
    return game


def fly(game, pilot, until, seconds=150):
    """Ten times a second, the pilot chooses which keys to hold."""
    desk, events = Desk(), []
    while until not in events:
        assert game.clock < seconds, events
        events += game.advance(0.1, desk.sticks(Controls(held=pilot(game)), 0.1))
    return events


def wait(game, seconds, sticks=Sticks()):  # noqa: B008
    return [event for _ in range(round(seconds * 10)) for event in game.advance(0.1, sticks)]
