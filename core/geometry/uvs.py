"""UVs of even scale for meshes with no natural unwrapping."""

import numpy as np

from ..arrays import Floats, Ints
from ..steps import chunks
from .slivers import SLIVER


def box_uvs(positions: Floats, blocks: list[Ints], scale: float) -> Floats:
    """Project each face along the axis nearest its normal, unmirrored and with Z up.

    `blocks` are (faces, corners of each) vertex numbers; `scale` is UV units for each metre.
    """
    uvs = np.empty((sum(block.size for block in blocks), 2), np.float32)
    done, factor = 0, np.float32(scale)
    signed = np.array([factor, -factor])
    for block in blocks:
        for part in chunks(len(block), 8192):
            corners = positions.take(block[part].T, axis=0)
            count = part.stop - part.start
            a, b = (corners[1] - corners[0]).T, (corners[2] - corners[0]).T
            x, y, z = (a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3))
            along_y, along_z = np.abs(y), np.abs(z)
            is_x = np.abs(x) >= np.maximum(along_y, along_z)
            is_z = ~is_x & (along_z > along_y)
            is_flipped = is_x & (x < 0) | is_z & (z < 0) | ~(is_x | is_z | (y < 0))
            rows, first = corners.reshape(len(corners), -1), np.arange(0, 3 * count, 3)
            out = uvs[done : done + count * len(rows)].reshape(count, -1, 2).T
            out[0] = rows.take(first + is_x, axis=1) * signed.take(is_flipped)
            out[1] = rows.take(first + 2 - is_z, axis=1) * factor
            done += count * len(rows)
    return uvs


def face_uvs(positions: Floats, corners: Ints, starts: Ints, scale: float) -> Floats:
    """Project each face onto its own plane, so that no slope stretches it. V runs uphill.

    `corners` are the faces' vertex numbers, and `starts` each face's first corner.
    """
    uvs = np.empty((len(corners), 2), np.float32)
    ends = np.concatenate([starts[1:], [len(corners)]])
    for part in chunks(len(starts), 16384):
        run = slice(starts[part][0], ends[part][-1])
        points = positions.take(corners[run], axis=0).T * np.float64(scale)
        first, sizes = starts[part] - run.start, ends[part] - starts[part]
        spokes = points - points[:, first].repeat(sizes, axis=1)
        # Each face's first spoke is zero, so no product reaches from one face into the next.
        normals = np.add.reduceat(np.cross(spokes, np.roll(spokes, -1, 1), axis=0), first, axis=1)
        areas = np.linalg.norm(normals, axis=0)
        normals /= np.maximum(areas, 1e-300)
        x, y, z = normals
        slope = np.hypot(x, y)
        level = np.where(slope < 1e-3, [z, 0 * z, -x], [-y, x, 0 * z] / np.maximum(slope, 1e-3))
        # Far from the origin float32 loses a sliver's width, so it is laid along U from there.
        spans = np.linalg.norm(spokes, axis=0)
        longest, reach = np.maximum.reduceat(spans, first), np.linalg.norm(points[:, first], axis=0)
        if (is_sliver := areas < SLIVER * longest * (reach + longest)).any():
            in_sliver = is_sliver.repeat(sizes)
            (ends_of_longest,) = np.nonzero(in_sliver & (spans == longest.repeat(sizes)))
            faces = np.searchsorted(first, ends_of_longest, "right") - 1
            level[:, faces] = spokes[:, ends_of_longest] / longest[faces]
            points = np.where(in_sliver, spokes, points)
        for axis, direction in enumerate((level, np.cross(normals, level, axis=0))):
            uvs[run, axis] = (points * direction.repeat(sizes, axis=1)).sum(axis=0)
    return uvs
