"""The land from a terrain's edge to the horizon, and the rivers that run on through it."""

import numpy as np

from ...arrays import Bools, Floats, checksum
from ...cache import Cache
from ...geometry.attribute_names import COLOUR, UV
from ...geometry.mesh import Attribute, Mesh
from ...geometry.rings import Rings, rings
from ...geometry.topology import Faces
from ...heightfield.beyond import Beyond, Outflow, Surroundings
from ...heightfield.heightfield import Heightfield
from ...steps import Steps, chunks
from . import cover, ground
from .colours import Palette
from .facts import TerrainFacts
from .habitat import Habitat
from .land import shape_land
from .settings import TerrainSettings
from .site import Site

ROLES = LAND, WATER, TREES = "Horizon", "Horizon Water", "Horizon Trees"  # among a mesh's parts
REACH = 30  # sizes
FINEST, GROWTH = 1 / 320, 0.018  # cells at the edge, in sizes; and their growth outwards
SPEED = 0.6  # m/s
BANK = 6  # metres beside a river, with no trees
WOODS = ("trees", "exposure", "snow_altitude")

_shapes = Cache[tuple[Rings, Beyond, list[Outflow]]]("terrain horizons")


def horizon(terrain: TerrainSettings, sculpted: Floats | None = None) -> Steps[dict[str, Mesh]]:
    """By role, in the terrain's space. It joins on to the `sculpted` heights, if given."""
    if not terrain.has_horizon:
        return {}
    padded, facts = yield from shape_land(terrain, frozenset({"flow", "water_depth"}))
    land = padded.inset(1)
    if sculpted is not None and (sculpted - land.heights)[_rim(sculpted)].any():
        land = land.changed(sculpted)
    key = checksum(land.heights), land.spacing, facts["sea_level"], terrain.seed
    grid, beyond, outflows = yield from _shapes.computed(key, _shaped(land, facts, terrain.seed))
    x, y = (each.astype(np.float32) for each in (grid.places.real, grid.places.imag))
    painted = []
    for part in chunks(len(x), 40_000):
        some = Beyond._make(each[part] for each in beyond)
        painted.append(_painted(terrain, facts, x[part], y[part], some, "flow" in land.fields))
        yield 1.0
    values = {name: np.concatenate([each[name] for each in painted]) for name in painted[0]}
    woods = {name: values.pop(name) for name in WOODS if name in values}
    layers = {name: Attribute.of("POINT", each) for name, each in values.items()}
    # The terrain's own UVs, carried on.
    uvs = np.column_stack([x, y]) / np.array(land.south_west, np.float32) * -0.5 + 0.5
    layers[UV] = Attribute("CORNER", lambda: uvs[grid.faces.corner_verts()])
    parts = {LAND: Mesh(np.column_stack([x, y, beyond.heights]), grid.faces, layers)}
    if woods:
        trees = cover.horizon_trees(terrain, facts["size"], parts[LAND], grid.outside, woods)
        is_dry = np.ones(len(trees.positions), bool)
        for river in outflows:
            local = (trees.positions[:, :2] @ (1, 1j) - river.place) / river.heading
            is_dry &= (np.abs(local.imag - river.aside(local.real)) > river.width + BANK) | (
                np.abs(local.real / river.length - 0.5) > 0.5
            )
        parts[TREES] = cover.Placements(*(each[is_dry] for each in trees)).as_mesh()
    return parts | ({WATER: _ribbons(outflows)} if outflows else {})


def _rim(grid: Floats) -> Bools:
    return np.pad(np.zeros_like(grid[1:-1, 1:-1], bool), 1, constant_values=True)


def _shaped(
    land: Heightfield, facts: TerrainFacts, seed: int
) -> Steps[tuple[Rings, Beyond, list[Outflow]]]:
    around, (rows, columns) = Surroundings(land, facts["sea_level"], seed), land.heights.shape
    first = max(*land.spacing, FINEST * around.size)
    half = around.half.real, around.half.imag
    grid = rings(half, (columns - 1, rows - 1), first, GROWTH, REACH * around.size)
    yield 1.0
    beyond = yield from around.at(grid.places, grid.outside, first + GROWTH * grid.outside)
    rim = 2 * (rows + columns - 2)
    places = np.column_stack([grid.places.real[:rim], grid.places.imag[:rim]])
    beyond.heights[:rim] = land.heights.take(land.cells_at(places))
    return grid, beyond, around.outflows


def _painted(
    terrain: TerrainSettings, facts: TerrainFacts, x: Floats, y: Floats, land: Beyond, flows: bool
) -> dict[str, Floats]:
    heights, gradient = land.like_heights, land.gradient.astype(np.complex64)
    fields = {"flow": land.flow} if flows else {}
    site = Site.at(terrain, facts, x, y, heights, gradient.real, gradient.imag, fields)
    habitat = Habitat(terrain, site)
    woods = {name: getattr(habitat, name) for name in WOODS if terrain.has("forest")}
    if terrain.has_biome:
        return woods | ground.point_layers(habitat)
    slopes = np.sin(np.arctan(np.abs(gradient)))
    palette = Palette(terrain, facts, flows)
    return woods | {COLOUR: palette.colours(heights, slopes, land.flow if flows else None)}


def _ribbons(outflows: list[Outflow]) -> Mesh:
    """With the layers of `water_surface`. They are wider than the water, to reach its banks."""
    places, levels, currents, depths, quads = [], [], [], [], []
    across, count = np.array([-0.9, 0, 0.9]), 0
    for river in outflows:
        along = np.linspace(0, river.length, 260)[:, None]
        aside = river.aside(along)
        places.append(river.place + (along + 1j * (aside + across * river.width)) * river.heading)
        heading = np.gradient(places[-1], axis=0)
        currents.append(SPEED * heading / np.abs(heading))
        levels.append(np.full(heading.shape, river.level))
        depths.append(np.zeros(heading.shape) + (across == 0) * 0.1 * river.width)
        first = count + np.arange(heading.size).reshape(heading.shape)[:-1, :-1]
        quads.append(first.reshape(-1, 1) + np.array([0, 3, 4, 1]))
        count += heading.size
    place, level, current, depth = (
        np.concatenate(each).ravel() for each in (places, levels, currents, depths)
    )
    values = {"depth": depth, "current_east": current.real, "current_north": current.imag}
    layers = {name: Attribute.of("POINT", each.astype(np.float32)) for name, each in values.items()}
    positions = np.column_stack([place.real, place.imag, level]).astype(np.float32)
    return Mesh(positions, Faces(np.concatenate(quads)), layers)
