"""What stands on the land, for an engine: the water's surfaces, the cover's models and places."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...colour import to_srgb
from ...geometry.attribute_names import COLOUR
from ...geometry.mesh import Mesh
from ...model import Material, Model
from ...steps import finish
from . import cover
from .engines import picture
from .finishing import within_outline
from .location import own_grid
from .maps import OwnModel, TerrainMaps
from .models.library import LIBRARY, models
from .models.plants import LEAF
from .remesh import fitted_uvs
from .water_surface import water_surface

SEA_REACH = 20  # of the land's size
RAMP_PIXELS = 64


class Stand(NamedTuple):
    """All the instances of one model."""

    name: str
    levels: Sequence[Model | OwnModel]  # from the finest
    positions: Floats
    scales: Floats
    turns: Floats  # radians, anticlockwise from above


def inland_water(maps: TerrainMaps) -> Model | None:
    """Lakes and rivers."""
    own, terrain = maps.unscaled, maps.terrain
    if not (mesh := within_outline(terrain, own.facts, finish(water_surface(terrain)))):
        return None
    colour = tuple(0.3 * each for each in terrain.lake_colour)
    material = Material("Lakes and Rivers", colour, opacity=0.85, roughness=0.1)
    uvs = fitted_uvs(own.facts, mesh.positions)
    return Model(material.name, mesh.positions, mesh.triangles(), material, uvs, scale=maps.scale)


def sea(maps: TerrainMaps) -> Model | None:
    """A tile's covers only itself, so that no two overlap."""
    if not maps.has_sea:
        return None
    west, south, east, north = own_grid(maps.facts).box
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    reach = 1 if maps.terrain.tile else SEA_REACH
    corners = ((square - 0.5) * reach + 0.5) * (east - west, north - south) + (west, south)
    positions = np.column_stack([corners, np.full(4, maps.facts["sea_level"])])
    material = Material("Sea", maps.terrain.sea_colour, opacity=0.85, roughness=0.15)
    return Model("Sea", positions, np.array([(0, 1, 2), (0, 2, 3)]), material, square)


def stands(maps: TerrainMaps, folder: str) -> list[Stand]:
    """With the models' textures written into the folder."""
    own, terrain = maps.unscaled, maps.terrain
    if not terrain.has_cover:
        return []
    placed = cover.scatter(terrain, own.facts, own.surveyed)
    growth = float(np.cbrt(abs(np.prod(maps.scale))))
    found = []
    for number, species in enumerate(cover.SPECIES):
        is_own = np.equal(placed.species, number)
        its_variants = variants_of(maps, species, folder) if is_own.any() else []
        for variant, levels in enumerate(its_variants):
            chosen = is_own & np.equal(placed.variant % len(its_variants), variant)
            if levels and chosen.any():
                rows = placed.positions[chosen] * maps.scale, placed.scale[chosen] * growth
                found.append(Stand(f"{species}_{variant}", levels, *rows, placed.turn[chosen]))
    return found


def variants_of(
    maps: TerrainMaps, species: str, folder: str
) -> Sequence[Sequence[Model | OwnModel]]:
    """Each one's levels of detail. A user's has one level, or none if it has no surface."""
    if (own := maps.own_models(species)) is None:
        return _textured(maps, species, folder)
    return [[each] if each else [] for each in own]


def _textured(maps: TerrainMaps, species: str, folder: str) -> list[list[Model]]:
    """Each variant's levels of detail. Few engines show vertex colours unasked, so those become
    places on a small texture: dark to light across it, wood or stone below and foliage above."""
    variants = models(species)
    painted = [[_tinted(maps, species, mesh) for mesh in levels] for levels in variants]
    every = np.concatenate([each for levels in painted for each in levels])
    brightest = float(every[:, :3].mean(axis=1).max())
    ramp = np.zeros((RAMP_PIXELS, RAMP_PIXELS, 3), np.float32)
    for half, is_foliage in zip(np.split(ramp, 2), (False, True), strict=True):
        chosen = every[(every[:, 3] > 0.5) == is_foliage, :3]
        mean = (chosen if len(chosen) else every[:, :3]).mean(axis=0)
        half[:] = np.linspace(0, brightest, RAMP_PIXELS)[:, None] * mean / (mean.mean() or 1)
    picture(8)(path := os.path.join(folder, f"{species}.png"), to_srgb(ramp))
    material = Material(species, specular=0.1, is_double_sided=True, textures={"colour": path})

    def model(name: str, mesh: Mesh, colours: Floats) -> Model:
        across = colours[:, :3].mean(axis=1) / (brightest or 1)
        uvs = np.column_stack([across, np.where(colours[:, 3] > 0.5, 0.75, 0.25)])
        return Model(name, mesh.positions, mesh.triangles(), material, uvs.clip(0.02, 0.98))

    return [
        [model(f"{species}_{v}_lod{n}", mesh, painted[v][n]) for n, mesh in enumerate(levels)]
        for v, levels in enumerate(variants)
    ]


def _tinted(maps: TerrainMaps, species: str, mesh: Mesh) -> Floats:
    colours, terrain = mesh.layers[COLOUR].values().copy(), maps.terrain
    if LIBRARY[species].is_rock:
        up = mesh.positions[:, 2:] / mesh.positions[:, 2].max()
        colours[:, :3] = (0.8 + 0.4 * up.clip(0, 1)) * terrain.rock_colour
    else:
        tint = terrain.grass_colour if species == "grass" else terrain.leaf_colour
        colours[colours[:, 3] > 0.5, :3] *= np.divide(tint, LEAF)
    return colours
