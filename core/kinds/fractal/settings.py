"""Fractals, as distance fields that are ray-marched or meshed."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from ...errors import ShapewrightError
from ...fields.formula import NUMPY
from ...fields.fractals import DistanceField
from ...geometry.mesh import Facts
from ...settings.base import Settings, setting
from ...settings.specs import Choice, Colour, Integer, Number, Option, Vector, length

FORMULAS = (
    Option(0, "menger", "Menger Sponge", "A cube with square tunnels at every scale"),
    Option(1, "folded_menger", "Folded Sponge", "An endless world of turned and mirrored tunnels"),
    Option(2, "mandelbox", "Mandelbox", "A cube of arches, folded through a box and a sphere"),
    Option(3, "sierpinski", "Sierpinski Tetrahedron", "Four half-size copies of itself"),
)
OUTPUTS = (
    Option(0, "shader", "Ray-Marched", "Drawn for each pixel, in the viewport and by a material"),
    Option(1, "mesh", "Mesh", "Watertight polygons, for printing and export"),
)
MIN_GROWTH = 1.25


def _is_folded(fractal: Any) -> bool:
    return fractal.formula == "folded_menger"


def _is_marched(fractal: Any) -> bool:
    return fractal.output == "shader"


def _is_sampled(fractal: Any) -> bool:
    return fractal.output == "mesh" and fractal.formula != "menger"


class FractalSettings(Settings[Facts]):
    kind = "fractal"
    kind_label = "Fractal"
    icon = "MOD_REMESH"
    presets = {
        "world": {},
        "sponge": {"formula": "menger", "levels": 4, "size": 2, "glow": 0, "steps": 48},
        "mandelbox": {
            "formula": "mandelbox",
            "levels": 5,
            "size": 2,
            "glow": 0,
            "steps": 40,
            "colour": (0.85, 0.6, 0.25),
            "fine_colour": (0.03, 0.25, 0.33),
        },
        "sierpinski": {
            "formula": "sierpinski",
            "levels": 5,
            "size": 2,
            "glow": 0,
            "steps": 40,
            "colour": (0.2, 0.6, 0.8),
            "fine_colour": (0.85, 0.75, 0.5),
        },
        "printed_sponge": {"formula": "menger", "levels": 3, "size": 0.081, "output": "mesh"},
    }

    formula: str = setting(Choice("folded_menger", FORMULAS), "Which fractal")
    output: str = setting(Choice("shader", OUTPUTS), "How the fractal is shown")
    levels: int = setting(
        Integer(2, 0, 12, slider=(0, 8)), "How many times the pattern repeats at a smaller scale"
    )
    size: float = setting(length(200, slider=500), "The side of the cube that the pattern fills")
    turn: float = setting(
        Number(90, -36000, 36000, "degrees", slider=(-180, 180)),
        "Degrees that the first level turns about each axis; level k turns by this over k",
        when=_is_folded,
    )
    plane: tuple[float, ...] = setting(
        Vector((1, -1, 1), each=Number(0, -1e6, 1e6)),
        "The normal of the mirror through the origin; zero for no mirror",
        when=_is_folded,
    )
    growth: float = setting(
        Number(2.5, -4, 4),
        f"How much each level magnifies space: at least {MIN_GROWTH}, of either sign",
        when=lambda fractal: fractal.formula == "mandelbox",
    )

    colour: tuple[float, ...] = setting(
        Colour((0.8, 0.62, 0.42)), "The colour of the coarsest level", section="Look", look=True
    )
    fine_colour: tuple[float, ...] = setting(
        Colour((0.55, 0.09, 0.03)), "The colour of the finest level", section="Look", look=True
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
        unset="a cube of the fractal's size",
        section="Mesh",
        when=_is_sampled,
    )

    def validate(self) -> None:
        if abs(self.growth) < MIN_GROWTH:
            raise ShapewrightError(
                f"growth must be at least {MIN_GROWTH}, of either sign, not {self.growth:.3g}."
            )

    @property
    def is_endless(self) -> bool:
        return _is_folded(self)

    @cached_property
    def shape(self) -> DistanceField:
        """The field for numpy, in a space where the fractal's cube runs from -1 to 1."""

        plane = NUMPY.vector(*self.plane)
        return DistanceField.of(NUMPY, self.formula, self.levels, self.turn, plane, self.growth)

    @classmethod
    def summary(cls, facts: Facts) -> list[str]:
        return [facts["hint"]] if "hint" in facts else []
