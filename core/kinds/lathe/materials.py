"""How each material takes the knife."""

from typing import NamedTuple

Colour = tuple[float, float, float]


class WorkMaterial(NamedTuple):
    hardness: float  # the knife feeds this many times slower than into wood
    pitch: float
    chip_colours: tuple[Colour, Colour]  # as shown on screen; each chip lies between the two
    chip_size: tuple[float, float]  # length and width, as fractions of the piece's size
    chip_speed: float  # sizes a second
    chips_per_second: float  # in a full cut
    tumbles: bool  # or else streaks along its flight, as a spark does


WORK_MATERIALS = {
    "wood": WorkMaterial(
        1, 1, ((0.96, 0.8, 0.55), (0.7, 0.45, 0.22)), (0.02, 0.006), 0.9, 220, True
    ),
    "stone": WorkMaterial(
        1.7, 0.6, ((0.96, 0.95, 0.92), (0.55, 0.55, 0.58)), (0.006, 0.005), 0.6, 500, True
    ),
    "metal": WorkMaterial(2.4, 2.1, ((1, 0.97, 0.7), (1, 0.5, 0.08)), (0.03, 0.002), 2, 260, False),
    "ice": WorkMaterial(0.65, 1.5, ((1, 1, 1), (0.55, 0.8, 1)), (0.013, 0.008), 1.2, 260, True),
}
