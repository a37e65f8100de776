"""A solid turned on a lathe: a block or a template, less whatever strokes have cut from it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NotRequired, TypedDict

import numpy as np

from ...clock import duration_text
from ...errors import ShapewrightError
from ...settings.base import Settings, setting
from ...settings.specs import Choice, File, Flag, Integer, Number, Option, Rows, Vector, fraction
from ...settings.specs import length as distance
from .outlines import outline_of_svg, sized
from .polylines import doubles_back
from .strokes import StrokeList, Strokes

TEMPLATES = (
    Option(0, "blank", "Blank", "An uncut cylinder, with nothing to match"),
    Option(1, "vase", "Vase", "A full belly, a narrow neck and a flared lip"),
    Option(2, "goblet", "Goblet", "A cup on a stem and a foot"),
    Option(3, "bowl", "Bowl", "A wide curve on a small foot"),
    Option(4, "pawn", "Chess Pawn", "A ball on a collar and a stepped base"),
    Option(5, "top", "Spinning Top", "A point, a wide body and a handle"),
    Option(6, "curve", "Curve", "An outline of your own, such as one taken from a curve"),
)
VESSELS = ("vase", "goblet", "bowl")
MATERIALS = (
    Option(0, "wood", "Wood", "Oiled wood, with growth rings. It cuts easily"),
    Option(1, "stone", "Stone", "Veined marble. It cuts slowly"),
    Option(2, "metal", "Metal", "Turned brass, the hardest"),
    Option(3, "ice", "Ice", "Frosted ice, the softest"),
)
WALL_MODES = (
    Option(0, "round", "Round", "A round cavity, one wall inside the deepest flutes and cuts"),
    Option(1, "even", "Even", "A cavity that follows the outside, for a wall of one thickness"),
)
CROSS_SECTIONS = (
    Option(0, "circle", "Circle", "Round, as a lathe leaves it"),
    Option(1, "polygon", "Polygon", "A regular polygon"),
    Option(2, "star", "Star", "A star with straight sides"),
    Option(3, "curve", "Curve", "A closed outline of your own, such as one taken from a curve"),
)
AXES = (
    Option(0, "auto", "Automatic", "The middle of a whole silhouette, or the side of half of one"),
    Option(1, "left", "Left Edge", "The left edge of the drawing"),
    Option(2, "right", "Right Edge", "The right edge of the drawing"),
)
LOZENGE = ((1, 0), (0, 0.6), (-1, 0), (0, -0.6))
SPINDLE = ((0, 1), (0.1, 1), (0.2, 0.45), (0.5, 0.8), (0.8, 0.45), (0.9, 1), (1, 1))

CANNOT_CARVE = (
    "Strokes cannot cut a piece with undercuts. Turn Undercuts off, or clear the strokes."
)

MAX_CELLS, MAX_DETAIL = 4096 * 1024, 4096
MIN_SEGMENTS_PER_FLUTE = 4  # with fewer, the flutes alias into another pattern
MIN_RADIUS = 0.02  # the fraction of the radius that no cut reaches


def _in_no_form(_lathe: LatheSettings) -> bool:
    """The sidebar imports an SVG file as a curve instead, which can then be edited."""
    return False


def _is_turned(lathe: LatheSettings) -> bool:
    return lathe.turned


def _is_fluted(lathe: LatheSettings) -> bool:
    return lathe.turned and lathe.flutes > 0


def _has_section(*names: str) -> Callable[[LatheSettings], bool]:
    return lambda lathe: lathe.turned and lathe.cross_section in names


def _can_twist(lathe: LatheSettings) -> bool:
    return lathe.turned and (lathe.flutes > 0 or lathe.cross_section != "circle")


class LatheFacts(TypedDict):
    hollow: bool
    wall: float
    floor: float
    undercut: bool
    drain: float  # the hole's diameter, or 0
    capacity: float  # cubic metres
    largest_wall: NotRequired[float]  # that would leave a cavity, where there is none
    detail: NotRequired[list[int]]  # the rings and segments, where an even wall has raised them
    stroke_count: int
    seconds: float
    match: float | None
    turned: NotRequired[bool]  # to the template, so that strokes are no attempt to match it


class LatheSettings(Settings[LatheFacts]):
    kind = "lathe"
    kind_label = "Lathe"
    icon = "MOD_SCREW"
    presets = {
        "vase": {"template": "vase", "wall_mode": "even"},
        "goblet": {
            "template": "goblet",
            "wall_mode": "even",
            "radius": 0.045,
            "length": 0.18,
            "material": "metal",
        },
        "bowl": {
            "template": "bowl",
            "wall_mode": "even",
            "radius": 0.1,
            "length": 0.08,
            "rings": 96,
        },
        "pawn": {"template": "pawn", "radius": 0.016, "length": 0.055, "material": "stone"},
        "top": {"template": "top", "radius": 0.03, "length": 0.065},
        "twisted_vase": {
            "template": "vase",
            "wall_mode": "even",
            "material": "stone",
            "flutes": 14,
            "twist": 140,
            "segments": 448,
        },
        "star_vase": {
            "template": "vase",
            "wall_mode": "even",
            "material": "metal",
            "cross_section": "star",
            "sides": 7,
            "star_depth": 0.26,
            "rounding": 0.15,
            "twist": 100,
            "length": 0.18,
            "radius": 0.052,
            "wall": 0.002,
            "rings": 200,
            "segments": 420,
        },
        "planter": {
            "template": "curve",
            "outline": ((0, 0.68), (0.6, 1), (1, 0.94)),
            "hollow": True,
            "wall_mode": "even",
            "cross_section": "polygon",
            "rounding": 0,
            "drain": 0.01,
            "length": 0.09,
            "rings": 61,
            "segments": 288,
        },
        "jar": {
            "template": "curve",
            "outline": ((0, 0.9), (0.05, 1), (1, 1)),
            "hollow": True,
            "material": "stone",
            "lid": True,
            "flutes": 24,
            "flute_depth": 0.04,
            "radius": 0.04,
            "length": 0.08,
            "wall": 0.003,
            "rings": 81,
            "segments": 240,
        },
        "blank": {},
    }

    template: str = setting(Choice("blank", TEMPLATES), "The outline to turn, or to match by hand")
    outline: tuple[tuple[float, ...], ...] = setting(
        Rows(SPINDLE, Vector((0, 1), "height, radius"), 2, 4096),
        "The points of the curve template, in any unit: they are stretched to fill the block",
        when=lambda lathe: lathe.template == "curve",
        scene_input="curve",
    )
    outline_file: str = setting(
        File(),
        "An SVG file, read once to set the template, outline, length and radius as they are drawn",
        when=_in_no_form,
    )
    outline_axis: str = setting(
        Choice("auto", AXES), "What the drawing in `outline_file` is spun about", when=_in_no_form
    )
    undercuts: bool = setting(
        Flag(False),
        "Revolve an outline that doubles back just as it is drawn. Otherwise its outermost part "
        "is used, and the piece can be hollowed and carved",
        when=lambda lathe: lathe.template == "curve" and lathe.turned,
    )
    turned: bool = setting(
        Flag(True),
        "Turn the block to the template. Otherwise only the strokes cut it",
        label="Turn to Template",
    )
    material: str = setting(Choice("wood", MATERIALS), "What the piece is made of", look=True)
    radius: float = setting(distance(0.06, slider=2), "The radius of the block")
    length: float = setting(distance(0.24, slider=4), "The length along the axis")
    strokes: Strokes = setting(StrokeList(), "The cuts made by hand, in order", hand_work=True)
    hollow: bool | None = setting(
        Flag(False),
        "Open a cavity from the top",
        section="Hollow",
        unset="hollow for a vase, a goblet or a bowl",
    )
    wall: float | None = setting(
        distance(0.003, slider=0.2),
        "The thickness of a hollow piece's wall",
        section="Hollow",
        unset="a twentieth of the radius",
    )
    wall_mode: str = setting(
        Choice("round", WALL_MODES), "How the cavity follows the outside", section="Hollow"
    )
    floor: float | None = setting(
        distance(0.006, slider=0.4),
        "The thickness under the cavity",
        section="Hollow",
        unset="twice the wall",
    )
    drain: float | None = setting(
        distance(0.008, slider=0.05),
        "The diameter of a hole through the floor",
        label="Drain Hole",
        section="Hollow",
        unset="no hole",
    )
    lid: bool = setting(Flag(False), "Make a lid that fits the mouth", section="Hollow")
    lid_clearance: float = setting(
        Number(0.0002, 0, 1000, "m", (0, 0.002)),
        "The gap all round the lid's plug",
        label="Clearance",
        section="Hollow",
        when=lambda lathe: lathe.lid,
    )
    cross_section: str = setting(
        Choice("circle", CROSS_SECTIONS),
        "The shape of the turned template, seen from above",
        label="Shape",
        section="Cross-Section",
        when=_is_turned,
    )
    sides: int = setting(
        Integer(6, 3, 256, slider=(3, 16)),
        "The sides of the polygon, or the points of the star",
        section="Cross-Section",
        when=_has_section("polygon", "star"),
    )
    star_depth: float = setting(
        Number(0.3, 0, 0.9),
        "How far the star dips between its points, as a fraction of the radius",
        section="Cross-Section",
        when=_has_section("star"),
    )
    section_outline: tuple[tuple[float, ...], ...] = setting(
        Rows(LOZENGE, Vector((0, 1), "x, y"), 3, 4096),
        "The corners of the cross-section, in any unit: it is centred, and scaled to the radius",
        section="Cross-Section",
        when=_has_section("curve"),
        scene_input="curve",
    )
    rounding: float = setting(
        fraction(0.1),
        "How much the corners of the cross-section are rounded",
        section="Cross-Section",
        when=_has_section("polygon", "star", "curve"),
    )
    flutes: int = setting(
        Integer(0, 0, 256, slider=(0, 32)),
        "Grooves that run along the turned template",
        section="Cross-Section",
        when=_is_turned,
    )
    flute_depth: float = setting(
        Number(0.09, 0, 0.9),
        "The depth of the flutes, as a fraction of the radius there",
        section="Cross-Section",
        when=_is_fluted,
    )
    twist: float = setting(
        Number(0, -3600, 3600, "degrees", (-360, 360)),
        "How far the cross-section and flutes wind from bottom to top, in degrees",
        label="Twist (°)",
        section="Cross-Section",
        when=_can_twist,
    )
    rings: int = setting(
        Integer(192, 2, MAX_DETAIL, slider=(2, 512)),
        "Rings of vertices along the axis. An even wall adds any more that it needs",
        section="Detail",
    )
    segments: int = setting(
        Integer(128, 3, MAX_DETAIL, slider=(3, 512)),
        "Vertices round each ring. An even wall adds any more that it needs",
        section="Detail",
    )

    def __init__(self, *unnamed: Any, **values: Any) -> None:
        drawn = self.resets(vars(self), values)
        super().__init__(*unnamed, **drawn | values | ({"outline_file": ""} if drawn else {}))

    @classmethod
    def resets(cls, before: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        """What an SVG file says. A length or a radius that is given alone scales both."""

        def given(name: str) -> Any:
            value = changes.get(name, before.get(name, cls.declared[name].default))
            return cls.declared[name].check(name, value)

        if not changes.get("outline_file"):
            return {}
        outline = outline_of_svg(given("outline_file"), given("outline_axis"))
        for column, name in enumerate(("length", "radius")):
            if name in changes:
                outline = outline * (given(name) / outline[:, column].max())
        drawn = {
            name: cls.declared[name].check(name, each) for name, each in sized(outline).items()
        }
        return drawn | {"template": "curve", "undercuts": True, "outline_file": ""}

    def validate(self) -> None:
        if self.rings * self.segments > MAX_CELLS:
            raise ShapewrightError(
                f"rings × segments is {self.rings * self.segments:,}; the limit is {MAX_CELLS:,}."
            )
        if _is_fluted(self) and self.segments < MIN_SEGMENTS_PER_FLUTE * self.flutes:
            needed = MIN_SEGMENTS_PER_FLUTE * self.flutes
            raise ShapewrightError(f"{self.flutes} flutes need at least {needed} segments.")
        if self.segments < (corners := self.corners):
            raise ShapewrightError(f"This {self.cross_section} needs at least {corners} segments.")
        heights, radii = zip(*self.outline, strict=True)
        if min(heights) == max(heights):
            raise ShapewrightError("outline has all of its points at one height.")
        if min(radii) < 0 or max(radii) == 0:
            raise ShapewrightError("outline needs a radius above zero, and none below.")
        if self.strokes and self.is_undercut:
            raise ShapewrightError(CANNOT_CARVE)

    @property
    def corners(self) -> int:
        """Those of a polygon or a star, or else 0."""
        return self.sides * {"polygon": 1, "star": 2}.get(self.cross_section, 0) * self.turned

    @property
    def is_undercut(self) -> bool:
        """Whether the outline is revolved as it is drawn."""
        is_wanted = self.undercuts and self.turned and self.template == "curve"
        return is_wanted and doubles_back(np.array(self.outline)[:, 0])

    @property
    def is_hollow(self) -> bool:
        return self.template in VESSELS if self.hollow is None else self.hollow

    @property
    def thicknesses(self) -> tuple[float, float]:
        """Those of the wall and the floor."""
        wall = self.wall or self.radius / 20
        return wall, self.floor or 2 * wall

    @classmethod
    def summary(cls, facts: LatheFacts) -> list[str]:
        lines = []
        if facts.get("undercut"):
            lines.append("Revolved as drawn")
        if facts["capacity"]:
            litres = 1000 * facts["capacity"]
            lines.append(
                f"Holds {litres:,.2f} l" if litres >= 1 else f"Holds {1e3 * litres:.3g} ml"
            )
        elif facts["hollow"]:
            lines.append("Solid: the wall and floor leave no space for a cavity at the top")
            if wall := facts.get("largest_wall"):
                lines.append(f"A wall of up to {995 * wall:.3g} mm would leave one")
        if detail := facts.get("detail"):
            lines.append(f"An even wall: {detail[0]:,} rings, {detail[1]:,} segments")
        if count := facts["stroke_count"]:
            lines.append(
                f"{count:,} stroke{'s' * (count > 1)} in {duration_text(facts['seconds'])}"
            )
        if facts["match"] is not None and facts["match"] < 1 and not facts.get("turned"):
            lines.append(f"Match {facts['match']:.1%}")
        return lines
