"""Ridges, valleys, stamps and the sculpt layer, pressed into the land before erosion.

They are worked out once, in metres, on a lattice of their own. The change is then added to whatever
window is read, so the land keeps its fine detail. `Steering` tells erosion where they are.
"""

import math
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from ....arrays import Floats, smoothstep
from ....heightfield.distances import evenly_spaced, map_lengths, subdivided, to_segment
from ....heightfield.heightfield import Heightfield
from ....heightfield.source import HeightSource, Steering, Window
from ....heightfield.value_noise import value_noise
from ....steps import Steps
from ..guides import Guide
from ..settings import TerrainSettings
from . import scale
from .stage import WorldStage
from .stamps import Form, sculpted, stamped

MAX_LEVEL, STAMP_LEVEL = 10, 9
CELLS_ACROSS = 16  # the narrowest guide, as far as MAX_LEVEL allows
MAX_SEGMENTS = 96
SPURS = 0.33  # of a line's width: how far apart they are
SPUR_REACH = {"ridge": 1.7, "valley": 0.7}  # how far noise pushes the flanks in and out


def run(terrain: TerrainSettings, source: HeightSource) -> Steps[HeightSource]:
    zero, factor, extent = scale.scale_of(terrain, source)
    window = Window.whole(_lattice(terrain, extent))
    low, high = ((each - zero) * factor for each in source.extremes)
    foot, base = 0 if terrain.has_shore else low, source
    if terrain.relief < 1:
        level, lost = np.float32(foot / factor + zero), np.float32(1 - terrain.relief)
        base = source.mapped(lambda heights: heights - np.maximum(heights - level, 0) * lost)
    plain = ((yield from base.read(window)).heights - np.float32(zero)) * np.float32(factor)
    land = window.placed(extent, plain.copy())
    influence, covered = np.zeros_like(plain), np.zeros_like(plain)
    hold, crests = np.zeros((2, *plain.shape), bool)
    earlier = {kind: np.zeros_like(plain) for kind in ("ridge", "valley")}
    widths = Counter(guide.width(max(extent)) for guide in terrain.landforms)

    @cache
    def all_spurs(width: float) -> Floats:
        return value_noise(terrain.seed, land.x, land.y, SPURS * width, 3)

    def spurs(width: float, patch: tuple[slice, slice]) -> Floats:
        if widths[width] > 3:
            return all_spurs(width)[patch]
        return value_noise(terrain.seed, land.x[patch[1]], land.y[patch[0]], SPURS * width, 3)

    for guide in terrain.landforms:
        width = guide.width(max(extent))
        patch = land.patch(guide.outline(), 1.2 * width)
        here = land.within(patch)
        if min(here.heights.shape) < 2:
            continue
        if guide.kind == "stamp":
            form = yield from stamped(terrain, guide, here, width)
        else:
            form = _line(guide, here, spurs(width, patch), width, foot, high - low)
        if form is None:
            continue
        weight = form.weight * np.float32(guide.options.strength)
        change = (form.target - here.heights) * weight
        if guide.kind in earlier:
            # Ridges merge: the flank of one does not cut down another. So too for valleys.
            same, opposes = earlier[guide.kind][patch], (change < 0) == (guide.kind == "ridge")
            change *= 1 - same * opposes
            np.maximum(same, weight, out=same)
        land.heights[patch] += change
        hold[patch] |= form.hold
        crests[patch] |= form.hold & (guide.kind == "ridge")
        influence[patch] = np.maximum(influence[patch], form.influence)
        covered[patch] = np.maximum(covered[patch], weight)
        yield 0.0
    if terrain.sculpt and terrain.sculpt_strength:
        form = yield from sculpted(terrain, land)
        land, hold = land.changed(form.target), hold | form.hold
        influence, covered = np.maximum(influence, form.influence), np.maximum(covered, form.weight)
    if terrain.relief < 1:
        influence[:], hold = 1, hold | (covered < 0.05)
    if not influence.any():
        return source
    guided = base.plus((land.heights - plain) / np.float32(factor))
    lowest, highest = (
        float(each) / factor + zero for each in (land.heights.min(), land.heights.max())
    )

    def converted(heights: Floats, extremes: tuple[float, float]) -> Floats:
        after = scale.scale_of(terrain, replace(source, extremes=extremes))
        return (heights - zero) * (factor / after.factor) + after.zero

    steering = Steering(source, influence, hold, crests, converted)
    return replace(guided.spanning(lowest, highest), steering=steering)


def _lattice(terrain: TerrainSettings, extent: tuple[float, float]) -> tuple[int, int]:
    size, level = max(extent), 7 if terrain.is_eroded else 8
    if terrain.draft and terrain.is_eroded:
        return Window.over(extent, 2**level).cells
    for guide in terrain.landforms:
        needed = math.ceil(math.log2(CELLS_ACROSS * size / guide.width(size)))
        level = max(level, STAMP_LEVEL if guide.kind == "stamp" else min(needed, MAX_LEVEL))
    tall, wide = (count - 1 for count in terrain.sculpt.values.shape)
    if terrain.sculpt and (not terrain.landforms or max(tall, wide) >= 2**level):
        return max(tall, 2), max(wide, 2)
    return Window.over(extent, 2**level).cells


def downhill(points: Floats) -> Floats:
    """A polyline from its higher end, lowered wherever it would climb."""
    points = (points if points[0, 2] >= points[-1, 2] else points[::-1]).copy()
    points[:, 2] = np.minimum.accumulate(points[:, 2])
    return points


def _stations(points: Floats, step: float) -> Floats:
    """A polyline in segments of about this length. A sparse one keeps its corners and summits."""
    length = map_lengths(points)[-1]
    count = min(math.ceil(length / step), MAX_SEGMENTS)
    if len(points) <= count:
        return subdivided(points, length / count)
    return evenly_spaced(points, max(count, 1) + 1)


def _line(
    guide: Guide,
    land: Heightfield,
    noise: Floats,
    width: float,
    foot: float,
    relief: float,
) -> Form:
    """A ridge or a valley: flanks that fall or rise from the curve, pushed in and out by noise."""
    options, radius, x, y = guide.options, width / 2, land.x, land.y
    points = guide.points if guide.kind == "ridge" else downhill(guide.points)
    points = _stations(points, radius / 4)
    distance = np.full(land.heights.shape, 1.2 * width, np.float32)
    weights, line = np.full_like(distance, 1e-20), np.zeros_like(distance)
    for segment in np.stack([points[:-1], points[1:]], axis=1):
        rows, columns = patch = land.patch(segment, 0.8 * width)
        away, height = to_segment(x[columns], y[rows], *segment)
        np.minimum(distance[patch], away, out=distance[patch])
        # Shepard's weights, since the nearest point's height would jump on the inside of a bend.
        weight = np.square(np.maximum(1.6 * radius - away, 0) / (away + 0.02 * radius))
        weight *= weight
        weights[patch] += weight
        line[patch] += weight * height
    line /= weights

    spurs = noise * np.float32(options.roughness * SPUR_REACH[guide.kind])
    # A crest that fell between the samples would be lower than its curve.
    beside = np.maximum(distance - np.float32(0.5 * max(land.spacing)), 0)
    out = beside / np.float32(radius) * (1 + spurs).clip(0.63, 2.2)
    solid = 0.7 * (1 - options.falloff)
    weight = 1 - smoothstep((out - solid) / (1 - solid))
    if guide.kind == "ridge":
        drop = np.maximum(line - foot, 0.2 * relief)
        target = line - drop * out * (0.6 + 0.15 * np.minimum(out, 1))
    else:
        rise = np.clip(foot + relief - line, 0.2 * relief, None)
        target = line + np.minimum(0.45 * rise, radius) * out * np.sqrt(out)
        # Only the floor itself is built up, so that a valley makes no hills on a plain.
        target = np.minimum(target, np.maximum(land.heights, line + 0.15 * (target - line)))
    influence = 1 - smoothstep(distance / np.float32(0.3 * width) - np.float32(0.5 / 0.3))
    return Form(target, weight, distance < 0.75 * max(land.spacing), influence)


STAGE = WorldStage(
    run,
    settings=(
        "landforms",
        "relief",
        "sculpt",
        "sculpt_strength",
        "sculpt_roughness",
        "draft",
        "seed",
        "is_eroded",
        *scale.SETTINGS,
    ),
    when=lambda terrain: terrain.is_directed and terrain.height != 0,
    cached=True,
)
