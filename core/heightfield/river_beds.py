"""Cut rivers into any window of land. A sample depends on no other, so tiles match.

Every sample near a river takes the level, depth and current of the segments around it, by inverse
distance (Shepard's method), so that streams meet without a step.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, ragged_ranges, smoothstep
from ..steps import Steps, chunks
from .heightfield import Heightfield
from .rivers import FREEBOARD, Rivers
from .tileable import noise_at

MIN_HALF_WIDTH = 0.9  # cells: every cell that the centre line crosses is under water
BANK_SLOPES = 0.12, 0.7  # rise over run, of a beach and of a cut bank
GORGE_SLOPE, LEVEE_SLOPE = 0.7, 0.3  # what a bank gains further up; and its fall behind
SHEER = 1e4  # rise over run, steeper than any cliff
MAX_REACH = 0.05  # of the world's size
BAND = 300_000  # samples
PAIRS = 60_000  # of a segment and a sample, at a go


class Channels(NamedTuple):
    """Values for the samples that lie near a river."""

    cells: Ints
    outside: Floats  # the distance from the water's edge, negative in the water
    fade: Floats  # 1 at the water's edge, 0 where the river no longer shapes the land
    level: Floats
    half_width: Floats
    depth: Floats
    foam: Floats
    east: Floats  # the current
    north: Floats


def reaches(rivers: Rivers, land: Heightfield) -> Floats:
    """How far past the water's edge each point's banks run, in the land that it was traced on."""
    cut = np.abs(land.at(rivers.points) - rivers.points[:, 2]) * ~rivers.is_still
    size = max(np.multiply(land.spacing, land.heights.shape[::-1]))
    return np.minimum(0.7 * rivers.widths + 2.2 * cut, MAX_REACH * size)


def channels(land: Heightfield, rivers: Rivers, banks: Floats) -> Steps[Channels]:
    """A band of rows at a time, since each sample of a fine grid lies near many segments."""
    (rows, columns), bands = land.heights.shape, []
    for band in chunks(rows, BAND // columns):
        found = yield from _band(land.within((band, slice(0, columns))), rivers, banks)
        bands.append(found._replace(cells=found.cells + band.start * columns))
    return Channels._make(map(np.concatenate, zip(*bands, strict=True)))


def _band(land: Heightfield, rivers: Rivers, banks: Floats) -> Steps[Channels]:
    cell, (rows, columns) = max(land.spacing), land.heights.shape
    start = np.flatnonzero(~(rivers.is_still & rivers.is_still.take(rivers.down)))
    ends = np.stack([start, rivers.down.take(start)])
    halves = np.maximum(rivers.widths / 2, MIN_HALF_WIDTH * cell)
    bank = np.maximum(banks.take(ends).max(axis=0), 2.6 * cell)
    reach = (halves.take(ends).max(axis=0) + bank)[:, None]
    places = rivers.points[ends, :2]
    low = np.ceil((places.min(axis=0) - reach - land.south_west) / land.spacing)
    high = np.floor((places.max(axis=0) + reach - land.south_west) / land.spacing) + 1
    low, high = (each.clip(0, (columns, rows)).astype(np.intp) for each in (low, high))
    sides = high - low
    run = places[1] - places[0]
    squared = np.maximum(np.square(run).sum(axis=1), 1e-12 * cell**2)
    corner = low * land.spacing + land.south_west - places[0]
    shape = np.vstack([corner.T, run.T, 1 / squared, 1 / bank]).astype(np.float32)
    heading = run.T / np.sqrt(squared)
    values = np.stack([rivers.points[:, 2], halves, rivers.depths, rivers.foam])
    current = rivers.speeds.take(ends)[:, None] * heading
    first, last = (np.vstack([values[:, ends[i]], current[i]]).astype(np.float32) for i in (0, 1))
    change = last - first

    found, counts = [], sides.prod(axis=1)
    splits = np.searchsorted(np.cumsum(counts), np.arange(PAIRS, counts.sum(), PAIRS))
    for part in np.split(np.arange(len(counts)), np.unique(splits)):
        segment, place = ragged_ranges(counts.take(part))
        segment = part.take(segment)
        row, column = np.divmod(place, sides[:, 0].take(segment))
        x, y, east, north, inverse, narrow = (each.take(segment) for each in shape)
        x += column.astype(np.float32) * np.float32(land.spacing[0])
        y += row.astype(np.float32) * np.float32(land.spacing[1])
        t = ((x * east + y * north) * inverse).clip(0, 1)
        away = np.sqrt(np.square(x - t * east) + np.square(y - t * north))
        outside = away - first[1].take(segment) - change[1].take(segment) * t
        fade = 1 - outside * narrow
        near = np.flatnonzero(fade > 1e-3)
        cells = (low[:, 1] * columns + low[:, 0]).take(segment) + row * columns + column
        found.append([each.take(near) for each in (cells, segment, t, away, outside, fade)])
        yield 0.0
    cells, segment, t, away, outside, fade = (
        np.concatenate(each) for each in zip(*found, strict=True)
    )

    is_near = np.zeros(rows * columns, bool)
    is_near[cells] = True
    near = np.flatnonzero(is_near)
    number = np.empty(rows * columns, np.intp)
    number[near] = np.arange(len(near))
    sample, fade = number.take(cells), np.minimum(fade, 1)
    weight = np.square(np.square(fade.astype(float) / (np.square(away / cell) + 0.3)))
    total = np.bincount(sample, weight, len(near))

    def along(value: int) -> Floats:
        return first[value].take(segment) + change[value].take(segment) * t

    def least(values: Floats) -> Floats:
        found = np.full(len(near), np.inf, np.float32)
        np.minimum.at(found, sample, values)
        return found

    means = []
    for value in range(len(first)):
        sums = np.bincount(sample, weight * along(value), len(near))
        means.append((sums / total).astype(np.float32))
        yield 0.0
    # Where streams touch, the lowest keeps its level, or the other would dam it. One that only
    # passes by, at the foot of a cliff, has no say: its level would be a pit in the stream above.
    apart, outside = outside, least(outside)
    apart = np.maximum(apart - np.maximum(outside, 0).take(sample), 0) * np.float32(SHEER)
    aside = np.maximum(away - np.float32(MIN_HALF_WIDTH * cell), 0)
    lowest = least(along(0) + aside + apart) - least(aside)
    means[0] += (lowest - means[0]) * smoothstep(1 - outside / np.float32(cell))
    return Channels(near, outside, -least(-fade), *means)


def carved(ground: Floats, near: Channels, cell: float, may_rise: Floats, steep: Floats) -> Floats:
    """The heights of the samples near rivers: a parabolic bed, and banks that hold the water in.

    `steep` runs from 0 for a beach to 1 for a cut bank.
    """
    across = 1 + np.minimum(near.outside, 0) / near.half_width
    beyond = np.maximum(near.outside, 0)
    bed = near.level - near.depth * (1 - across * across) * (0.6 + 0.5 * steep)
    bank = BANK_SLOPES[0] + (BANK_SLOPES[1] - BANK_SLOPES[0]) * steep * steep
    ceiling = bed + bank * beyond + GORGE_SLOPE * np.maximum(beyond - near.half_width, 0)
    crown = np.minimum(bank * beyond, FREEBOARD * near.depth)
    floor = bed + crown - LEVEE_SLOPE * np.maximum(beyond - 1.5 * cell, 0)
    weight = np.where(beyond < 1.5 * cell, 1, smoothstep(near.fade * 2.2))
    cut, fill = np.minimum(ceiling - ground, 0), np.maximum(floor - ground, 0)
    return ground + (cut + fill * may_rise) * weight


def roughened(
    land: Heightfield, near: Channels, seed: int, width: float
) -> tuple[Channels, Floats]:
    """With bays and spits in the banks, and how steep those are."""
    rows, columns = np.divmod(near.cells, land.heights.shape[1])
    x, y = land.x.take(columns), land.y.take(rows)
    bays, steep = (noise_at(seed, x, y, width * n, n, 2.3) for n in (2, 3))
    spare = np.maximum(near.half_width - MIN_HALF_WIDTH * max(land.spacing), 0)
    outside = near.outside + (0.22 * bays).clip(-0.5, 0.5) * spare * near.fade
    return near._replace(outside=outside.astype(np.float32)), smoothstep(0.5 + 0.35 * steep)
