"""Fractals, as distance fields that are ray-marched or meshed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypedDict

from ...errors import ShapewrightError
from ...fields.distance_field import DistanceField, Formula
from ...fields.escape_time import DEFAULT_QUATERNION, MIN_GROWTH
from ...fields.formula import NUMPY, Value
from ...fields.fractals import FORMULAS
from ...fields.ifs import MENGER
from ...settings.base import Settings, setting
from ...settings.specs import (
    Choice,
    Colour,
    Flag,
    Integer,
    Number,
    Option,
    Vector,
    fraction,
    length,
)
from .presets import PRESETS

CHOICES = tuple(Option(each.number, each.name, each.label, each.help) for each in FORMULAS.values())
# The default glow suits an endless world, and hides a solid. Format 1's solids keep it.
CLEAR = ("mandelbulb", "quaternion_julia", "kaleidoscope")
BROUGHT = {name: {"glow": 0} if name in CLEAR else {} for name in FORMULAS}
OUTPUTS = (
    Option(0, "shader", "Ray-Marched", "Drawn for each pixel, in the viewport and by a material"),
    Option(1, "mesh", "Mesh", "Watertight polygons, for printing and export"),
)


class FractalFacts(TypedDict, total=False):
    box_size: list[float]
    hint: str
    islands_dropped: int
    voids_filled: int


def _reads(parameter: str) -> Callable[[Any], bool]:
    return lambda fractal: parameter in FORMULAS[fractal.formula].parameters


def _is_marched(fractal: Any) -> bool:
    return fractal.output == "shader"


def _is_sampled(fractal: Any) -> bool:
    return fractal.output == "mesh" and FORMULAS[fractal.formula] is not MENGER


class FractalSettings(Settings[FractalFacts]):
    kind = "fractal"
    kind_label = "Fractal"
    icon = "MOD_REMESH"
    presets = PRESETS

    formula: str = setting(Choice("folded_menger", CHOICES), "Which fractal", brings=BROUGHT)
    output: str = setting(Choice("shader", OUTPUTS), "How the fractal is shown")
    levels: int = setting(
        Integer(2, 0, 12, slider=(0, 8)), "How many times the pattern repeats at a smaller scale"
    )
    size: float = setting(length(200, slider=500), "The side of the cube that the pattern fills")
    turn: float = setting(
        Number(90, -36000, 36000, "degrees", slider=(-180, 180)),
        "Degrees that the first level turns about each axis; level k turns by this over k",
        when=_reads("turn"),
    )
    plane: tuple[float, ...] = setting(
        Vector((1, -1, 1), each=Number(0, -1e6, 1e6)),
        "The normal of the mirror through the origin; zero for no mirror",
        when=_reads("plane"),
    )
    lattice: float | None = setting(
        Number(4, 2, 16, slider=(2, 8)),
        "Open the world into endless beams, this many times their thickness apart",
        unset="solid, with one hall",
        when=_reads("lattice"),
    )
    growth: float = setting(
        Number(2.5, -4, 4),
        f"How much each level magnifies space: at least {MIN_GROWTH}, of either sign",
        when=_reads("growth"),
    )
    power: float = setting(
        Number(8, 2, 16), "The exponent. A bulb has one lobe fewer round it", when=_reads("power")
    )
    julia: tuple[float, ...] | None = setting(
        Vector(DEFAULT_QUATERNION, each=Number(0, -4, 4, slider=(-1.5, 1.5))),
        "The constant that each level adds, which gives the formula's Julia set",
        unset="the formula's usual form",
        when=_reads("julia"),
    )
    slice: float = setting(
        Number(0, -1, 1), "Where the fourth dimension is cut", when=_reads("slice")
    )
    inversion: float = setting(
        Number(1.2, 0.8, 1.6),
        "The squared radius of the sphere that each level turns inside out",
        when=_reads("inversion"),
    )
    angles: tuple[float, ...] = setting(
        Vector((0, 0, 0), each=Number(0, -36000, 36000, "degrees", slider=(-90, 90))),
        "Degrees that each level turns about X, then Y, then Z",
        when=_reads("angles"),
    )
    offset: tuple[float, ...] = setting(
        Vector((1, 0, 0), each=Number(0, -1e6, 1e6, slider=(0, 1))),
        "The direction in which each level's copies lie, before they are mirrored",
        when=_reads("offset"),
    )

    colour: tuple[float, ...] = setting(
        Colour((0.8, 0.62, 0.42)), "The colour of the coarsest level", section="Look", look=True
    )
    fine_colour: tuple[float, ...] = setting(
        Colour((0.55, 0.09, 0.03)), "The colour of the finest level", section="Look", look=True
    )
    accent: float = setting(
        fraction(0), "How much of a third colour shows between the two", section="Look", look=True
    )
    accent_colour: tuple[float, ...] = setting(
        Colour((0.9, 0.35, 0.03)), "The middle of the gradient", section="Look", look=True
    )
    bands: float = setting(
        Number(1, 1, 32, slider=(1, 8)),
        "How many times the gradient is run through, there and back",
        section="Look",
        look=True,
    )
    glow: float = setting(
        Number(1, 0, 100, slider=(0, 4)),
        "How quickly surfaces fade into the glow with distance",
        section="Look",
        look=True,
        when=_is_marched,
    )
    glow_colour: tuple[float, ...] = setting(
        Colour((0.1, 0.55, 0.9)),
        "The light that fills the distance",
        section="Look",
        look=True,
        when=_is_marched,
    )
    halo: float = setting(
        Number(0, 0, 100, slider=(0, 4)),
        "In the fast render, how brightly the glow shines round a solid, or over an endless world",
        section="Look",
        look=True,
        when=_is_marched,
    )
    reflection: float = setting(
        fraction(0), "How much like a mirror it is", section="Look", look=True, when=_is_marched
    )
    view_from: tuple[float, ...] | None = setting(
        Vector((1, -2, 1), each=Number(0, -100, 100)),
        "Where the command line puts its camera, in halves of the size",
        unset="a view of the whole",
        section="Render",
        look=True,
        when=_is_marched,
    )
    view_to: tuple[float, ...] = setting(
        Vector((0, 0, 0), each=Number(0, -100, 100)),
        "What that camera looks at",
        section="Render",
        look=True,
        when=_is_marched,
    )
    steps: int = setting(
        Integer(64, 8, 256, slider=(16, 128)),
        "Steps along each ray of the material. More sharpen distant edges, and compile slower",
        section="Render",
        look=True,
        when=_is_marched,
    )

    resolution: int = setting(
        Integer(96, 8, 2048, slider=(16, 256)),
        "Cells along the longest side of the box",
        section="Mesh",
        when=_is_sampled,
    )
    box_centre: tuple[float, ...] = setting(
        Vector((0, 0, 0)), "The middle of the box that is meshed", section="Mesh", when=_is_sampled
    )
    box_size: tuple[float, ...] | None = setting(
        Vector((200, 200, 200), each=length(200)),
        "The sides of the box that is meshed",
        unset="a cube of the fractal's size, or one bay of a lattice",
        section="Mesh",
        when=_is_sampled,
    )
    keep_largest: bool = setting(
        Flag(False),
        "Drop loose islands and fill sealed voids, which leaves one printable solid",
        section="Mesh",
        when=_is_sampled,
    )
    min_feature: float | None = setting(
        length(0.001, slider=1),
        "Thicken the mesh all round, so that no strand or sheet is thinner than about this",
        label="Smallest Feature",
        unset="as thin as the cells allow",
        section="Mesh",
        when=_is_sampled,
    )

    def validate(self) -> None:
        if abs(self.growth) < MIN_GROWTH:
            raise ShapewrightError(
                f"growth must be at least {MIN_GROWTH}, of either sign, not {self.growth:.3g}."
            )
        if self.view_from == self.view_to:
            raise ShapewrightError("view_from and view_to must be two different places.")

    @property
    def is_ray_marched(self) -> bool:
        """Whether a shader draws it, and its mesh is only a box."""
        return self.output == "shader"

    @property
    def definition(self) -> Formula:
        return FORMULAS[self.formula]

    @property
    def is_endless(self) -> bool:
        return self.definition.is_endless

    @property
    def bay(self) -> float:
        """The lattice's spacing, or zero where there is none."""
        return (self.lattice or 0) if "lattice" in self.parameters else 0

    @property
    def shadow_reach(self) -> float:
        """How far off an endless world still shades a sun, in halves of the size."""
        return max(self.bay / 1.5, 0.25)

    @property
    def parameters(self) -> list[str]:
        """The names of the settings that the formula reads, less any that are unset."""
        return [name for name in self.definition.parameters if getattr(self, name) is not None]

    def operands(self, names: Iterable[str]) -> dict[str, Value]:
        """These settings, as a formula takes them in numpy."""
        values = {name: getattr(self, name) for name in names}
        return {
            name: NUMPY.vector(*value) if isinstance(value, tuple) else value
            for name, value in values.items()
        }

    @cached_property
    def shape(self) -> DistanceField:
        """The field for numpy, in a space where the fractal's cube runs from -1 to 1."""
        return self.definition.field(NUMPY, self.levels, self.operands(self.parameters))

    @classmethod
    def summary(cls, facts: FractalFacts) -> list[str]:
        if "islands_dropped" in facts and "voids_filled" in facts:
            return [
                f"Islands dropped: {facts['islands_dropped']:,}",
                f"Voids filled: {facts['voids_filled']:,}",
            ]
        return [facts["hint"]] if "hint" in facts else []
