"""The solids that a camera stays out of."""

from collections.abc import Callable
from typing import Generic

from ...core.arrays import Floats
from ..live.live_object import Kind, LiveObject


class ProvidesCollider(Generic[Kind]):
    def distance_field(self, live: LiveObject[Kind]) -> Callable[[Floats], Floats]:
        """Distances for (n, 3) points in the object's space."""
        raise NotImplementedError

    def size(self, live: LiveObject[Kind]) -> float:
        """In the object's space. A field may go on for ever, and its mesh be only a proxy."""
        raise NotImplementedError

    def is_endless(self, live: LiveObject[Kind]) -> bool:
        """Whether it fills all space, so that new objects go inside it and not beside it."""
        return False
