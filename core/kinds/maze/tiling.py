"""Cells and the walls between them, whatever their shape. Lengths are in cells, not metres.

Carving and solving see only a graph: the two cells of each inner wall, and the one cell of each
wall on the rim. Walls are numbered in that order. The polygons are worked out when first needed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...errors import ShapewrightError
from ...geometry.polygons import Polygons
from ...geometry.vectors import normalized

UP = np.array([[0, 0, 1]], np.float32)


@dataclass(frozen=True, eq=False)
class Outline:
    """The cells as anticlockwise polygons. A side is named by the corner that it starts from.

    `near` and `far` are the two sides of each edge between cells, and `rim` the sides with no cell
    beyond. A curved wall is several edges: `walls` has the wall of each, inner edges first.
    """

    points: Floats
    cells: Polygons
    near: Ints
    far: Ints
    rim: Ints
    walls: Ints
    normals: Floats | None = None  # at each point, of the length that keeps walls level; or flat

    def normals_at(self, points: Ints) -> Floats:
        return UP if self.normals is None else self.normals[points]

    def edges_of(self, walls: Ints) -> tuple[Ints, Ints, Ints]:
        """The edges of these walls: the wall of each, and its two points."""
        wanted = np.zeros(int(self.walls.max()) + 1, bool)
        wanted[walls] = True
        edges = np.flatnonzero(wanted.take(self.walls))
        sides = np.concatenate([self.near, self.rim]).take(edges)
        ends = self.cells.corners.take(sides), self.cells.corners.take(self.cells.after(sides))
        return self.walls.take(edges), *ends

    def middles(self, walls: Ints) -> tuple[Floats, Floats]:
        """The middle of each of these walls, and the way up there."""
        distinct, place = np.unique(walls, return_inverse=True)
        wall, start, end = self.edges_of(distinct)
        owner = np.searchsorted(distinct, wall)
        both = np.empty((len(wall), 6))
        both[:, :3] = self.points[start] + self.points[end]
        both[:, 3:] = self.normals_at(start) + self.normals_at(end)
        sums = np.stack([np.bincount(owner, each, len(distinct)) for each in both.T], axis=1)
        means = (sums / (2 * np.bincount(owner))[:, None])[place]
        return means[:, :3], means[:, 3:]


class Crossings(NamedTuple):
    """A weave's bridges. Their tunnels are the tiling's last cells, and have no polygons."""

    sides: int  # of each cell
    is_round: bool  # on a polar grid or a cylinder
    lines: Ints  # (bridges, 5) cells: a landing, a ramp, the span, a ramp and a landing
    portals: Ints  # (bridges, 2) walls at the tunnel's ends
    gaps: Ints  # the walls that are always open


@dataclass(frozen=True, eq=False)
class Tiling:
    centres: Floats
    first: Ints
    second: Ints
    rim: Ints
    draw: Callable[[], Outline]
    is_regular: bool = False  # every cell is a regular polygon round a circle one cell across
    is_convex: bool = False
    is_curved: bool = False
    squares: Ints | None = None  # on a square grid, each place's cell or -1, south row first
    sealed: Ints | None = None  # the walls on the rim that may not be doors
    crossings: Crossings | None = None

    @property
    def count(self) -> int:
        return len(self.centres)

    @property
    def wall_count(self) -> int:
        return len(self.first) + len(self.rim)

    @cached_property
    def outline(self) -> Outline:
        return self.draw()

    @property
    def gaps(self) -> Ints:
        return self.crossings.gaps if self.crossings else np.empty(0, int)

    def off_bridge(self, cell: int) -> int:
        """The cell itself or, from a bridge or a tunnel, the nearest landing."""
        if self.crossings is None:
            return cell
        lines = self.crossings.lines
        if cell >= self.count - len(lines):
            return int(lines[cell - self.count, 0])
        bridge, place = np.nonzero(np.equal(lines[:, 1:4], cell))
        return int(lines[bridge[0], 4 * (place[0] == 2)]) if len(bridge) else cell

    def normals_of(self, cells: Ints) -> Floats:
        """The way up from each of these cells."""
        return self._normals[cells] if self.is_curved else UP

    @cached_property
    def _normals(self) -> Floats:
        normals = normalized(self.outline.cells.areas(self.outline.points))
        if self.crossings is None:
            return normals
        return np.concatenate([normals, normals[self.crossings.lines[:, 2]]])

    @cached_property
    def box(self) -> tuple[Floats, Floats]:
        """The lowest corner and the size of the box round the cells' centres."""
        low, high = np.array([(axis.min(), axis.max()) for axis in self.centres.T], float).T
        return low, high - low

    @cached_property
    def longest_moves(self) -> tuple[float, float]:
        """From a cell's centre to a neighbour's: straight, and along the axes."""
        axes = (axis.astype(float) for axis in self.centres.T)
        x, y, z = (np.abs(axis.take(self.first) - axis.take(self.second)) for axis in axes)
        straight = float((x * x + y * y + z * z).max(initial=1e-9)) ** 0.5
        return straight, float((x + y + z).max(initial=1e-9))


def outline_of(points: Floats, cells: Polygons, whole_walls: bool) -> tuple[Outline, Ints]:
    """Match up the sides of any polygons. Also gives (walls, 2) cells, the second -1 on the rim.

    With `whole_walls`, all the edges between two cells are one wall, as are a cell's on the rim.
    """
    start, keys = cells.corners, cells.edge_keys()
    order = np.argsort(keys, kind="stable").astype(np.int32)
    is_pair = np.diff(keys.take(order)) == 0
    near, far = order[:-1][is_pair], order[1:][is_pair]
    if (crowded := is_pair[1:] & is_pair[:-1]).any():
        raise ShapewrightError(
            f"surface: face {cells.owners[order[crowded.argmax()]]} has an edge that three or "
            "more faces share. Select > Select All by Trait > Non Manifold shows such edges."
        )
    if (clashing := start.take(near) == start.take(far)).any():
        one, other = cells.owners[[near[clashing][0], far[clashing][0]]]
        raise ShapewrightError(
            f"surface: faces {one} and {other} face opposite ways. "
            "Mesh > Normals > Recalculate Outside puts that right."
        )
    rim = order[~(np.append(is_pair, False) | np.insert(is_pair, 0, False))]
    here = cells.owners.take(np.concatenate([near, rim])).astype(np.int64)
    beyond = np.pad(cells.owners.take(far), (0, len(rim)), constant_values=-1)
    walls, named = np.arange(len(here), dtype=np.int32), slice(None)
    if whole_walls:
        pairs = (here + (beyond < 0) * len(cells)) * (len(cells) + 1) + beyond
        _, named, walls = np.unique(pairs, return_index=True, return_inverse=True)
    wall_cells = np.stack([here[named], beyond[named]], axis=1).astype(np.int32)
    return Outline(points, cells, near, far, rim, walls), wall_cells


def tiling_of(outline: Outline, wall_cells: Ints, centres: Floats, is_convex: bool) -> Tiling:
    inner = wall_cells[:, 1] >= 0
    first, second, rim = wall_cells[inner, 0], wall_cells[inner, 1], wall_cells[~inner, 0]
    is_curved = outline.normals is not None
    return Tiling(
        centres, first, second, rim, lambda: outline, is_convex=is_convex, is_curved=is_curved
    )


def without_strays(points: Floats, cells: Polygons) -> tuple[Floats, Polygons]:
    """The same polygons, on only the points that they use."""
    used = np.zeros(len(points), bool)
    used[cells.corners] = True
    renumbered = np.cumsum(used, dtype=np.int32) - np.int32(1)
    return points[used], Polygons(renumbered.take(cells.corners), cells.starts)
