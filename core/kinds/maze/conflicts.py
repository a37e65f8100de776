"""Settings that others overrule. A feature that cannot be made is refused; the rest are named."""

from ...errors import ShapewrightError
from . import difficulty
from .conditions import (
    can_letter,
    can_weave,
    fills_plate,
    has_fittings,
    has_free_ends,
    has_grid,
    has_label,
    has_lettering,
    has_mask,
    has_picture,
    has_sleeve,
    has_surface,
    is_carved,
    is_cylinder,
    is_flat,
)
from .settings import MazeSettings

MAX_COMBINED = 20_000  # cells, in a solid that needs booleans


def require_possible(maze: MazeSettings) -> None:
    """Not part of `validate`, so that a stored object with such settings can still be edited."""
    shape = _shape(maze)
    if maze.weave and not can_weave(maze):
        cause = (
            "a sleeve's pin cannot pass under one"
            if has_sleeve(maze)
            else "a triangle has no opposite sides for one to join"
            if has_grid(maze)
            else f"they need a grid, not {shape}"
        )
        raise ShapewrightError(f"weave makes bridges, and {cause}. Set weave to 0.")
    for names, is_possible, wanted in (
        ("plate cups traps lid label", is_flat(maze), "a flat maze"),
        ("difficulty label", is_carved(maze), "a carved maze"),
        ("lettering", can_letter(maze), "a flat grid"),
        ("sleeve", is_cylinder(maze), "the cylinder grid"),
    ):
        if not is_possible and (asked := maze.changed(names.split())):
            verb, them = ("needs", "it") if len(asked) == 1 else ("need", "them")
            raise ShapewrightError(
                f"{', '.join(asked)} {verb} {wanted}, and this is {shape}. Clear {them}."
            )


def require_few_enough_for_features(maze: MazeSettings, cells: int, is_solid: bool) -> None:
    """A drawing has no booleans to do, so it may have its fittings on any number of cells."""
    for is_asked, subject, most in (
        (maze.weave, "weave is", MAX_COMBINED),
        (is_solid and has_fittings(maze), "Cups, traps, lids and labels are", MAX_COMBINED),
        (maze.difficulty is not None, "difficulty is", difficulty.MAX_CELLS),
    ):
        if is_asked and cells > most:
            raise ShapewrightError(f"{subject} for up to {most:,} cells, not {cells:,}.")


def _shape(maze: MazeSettings) -> str:
    if has_surface(maze):
        return "a maze on a mesh"
    if maze.source:
        return "a maze in a picture" if has_picture(maze) else "a maze read from text"
    return "a cylinder" if is_cylinder(maze) else f"a {maze.grid} grid"


def unused(maze: MazeSettings) -> dict[str, str]:
    shape, is_polar = _shape(maze), has_grid(maze) and maze.grid == "polar"
    is_filled = fills_plate(maze) and (is_polar or has_mask(maze))
    has_both_ends = maze.start and maze.goal and has_grid(maze) and not has_mask(maze)
    return maze.without_effect(
        ("grid columns rows", not has_grid(maze), f"on {shape}"),
        ("algorithm braid doors", not is_carved(maze), f"on {shape}"),
        ("seed", not (is_carved(maze) or maze.traps), f"on {shape}"),
        ("columns", is_polar, "on a polar grid, whose rows are its rings"),
        ("columns", has_lettering(maze), "with lettering, whose size is in rows"),
        ("rows", has_picture(maze) and not is_polar, "in a picture, whose size is in columns"),
        ("columns", is_filled, "when ball and plate decide the number of cells"),
        ("rows", is_filled and not has_lettering(maze), "when ball and plate decide it"),
        ("cell_size", has_surface(maze), f"on {shape}"),
        ("cell_size", maze.ball or maze.plate, "when ball or plate sizes the cells"),
        ("invert_mask", not has_picture(maze), "without a picture as the source"),
        ("font", not (has_label(maze) or has_lettering(maze)), "without a label or lettering"),
        ("label_style label_size", not has_label(maze), "without a label"),
        ("ends start goal doors", not has_free_ends(maze), "on a puzzle box, whose ends are fixed"),
        ("ends", has_both_ends, "when start and goal are both given"),
        ("delay build_time build_step solve_time solve_step", not maze.animate, "without animate"),
        ("build_time", maze.build_step, "when build_step is given"),
        ("solve_time", maze.solve_step, "when solve_step is given"),
    )
