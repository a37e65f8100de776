"""Settings that others overrule. A feature that cannot be made is refused; the rest are named."""

from ...errors import ShapewrightError
from .hollow import has_room, largest_wall
from .settings import LatheSettings
from .templates import uncut

AS_DRAWN = "an outline that doubles back, which is revolved as drawn"


def require_possible(lathe: LatheSettings) -> None:
    """Not part of `validate`, so that a stored object with such settings can still be edited."""
    for name in lathe.changed(("lid", "drain")):
        if lathe.is_undercut:
            raise ShapewrightError(
                f"{name} cannot be fitted to {AS_DRAWN}. Turn undercuts off, or {name}."
            )
        if not lathe.is_hollow:
            raise ShapewrightError(f"{name} needs a hollow piece. Turn hollow on, or {name} off.")
        # Refusing a carved piece would lose the carving.
        if name == "lid" and not lathe.strokes and (remedy := _want_of_room(lathe)):
            raise ShapewrightError(f"lid needs a cavity, and {remedy}.")


def _want_of_room(lathe: LatheSettings) -> str:
    """Why the uncut piece has no cavity, if it has none."""
    thinnest = uncut(lathe).min(axis=1)
    if has_room(thinnest, lathe):
        return ""
    if wall := largest_wall(thinnest, lathe):
        return f"the wall leaves none. One of up to {995 * wall:.3g} mm would"
    return "the floor or a narrow top leaves none"


def unused(lathe: LatheSettings) -> dict[str, str]:
    section, cavity = lathe.cross_section, "wall wall_mode floor"
    turning = "undercuts cross_section sides star_depth section_outline rounding flutes flute_depth"
    found = lathe.without_effect(
        ("outline outline_axis undercuts", lathe.template != "curve", "without the curve template"),
        (f"{turning} twist", not lathe.turned, "while turned is off"),
        (f"hollow {cavity}", lathe.is_undercut, f"on {AS_DRAWN}"),
        (cavity, not lathe.is_hollow, "on a piece that is not hollow"),
        ("lid_clearance", not lathe.lid, "without a lid"),
        ("sides", section not in ("polygon", "star"), "without a polygon or star cross_section"),
        ("star_depth", section != "star", "without the star cross_section"),
        ("section_outline", section != "curve", "without the curve cross_section"),
        ("rounding", section == "circle", "on a round cross_section"),
        ("flute_depth", not lathe.flutes, "without flutes"),
        ("twist", section == "circle" and not lathe.flutes, "on a round piece without flutes"),
    )
    asked = lathe.changed(("wall", "floor", "hollow"))
    is_hollowed = asked and lathe.is_hollow and not (lathe.is_undercut or lathe.strokes)
    if is_hollowed and (remedy := _want_of_room(lathe)):
        found |= dict.fromkeys(asked, f"The piece is solid: it should have a cavity, but {remedy}.")
    return found
