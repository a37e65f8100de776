"""A network of rivers, as a forest of points: smoothed, winding, and never climbing.

Width, depth and speed follow the catchment and the slope (Leopold and Maddock's hydraulic geometry,
and Manning's formula). Bends are about eleven widths long.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, smoothstep
from ..steps import Steps
from .heightfield import Heightfield
from .regions import dilated
from .value_noise import value_noise

WAVELENGTH, SWING = 11, 2.1  # of a meander, in widths
FREEBOARD = 0.3  # of the depth: how far the water lies below its banks
MANNING = 0.06
WHITE_SLOPES = 0.04, 0.3  # rise over run: where water starts to break, and where it is all white
STEEPEST, MIN_STEEPEST = 8e-6, 0.1  # rise over run: times the square of the size in widths; least
SEGMENTS = 256  # along the land's longer side


@dataclass(frozen=True, eq=False)
class Rivers:
    """One value for each point. A mouth is its own `down`."""

    points: Floats  # (n, 3), on the water's surface
    down: Ints
    is_still: Bools  # in a lake or the sea
    widths: Floats
    depths: Floats
    speeds: Floats
    foam: Floats


@dataclass(frozen=True, eq=False)
class _Links:
    """Points run from the sources down. `up` is the largest donor; a source's is itself."""

    up: Ints
    down: Ints

    def smoothed(self, values: Floats, rounds: int, pinned: Bools | None = None) -> Floats:
        """Along each stream, by the binomial filter. Sources and mouths stay."""
        own = np.arange(len(self.up))
        fixed = (self.up == own) | (self.down == own) | (False if pinned is None else pinned)
        up, down = np.where(fixed, own, self.up), np.where(fixed, own, self.down)
        for _ in range(rounds):
            values = (values.take(up, 0) + values.take(down, 0) + 2 * values) / 4
        return values

    def summed_upstream(self, steps: Floats) -> Floats:
        """From the mouth up to each point, by pointer jumping."""
        totals, onward = steps * (self.down != np.arange(len(steps))), self.down
        while not np.array_equal(further := onward.take(onward), onward):
            totals, onward = totals + totals.take(onward), further
        return totals

    def descending(self, levels: Floats, is_still: Bools) -> Floats:
        """Lowered where they would climb, then raised where still water backs up."""
        found, down, still = levels.tolist(), self.down.tolist(), is_still.tolist()
        for point, below in enumerate(down):
            if found[point] < found[below] and not still[below]:
                found[below] = found[point]
        for point in reversed(range(len(down))):
            found[point] = max(found[point], found[down[point]])
        return np.array(found)

    def graded(self, levels: Floats, drops: Floats, cuts: Floats) -> Floats:
        """Lowered, by at most `cuts`, until no step down is more than its `drops`."""
        found, down = levels.tolist(), self.down.tolist()
        lowest, most = (levels - cuts).tolist(), drops.tolist()
        for point in reversed(range(len(down))):
            found[point] = max(min(found[point], found[down[point]] + most[point]), lowest[point])
        return np.array(found)


def traced(
    land: Heightfield,
    receiver: Ints,
    cells: Ints,
    widths: Floats,
    still_levels: Floats,
    is_paved: Bools,
    is_lake: Bools,
    seed: int,
) -> Steps[Rivers]:
    """The rivers through these cells, which are in order from the sources down.

    `still_levels` is the height of the lake or sea over each cell, or -inf. Rivers pass under the
    land's paved cells, and wind into neither those nor its lakes.
    """
    links, own = _linked(receiver, cells, widths), np.arange(len(cells))
    stride = max(max(land.heights.shape) // SEGMENTS, 1)
    is_still, is_source = np.isfinite(still_levels), links.up == own
    rows, columns = np.divmod(cells, land.heights.shape[1])
    places = links.smoothed(land.x[columns] + 1j * land.y[rows, 0], 3 * stride**2)
    # A spring starts as a trickle.
    springs = links.smoothed(np.where(is_source & ~is_still, 0.0, 1.0), 12 * stride**2)
    widths = links.smoothed(widths, 4 * stride**2) * (0.3 + 0.7 * springs)
    depths = np.minimum(0.24 * widths**0.6, 0.15 * widths) * (0.1 + 0.9 * springs)
    yield 0.5

    flowing = links.smoothed(1.0 - is_still, 6 * stride**2, is_still)
    is_under = links.smoothed(1.0 * dilated(is_paved).take(cells), stride**2) > 0
    ground = land.heights.take(cells) - (FREEBOARD * flowing + is_under) * depths
    # A large river wears its falls back into rapids.
    grades = STEEPEST / np.square(widths / max(np.ptp(land.x), np.ptp(land.y)))
    drops = np.maximum(grades, MIN_STEEPEST) * np.abs(places - places.take(links.down))
    levels = links.descending(np.where(is_still, still_levels, ground), is_still)
    levels = links.graded(levels, drops, widths * flowing)
    levels = links.descending(links.smoothed(levels, 2 * stride**2, is_still), is_still)
    fall = links.smoothed(_slopes(links, places, levels), 2 * stride**2)
    if (is_barred := is_paved | is_lake).any():
        land = land.changed(land.heights + dilated(is_barred) * np.float32(10 * widths.max()))
    sway = _meanders(land, links, places, levels, widths, depths, fall, seed)
    places = places + links.smoothed(sway * flowing, stride**2)
    yield 0.8

    speeds = np.clip(depths ** (2 / 3) * np.sqrt(fall) / MANNING, 0.3, 4) * (0.2 + 0.8 * flowing)
    foam = smoothstep((fall - WHITE_SLOPES[0]) / np.ptp(WHITE_SLOPES))
    foam = np.maximum(foam, links.smoothed(foam, 3 * stride**2).take(links.up) * 0.8) * springs
    points = np.column_stack([places.real, places.imag, levels])
    depths = depths * (0.3 + 0.7 * flowing)  # over the sill of a lake, and over a delta
    kept, down = _thinned(links, is_still, stride)
    values = (each[kept] for each in (widths, depths, speeds, foam))
    return Rivers(points[kept], down, is_still[kept], *values)


def _linked(receiver: Ints, cells: Ints, widths: Floats) -> _Links:
    by_cell = np.argsort(cells)
    down = by_cell.take(np.searchsorted(cells.take(by_cell), receiver.take(cells)))
    up, by_width = np.arange(len(cells)), np.argsort(widths, kind="stable")
    by_width = by_width[down.take(by_width) != by_width]
    up[down.take(by_width)] = by_width  # the last assignment to an index wins
    return _Links(up, down)


def _slopes(links: _Links, places: Floats, levels: Floats) -> Floats:
    run = np.abs(places.take(links.up) - places.take(links.down))
    return (levels.take(links.up) - levels.take(links.down)) / np.maximum(run, 1e-12)


def _meanders(
    land: Heightfield,
    links: _Links,
    places: Floats,
    levels: Floats,
    widths: Floats,
    depths: Floats,
    fall: Floats,
    seed: int,
) -> Floats:
    """How far each point swings aside, as a complex number: as far as its valley floor allows."""
    cell = max(land.spacing)
    scale = np.maximum(widths, 1.8 * cell)
    rounds = min(int(np.square(np.quantile(scale, 0.9) / cell)) + 4, 300)
    course = links.smoothed(places, rounds)
    heading = course.take(links.down) - course.take(links.up)
    heading /= np.maximum(np.abs(heading), 1e-12)
    bends = links.summed_upstream(np.abs(course.take(links.down) - course) / (WAVELENGTH * scale))
    line = np.linspace(0, bends.max() + 1, int(8 * bends.max()) + 16)
    drift, size = (
        np.interp(bends, line, value_noise(seed + key, line, np.zeros((1, 1)), 1.1, 2)[0])
        for key in (51, 52)
    )
    phase = 2 * np.pi * (bends + 0.3 * drift)
    # The second harmonic, along the river, rounds each bend into a loop.
    sway = heading * (1j * np.sin(phase) + 0.22 * np.sin(2 * phase))
    sway *= SWING * scale * (0.85 + 0.4 * size) * (1 - smoothstep(fall / 0.16))
    moved = places + sway
    rise = land.at(np.column_stack([moved.real, moved.imag])) - levels
    allowed = 0.6 * depths + 0.09 * np.abs(sway)
    room = np.minimum(allowed / np.maximum(np.abs(rise), 1e-12), 1)
    for _ in range(int(rounds**0.5) // 2):
        room = np.minimum(room, np.minimum(room.take(links.up), room.take(links.down)))
    own = np.arange(len(places))
    free = links.smoothed(np.where((links.up == own) | (links.down == own), 0.0, 1.0), rounds)
    # A tributary ends wherever its main stream has swung to.
    return sway * links.smoothed(room, rounds // 2) * free


def _thinned(links: _Links, is_still: Bools, stride: int) -> tuple[Bools, Ints]:
    """Which points to keep, and the next of those down from each."""
    own = np.arange(len(links.up))
    kept = np.equal(links.summed_upstream(np.ones(len(own))) % stride, 0) | (links.up == own)
    shore = is_still != is_still.take(links.down)
    kept[links.down[shore]] = kept[shore] = True
    down = links.down
    for _ in range(stride):
        down = np.where(kept.take(down), down, links.down.take(down))
    return kept, (np.cumsum(kept) - 1).take(down[kept])
