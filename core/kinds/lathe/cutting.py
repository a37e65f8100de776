"""Cuts, by arithmetic on a radius for each ring and segment.

The spin says when each column of the piece passes the knife, and the path says where the knife is
then. That depends on no tick, so a path gives the same cut whole or a row at a time.
"""

import math
from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...steps import chunks
from .blades import Blade

PASS = 12_000
RUBS_PER_SECOND = 10
RUB = 0.6  # the fraction of a ridge that one rub takes off, under the middle of the pad


def cut(radii: Floats, blade: Blade, path: Floats) -> Iterator[slice]:
    """Cut along (seconds, height, radius) rows, a little at a time, yielding the rings touched."""
    if blade.knife.tool == "sand":
        return _sand(radii, blade, path)
    if blade.knife.round_cuts:
        return _cut_rings(radii, blade, path)
    return _cut_columns(radii, blade, path)


def work(blade: Blade, path: Floats, segments: int) -> float:
    """About how many radii a cut updates, counting each numpy pass as `PASS` of them."""
    seconds, width = path[-1, 0] - path[0, 0], min(2 * blade.reach + 1, blade.rings)
    travel = np.abs(np.diff(blade.tips(path)[0].clip(-width, blade.rings + width))).sum()
    if blade.knife.tool == "sand":
        return seconds * RUBS_PER_SECOND * (segments * width + PASS)
    if blade.knife.round_cuts:
        return (2 * travel + len(path)) * min(width + 128, blade.rings)
    turns = seconds * blade.knife.spin
    return turns * (segments * min(width + travel / max(turns, 1), blade.rings) + PASS)


def _edge(blade: Blade, rows: slice, places: Floats, tips: Floats) -> Floats:
    edge = blade.rise(rows, places)
    edge += np.maximum(tips, blade.min_radius).astype(np.float32)
    return edge


def _smooth_min(first: Floats, second: Floats, width: Floats) -> Floats:
    """The quadratic smooth minimum."""
    overlap = np.maximum(width - np.abs(first - second), np.float32(0))
    return np.minimum(first, second) - overlap * overlap / (4 * width + np.float32(1e-30))


def _cut_columns(radii: Floats, blade: Blade, path: Floats) -> Iterator[slice]:
    segments = radii.shape[1]
    # Columns are counted on through every turn, and serve as the clock.
    clock = (blade.knife.angle / 360 + blade.knife.spin * path[:, 0]) * segments
    path_places, path_tips = blade.tips(path)
    start, end = math.ceil(clock[0]), math.floor(clock[-1]) + 1
    if blade.knife.draft:  # a second pass over a column would round it further
        start = math.floor(clock[0]) + 1
    while start < end:
        column = start % segments
        passing = np.arange(start, min(start - column + segments, end), dtype=np.float64)
        # np.interp would look at the whole path on every turn.
        first, last = clock.searchsorted([passing[0], passing[-1]], "right").tolist()
        near = np.s_[max(first - 1, 0) : last + 1]
        places = np.interp(passing, clock[near], path_places[near])
        tips = np.interp(passing, clock[near], path_tips[near])
        rows = blade.rows(places)
        touched = radii[rows, column : column + len(passing)]
        edge = _edge(blade, rows, places, tips)
        if blade.knife.draft:
            edge = _smooth_min(touched, edge, blade.fillet(blade.rise(rows, places)))
        np.minimum(touched, edge, out=touched)
        start += len(passing)
        yield rows


def _cut_rings(radii: Floats, blade: Blade, path: Floats) -> Iterator[slice]:
    for pieces in chunks(max(len(path) - 1, 1), 128):
        places, tips = blade.tips(blade.followed(path[pieces.start : pieces.stop + 1], 2))
        for part in chunks(len(places), 256):
            rows = blade.rows(places[part])
            deepest = _edge(blade, rows, places[part], tips[part]).min(axis=1, keepdims=True)
            np.minimum(radii[rows], deepest, out=radii[rows])
            yield rows


def _sand(radii: Floats, blade: Blade, path: Floats) -> Iterator[slice]:
    """Wear whatever stands above the blurred mean profile, but no deeper than the path."""
    clock = path[:, 0] * RUBS_PER_SECOND
    rubs = np.arange(math.floor(clock[0]) + 1, math.floor(clock[-1]) + 1)
    if not len(rubs):
        return
    places, tips = (np.interp(rubs, clock, each) for each in blade.tips(path))
    half_width = max(blade.half_width, 1)
    spread = math.ceil(min(half_width * 0.6, len(radii)))
    blur = np.hanning(2 * spread + 3)[1:-1]
    blur /= blur.sum()
    means = radii.mean(axis=1)
    for index, (place, tip) in enumerate(zip(places, tips, strict=True)):
        rows = blade.rows(places[index : index + 1])
        if rows.start < rows.stop:
            nearby = means.take(np.arange(rows.start - spread, rows.stop + spread), mode="clip")
            level = np.maximum(np.convolve(nearby, blur, "valid"), max(tip, blade.min_radius))
            away = (np.arange(rows.start, rows.stop) - place) / half_width
            wear = RUB * np.maximum(1 - away**2, 0) ** 2
            proud = radii[rows] - level.astype(np.float32)[:, None]
            np.maximum(proud, np.float32(0), out=proud)
            proud *= wear.astype(np.float32)[:, None]
            radii[rows] -= proud
            means[rows] = radii[rows].mean(axis=1)
        yield rows
