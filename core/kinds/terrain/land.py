"""From a terrain's settings to its heights in metres: the whole world, or one tile of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...geometry.mesh import Facts
from ...steps import Steps, chunks, stage
from .blocks import levels, without_pinches
from .settings import DEFAULT_RESOLUTION, MAX_RESOLUTION, TerrainSettings
from .world import Window, World, generated, imported

# By doublings of the usual resolution: how much steeper the slopes are, measured on the presets.
STEEPNESS = {-2: 0.83, -1: 0.91, 0: 1, 1: 1.17, 2: 1.23}
METRIC_MARKS = ("wear", "deposit")


@dataclass(frozen=True, eq=False)
class Land:
    """Float32 metres, south row first. `padded` has one more cell all round, for the slopes."""

    padded: Floats
    south_west: tuple[float, float]
    spacing: tuple[float, float]
    marks: dict[str, Callable[[], Floats]]
    facts: Facts

    @property
    def heights(self) -> Floats:
        return self.padded[1:-1, 1:-1]


def shape_land(terrain: TerrainSettings) -> Steps[Land]:
    if terrain.source:
        world = yield from stage(imported(terrain), 0, 0.9)
    else:
        world = yield from stage(generated(terrain, terrain.world_cells), 0, 0.9)
    tile_cells = _tile_cells(terrain, world)
    cells = [count * terrain.tiles for count in tile_cells]
    if terrain.tile is None:
        rows, columns = (range(-1, count + 2) for count in cells)
    else:
        rows, columns = (
            range(index * count - 1, (index + 1) * count + 2)
            for index, count in zip(terrain.tile[::-1], tile_cells, strict=True)
        )
    if (side := max(len(rows), len(columns)) - 2) > MAX_RESOLUTION:
        raise ShapewrightError(
            f"The whole world would have {side:,} vertices a side; the limit is "
            f"{MAX_RESOLUTION:,}. Choose one tile, or lower the resolution."
        )

    padded = yield from stage(_cut(world.window, world.cells, cells, rows, columns), 0.9, 1)
    spacing = world.extent[0] / cells[1], world.extent[1] / cells[0]
    rim = _plateau_rim(terrain, world)
    for band in chunks(len(padded), 100_000 // len(columns)):
        padded[band] = _in_metres(padded[band], terrain, world, rim)
        yield 1.0
    if terrain.blocks:
        stacks = levels(padded, min(spacing))
        if terrain.tiles == 1:  # a tile cannot see far enough to agree with its neighbours
            stacks[1:-2, 1:-2] = without_pinches(stacks[1:-2, 1:-2])
        padded = (stacks * min(spacing)).astype(np.float32)

    def mark(name: str) -> Floats:
        grid = world.marks[name]
        own = len(grid) - 1, grid.shape[1] - 1
        values = _between(grid, (0, 0), own, cells, rows[1:-1], columns[1:-1])
        return values * np.float32(world.scale) if name in METRIC_MARKS else values

    south_west = (
        columns[1] * spacing[0] - world.extent[0] / 2,
        rows[1] * spacing[1] - world.extent[1] / 2,
    )
    facts = _facts(terrain, world, padded[1:-1, 1:-1])
    if terrain.erosion_used and not terrain.source and not terrain.blocks:
        facts["cover_gains"] = _cover_gains(max(cells))
    facts |= {"resolution": max(tile_cells) + 1, "south_west": south_west, "spacing": spacing}
    marks = {name: partial(mark, name) for name in world.marks}
    return Land(padded, south_west, spacing, dict(marks), facts)


def _cover_gains(cells: int) -> tuple[float, float]:
    """What makes the slopes and the flow of eroded land like those at the usual resolution.

    Finer gullies are steeper and drain less, which would turn grass and snow to rock.
    """
    doublings = math.log2(cells / (DEFAULT_RESOLUTION - 1))
    steeper = float(np.interp(doublings, *zip(*STEEPNESS.items(), strict=True)))
    return 1 / steeper, 2 ** (min(max(doublings, -2), 1) / 2)


def _tile_cells(terrain: TerrainSettings, world: World) -> list[int]:
    """Rows and columns. A source keeps its own resolution unless one is given."""
    longer = terrain.world_cells // terrain.tiles
    if terrain.source and terrain.resolution is None and not terrain.blocks:
        longer = -(-max(world.cells) // terrain.tiles)
    # Blocks are cubes, whatever the shape of the source's cells.
    sides = world.extent[::-1] if terrain.blocks else world.cells
    return [max(round(side * longer / max(sides)), 1) for side in sides]


def _cut(
    window: Window, own: tuple[int, int], cells: list[int], rows: range, columns: range
) -> Steps[Floats]:
    """These points of a grid of `cells`, from a lattice of `own` cells over the same ground."""
    if list(own) == cells:
        return (yield from window(rows, columns))
    needed = [
        range(places[0] * has // wants, places[-1] * has // wants + 2)
        for places, has, wants in zip((rows, columns), own, cells, strict=True)
    ]
    lattice = yield from window(*needed)
    return _between(lattice, (needed[0].start, needed[1].start), own, cells, rows, columns)


def _between(
    grid: Floats, start: tuple[int, int], own: tuple[int, int], cells: list[int], *wanted: range
) -> Floats:
    """Bilinear. Places are found in whole numbers, so every tile gets the very same values."""
    for axis, places in enumerate(wanted):
        below, remainder = np.divmod(np.array(places, np.int64) * own[axis], cells[axis])
        low = grid.take(below - start[axis], axis)
        if remainder.any():
            share = np.expand_dims((remainder / cells[axis]).astype(np.float32), 1 - axis)
            low += (grid.take(below - start[axis] + 1, axis, mode="clip") - low) * share
        grid = low
    return grid


def _foot(terrain: TerrainSettings, world: World) -> float:
    return world.extremes[0] if terrain.source else world.zero


def _plateau_rim(terrain: TerrainSettings, world: World) -> float:
    """The height, from 0 to 1, above which the share `plateau` of the land lies."""
    if not terrain.plateau:
        return 1
    foot, values = _foot(terrain, world), np.sort(world.overview(), axis=None)
    if not len(land := values[values > np.float32(foot)]):
        return 1
    rim = float(land[int((1 - terrain.plateau) * (len(land) - 1))])
    return (rim - foot) / (world.extremes[1] - foot)


def _in_metres(values: Floats, terrain: TerrainSettings, world: World, rim: float) -> Floats:
    low, high = world.extremes
    if world.unseen:
        values = values.clip(low - world.unseen, high + world.unseen)
    if (terrain.plateau or terrain.terraces) and high > low:
        foot = _foot(terrain, world)
        up = (values - np.float32(foot)) / np.float32(high - foot)
        shaped = _stepped(up.clip(0, 1), rim, terrain.terraces)
        values = values + (shaped - up.clip(0, 1)) * np.float32(high - foot)
    return (values - np.float32(world.zero)) * np.float32(world.scale)


def _stepped(up: Floats, rim: float, terraces: int) -> Floats:
    """Reshape heights of 0 to 1, keeping both ends and their order."""
    if rim < 1:
        tilt = 0.05
        up = (np.minimum(up, rim) + tilt * np.maximum(up - rim, 0)) / (rim + tilt * (1 - rim))
    if terraces:
        steps = up * np.float32(terraces)
        along = steps - np.floor(steps)
        cliff = ((along - np.float32(0.5)) * np.float32(1 / 0.3)).clip(0, 1)
        cliff *= cliff * (3 - 2 * cliff)
        up = up + (cliff - along) * np.float32(0.72 / terraces)
    return up


def _facts(terrain: TerrainSettings, world: World, heights: Floats) -> Facts:
    low, high = ((value - world.zero) * world.scale for value in world.extremes)
    if terrain.tiles == 1:
        lowest, highest = float(heights.min()), float(heights.max())
        span = lowest, highest
    else:
        # Every tile reports its world's range, padded for what no tile has seen.
        spare = world.unseen * world.scale + (high - low) * 1e-6
        spare += min(world.extent) / terrain.world_cells if terrain.blocks else 0
        lowest, highest, span = low - spare, high + spare, (low, high)
    usual_sea_level = 0 if world.in_metres else sum(span) / 2
    return world.facts | {
        "lowest": lowest,
        "highest": highest,
        "size": max(world.extent),
        "height": high - low,
        "erosion": terrain.erosion_used,
        "grid": heights.shape[::-1],
        "span": span,
        "usual_sea_level": usual_sea_level,
        "sea_level": usual_sea_level if terrain.sea_level is None else terrain.sea_level,
    }
