"""Scores: the best for each template, kept in the scene, and the card that tells of a new one."""

import zlib
from contextlib import ExitStack
from typing import Any, NamedTuple

import bpy

from ....core.clock import duration_text
from ...bpy_types import Object
from ...live import events, stored
from ...ui import overlay

BESTS = "shapewright_lathe_bests"
CARD_SECONDS = 6

showing = ExitStack()


class Score(NamedTuple):
    match: float
    seconds: float
    guarded: float

    def __str__(self) -> str:
        return f"{self.match:.1%} in {duration_text(self.seconds)}" + ", guarded" * bool(
            self.guarded
        )


def _key(obj: Object) -> str:
    lathe = stored.group(obj)
    is_own = lathe.template == "curve"
    return f"curve {zlib.crc32(lathe.outline.encode())}" if is_own else lathe.template


def best(scene: Any, obj: Object) -> Score | None:
    found = scene.get(BESTS, {}).get(_key(obj))
    return None if found is None else Score(*found)


def enter(scene: Any, obj: Object, result: Score) -> list[str]:
    """Keep a result if it is the closest yet, or as close and quicker. Returns what to say."""
    earlier = best(scene, obj)
    if earlier and (earlier.match, -earlier.seconds) >= (result.match, -result.seconds):
        return [f"Match {result}", f"Best so far: {earlier}"]
    if BESTS not in scene:
        scene[BESTS] = {}
    scene[BESTS][_key(obj)] = [float(part) for part in result]
    return [f"Match {result}", f"A new best, after {earlier}" if earlier else "Your best so far"]


def announce(region: Any, lines: list[str]) -> None:
    """Show a card in this view for a few seconds."""

    def draw() -> None:
        if bpy.context.region == region:
            overlay.card(lines, up=1, size=20)

    showing.close()
    handler = bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_PIXEL")
    showing.callback(bpy.types.SpaceView3D.draw_handler_remove, handler, "WINDOW")
    bpy.app.timers.register(_expire, first_interval=CARD_SECONDS, persistent=True)
    showing.callback(events.stop_timer, _expire)


def _expire() -> None:
    showing.close()
    events.redraw()
