"""The surface in 3D, with its normals, colours and UVs.

A smooth ball changes nothing beyond its reach. So the latest surfaces are cached, and when a few
balls have changed, only the blocks that those reach are meshed again and spliced in. The result is
the same, bit for bit, as that of a build from nothing.
"""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ...arrays import AnyArray, Bools, Floats, Ints
from ...cache import Cache
from ...fields.isosurface import BLOCK, SurfacePatch, block_keys, blocks_where, march
from ...geometry.uvs import box_uvs
from ...parallel import in_threads
from ...steps import Steps, chunks, stage
from .balls import Balls
from .field import BallField, SmoothField

MAX_CHANGED = 64  # balls


@dataclass(frozen=True)
class BlobSurface:
    balls: Balls
    scales: tuple[float, float]  # of the cells and of the UVs
    blocks: Ints
    vertex_counts: Ints
    triangle_counts: Ints
    edges: Ints
    positions: Floats
    normals: Floats
    colours: Floats
    triangles: Ints
    uvs: Floats  # (triangles, 6)


_cache = Cache[BlobSurface]("metaballs")


def surface(field: BallField, cell: float, uv_scale: float) -> Steps[BlobSurface]:
    balls, scales = field.balls, (cell, uv_scale)
    is_local = isinstance(field, SmoothField)
    old, changed = _nearest_cached(balls, scales) if is_local else (None, None)
    if old and not changed:
        return old

    def is_wanted(centres: Floats, half_side: float) -> Bools:
        if changed is None:
            return field.may_cross(centres, half_side)
        wanted = _reached(changed, centres, half_side)
        if wanted.any():
            wanted[wanted] = field.may_cross(centres[wanted], half_side)
        return wanted

    low, high = np.clip((changed or field).bounds(), *field.bounds())
    search = blocks_where(is_wanted, low, high, cell, 4 * field.batch)
    blocks = yield from stage(search, 0, 0.2)
    patch = yield from stage(march(field, blocks, cell), 0.2, 0.65)
    normals, blends = yield from stage(field.shading(patch.positions), 0.65, 0.85)
    if old and changed:
        stale = _reached(changed, (old.blocks + BLOCK / 2) * cell, BLOCK / 2 * cell)
        made = yield from stage(_spliced(old, stale, patch, normals, blends, balls), 0.85, 1)
    else:
        triangles = yield from stage(patch.triangles_among(patch.edges), 0.85, 0.9)
        uvs = yield from stage(_uvs(patch.positions, triangles, uv_scale), 0.9, 1)
        made = BlobSurface(balls, scales, *patch[:5], normals, blends, triangles, uvs)
    if is_local:
        for values in (made.positions, made.normals, made.colours, made.triangles, made.uvs):
            values.flags.writeable = False
        # One for each number of balls and of cells, so that an animation does not fill the cache.
        _cache.put((scales, balls.shapes.shape), made)
    return made


def _nearest_cached(
    balls: Balls, scales: tuple[float, float]
) -> tuple[BlobSurface | None, SmoothField | None]:
    """A surface that few balls set apart from this one, and those balls, as they were and are."""
    old = _cache.get((scales, balls.shapes.shape))
    if old is None:
        return None, None
    count = len(balls.radii)
    columns = (
        np.not_equal(*pair).reshape(count, -1) for pair in zip(old.balls, balls, strict=True)
    )
    rows = np.flatnonzero(np.hstack(list(columns)).any(axis=1))
    if len(rows) > min(MAX_CHANGED, count / 3):
        return None, None
    both = old.balls.subset(rows).joined(balls.subset(rows))
    return old, SmoothField(both._replace(radii=np.abs(both.radii))) if len(rows) else None


def _reached(changed: SmoothField, centres: Floats, half_side: float) -> Bools:
    """Which cubes the changed balls reach. One cube always gets the same answer."""
    return changed.reaches.meeting(centres, half_side * 1.1)


def _uvs(positions: Floats, triangles: Ints, scale: float) -> Steps[Floats]:
    uvs = np.empty((len(triangles), 6), np.float32)

    def project(part: slice) -> None:
        uvs[part] = box_uvs(positions, [triangles[part]], scale).reshape(-1, 6)

    yield from in_threads(project, chunks(len(triangles), 65_536), per_step=4)
    return uvs


def _spliced(
    old: BlobSurface,
    stale: Bools,
    patch: SurfacePatch,
    normals: Floats,
    colours: Floats,
    balls: Balls,
) -> Steps[BlobSurface]:
    """The old surface with the patch in place of its stale blocks."""
    blocks = np.concatenate([old.blocks, patch.blocks])
    order = np.flatnonzero(np.append(~stale, np.ones(len(patch.blocks), bool)))
    order = order[np.argsort(block_keys(blocks[order]), kind="stable")]
    vertex_counts = np.append(old.vertex_counts, patch.vertex_counts)
    triangle_counts = np.append(old.triangle_counts, patch.triangle_counts)

    vertex_runs = _runs(order, vertex_counts, len(old.blocks))
    edges = _joined(vertex_runs, old.edges, patch.edges)
    positions = _joined(vertex_runs, old.positions, patch.positions)
    # A kept triangle may end on a stale block's side, where the vertices have not changed.
    renumbered = np.searchsorted(edges, old.edges).astype(np.int32)
    triangles = yield from patch.triangles_among(edges)
    uvs = yield from _uvs(positions, triangles, old.scales[1])
    triangle_runs = _runs(order, triangle_counts, len(old.blocks))
    return BlobSurface(
        balls,
        old.scales,
        blocks[order],
        vertex_counts[order],
        triangle_counts[order],
        edges,
        positions,
        _joined(vertex_runs, old.normals, normals),
        _joined(vertex_runs, old.colours, colours),
        _joined(triangle_runs, renumbered.take(old.triangles), triangles),
        _joined(triangle_runs, old.uvs, uvs),
    )


def _runs(order: Ints, counts: Ints, old_blocks: int) -> list[tuple[bool, int, int]]:
    """Each unbroken stretch of the blocks in `order`: whether it is new, and its range of rows."""
    is_new = order >= old_blocks
    starts = np.flatnonzero(np.diff(order + is_new, prepend=-2) != 1)
    lasts = np.append(starts, len(order))[1:] - 1
    ends = np.cumsum(counts)
    ends[old_blocks:] -= counts[:old_blocks].sum()
    columns = is_new[starts], (ends - counts)[order[starts]], ends[order[lasts]]
    return list(zip(*(each.tolist() for each in columns), strict=True))


def _joined(runs: list[tuple[bool, int, int]], old: AnyArray, new: AnyArray) -> AnyArray:
    parts = [(new if is_new else old)[start:stop] for is_new, start, stop in runs]
    return cast(AnyArray, np.concatenate([old[:0], *parts]))
