"""Erosion from coarse to fine, in units of the land's height and of its longer side.

On each level rivers cut down by the stream-power law, thermal erosion eases steep slopes, and
sediment settles along the valleys. The result is doubled in resolution, warped a little, and given
the detail that the uneroded land has at that level. So a finer terrain is a coarser one with more
detail.

Every operation is one that IEEE 754 rounds exactly, since a last digit can turn a river.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, smoothstep
from ..hashing import noise
from ..parallel import in_threads
from ..steps import Steps, chunks, finish, stage
from .glaciers import glaciated
from .grids import blurred, doubled, gradient_size, sampled
from .heightfield import Heightfield
from .processes import deposit, stream_power, thermal_erosion
from .source import HeightSource, Window

COARSEST = 5  # level k has 2^k cells along the longer side
MIN_LEVEL, LAST_ROUTED = 7, 10  # past the last, water is followed for a few cells only
MARGIN = 8  # cells round each level, which hide that its border never wears down
SPARE = 20  # more of them on the coarsest level
# By level: the steps, how fast rivers cut in each, and the fraction of a lake that silts up.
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
REBOUND = 0.8  # of what wears away, the fraction that comes back as a broad uplift
WARP = 1.2  # cells


@dataclass(frozen=True, eq=False)
class ErosionParams:
    """The masks are grids that cover the land. The usual rain is 1, and the usual hardness 0."""

    seed: int
    strength: float
    deposition: float
    glaciers: float = 0
    cells: tuple[int, int] = (2**COARSEST, 2**COARSEST)  # of the coarsest level
    aspect: float = 1
    base_level: float | None = None
    wrap: bool = False
    imported: bool = False  # real land, whose features must stay in place
    floor: float = -np.inf  # imported land, continued past its edges, falls no lower
    rain: Floats | None = None
    hardness: Floats | None = None


def erode(
    source: HeightSource, levels: range, params: ErosionParams, land: Heightfield | None = None
) -> Steps[Heightfield]:
    """Take `land`, from the level before, through these levels; from COARSEST, there is none.

    The result has its margin, and the fields `uneroded`, `sediment`, `wear` and `catchment` (a
    fraction of the land), which stay at the last routed level.
    """
    finest = levels.stop - 1
    for level in levels:
        if land is not None and level > LAST_ROUTED:
            work = _add_gullies(land, level, params)
        else:
            work = _next_level(land, source, level, params)
        land = yield from stage(work, 3.0 ** (level - finest - 1), 3.0 ** (level - finest))
        if params.wrap:
            _join_edges(land.heights)
    assert land is not None
    if params.wrap and levels:
        for name in ("sediment", "wear", "catchment"):
            _join_edges(land.fields[name])
    return land


def _read(source: HeightSource, level: int, margin: int, params: ErosionParams) -> Steps[Floats]:
    rows, columns = (count << level - COARSEST for count in params.cells)
    window = Window.whole((rows, columns))
    if not params.imported:
        return (yield from source.read(window.grown(margin))).heights
    land = yield from source.read(window)
    continued = np.pad(land.heights, margin, mode="reflect", reflect_type="odd")
    return np.maximum(continued, np.minimum(np.float32(params.floor), land.heights.min()))


def _next_level(
    coarse: Heightfield | None, source: HeightSource, level: int, params: ErosionParams
) -> Steps[Heightfield]:
    # Rivers near a border have a short way to fall, which would leave the land domed.
    spare = SPARE if coarse is None and not params.imported else 0
    margin = MARGIN + spare
    raw = yield from stage(_read(source, level, margin, params), 0, 0)
    heights, sediment = (
        _first(raw, params) if coarse is None else _refined(coarse, raw, level, params)
    )
    catchment = streams = np.zeros_like(raw)
    sea, rebound = None, np.float32(REBOUND)
    if params.base_level is not None:
        sea = raw <= np.float32(params.base_level)
        rebound = (raw * np.float32(6)).clip(0, 1) * rebound  # or the shore would creep outwards

    steps, rate, silting = SCHEDULE[level]
    if level < 7 and params.imported:
        rate *= 0.2  # its main valleys are there already
    elif level < 7 and sea is None:
        rate *= 1.7  # its rivers have far to go
    rates = _softness(sediment) * np.float32(rate * params.strength * 2)
    if params.hardness is not None:
        rates *= 1 - _over(params.hardness, raw.shape, margin)
    rain = np.ones_like(raw) if params.rain is None else _over(params.rain, raw.shape, margin)
    for step in range(steps):
        before, key = heights, params.seed * 1024 + level * 32 + step
        # Rivers run down to the sea's surface, not to its floor.
        surface = before if sea is None else np.maximum(before, np.float32(params.base_level))
        cut, rained_on, drainage = yield from stage(
            stream_power(surface, rates, rain, params.aspect, key, sea, silting),
            step / steps,
            (step + 1) / steps,
        )
        heights = before + (cut - surface)
        catchment = rained_on * np.float32(4.0**-level)
        if step == steps - 1:
            streams = drainage.unbroken(catchment)
        yield (step + 1) / steps
        thermal_erosion(heights, TALUS / 2**level)
        worn = before - heights
        for reach in (1, 2, 4, 8) if level < 9 else (2, 4):
            worn = blurred(worn, reach)
        heights += worn * rebound
        yield (step + 1) / steps
    if level == MIN_LEVEL and params.glaciers:
        heights = yield from glaciated(
            heights, sea, params.glaciers, 2.0**-level, params.aspect, params.seed
        )
    wear = raw - heights + sediment
    if level in SETTLING and params.deposition:
        rounds, load = SETTLING[level]
        top = deposit(heights, catchment, 2.0**-level, load * params.deposition, rounds)
        sediment += top - heights
        heights = top
    fields = {"uneroded": raw, "sediment": sediment, "wear": wear, "catchment": streams}
    return Heightfield(heights, fields=fields).inset(spare)


def _first(raw: Floats, params: ErosionParams) -> tuple[Floats, Floats]:
    heights = raw.copy()
    if not params.imported:
        # Low outlets beyond the edge let the main rivers cut right through.
        heights = np.minimum(raw, raw * np.float32(0.3))
        heights[1:-1, 1:-1] = raw[1:-1, 1:-1]
    return heights, np.zeros_like(raw)


def _refined(
    coarse: Heightfield, raw: Floats, level: int, params: ErosionParams
) -> tuple[Floats, Floats]:
    detail = raw - _cropped(doubled(coarse.fields["uneroded"]))
    sediment = np.maximum(_cropped(doubled(coarse.fields["sediment"])), 0)
    if params.imported:
        heights = _cropped(doubled(coarse.heights)) + detail * _bareness(sediment)
    else:
        rows, columns = (np.arange(count) for count in raw.shape)
        sway = [_smooth_noise(params.seed, 2 * level + axis, raw.shape) for axis in (0, 1)]
        heights = sampled(
            doubled(coarse.heights),
            (rows + MARGIN - 2).astype(np.float32)[:, None] + sway[0] * np.float32(WARP),
            (columns + MARGIN - 2).astype(np.float32) + sway[1] * np.float32(WARP),
        )
        fall = gradient_size(heights)
        detail *= np.minimum(fall * np.float32(0.3 * 2**level), np.float32(0.6))
        detail += fall * noise(params.seed, level, rows[:, None], columns) * np.float32(0.12)
        heights += detail * _bareness(sediment)
    return heights, sediment


def _add_gullies(land: Heightfield, level: int, params: ErosionParams) -> Steps[Heightfield]:
    """A level too large to route as a whole: bands of it drain only as far as the nearest pit."""
    coarse, overlap = land.heights, 8
    fine = np.empty([2 * count - 2 * MARGIN - 1 for count in coarse.shape], np.float32)
    columns = np.arange(fine.shape[1])

    def cut(band: slice) -> None:
        first = max(band.start - overlap, 0)
        rows = np.arange(first, min(band.stop + overlap, len(fine)))
        source = coarse[first // 2 : (rows[-1] + 1) // 2 + MARGIN]
        heights = doubled(source)[MARGIN - 2 :][: len(rows), MARGIN - 2 : 2 - MARGIN].copy()
        shrink = 2.0 ** (LAST_ROUTED - level)
        y, x = (
            ((places - MARGIN) * shrink + MARGIN).astype(np.float32) for places in (rows, columns)
        )
        bare = _bareness(sampled(land.fields["sediment"], y[:, None], x))
        grain = noise(params.seed, level, rows[:, None], columns) * np.float32(0.2)
        heights += gradient_size(heights) * grain * bare
        rates, key = bare * np.float32(0.5 * params.strength), params.seed + level + band.start
        heights, *_ = finish(
            stream_power(heights, rates, np.ones_like(heights), 1, key, None, None)
        )
        thermal_erosion(heights, 1.3 * TALUS / 2**level)
        fine[band] = heights[band.start - first : band.stop - first]

    yield from in_threads(cut, chunks(len(fine), 2 * (200_000 // len(columns))))
    return land.changed(fine)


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
    t = smoothstep(np.linspace(0, 1, 2 * MARGIN + 1, dtype=np.float32))[:, None]
    for along in (grid, grid.T):
        start, end = along[: len(t)], along[-len(t) :]
        start[:] = end[:] = end + (start - end) * t
