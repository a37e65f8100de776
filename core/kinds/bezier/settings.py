"""One Bézier curve of any degree, as a tube, a ribbon or a line."""

from __future__ import annotations

import math
from typing import Any, TypedDict

from ...errors import ShapewrightError
from ...settings.base import Settings, setting
from ...settings.specs import (
    PACKED,
    Choice,
    Flag,
    Integer,
    Number,
    Option,
    Rows,
    Table,
    Vector,
    fraction,
    length,
)

MAX_VERTICES = 10_000_000
MAX_POINTS, MAX_POINTS_IN_CONSTRUCTION = 4096, 256
SWOOP = ((-1.15, -0.3, 0.2), (2.2, 1.8, 0.1), (0, 0, 4), (-2.2, -1.8, 0.1), (1.15, 0.3, 0.2))
SPRING = tuple(
    (round(1.8 * math.cos(k * 0.45), 3), round(1.8 * math.sin(k * 0.45), 3), round(k / 16, 3))
    for k in range(49)
)
TENDRIL = (
    (0, 0, 0),
    (0, 0, 1),
    (-1.6, 0.3, 1.8),
    (-0.6, 0.2, 4.2),
    (3, -0.3, 3.8),
    (1.9, -0.5, 0.9),
    (0.1, -0.4, 1.7),
    (0.55, -0.5, 2.5),
    (0.95, -0.5, 2.2),
)
WAVE = ((-1.6, 0, 0.3), (-1.4, -1.2, 6), (0.3, 0, -2.5), (1.9, 1.2, 0.4), (1.5, 0, 2.8))
LESSON = ((-1.8, 0, 0.1), (-2.1, 0, 1.7), (0, 0, 2.9), (1.9, 0, 2), (1.6, 0, 0.1))
# A whole circle, as one rational curve of degree 5.
CIRCLE = tuple((x, 0, z + 0.2) for x, z in ((0, 0), (4, 0), (2, 4), (-2, 4), (-4, 0), (0, 0)))
STAR = tuple(
    (round(size * math.cos(k * math.pi / 5), 3), round(size * math.sin(k * math.pi / 5), 3))
    for k, size in enumerate((1, 0.6) * 5)
)
WEIGHT, POINT_RADIUS, MAX_PROFILE_POINTS = Number(1, 1e-3, 1e3), Number(1, 0, 1e3), 1024


def _has_width(values: Any) -> bool:
    return values.form != "line"


def _lesson(help: str) -> Any:
    return setting(Flag(False), help, look=True, when=lambda values: values.construction)


class BezierFacts(TypedDict):
    degree: int
    length: float


class BezierSettings(Settings[BezierFacts]):
    kind = "bezier"
    kind_label = "Bézier"
    icon = "CURVE_BEZCURVE"
    presets = {
        "loop": {},
        "arch": {"points": ((-1, 0, 0), (-1, 0, 2.4), (1, 0, 2.4), (1, 0, 0)), "radius": 0.12},
        "spring": {"points": SPRING, "samples": 384},
        "tendril": {"points": TENDRIL, "radius": 0.2, "taper": 1, "samples": 192},
        "streamer": {
            "points": WAVE,
            "form": "ribbon",
            "radius": 0.22,
            "twist": 540,
            "spacing": "length",
        },
        "lesson": {
            "points": LESSON,
            "radius": 0.045,
            "construction": True,
            "t": 0.45,
            "labels": True,
            "plot": True,
            "see_through": True,
        },
        "ring": {
            "points": CIRCLE,
            "weights": (1, 0.2, 0.2, 0.2, 0.2, 1),
            "radii": (0.5, 1, 2.2, 2.2, 1, 0.5),
            "profile": STAR,
            "radius": 0.16,
            "twist": 360,
            "samples": 256,
            "spacing": "length",
        },
    }
    # In the form that handles give them, or the mesh would seem out of date.
    migrations = {1: lambda values: {"weights": PACKED, "radii": PACKED} | values}

    form: str = setting(
        Choice(
            "tube",
            (
                Option(0, "tube", "Tube", "A solid with capped ends"),
                Option(1, "ribbon", "Ribbon", "A flat strip, level where it starts"),
                Option(2, "line", "Line", "Edges alone, for modifiers and nodes to build on"),
            ),
        ),
        "What to make of the curve",
    )
    radius: float = setting(
        length(0.08, slider=2),
        "The tube's radius, or half the ribbon's width, at the start",
        when=_has_width,
    )
    taper: float = setting(
        Number(0, -1000, 1, slider=(-1, 1)),
        "The fraction of the radius lost by the end: 1 comes to a point, and below 0 it widens",
        when=_has_width,
    )
    twist: float = setting(
        Number(0, -1e6, 1e6, "degrees", (-1440, 1440)),
        "Degrees of turn about the curve, spread along its length",
        when=_has_width,
    )
    tilt: float = setting(
        Number(0, -360, 360, "degrees", (-180, 180)),
        "Degrees of turn about the curve at its start",
        when=_has_width,
    )
    samples: int = setting(
        Integer(128, 2, 1_000_000, slider=(2, 1024)), "Places along the curve that get vertices"
    )
    spacing: str = setting(
        Choice(
            "t",
            (
                Option(0, "t", "Even in t", "Closer together where the curve slows, as in bends"),
                Option(1, "length", "Even in Length", "The same distance apart along the curve"),
            ),
        ),
        "How the samples are spread",
    )
    sides: int = setting(
        Integer(16, 3, 1024, slider=(3, 64)),
        "Vertices round each ring",
        when=lambda values: values.form == "tube" and values.profile in ("", PACKED, ()),
    )
    profile: Table = setting(
        Rows((), Vector((0, 0), "x, y", Number(0, -1e3, 1e3)), 0, MAX_PROFILE_POINTS),
        "The corners of the tube's cross-section, in radii; with none it is round",
        scene_input="curve",
        when=lambda values: values.form == "tube",
    )
    construction: bool = setting(
        Flag(False),
        "Show the control polygon and every level of interpolation, as geometry that renders",
        look=True,
    )
    t: float = setting(
        fraction(0.5),
        "Where along the curve the construction is shown. It can be keyframed",
        label="t",
        look=True,
        when=lambda values: values.construction,
    )
    labels: bool = _lesson("Name the control points P₀, P₁ and so on")
    plot: bool = _lesson("Plot each point's Bernstein weight against t, beside the curve")
    see_through: bool = _lesson("Let the construction show through the tube in renders")
    points: Table = setting(
        Rows(SWOOP, Vector((0, 0, 0)), 2, MAX_POINTS),
        "Control points: the curve runs from the first to the last, drawn towards the others",
        section="Control Points",
    )
    weights: Table = setting(
        Rows((), Vector((1,), "weight", WEIGHT), 0, MAX_POINTS),
        "How strongly each control point draws the curve; 1 past the list's end",
        section="Control Points",
    )
    radii: Table = setting(
        Rows((), Vector((1,), "factor", POINT_RADIUS), 0, MAX_POINTS),
        "What the radius is multiplied by at each control point; 1 past the list's end",
        section="Control Points",
        when=_has_width,
    )

    def validate(self) -> None:
        vertices = self.samples * (len(self.profile) or self.sides)
        if self.form == "tube" and vertices > MAX_VERTICES:
            raise ShapewrightError(
                f"samples × sides is {vertices:,}; the limit is {MAX_VERTICES:,}."
            )
        if self.construction and len(self.points) > MAX_POINTS_IN_CONSTRUCTION:
            raise ShapewrightError(
                f"The construction can show {MAX_POINTS_IN_CONSTRUCTION} control points; this "
                f"curve has {len(self.points):,}."
            )

    @classmethod
    def summary(cls, facts: BezierFacts) -> list[str]:
        return [f"Degree {facts['degree']}, {facts['length']:.4g} m long"]
