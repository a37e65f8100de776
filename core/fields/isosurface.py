"""The surface where a field is zero, as a watertight, manifold triangle mesh.

An octree discards the space that the surface cannot cross, so time and memory follow the surface
and not its bounding box. Marching cubes then meshes the small blocks that are left. The lattice
is fixed to the origin, and vertices and triangles come block by block in a fixed order, so a part
of the surface can be meshed again by itself.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints, keep_freed_memory
from ..errors import ShapewrightError
from ..parallel import in_threads
from ..steps import Steps, chunks, stage
from .cube_cases import triangle_table

BLOCK = 4  # cells a side
MAX_BLOCKS = 1_000_000
FIRST_BOXES = 512
# Vertices stay this fraction of a cell off the lattice points, so that no two of them can meet.
CLEARANCE = 1 / 64
FARTHEST_CELL = 2**18  # from the origin: float32 still tells 32 places apart within it
CORNERS = np.array([(k & 1, k >> 1 & 1, k >> 2 & 1) for k in range(8)])

# A block's samples, those that it shares with the next blocks included, in one flat run.
POINTS = np.indices((BLOCK + 1,) * 3).reshape(3, -1).T
STRIDES = np.array([(BLOCK + 1) ** 2, BLOCK + 1, 1])
HOLDER = (POINTS // BLOCK) @ np.array([1, 2, 4])  # the corner, of blocks, that a point belongs to
AXES_WITHIN = (7 - HOLDER).astype(np.uint8)  # as bits: the edges from it that stay in the block
EDGES_IN_BLOCK = 3 * BLOCK**3
FIRST_EDGE = 3 * (POINTS % BLOCK) @ np.array([BLOCK**2, BLOCK, 1])

# Says which of (n, dimensions) boxes, given by their centres and half their side, to keep.
BoxTest = Callable[[Floats, float], Bools]


class Field(Protocol):
    batch: int  # how many blocks to give it at a time

    def may_cross(self, centres: Floats, half_side: float) -> Bools:
        """For (n, 3) cubes, false only where the field surely keeps one sign throughout."""
        ...

    def sample(self, x: Floats, y: Floats, z: Floats) -> Floats:
        """Values, negative inside, at points whose coordinates broadcast together.

        A point must get the very same value in every call, or blocks would not join up.
        """
        ...


class SurfacePatch(NamedTuple):
    """The surface within some blocks. Each edge of the lattice is known by one number."""

    blocks: Ints  # (blocks, 3): each one's lowest point, in the order of `block_keys`
    vertex_counts: Ints  # of each block
    triangle_counts: Ints
    edges: Ints  # the edge that each vertex lies on, ascending
    positions: Floats
    used_edges: Ints  # what the triangles' corners count in: vertices of next blocks too
    triangles: Ints

    def triangles_among(self, edges: Ints) -> Steps[Ints]:
        """The triangles as vertex numbers, given the edges of the whole surface's vertices."""
        numbered = np.empty_like(self.triangles)

        def number(part: slice) -> None:
            corners = self.triangles[part]
            first = corners.min()
            used = self.used_edges[first : corners.max() + 1]
            np.searchsorted(edges, used).astype(np.int32).take(corners - first, out=numbered[part])

        yield from in_threads(number, chunks(len(numbered), 50_000), per_step=4)
        return numbered


def isosurface(field: Field, low: Floats, high: Floats, cell: float) -> Steps[tuple[Floats, Ints]]:
    """(vertices, 3) positions and (triangles, 3) for a surface within the box `low` to `high`."""
    search = blocks_where(field.may_cross, low, high, cell, 16 * field.batch)
    blocks = yield from stage(search, 0, 0.25)
    patch = yield from stage(march(field, blocks, cell), 0.25, 0.9)
    return patch.positions, (yield from stage(patch.triangles_among(patch.edges), 0.9, 1))


def blocks_where(test: BoxTest, low: Floats, high: Floats, cell: float, batch: int) -> Steps[Ints]:
    """The lowest lattice point of each block, square or cubic, that passes the test."""
    reach = float(np.abs([low, high]).max()) + 2 * BLOCK * cell
    if reach > cell * FARTHEST_CELL or cell < 1e-7:
        raise ShapewrightError(
            f"cell_size is too small: cells of {cell:.3g} m cannot be stored {reach:.3g} m from "
            "the origin."
        )
    first = (np.floor(low / cell).astype(np.int64) - 1) // BLOCK * BLOCK
    span = np.ceil(high / cell).astype(np.int64) + 1 - first
    side, levels = BLOCK, 1
    while np.prod(-(-span // side)) > FIRST_BOXES:
        side, levels = 2 * side, levels + 1
    boxes = first + side * np.indices((-(-span // side)).tolist()).reshape(len(low), -1).T
    for level in range(levels):
        if level:
            side //= 2
            children = CORNERS[: 2 ** len(low), : len(low)] * side
            boxes = (boxes[:, None] + children).reshape(-1, len(low))
        keep = (boxes < first + span).all(axis=1)
        centres = [(boxes[part] + side / 2) * cell for part in chunks(len(boxes), batch)]
        tests = in_threads(lambda each, half=side / 2 * cell: test(each, half), centres, 4)
        passed = yield from stage(tests, level / levels, (level + 1) / levels)
        boxes = boxes[keep & np.concatenate([keep[:0], *passed])]
        if len(boxes) > MAX_BLOCKS:
            raise ShapewrightError("cell_size is too small: the surface would need too many cells.")
    return boxes[np.argsort(block_keys(boxes))]


def block_keys(blocks: Ints) -> Ints:
    """Each block's Morton code: its coordinates' bits interleaved, so near ones sort near."""
    places = (blocks + FARTHEST_CELL) // BLOCK
    spread = _spread_bits().take(places & 511) | _spread_bits().take(places >> 9) << 27
    return spread @ np.array([1, 2, 4][: blocks.shape[-1]])


@cache
def _spread_bits() -> Ints:
    bit = np.arange(9, dtype=np.int64)
    return ((np.arange(512)[:, None] >> bit & 1) << 3 * bit).sum(axis=1)


def crossing(start: Floats, end: Floats, place: Floats) -> Floats:
    """How far along an edge, `place` cells from the origin, the values at its ends pass zero."""
    clearance = np.maximum(np.abs(place) * 2.0**-21, CLEARANCE)
    return np.minimum(np.maximum(start / (start - end), clearance), 1 - clearance)


def march(field: Field, blocks: Ints, cell: float) -> Steps[SurfacePatch]:
    """The surface within these blocks, less any that hold none of it."""
    none = np.empty(0, np.int64)
    rows = np.empty((0, 3), np.int32)
    patches = [SurfacePatch(blocks[:0], none, none, none, rows.astype(np.float32), none, rows)]

    def marched(part: slice) -> SurfacePatch:
        x, y, z = (blocks[part].T[:, None] + np.arange(BLOCK + 1)[:, None]) * cell
        values = field.sample(x[:, None, None], y[None, :, None], z[None, None, :])
        return _marched(values.reshape(len(POINTS), -1), blocks[part], cell)

    keep_freed_memory()
    patches += yield from in_threads(marched, chunks(len(blocks), field.batch), per_step=4)
    used = 0
    for patch in patches:
        patch.triangles[:] += used
        used += len(patch.used_edges)
    return SurfacePatch(*map(np.concatenate, zip(*patches, strict=True)))


def _marched(values: Floats, blocks: Ints, cell: float) -> SurfacePatch:
    """`values` is (points of a block, blocks)."""
    crossed_axes, triangle_counts, first_triangles, corner_edges = _cases()
    points, cases = _mixed_cells(values < 0)
    block = points // len(POINTS)
    local = points - block * len(POINTS)

    axes = crossed_axes.take(cases) & AXES_WITHIN.take(local)
    found = np.flatnonzero(CORNERS.astype(bool).take(axes, axis=0))
    start = found // 3
    axis = found - 3 * start
    numbers = np.empty(3 * values.size, np.int32)
    numbers[3 * points.take(start) + axis] = np.arange(len(found))

    counts = triangle_counts.take(cases) * (HOLDER.take(local) == 0)
    listed = np.repeat(first_triangles.take(cases) - np.cumsum(counts) + counts, counts)
    listed += np.arange(len(listed))
    corners = corner_edges.take(listed, axis=0).ravel() + np.repeat(3 * points, 3 * counts)
    triangles_in = np.bincount(block, counts, len(blocks)).astype(np.int64)

    block, local = block.take(start), local.take(start)
    holder = HOLDER.take(local)
    holders = block_keys(blocks[:, None] + CORNERS * BLOCK) * EDGES_IN_BLOCK
    used_edges = holders.take(8 * block + holder) + FIRST_EDGE.take(local) + axis

    own = np.flatnonzero(holder == 0)
    block, local, axis = block.take(own), local.take(own), axis.take(own)
    occupied = np.flatnonzero(triangles_in)
    return SurfacePatch(
        blocks[occupied],
        np.bincount(block, minlength=len(blocks))[occupied],
        triangles_in[occupied],
        used_edges.take(own),
        (_vertices(values, blocks, block, local, axis) * cell).astype(np.float32),
        used_edges,
        numbers.take(corners).reshape(-1, 3),
    )


def _mixed_cells(inside: Bools) -> tuple[Ints, Ints]:
    """The points, counted block by block, whose cells have corners on both sides, and their cases.

    One flat run is the fastest. At a block's far sides, the bits that lie beyond it mean nothing.
    """
    cases = np.zeros(inside.size + STRIDES.sum(), np.uint8)
    cases[: inside.size].reshape(inside.shape[::-1])[:] = inside.T
    for stride, weight in zip(STRIDES, np.array([2, 4, 16], np.uint8), strict=True):
        cases = cases[:-stride] + cases[stride:] * weight
    points = np.flatnonzero(cases + np.uint8(1) > 1)
    return points, cases.take(points).astype(np.intp)


def _vertices(values: Floats, blocks: Ints, block: Ints, local: Ints, axis: Ints) -> Floats:
    """Where the surface crosses these edges, in cells."""
    lattice = (blocks.take(block, axis=0) + POINTS.take(local, axis=0)).astype(np.float64)
    along = 3 * np.arange(len(axis)) + axis
    start = local * len(blocks) + block
    end = start + STRIDES.take(axis) * len(blocks)
    place = lattice.take(along)
    lattice.ravel()[along] = place + crossing(values.take(start), values.take(end), place)
    return lattice


@cache
def _cases() -> tuple[Ints, Ints, Ints, Ints]:
    """By case: the crossed edges from corner 0 as bits, and how many rows of the last table it
    has, from which. Those rows are triangles, as edges counted from the cell's lowest point."""
    case, table = np.arange(256), triangle_table()
    crossed = sum(((case ^ case >> (1 << axis)) & 1) << axis for axis in range(3))
    listed = table[:, :, 0] >= 0
    counts = listed.sum(axis=1)
    offsets = (3 * (CORNERS @ STRIDES)[:, None] + np.arange(3)).ravel()
    return np.asarray(crossed, np.uint8), counts, np.cumsum(counts) - counts, offsets[table[listed]]
