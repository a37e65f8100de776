"""Inset every cell, which leaves a quad for each edge and a post for each point.

The outside counts as cells too, inset the other way, so the rim needs no rules of its own. A corner
becomes one point, its mitre. Where that would cut a wall's end aslant, as on the rim and where one
wall meets a straight one, the corner has a point level with the mitre across that wall.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import CHUNK, Bools, Floats, Ints, gathered
from ...errors import ShapewrightError
from ...geometry.polygons import Polygons
from ...geometry.vectors import dot, lengths, normalized
from ...steps import Steps, chunks
from .tiling import UP, Outline, Tiling

# Walls thin out where they would take more than this fraction of one of a cell's sides.
MAX_INSET = 0.7
SLANT = 0.6  # the most by which the two sides of a wall's end may differ, in half thicknesses
BLUNT = 1.3  # the same, at a tip that is better cut off
STRAIGHT = 0.3  # the reach of a corner that is as good as straight
LONGEST_MITRE = 6


@dataclass(frozen=True, eq=False)
class Layout:
    """Flat tiles, all anticlockwise, on `points`: those of each cell in turn, then the outside's.

    A gate is the tile of an edge, with its sides along the edge first and third. `creases` are the
    points that have an edge to the next one, between a post and a cell or the outside.
    """

    points: Floats
    origins: Ints  # the outline's point that each came from
    cells: Polygons
    gates: Ints
    posts: list[Ints]  # blocks; a post between just two gates has no tile
    creases: Ints
    beyond: Ints  # for each of the outside's points, the next one clockwise round the maze

    @property
    def inner_count(self) -> int:
        return len(self.cells.corners)


class Corners(NamedTuple):
    """The cells' corners, then one of the outside's for each side on the rim."""

    points: Ints
    following: Ints
    preceding: Ints
    across: Ints  # the side that lies against each

    @staticmethod
    def of(outline: Outline) -> "Corners":
        cells, rim = outline.cells, outline.rim
        outer = np.arange(len(cells.corners), len(cells.corners) + len(rim), dtype=np.int32)
        points = np.concatenate([cells.corners, cells.corners.take(cells.following.take(rim))])
        following = np.concatenate([cells.following, outer.take(_round_the_outside(outline))])
        preceding = np.arange(-1, len(points) - 1, dtype=np.int32)
        preceding[cells.starts[:-1]], preceding[following[outer]] = cells.starts[1:] - 1, outer
        across = np.empty_like(points)
        for one, other in ((outline.near, outline.far), (rim, outer)):
            across[one], across[other] = other, one
        return Corners(points, following, preceding, across)


class Mitres(NamedTuple):
    """For walls two thick: where their faces meet, and how far along either side that is."""

    offsets: Floats
    reaches: Floats
    back: Floats  # along the side that ends here
    ahead: Floats


def lay_out(tiling: Tiling, thickness: float) -> Steps[Layout]:
    outline = tiling.outline
    corners, inner = Corners.of(outline), len(outline.cells.corners)
    yield 0.1
    # On a regular grid each cell merely shrinks, and only the outside is worked corner by corner.
    kept = _shrunk(tiling, thickness) if tiling.is_regular else np.empty((0, 3), np.float32)
    worked = np.arange(len(kept), len(corners.points))
    parts, mitres = list(chunks(len(worked), CHUNK // 4)), []
    for part in parts:
        mitres.append(_mitres(tiling, corners, worked[part]))
        yield 0.1 + 0.3 * part.stop / len(worked)
    if tiling.is_regular:
        half = np.full(len(worked), thickness / 2)
        across = np.stack([half, half]) * np.tan(np.pi / outline.cells.starts[1])
    else:
        reaches = np.concatenate([each.reaches for each in mitres])
        half = _halves(outline, corners, reaches, thickness / 2)
        facing = corners.across[corners.preceding], corners.following[corners.across]
        across = (reaches * half).take(facing)
    insets = []
    for part, each in zip(parts, mitres, strict=True):
        places = outline.points.take(corners.points[worked[part]], axis=0)
        insets.append(_inset(places, each, half[part], across[:, part], worked[part] >= inner))
        yield 0.4 + 0.1 * part.stop / len(worked)
    inset, counts = (np.concatenate(each) for each in zip(*insets, strict=True))

    # The first point of each corner, and then the total.
    firsts = np.arange(len(corners.points) + 1, dtype=np.int32)
    firsts[len(kept) + 1 :] += np.cumsum(counts - 1, dtype=np.int32)
    points = np.concatenate([kept, inset], dtype=np.float32)
    origins = np.concatenate([corners.points[: len(kept)], corners.points[worked].repeat(counts)])
    is_last = np.zeros(len(inset), bool)
    is_last[np.cumsum(counts) - 1] = True
    creases = (len(kept) + np.flatnonzero(~is_last)).astype(np.int32)
    onward = np.arange(1, len(points) + 1, dtype=np.int32)
    onward[firsts[1:] - 1] = gathered(firsts, corners.following)
    yield 0.6

    sides = np.concatenate([outline.near, outline.rim])
    gates = np.empty((len(sides), 4), np.int32)
    for column, side in ((0, sides), (2, gathered(corners.across, sides))):
        gates[:, column + 1] = start = gathered(firsts[1:], side) - 1
        gates[:, column] = gathered(onward, start)
    yield 0.8
    cells = Polygons(np.arange(firsts[inner], dtype=np.int32), firsts.take(outline.cells.starts))
    posts = _posts(gates, origins, creases, len(outline.points))
    return Layout(points, origins, cells, gates, posts, creases, onward[firsts[inner] :].copy())


def _round_the_outside(outline: Outline) -> Ints:
    """For each side on the rim, the one before it, which is the next round the outside."""
    cells, rim = outline.cells, outline.rim
    start, end = cells.corners.take(rim), cells.corners.take(cells.following.take(rim))
    leaving, arriving = np.argsort(start, kind="stable"), np.argsort(end, kind="stable")
    # Where cells touch only at a point, each gap between them must close on its own.
    shared = np.flatnonzero(np.bincount(start).take(start.take(leaving)) > 1)
    if len(shared):
        outs, ins, hubs = leaving[shared], arriving[shared], start[leaving[shared]]
        up = normalized(np.broadcast_to(outline.normals_at(hubs), (len(hubs), 3)))
        leader = np.searchsorted(hubs, hubs)
        zero = (outline.points[end[outs]] - outline.points[hubs])[leader]
        for sides, far_ends, turn in ((leaving, end[outs], 1e-4), (arriving, start[ins], 0)):
            spokes = outline.points[far_ends] - outline.points[hubs]
            angles = np.arctan2(dot(np.cross(spokes, zero), up), dot(spokes, zero))
            sides[shared] = sides[shared][np.lexsort(((angles + turn) % (2 * np.pi), hubs))]
    before = np.empty(len(rim), int)
    before[leaving] = arriving
    return before


def _mitres(tiling: Tiling, corners: Corners, chosen: Ints) -> Mitres:
    outline, neighbours = tiling.outline, (corners.preceding[chosen], corners.following[chosen])
    here = outline.points.take(corners.points[chosen], axis=0).astype(float)
    back, ahead = (
        normalized(outline.points.take(corners.points[n], axis=0) - here) for n in neighbours
    )
    ups = [UP, UP]
    if tiling.is_curved:
        # Each side lies in its own face; the outside carries on from the face that it borders.
        sides = np.stack([neighbours[0], chosen])
        sides = np.where(sides < len(outline.cells.corners), sides, corners.across[sides])
        ups = tiling.normals_of(outline.cells.owners[sides])
    inward = normalized(np.cross(back, ups[0])), normalized(np.cross(ups[1], ahead))
    spread = np.maximum(1 + dot(*inward), 2 / LONGEST_MITRE**2)
    offsets = (inward[0] + inward[1]) / spread[:, None]
    return Mitres(offsets, dot(offsets, ahead + back) / 2, back, ahead)


def _shrunk(tiling: Tiling, thickness: float) -> Floats:
    outline, sides = tiling.outline, int(tiling.outline.cells.starts[1])
    points = gathered(outline.points * np.float32(1 - thickness), outline.cells.corners)
    for part in chunks(len(outline.cells), CHUNK // sides):
        for axis in (0, 1):
            pull = tiling.centres[part, axis] * np.float32(thickness)
            points[part.start * sides : part.stop * sides, axis] += pull.repeat(sides)
    return points


def _halves(outline: Outline, corners: Corners, reaches: Floats, half: float) -> Floats:
    """Half the walls' thickness at each corner: less than was asked where a cell is too small."""
    cells, inner = outline.cells, len(outline.cells.corners)
    ends = gathered(outline.points, corners.points)
    sides = lengths(gathered(ends, corners.following) - ends)
    taken = np.maximum(reaches, 0)
    limit = MAX_INSET * sides / np.maximum(taken + gathered(taken, corners.following), 1e-6)
    widths = 2 * lengths(cells.areas(outline.points)) / cells.sums(sides[:inner])
    limits = np.minimum(np.minimum.reduceat(limit[:inner], cells.starts[:-1]), widths)
    own = np.minimum(limits, half)[cells.owners]
    outer = np.concatenate([own, np.minimum(own[outline.rim], limit[inner:])])
    return np.minimum(outer, outer[corners.preceding])


def _inset(
    origins: Floats, mitres: Mitres, half: Floats, across: Floats, is_outer: Bools
) -> tuple[Floats, Ints]:
    """The points of these corners, and how many each has.

    `across` is (2, corners): the reaches of the corners that face each over its two sides.
    """
    mitre = origins + mitres.offsets * half[:, None]
    shortfalls = across - mitres.reaches * half
    is_short = shortfalls > SLANT * half
    # Two points take the mitre's place where a wall meets a straight one, and on a blunt tip:
    # left sharp, the tips of two hexagons across a gap could meet.
    is_blunt = (mitres.reaches < 0) & (shortfalls < BLUNT * half).all(axis=0)
    is_junction = is_short.any(axis=0) & (is_blunt | (np.abs(mitres.reaches) < STRAIGHT))
    trails, leads = is_short & is_outer | is_junction
    back, ahead = np.maximum(shortfalls, SLANT * half)[..., None] * [mitres.back, mitres.ahead]
    wanted = np.stack([trails, ~is_junction, leads], axis=1)
    return np.stack([mitre + back, mitre, mitre + ahead], axis=1)[wanted], wanted.sum(axis=1)


def _posts(gates: Ints, origins: Ints, creases: Ints, count: int) -> list[Ints]:
    """Go round all the posts at once. Those that close on the same turn make one block."""
    turn = np.arange(-1, len(origins) - 1, dtype=np.int32)
    turn[gates[:, 2]], turn[gates[:, 0]] = gates[:, 1], gates[:, 3]
    ring = [np.empty(count, np.int32)]
    ring[0][origins] = np.arange(len(origins), dtype=np.int32)
    mitres = creases[1:][np.diff(creases) == 1]
    ring[0][origins[mitres]] = mitres  # a notched post is a fan only from its notch
    blocks, reached = [], 0
    while len(ring[0]):
        following = gathered(turn, ring[-1])
        is_open = np.not_equal(following, ring[0])
        if not is_open.all():
            closed = np.flatnonzero(~is_open)
            blocks.append(np.stack([each.take(closed) for each in ring], axis=1))
            reached += blocks[-1].size
            still = np.flatnonzero(is_open)
            ring, following = [each.take(still) for each in ring], following.take(still)
        ring.append(following)
    if reached < len(origins):
        raise ShapewrightError(
            "surface: two parts of it meet at a single point. "
            "Select > Select All by Trait > Non Manifold shows where."
        )
    return [block for block in blocks if block.shape[1] > 2]
