"""Fill the lakes, trace the rivers and cut their beds.

It adds the fields `lake_depth`, `river`, `water_depth` and `foam`, and those of `SURFACE_FIELDS`
for a window that asks for them by name.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Bools, Floats, Ints, smoothstep
from ....cache import Cache
from ....heightfield.distances import subdivided
from ....heightfield.drainage import catchments, route
from ....heightfield.grids import blurred
from ....heightfield.heightfield import Heightfield
from ....heightfield.lakes import Lakes, depressions
from ....heightfield.regions import dilated
from ....heightfield.river_beds import carved, channels, reaches, roughened
from ....heightfield.rivers import Rivers, traced
from ....heightfield.source import HeightSource, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps, stage
from ..settings import TerrainSettings
from ..water_settings import DEFAULT_RIVER_WIDTH
from . import basins
from .landforms import downhill
from .stage import WorldStage

SURFACE_FIELDS = ("water_level", "current_east", "current_north")
MOTION = (*SURFACE_FIELDS[1:], "foam")
DRY = -10.0  # the `water_depth` far from any water
CATCHMENTS = 0.06, 0.001  # of the land, at which a river begins, for `rivers` of 0 and of 1
LAKE_AREAS = 2e-3, 5e-5  # of the land, the least for `lakes` of 0 and of 1
MIN_LAKE_CELLS = 6
WATER_FLOW = 0.7  # the least `flow` under water, wherever a river has wound to
SHORE_CELLS = 4  # how far from a lake `water_depth` follows the land

_windows = Cache[Heightfield]("terrain water")


@dataclass(frozen=True, eq=False)
class Waters:
    """Those of the whole world."""

    levels: Floats  # a grid: that of the lake nearby, or -inf
    shore: Floats  # a grid: the cells to the nearest lake, up to SHORE_CELLS + 1
    rivers: Rivers | None
    banks: Floats
    sea_level: float
    wrap: bool
    seed: int
    width: float


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    land = yield from basins.whole_land(terrain, source)
    sea_level = basins.sea_level_of(terrain, source, land)
    is_sea = land.heights <= sea_level
    lakes = yield from stage(_lakes(terrain, land, is_sea), 0, 0.3)
    rivers = None
    if terrain.rivers:
        rivers = yield from stage(_rivers(terrain, land, lakes, is_sea, sea_level), 0.3, 1)
    levels, shore = lakes.levels.take(lakes.labels), np.equal(lakes.labels, 0).astype(np.float32)
    for _ in range(SHORE_CELLS if len(lakes.levels) > 1 else 0):
        is_dry = np.isinf(levels)
        levels = np.where(is_dry, dilated(levels), levels)
        shore += np.isinf(levels)
    banks = reaches(rivers, land) if rivers else np.empty(0)
    wrap, width = terrain.wrap and not terrain.source, _width(terrain, land)
    waters = Waters(levels, shore, rivers, banks, sea_level, wrap, terrain.seed, width)

    def read(window: Window) -> Steps[Heightfield]:
        land = yield from source.read(window.wanting(basins.BUILT_ON))
        key = waters, replace(window, fields=frozenset())
        wet = yield from _windows.computed(key, _flooded(land, window, waters))
        named = window.fields or ()
        fields = {
            name: grid
            for name, grid in wet.fields.items()
            if (name in named if name in SURFACE_FIELDS else window.wants(name))
        }
        if "flow" in land.fields:
            is_water = wet.fields["water_depth"] > 0
            fields["flow"] = np.maximum(land.fields["flow"], is_water * np.float32(WATER_FLOW))
        return land.changed(wet.heights, **fields)

    world = replace(source, read=read, held=(*source.held, levels, shore))
    if rivers is None:
        return world
    surface = rivers.points[:, 2]
    return world.spanning(float((surface - rivers.depths).min()), float(surface.max()))


def _between(ends: tuple[float, float], amount: float) -> float:
    return ends[0] * (ends[1] / ends[0]) ** amount


def _lakes(terrain: TerrainSettings, land: Heightfield, is_sea: Bools) -> Steps[Lakes]:
    if not (terrain.lakes or terrain.lake_edits):
        none = np.full(1, -np.inf, np.float32)
        return Lakes(np.zeros(is_sea.shape, np.int32), none, none, none)
    found = yield from depressions(land, is_sea)
    cell = float(np.prod(land.spacing))
    least = max(_between(LAKE_AREAS, terrain.lakes) * is_sea.size, MIN_LAKE_CELLS) * cell
    # A film of water over a plain is no lake, though real lakes may be very shallow.
    shallowest = 2e-4 if terrain.source else 3e-3  # the mean depth, over the root of the area
    kept = (
        (found.areas >= least)
        & np.greater(found.volumes, shallowest * found.areas**1.5)
        & (terrain.lakes > 0)
    )
    kept[found.labels[basins.built_on(land)]] = False
    for edit in terrain.lake_edits:
        kept[found.labels.take(land.cells_at(np.array([[edit.x, edit.y]])))] = edit.action == "add"
    return found.only(kept)


def _rivers(
    terrain: TerrainSettings, land: Heightfield, lakes: Lakes, is_sea: Bools, sea_level: float
) -> Steps[Rivers | None]:
    east, north = land.spacing
    is_paved = basins.built_on(land)
    lines = [land.cells_at(subdivided(downhill(g.points), east / 2)) for g in terrain.valleys]
    surface = _without_ties(land, terrain.seed) + is_paved * np.float32(0.2 * east)
    receiver = yield from route(_burnt(surface, lines, east), north / east, is_sea)
    rain, least = ~is_sea.ravel() / is_sea.size, _between(CATCHMENTS, terrain.rivers)
    least *= 1 - is_sea.mean()
    # Every lake has an outflow, and every valley guide a river from its head.
    springs = np.zeros(len(lakes.levels), np.intp)
    wet = np.flatnonzero(lakes.labels)
    springs[lakes.labels.take(wet)] = wet
    rain[springs[1:]] += least * 1.01
    for line in lines:
        rain[line[:1]] += least * 1.01
    yield 0.4
    drained, steps = yield from catchments(receiver, rain)
    cells = np.flatnonzero((drained >= least) & (drained > 0))
    if not (steps.take(cells) > 0).any():
        return None
    cells = cells.take(np.argsort(-steps.take(cells), kind="stable"))
    still = np.where(is_sea.take(cells), sea_level, lakes.levels.take(lakes.labels.take(cells)))
    widths = _width(terrain, land) * np.sqrt(4 * drained.take(cells).astype(float))
    return (
        yield from traced(
            land, receiver, cells, widths, still, is_paved, lakes.labels > 0, terrain.seed
        )
    )


def _width(terrain: TerrainSettings, land: Heightfield) -> float:
    kilometres = max(np.ptp(land.x), np.ptp(land.y)) / 1000
    return terrain.river_width or DEFAULT_RIVER_WIDTH * min(kilometres, math.sqrt(kilometres))


def _burnt(heights: Floats, lines: list[Ints], cell: float) -> Floats:
    """Stream burning: each line of cells descends, and lies below all that is beside it."""
    beside = -dilated(-heights) if lines else heights
    for line in lines:
        fall = 1e-3 * cell * np.arange(1, len(line) + 1)
        burnt = np.minimum.accumulate(beside.take(line)) - fall
        heights.flat[line] = np.minimum(heights.take(line), burnt)
    return heights


def _without_ties(land: Heightfield, seed: int) -> Floats:
    """Level ground is tilted by a hair, or rivers would cross it in straight lines."""
    heights = land.heights - land.heights.min()
    if (heights[:, 1:] == heights[:, :-1]).mean() < 1e-3:
        return heights
    hair = np.float32(2e-5 * (heights.max() or 1))
    towards_low = (blurred(blurred(heights, 2), 4) - heights).clip(-hair, hair)
    return heights + towards_low + hair * value_noise(seed, land.x, land.y, 9 * land.spacing[0], 2)


def _flooded(land: Heightfield, window: Window, waters: Waters) -> Steps[Heightfield]:
    shape, cell = land.heights.shape, max(land.spacing)
    own = len(waters.levels) - 1, waters.levels.shape[1] - 1
    rows, columns = (
        ((2 * np.array(places) * count + cells) // (2 * cells)).clip(0, count)
        for places, count, cells in zip(
            (window.rows, window.columns), own, window.cells, strict=True
        )
    )
    level = waters.levels.take(rows, 0).take(columns, 1).ravel()
    heights, is_lakeside = land.heights.flatten(), np.isfinite(level)
    lakeside = np.flatnonzero(is_lakeside)
    shore = window.sampled(waters.shore, own, (0, 0)).take(lakeside)
    # Below the sill the land falls away, and the lake must not follow it.
    in_lake = np.zeros(len(heights), bool)
    in_lake[lakeside] = (shore < 1) & (heights.take(lakeside) < level.take(lakeside))
    presence = np.zeros(len(heights), np.float32)  # 1 wherever the level counts in full
    presence[lakeside] = np.clip((SHORE_CELLS + 1 - shore) / (SHORE_CELLS - 1), 0, 1)
    is_wet, is_rim = in_lake.copy(), np.zeros_like(in_lake)
    is_rim[lakeside] = shore < 2
    fields = {name: np.zeros(len(heights), np.float32) for name in ("river", *MOTION)}

    if waters.rivers:
        near = yield from channels(land, waters.rivers, waters.banks)
        near, steep = roughened(land, near, waters.seed, waters.width)
        cells, ground = near.cells, heights.take(near.cells)
        is_still = in_lake.take(cells) | (ground <= waters.sea_level)
        change = carved(ground, near, cell, ~is_still, steep) - ground
        change *= _left_natural(land, window, waters, cells)
        heights[cells] = ground + change
        flows = (near.outside < 2.2 * cell) | ~is_lakeside.take(cells)
        flows &= ~in_lake.take(cells) & ((near.outside < 0) | ~is_rim.take(cells))
        level[cells[flows]] = near.level[flows]
        is_wet[cells] |= near.outside < 0
        presence[cells] = np.maximum(presence.take(cells), smoothstep(near.fade * 1.6))
        within = smoothstep(0.5 - near.outside / np.float32(2 * cell))
        fields["river"][cells] = within * ~in_lake.take(cells)
        moving = np.where(in_lake.take(cells), within, smoothstep(near.fade * 1.6))
        for name, values in zip(MOTION, (near.east, near.north, near.foam), strict=True):
            fields[name][cells] = values * moving

    np.maximum(heights, level, out=heights, where=is_rim & ~is_wet)
    near = np.flatnonzero(presence)
    over = level.take(near) - heights.take(near)
    over = np.where(is_wet.take(near), over, -np.abs(over))
    depth = np.full(len(heights), DRY, np.float32)
    depth[near] = np.maximum(over + DRY * np.square(1 - presence.take(near)), DRY)
    fields |= {
        "water_depth": depth,
        "lake_depth": np.maximum(depth, 0) * in_lake,
        "water_level": level,
    }
    grids = {name: each.reshape(shape) for name, each in fields.items()}
    return Heightfield(heights.reshape(shape), fields=grids)


def _left_natural(land: Heightfield, window: Window, waters: Waters, cells: Ints) -> Floats:
    """0 to 1. A river passes under a road or a pad, and leaves edges that repeat as they are."""
    natural = np.ones(len(cells), np.float32)
    for name in land.fields.keys() & basins.BUILT_ON:
        natural *= 1 - land.fields[name].take(cells)
    if waters.wrap:
        rows, columns = np.divmod(cells, land.heights.shape[1])
        for places, start, count in zip(
            (rows, columns), (window.rows.start, window.columns.start), window.cells, strict=True
        ):
            natural *= smoothstep((count / 2 - np.abs(places + start - count / 2) - 1) / 2)
    return natural


STAGE = WorldStage(
    run,
    settings=(*basins.SETTINGS, "rivers", "river_width", "valleys", "wrap"),
    when=lambda terrain: terrain.has_inland_water,
    cached=True,
)
