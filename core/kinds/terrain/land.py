"""From a terrain's settings to its heights in metres: the whole world, or one tile of it."""

import math
from dataclasses import replace

import numpy as np

from ...errors import ShapewrightError
from ...heightfield import places
from ...heightfield.heightfield import Heightfield
from ...heightfield.source import HeightSource, Window
from ...map_grid import box_around, round_box
from ...steps import Steps, stage
from .facts import MapFacts, TerrainFacts
from .place_settings import DEFAULT_RESOLUTION, MAX_RESOLUTION
from .settings import TerrainSettings
from .stages import STAGES
from .stages.stage import run_stages

# By doublings of the default resolution: how much steeper the slopes are, measured on the presets.
STEEPNESS = {-2: 0.83, -1: 0.91, 0: 1, 1: 1.17, 2: 1.23}


def shape_land(
    terrain: TerrainSettings, fields: frozenset[str] | None = frozenset()
) -> Steps[tuple[Heightfield, TerrainFacts]]:
    """The land has one more cell all round, for the slopes, and these fields; with None, all."""
    world = yield from stage(run_stages(STAGES, terrain), 0, 0.9)
    window = replace(_window(terrain, world), fields=fields)
    padded = yield from stage(world.read(window.grown(1)), 0.9, 1)
    return padded, _facts(terrain, world, window, padded)


def _window(terrain: TerrainSettings, world: HeightSource) -> Window:
    """A source keeps its own resolution unless one is given."""
    longer = terrain.world_cells // terrain.tiles
    if terrain.source and terrain.source_side is None:
        longer = -(-max(world.cells) // terrain.tiles)
    # Blocks are cubes, whatever the shape of the source's cells.
    sides = world.extent[::-1] if terrain.blocks else world.cells
    tall, wide = (max(round(side * longer / max(sides)), 1) for side in sides)
    window = Window.whole((tall * terrain.tiles, wide * terrain.tiles))
    if terrain.tile:
        column, row = terrain.tile
        rows, columns = (range(i * n, (i + 1) * n + 1) for i, n in ((row, tall), (column, wide)))
        window = Window(window.cells, rows, columns)
    if (side := max(len(window.rows), len(window.columns))) > MAX_RESOLUTION:
        raise ShapewrightError(
            f"The whole world would have {side:,} vertices a side; the limit is "
            f"{MAX_RESOLUTION:,}. Choose one tile, or lower the resolution."
        )
    return window


def _facts(
    terrain: TerrainSettings, world: HeightSource, window: Window, padded: Heightfield
) -> TerrainFacts:
    land = window.placed(world.extent, padded.inset(1).heights)
    low, high = world.span
    span = lowest, highest = float(land.heights.min()), float(land.heights.max())
    if terrain.tiles > 1:
        # Every tile reports its world's range, padded for what no tile has seen.
        spare = world.unseen + (high - low) * 1e-6
        spare += min(world.extent) / terrain.world_cells if terrain.blocks else 0
        lowest, highest, span = min(lowest, low - spare), max(highest, high + spare), (low, high)
    default_sea_level = 0 if world.in_metres else sum(span) / 2
    if terrain.is_directed:  # snow stays at its height when the summits are taken down
        span = span[0], max(span[1], world.extremes[1])
    facts = TerrainFacts(
        lowest=lowest,
        highest=highest,
        size=max(world.extent),
        height=(world.extremes[1] - world.extremes[0]) / terrain.exaggeration,
        erosion=terrain.erosion_used,
        grid=(len(window.columns), len(window.rows)),
        span=span,
        usual_sea_level=default_sea_level,
        sea_level=default_sea_level if terrain.sea_level is None else terrain.sea_level,
        resolution=max(window.cells) // terrain.tiles + 1,
        south_west=land.south_west,
        spacing=land.spacing,
    )
    if terrain.source:
        facts["source_height_unit"] = world.height_unit
        _add_place(facts, terrain, world, window)
    elif terrain.is_eroded and not terrain.blocks:
        facts["cover_gains"] = _cover_gains(max(window.cells))
    return facts


def _add_place(
    facts: TerrainFacts, terrain: TerrainSettings, world: HeightSource, window: Window
) -> None:
    assert world.map_grid is not None
    whole = world.map_grid.resampled((window.cells[0] + 1, window.cells[1] + 1))
    grid = whole.within((window.rows, window.columns))
    facts["map"] = MapFacts(
        crs=grid.crs,
        south_west=grid.south_west,
        cell=grid.cell,
        is_mapped=world.is_mapped,
        height_scale=world.height_scale,
    )
    facts["crop"] = whole.box
    if places.degrees_of(grid.crs):
        found = places.in_degrees(np.vstack([whole.centre, round_box(whole.box)]), grid.crs)
        if np.isfinite(found[0]).all():
            facts["longitude"], facts["latitude"] = found[0].tolist()
        if np.isfinite(found).all() and terrain.crop_units == "degrees":
            facts["crop"] = box_around(found)


def _cover_gains(cells: int) -> tuple[float, float]:
    """What makes the slopes and the flow of eroded land like those at the default resolution.

    Finer gullies are steeper and drain less, which would turn grass and snow to rock.
    """
    doublings = math.log2(cells / (DEFAULT_RESOLUTION - 1))
    steeper = float(np.interp(doublings, list(STEEPNESS), list(STEEPNESS.values())))
    return 1 / steeper, 2 ** (min(max(doublings, -2), 1) / 2)
