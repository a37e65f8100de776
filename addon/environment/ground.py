"""The land that water laps against, and that a camera stays above."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Generic, NamedTuple

from ...core.arrays import Floats
from ...core.errors import ShapewrightError
from ...core.heightfield.heightfield import Heightfield
from ..bpy_types import Object
from ..live.live_object import Kind, LiveObject
from .scene import is_flattened, providers, world_matrix


class ProvidesGround(Generic[Kind]):
    def ground(self, live: LiveObject[Kind]) -> Heightfield:
        raise NotImplementedError

    def sea_level(self, live: LiveObject[Kind]) -> tuple[float, float]:
        """In the object's space: the height of its sea, and of its lowest point."""
        raise NotImplementedError


class PlacedGround(NamedTuple):
    obj: Object
    ground: Heightfield
    matrix: Floats


def shores(scene: Any) -> list[PlacedGround]:
    return grounds(obj for obj in scene.objects if not obj.hide_render)


def grounds(objects: Iterable[Object]) -> list[PlacedGround]:
    found = []
    for adapter, live in providers(objects, ProvidesGround):
        if not is_flattened(matrix := world_matrix(live.obj)):
            with suppress(ShapewrightError):  # a mesh that has been edited away is no ground
                found.append(PlacedGround(live.obj, adapter.ground(live), matrix))
    return found


def sea_level(objects: Iterable[Object]) -> tuple[float, bool] | None:
    """In the world: that of the first ground, and whether land lies below it.

    A sea is never lower than the land, which would then float.
    """
    for adapter, live in providers(objects, ProvidesGround):
        if not live.obj.hide_render and live.record.facts:
            level, lowest = adapter.sea_level(live)
            return float(world_matrix(live.obj)[2] @ (0, 0, max(level, lowest), 1)), level > lowest
    return None


def place(objects: Iterable[Object]) -> tuple[float, float] | None:
    """The latitude and longitude of the first ground that knows them."""
    for _, live in providers(objects, ProvidesGround):
        facts: Any = live.record.facts
        if "latitude" in facts and "longitude" in facts:
            return facts["latitude"], facts["longitude"]
    return None
