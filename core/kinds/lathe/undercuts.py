"""An outline that doubles back, revolved just as it is drawn: for lips, undercuts and insides.

An open outline is closed straight across to the axis. A loop that is clear of it makes a ring.
"""

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...geometry.intersections import overlapping_boxes
from ...geometry.mesh import Facts, Mesh
from ...geometry.sweep import distances_along, tube_mesh
from .piece import CREASE_ANGLE, sharp_ridges
from .polylines import refined, wedge
from .sections import factors
from .settings import MAX_CELLS, LatheSettings

TOUCHING = 1e-3  # a point is on the axis within this fraction of the radius
SAME_POINT = 2e-5  # as a fraction of the block


def revolved(lathe: LatheSettings, facts: Facts) -> Mesh:
    points, is_loop = _profile(np.array(lathe.outline))
    # Rings at the same heights inside and out keep a twisted wall from crossing itself.
    passed = len(points) + np.abs(np.diff(points[:, 0])).sum() * lathe.rings
    if passed * lathe.segments > MAX_CELLS:
        raise ShapewrightError(
            f"The outline needs {passed:,.0f} rings, and rings × segments is limited to "
            f"{MAX_CELLS:,}. Use fewer of either."
        )
    points = _distinct(refined(points, points[:, 0] * (lathe.rings - 1), 0, lathe.rings))
    heights, radii = (profile := points * (lathe.length, lathe.radius)).T
    turns = np.diff(np.arctan2(*np.diff(profile[[-2, *range(len(profile))]], axis=0).T))
    creases = np.abs((turns + np.pi) % (2 * np.pi) - np.pi) > CREASE_ANGLE
    kept = slice(0 if is_loop else 1, -1)
    across = radii[kept, None] * factors(lathe, points[kept, 0])
    angles = np.linspace(0, 2 * np.pi, lathe.segments, endpoint=False)
    axes = across * np.cos(angles), across * np.sin(angles), heights[kept, None]
    rings = np.stack(np.broadcast_arrays(*axes), axis=2)
    ridges = sharp_ridges(np.concatenate([across, across[:is_loop]]))
    if is_loop:
        return tube_mesh(rings, distances_along(profile), None, facts, creases, ridges)
    centres = np.array([(0, 0, heights[0]), (0, 0, heights[-1])])
    return tube_mesh(rings, distances_along(profile[kept]), centres, facts, creases[1:], ridges)


def _profile(outline: Floats) -> tuple[Floats, bool]:
    """(height, radius) rows from 0 to 1, up the outside; and whether they make a loop.

    A loop ends where it starts. Anything else starts and ends on the axis.
    """
    points = _distinct(
        (outline - (outline[:, 0].min(), 0)) / (np.ptp(outline[:, 0]), outline[:, 1].max())
    )
    is_loop, is_clear = np.abs(points[0] - points[-1]).max() < TOUCHING, points[:, 1] > TOUCHING
    if is_loop and not is_clear.all():
        order = (np.arange(len(points)) + is_clear[:-1].argmin()) % (len(points) - 1)
        points, is_clear, is_loop = points[order], is_clear[order], False
    if is_loop:
        points[-1] = points[0]
    else:
        first, last = np.flatnonzero(is_clear)[[0, -1]]
        if not is_clear[first:last].all():
            raise ShapewrightError(
                "outline touches the axis midway, which would cut the piece in two."
            )
        ends = points[[max(first - 1, 0), min(last + 1, len(points) - 1)]] * (1, 0)
        points = np.concatenate([ends[:1], points[first : last + 1], ends[1:]])
    area = wedge(points, np.roll(points, -1, axis=0)).sum()
    if _crosses_itself(points, is_loop) or abs(area) < SAME_POINT:
        raise ShapewrightError(
            "outline crosses itself, once its ends are joined to the axis. Draw the inside too, or "
            "turn Undercuts off."
        )
    return points[:: 1 if area < 0 else -1], bool(is_loop)


def _distinct(points: Floats) -> Floats:
    """Without those that repeat the one before. The last stays where it is."""
    kept = points[np.append(True, np.abs(np.diff(points, axis=0)).max(axis=1) > SAME_POINT)]
    kept[-1] = points[-1]
    return kept


def _crosses_itself(points: Floats, is_loop: bool) -> bool:
    """Whether two pieces that are not neighbours cross or touch."""
    starts, ends = points[:-1], points[1:]
    boxes = (np.pad(each(starts, ends), ((0, 0), (0, 1))) for each in (np.minimum, np.maximum))
    for one, other in overlapping_boxes(*boxes):
        apart = np.abs(one - other)
        meets = (apart > 1) & (apart < len(starts) - is_loop)
        for first, second in ((one, other), (other, one)):
            along = ends[first] - starts[first]
            sides = [wedge(along, each[second] - starts[first]) for each in (starts, ends)]
            meets &= sides[0] * sides[1] <= 0
        if meets.any():
            return True
    return False
