"""Blobs that melt into each other."""

from __future__ import annotations

from typing import Any, TypedDict

from ...errors import ShapewrightError
from ...settings.base import Settings, setting
from ...settings.specs import (
    COORDINATE,
    FARTHEST,
    PACKED,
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
from .presets import PALETTE, PRESETS, SPLASH
from .shapes import ShapeList, Shapes

MAX_BALLS, MAX_INVERSE_BALLS, MAX_INVERSE_SHAPES = 100_000, 5_000, 200
MAX_RAYS, MAX_RAYS_IN_ALL = 4096, 2_000_000
MIRRORS = (
    Option(0, "none", "None", "No symmetry"),
    *(
        Option(
            number, axes, axes.upper(), f"Each ball has an image along {' and '.join(axes.upper())}"
        )
        for number, axes in enumerate(("x", "y", "z", "xy", "xz", "yz", "xyz"), start=1)
    ),
)


class Mirror(Choice):
    def check(self, value: Any) -> str:
        """True stands for X, as in Blender's Mirror modifier."""
        return super().check(("none", "x")[value] if isinstance(value, bool) else value)


def _is_radial(values: Any) -> bool:
    return values.flat and values.outline == "radial"


class MetaballsFacts(TypedDict, total=False):
    cell_size: float
    hint: str  # why some or all of the balls do not show


class MetaballsSettings(Settings[MetaballsFacts]):
    kind = "metaballs"
    kind_label = "Metaballs"
    icon = "META_BALL"
    presets = PRESETS
    # In the form that handles give it, or the mesh would seem out of date.
    migrations = {1: lambda values: {"rises": PACKED} | values}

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
    mirror: str = setting(
        Mirror("none", MIRRORS), "The object's axes along which the balls are mirrored"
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
    kerf: float = setting(
        Number(0.00015, 0, FARTHEST, "m", (0, 0.001)),
        "The width of the laser's cut, for a .cut.svg",
        look=True,
        when=lambda values: values.flat,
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
    shapes: Shapes = setting(
        ShapeList(),
        "Each ball's shape, size, rotation and blending. A ball past the list's end is a sphere",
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
    rises: Table = setting(
        Rows((), Vector((0, 1, 0), "rise, cycles, phase", COORDINATE), 0, MAX_BALLS),
        "How far each ball rises and falls, its round trips in one loop, and where in a trip it "
        "is now, from 0 at the bottom to 0.5 at the top. A ball past the list's end is still",
        section="Balls",
    )
    loop: int = setting(
        Integer(250, 2, 1_000_000, slider=(24, 1000)),
        "The frames after which balls that rise and fall repeat",
        section="Balls",
    )

    def mirror_axes(self) -> list[int]:
        return [axis for axis, name in enumerate("xyz") if name in self.mirror]

    def validate(self) -> None:
        count, images = len(self.balls), 2 ** len(self.mirror_axes())
        counted = f"There are {count * images:,} balls" + " with their mirror images" * (images > 1)
        limit = MAX_INVERSE_SHAPES if len(self.shapes) else MAX_INVERSE_BALLS
        if self.falloff == "inverse" and count * images > limit:
            shaped = " and any shape but plain spheres" * bool(len(self.shapes))
            raise ShapewrightError(
                f"{counted}; the limit is {limit:,} with inverse falloff{shaped}. Choose smooth."
            )
        if count * images > MAX_BALLS:
            raise ShapewrightError(f"{counted}; the limit is {MAX_BALLS:,}.")
        if _is_radial(self):
            own = [rays for (rays,) in self.ball_rays[:count] if rays]
            if (rays := images * (sum(own) + self.rays * (count - len(own)))) > MAX_RAYS_IN_ALL:
                raise ShapewrightError(
                    f"The balls would cast {rays:,} rays; the limit is {MAX_RAYS_IN_ALL:,}."
                )

    @classmethod
    def summary(cls, facts: MetaballsFacts) -> list[str]:
        return [facts["hint"]] if "hint" in facts else []
