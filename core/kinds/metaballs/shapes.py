"""The table that gives each ball a shape. It lies beside `balls`, row for row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError, unknown
from ...geometry.euler import aiming_x
from ...geometry.vectors import lengths
from ...settings.base import Setting
from ...settings.specs import (
    PACKED,
    Choice,
    Document,
    Number,
    Option,
    Structured,
    Vector,
    pack,
    plain,
    unpack,
)

MAX_SHAPES = 100_000
SIZE_RANGE = 1e-3, 1e3
SPHERE, ELLIPSOID, CAPSULE, BOX = range(4)
OPTIONS = (
    Option(SPHERE, "sphere", "Sphere", "Round, whatever its size and rotation"),
    Option(ELLIPSOID, "ellipsoid", "Ellipsoid", "A sphere, stretched along each of its axes"),
    Option(CAPSULE, "capsule", "Capsule", "A rod with round ends, along its longest axis"),
    Option(BOX, "box", "Box", "A box with rounded edges"),
)
KEYS = {
    "shape": Setting(Choice("sphere", OPTIONS), "The form that the ball has alone"),
    "size": Setting(
        Vector((1, 1, 1), each=Number(1, *SIZE_RANGE)),
        "How far it reaches along each of its own axes, in radii",
    ),
    "rotation": Setting(
        Vector((0, 0, 0), each=Number(0, -1e6, 1e6, "degrees")), "Euler angles in the order XYZ"
    ),
    "softness": Setting(
        Number(1, 0.05, 4), "How far it reaches out to melt into others; less gives a tighter joint"
    ),
    "strength": Setting(
        Number(1, 0.01, 1000, slider=(0.5, 4)),
        "What its field is multiplied by. A negative ball cuts deeper with more",
    ),
    "taper": Setting(
        Number(0, -1, 1),
        "The fraction of a capsule's radius lost towards its positive end; below 0, the other end",
    ),
    "rounding": Setting(
        Number(0.4, 0.05, 1), "The radius of a box's edges, as a fraction of its least size"
    ),
}
# The columns of the array.
SHAPE, SIZE, ROTATION = 0, slice(1, 4), slice(4, 7)
SOFTNESS, STRENGTH, TAPER, ROUNDING = range(7, 11)
COLUMNS: dict[str, int | slice] = dict(
    zip(KEYS, (SHAPE, SIZE, ROTATION, SOFTNESS, STRENGTH, TAPER, ROUNDING), strict=True)
)


def _row(values: Mapping[str, Any]) -> list[float]:
    given = {name: values.get(name, setting.default) for name, setting in KEYS.items()}
    shape, size, rotation, *rest = given.values()
    return [[option.name for option in OPTIONS].index(shape), *size, *rotation, *rest]


DEFAULT_ROW = np.array(_row({}), np.float32)


def default_rows(count: int) -> Floats:
    return np.tile(DEFAULT_ROW.astype(np.float64), (count, 1))


def capsules(
    starts: Floats, ends: Floats, first: Floats, last: Floats, softness: Floats | float
) -> tuple[Floats, Floats]:
    """The x, y, z and radius, and the shape, of capsules that taper from `first` to `last`."""
    radii, rows = np.maximum(first, last), default_rows(len(starts))
    divisors = np.maximum(radii, 1e-30)
    rows[:, SHAPE], rows[:, SOFTNESS], rows[:, TAPER] = CAPSULE, softness, (first - last) / divisors
    rows[:, SIZE.start] = np.minimum(1 + lengths(ends - starts) / 2 / divisors, SIZE_RANGE[1])
    rows[:, ROTATION] = np.degrees(aiming_x(ends - starts))
    return np.column_stack([(starts + ends) / 2, radii]), rows


class Shapes(Document):
    """Rows in their one stored form: what has no effect is at its default, so that the same
    shapes compare equal. Plain spheres at the end are left off."""

    def __init__(self, rows: Floats) -> None:
        table = rows.astype("<f4")
        # Thousandths of a degree come back unchanged from a handle's float32 radians.
        table[:, ROTATION] = rows[:, ROTATION].astype(np.float64).round(3)
        table += np.float32(0)  # adding zero turns -0 into 0
        shape = table[:, SHAPE]
        shape[(shape == ELLIPSOID) & np.equal(table[:, SIZE], 1).all(axis=1)] = SPHERE
        for columns, is_unused in (
            (SIZE, shape == SPHERE),
            (ROTATION, shape == SPHERE),
            (TAPER, shape != CAPSULE),
            (ROUNDING, shape != BOX),
        ):
            table[is_unused, columns] = DEFAULT_ROW[columns]
        used = np.flatnonzero(np.not_equal(table, DEFAULT_ROW).any(axis=1))
        self._table = table[: used.max(initial=-1) + 1]

    def __len__(self) -> int:
        return len(self._table)

    def rows(self, count: int) -> Floats:
        """(count, 11), filled out with spheres."""
        rows = default_rows(count)
        rows[: len(self)] = self._table[:count]
        return rows

    def plain(self) -> list[dict[str, Any]]:
        return [_plain_row(row) for row in self._table.tolist()]

    @cached_property
    def text(self) -> str:
        """Packed, since a drag reads and stores every row."""
        return pack(self._table.tobytes())


def _plain_row(row: list[float]) -> dict[str, Any]:
    values = {
        name: tuple(row[place]) if isinstance(place, slice) else row[place]
        for name, place in COLUMNS.items()
        if place != SHAPE
    }
    changed = {name: plain(each) for name, each in values.items() if each != KEYS[name].default}
    return {"shape": OPTIONS[int(row[SHAPE])].name, **changed}


@dataclass(frozen=True)
class ShapeList(Structured):
    default: Any = PACKED

    def check(self, value: Any) -> Document:
        is_packed = isinstance(value, str) and value.startswith(PACKED)
        return _unpacked(value) if is_packed else super().check(value)

    def load(self, data: Any) -> Shapes:
        if isinstance(data, Shapes):
            return data
        if isinstance(data, str) or not isinstance(data, Sequence) or len(data) > MAX_SHAPES:
            raise ValueError(f"must be {self.describe()}")
        rows = [_checked_row(number, each) for number, each in enumerate(data, start=1)]
        return Shapes(np.reshape(rows, (-1, len(DEFAULT_ROW))))

    def describe(self) -> str:
        return f"a list of up to {MAX_SHAPES:,} tables of {', '.join(KEYS)}"


def _checked_row(number: int, given: Any) -> list[float]:
    if not isinstance(given, Mapping):
        raise ValueError(f'row {number} must be a table, such as {{"shape": "box"}}, not {given!r}')
    try:
        for name in given.keys() - KEYS.keys():
            raise unknown("key", name, KEYS)
        values = {name: KEYS[name].check(name, value) for name, value in given.items()}
    except ShapewrightError as error:
        raise ShapewrightError(f"row {number}: {error}") from None
    if "size" in values and values.get("shape", "sphere") == "sphere":
        values["shape"] = "ellipsoid"
    return _row(values)


@lru_cache(maxsize=8)
def _unpacked(packed: str) -> Shapes:
    try:
        rows = np.frombuffer(unpack(packed), "<f4").reshape(-1, len(DEFAULT_ROW))
    except ValueError:
        raise ValueError(f"must be {ShapeList().describe()}") from None
    if not np.isin(rows[:, SHAPE], range(len(OPTIONS))).all() or len(rows) > MAX_SHAPES:
        raise ValueError(f"must be {ShapeList().describe()}")
    # If any row is out of range, then one that holds an extreme is.
    for index in {*rows.argmin(axis=0), *rows.argmax(axis=0)} if len(rows) else ():
        _checked_row(index + 1, _plain_row(rows[index].tolist()))
    return Shapes(rows)
