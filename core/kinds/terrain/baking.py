"""A light model of the land: an adaptive mesh, with textures that hold all that it leaves out."""

import math
import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...colour import to_srgb
from ...geometry.vectors import cross, dot, normalized
from ...heightfield.adaptive import AdaptiveMesh, adaptive_meshes
from ...heightfield.grids import blurred, normals, resampled
from ...model import Material, Model
from ...steps import finish
from . import drape, far_ground
from .engines import picture
from .far_ground import Shading
from .maps import TerrainMaps
from .remesh import Top, fitted_uvs, grid_at, shaped

# Where the settings ask for no error or budget: of a cell, and for each of the grid's quads.
USUAL_ERROR, USUAL_TRIANGLES = 1 / 16, 0.16
USUAL_BUDGETS = 20_000, 250_000
USUAL_TEXTURE = 2048


class Level(NamedTuple):
    model: Model
    error: float

    @property
    def description(self) -> str:
        return f"{len(self.model.triangles):,} triangles, within {self.error:.3g} m"


def baked_levels(maps: TerrainMaps, folder: str, numbers: Sequence[int] = (0,)) -> list[Level]:
    """These levels of detail, with their textures written into the folder."""
    land, own = maps.land, maps.unscaled
    grid = np.stack(np.broadcast_arrays(own.land.x, own.land.y, own.land.heights), -1, dtype="f4")
    meshes, fine = _meshes(maps, max(numbers) + 1), normals(own.padded.heights, own.land.spacing)
    # The mesh's own normals are smoother, except on the rim, where the next tile's must match.
    smooth = fine.copy()
    for axis in range(3):
        smooth[1:-1, 1:-1, axis] = blurred(fine[..., axis])[1:-1, 1:-1]
    orm = np.stack([own.occlusion, own.roughness_map(), np.zeros_like(land.heights)], axis=-1)
    levels = []
    for number in numbers:
        mesh, shape = meshes[number], _texture_shape(own, number)
        carried = mesh.interpolated(normalized(smooth[mesh.rows, mesh.columns]))
        colours, shading = _shaded(own, fine, shape)
        pictures = {
            "colour": to_srgb(colours),
            "normal": _in_tangent_space(shading, normalized(resampled(carried, *shape))),
            "orm": resampled(orm, *np.minimum(shape, land.heights.shape).tolist()),
        }
        paths = {use: os.path.join(folder, f"{use}{number or ''}.jpg") for use in pictures}
        for use, samples in pictures.items():
            picture(8)(paths[use], samples)
        positions, triangles, _ = shaped(own.terrain, own.facts, Top.of(grid, mesh))
        # The outer pixels lie on the edges, as the samples do.
        uvs = (fitted_uvs(own.facts, positions) * np.subtract(shape[::-1], 1) + 0.5) / shape[::-1]
        material = Material("Baked Terrain", specular=own.terrain.specular, textures=paths)
        shading = normalized(grid_at(carried, own.facts, positions))
        model = Model("Terrain", positions, triangles, material, uvs, shading, scale=maps.scale)
        levels.append(Level(model, mesh.error * abs(maps.scale[2])))
    return levels


def _meshes(maps: TerrainMaps, count: int) -> list[AdaptiveMesh]:
    terrain, land = maps.terrain, maps.unscaled.land
    error, budget = terrain.max_error or 0, terrain.max_triangles or math.inf
    if not terrain.is_adaptive:
        error = USUAL_ERROR * min(land.spacing)
        budget = int(np.clip(USUAL_TRIANGLES * land.heights.size, *USUAL_BUDGETS))
    meshes = finish(adaptive_meshes(land.heights, [error], budget))
    if count > 1:  # a budget may have left the first with more than its error
        coarser = [max(error, meshes[0].error) * 2**level for level in range(1, count)]
        meshes += finish(adaptive_meshes(land.heights, [error, *coarser], budget))[1:]
    return meshes


def _texture_shape(maps: TerrainMaps, level: int) -> tuple[int, int]:
    cells = np.subtract(maps.land.heights.shape, 1)
    usual = min(3 * cells.max(), max(USUAL_TEXTURE, cells.max()))
    if maps.terrain.drape:
        usual = max(usual, *drape.draped(maps.terrain, maps.facts).shape)
    longer = (maps.terrain.texture_size or usual) / 2**level
    rows, columns = (max(round(each * longer / cells.max()), 4) for each in cells.tolist())
    return rows, columns


def _shaded(maps: TerrainMaps, normal: Floats, shape: tuple[int, int]) -> Shading:
    terrain = maps.terrain
    if terrain.has_biome and not terrain.drape:
        return far_ground.shaded(maps, shape)
    colours = resampled(maps.colours[..., :3], *shape)
    if terrain.drape:
        u, v = np.linspace(0, 1, shape[1]), np.linspace(0, 1, shape[0])[:, None]
        colours = drape.laid_over(colours, drape.draped(terrain, maps.facts), u, v)
    return Shading(colours, normalized(resampled(normal, *shape)))


def _in_tangent_space(wanted: Floats, normal: Floats) -> Floats:
    """As colours. U runs east, so the tangent is the way east along the surface."""
    tangent = normalized(normal[..., ::-1] * np.array([1, 0, -1], np.float32))
    axes = tangent, cross(normal, tangent), normal
    return np.stack([dot(wanted, axis) for axis in axes], axis=-1) * np.float32(0.5) + 0.5
