"""The layered ground as its material shows it from afar, a pixel at a time, for baking.

It runs the material's own formula in numpy, on pictures that are shrunk to the pixels' size.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, ramp, smoothstep
from ...fields.formula import Maths, NumpyMaths, Value
from ...heightfield.grids import normals, resampled
from ...parallel import in_bands
from ...steps import finish
from . import ground, ground_shading, textures
from .habitat import Habitat
from .maps import TerrainMaps
from .site import bands

MIN_TILE, MAX_TILE = 16, 2048  # pixels. A picture that would have fewer is plain
LOOKS = ("strata", "detail", "snow_line")


class Shading(NamedTuple):
    colour: Floats  # linear
    normal: Floats


def shaded(maps: TerrainMaps, shape: tuple[int, int]) -> Shading:
    """The outer pixels lie on the land's edges."""
    land, terrain = maps.land, maps.terrain
    found = [
        ground.coverage(Habitat(terrain, site))
        for _, site in bands(terrain, maps.facts, maps.surveyed)
    ]
    names = found[0].keys() - {"hollow"}
    grids = {name: [np.concatenate([each[name] for each in found])] for name in names}
    # Copies, since numpy would copy a strided view again for each band of rows.
    grids["z"] = [land.heights.copy()]
    grids["normal"] = list(np.moveaxis(normals(maps.padded.heights, land.spacing), 2, 0).copy())
    has_sea = (grids["sea"][0] > 0.49).any()
    painted = maps.colours[..., :3] if has_sea else np.zeros((1, 1, 3), np.float32)
    grids["painted"] = list(np.moveaxis(painted, 2, 0).copy())
    # What is the same everywhere stays one number, and costs next to nothing.
    fixed: dict[str, Any] = {
        name: [each.flat[0] for each in planes]
        for name, planes in grids.items()
        if not any(map(np.ptp, planes))
    }
    fixed |= {name: getattr(terrain, name) for name in (*LOOKS, *ground_shading.COLOURS)}
    fixed["snow_depth"] = terrain.fitted_snow_depth
    fixed |= {"distance": 1e9, "damp": 0, "awash": 0}
    same = {name: np.array(each, np.float32).reshape(-1, 1) for name, each in fixed.items()}
    x = np.linspace(land.x[0], land.x[-1], shape[1], dtype=np.float32)
    y = np.linspace(land.y[0, 0], land.y[-1, 0], shape[0], dtype=np.float32)
    shader, whole = _Arrays(float(x[1] - x[0])), np.empty((2, 3, *shape), np.float32)

    def shade(rows: slice) -> None:
        at = same | {
            name: np.array([resampled(each, *shape, band=rows).ravel() for each in planes])
            for name, planes in grids.items()
            if name not in same
        }
        at = {name: each[0] if len(each) == 1 else each for name, each in at.items()}
        m, north = shader.m, y[rows]
        at["place"] = m.vector(np.tile(x, len(north)), north.repeat(len(x)), at["z"])
        at["snow"] = ground_shading.snow_cover(m, at["snow_altitude"], at["snow_line"])
        at["is_sea"] = ramp(at["sea"], 0.5, 0.01)
        for planes, each in zip(whole, ground_shading.surface(shader, at), strict=False):
            planes[:, rows] = np.broadcast_to(each, at["place"].shape).reshape(3, -1, shape[1])

    finish(in_bands(shade, shape))
    return Shading(*np.moveaxis(whole, 1, -1))


class _Singles(NumpyMaths):
    def vector(self, x: Value, y: Value, z: Value) -> Value:
        return super().vector(x, y, z).astype(np.float32, copy=False)


class _Arrays:
    """A `ground_shading.Shader`, for pixels this many metres apart."""

    softness = 0.07

    def __init__(self, pixel: float) -> None:
        self.m: Maths = _Singles()
        self.pixel = pixel

    def sampled(self, name: str, place: Value, width: float) -> tuple[Value, Value]:
        side = min(2 ** round(np.log2(width / self.pixel)), MAX_TILE)
        if side < MIN_TILE:
            found = np.full((4, 1), 0.5, np.float32)
        else:
            column, row = np.floor(place[:2] * (side / width)).astype(np.int64) & side - 1
            found = _channels(name, side).take(row * side + column, axis=1)
        return found[:3], found[3]

    def smooth(self, start: Value, end: Value, value: Value) -> Value:
        return smoothstep((value - start) / (end - start))

    def blended(self, first: Value, second: Value, amount: Value) -> Value:
        change = second - first
        if not (np.any(amount) and np.any(change)):
            return first
        return first + change * amount.clip(0, 1)

    def where(self, needed: Value, part: Callable[..., list[Value]], *given: Value) -> list[Value]:
        count = given[0].shape[-1]
        some = np.flatnonzero(np.broadcast_to(needed, count) > 0)
        found = part(*(each.take(some, axis=-1, mode="clip") for each in given))
        whole = [np.zeros((*each.shape[:-1], count), np.float32) for each in found]
        for values, each in zip(whole, found, strict=True):
            values[..., some] = each
        return whole


@lru_cache(maxsize=len(textures.RELIEFS))
def _picture(name: str) -> Floats:
    return textures.texture(name)


@lru_cache(maxsize=24)
def _channels(name: str, side: int) -> Floats:
    """(4, pixels), so that each channel of a look-up is contiguous."""
    full = _picture(name)
    if side > len(full):
        wrapped = np.pad(full, ((0, 1), (0, 1), (0, 0)), mode="wrap")
        fitted = resampled(wrapped, side + 1, side + 1)[:-1, :-1]
    else:
        fitted = full.reshape(side, len(full) // side, side, -1, 4).mean(axis=(1, 3))
    return np.ascontiguousarray(fitted.reshape(-1, 4).T)
