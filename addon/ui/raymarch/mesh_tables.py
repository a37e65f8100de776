"""Meshes as the three textures that `mesh_glsl` traces rays through.

Each mesh has a hierarchy over its triangles, and the scene has one over the meshes' instances.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import gpu
import numpy as np

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry import bvh
from .mesh_glsl import ROW, TABLES

MAX_TRIANGLES = 10_000_000  # with the repeats that fill leaves, a float32 can still count them


class Instance(NamedTuple):
    matrix: Any
    # The rays that meet it, in the order of mesh_glsl's numbers for them.
    is_visible: tuple[bool, bool, bool]


class Triangles(NamedTuple):
    positions: Floats  # (triangles, 3 corners, 3)
    normals: Floats  # likewise
    colours: Floats  # (triangles, 3)
    instances: list[Instance]


def tables(meshes: Sequence[Triangles]) -> list[Floats]:
    """The texels of each of TABLES. It needs no graphics card."""
    count = sum(len(mesh.positions) for mesh in meshes)
    if count > MAX_TRIANGLES:
        raise ShapewrightError(
            f"The meshes have {count:,} triangles, and the fast render takes {MAX_TRIANGLES:,}."
        )
    trees = [bvh.build(each.positions.min(1), each.positions.max(1), 4) for each in meshes]
    placed = [_placed(mesh, tree) for mesh, tree in zip(meshes, trees, strict=True)]
    instances, lows, highs = map(np.concatenate, zip(*placed, strict=True))
    top = bvh.build(lows, highs, 1)
    roots = np.cumsum([len(tree.axes) for tree in (top, *trees)])[:-1]
    instances[:, 3, 3] = roots.repeat([len(mesh.instances) for mesh in meshes])
    firsts = np.cumsum([0, *(tree.leaves.size for tree in trees)])
    return [
        np.concatenate([_nodes(top, 0), *map(_nodes, trees, firsts)]),
        instances[top.leaves.ravel()],
        np.concatenate(list(map(_triangles, meshes, trees))),
    ]


def textures(texels: Sequence[Floats]) -> dict[str, Any]:
    types: Any = gpu.types
    made = {}
    for name, table in zip(TABLES, texels, strict=True):
        rows = np.zeros((-(-table.size // (4 * ROW)), 4 * ROW), np.float32)
        rows.ravel()[: table.size] = table.ravel()
        data = types.Buffer("FLOAT", rows.size, rows.ravel())
        made[name] = types.GPUTexture((ROW, len(rows)), format="RGBA32F", data=data)
    return made


def _placed(mesh: Triangles, tree: bvh.Bvh) -> tuple[Floats, Floats, Floats]:
    """Each instance's four texels, and the corners of its box in the world."""
    matrices = np.array([each.matrix for each in mesh.instances], float)
    texels = np.linalg.inv(matrices)
    texels[:, 3, :3] = [each.is_visible for each in mesh.instances]
    linear, low, high = matrices[:, :3, :3], tree.lows[1], tree.highs[1]
    middles = linear @ (low + high) / 2 + matrices[:, :3, 3]
    halves = np.abs(linear) @ (high - low) / 2
    return texels, middles - halves, middles + halves


def _nodes(tree: bvh.Bvh, first_item: int) -> Floats:
    texels = np.zeros((len(tree.axes), 2, 4), np.float32)
    texels[:, 0, :3], texels[:, 1, :3], texels[:, 0, 3] = tree.lows, tree.highs, tree.axes
    texels[0, 0, :3] = *tree.leaves.shape, first_item
    return texels


def _triangles(mesh: Triangles, tree: bvh.Bvh) -> Floats:
    order = tree.leaves.ravel()
    texels = np.zeros((len(order), 6, 4), np.float32)
    texels[:, :3, :3], texels[:, 3:, :3] = mesh.positions[order], mesh.normals[order]
    texels[:, 3:, 3] = mesh.colours[order]
    return texels
