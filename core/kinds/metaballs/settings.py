"""Blobs that melt into each other."""

from __future__ import annotations

import colorsys
import math
from typing import Any, TypedDict

from ...errors import ShapewrightError
from ...settings.base import Settings, setting
from ...settings.specs import (
    COORDINATE,
    FARTHEST,
    Choice,
    Colour,
    Flag,
    Integer,
    Number,
    Option,
    Rows,
    Table,
    Vector,
    length,
)

MAX_BALLS, MAX_INVERSE_BALLS = 100_000, 5_000
MAX_RAYS, MAX_RAYS_IN_ALL = 4096, 2_000_000
PALETTE = (
    (0.85, 0.07, 0.04),
    (1.0, 0.5, 0.02),
    (0.02, 0.35, 0.75),
    (0.95, 0.72, 0.08),
    (0.02, 0.55, 0.35),
    (0.55, 0.06, 0.55),
)
SPLASH = (
    (0, 0, 0.9, 0.42),
    (1.5, 0.3, 1.3, 0.26),
    (-1.15, -0.35, 1.75, 0.2),
    (0.2, 0.5, 2.5, 0.14),
    (-1.0, 0.9, 0.45, 0.13),
    (0.9, -1.2, 0.35, 0.1),
)
# Beads that shrink as they wind upwards.
SWIRL = tuple(
    (
        round(1.35 * 0.955**k * math.cos(0.62 * k), 3),
        round(1.35 * 0.955**k * math.sin(0.62 * k), 3),
        round(4.7 - 4.3 * 0.955**k, 3),
        round(0.37 * 0.955**k, 3),
    )
    for k in range(30)
)
RAINBOW = tuple(colorsys.hsv_to_rgb(k / 40, 0.97, 0.85) for k in range(30))
PUDDLE = (
    (-1.2, -0.5, 0, 0.34),
    (0.3, -1.25, 0, 0.26),
    (1.45, -0.1, 0, 0.3),
    (0.55, 1.2, 0, 0.24),
    (-0.9, 1.0, 0, 0.2),
    (2.7, 1.3, 0, 0.12),
    (0.05, 0, 0, -0.1),
)


def _is_radial(values: Any) -> bool:
    return values.flat and values.outline == "radial"


class MetaballsFacts(TypedDict, total=False):
    cell_size: float
    hint: str  # why some or all of the balls do not show


class MetaballsSettings(Settings[MetaballsFacts]):
    kind = "metaballs"
    kind_label = "Metaballs"
    icon = "META_BALL"
    presets = {
        "splash": {},
        "swirl": {"balls": SWIRL, "colours": RAINBOW, "falloff": "smooth"},
        "dented": {"balls": ((0, 0, 1.1, 1.3), (0.3, -0.65, 1.75, -0.3))},
        "puddle": {"balls": PUDDLE, "flat": True, "thickness": 0.2},
        "radial": {"balls": PUDDLE, "flat": True, "outline": "radial", "threshold": 0.95},
    }

    threshold: float = setting(
        Number(1, 1e-6, 1e6, slider=(0.1, 4)), "The field's value at the surface"
    )
    falloff: str = setting(
        Choice(
            "inverse",
            (
                Option(0, "inverse", "Inverse", "Mass / distance: every ball swells every other"),
                Option(1, "smooth", "Smooth", "A ball reaches twice its radius: for many balls"),
            ),
        ),
        "How a ball's field fades with distance",
    )
    cell_size: float | None = setting(
        length(0.05, slider=1),
        "The size of the faces",
        unset="it follows the balls",
        when=lambda values: not _is_radial(values),
    )
    field_normals: bool = setting(
        Flag(True),
        "Shade by the field's own normals. Turn it off under modifiers that deform the mesh",
        when=lambda values: not values.flat,
    )
    flat: bool = setting(Flag(False), "Make an outline in the XY plane, where heights are ignored")
    outline: str = setting(
        Choice(
            "filled",
            (
                Option(0, "filled", "Filled", "The true outline, with its holes"),
                Option(1, "radial", "Radial", "One for each ball, from the rays that it casts"),
            ),
        ),
        "Which outline to make",
        when=lambda values: values.flat,
    )
    thickness: float = setting(
        Number(0, 0, FARTHEST, "m", (0, 2)),
        "How far the true outline is extruded upwards into a solid; 0 leaves it flat",
        when=lambda values: values.flat and not _is_radial(values),
    )
    rays: int = setting(
        Integer(64, 3, MAX_RAYS, slider=(3, 256)),
        "Rays that each ball casts, unless it has a number of its own",
        when=_is_radial,
    )
    balls: Table = setting(
        Rows(
            SPLASH,
            Vector((0, 0, 0, 1), "x, y, z, mass", COORDINATE),
            0,
            MAX_BALLS,
        ),
        "Each ball's place and mass; alone, its radius is mass / threshold. A negative mass pushes "
        "the surface away",
        scene_input="mesh",
        section="Balls",
    )
    colours: Table = setting(
        Rows(PALETTE, Colour((1, 1, 1)), 1, MAX_BALLS),
        "Each ball's colour. A shorter list is repeated",
        section="Balls",
    )
    ball_rays: Table = setting(
        Rows((), Vector((0,), "rays", Integer(0, 0, MAX_RAYS)), 0, MAX_BALLS),
        "Each ball's own number of rays, at least 3; a ball with 0, or past the list's end, casts "
        "the usual number",
        section="Balls",
        when=_is_radial,
    )

    def validate(self) -> None:
        count = len(self.balls)
        if self.falloff == "inverse" and count > MAX_INVERSE_BALLS:
            raise ShapewrightError(
                f"There are {count:,} balls; the limit is {MAX_INVERSE_BALLS:,} with inverse "
                "falloff. Choose smooth."
            )
        if _is_radial(self):
            own = [rays for (rays,) in self.ball_rays[:count] if rays]
            if (rays := sum(own) + self.rays * (count - len(own))) > MAX_RAYS_IN_ALL:
                raise ShapewrightError(
                    f"The balls would cast {rays:,} rays; the limit is {MAX_RAYS_IN_ALL:,}."
                )

    @classmethod
    def summary(cls, facts: MetaballsFacts) -> list[str]:
        return [facts["hint"]] if "hint" in facts else []
