"""From the grid's mesh to one that is adaptive, cut to an outline, or has a raised track."""

import math
from dataclasses import dataclass
from typing import cast

import numpy as np

from ... import libraries
from ...arrays import Floats, Ints
from ...geometry.attribute_names import COLOUR, MATERIAL, NORMAL, UV
from ...geometry.mesh import Attribute, Mesh
from ...geometry.slivers import SLIVER, without_slivers
from ...geometry.topology import Faces, Grid
from ...geometry.vectors import normalized
from ...heightfield.adaptive import AdaptiveMesh, adaptive_meshes
from ...heightfield.grids import sampled
from ...libraries import Shell
from ...steps import Steps, stage
from . import track
from .facts import TerrainFacts
from .location import own_grid
from .outline import frame_round, left_out
from .plinth import Plinth
from .settings import TerrainSettings

LAND, BASE, TRACK = range(3)  # material slots


@dataclass(frozen=True, eq=False)
class Top:
    """The land's triangles, and the vertices of its rim, anticlockwise."""

    points: Floats
    triangles: Ints
    rim: Ints

    @staticmethod
    def of(grid: Floats, mesh: AdaptiveMesh) -> "Top":
        """From (rows, columns, 3) points."""
        return Top(grid[mesh.rows, mesh.columns], mesh.triangles, np.arange(mesh.rim))

    def closed(self, floor: float) -> tuple[Shell, Ints]:
        """With walls and a bottom, and each triangle's material."""
        rim, under = self.rim, self.points[self.rim]
        under = np.vstack([under, (under.min(axis=0) + under.max(axis=0)) / 2])
        under[:, 2] = floor
        below = len(self.points) + np.arange(len(rim))
        onward, centre = np.roll(below, -1), np.full(len(rim), below[-1] + 1)
        sides = [rim, below, onward], [rim, onward, np.roll(rim, -1)], [centre, onward, below]
        triangles = np.concatenate([self.triangles, *map(np.column_stack, sides)])
        slots = np.where(np.arange(len(triangles)) < len(self.triangles), LAND, BASE)
        return (np.concatenate([self.points, under]), triangles), slots


def remeshed(terrain: TerrainSettings, built: Mesh) -> Steps[Mesh]:
    facts = cast(TerrainFacts, built.facts)
    columns, rows = facts["grid"]
    points = built.positions[: rows * columns]
    if terrain.is_adaptive:
        grid, budget = points.reshape(rows, columns, 3), terrain.max_triangles or math.inf
        meshing = adaptive_meshes(grid[..., 2], [terrain.max_error or 0], budget)
        (mesh,) = yield from stage(meshing, 0, 0.8)
        top, facts["error"] = Top.of(grid, mesh), mesh.error
    else:
        cells = Grid(columns - 1, rows - 1, triangles=True)
        top = Top(points, cells.corner_verts().reshape(-1, 3), Plinth(cells).rim())
    yield 0.8
    floor = float(built.positions[-1, 2]) if terrain.solid else None
    raised = built.parts.pop(track.ROLE, []) if terrain.solid else []
    positions, triangles, slots = shaped(terrain, facts, top, floor, raised)
    yield 0.9
    layers = layers_at(built, positions)
    layers[UV] = Attribute("CORNER", lambda: _uvs(facts, positions, triangles, slots))
    if terrain.solid:
        layers[MATERIAL] = Attribute.of("FACE", slots.astype(np.int32))
        layers["sharp_face"] = Attribute.of("FACE", np.not_equal(slots, LAND))
    if raised:
        is_track = np.zeros(len(positions), np.float32)
        is_track[triangles[slots == TRACK]], is_track[triangles[slots == LAND]] = 1, 0
        layers["track"] = Attribute.of("POINT", is_track)
        paint_track(layers, is_track)
    return Mesh(positions, Faces(triangles), layers, facts, solid=terrain.solid, parts=built.parts)


def shaped(
    terrain: TerrainSettings,
    facts: TerrainFacts,
    top: Top,
    floor: float | None = None,
    lines: list[Floats] | None = None,
) -> tuple[Floats, Ints, Ints]:
    """Cut to the outline, and closed if it has a floor: points, triangles and their materials."""
    if floor is None and not terrain.has_outline:
        return top.points, top.triangles, np.zeros(len(top.triangles), np.int32)
    library, reach = libraries.provided(), float(np.abs(top.points[:, :2]).max())
    low, high = top.points[:, 2].min() - reach / 8, top.points[:, 2].max() + reach / 8
    shell, slots = top.closed(float(low) if floor is None else floor)
    if not (terrain.has_outline or lines):
        return *shell, slots
    low = min(low, floor or 0) - reach / 8
    added, removed, frame = [shell], [], frame_round(own_grid(facts).box)
    if lines:
        rise = facts["track_height"]
        around = [frame, *(ring[::-1] for ring in track.band(lines, facts["track_width"]))]
        lifted = shell[0] + np.array([0, 0, rise])
        lifted[len(top.points) :, 2] = ((floor or 0) + top.points[:, 2].min()) / 2
        high += rise
        ridge = library.combine([(lifted, shell[1])], [library.extrude(around, low, high)])
        added.append(ridge[:2])
        slots = np.append(slots, np.full(len(ridge[1]), TRACK))
    if terrain.has_outline:
        removed.append(library.extrude(left_out(terrain, facts), low, high))
        slots = np.append(slots, np.full(len(removed[0][1]), BASE))
    points, triangles, origins = library.combine(added, removed)
    least = min(reach * SLIVER, min(facts["spacing"]) / 50) / 4
    positions, triangles, parents = without_slivers(points.astype(np.float32), triangles, least)
    slots = slots[origins[parents]]
    if floor is None:
        used, triangles = np.unique(triangles[slots == LAND], return_inverse=True)
        return positions[used], triangles.reshape(-1, 3), slots[slots == LAND]
    return positions, triangles, slots


def grid_at(grid: Floats, facts: TerrainFacts, points: Floats) -> Floats:
    """(rows, columns) or (rows, columns, width) values, bilinear, under (n, 2 or more) points."""
    places = (points[:, :2] - facts["south_west"]) / facts["spacing"]
    columns, rows = places.round(3).clip(0, np.subtract(facts["grid"], 1)).astype(np.float32).T
    if grid.ndim == 2:
        return sampled(grid, rows, columns)
    return np.stack([sampled(each, rows, columns) for each in np.moveaxis(grid, 2, 0)], axis=1)


def layers_at(built: Mesh, points: Floats) -> dict[str, Attribute]:
    """The point layers of the grid's mesh, for other points."""
    facts = cast(TerrainFacts, built.facts)
    columns, rows = facts["grid"]
    layers = {}
    for name, layer in built.layers.items():
        if layer.domain == "POINT":
            values = layer.values()[: rows * columns]
            values = grid_at(values.reshape(rows, columns, *values.shape[1:]), facts, points)
            layers[name] = Attribute.of("POINT", normalized(values) if name == NORMAL else values)
    return layers


def paint_track(layers: dict[str, Attribute], is_track: Floats) -> None:
    layers[COLOUR].values()[is_track > 0.5, :3] = track.COLOUR


def fitted_uvs(facts: TerrainFacts, points: Floats) -> Floats:
    west, south, east, north = own_grid(facts).box
    return ((points[..., :2] - (west, south)) / (east - west, north - south)).astype(np.float32)


def _uvs(facts: TerrainFacts, positions: Floats, triangles: Ints, slots: Ints) -> Floats:
    """From above. The walls fold out from there."""
    corners = positions[triangles]
    walls = corners[slots != LAND]
    facing = normalized(np.cross(walls[:, 1] - walls[:, 0], walls[:, 2] - walls[:, 0]))
    walls[..., :2] += facing[:, None, :2] * (positions[:, 2].max() - walls[..., 2:])
    corners[slots != LAND] = walls
    return fitted_uvs(facts, corners).reshape(-1, 2)
