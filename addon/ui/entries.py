"""Buttons that kinds add to the shared panels."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

Draw = Callable[[Any], None]  # given a layout

# In the Add menu, by the name of the kind whose own button they go before or after.
BEFORE: dict[str, list[Draw]] = defaultdict(list)
AFTER: dict[str, list[Draw]] = defaultdict(list)
TOOLS: list[Draw] = []  # under Fly


def extend(cleanup: ExitStack, entries: list[Draw], draw: Draw) -> None:
    entries.append(draw)
    cleanup.callback(entries.remove, draw)
