"""The layered ground as its material shows it from afar, a pixel at a time, for baking.

It reads the material's own pictures, at the widths that are still larger than a pixel.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, ramp, smoothstep
from ...geometry.vectors import dot, normalized
from ...heightfield.grids import lattice_sampled, normals, resampled
from ...parallel import in_bands
from ...steps import finish
from . import ground, textures
from .colours import band_line
from .habitat import Habitat
from .maps import TerrainMaps
from .site import bands

BORDER = 0.07  # of coverage: half the width of the blend from one layer to the next
MAX_TILE = 2048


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
    grids = {name: np.concatenate([each[name] for each in found]) for name in found[0]}
    # Copies, since numpy would copy a strided view again for each band of rows.
    grids |= {"z": land.heights.copy(), "painted": maps.colours[..., :3].copy()}
    grids["normal"] = normals(maps.padded.heights, land.spacing)
    x = np.linspace(land.x[0], land.x[-1], shape[1], dtype=np.float32)
    y = np.linspace(land.y[0], land.y[-1], shape[0], dtype=np.float32)
    own, cells = (np.subtract(each, 1).tolist() for each in (land.heights.shape, shape))
    whole = Shading(np.empty((*shape, 3), np.float32), np.empty((*shape, 3), np.float32))

    def shade(rows: slice) -> None:
        wanted = range(rows.start, rows.stop), range(shape[1])
        at = {
            name: lattice_sampled(each, (0, 0), own, cells, *wanted) for name, each in grids.items()
        }
        whole.colour[rows], whole.normal[rows] = _layers(maps, at, x, y[rows], float(x[1] - x[0]))

    finish(in_bands(shade, shape))
    return whole


@lru_cache(maxsize=16)
def _mipmap(name: str, side: int) -> Floats:
    """Less a half, so that each channel lies about zero."""
    if side == 0:
        return textures.texture(name) - np.float32(0.5)
    full = _mipmap(name, 0)
    if side > len(full):
        wrapped = np.pad(full, ((0, 1), (0, 1), (0, 0)), mode="wrap")
        return resampled(wrapped, side + 1, side + 1)[:-1, :-1].copy()
    return full.reshape(side, len(full) // side, side, -1, 4).mean(axis=(1, 3))


@lru_cache(maxsize=16)
def _channels(name: str, side: int) -> Floats:
    """(4, pixels), so that each channel of a look-up is contiguous."""
    return np.ascontiguousarray(_mipmap(name, side).reshape(-1, 4).T)


def _layers(
    maps: TerrainMaps, at: dict[str, Floats], x: Floats, y: Floats, pixel: float
) -> Shading:
    terrain, normal, (x, y) = maps.terrain, at["normal"], np.broadcast_arrays(x, y)

    def read(name: str, width: float, u: Floats = x, v: Floats = y) -> Floats:
        """Two slopes, a tone and a height."""
        side = 2 ** int(np.clip(round(np.log2(width / pixel)), 0, np.log2(MAX_TILE)))
        row, column = (
            np.floor(each * (side / width)).astype(np.int64) & side - 1 for each in (v, u)
        )
        return _channels(name, side).take(row * side + column, axis=1)

    broad, fine = read("mottle", 173), read("mottle", 13.7)
    jitter = (broad[3] + fine[3]) * 0.5
    border = (jitter * 1.25 + 0.655).clip(0.34, 0.96)

    def shown(coverage: Floats, height: Floats | float = 0) -> Floats:
        return ramp(coverage + 0.3 * (height + 0.5) - border, 0, BORDER)

    def over(under: Floats, top: Floats, mask: Floats) -> Floats:
        """With the channels first."""
        return under + (top - under) * mask

    paint = {name: each[:, None, None] for name, each in ground.layer_colours(terrain).items()}
    dryness = (at["dryness"] + 0.9 * (broad[2] - fine[3])).clip(0, 1)
    colour = over(paint["soil"], over(paint["grass"], paint["straw"], dryness), shown(at["grass"]))
    masks = {name: shown(at[name]) for name in ("scree", "sand", "mud")}
    for name, mask in masks.items():
        colour = over(colour, paint[name], mask)
    woods = smoothstep((at["canopy"] - 0.15) / 0.45)
    colour = over(colour, paint["canopy"], woods)
    relief = (broad[:3] + fine[:3]) * (0.65 - 0.5 * masks["sand"])
    relief += read("scree", 91)[:3] * np.maximum(woods, 0.5 * masks["scree"])
    gradient, tone = relief * np.array([1, 1, 0], np.float32)[:, None, None], relief[2]

    # Rock takes its pictures from the nearest of three directions.
    east, north, up = np.moveaxis(np.abs(normal), 2, 0)
    is_top = up > 0.83 + 0.3 * jitter
    faces_east = (east > north + 0.6 * jitter) & ~is_top
    dip = x * textures.DIP[0] + y * textures.DIP[1]
    u, v = np.where(faces_east, y, x), np.where(is_top, y, at["z"]) + dip
    huge, bedded = read("rock", 290, u, v), np.float32(0.85 * terrain.strata + 0.15) * ~is_top
    blocks = (huge + read("rock", 43, u, v)) * (1 - 0.5 * bedded) + read("beds", 37, u, v) * bedded
    strata = read("mottle", 230, 2.5 * (jitter + 0.5), at["z"] + dip)
    stain = read("mottle", 260, u, np.where(is_top, v, 0.2 * v))[2]
    pale = smoothstep(strata[3] * 2 + 0.1) * terrain.strata + 0.5 * smoothstep(stain * 4)
    rock = shown(at["rock"] * 1.1, (huge[3] - 2.5 * blocks[1]).clip(-0.9, 0.6))
    colour = over(colour, over(paint["rock"], paint["sand"], 0.7 * pale), rock)
    tone = over(tone, blocks[2] + 1.1 * stain + strata[2] * terrain.strata, rock)
    across, rising = blocks[:2]
    slopes = across * faces_east, across * ~faces_east, rising * is_top, rising * ~is_top
    gradient = over(gradient, np.stack([slopes[1], slopes[0] + slopes[2], slopes[3]]), rock)

    paved = shown(at["road"], fine[3])
    colour = over(colour, np.array(terrain.road_colour, np.float32)[:, None, None], paved)
    colour *= np.maximum(1 + tone * (4 - 2.4 * paved) * terrain.detail, 0.15)
    colour *= 1 + (ground.WET_DARKENING - 1) * ramp(at["wet"], 0.5, 0.1)
    lying = (at["snow_altitude"] - band_line(terrain.snow_line)) / ground.SNOW_BLEND + 0.5
    snow = shown(lying, (-5 * gradient[2]).clip(-1.5, 0.6))
    is_sea = ramp(at["sea"], 0.5, 0.01)
    colour = over(over(colour, paint["snow"], snow), np.moveaxis(at["painted"], 2, 0), is_sea)
    gain = (
        terrain.detail * textures.SLOPE_GAIN * (1 - 0.8 * snow) * (1 - is_sea) * (1 - 0.6 * paved)
    )
    gradient = np.moveaxis(gradient * gain, 0, 2)
    bent = normal * (dot(normal, gradient) + 1)[..., None] - gradient
    return Shading(np.moveaxis(colour, 0, 2), normalized(bent))
