"""Split a flat-bottomed solid into parts that fit a printer's bed, joined by butterfly keys.

Each key lies in a pocket in the underside, across a seam. So nothing shows from above, and no
part is larger than its share. Lengths are in millimetres.
"""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from .. import libraries
from ..arrays import Floats, Ints
from ..errors import ShapewrightError
from ..libraries import Shell
from .slivers import SLIVER, without_slivers

# Across a seam along Y: 18 long, 10 wide at the ends and 5 at the waist.
KEY = np.array([(-9, -5), (0, -2.5), (9, -5), (9, 5), (0, 2.5), (-9, 5)], float)
MAX_DEPTH, MIN_DEPTH, ROOF, WALL = 3.0, 1.2, 0.8, 1.5
KEY_SPACING = 75
# Each part stops this far short of a seam, which often runs along a row of the solid's vertices.
SEAM = 0.025
MAX_PARTS, MIN_BED, MAX_CLEARANCE = 400, 50, 1


class Piece(NamedTuple):
    column: int
    row: int  # from the south
    positions: Floats
    triangles: Ints
    origins: Ints  # the whole solid's triangle that each lies in, or -1 for a cut face


class Split(NamedTuple):
    pieces: list[Piece]
    key: Shell
    keys: int


def part_counts(size: Floats, bed: float) -> tuple[int, int]:
    columns, rows = (max(math.ceil(side / bed - 1e-5), 1) for side in size[:2])
    return columns, rows


def split(points: Floats, triangles: Ints, bed: float, clearance: float) -> Split:
    """Into equal shares of its bounding box."""
    library, low, high = libraries.provided(), points.min(axis=0), points.max(axis=0)
    if bed < MIN_BED - 1e-3 or clearance > MAX_CLEARANCE + 1e-3:
        raise ShapewrightError(
            f"Parts with keys need a bed of at least {MIN_BED} mm, not {bed:g}, and a clearance "
            f"of at most {MAX_CLEARANCE} mm, not {clearance:g}."
        )
    counts = part_counts(high - low, bed)
    if math.prod(counts) > MAX_PARTS:
        raise ShapewrightError(
            f"At {high[0] - low[0]:,.0f} × {high[1] - low[1]:,.0f} mm this would be "
            f"{math.prod(counts):,} parts; the limit is {MAX_PARTS}. Give it a size, a map scale "
            "or a print size."
        )
    corners = points[triangles]
    bottom = corners[(corners[..., 2] < low[2] + 1e-3).all(axis=1), :, :2]
    thickness = float(points[points[:, 2] >= low[2] + 1e-3, 2].min() - low[2])
    if (depth := min(MAX_DEPTH, thickness - ROOF)) < MIN_DEPTH - 1e-3 or not len(bottom):
        raise ShapewrightError(
            f"Keys need a flat base of at least {MIN_DEPTH + ROOF:g} mm, and this one has "
            f"{thickness:.2g} mm. Raise base_thickness."
        )
    cuts = [np.linspace(low[axis], high[axis], counts[axis] + 1) for axis in (0, 1)]
    places = list(_key_outlines(cuts, bottom))
    pockets = library.offset(places, clearance)
    cutters = [library.extrude(pockets, low[2] - 1, low[2] + depth)] if places else []
    for each in cuts:
        each[[0, -1]] += -1, 1  # so that the outer faces stay as they are
    frame, pieces = _rectangle(low - 2, high + 2), []
    for row, column in product(range(counts[1]), range(counts[0])):
        start, end = np.array([cuts[0][column : column + 2], cuts[1][row : row + 2]]).T
        share = _rectangle(start + SEAM, end - SEAM)
        around = library.extrude([frame, share[::-1]], low[2] - 2, high[2] + 1)
        kept, faces, origins = library.combine([(points, triangles)], [around, *cutters])
        if len(faces):
            least = float(np.abs(points).max()) * SLIVER / 4
            kept, faces, parents = without_slivers(kept.astype(np.float32), faces, least)
            origins = np.where(origins < len(triangles), origins, -1)[parents]
            pieces.append(Piece(column, row, kept, faces, origins))
    # A little thinner than its pocket, whose roof sags as it is bridged.
    return Split(pieces, library.extrude([KEY], 0, depth - 0.3), len(places))


def _rectangle(low: Floats, high: Floats) -> Floats:
    return np.array([(low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])])


def _key_outlines(cuts: list[Floats], bottom: Floats) -> Iterator[Floats]:
    """Spread along each seam, wherever the bottom has room for one."""
    for axis in (0, 1):
        key = KEY if axis == 0 else KEY[::-1, ::-1]
        half = np.abs(key).max(axis=0) + WALL
        probes = np.array(list(product(*(np.linspace(-side, side, 5) for side in half))))
        for cut, (start, end) in product(cuts[axis][1:-1], pairwise(cuts[1 - axis])):
            # Clear of the keys on the seams that cross this one.
            along = (
                np.linspace(start + 16, end - 16, 41) if end - start > 32 else [(start + end) / 2]
            )
            centres = np.array([(cut, each) for each in along])[:, :: 1 - 2 * axis]
            fitting = centres[[_covers(bottom, probes + each) for each in centres]]
            if len(fitting):
                length = float(np.ptp(fitting, axis=0).max())
                count = max(round(length / KEY_SPACING), 2) if length > 30 else 1
                chosen = fitting[((np.arange(count) + 0.5) / count * len(fitting)).astype(int)]
                yield from (key + centre for centre in chosen)


def _covers(triangles: Floats, points: Floats) -> bool:
    """Whether each point is in one of (n, 3, 2) triangles, which run clockwise."""
    is_near = (triangles.max(axis=1) >= points.min(axis=0)) & (
        triangles.min(axis=1) <= points.max(axis=0)
    )
    spokes = triangles[is_near.all(axis=1)] - points[:, None, None]
    onward = np.roll(spokes, -1, axis=2)
    turns = spokes[..., 0] * onward[..., 1] - spokes[..., 1] * onward[..., 0]
    return bool((turns <= 1e-9).all(axis=2).any(axis=1).all())
