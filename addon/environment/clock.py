"""The scene's one clock, and drivers that follow it.

The clock's numbers are written into each driver, so no driver hangs on another object: water can
be appended, exported or left without its sky, and still keeps time.
"""

from typing import Any, Generic

from ...core.clock import Clock
from ..live import stored
from ..live.live_object import Kind, LiveObject
from ..nodes import drivers, ownership
from .scene import providers

FRAME_RATE = {"fps": (None, "render.fps"), "base": (None, "render.fps_base")}


class ProvidesDaylight(Generic[Kind]):
    def clock(self, live: LiveObject[Kind]) -> Clock:
        raise NotImplementedError

    def is_shown(self, live: LiveObject[Kind], scene: Any) -> bool:
        raise NotImplementedError

    def light_direction(self, live: LiveObject[Kind], seconds: float) -> tuple[float, ...]:
        """In the world, towards the sun or, by night, the moon."""
        raise NotImplementedError


class FollowsClock(Generic[Kind]):
    def keep_time(self, live: LiveObject[Kind], running: Clock) -> None:
        raise NotImplementedError


def daylight(scene: Any) -> tuple[ProvidesDaylight[Any], LiveObject[Any]] | None:
    """The one that the scene shows, or else the first."""
    found = providers(scene.objects, ProvidesDaylight)
    shown = (each for each in found if each[0].is_shown(each[1], scene))
    return next(shown, found[0] if found else None)


def scene_clock(scene: Any) -> Clock:
    found = daylight(scene)
    return found[0].clock(found[1]) if found else Clock()


def broadcast(scene: Any) -> None:
    """Bring all that follows the clock into step with it."""
    running = scene_clock(scene)
    for adapter, live in providers(scene.objects, FollowsClock):
        if stored.is_local(live.obj):
            adapter.keep_time(live, running)


def frame_rate(scene: Any) -> float:
    return scene.render.fps / scene.render.fps_base


def drive(owner: Any, path: str, expression: str, index: int = -1) -> None:
    """Drive a property by an expression of the frame, and of the frame rate as it may change."""
    drivers.drive(owner, path, expression, FRAME_RATE, index)


def set_or_drive(owner: Any, path: str, value: str | float, index: int = -1) -> None:
    """Give a property a number or an expression. Once driven, it takes numbers by its driver."""
    with ownership.writing(owner.id_data) as writer:
        key = f"{ownership.DRIVER}{max(index, 0)} {ownership.full_path(owner, path)}"
        if not isinstance(value, str) and key not in writer.written:
            writer.set(owner, path if index < 0 else f"{path}[{index}]", value, is_setting=True)
            return
    drive(owner, path, str(value), index)
