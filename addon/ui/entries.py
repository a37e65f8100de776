"""Buttons that kinds add to the shared panels."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

Draw = Callable[[Any], None]  # given a layout

ADD: list[Draw] = []  # in the Add panel and menu, after the kinds
TOOLS: list[Draw] = []  # under Fly


def extend(cleanup: ExitStack, entries: list[Draw], draw: Draw) -> None:
    entries.append(draw)
    cleanup.callback(entries.remove, draw)
