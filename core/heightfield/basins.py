"""Basins for lakes, as a glacier leaves them: a stretch of valley overdeepened behind a sill.

The land is lowered smoothly and keeps its spurs and gullies, which become the lake's points and
bays.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, smoothstep
from ..hashing import noise
from ..steps import Steps
from .drainage import catchments, filled, route
from .grids import blurred, gradient_size
from .heightfield import Heightfield
from .regions import dilated
from .value_noise import value_noise

REACH = 1.9  # of a lake's radius: how far the land is lowered
DEPTH, SHELF = 0.1, 0.02  # of the radius: the deepest water, and the height of the level shore
WARP = 0.3  # of the reach
MIN_CELLS = 2.5  # the least radius


class Site(NamedTuple):
    x: float
    y: float
    radius: float


class Basin(NamedTuple):
    patch: tuple[slice, slice]
    heights: Floats
    level: float


def valley_sites(
    land: Heightfield, radii: list[float], sea_level: float, taken: Bools, seed: int
) -> Steps[list[Site]]:
    """On coarse land: gentle stretches of large valleys among hills, clear of `taken` cells."""
    heights, cell = land.heights, max(land.spacing)
    is_sea = heights <= sea_level
    receiver = yield from route(heights, land.spacing[1] / land.spacing[0], is_sea)
    drained, _ = yield from catchments(receiver, np.full(heights.shape, 1 / heights.size))
    far = receiver
    for _ in range(3):
        far = far.take(far)
    relief = float(np.ptp(heights)) or 1.0
    fall = np.abs(heights - heights.take(far).reshape(heights.shape)) / relief
    hills = blurred(blurred(blurred(gradient_size(heights), 2), 4), 8)
    rows, columns = (np.arange(count) for count in heights.shape)
    score = np.log(np.minimum(drained.reshape(heights.shape), 0.06)) - 22 * fall
    score += 1.5 * hills / (hills.max() or 1) + 0.3 * noise(seed, 41, rows[:, None], columns)

    x, y = land.x, land.y
    room = np.minimum(np.minimum(x - x[0], x[-1] - x), np.minimum(y - y[0], y[-1] - y))
    blocked = taken | is_sea
    for cells in range(int(REACH * max(radii, default=0) / cell) + 1):
        room = np.where(blocked, np.minimum(room, cells * cell), room)
        blocked = dilated(blocked)
    sites = []
    for radius in radii:
        # A lake that finds no room is made smaller.
        radius = min(radius, float(room.max()) / REACH * 0.8)
        if radius < MIN_CELLS * cell / 2:
            break
        best = np.where(room >= REACH * radius, score, -np.inf).argmax()
        row, column = np.unravel_index(best, heights.shape)
        sites.append(site := Site(float(x[column]), float(y[row, 0]), radius))
        room = np.minimum(room, np.hypot(x - site.x, y - site.y) - 0.9 * REACH * radius)
    return sites


def dug(land: Heightfield, site: Site, sea_level: float, seed: int) -> Steps[Basin | None]:
    """A basin that holds water at the site, over about the area of its circle; None at sea."""
    radius = max(site.radius, MIN_CELLS * max(land.spacing))
    centre = np.array([[site.x, site.y]])
    patch = land.patch(centre, REACH * radius + 2 * max(land.spacing))
    near = land.within(patch)
    if min(near.heights.shape) < 5:
        return None
    ground, weight = near.heights, _bowl(near, site._replace(radius=radius), seed)
    inside = weight > 0
    if not inside.any():
        return None
    away = np.hypot(near.x - site.x, near.y - site.y)
    middle = np.where(inside, away, np.inf).argmin()
    sill = float(ground[dilated(inside) & ~inside].min())
    if sill <= sea_level:  # a smaller one may fit behind the shore
        smaller = site._replace(radius=0.7 * radius)
        fits = smaller.radius >= MIN_CELLS * max(land.spacing)
        return (yield from dug(land, smaller, sea_level, seed)) if fits else None

    deepest = min(DEPTH * radius, 0.9 * (sill - sea_level))
    flooding = (ground[inside] - sill) / weight[inside]  # the lowering that would flood each cell
    share = min(np.pi * radius**2 / np.prod(land.spacing) / len(flooding), 0.5)
    to_middle = (ground.flat[middle] - sill + deepest / 2) / weight.flat[middle]
    # In a gorge the whole circle is not worth a mountain.
    lowering = max(min(np.quantile(flooding, share), 0.7 * radius), to_middle, 0)
    heights = (ground - lowering * weight).astype(np.float32)
    level = float((yield from filled(heights)).flat[middle])

    above = heights - np.float32(level)
    shelf, blend = SHELF * radius, smoothstep(weight * 8)
    above -= 0.75 * shelf * np.tanh(above / shelf) * blend
    above += np.where(above < 0, deepest * np.tanh(above / deepest) - above, 0) * blend
    return Basin(patch, np.where(inside, above + level, ground).astype(np.float32), level)


def _bowl(near: Heightfield, site: Site, seed: int) -> Floats:
    """1 near the site, and 0 from a ragged rim outwards and at the edge of the land."""
    reach, x, y = REACH * site.radius, near.x, near.y
    away = np.hypot(x - site.x, y - site.y) / reach
    ragged = value_noise(seed + 41, x, y, 0.55 * reach, 4).clip(-1, 1)
    weight = smoothstep(1 - away * (1 + WARP + WARP * ragged) ** 0.8)
    to_edge = np.minimum(np.minimum(x - x[1], x[-2] - x), np.minimum(y - y[1], y[-2] - y))
    return (weight * smoothstep(to_edge / (0.15 * reach))).astype(np.float32)


def level_beds(land: Heightfield, sea_level: float) -> Floats:
    """How far to lower the exactly level ground by which a survey shows a lake's surface."""
    heights = land.heights
    is_level = (dilated(heights) == -dilated(-heights)) & (heights > sea_level)
    inner = is_level.astype(np.float32)
    for reach in (1, 2, 4):
        inner = blurred(inner, reach)
    return is_level * np.square(inner) * np.float32(min(15, max(land.spacing)))
