"""The whole of a terrain's land, on a lattice of its own, before any tile is cut from it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...arrays import Floats
from ...geometry.mesh import Facts
from ...heightfield.drainage import drain
from ...heightfield.erosion import (
    COARSEST,
    LAST_ROUTED,
    MARGIN,
    MIN_LEVEL,
    Eroded,
    ErosionParams,
    erode,
)
from ...heightfield.grids import bordered, resampled
from ...io import images
from ...steps import Steps, chunks, finish
from .relief import Relief
from .settings import DEFAULT_SIZE, DEFAULT_STEEPNESS, TerrainSettings
from .sources import Elevation, read_elevation

# Rivers cut to just below the shore, which drowns their mouths into bays.
RIVER_MOUTHS = -0.03
# Editing these never erodes again.
SCALE_AND_CUT = {"size", "height", "resolution", "tiles", "tile", "terraces", "plateau"}
MESHING = {"solid", "base_thickness", "blocks"}

Window = Callable[[range, range], Steps[Floats]]


@dataclass(frozen=True, eq=False)
class World:
    """Values become metres as (value - zero) · scale. `marks` cover the world at any resolution."""

    cells: tuple[int, int]  # rows, columns
    window: Window  # gives any part of the lattice, and may be asked for a little more
    extremes: tuple[float, float]
    overview: Callable[[], Floats]  # a few thousand values, from all over
    unseen: float = 0  # how far values may lie past the extremes
    marks: dict[str, Floats] = field(default_factory=dict)
    zero: float = 0
    scale: float = 1
    extent: tuple[float, float] = (1, 1)  # east, north
    in_metres: bool = False  # whether height 0 is the real sea's
    facts: Facts = field(default_factory=dict)


_last: dict[Any, Any] = {}


def _remembered(terrain: TerrainSettings, level: int, work: Steps[Any]) -> Steps[Any]:
    """The last world is kept, for its other tiles and for edits of its scale."""
    shape = tuple(
        getattr(terrain, name)
        for name, setting in terrain.declared.items()
        if not setting.look and name not in SCALE_AND_CUT | MESHING
    )
    files = filter(os.path.isfile, (terrain.source, terrain.rain_mask, terrain.hardness_mask))
    stamps = tuple((each.st_ctime_ns, each.st_size, each.st_ino) for each in map(os.stat, files))
    if (shape, level, stamps) not in _last:
        _last.clear()
        result = yield from work
        _last.clear()
        _last[shape, level, stamps] = result
    return _last[shape, level, stamps]


def generated(terrain: TerrainSettings, cells: int) -> Steps[World]:
    """A world with at least this many cells a side."""
    relief = Relief(terrain.seed, terrain.roughness, terrain.ridges, terrain.falloff, terrain.wrap)
    level = (cells - 1).bit_length()
    if terrain.erosion_used:
        level = max(level, MIN_LEVEL)
        world = yield from _remembered(terrain, level, _eroded_relief(terrain, relief, level))
    else:
        world = World(
            (2**level, 2**level),
            lambda rows, columns: relief.at(level, rows, columns),
            relief.extremes,
            lambda: finish(relief.at(6, range(65), range(65))),
            relief.unseen_detail(),
        )
    size = terrain.size or DEFAULT_SIZE
    height = size * DEFAULT_STEEPNESS if terrain.height is None else terrain.height
    low, high = world.extremes
    zero = low if terrain.falloff == "none" else 0
    return replace(world, zero=zero, scale=height / (high - low), extent=(size, size))


def _eroded_relief(terrain: TerrainSettings, relief: Relief, level: int) -> Steps[World]:
    shore = np.float32(terrain.base_level if terrain.falloff == "none" else 0)
    has_sea = terrain.falloff != "none" or shore > 0

    def land_at(level: int, rows: range, columns: range) -> Steps[Floats]:
        return ((yield from relief.at(level, rows, columns)) - shore) / (1 - shore)

    mouths = RIVER_MOUTHS * (1 if shore else 2.2)
    weather = _weather(terrain, base_level=mouths if has_sea else None, wrap=terrain.wrap)
    land = yield from erode(land_at, (2**COARSEST, 2**COARSEST), level, weather)
    heights, stretch = land.heights, np.float32(1)
    if shore:
        # Land and sea floor each regain their range, so the shore stays at its share of the height.
        inner = _inner(heights)
        stretch = (1 - shore) / max(inner.max(), np.float32(0.01))
        sinking = shore / max(-inner.min(), np.float32(0.01))
        for band in chunks(len(heights), 100_000 // heights.shape[1]):
            heights[band] = heights[band] * np.where(heights[band] > 0, stretch, sinking) + shore
        yield 1.0
    if (share := _exposure(weather, heights.shape)) is not None:
        whole = range(-MARGIN, 2**level + MARGIN + 1)
        raw = yield from relief.at(level, whole, whole)
        heights = raw + (heights - raw) * share
    return _stored(heights, MARGIN, _marks(land, weather, float(stretch)))


def imported(terrain: TerrainSettings) -> Steps[World]:
    side = terrain.world_cells + 1 if terrain.resolution or terrain.blocks else None
    source, world = yield from _remembered(terrain, side or 0, _read(terrain, side))
    cells = np.array(world.cells[::-1])
    extent = cells * (source.spacing or DEFAULT_SIZE / cells.max())
    stretch = terrain.size / extent.max() if terrain.size else 1
    east, north = (extent * stretch).tolist()
    low, high = world.extremes
    height = terrain.height
    if height is None and not source.in_metres:
        height = max(east, north) * DEFAULT_STEEPNESS
    if height is not None and high > low:
        scale = height / (high - low)
    else:
        scale = float(stretch) if source.spacing else 1
    zero = 0 if source.in_metres else low
    facts = {"source_height_unit": source.height_unit}
    extent = east, north
    return replace(
        world, zero=zero, scale=scale, extent=extent, in_metres=source.in_metres, facts=facts
    )


def _read(terrain: TerrainSettings, side: int | None) -> Steps[tuple[Elevation, World]]:
    source = read_elevation(terrain, side)
    yield 0.0
    heights, marks = source.heights, {}
    if terrain.erosion_used and heights.max() > heights.min():
        heights, marks = yield from _eroded_source(terrain, source)
    elif min(heights.shape) > 2:
        marks["flow"] = yield from flow_over(heights, source.spacing or (1, 1))
    return source, _stored(bordered(heights), 1, marks)


def _eroded_source(
    terrain: TerrainSettings, source: Elevation
) -> Steps[tuple[Floats, dict[str, Floats]]]:
    """A copy on erosion's lattice is eroded, and the change carried back, so no detail is lost."""
    heights = source.heights
    own = np.array(heights.shape) - 1
    sides = own * (source.spacing or (1, 1))[::-1]
    cells = np.maximum(np.rint(sides / sides.max() * 2**COARSEST), 1).astype(int)
    finest = min(max(int(own.max() - 1).bit_length(), MIN_LEVEL), LAST_ROUTED)
    low, relief = heights.min(), heights.max() - heights.min()

    def land_at(level: int, _rows: range, _columns: range) -> Steps[Floats]:
        grid = resampled(heights, *((cells << level - COARSEST) + 1))
        yield 0.0
        return np.pad((grid - low) / relief, MARGIN, mode="reflect", reflect_type="odd")

    aspect = float(sides[0] / cells[0] / (sides[1] / cells[1]))
    shore = float(-low / relief) if source.in_metres and low <= 0 < heights.max() else None
    weather = _weather(terrain, aspect=aspect, base_level=shore, surveyed=True)
    land = yield from erode(land_at, (int(cells[0]), int(cells[1])), finest, weather)
    change = land.heights - land.uneroded
    if (share := _exposure(weather, change.shape)) is not None:
        change *= share
    change = resampled(_inner(change), *heights.shape) * relief
    return heights + change, _marks(land, weather, float(relief))


def _weather(terrain: TerrainSettings, **more: Any) -> ErosionParams:
    rain, hardness = _mask(terrain.rain_mask), _mask(terrain.hardness_mask)
    strength = terrain.erosion_used
    return ErosionParams(
        terrain.seed, strength, terrain.deposition, rain=rain, hardness=hardness, **more
    )


def _mask(path: str) -> Floats | None:
    if not path:
        return None
    grey = np.nan_to_num(images.read(path).grey).clip(0, 1)
    return resampled(grey, *np.maximum(grey.shape, 2))  # a single row is still a grid


def _exposure(weather: ErosionParams, shape: tuple[int, ...]) -> Floats | None:
    """How much of erosion's change each cell keeps; None for all of it everywhere.

    Thus dry or hard land stays just as it was, and the faintest erosion changes little.
    """
    masks = [weather.rain, None if weather.hardness is None else 1 - weather.hardness]
    if weather.strength >= 0.25 and all(mask is None for mask in masks):
        return None
    share = np.full(shape, min(4 * weather.strength, 1), np.float32)
    for mask in (mask for mask in masks if mask is not None):
        grid = resampled(mask, shape[0] - 2 * MARGIN, shape[1] - 2 * MARGIN)
        if weather.wrap:
            grid = np.pad(grid[:-1, :-1], (MARGIN, MARGIN + 1), mode="wrap")
        share *= grid if weather.wrap else np.pad(grid, MARGIN, mode="edge")
    return share


def _marks(land: Eroded, weather: ErosionParams, relief: float) -> dict[str, Floats]:
    share = _exposure(weather, land.wear.shape)
    scale = np.float32(relief) * (1 if share is None else share)
    return {
        "flow": _flow(_inner(land.catchment)),
        "wear": _inner(np.maximum(land.wear, 0) * scale),
        "deposit": _inner(land.sediment * scale),
    }


def flow_over(heights: Floats, spacing: tuple[float, float]) -> Steps[Floats]:
    """The `flow` mark of land that erosion has not routed."""
    shrink = min(2**LAST_ROUTED * 1.25 / max(heights.shape), 1)
    grid = resampled(heights, *(max(round(count * shrink), 3) for count in heights.shape))
    drainage = yield from drain(grid, spacing[1] / spacing[0], 0)
    cells = drainage.forest.accumulate(np.ones(grid.size, np.float32)).astype(np.float32)
    return _flow(cells.reshape(grid.shape) / np.float32(max(grid.shape) ** 2))


def _flow(catchment: Floats) -> Floats:
    """0 on a ridge, and 1 on a river that drains a twentieth of the land."""
    return np.sqrt(np.sqrt(np.minimum(catchment * np.float32(20), 1)))


def _inner(grid: Floats) -> Floats:
    return grid[MARGIN:-MARGIN, MARGIN:-MARGIN]


def _stored(grid: Floats, margin: int, marks: dict[str, Floats]) -> World:
    def window(rows: range, columns: range) -> Steps[Floats]:
        yield 0.0
        wanted = [range(each.start + margin, each.stop + margin) for each in (rows, columns)]
        return grid.take(wanted[0], axis=0, mode="clip").take(wanted[1], axis=1, mode="clip")

    inner = grid[margin:-margin, margin:-margin]
    cells = len(inner) - 1, inner.shape[1] - 1
    extremes = float(inner.min()), float(inner.max())
    return World(cells, window, extremes, lambda: resampled(inner, 65, 65), marks=marks)
