"""Which features a maze has. These take its settings, or the properties that store them."""

from collections.abc import Callable
from typing import Any

from ...settings.specs import as_text
from .surface import EMPTY

PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".tga", ".exr", ".svg")
# The grids whose cells have opposite sides, and those of them that go round an axis.
WOVEN_SIDES, ROUND_GRIDS = {"square": 4, "hex": 6, "polar": 4, "cylinder": 4}, ("polar", "cylinder")


def has_surface(maze: Any) -> bool:
    return as_text(maze.surface) != EMPTY


def has_picture(maze: Any) -> bool:
    return maze.source.lower().endswith(PICTURES)


def can_letter(maze: Any) -> bool:
    return not (maze.source or has_surface(maze) or maze.grid == "cylinder")


def has_lettering(maze: Any) -> bool:
    return can_letter(maze) and bool(maze.lettering.strip())


def has_mask(maze: Any) -> bool:
    return has_picture(maze) or has_lettering(maze)


def is_carved(maze: Any) -> bool:
    return not maze.source or has_picture(maze)


def has_grid(maze: Any) -> bool:
    return is_carved(maze) and not has_surface(maze)


def is_cylinder(maze: Any) -> bool:
    return has_grid(maze) and maze.grid == "cylinder"


def has_sleeve(maze: Any) -> bool:
    return is_cylinder(maze) and maze.sleeve


def has_free_ends(maze: Any) -> bool:
    return not has_sleeve(maze)


def is_flat(maze: Any) -> bool:
    return not (has_surface(maze) or is_cylinder(maze))


def has_doors(maze: Any) -> bool:
    """A ball would roll out of them."""
    return is_carved(maze) and not (maze.cups and is_flat(maze)) and not has_sleeve(maze)


def has_label(maze: Any) -> bool:
    return is_flat(maze) and is_carved(maze) and bool(maze.label.strip())


def can_weave(maze: Any) -> bool:
    return has_grid(maze) and maze.grid in WOVEN_SIDES and not has_sleeve(maze)


def has_weave(maze: Any) -> bool:
    return can_weave(maze) and maze.weave > 0


def has_fittings(maze: Any) -> bool:
    return has_label(maze) or (is_flat(maze) and bool(maze.cups or maze.traps or maze.lid))


def or_given(name: str, applies: Callable[[Any], bool]) -> Callable[[Any], bool]:
    """A feature that is refused keeps its row in the sidebar, where it can be cleared."""
    is_optional = name in ("plate", "difficulty")
    return lambda maze: applies(maze) or bool((_is_set if is_optional else getattr)(maze, name))


def _is_set(maze: Any, name: str) -> bool:
    return getattr(maze, f"use_{name}", getattr(maze, name) is not None)


def fills_plate(maze: Any) -> bool:
    """With as many cells as the ball allows."""
    return _is_set(maze, "ball") and _is_set(maze, "plate") and is_flat(maze) and is_carved(maze)


def has_cell_size(maze: Any) -> bool:
    has_plate = _is_set(maze, "plate") and is_flat(maze)
    return not (has_surface(maze) or _is_set(maze, "ball") or has_plate)
