"""The faces of any mesh as cells."""

import itertools
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...geometry.polygons import Polygons
from ...geometry.vectors import dot, lengths, normalized
from .surface import Surface
from .tiling import Tiling, outline_of, tiling_of, without_strays

LONGEST_NORMAL = 2


def surface_tiling(surface: Surface) -> tuple[Tiling, float]:
    """Also gives the size of a median cell in metres, which is the tiling's unit."""
    corners = np.fromiter(itertools.chain.from_iterable(surface.faces), np.int32)
    cells = Polygons.of_sizes(corners, np.array([len(face) for face in surface.faces]))
    points = np.array(surface.points)
    points, cells = without_strays(points, _welded(points, cells))
    areas = lengths(cells.areas(points))
    sides = lengths(points[cells.next_vertices()] - points[cells.corners])
    widths = 4 * areas / np.maximum(cells.sums(sides), 1e-30)  # across the circle that fits inside
    cell_size = float(f"{np.median(widths):.4g}")
    narrowest = np.minimum(widths, np.minimum.reduceat(sides, cells.starts[:-1]))
    if narrowest.min() <= max(cell_size * 1e-4, np.abs(points).max() * 1e-5):
        raise ShapewrightError(
            f"surface: face {narrowest.argmin()} is too thin for a cell, or too far from the "
            "origin. Mesh > Clean Up > Degenerate Dissolve removes thin faces."
        )
    points = points / cell_size

    outline, wall_cells = outline_of(points, cells, whole_walls=False)
    volume = dot(cells.areas(points), points[cells.corners[cells.starts[:-1]]]).sum()
    if not len(outline.rim) and volume < 0:  # inside out
        cells = cells.flipped()
        outline, wall_cells = outline_of(points, cells, whole_walls=False)
    outline = replace(outline, normals=_normals(points, cells))
    centres = cells.sums(points[cells.corners]) / cells.sizes[:, None]
    return tiling_of(outline, wall_cells, centres, is_convex=False), cell_size


def _welded(points: Floats, cells: Polygons) -> Polygons:
    """Join open edges that lie together, as importers leave them wherever normals or UVs differ."""
    _, edge, uses = np.unique(cells.edge_keys(), return_inverse=True, return_counts=True)
    loose = np.unique(cells.corners[uses[edge] == 1])
    _, first, place = np.unique(points[loose], axis=0, return_index=True, return_inverse=True)
    merged = np.arange(len(points))
    merged[loose] = loose[first[place.ravel()]]
    return Polygons(merged[cells.corners], cells.starts)


def _normals(points: Floats, cells: Polygons) -> Floats:
    """At each point, long enough that a step along it is about one from each face there."""
    facing = normalized(cells.areas(points))[cells.owners]
    ahead = normalized(points[cells.next_vertices()] - points[cells.corners])
    angles = np.empty(len(ahead))
    angles[cells.following] = np.arccos(np.clip(-dot(ahead, ahead[cells.following]), -1, 1))
    total = np.stack([np.bincount(cells.corners, axis * angles) for axis in facing.T], axis=1)
    mean = total / np.bincount(cells.corners, angles)[:, None]
    if not (lengths(mean) > 1e-6).all():
        face = cells.owners[(~(lengths(mean) > 1e-6))[cells.corners].argmax()]
        raise ShapewrightError(f"surface: it folds flat onto itself at face {face}.")
    return normalized(mean) / np.maximum(lengths(mean), 1 / LONGEST_NORMAL)[:, None]
