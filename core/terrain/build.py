"""From land to its coloured mesh, centred on the origin with north at +Y."""

import numpy as np

from ..layer_names import COLOUR, UV
from ..mesh import Facts, Floats, Layer, Mesh, Surface, require_resolved
from ..steps import Steps, chunks, finish, stage
from ..topology import Grid
from . import Terrain
from .colours import Palette
from .grids import steepness
from .land import shape_land


def build(terrain: Terrain) -> Steps[Mesh]:
    land = yield from stage(shape_land(terrain), 0, 0.7)
    require_resolved(min(land.spacing), max(land.extent) / 2, "size is too small")
    rows, columns = land.heights.shape
    positions = np.empty((rows, columns, 3), np.float32)
    x, y = (
        np.linspace(-side / 2, side / 2, count, dtype=np.float32)
        for side, count in zip(land.extent, (columns, rows), strict=True)
    )
    for band in chunks(rows, 30_000 // columns):
        positions[band, :, 0], positions[band, :, 1] = x, y[band, None]
        positions[band, :, 2] = land.heights[band]
        yield 0.7 + 0.1 * band.stop / rows

    facts = land.facts()
    palette = _palette(terrain, facts)
    colours = yield from stage(_grid_colours(palette, land.heights, land.spacing), 0.8, 1)
    grid = Grid(columns - 1, rows - 1)
    layers = {UV: Layer("CORNER", grid.fitted_uvs, key="fit"), COLOUR: Layer.of("POINT", colours)}
    return Mesh(positions.reshape(-1, 3), grid, layers, facts)


def repaint(terrain: Terrain, surface: Surface) -> tuple[dict[str, Layer], Facts]:
    heights = surface.positions()[:, 2].copy()
    facts = dict(surface.facts)
    palette = _palette(terrain, facts)
    if surface.intact():
        grid = heights.reshape(facts["grid"][::-1])
        colours = finish(_grid_colours(palette, grid, facts["spacing"]))
    else:
        colours = np.empty((len(heights), 4), np.float32)
        palette.paint(heights, np.hypot(*surface.normals()[:, :2].T).clip(0, 1), colours)
    return {COLOUR: Layer.of("POINT", colours)}, facts


def _palette(terrain: Terrain, facts: Facts) -> Palette:
    """The palette for land with these facts, to which it adds the sea level."""
    chosen = terrain.sea_level
    facts["sea_level"] = facts["usual_sea_level"] if chosen is None else chosen
    return Palette(terrain, facts["lowest"], facts["highest"], facts["sea_level"])


def _grid_colours(palette: Palette, heights: Floats, spacing: tuple[float, float]) -> Steps[Floats]:
    rows, columns = heights.shape
    colours = np.empty((rows, columns, 4), np.float32)
    for band in chunks(rows, 60_000 // columns):
        palette.paint(
            heights[band], steepness(heights, spacing, band), colours[band].reshape(-1, 4)
        )
        yield band.stop / rows
    return colours.reshape(-1, 4)
