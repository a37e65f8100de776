"""UVs of even scale for meshes with no natural unwrapping."""

import numpy as np

from .mesh import Floats, Ints
from .steps import chunks


def box_uvs(positions: Floats, blocks: list[Ints], scale: float) -> Floats:
    """Project each face along the axis nearest its normal, unmirrored and with Z up.

    `blocks` are (faces, corners of each) vertex numbers; `scale` is UV units for each metre.
    """
    scaled = (positions * np.float32(scale)).ravel()
    uvs = np.empty((sum(block.size for block in blocks), 2), np.float32)
    done = 0
    for block in blocks:
        for part in chunks(len(block), 16384):
            faces = block[part]
            first, second, third = (positions.take(faces[:, k], axis=0) for k in range(3))
            normals = np.cross(second - first, third - first)
            axis = np.abs(normals).argmax(axis=1)
            facing = np.take_along_axis(normals, axis[:, None], axis=1)
            flip = np.where((facing < 0) != (axis == 1)[:, None], np.float32(-1), np.float32(1))
            out = uvs[done : done + faces.size]
            out[:, 0] = (scaled.take(3 * faces + (axis == 0)[:, None]) * flip).ravel()
            out[:, 1] = scaled.take(3 * faces + (2 - (axis == 2))[:, None]).ravel()
            done += faces.size
    return uvs
