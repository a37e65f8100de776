"""One cache for the slow parts of every kind's builds. The least recently used go first."""

from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import is_dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from .steps import Steps

MAX_BYTES = 1_000_000_000
MAX_ENTRIES = 64

Value = TypeVar("Value")

_entries: OrderedDict[tuple[str, Hashable], tuple[Any, int]] = OrderedDict()


class Cache(Generic[Value]):
    """A named part of the cache. Keys say all that decides a value; values must not be changed."""

    def __init__(self, name: str) -> None:
        self.name = name

    def get(self, key: Hashable) -> Value | None:
        if (self.name, key) not in _entries:
            return None
        _entries.move_to_end((self.name, key))
        return _entries[self.name, key][0]

    def put(self, key: Hashable, value: Value) -> None:
        """The newest entry stays, however large."""
        self.discard(key)
        _entries[self.name, key] = value, _bytes_in(value)
        while len(_entries) > MAX_ENTRIES or (
            len(_entries) > 1 and sum(size for _, size in _entries.values()) > MAX_BYTES
        ):
            _entries.popitem(last=False)

    def discard(self, key: Hashable) -> None:
        _entries.pop((self.name, key), None)

    def computed(self, key: Hashable, work: Steps[Value]) -> Steps[Value]:
        """The cached value, or else the result of the work."""
        value = self.get(key)
        if value is None:
            value = yield from work
            self.put(key, value)
        return value

    def items(self) -> list[tuple[Any, Value]]:
        """Newest first, for a build that can go on from a similar one."""
        found = reversed(_entries.items())
        return [(key, value) for (name, key), (value, _) in found if name == self.name]


def clear() -> None:
    _entries.clear()


def _bytes_in(value: object) -> int:
    """Those of the arrays within tuples, lists, dicts and dataclasses."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(_bytes_in, value)) if isinstance(value, tuple | list) else 0
