"""Erode the whole world, and add the fields `flow`, `wear` and `deposit`.

Generated land is replaced by the result. For imported land a copy is eroded and the change carried
back, so that no detail of the file is lost.
"""

from dataclasses import replace

import numpy as np

from ....arrays import Floats, checksum
from ....cache import Cache
from ....heightfield.erosion import COARSEST, LAST_ROUTED, MARGIN, MIN_LEVEL, ErosionParams, erode
from ....heightfield.grids import bordered, resampled
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....parallel import in_bands
from ....steps import Steps, stage
from ..settings import TerrainSettings
from . import flow, masks
from .stage import WorldStage
from .steering import confined, held

# Rivers cut to just below the shore, which drowns their mouths into bays.
RIVER_MOUTHS = -0.03

_plain_lands = Cache[Heightfield]("terrain without guides")


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    low, high = source.extremes
    if high <= low:
        return (yield from flow.run(terrain, source))
    params = _params(terrain, source)
    if params.imported:
        finest = min(max((max(source.cells) - 1).bit_length(), MIN_LEVEL), LAST_ROUTED)
        datum, relief = np.float32(low), np.float32(high) - np.float32(low)
    else:
        finest = max(terrain.lattice_level, MIN_LEVEL)
        datum = np.float32(0 if terrain.has_shore else terrain.base_level)
        relief = 1 - datum
    finest = MIN_LEVEL if terrain.draft else finest

    def eroded(
        world: HeightSource, first: int, last: int, land: Heightfield | None = None
    ) -> Steps[Heightfield]:
        unitless = world.mapped(lambda grid: (grid - datum) / relief)
        return erode(unitless, range(first, last + 1), params, land)

    def finished(world: HeightSource, land: Heightfield, like: Heightfield) -> Steps[HeightSource]:
        if params.imported:
            return _carried_back(world, land, params, float(relief))
        return _replaced(world, land, like, params, datum)

    if (steering := source.steering) is None:
        land = yield from eroded(source, COARSEST, finest)
        return (yield from finished(source, land, land))

    # The plain land sets the scale, so that no guide changes the height of land far from it.
    overview = yield from steering.plain.read(Window.whole((2**MIN_LEVEL, 2**MIN_LEVEL)))
    parts = overview.heights, float(datum), *vars(params).values()
    key = tuple(checksum(each) if isinstance(each, np.ndarray) else each for each in parts)
    work = stage(eroded(steering.plain, COARSEST, MIN_LEVEL), 0, 0.2)
    plain = yield from _plain_lands.computed(key, work)
    land = yield from stage(eroded(source, COARSEST, MIN_LEVEL), 0.2, 0.4)
    land = confined(land, plain, steering)
    land = yield from stage(eroded(source, MIN_LEVEL + 1, finest, land), 0.4, 1)
    extremes = (yield from finished(steering.plain, plain, plain)).extremes
    world = yield from finished(source, land, plain)
    return (yield from held(source, steering, world, extremes))


def _params(terrain: TerrainSettings, source: HeightSource) -> ErosionParams:
    rain, hardness = masks.rain(terrain, source.extent), masks.hardness(terrain, source.extent)
    params = ErosionParams(
        terrain.seed,
        terrain.erosion_used,
        terrain.deposition,
        terrain.glaciers,
        rain=rain,
        hardness=hardness,
    )
    if not terrain.source:
        has_sea = terrain.has_shore or terrain.base_level > 0
        mouths = RIVER_MOUTHS * (2.2 if terrain.has_shore else 1)
        return replace(params, base_level=mouths if has_sea else None, wrap=terrain.wrap)
    (low, high), sides = np.float32(source.extremes), source.extent[::-1]
    rows, columns = (max(round(side / max(sides) * 2**COARSEST), 1) for side in sides)
    return replace(
        params,
        cells=(rows, columns),
        aspect=sides[0] / rows / (sides[1] / columns),
        base_level=float(-low / (high - low)) if source.in_metres and low <= 0 < high else None,
        imported=True,
        # A hill near an edge is mirrored as a pit, from which gorges would cut back into the plain.
        floor=0 if terrain.has_added_detail or terrain.is_directed else -np.inf,
    )


def _replaced(
    source: HeightSource,
    land: Heightfield,
    like: Heightfield,
    params: ErosionParams,
    shore: np.float32,
) -> Steps[HeightSource]:
    """`like` is the land whose range is to fill the height."""
    heights, stretch = land.heights, np.float32(1)
    if shore:
        # Land and sea floor each regain their range, so the shore stays at its part of the height.
        inner, heights = _inner(like.heights), np.empty_like(heights)
        stretch = (np.float32(1) - shore) / max(inner.max(), np.float32(0.01))
        sinking = shore / max(-inner.min(), np.float32(0.01))

        def restore(band: slice) -> None:
            part = land.heights[band]
            heights[band] = part * np.where(part > 0, stretch, sinking) + shore

        yield from stage(in_bands(restore, heights.shape), 1, 1)
    if (exposure := _exposure(params, heights.shape)) is not None:
        cells = len(heights) - 2 * MARGIN - 1
        raw = (yield from source.read(Window.whole((cells, cells)).grown(MARGIN))).heights
        heights = raw + (heights - raw) * exposure
    return source.holding(heights, MARGIN, _fields(land, params, float(stretch)))


def _carried_back(
    source: HeightSource, land: Heightfield, params: ErosionParams, relief: float
) -> Steps[HeightSource]:
    heights = (yield from source.read(Window.whole(source.cells))).heights
    change = land.heights - land.fields["uneroded"]
    if (exposure := _exposure(params, change.shape)) is not None:
        change *= exposure
    heights = heights + resampled(_inner(change), *heights.shape) * np.float32(relief)
    return source.holding(bordered(heights), 1, _fields(land, params, relief))


def _exposure(params: ErosionParams, shape: tuple[int, ...]) -> Floats | None:
    """How much of erosion's change each cell keeps; None for all of it everywhere.

    Thus dry or hard land stays just as it was, and the faintest erosion changes little.
    """
    masks = [params.rain, None if params.hardness is None else 1 - params.hardness]
    if params.strength >= 0.25 and all(mask is None for mask in masks):
        return None
    exposure = np.full(shape, min(4 * params.strength, 1), np.float32)
    for mask in (mask for mask in masks if mask is not None):
        grid = resampled(np.minimum(mask, 1), shape[0] - 2 * MARGIN, shape[1] - 2 * MARGIN)
        if params.wrap:
            grid = np.pad(grid[:-1, :-1], (MARGIN, MARGIN + 1), mode="wrap")
        exposure *= grid if params.wrap else np.pad(grid, MARGIN, mode="edge")
    return exposure


def _fields(land: Heightfield, params: ErosionParams, relief: float) -> dict[str, Floats]:
    exposure = _exposure(params, land.fields["wear"].shape)
    scale = np.float32(relief) * (1 if exposure is None else exposure)
    return {
        "flow": flow.flow_of(_inner(land.fields["catchment"])),
        "wear": _inner(np.maximum(land.fields["wear"], 0) * scale),
        "deposit": _inner(land.fields["sediment"] * scale),
    }


def _inner(grid: Floats) -> Floats:
    return grid[MARGIN:-MARGIN, MARGIN:-MARGIN]


STAGE = WorldStage(
    run,
    settings=(
        *("seed", "erosion_used", "deposition", "base_level", "glaciers"),
        *("source", "has_shore", "wrap", "lattice_level", "draft"),
        *("has_added_detail", "is_directed"),
        *masks.RAIN,
        *masks.HARDNESS,
    ),
    when=lambda terrain: terrain.is_eroded,
    cached=True,
)
