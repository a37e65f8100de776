"""What a stamp or the sculpt layer asks of the land, before erosion."""

import math
from dataclasses import dataclass

import numpy as np

from ....arrays import Bools, Floats, smoothstep
from ....heightfield.dissection import valley_depths
from ....heightfield.distances import distance_transform
from ....heightfield.grids import blurred, dilated, resampled, sampled, shrunk
from ....heightfield.heightfield import Heightfield
from ....heightfield.rasterise import top_heights
from ....heightfield.value_noise import value_noise
from ....steps import Steps
from ..guides import Guide
from ..settings import TerrainSettings

SKIRT_SIDE = 97  # samples, of the grid on which the distance from a stamp is measured
DEEPEST = 1.6  # valleys reach their full depth at a roughness of one over this


@dataclass(frozen=True, eq=False)
class Form:
    """What one guide asks of a patch of land."""

    target: Floats
    weight: Floats
    hold: Bools  # where erosion must leave the target's height
    influence: Floats


def stamped(
    terrain: TerrainSettings, guide: Guide, land: Heightfield, width: float
) -> Steps[Form | None]:
    """A stamp's top, or its underside, with a skirt that carries its edge down to the land."""
    options = guide.options
    up = np.float32(-1 if options.mode == "lower" else 1)
    if guide.heightmap is None:
        points = (guide.points * (1, 1, up)).astype(np.float32)
        top = top_heights(points, guide.triangles(), land)
    else:
        top = _heightmap_over(guide, guide.heightmap.values, land) * up
    covered = ~np.isnan(top)
    if not covered.any():
        return None
    roughness = options.roughness * terrain.is_eroded
    distance, rim = _beyond(top, covered, land)
    out = distance / np.float32(width / 2)
    if roughness:
        bumps = value_noise(terrain.seed, land.x, land.y, 0.8 * width, 3)
        out *= (1 + bumps * roughness).clip(0.6, 1.6)
    weight = np.maximum(1 - out, 0) ** np.float32(0.6 + 2 * options.falloff)
    rise = np.where(covered, top, rim) - land.heights * up
    highest, lowest = float(top[covered].max()), float(top[covered].min())
    hold = np.where(covered, top, -np.inf) >= highest - 0.12 * (highest - lowest)
    if options.mode != "replace":
        rise, hold = np.maximum(rise, 0), hold & (rise > 0)
    if roughness and up > 0:
        body = np.where(covered, top, rim) - lowest if options.mode == "replace" else rise
        depth = yield from _valleys(body * weight, terrain.seed, roughness)
        rise, hold = rise - depth / np.maximum(weight, 0.05), hold & (depth <= 0.03 * body)
    influence = 1 - smoothstep((distance / np.float32(width) - np.float32(0.6)) * 2)
    return Form(land.heights + rise * up, weight, hold, influence)


def _valleys(body: Floats, seed: int, roughness: float) -> Steps[Floats]:
    depth = yield from valley_depths(body, body <= 0.02 * body.max(), seed)
    return depth * np.float32(min(DEEPEST * roughness, 1))


def _heightmap_over(guide: Guide, values: Floats, land: Heightfield) -> Floats:
    """NaN where it does not reach."""
    corner, sides = guide.box()
    if abs(np.linalg.det(sides[:2, :2])) <= 1e-6 * land.spacing[0] * land.spacing[1]:
        return np.full_like(land.heights, np.nan)
    x, y = land.x - corner[0], land.y - corner[1]
    across, along = (
        (x * each[0] + y * each[1]).astype(np.float32) for each in np.linalg.inv(sides[:2, :2]).T
    )
    values = shrunk(values, max(math.ceil(2 * np.abs(sides[:2, :2]).max() / min(land.spacing)), 2))
    rows, columns = np.subtract(values.shape, 1, dtype=np.float32)
    up = sampled(values, along.clip(0, 1) * rows, across.clip(0, 1) * columns)
    east, north, tall = sides[:, 2].tolist()
    top = across * east + along * north + up * tall + float(corner[2])
    top[np.maximum(np.abs(across - 0.5), np.abs(along - 0.5)) > 0.5001] = np.nan
    return top


def sculpted(terrain: TerrainSettings, land: Heightfield) -> Steps[Form]:
    """The summits that were sculpted, and the bottoms of pits, are held."""
    change = resampled(np.nan_to_num(terrain.sculpt.values), *land.heights.shape)
    change *= np.float32(terrain.sculpt_strength)
    size = np.abs(change)
    is_moved = size >= 0.01 * size.max()
    hold = (size > 0.85 * dilated(size, max(size.shape) // 16)) & (size > 0.2 * size.max())
    if terrain.is_eroded and terrain.sculpt_roughness:
        depth = yield from _valleys(np.maximum(change, 0), terrain.seed, terrain.sculpt_roughness)
        change, hold = change - depth, hold & (depth <= 0.03 * size)
    distance, _ = _beyond(np.where(is_moved, size, np.float32("nan")), is_moved, land)
    influence = 1 - smoothstep(distance / np.float32(0.1 * max(np.ptp(land.x), np.ptp(land.y))))
    return Form(land.heights + change, is_moved.astype(np.float32), hold, influence)


def _beyond(top: Floats, covered: Bools, land: Heightfield) -> tuple[Floats, Floats]:
    """The distance from the covered cells, and the height of the nearest, from a coarser grid."""
    step = math.ceil(max(top.shape) / SKIRT_SIDE)
    rows, columns = (-(-count // step) for count in top.shape)
    spare = (0, rows * step - len(top)), (0, columns * step - top.shape[1])
    blocks = np.pad(top, spare, constant_values=np.nan).reshape(rows, step, columns, step)
    coarse = np.fmin.reduce(blocks, axis=(1, 3))
    spacing = land.spacing[0] * step, land.spacing[1] * step
    distance, nearest = distance_transform(~np.isnan(coarse), spacing)
    rim = blurred(coarse.take(nearest))
    return resampled(distance, *top.shape) * ~covered, resampled(rim, *top.shape)
