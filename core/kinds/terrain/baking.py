"""A light model of the land: an adaptive mesh, with textures that hold all that it leaves out."""

import math
import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...colour import to_srgb
from ...geometry.vectors import cross, dot, normalized
from ...heightfield.adaptive import AdaptiveMesh, adaptive_meshes
from ...heightfield.grids import blurred, normals, resampled
from ...model import Material, Model
from ...parallel import in_bands, meanwhile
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
    own = maps.unscaled
    grid = np.stack(np.broadcast_arrays(own.land.x, own.land.y, own.land.heights), -1, dtype="f4")
    with meanwhile(lambda: _meshes(maps, max(numbers) + 1)) as meshes:
        # The mesh's own normals are smoother, except on the rim, where the next tile's must match.
        smooth = (fine := normals(own.padded.heights, own.land.spacing)).copy()
        for axis in range(3):
            smooth[1:-1, 1:-1, axis] = blurred(fine[..., axis])[1:-1, 1:-1]
        orm = np.stack([own.occlusion, own.roughness_map(), np.zeros_like(own.occlusion)], axis=-1)
        levels = []
        for number in numbers:
            shape, uses = _texture_shape(own, number), ("colour", "normal", "orm")
            paths = {use: os.path.join(folder, f"{use}{number or ''}.jpg") for use in uses}
            colours, wanted = _shaded(own, fine, shape)
            picture(8)(paths["colour"], _in_srgb(colours))
            picture(8)(paths["orm"], resampled(orm, *np.minimum(shape, orm.shape[:2]).tolist()))
            mesh = meshes()[number]
            carried = mesh.interpolated(normalized(smooth[mesh.rows, mesh.columns]))
            picture(8)(paths["normal"], _in_tangent_space(wanted, carried))
            positions, triangles, _ = shaped(own.terrain, own.facts, Top.of(grid, mesh))
            # The outer pixels lie on the edges, as the samples do.
            uvs = (fitted_uvs(own.facts, positions) * np.subtract(shape[::-1], 1) + 0.5) / shape[
                ::-1
            ]
            material = Material("Baked Terrain", specular=own.terrain.specular, textures=paths)
            shading = normalized(grid_at(carried, own.facts, positions))
            model = Model(
                "Terrain",
                positions,
                triangles,
                material,
                uvs,
                shading,
                scale=maps.scale,
                tangents=_tangents(shading),
            )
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
    painted, normal = _planar(maps.colours[..., :3]), _planar(normal)
    colours = _by_bands(lambda rows: _band(painted, shape, rows), shape)
    if terrain.drape:
        u, v = np.linspace(0, 1, shape[1]), np.linspace(0, 1, shape[0])[:, None]
        colours = drape.laid_over(colours, drape.draped(terrain, maps.facts), u, v)
    return Shading(colours, _by_bands(lambda rows: normalized(_band(normal, shape, rows)), shape))


def _in_srgb(colours: Floats) -> Floats:
    return _by_bands(lambda rows: to_srgb(colours[rows]), colours.shape[:2])


def _in_tangent_space(wanted: Floats, carried: Floats) -> Floats:
    """As colours: how the normals differ from those that the mesh carries."""
    carried, shape = _planar(carried), wanted.shape[:2]

    def band(rows: slice) -> Floats:
        normal = normalized(_band(carried, shape, rows))
        axes = (tangent := _tangents(normal)), cross(normal, tangent), normal
        return np.moveaxis(np.array([dot(wanted[rows], axis) for axis in axes]) * 0.5 + 0.5, 0, -1)

    return _by_bands(band, shape)


def _by_bands(band: Callable[[slice], Floats], shape: tuple[int, int]) -> Floats:
    whole = np.moveaxis(np.empty((3, *shape), np.float32), 0, -1)
    finish(in_bands(lambda rows: np.copyto(whole[rows], band(rows)), shape))
    return whole


def _planar(grid: Floats) -> Floats:
    """With the channels first, as numpy is several times slower along a last axis of three."""
    return np.ascontiguousarray(np.moveaxis(grid, -1, 0))


def _band(planes: Floats, shape: tuple[int, int], rows: slice) -> Floats:
    """Some rows of them, resampled. The channels come last, but stay apart in memory."""
    return np.moveaxis(np.array([resampled(each, *shape, band=rows) for each in planes]), 0, -1)


def _tangents(normal: Floats) -> Floats:
    """U runs east, so each is the way east along the surface."""
    east = np.zeros_like(normal)
    east[..., 0], east[..., 2] = normal[..., 2], -normal[..., 0]
    return normalized(east)
