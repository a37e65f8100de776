"""Strokes of the knife: the stored truth of a carving, from which any resolution is replayed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...errors import ShapewrightError
from ...geometry.mesh import Facts
from ...settings.base import Settings, setting
from ...settings.specs import (
    COORDINATE,
    FARTHEST,
    Choice,
    Document,
    Flag,
    Number,
    Option,
    Structured,
    Vector,
    length,
)

Row = tuple[float, float, float]  # seconds, height, radius

TOOLS = (
    Option(0, "pointed", "Pointed", "A V, for fine lines and sharp corners"),
    Option(1, "round", "Round", "A gouge, for coves and flowing curves"),
    Option(2, "flat", "Flat", "A chisel, for steps and for taking off bulk"),
    Option(3, "sand", "Sander", "Wears down ridges and leaves the piece round"),
)
DEFAULT_WIDTH = 0.06  # of the length, where a stroke names no width
MAX_SECONDS = 4 * 3600
MAX_ROWS = 2_000_000


class Knife(Settings[Facts]):
    """All of a stroke but its path."""

    kind = "stroke"

    tool: str = setting(Choice("round", TOOLS), "What to cut with", label="Knife")
    width: float | None = setting(length(0.01), "The knife's width", unset="6% of the length")
    spin: float = setting(
        Number(3, 0.1, 20, "turns a second"), "Turns a second. A slow spin opens up spirals"
    )
    angle: float = setting(
        Number(0, -360, 360, "degrees"), "Where the knife is at second 0, from +X"
    )
    round_cuts: bool = setting(Flag(False), "Cut whole rings at once, with no notches or spirals")
    block: tuple[float, ...] | None = setting(
        Vector((1, 1), "radius, length", length(1)),
        "The size of the block that was cut. The stroke stretches with the piece",
        unset="the piece's own",
    )
    draft: float | None = setting(
        Number(15, 5, 60, "degrees"),
        "How far the sides of the cut lean. Its corners are rounded too, so a spiral has no stairs",
        unset="upright sides",
    )


def _as_knife(name: str, **changes: Any) -> Any:
    declared = Knife.declared[name]
    spec: Any = declared.spec
    return setting(replace(spec, **changes), declared.help, label=declared.label)


class ToolSettings(Settings[Facts]):
    """The choices of the carving tool, which it keeps between runs."""

    kind = "knife"

    tool: str = _as_knife("tool")
    width: float = setting(
        Number(DEFAULT_WIDTH, 0.005, 0.4), "The knife's width, as a fraction of the piece's length"
    )
    spin: float = _as_knife("spin")
    round_cuts: bool = _as_knife("round_cuts", default=True)
    guard: bool = setting(Flag(False), "Stop the knife at the template")
    snap: bool = setting(Flag(False), "Move the knife in whole steps of height and of diameter")
    step: float | None = setting(
        length(0.001, slider=0.1), "The step to snap to", unset="a round 50th or so of the piece"
    )
    left_handed: bool = setting(Flag(False), "Hold the knife on the left", label="Left-Handed")
    mute: bool = setting(Flag(False), "Cut in silence")
    grain: bool = setting(
        Flag(True),
        "Carve in Material Preview where the view is Solid. Solid draws faster",
        label="Show Grain",
    )


@dataclass(frozen=True)
class Stroke:
    knife: Knife
    path: tuple[Row, ...]

    @staticmethod
    def of(parts: Any) -> Stroke:
        if not isinstance(parts, Mapping) or "path" not in parts:
            raise ShapewrightError("A stroke must be a table with a path.")
        knife = Knife(**{str(name): value for name, value in parts.items() if name != "path"})
        stroke = Stroke(knife, tuple(_checked_rows(parts["path"])))
        if stroke.seconds == 0 and (knife.tool == "sand" or not knife.round_cuts):
            raise ShapewrightError("path takes no time: its seconds must rise from row to row.")
        if stroke.seconds > MAX_SECONDS:
            raise ShapewrightError(f"path may last at most {MAX_SECONDS:,} seconds.")
        return stroke

    @property
    def seconds(self) -> float:
        return self.path[-1][0] - self.path[0][0]

    def plain(self) -> dict[str, Any]:
        given = {name: value for name, value in self.knife.plain().items() if value is not None}
        return given | {"path": [list(row) for row in self.path]}


def _checked_rows(path: Any) -> Iterator[Row]:
    rows = path.tolist() if hasattr(path, "tolist") else path
    if not isinstance(rows, list | tuple) or not 0 < len(rows) <= MAX_ROWS:
        raise ShapewrightError(f"path must be 1 to {MAX_ROWS:,} rows of (seconds, height, radius).")
    latest = -FARTHEST
    for number, row in enumerate(rows, start=1):
        try:
            seconds, height, radius = map(_checked_number, row)
            if isinstance(row[0], str):
                raise TypeError
        except (TypeError, ValueError):
            raise ShapewrightError(
                f"Row {number} of path must be 3 numbers (seconds, height, radius) "
                f"within ±{FARTHEST:,.0f}, not {row!r:.80}."
            ) from None
        if seconds < latest:
            raise ShapewrightError(f"Row {number} of path goes back in time, to {seconds:g} s.")
        latest = seconds
        yield seconds, height, radius


def _checked_number(value: Any) -> float:
    # Nearly all are floats, for which the full check is several times slower.
    if type(value) is float and -FARTHEST <= value <= FARTHEST:
        return value
    checked = COORDINATE.check(value)
    return checked if isinstance(value, str) else float(value)


class Strokes(Document):
    def __init__(self, strokes: tuple[Stroke, ...]) -> None:
        self._strokes = strokes

    def __len__(self) -> int:
        return len(self._strokes)

    def __iter__(self) -> Iterator[Stroke]:
        return iter(self._strokes)

    def __getitem__(self, index: int) -> Stroke:
        return self._strokes[index]

    def plain(self) -> list[dict[str, Any]]:
        return [stroke.plain() for stroke in self]

    @property
    def seconds(self) -> float:
        """The time taken: pauses count where a stroke's seconds go on from the one before."""
        taken = 0.0
        for stroke in self:
            taken = max(taken + stroke.seconds, stroke.path[-1][0])
        return taken


@dataclass(frozen=True)
class StrokeList(Structured):
    def load(self, data: Any) -> Strokes:
        if isinstance(data, Strokes):
            return data
        if not isinstance(data, list | tuple):
            raise ValueError(f"must be {self.describe()}, not {data!r:.80}")
        strokes = []
        for number, each in enumerate(data, start=1):
            try:
                strokes.append(each if isinstance(each, Stroke) else Stroke.of(each))
            except ShapewrightError as error:
                raise ShapewrightError(f"stroke {number}: {error}") from None
        if sum(stroke.seconds for stroke in strokes) > MAX_SECONDS:
            raise ValueError(f"may last at most {MAX_SECONDS:,} seconds in all")
        return Strokes(tuple(strokes))

    def describe(self) -> str:
        return "a list of strokes, each a table with a path of (seconds, height, radius) rows"
