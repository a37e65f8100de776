"""The clock that a water's drivers keep."""

from ....core.clock import Clock
from ...bpy_types import Object

CLOCK = "shapewright_clock"  # on the water: the start and speed that its drivers were given


def clock_of(obj: Object) -> Clock:
    return Clock(*obj.get(CLOCK, ()))
