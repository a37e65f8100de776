"""The rings and segments that suit an even wall, so that few of its faces need dividing."""

import math

import numpy as np

from ...arrays import Floats
from .settings import LatheSettings

# In walls. Three rings to a wall put one level with the side of each round cut.
LONGEST_EDGE, FINE_EDGE, MAX_BEND = 0.45, 1 / 3, 0.15
MAX_CELLS = 900_000  # that a piece is given unasked, which a 3MF file still holds


def needed_detail(lathe: LatheSettings, outside: Floats) -> tuple[int, int]:
    """The rings and segments with which flat faces follow flutes and creases.

    A face strays by up to half of the radii's second difference, and by less than that once its
    edges are short beside the wall.
    """
    wall, rings, segments = lathe.thicknesses[0], lathe.rings, lathe.segments

    def is_coarse(radii: Floats, edge: float) -> bool:
        bend = np.abs(np.diff(radii, 2, axis=0)).max(initial=0)
        return edge > LONGEST_EDGE * wall and bend > MAX_BEND * wall

    if is_coarse(outside, lathe.length / (rings - 1)):
        rings = math.ceil(lathe.length / (FINE_EDGE * wall)) + 1
    girth = math.tau * lathe.radius
    if is_coarse(np.pad(outside, ((0, 0), (1, 1)), "wrap").T, girth / segments):
        step = _segment_step(lathe)
        segments = math.ceil(girth / (FINE_EDGE * wall) / step) * step
    return rings, segments


def towards(lathe: LatheSettings, detail: tuple[int, int], share: float) -> tuple[int, int]:
    """This share of the way from the piece's own detail to the other."""
    step = _segment_step(lathe)
    return (
        lathe.rings + int(share * (detail[0] - lathe.rings)),
        lathe.segments + int(share * (detail[1] - lathe.segments)) // step * step,
    )


def _segment_step(lathe: LatheSettings) -> int:
    """Corners that lie on segments, and so are sharp, stay there."""
    corners = lathe.corners
    return corners if corners and lathe.segments % corners == 0 else 1
