"""What follows the grid's mesh: the drape, flat water, the track, and any other faces."""

from dataclasses import replace
from typing import cast

import numpy as np

from ...arrays import Floats
from ...geometry.attribute_names import COLOUR, UV
from ...geometry.mesh import Attribute, Facts, Mesh, MeshView
from ...geometry.topology import Faces
from ...steps import Steps, finish, stage
from . import drape, track
from .build import build, repaint
from .facts import TerrainFacts
from .land import shape_land
from .outline import encloses
from .remesh import fitted_uvs, layers_at, paint_track, remeshed
from .settings import TerrainSettings
from .stages.flat_water import FIELD as FLAT_WATER

WATER_TINT = np.array([3, 3.5, 3.2], np.float32)  # of the deep sea's colour


def painted_grid(terrain: TerrainSettings) -> Steps[Mesh]:
    """The whole grid, with all of its colours."""
    mesh = yield from build(terrain)
    facts, water = cast(TerrainFacts, mesh.facts), mesh.layers.get(FLAT_WATER)
    _overpaint(terrain, facts, mesh.layers, mesh.positions, water.values() if water else None)
    return mesh


def finished(terrain: TerrainSettings) -> Steps[Mesh]:
    mesh = yield from stage(painted_grid(terrain), 0, 0.6 if terrain.is_remeshed else 1)
    facts = cast(TerrainFacts, mesh.facts)
    if terrain.drape:
        mesh.parts[drape.PART] = drape.draped(terrain, facts)
    if terrain.has_track:
        track.add_track_facts(terrain, facts)
        padded, _ = finish(shape_land(terrain))
        mesh.parts[track.ROLE] = track.track_lines(terrain, facts, padded.inset(1))
    return (yield from stage(remeshed(terrain, mesh), 0.6, 1)) if terrain.is_remeshed else mesh


def repainted(terrain: TerrainSettings, surface: MeshView) -> tuple[dict[str, Attribute], Facts]:
    if not terrain.is_remeshed:
        layers, facts = repaint(terrain, surface)
        if terrain.drape or (terrain.flat_water and not terrain.blocks):
            water = surface.layer(FLAT_WATER)
            _overpaint(terrain, cast(TerrainFacts, facts), layers, surface.positions(), water)
        return layers, facts
    grid = finish(painted_grid(terrain))
    painted = {name: each for name, each in grid.layers.items() if _is_painted(each)}
    layers = layers_at(replace(grid, layers=painted), surface.positions())
    if (is_track := surface.layer("track")) is not None:
        paint_track(layers, is_track)
    return layers, {"sea_level": grid.facts["sea_level"]}


def _is_painted(layer: Attribute) -> bool:
    return layer.domain == "POINT" and layer.values().ndim == 2


def _overpaint(
    terrain: TerrainSettings,
    facts: TerrainFacts,
    layers: dict[str, Attribute],
    positions: Floats,
    water: Floats | None,
) -> None:
    if water is not None or terrain.drape:
        u, v = fitted_uvs(facts, positions).T
        colours = overpainted(terrain, facts, layers[COLOUR].values(), water, u, v)
        layers[COLOUR] = Attribute.of("POINT", colours)


def overpainted(
    terrain: TerrainSettings,
    facts: TerrainFacts,
    colours: Floats,
    water: Floats | None,
    u: Floats,
    v: Floats,
) -> Floats:
    """The ground's colours, under flat water and the drape."""
    if water is not None:
        colours[water > 0.5, :3] = np.multiply(terrain.sea_colour, WATER_TINT).clip(0, 1)
    return (
        drape.laid_over(colours, drape.draped(terrain, facts), u, v) if terrain.drape else colours
    )


def within_outline(terrain: TerrainSettings, facts: Facts, sheet: Mesh | None) -> Mesh | None:
    """The faces of a sheet of quads, such as the water, that lie on what is left of the land."""
    if sheet is None or not terrain.has_outline:
        return sheet
    faces = sheet.topology.corner_verts().reshape(-1, 4)
    is_kept = encloses(terrain, cast(TerrainFacts, facts), sheet.positions)[faces].all(axis=1)
    used, corners = np.unique(faces[is_kept], return_inverse=True)
    layers = {
        name: Attribute.of("POINT", each.values()[used])
        for name, each in sheet.layers.items()
        if each.domain == "POINT"
    }
    layers[UV] = Attribute.of("CORNER", sheet.uvs[np.repeat(is_kept, 4)])
    return Mesh(sheet.positions[used], Faces(corners.reshape(-1, 4)), layers) if len(used) else None
