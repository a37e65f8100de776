"""Whether a mesh passes through itself, and unions that do not.

Triangles are sorted into the cells of a grid, and those that share a cell are tested edge against
face.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from .. import libraries
from ..arrays import Bools, Floats, Ints, ragged_ranges
from ..errors import ShapewrightError
from ..graph.spanning_forest import random_forest
from ..hashing import noise
from ..steps import Steps, chunks, finish
from .slivers import SLIVER, without_slivers

PAIRS_AT_ONCE = 1 << 18
MAX_RETRIED = 10_000  # triangles: a larger solid keeps slivers whose removal would make it cross
# How much to grow the parts by, and what detail to dissolve, as powers of 2 of the solid's size.
ATTEMPTS = (
    (None, -19),
    (-12, -22),
    (-11, -24),
    (-11, -20),
    (-10, -22),
    (-10, -24),
    (-9, -22),
    (-9, -24),
)


def overlapping_boxes(low: Floats, high: Floats) -> Iterator[tuple[Ints, Ints]]:
    """Each pair of the (n, 3) boxes that overlap, once, some at a time."""
    sides = (high - low).max(axis=1)
    cell = max(float(np.sqrt(np.mean(sides**2))), float(sides.max()) / 64, 1e-30)
    first, last = (
        np.floor((each - low.min(axis=0)) / cell).astype(np.int64) for each in (low, high)
    )
    spans = last - first + 1
    box, rank = ragged_ranges(spans.prod(axis=1))
    rest, x = np.divmod(rank, spans[box, 0])
    z, y = np.divmod(rest, spans[box, 1])
    steps = np.stack([x, y, z], axis=1)
    keys = (first[box] + steps) @ np.cumprod([1, *(last.max(axis=0)[:2] + 1)])
    order = np.argsort(keys)
    keys, box = keys[order], box[order]
    starts_here = (np.equal(steps, 0) @ np.array([1, 2, 4])).astype(np.uint8)[order]
    later = np.searchsorted(keys, keys, "right") - np.arange(len(keys)) - 1
    axes = list(zip(low.T.copy(), high.T.copy(), strict=True))
    for part in chunks(len(keys), PAIRS_AT_ONCE * len(keys) // (int(later.sum()) + 1)):
        one, step = ragged_ranges(later[part])
        one += part.start
        other = one + step + 1
        # A pair counts in the first cell that it shares.
        is_first = (starts_here[one] | starts_here[other]) == 7
        one, other = box[one[is_first]], box[other[is_first]]
        for starts, ends in axes:
            meet = (starts.take(one) <= ends.take(other)) & (starts.take(other) <= ends.take(one))
            one, other = one[meet], other[meet]
        yield one, other


def crosses_itself(positions: Floats, triangles: Ints) -> Steps[bool]:
    corners = positions.astype(np.float64)[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1), 1e-300)[:, None]
    offsets = (normals * corners[:, 0]).sum(axis=1)
    slack = float(np.abs(positions).max(initial=0)) * 2.0**-26  # below what float32 holds

    def heights(of: Ints, over: Ints) -> Floats:
        found = np.einsum("nij,nj->in", corners.take(of, axis=0), normals.take(over, axis=0))
        return found - offsets.take(over)

    for one, other in overlapping_boxes(corners.min(axis=1), corners.max(axis=1)):
        # Each must reach to both sides of the other's plane.
        for _ in range(2):
            found = heights(one, other)
            straddles = (np.minimum.reduce(found) < -slack) & (np.maximum.reduce(found) > slack)
            one, other = other[straddles], one[straddles]
        for of, over in ((one, other), (other, one)):
            if _pierces(
                corners[of], heights(of, over).T, corners[over], normals[over], slack
            ).any():
                return True
        yield 0.0
    return False


def _pierces(
    edges_of: Floats, heights: Floats, faces: Floats, normals: Floats, slack: float
) -> Bools:
    """For each edge that passes through its face's plane, whether it does so within the face."""
    following = np.roll(heights, -1, axis=1)
    pair, corner = np.nonzero(
        (heights * following < 0) & (np.minimum(np.abs(heights), np.abs(following)) > slack)
    )
    start, end = edges_of[pair, corner], edges_of[pair, (corner + 1) % 3]
    t = heights[pair, corner] / (heights - following)[pair, corner]
    spokes = faces[pair] - (start + (end - start) * t[:, None])[:, None]
    onward = np.roll(spokes, -1, axis=1)
    areas = np.einsum("nij,nj->ni", np.cross(spokes, onward), normals[pair])
    return (areas > slack * np.linalg.norm(onward - spokes, axis=2)).all(axis=1)


def clean_union(
    hulls: Sequence[Floats], solids: Sequence[tuple[Floats, Ints]] = ()
) -> Steps[tuple[Floats, Ints, Ints]]:
    """`Libraries.union`, as a solid that is still clean in float32.

    Where parts that only touch leave a pinch, each is grown by its own amount, to truly overlap.
    """
    parts = [*hulls, *(points for points, _ in solids)]
    reach = max(float(np.abs(each).max()) for each in parts)
    fallback: tuple[Floats, Ints, Ints] | None = None
    for attempt, (growth, detail) in enumerate(ATTEMPTS):
        grown = parts
        if growth is not None:
            margins = (noise(attempt, np.arange(len(parts))) * 0.45 + 0.55) * reach * 2.0**growth
            grown = [_grown(each, margin) for each, margin in zip(parts, margins, strict=True)]
        shells = [
            (points, faces) for points, (_, faces) in zip(grown[len(hulls) :], solids, strict=True)
        ]
        points, triangles, origins = libraries.provided().union(
            grown[: len(hulls)], shells, reach * 2.0**detail
        )
        # Where parts only just meet they can leave specks, and close off voids.
        corners, shell = points[triangles], shell_numbers(len(points), triangles)
        areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
        volumes = np.bincount(shell, (areas * corners[:, 0]).sum(axis=1) / 3)
        kept = (volumes > np.bincount(shell, np.linalg.norm(areas, axis=1)) * reach * 2.0**-19)[
            shell
        ]
        used, triangles = np.unique(triangles[kept], return_inverse=True)
        positions, triangles = points[used].astype(np.float32), triangles.reshape(-1, 3)
        yield 0.5
        if not (yield from is_clean(positions, triangles)):
            continue
        fallback = positions, triangles, origins[kept]
        positions, triangles, parents = without_slivers(positions, triangles, reach * SLIVER)
        if np.array_equal(triangles, fallback[1]):
            break
        if (yield from is_clean(positions, triangles)):
            return positions, triangles, fallback[2][parents]
        if len(triangles) > MAX_RETRIED:
            break
    if fallback is None:
        raise ShapewrightError(
            "The solid passes through itself too finely to be mended. Make it thinner or coarser."
        )
    return fallback


def is_clean(positions: Floats, triangles: Ints) -> Steps[bool]:
    """Whether no face is flat, no vertex doubled, and no face passes through another."""
    sides = positions[triangles[:, 1:]].astype(np.float64) - positions[triangles[:, :1]]
    if not np.cross(sides[:, 0], sides[:, 1]).any(axis=1).all():
        return False
    if len(np.unique(positions, axis=0)) < len(positions):
        return False
    return not (yield from crosses_itself(positions, triangles))


def shell_numbers(vertices: int, triangles: Ints) -> Ints:
    first, second = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    weights = np.zeros(len(first), np.uint32)
    return finish(random_forest(vertices, first, second, weights)).trees()[triangles[:, 0]]


def is_closed(triangles: Ints) -> bool:
    """Whether every edge is run along once in each direction, by each solid that has it."""
    start = triangles.astype(np.int64)
    end, base = np.roll(start, -1, axis=1), start.max(initial=0) + 1
    forth, back = np.sort(start * base + end, axis=None), np.sort(end * base + start, axis=None)
    return len(triangles) > 0 and np.array_equal(forth, back)


def closed_shells(points: Floats, triangles: Ints) -> list[tuple[Floats, Ints]]:
    """The connected parts of a mesh that have no open edge."""
    part = shell_numbers(len(points), triangles)
    order, shells = np.argsort(part, kind="stable"), []
    for faces in np.split(triangles[order], np.flatnonzero(np.diff(part[order])) + 1):
        used, faces = np.unique(faces, return_inverse=True)
        if is_closed(faces := faces.reshape(-1, 3)):
            shells.append((points[used], faces))
    return shells


def _grown(points: Floats, margin: float) -> Floats:
    """By about the margin along each of its principal axes."""
    offsets = points - points.mean(axis=0)
    axes = np.linalg.eigh(offsets.T @ offsets)[1]
    along = offsets @ axes
    return points + along * (margin / np.maximum(np.abs(along).max(axis=0), margin)) @ axes.T
