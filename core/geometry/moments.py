"""The settings of neighbouring frames, from which a mesh's velocities are worked out."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from ..arrays import Ints

Held = TypeVar("Held", covariant=True)


@dataclass(frozen=True)
class Moment(Generic[Held]):
    settings: Held
    ids: Ints | None = None  # what tells its rows apart, where their order does not


@dataclass(frozen=True)
class Moments(Generic[Held]):
    """One frame apart. The first frame has none before it, and the last none after."""

    before: Moment[Held] | None
    now: Moment[Held]
    after: Moment[Held] | None

    def neighbours(self) -> list[tuple[int, Moment[Held]]]:
        """Each with the frames from now until then."""
        return [(step, each) for step, each in ((-1, self.before), (1, self.after)) if each]
