"""A picture laid on the land: where its map puts it, or else stretched over the whole world."""

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...cache import Cache
from ...colour import from_srgb, to_srgb
from ...heightfield import places
from ...io.files import file_stamp
from ...libraries import Raster
from ...map_grid import MapGrid, overlap
from .facts import TerrainFacts
from .location import Location
from .mosaic import patch_for
from .settings import TerrainSettings

PART = "Drape"  # among the parts of a terrain's mesh
MAX_SIDE = 4096

_pictures = Cache[np.ndarray]("terrain drapes")


def draped(terrain: TerrainSettings, facts: TerrainFacts) -> np.ndarray:
    """(rows, columns, 4) bytes of sRGB and opacity over the terrain's UVs, south row first."""
    location = Location.of(facts)
    tile = terrain.tile and (terrain.tiles, *terrain.tile)
    key = terrain.drape, file_stamp(terrain.drape), location.map.box, location.map.crs, tile
    if (pixels := _pictures.get(key)) is None:
        with libraries.provided().open_raster(terrain.drape) as raster:
            pixels = _read(terrain.drape, raster, location, tile or (1, 0, 0))
        _pictures.put(key, pixels)
    return pixels


def _read(path: str, raster: Raster, location: Location, tile: tuple[int, ...]) -> np.ndarray:
    raster.is_photograph = True
    if raster.georeference is None or not location.is_mapped:
        tiles, column, row = tile
        rows, columns = (
            range(count * number // tiles, -(-count * (number + 1) // tiles))
            for count, number in zip(raster.shape, (row, column), strict=True)
        )
        shape = _fitted(len(rows), len(columns))
        return _as_bytes(raster, *raster.read(shape, True, (rows, columns)))

    # One that names no projection is taken to share the other's.
    own, land = raster.georeference.grid, location.map
    own = MapGrid(land.crs and (own.crs or land.crs), own.south_west, own.cell, own.shape)
    box = places.box_on_map(land.box, land.crs, own)
    if box is None or not overlap(box, own.box):
        raise location.outside(path, own.box, own.crs)
    # A coarse picture gets room to be turned without blurring.
    rows, columns = _fitted(*(max(len(each) * 5 // 4, 256) for each in own.patch(box)))
    (west, south, east, north) = land.box
    across, up = (east - west) / columns, (north - south) / rows
    onto = MapGrid(land.crs, (west + across / 2, south + up / 2), (across, up), (rows, columns))
    if (wanted := patch_for(own, onto)) is None:
        raise location.outside(path, own.box, own.crs)
    patch, shape = wanted
    read = _as_bytes(raster, *raster.read(shape, True, patch))
    pixels = np.empty((rows, columns, 4), np.uint8)
    for channel in range(4):
        band = np.where(read[..., 3] > 0, read[..., channel], np.float32("nan"))
        warped = places.warped(band[None], own.within(patch).averaged(shape), onto)[0]
        pixels[..., channel] = np.rint(np.nan_to_num(warped))
    if not pixels[..., 3].any():
        raise location.outside(path, own.box, own.crs)
    return pixels


def _fitted(rows: int, columns: int) -> tuple[int, int]:
    shrink = min(MAX_SIDE / max(rows, columns), 1)
    return max(round(rows * shrink), 1), max(round(columns * shrink), 1)


def _as_bytes(raster: Raster, bands: Floats, opacity: Floats) -> np.ndarray:
    opacity = np.where(np.isfinite(bands[0]), opacity, 0)
    bands, white = np.nan_to_num(bands, posinf=0, neginf=0), raster.full_scale or 1
    if (raster.georeference and white > 255) or (white == 1 and bands.max() > 20):
        # A satellite's bands use only a part of their range.
        white = float(np.percentile(bands[:, opacity > 0], 99.5)) if opacity.any() else 1
    elif not raster.full_scale:
        bands = to_srgb(bands)
    pixels = np.empty((*opacity.shape, 4), np.uint8)
    pixels[..., :3] = np.moveaxis(
        np.rint(bands * np.float32(255 / (white or 1))).clip(0, 255), 0, -1
    )
    pixels[..., 3] = np.rint(opacity.clip(0, 1) * 255)
    return pixels


def laid_over(colours: Floats, pixels: np.ndarray, u: Floats, v: Floats) -> Floats:
    """Linear (..., 3 or 4) colours, under the picture at these UVs, which broadcast together."""
    row, column = (
        (each * count).astype(np.intp).clip(0, count - 1)
        for each, count in zip((v, u), pixels.shape, strict=False)
    )
    found, table = pixels[row, column], from_srgb(np.linspace(0, 1, 256, dtype=np.float32))
    mixed = colours.copy()
    mixed[..., :3] += (table[found[..., :3]] - colours[..., :3]) * (
        found[..., 3:] / np.float32(255)
    )
    return mixed
