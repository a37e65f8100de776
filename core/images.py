"""Pictures that settings name, such as masks. Blender decodes them; the core only asks."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .mesh import Floats


class Picture(NamedTuple):
    """(rows, columns) float32 samples as the file holds them, bottom row first.

    Integer samples are scaled to 0 to 1, and colours are averaged to grey.
    """

    grey: Floats
    alpha: Floats


read: Callable[[str], Picture]  # the package's root supplies it
