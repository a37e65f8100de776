"""Erosion from coarse to fine, in units of the land's height and of its longer side.

On each level rivers cut down by the stream-power law, steep slopes slump, and sediment settles
along the valleys. The result is doubled in resolution, warped a little, and given the detail that
the uneroded land has at that level. So a finer terrain is a coarser one with more detail.

Every operation is one that IEEE 754 rounds exactly, since a last digit can turn a river.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..hashing import noise
from ..steps import Steps, chunks, stage
from .grids import blurred, doubled, gradient_size, sampled
from .processes import deposit, stream_power, thermal_erosion

COARSEST = 5  # level k has 2^k cells along the longer side
MIN_LEVEL, LAST_ROUTED = 7, 10  # past the last, water is followed for a few cells only
MARGIN = 8  # cells round each level, which hide that its border never wears down
SPARE = 20  # more of them on the coarsest level
# By level: the steps, how fast rivers cut in each, and the share of a lake that silts up.
SCHEDULE = {
    5: (20, 0.1, 0.03),
    6: (8, 0.15, 0.05),
    7: (4, 0.16, 0.3),
    8: (3, 0.18, 0.5),
    9: (2, 0.22, 0.8),
    10: (2, 0.24, 0.8),
}
SETTLING = {7: (24, 16.0), 8: (16, 10.0), 9: (5, 0.0)}  # by level: the rounds, and the load
TALUS = 3.0  # heights for each side
REBOUND = 0.8  # of what wears away, the share that comes back as a broad uplift
WARP = 1.2  # cells

LandAt = Callable[[int, range, range], Steps[Floats]]


@dataclass(frozen=True, eq=False)
class ErosionParams:
    """The masks are grids of 0 to 1 that cover the land."""

    seed: int
    strength: float
    deposition: float
    aspect: float = 1
    base_level: float | None = None
    wrap: bool = False
    surveyed: bool = False  # real land, whose features must stay in place
    rain: Floats | None = None
    hardness: Floats | None = None


@dataclass(eq=False)
class Eroded:
    """Grids with their margins. Only `heights` goes past the last routed level."""

    heights: Floats
    uneroded: Floats
    sediment: Floats
    wear: Floats
    catchment: Floats  # as a share of the land


def erode(
    land_at: LandAt, cells: tuple[int, int], finest: int, weather: ErosionParams
) -> Steps[Eroded]:
    """`cells` are the (rows, columns) of the coarsest level."""
    land: Eroded | None = None
    for level in range(COARSEST, finest + 1):
        if land is not None and level > LAST_ROUTED:
            work = _add_gullies(land, level, weather)
        else:
            work = _next_level(land, land_at, cells, level, weather)
        land = yield from stage(work, 3.0 ** (level - finest - 1), 3.0 ** (level - finest))
        if weather.wrap:
            _join_edges(land.heights)
    assert land is not None
    if weather.wrap:
        for grid in (land.sediment, land.wear, land.catchment):
            _join_edges(grid)
    return land


def _next_level(
    coarse: Eroded | None,
    land_at: LandAt,
    cells: tuple[int, int],
    level: int,
    weather: ErosionParams,
) -> Steps[Eroded]:
    # Rivers near a border have a short way to fall, which would leave the land domed.
    spare = SPARE if coarse is None and not weather.surveyed else 0
    margin = MARGIN + spare
    window = (range(-margin, (n << level - COARSEST) + margin + 1) for n in cells)
    raw = yield from land_at(level, *window)
    land = _first(raw, weather) if coarse is None else _refined(coarse, raw, level, weather)
    sea, rebound = None, np.float32(REBOUND)
    if weather.base_level is not None:
        sea = raw <= np.float32(weather.base_level)
        rebound = (raw * np.float32(6)).clip(0, 1) * rebound  # or the shore would creep outwards

    steps, rate, silting = SCHEDULE[level]
    if level < 7 and weather.surveyed:
        rate *= 0.2  # its main valleys are there already
    elif level < 7 and sea is None:
        rate *= 1.7  # its rivers have far to go
    rates = _softness(land.sediment) * np.float32(rate * weather.strength * 2)
    if weather.hardness is not None:
        rates *= 1 - _over(weather.hardness, raw.shape, margin)
    rain = np.ones_like(raw) if weather.rain is None else _over(weather.rain, raw.shape, margin)
    for step in range(steps):
        before, key = land.heights, weather.seed * 1024 + level * 32 + step
        # Rivers run down to the sea's surface, not to its floor.
        surface = before if sea is None else np.maximum(before, np.float32(weather.base_level))
        cut, rained_on = yield from stage(
            stream_power(surface, rates, rain, weather.aspect, key, sea, silting),
            step / steps,
            (step + 1) / steps,
        )
        land.heights = before + (cut - surface)
        land.catchment = rained_on * np.float32(4.0**-level)
        yield (step + 1) / steps
        thermal_erosion(land.heights, TALUS / 2**level)
        worn = before - land.heights
        for reach in (1, 2, 4, 8) if level < 9 else (2, 4):
            worn = blurred(worn, reach)
        land.heights += worn * rebound
        yield (step + 1) / steps
    land.wear = raw - land.heights + land.sediment
    if level in SETTLING and weather.deposition:
        rounds, load = SETTLING[level]
        top = deposit(land.heights, land.catchment, 2.0**-level, load * weather.deposition, rounds)
        land.sediment += top - land.heights
        land.heights = top
    if spare:
        land = Eroded(*(grid[spare:-spare, spare:-spare] for grid in vars(land).values()))
    return land


def _first(raw: Floats, weather: ErosionParams) -> Eroded:
    heights = raw.copy()
    if not weather.surveyed:
        # Low outlets beyond the edge let the main rivers cut right through.
        heights = np.minimum(raw, raw * np.float32(0.3))
        heights[1:-1, 1:-1] = raw[1:-1, 1:-1]
    return Eroded(heights, raw, *(np.zeros_like(raw) for _ in range(3)))


def _refined(coarse: Eroded, raw: Floats, level: int, weather: ErosionParams) -> Eroded:
    detail = raw - _cropped(doubled(coarse.uneroded))
    sediment = np.maximum(_cropped(doubled(coarse.sediment)), 0)
    if weather.surveyed:
        heights = _cropped(doubled(coarse.heights)) + detail * _bareness(sediment)
    else:
        rows, columns = (np.arange(count) for count in raw.shape)
        sway = [_smooth_noise(weather.seed, 2 * level + axis, raw.shape) for axis in (0, 1)]
        heights = sampled(
            doubled(coarse.heights),
            (rows + MARGIN - 2).astype(np.float32)[:, None] + sway[0] * np.float32(WARP),
            (columns + MARGIN - 2).astype(np.float32) + sway[1] * np.float32(WARP),
        )
        fall = gradient_size(heights)
        detail *= np.minimum(fall * np.float32(0.3 * 2**level), np.float32(0.6))
        detail += fall * noise(weather.seed, level, rows[:, None], columns) * np.float32(0.12)
        heights += detail * _bareness(sediment)
    return replace(coarse, heights=heights, uneroded=raw, sediment=sediment)


def _add_gullies(land: Eroded, level: int, weather: ErosionParams) -> Steps[Eroded]:
    """A level too large to route as a whole: bands of it drain only as far as the nearest pit."""
    coarse, overlap = land.heights, 8
    fine = np.empty([2 * count - 2 * MARGIN - 1 for count in coarse.shape], np.float32)
    columns = np.arange(fine.shape[1])
    for band in chunks(len(fine), 2 * (200_000 // len(columns))):
        first = max(band.start - overlap, 0)
        rows = np.arange(first, min(band.stop + overlap, len(fine)))
        source = coarse[first // 2 : (rows[-1] + 1) // 2 + MARGIN]
        heights = doubled(source)[MARGIN - 2 :][: len(rows), MARGIN - 2 : 2 - MARGIN].copy()
        shrink = 2.0 ** (LAST_ROUTED - level)
        y, x = (
            ((places - MARGIN) * shrink + MARGIN).astype(np.float32) for places in (rows, columns)
        )
        bare = _bareness(sampled(land.sediment, y[:, None], x))
        grain = noise(weather.seed, level, rows[:, None], columns) * np.float32(0.2)
        heights += gradient_size(heights) * grain * bare
        yield band.start / len(fine)
        rates, key = bare * np.float32(0.5 * weather.strength), weather.seed + level + band.start
        heights, _ = yield from stage(
            stream_power(heights, rates, np.ones_like(heights), 1, key, None, None),
            band.start / len(fine),
            band.stop / len(fine),
        )
        thermal_erosion(heights, 1.3 * TALUS / 2**level)
        fine[band] = heights[band.start - first : band.stop - first]
    return replace(land, heights=fine)


def _cropped(doubled_grid: Floats) -> Floats:
    return doubled_grid[MARGIN - 2 : 2 - MARGIN, MARGIN - 2 : 2 - MARGIN]


def _softness(sediment: Floats) -> Floats:
    """Rivers on a flood plain drop about as much as they take."""
    return 1 - np.minimum(sediment * np.float32(100), np.float32(0.6))


def _bareness(sediment: Floats) -> Floats:
    return 1 - np.minimum(sediment * np.float32(150), np.float32(0.95))


def _smooth_noise(seed: int, key: int, shape: tuple[int, ...]) -> Floats:
    rows, columns = (np.arange(count // 4 + 8) for count in shape)
    return doubled(doubled(noise(seed, key, 1, rows[:, None], columns)))[: shape[0], : shape[1]]


def _over(mask: Floats, shape: tuple[int, ...], margin: int) -> Floats:
    rows, columns = (
        np.pad(np.linspace(0, own - 1, count - 2 * margin, dtype=np.float32), margin, mode="edge")
        for count, own in zip(shape, mask.shape, strict=True)
    )
    return sampled(mask, rows[:, None], columns)


def _join_edges(grid: Floats) -> None:
    """Fade each margin into the far side of the land, which it repeats."""
    share = np.linspace(0, 1, 2 * MARGIN + 1, dtype=np.float32)[:, None]
    share = share * share * (3 - 2 * share)
    for along in (grid, grid.T):
        start, end = along[: len(share)], along[-len(share) :]
        start[:] = end[:] = end + (start - end) * share
