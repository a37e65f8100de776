"""What is known of the game outside its tool. None of it is in the file."""

from collections.abc import Callable
from dataclasses import dataclass

from ....core.kinds.explorer.game import Game
from ....core.kinds.explorer.kind import Explorer


@dataclass
class Memory:
    pause: Callable[[], None] | None = None  # that of the game being played
    paused: tuple[Explorer, Game, bool] | None = None  # and whether it was in VR
    is_muted: bool = False


memory = Memory()
