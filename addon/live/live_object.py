"""A Blender object that stores a kind's settings, with their type."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from ...core.errors import ShapewrightError
from ...core.settings.base import Settings
from ..bpy_types import Object
from . import stored
from .record import Record

Kind = TypeVar("Kind", bound="Settings[Any]")
Held = TypeVar("Held", bound="Settings[Any]", covariant=True)
Reported = TypeVar("Reported")


@dataclass(frozen=True)
class LiveObject(Generic[Held]):
    """It holds nothing of its own, so make one where it is needed: undo invalidates `obj`."""

    obj: Object
    kind: type[Held]

    @staticmethod
    def of(obj: Object) -> LiveObject[Any]:
        """Raises, with the cause, for one that is not live."""
        return LiveObject(obj, stored.kind_of(obj))

    @staticmethod
    def find(obj: Object | None) -> LiveObject[Any] | None:
        is_ours = obj is not None and stored.is_live(obj) and stored.is_readable(obj)
        return LiveObject(obj, stored.kinds[obj.shapewright.kind]) if obj and is_ours else None

    @staticmethod
    def find_kind(obj: Object | None, kind: type[Kind]) -> LiveObject[Kind] | None:
        found = LiveObject.find(obj)
        return found if found and issubclass(found.kind, kind) else None

    @staticmethod
    def of_kind(obj: Object, kind: type[Kind]) -> LiveObject[Kind]:
        found = LiveObject.of(obj)
        if not issubclass(found.kind, kind):
            raise ShapewrightError(
                f"{obj.name} is a {found.kind.kind_label}, not a {kind.kind_label}."
            )
        return found

    @property
    def settings(self) -> Held:
        """Those that the panel shows."""
        return cast(Held, stored.checked(self.obj, stored.values(self.obj)))

    @property
    def built(self) -> Held:
        """Those in effect, which the panel's are not while hand work or a build holds them up."""
        return cast(Held, stored.checked(self.obj, stored.built(self.obj)))

    @property
    def properties(self) -> Held:
        """Blender's own group of them: quick to read and drawable, but unchecked and in the
        scene's units. Only the settings' names are there, and no method."""
        return stored.group(self.obj)

    @property
    def record(self) -> Record:
        return Record.of(self.obj.data)

    def facts(self: LiveObject[Settings[Reported]]) -> Reported:
        """What the last build reported."""
        return cast(Reported, self.record.facts)
