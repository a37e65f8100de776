"""The types of value that a setting can hold: how each is checked, typed as text and described.

A check raises ValueError with the end of a sentence that starts with the setting's name.
"""

import base64
import json
import math
import numbers
import os
import re
import struct
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, ClassVar, NamedTuple

from ..errors import unknown
from . import units

FARTHEST = 1e7  # metres
SHORTEST = 1e-5
PACKED = "float32:"
FLOAT32 = struct.Struct("f")


def to_float32(value: float) -> float:
    """The number that Blender stores for this one."""
    return FLOAT32.unpack(FLOAT32.pack(value))[0]


class Document:
    """An immutable value with a structure of its own, such as a list of strokes."""

    def plain(self) -> Any:
        """Lists, dicts, numbers and text, as a recipe or a report holds it."""
        raise NotImplementedError

    def beside(self, path_for: Callable[[str], str]) -> Any:
        """As a recipe holds it. Bulk may go to a file beside that, at the path for its suffix."""
        return self.plain()

    @cached_property
    def text(self) -> str:
        return json.dumps(self.plain(), separators=(",", ":"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Document) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)


def plain(value: Any) -> Any:
    """A checked value as people write it: lists for tuples, and 0.1 for 0.10000000149."""
    if isinstance(value, Document):
        return value.plain()
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        candidates = (float(f"{value:.{digits}g}") for digits in range(6, 10))
        return next((short for short in candidates if to_float32(short) == value), value)
    return value


def as_text(value: Any) -> str:
    """A checked value in the form that `Spec.parse` reads."""
    if isinstance(value, Document):
        return value.text
    if isinstance(value, tuple):
        separator = "; " if value and isinstance(value[0], tuple) else ","
        return separator.join(as_text(item) for item in value)
    return str(plain(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def _items(value: Any, expected: str) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not hasattr(value, "__len__"):
        raise ValueError(f"must be {expected}, not {value!r}")
    return list(value)


@dataclass(frozen=True)
class Spec:
    """A type of value, with its default and its range."""

    default: Any

    def check(self, value: Any) -> Any:
        """The value in its one stored form."""
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """The value that this text stands for, not yet checked."""
        return text

    def describe(self) -> str:
        """What is allowed, for messages and the reference."""
        raise NotImplementedError


@dataclass(frozen=True)
class Number(Spec):
    """A float32. `slider` is the part of the range that dragging covers."""

    default: float
    low: float
    high: float
    unit: str = ""
    slider: tuple[float, float] | None = None

    def check(self, value: Any) -> float:
        is_typed = isinstance(value, str) and self.unit in units.METRES_IN
        if is_typed and (metres := units.metres(value)) is not None:
            value = metres / units.METRES_IN[self.unit]
        return to_float32(float(self._in_range(value)) + 0.0)  # adding zero turns -0 into 0

    def _in_range(self, value: Any) -> Any:
        if type(value) in (float, int) and self.low <= value <= self.high:
            return value  # as nearly all are, and the test for any real number is slow
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            raise ValueError(f"must be {self.describe()}, not {value!r}")
        number: Any = value
        if not (self.low <= number <= self.high or number in self._stored_limits()):
            shown = plain(number) if isinstance(number, float) and abs(number) < 1e38 else number
            raise ValueError(f"must be {self.describe()}, not {shown}")
        return number

    def _stored_limits(self) -> tuple[float, ...]:
        """Rounding to float32 may carry a limit just past itself."""
        return to_float32(self.low), to_float32(self.high)

    def parse(self, text: str) -> Any:
        try:
            number = float(text)
        except ValueError:
            return text
        return int(number) if number.is_integer() and abs(number) < 1e15 else number

    def describe(self) -> str:
        span = f"from {self.low:,.9g} to {self.high:,.9g} {self.unit}".strip()
        return (
            f"a length {span}, such as 8mm" if self.unit in units.METRES_IN else f"a number {span}"
        )


class Integer(Number):
    """An int32."""

    def check(self, value: Any) -> int:
        if self._in_range(value) != int(value):
            raise ValueError(f"must be {self.describe()}, not {value}")
        return int(value)

    def _stored_limits(self) -> tuple[float, ...]:
        return ()

    def describe(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"


def length(default: float, slider: float = 100.0) -> Number:
    """A distance above zero."""
    return Number(default, SHORTEST, FARTHEST, "m", (min(default, 0.001), slider))


def fraction(default: float) -> Number:
    return Number(default, 0.0, 1.0)


COORDINATE = Number(0.0, -FARTHEST, FARTHEST, "m")
SEED = Integer(1, 0, 2**31 - 1)


@dataclass(frozen=True)
class Flag(Spec):
    default: bool

    def check(self, value: Any) -> bool:
        if hasattr(value, "__len__") or value not in (True, False):
            raise ValueError(f"must be true or false, not {value!r}")
        return bool(value)

    def describe(self) -> str:
        return "true or false"


@dataclass(frozen=True)
class Text(Spec):
    """One line."""

    default: str = ""
    max_length: int = 200

    def check(self, value: Any) -> str:
        if not isinstance(value, str) or len(value) > self.max_length or not value.isprintable():
            raise ValueError(f"must be {self.describe()}, not {value!r}")
        return value

    def describe(self) -> str:
        return f"one line of at most {self.max_length} characters"


class Option(NamedTuple):
    """One choice. Files store its number, which therefore never changes."""

    number: int
    name: str
    label: str
    help: str


@dataclass(frozen=True)
class Choice(Spec):
    default: str
    options: tuple[Option, ...]

    def check(self, value: Any) -> str:
        names = [option.name for option in self.options]
        if (name := spelled(value)) not in names:
            raise unknown("choice", value, names)
        return name

    def describe(self) -> str:
        return "one of " + ", ".join(option.name for option in self.options)


def spelled(name: object) -> str:
    """A typed name in the spelling that the code uses: 'Cell-Size' is 'cell_size'."""
    return re.sub(r"[-\s]+", "_", str(name).strip().lower())


@dataclass(frozen=True)
class Vector(Spec):
    default: tuple[float, ...]
    parts: str = "x, y, z"
    each: Number = COORDINATE

    def check(self, value: Any) -> tuple[float, ...]:
        items = _items(value, self.describe())
        if len(items) != len(self.default):
            raise ValueError(f"must be {self.describe()}, not {len(items)}")
        try:
            return tuple(self.each.check(item) for item in items)
        except ValueError as error:
            raise ValueError(f"has a part that {error}") from None

    def parse(self, text: str) -> list[Any]:
        return [
            self.each.parse(part) for part in re.findall(r"[^\s,()\[\]]+", units.attached(text))
        ]

    def describe(self) -> str:
        return f"{len(self.default)} numbers ({self.parts})"


@dataclass(frozen=True)
class Colour(Vector):
    """Linear light, as Blender stores colours."""

    parts: str = "red, green, blue"
    each: Number = Number(0.0, 0.0, 1.0)


class Table(tuple[tuple[float, ...], ...]):
    """Checked rows. `packed` is their stored form, which is quick however many there are."""

    packed: str


def pack(raw: bytes) -> str:
    """The stored form of little-endian float32s."""
    return PACKED + base64.b64encode(raw).decode()


def unpack(packed: str) -> bytes:
    return base64.b64decode(packed.removeprefix(PACKED))


@dataclass(frozen=True)
class Rows(Spec):
    """A list of vectors, such as control points. Rows of one number need no brackets."""

    default: tuple[tuple[float, ...], ...]
    row: Vector
    min_rows: int
    max_rows: int

    def check(self, value: Any) -> Table:
        if isinstance(value, Table):
            value = value.packed
        if isinstance(value, str) and value.startswith(PACKED):
            return _unpacked(self, value)
        given: Any = value
        rows = _items(given.tolist() if hasattr(given, "tolist") else given, self.describe())
        self._check_count(len(rows))
        if len(self.row.default) == 1:
            rows = [(row,) if isinstance(row, numbers.Real) else row for row in rows]
        if not self._is_plainly_fine(rows):
            rows = list(self._checked(rows))
        flat = [number + 0.0 for number in chain.from_iterable(rows)]
        return _unpacked(self, pack(struct.pack(f"<{len(flat)}f", *flat)))

    def _check_count(self, count: int) -> None:
        if not self.min_rows <= count <= self.max_rows:
            raise ValueError(f"must be {self.describe()}; it has {count:,}")

    def _is_plainly_fine(self, rows: Any) -> bool:
        """A test of all the numbers at once, which spares most lists a check of each."""
        if set(map(type, rows)) - {tuple, list} or set(map(len, rows)) != {len(self.row.default)}:
            return False
        flat, each = list(chain.from_iterable(rows)), self.row.each
        return (
            not isinstance(each, Integer)
            and set(map(type, flat)) <= {int, float}
            and each.low <= min(flat)
            and max(flat) <= each.high
            and not math.isnan(sum(flat))
        )

    def unpacked(self, packed: str) -> Table:
        layout = struct.Struct(f"<{len(self.row.default)}f")
        try:
            table = Table(layout.iter_unpack(unpack(packed)))
        except (struct.error, ValueError):
            raise ValueError(f"must be {self.describe()}") from None
        self._check_count(len(table))
        if not self._is_plainly_fine(table):
            table = Table(self._checked(list(table)))
        table.packed = packed
        return table

    def _checked(self, rows: list[Any]) -> Iterable[tuple[float, ...]]:
        for number, row in enumerate(rows, start=1):
            try:
                yield self.row.check(row)
            except ValueError as error:
                raise ValueError(f"row {number} {error}") from None

    def parse(self, text: str) -> list[Any]:
        if len(self.row.default) == 1:
            return self.row.parse(text.replace(";", " "))
        rows = (self.row.parse(row) for row in re.split(r"[;\n\])]", text))
        return [row for row in rows if row]

    def describe(self) -> str:
        return f"{self.min_rows} to {self.max_rows:,} rows of {self.row.describe()}"


_unpacked = lru_cache(maxsize=8)(Rows.unpacked)  # an edit reads the same rows several times


@dataclass(frozen=True)
class Structured(Spec):
    """A `Document` that a tool makes. It is stored and typed as JSON, and has no row in a form."""

    default: Any = "[]"
    file_keys: ClassVar[tuple[str, ...]] = ()  # those of its tables that name a file to read in

    def load(self, data: Any) -> Document:
        """Check plain data, or a document already made, and give the document."""
        raise NotImplementedError

    def check(self, value: Any) -> Document:
        return _loaded(self, value) if isinstance(value, str) else self.load(value)


@lru_cache(maxsize=32)  # every edit of an object reads all of its settings again
def _loaded(spec: Structured, text: str) -> Document:
    try:
        data = json.loads(text)
    except (json.JSONDecodeError, RecursionError):
        raise ValueError(f"must be {spec.describe()}, as JSON") from None
    return spec.load(data)


@dataclass(frozen=True)
class File(Spec):
    """The path of a file to read, held absolute; empty for none."""

    default: str = ""

    def check(self, value: Any) -> str:
        if value is None or value == "":
            return ""
        if not isinstance(value, str | os.PathLike) or "\0" in str(value):
            raise ValueError(f"must be {self.describe()}, not {value!r}")
        return os.path.abspath(os.path.expanduser(value))

    def describe(self) -> str:
        return "a file's path"
