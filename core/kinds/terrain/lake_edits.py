"""Lakes added or drained by hand, at places in the terrain's own space."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Ints
from ...errors import ShapewrightError
from ...geometry.mesh import Facts
from ...heightfield.heightfield import Heightfield
from ...heightfield.regions import labelled
from ...settings.base import Settings, setting
from ...settings.specs import COORDINATE, Choice, Document, Option, Structured, length
from ...steps import Steps

MAX_EDITS = 200
DEFAULT_RADIUS = 0.06  # of the terrain's size
ACTIONS = (
    Option(0, "add", "Add", "Fill the basin here, and dig one if there is none"),
    Option(1, "drain", "Drain", "Take away the lake here"),
)


class LakeEdit(Settings[Facts]):
    kind = "lake edit"

    action: str = setting(Choice("add", ACTIONS), "What is done")
    x: float = setting(COORDINATE, "East of the terrain's centre")
    y: float = setting(COORDINATE, "North of the terrain's centre")
    radius: float | None = setting(length(60), "Of an added lake", unset="6% of the size")


class LakeEdits(Document):
    def __init__(self, edits: Sequence[LakeEdit]) -> None:
        self._edits = tuple(edits)

    def __len__(self) -> int:
        return len(self._edits)

    def __iter__(self) -> Iterator[LakeEdit]:
        return iter(self._edits)

    def plain(self) -> list[dict[str, Any]]:
        tables = (edit.plain().items() for edit in self)
        return [{name: value for name, value in each if value is not None} for each in tables]


@dataclass(frozen=True)
class LakeEditList(Structured):
    def load(self, data: Any) -> LakeEdits:
        if isinstance(data, LakeEdits):
            return data
        if not isinstance(data, list | tuple) or len(data) > MAX_EDITS:
            raise ValueError(f"must be {self.describe()}")
        edits = []
        for number, each in enumerate(data, start=1):
            if not isinstance(each, Mapping) or not {"x", "y"} <= set(each):
                raise ValueError(f"must be {self.describe()}")
            try:
                edits.append(LakeEdit(**{str(name): value for name, value in each.items()}))
            except ShapewrightError as error:
                raise ShapewrightError(f"edit {number}: {error}") from None
        return LakeEdits(edits)

    def describe(self) -> str:
        return f"a list of up to {MAX_EDITS} tables of action (add or drain), x, y and radius"


@dataclass(frozen=True, eq=False)
class LakeMap:
    """Which lake lies where, to turn a click into an edit."""

    land: Heightfield
    labels: Ints

    @staticmethod
    def of(land: Heightfield) -> Steps[LakeMap]:
        depth = land.fields.get("lake_depth", np.zeros_like(land.heights))
        labels, _ = yield from labelled(depth > 0)
        return LakeMap(land, labels)

    def lake_at(self, x: float, y: float) -> int:
        """Its number, or 0."""
        return int(self.labels.take(self.land.cells_at(np.array([[x, y]]))).sum())

    def toggled(self, edits: LakeEdits, x: float, y: float, radius: float) -> LakeEdits:
        """Draining a lake that was added takes its basin away too."""
        if lake := self.lake_at(x, y):
            kept = [e for e in edits if e.action != "add" or self.lake_at(e.x, e.y) != lake]
            return LakeEdits([*kept, LakeEdit(action="drain", x=x, y=y)])
        kept = [e for e in edits if e.action == "add" or math.hypot(e.x - x, e.y - y) > radius]
        return LakeEdits([*kept, LakeEdit(x=x, y=y, radius=radius)])
