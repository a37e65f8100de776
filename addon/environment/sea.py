"""The waves that a camera stays above."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic

from ...core.collision.obstacles import SeaSurface
from ..bpy_types import Object
from ..live.live_object import Kind, LiveObject
from .scene import providers


@dataclass(frozen=True)
class PlacedSea:
    """Lengths are in the object's space."""

    obj: Object
    surface: SeaSurface
    move_to: Callable[[float, float], object]  # puts the surface at a frame, given the frame rate
    half_width: float
    reaches_horizon: bool
    eye_height: float  # from which its waves look their best


class ProvidesSea(Generic[Kind]):
    def sea(self, live: LiveObject[Kind]) -> PlacedSea:
        raise NotImplementedError

    def refresh(self, scene: Any) -> None:
        """Catch up with the scene's ground and clock now, without waiting for the tracker."""
        raise NotImplementedError


def seas(objects: Iterable[Object]) -> list[PlacedSea]:
    return [adapter.sea(live) for adapter, live in providers(objects, ProvidesSea)]


def refresh_seas(scene: Any) -> None:
    for adapter in {adapter for adapter, _ in providers(scene.objects, ProvidesSea)}:
        adapter.refresh(scene)
