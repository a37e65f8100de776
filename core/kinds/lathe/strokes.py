"""Strokes of the knife: the stored truth of a carving, from which any resolution is replayed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ...errors import ShapewrightError, unknown
from ...settings.base import Setting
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
    plain,
)

Row = tuple[float, float, float]  # seconds, height, radius

TOOLS = (
    Option(0, "pointed", "Pointed", "A V, for fine lines and sharp corners"),
    Option(1, "round", "Round", "A gouge, for coves and flowing curves"),
    Option(2, "flat", "Flat", "A chisel, for steps and for taking off bulk"),
    Option(3, "sand", "Sander", "Wears down ridges and leaves the piece round"),
)
SPIN = Number(3, 0.1, 20, "turns a second")
WIDTH_SHARE = 0.06  # of the length, where a stroke names no width
MAX_SECONDS = 4 * 3600
MAX_ROWS = 2_000_000

PARTS = {
    "tool": Setting(Choice("round", TOOLS), "The knife"),
    "width": Setting(length(0.01), "The knife's width", unset="6% of the length"),
    "spin": Setting(SPIN, "How fast the piece turns"),
    "angle": Setting(Number(0, -360, 360, "degrees"), "Where the knife is at second 0, from +X"),
    "round_cuts": Setting(Flag(False), "Whether the knife cuts whole rings at once"),
    "block": Setting(
        Vector((1, 1), "radius, length", length(1)),
        "The size of the block that was cut. The stroke stretches with the piece",
        unset="the piece's own",
    ),
}


@dataclass(frozen=True)
class Knife:
    """All of a stroke but its path. `PARTS` says what each part means."""

    tool: str
    width: float | None
    spin: float
    angle: float
    round_cuts: bool
    block: tuple[float, ...] | None

    @staticmethod
    def of(parts: Mapping[str, Any]) -> Knife:
        for name in parts:
            if name not in PARTS:
                raise unknown("part of a stroke", name, (*PARTS, "path"))
        checked = (each.check(name, parts.get(name, each.default)) for name, each in PARTS.items())
        return Knife(*checked)


@dataclass(frozen=True)
class Stroke:
    knife: Knife
    path: tuple[Row, ...]

    @staticmethod
    def of(parts: Any) -> Stroke:
        if not isinstance(parts, Mapping) or "path" not in parts:
            raise ShapewrightError("A stroke must be a table with a path.")
        knife = Knife.of({name: value for name, value in parts.items() if name != "path"})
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
        parts = {name: plain(value) for name, value in vars(self.knife).items()}
        given = {name: value for name, value in parts.items() if value is not None}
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
