"""Roads, pads and the stream beds of valleys, cut into the eroded land in metres.

Each is a level strip or polygon. Its banks are two cones round every point of it: the land is cut
down to the one that opens upwards, and filled up to the other. Their effect fades with distance,
or they would plane off any mountain steeper than they are. A sample depends on no other, so tiles
match.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import Floats, smoothstep
from ....cache import Cache
from ....heightfield.distances import (
    chord_ends,
    is_inside,
    map_lengths,
    subdivided,
    to_polyline,
    to_segment,
)
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Window
from ....steps import Steps
from ..guides import Guide
from .landforms import downhill
from .stage import WorldStage

FILL_ANGLES = (
    50,
    18,
)  # degrees, at a falloff of 0 and of 1; midway is loose rock's angle of repose
CUT_STEEPER = 1.25
BED_WIDTH = 0.012  # of a valley's
STRAIGHT, MAX_RUN = 0.25, 8  # cells by which a run may leave its chord; its segments
MAX_STATIONS = 128  # the points that are added to a curve, to fit it to the land
PAVED = "road", "pad"

_windows = Cache[Heightfield]("terrain earthworks")


@dataclass(frozen=True, eq=False)
class _Strip:
    guide: Guide
    points: Floats
    half_width: float
    depths: Floats  # of the cut or fill at each point

    @property
    def bank(self) -> float:
        """The rise over run of its fill."""
        angle = np.interp(self.guide.options.falloff, (0, 1), FILL_ANGLES)
        return math.tan(math.radians(angle))

    def runs(self, cell: float) -> Iterator[tuple[Floats, float]]:
        """Nearly straight parts of it, each with its deepest cut or fill."""
        ends = chord_ends(self.points, STRAIGHT * cell)
        for first, last in itertools.pairwise(ends):
            for start in range(first, last, MAX_RUN):
                part = slice(start, min(start + MAX_RUN, last) + 1)
                yield self.points[part], float(self.depths[part].max())


def _cut_in(guides: Sequence[Guide], source: HeightSource) -> Steps[HeightSource]:
    strips = []
    land = yield from source.around(np.concatenate([guide.points for guide in guides]))
    for guide in guides:
        points, width = _profile(guide, source, land)
        points = subdivided(points, max(6 * width, map_lengths(points)[-1] / MAX_STATIONS))
        points = points if len(points) > 1 else points[[0, 0]]
        depths = np.abs(points[:, 2] - land.at(points))
        strips.append(_Strip(guide, points, width / 2, depths))

    def read(window: Window) -> Steps[Heightfield]:
        # Water reads the whole world, and the mesh one more cell all round. They share the work.
        spare = int(replace(window, fields=frozenset()) == Window.whole(window.cells))
        land = yield from source.read(window := window.grown(spare))
        key = *strips, replace(window, fields=frozenset())
        graded = yield from _windows.computed(key, _graded(land, strips))
        masks = graded.fields
        fields = {kind: masks[kind] for kind in PAVED if kind in masks and window.wants(kind)}
        if "flow" in land.fields and "level" in masks:  # the old streams have been built over
            fields["flow"] = np.where(masks["level"], np.float32(0.15), land.fields["flow"])
        return land.changed(graded.heights, **fields).inset(spare)

    heights = np.concatenate([each.points[:, 2] for each in strips])
    return replace(source.spanning(float(heights.min()), float(heights.max())), read=read)


def _profile(guide: Guide, source: HeightSource, land: Heightfield) -> tuple[Floats, float]:
    """The line that is to be level across, at its final heights, and its width."""
    options, points, width = guide.options, guide.points.copy(), guide.width(max(source.extent))
    if guide.kind == "pad":
        if options.follow_land:
            points[:, 2] = land.at(points)
        is_closed = len(points) > 1 and (points[0] == points[-1]).all()
        points[:, 2] = points[int(is_closed) :, 2].mean()
        return np.vstack([points, points[:1]]), width
    length = map_lengths(points)[-1]
    if guide.kind == "valley":
        points = subdivided(downhill(points), max(width / 10, length / MAX_STATIONS))
        slack = 0.04 * (source.extremes[1] - source.extremes[0])
        ground = land.at(points)
        bed = np.minimum.accumulate(ground.clip(points[:, 2] - slack, points[:, 2] + slack))
        points[:, 2] = bed - 1e-3 * map_lengths(points).clip(0, 250 * slack)
        width *= BED_WIDTH
    elif options.follow_land:
        points = subdivided(points, max(width, length / MAX_STATIONS))
        ground = land.at(points)
        points[:, 2] = _smoothed(ground, map_lengths(points), 2.5 * width)
    if guide.kind == "road" and options.grade is not None:
        points[:, 2] = _within_grade(points[:, 2], options.grade * map_lengths(points))
    return points, width


def _smoothed(values: Floats, along: Floats, deviation: float) -> Floats:
    """By a Gaussian, over stations that are evenly spaced."""
    stations = np.linspace(0, along[-1], MAX_STATIONS)
    weights = np.exp(-0.5 * np.square((stations[:, None] - stations) / deviation))
    even = weights @ np.interp(stations, along, values) / weights.sum(axis=1)
    return np.interp(along, stations, even)


def _within_grade(heights: Floats, climb: Floats) -> Floats:
    """Midway between the profile that only cuts and the one that only fills."""

    def cut(heights: Floats) -> Floats:
        forwards = np.minimum.accumulate(heights - climb) + climb
        return np.minimum(forwards, np.minimum.accumulate((heights + climb)[::-1])[::-1] - climb)

    return (cut(heights) - cut(-heights)) / 2


def _graded(land: Heightfield, strips: Sequence[_Strip]) -> Steps[Heightfield]:
    """With a mask of each paved kind, and `level`, which is 1 where any has made the land so."""
    ground, x, y, cell = land.heights, land.x, land.y, max(land.spacing)
    cuts, fills, level = np.zeros_like(ground), np.zeros_like(ground), ground.copy()
    outside = np.full_like(ground, np.inf)  # the distance from the edge of the nearest strip
    masks = {kind: np.zeros_like(ground) for kind in {each.guide.kind: 0 for each in strips}}
    for strip in strips:
        kind, strength = strip.guide.kind, np.float32(strip.guide.options.strength)
        # Every cell that the centre line crosses is level, however coarse the grid.
        half, bank = max(strip.half_width, 1.42 * cell), strip.bank
        mask = masks[kind]
        for run, depth in strip.runs(cell):
            reach = 3 * half + 2.5 * depth / bank
            rows, columns = patch = land.patch(run, half + reach)
            if not (under := ground[patch]).size:
                continue
            away, height = to_segment(x[columns], y[rows], run[0], run[-1])
            # Banks can follow the run's chord. The strip itself must be exact.
            near = land.patch(run, half + 2 * cell)
            if ground[near].size:
                inner = tuple(
                    slice(part.start - whole.start, part.stop - whole.start)
                    for part, whole in zip(near, patch, strict=True)
                )
                away[inner], height[inner] = to_polyline(x[near[1]], y[near[0]], run)
                np.maximum(mask[near], strip.half_width + cell - away[inner], out=mask[near])
            away -= half
            beyond = np.maximum(away, 0)
            weight = np.maximum(1 - np.square(beyond * (1 / reach)), 0)
            change = height - under
            if strength < 1:
                weight *= strength
                height = under + change * strength
            cut = np.minimum(change + beyond * (bank * CUT_STEEPER), 0) * weight
            fill = np.maximum(change - beyond * bank, 0) * weight
            np.minimum(cuts[patch], cut, out=cuts[patch])
            np.maximum(fills[patch], fill, out=fills[patch])
            np.copyto(level[patch], height, where=away < outside[patch])
            np.minimum(outside[patch], away, out=outside[patch])
        if kind == "pad":
            rows, columns = patch = land.patch(strip.points, 0)
            inside = is_inside(x[columns], y[rows], strip.points)
            height = ground[patch] + (float(strip.points[0, 2]) - ground[patch]) * strength
            level[patch][inside], outside[patch][inside] = height[inside], -half
            mask[patch][inside] = np.inf
        yield 1.0

    heights = ground + cuts + fills
    # Where one strip's cut meets another's fill, a steeper bank joins them.
    tight = (fills > 0) & (cuts < 0) & (outside > 0)
    limit = outside[tight] * np.float32(3 * max(each.bank for each in strips))
    heights[tight] = heights[tight].clip(level[tight] - limit, level[tight] + limit)
    np.copyto(heights, level, where=outside <= 0)
    fields = {
        kind: smoothstep(mask / np.float32(1.5 * cell))
        for kind, mask in masks.items()
        if kind in PAVED
    }
    if fields:
        fields["level"] = (outside <= 0).astype(np.float32)
    return replace(land, heights=heights, fields=fields)


STREAM_BEDS = WorldStage(
    lambda terrain, source: _cut_in(terrain.valleys, source),
    settings=("valleys",),
    when=lambda terrain: terrain.valleys,
    cached=True,
    cached_reads=True,
)
STAGE = WorldStage(
    lambda terrain, source: _cut_in(terrain.earthworks, source),
    settings=("earthworks",),
    when=lambda terrain: terrain.earthworks,
)
