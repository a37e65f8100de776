"""The series of courses, easiest first.

A course is a chain of stops through named places. The lane between two stops is straight, and clear
of the fractal in every shape that it takes.
"""

from typing import NamedTuple

from ..fractal.kind import Fractal
from .world import Look, Morph, World

Point = tuple[int, int, int]

NIGHT = Look((0.03, 0.08, 0.2), (1, 0.7, 0.25), (0.85, 0.16, 0.02), (0.04, 0.36, 0.6))
AMBER = Look((0.75, 0.5, 0.25), (0.2, 0.02, 0.01), (0.8, 0.2, 0.03), (0.05, 0.3, 0.5))
EMBER = Look((0.12, 0.09, 0.1), (1, 0.65, 0.15), (0.8, 0.08, 0.02), (0.55, 0.13, 0.04))
FROST = Look((0.75, 0.85, 0.92), (0.01, 0.05, 0.25), (0.08, 0.4, 0.8), (0.25, 0.42, 0.7))
JADE = Look((0.7, 0.75, 0.5), (0.005, 0.08, 0.06), (0.03, 0.45, 0.25), (0.03, 0.26, 0.2))
VIOLET = Look((0.8, 0.68, 0.75), (0.04, 0.01, 0.18), (0.5, 0.06, 0.5), (0.16, 0.06, 0.36))
DAWN = Look((0.9, 0.75, 0.55), (0.07, 0.015, 0.12), (0.75, 0.15, 0.06), (0.75, 0.36, 0.24))


class Place(NamedTuple):
    name: str
    look: Look
    stops: tuple[Point, ...]  # in metres


class Course(NamedTuple):
    """Its first stop is the start, its last is the exit, and each of the rest has a coin."""

    label: str
    help: str
    world: World
    asteroids: int
    key: int  # of its music, in semitones
    places: tuple[Place, ...]


# fmt: off
COURSES = {
    "halls": Course(
        "The Halls", "Wide chambers of the folded sponge, with few asteroids",
        World(Fractal(levels=3, size=300, glow=1.5)), 8, 0,
        (
            Place("Great Hall", NIGHT, ((0, 0, 0), (-5, 60, 0), (20, 105, 15))),
            Place("Green Gallery", JADE, ((40, 140, -15), (85, 185, -5), (130, 230, 15))),
            Place("Furnace", EMBER, ((170, 255, 35), (190, 240, 60))),
        ),
    ),
    "vaults": Course(
        "The Vaults", "Under the arches of the Apollonian gasket",
        World(Fractal(formula="apollonian", levels=6, size=260, glow=1.2)), 18, 3,
        (
            Place("Nave", AMBER, ((130, -100, 40), (130, -40, 15), (130, 5, 20), (130, 60, 25))),
            Place("Colonnade", VIOLET, ((80, 115, 15), (60, 130, 60),
                                        (25, 175, 15), (10, 200, 20))),
            Place("Ice Floor", FROST, ((75, 230, 10), (130, 230, 10), (200, 225, 10))),
            Place("Crypt", EMBER, ((253, 188, 34), (300, 160, 15), (330, 130, 15))),
        ),
    ),
    "citadel": Course(
        "The Citadel", "Into a Menger sponge, up through ever narrower shafts, and out on its roof",
        World(Fractal(formula="menger", levels=4, size=405, glow=0.9)), 30, -2,
        (
            Place("Approach", DAWN, ((-60, -320, -20), (-60, -250, -20), (-45, -190, 0))),
            Place("Heart", AMBER, ((10, -130, 10), (40, -60, 0), (55, 10, -10), (115, 10, 0))),
            Place("Shaft", EMBER, ((138, 0, 70), (135, 0, 135), (135, 75, 135), (135, 135, 135))),
            Place("Ducts", JADE, ((70, 135, 135), (45, 135, 135), (45, 135, 180))),
            Place("Roof", FROST, ((45, 135, 220), (0, 90, 218), (-60, 50, 220))),
        ),
    ),
    "bulb": Course(
        "The Bulb", "A climb round the Mandelbulb, through its canyons to its crown",
        World(Fractal(formula="mandelbulb", levels=5, size=640, glow=1.5)), 44, 5,
        (
            Place("Equator", DAWN, ((0, -324, 30), (24, -258, 30), (78, -240, 36),
                                    (114, -234, 54))),
            Place("Buds", JADE, ((138, -258, 54), (192, -258, 54), (216, -228, 54), (216, -174, 60),
                                 (210, -102, 60), (252, -66, 60))),
            Place("Cliffs", VIOLET, ((270, -66, 90), (264, -54, 132), (216, -12, 138),
                                     (186, 36, 156), (156, 78, 168))),
            Place("Long Canyon", EMBER, ((144, 102, 156), (90, 156, 162), (18, 174, 168),
                                         (-36, 174, 144), (-90, 150, 168), (-144, 102, 168))),
            Place("Crown", FROST, ((-162, 84, 186), (-162, 48, 216), (-144, 12, 246),
                                   (-133, 25, 301), (-85, 19, 303), (-36, 6, 264), (0, 0, 234))),
        ),
    ),
    "kaleidoscope": Course(
        "The Kaleidoscope", "Through a fractal that slowly changes shape, among the most asteroids",
        World(
            Fractal(formula="kaleidoscope", levels=5, size=440, growth=2.8, offset=(1, 1, 0),
                    angles=(15, 0, 0), glow=1.1),
            Morph("angles", (7, 0, 0), 48),
        ), 57, 1,
        (
            Place("Gate", FROST, ((40, -288, 28), (40, -222, 28), (34, -162, -2))),
            Place("Hollow", VIOLET, ((-32, -108, -2), (-32, -42, -2), (-2, 0, -2), (64, 36, -14))),
            Place("Jaws", EMBER, ((131, 24, -37), (168, 58, -24), (166, 96, 16), (172, 132, 22))),
            Place("Reef", JADE, ((148, 132, 58), (88, 126, 70), (58, 162, 106), (-32, 162, 142))),
            Place("Summit", DAWN, ((-62, 126, 142), (-74, 78, 142), (-110, 66, 142),
                                   (-164, 54, 118), (-164, -6, 70), (-162, -62, 52))),
        ),
    ),
}
# fmt: on


def following(name: str) -> str:
    """The next course. After the last, the series starts again."""
    names = list(COURSES)
    return names[(names.index(name) + 1) % len(names)]
