"""Read real elevation (docs/heightmaps.md)."""

import json
import math
import os
from dataclasses import dataclass, replace

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...errors import ShapewrightError, unknown
from ...heightfield.geodesy import degrees_in_metres
from ...heightfield.grids import voids_filled
from ...io import images
from ...io.esri import MAX_HEIGHT, parse_esri
from ...io.files import read_bytes, read_text
from ...io.raw import RAW_TYPES, parse_raw
from ...libraries import Raster
from .place_settings import MAX_RESOLUTION, RAW_SUFFIXES
from .settings import TerrainSettings

MAX_BYTES = 1_000_000_000
MAX_SAMPLES = 50_000**2
READ_WHOLE = 4097  # samples a side; a larger raster is read at the resolution asked for
DEFAULT_VOIDS = (-32768, -32767, -9999, -99999)
# Read as metres, a grid in degrees would have a mean slope in the thousands.
SURELY_METRES, SURELY_DEGREES = 3, 20
EARTH = -11_100, 9000  # the lowest and highest that a web tile can be
HEIGHT_UNITS = {"metres": 1, "feet": 0.3048, "us_feet": 1200 / 3937}
SCALE_TAG = "Shapewright"  # in our own heightmaps: JSON of their `extent`, and a PNG's `range`
# By name: what each of red, green and blue adds, and the height of black.
WEB_TILES = {
    "terrain_rgb": ((6553.6, 25.6, 0.1), -10_000),
    "terrarium": ((256, 1, 1 / 256), -32768),
}
RASTER_SUFFIXES = (".tif", ".tiff", ".png", ".exr", ".hgt", ".zip", ".dem", ".xyz")


@dataclass(frozen=True, eq=False)
class Elevation:
    """Float32 samples, south row first, and the (east, north) metres between them, if known."""

    heights: Floats
    spacing: tuple[float, float] | None = None
    in_metres: bool = True  # otherwise the samples give only the shape
    height_unit: float = 1  # the metres in one of the file's


def read_elevation(terrain: TerrainSettings, side: int | None) -> Elevation:
    """`side` is how many samples are wanted along the longer side; with None, all."""
    path = terrain.source
    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".asc":
        found = _read_esri(path, terrain.source_units)
    elif suffix in RAW_SUFFIXES:
        found = _read_raw(terrain)
    elif suffix in RASTER_SUFFIXES:
        with libraries.provided().open_raster(path) as raster:
            found = _read_raster(terrain, raster, _shape_to_read(path, raster.shape, side))
    else:
        raise unknown("elevation format", suffix or path, (*RASTER_SUFFIXES, ".asc", *RAW_SUFFIXES))
    if np.isnan(found.heights).all():
        raise ShapewrightError(f"{path} holds no heights: every sample is marked as missing.")
    unit = HEIGHT_UNITS.get(terrain.source_height_units, found.height_unit)
    heights = np.ascontiguousarray(found.heights if unit == 1 else found.heights * np.float32(unit))
    return replace(found, heights=voids_filled(heights), height_unit=unit)


def _read_raw(terrain: TerrainSettings) -> Elevation:
    path, named = terrain.source, terrain.source_encoding
    kind = named if named in RAW_TYPES else "float32" if path.lower().endswith(".r32") else None
    data = read_bytes(path, MAX_BYTES)
    samples, kind = parse_raw(path, data, kind, terrain.source_columns, MAX_RESOLUTION)
    samples = samples if path.lower().endswith(".unity.raw") else samples[::-1]
    return _unplaced(samples) if kind == "float32" else Elevation(samples, in_metres=False)


def _unplaced(samples: Floats) -> Elevation:
    """Floats with no map to them."""
    samples[~(np.abs(samples) < MAX_HEIGHT) | np.isin(samples, DEFAULT_VOIDS)] = np.nan
    return Elevation(samples, in_metres=bool((np.abs(samples) > 1.5).any()))


def _shape_to_read(path: str, shape: tuple[int, int], side: int | None) -> tuple[int, int]:
    rows, columns = shape
    if min(shape) < 2:
        raise ShapewrightError(f"{path} is a single line of pixels; land needs at least 2 × 2.")
    size = f"{path} is {columns:,} × {rows:,} pixels"
    if rows * columns > MAX_SAMPLES:
        raise ShapewrightError(f"{size}; the limit is {MAX_SAMPLES:,} in all.")
    longer = max(shape) if side is None or max(shape) <= READ_WHOLE else min(side, max(shape))
    if longer > MAX_RESOLUTION:
        raise ShapewrightError(
            f"{size}; the limit is {MAX_RESOLUTION:,} a side. Set a resolution to read it at."
        )
    rows, columns = (
        max(round((each - 1) * (longer - 1) / (max(shape) - 1)), 1) + 1 for each in shape
    )
    return rows, columns


def _read_raster(terrain: TerrainSettings, raster: Raster, shape: tuple[int, int]) -> Elevation:
    path, place, encoding = terrain.source, raster.georeference, terrain.source_encoding
    bands, opacity = raster.read(shape, colour=raster.full_scale is not None or encoding == "grey")
    encoding = _colour_encoding(path, bands, raster) if encoding == "auto" else encoding
    if encoding in WEB_TILES and len(bands) == 3:
        samples = _decoded(bands, encoding)
    else:
        samples = (
            bands.mean(axis=0) if encoding == "grey" and not images.is_grey(bands) else bands[0]
        )
    # A picture that is wholly clear has an alpha channel by mistake.
    if opacity.any() or place or raster.has_void_value:
        samples[opacity == 0] = np.nan
    cells = np.subtract(shape, 1)[::-1]
    if (own := _own_scale(raster.tags.get(SCALE_TAG, ""))) is not None:
        extent, (low, high) = own
        samples = samples * np.float32((high - low) / (raster.full_scale or 1)) + np.float32(low)
        east, north = (extent / cells).tolist()
        return Elevation(samples, (east, north))
    if place is None and raster.full_scale is None:
        return _unplaced(samples)
    if place is None:
        return Elevation(samples, in_metres=encoding in WEB_TILES)
    voids = () if raster.has_void_value else DEFAULT_VOIDS
    samples[~(np.abs(samples) < MAX_HEIGHT) | np.isin(samples, voids)] = np.nan
    east, north = (place.cell * (np.subtract(raster.shape, 1)[::-1] / cells)).tolist()
    cell = east, north
    if not all(0 < side < math.inf for side in cell):
        raise ShapewrightError(f"{path}: the cell size must be above zero, not {min(cell):g}.")
    if not place.is_true:
        cell = _ground_cell(path, terrain.source_units, samples, cell, place.south_west)
    return Elevation(samples, cell, height_unit=place.height_unit)


def scale_tag(extent: tuple[float, float], heights: tuple[float, float] = (0, 1)) -> str:
    """For a heightmap: the metres that it covers, and the heights of 0 and of its full scale."""
    return json.dumps({"extent": extent, "range": heights})


def _own_scale(tag: str) -> Floats | None:
    try:
        found = json.loads(tag)
        scale = np.array([found["extent"], found["range"]], float).reshape(2, 2)
    except (ValueError, TypeError, KeyError):
        return None
    return scale if np.isfinite(scale).all() and (scale[0] > 0).all() else None


def _decoded(bands: Floats, encoding: str) -> Floats:
    weights, black = WEB_TILES[encoding]
    return (np.tensordot(weights, bands, 1) + black).astype(np.float32)


def _colour_encoding(path: str, bands: Floats, raster: Raster) -> str:
    if images.is_grey(bands) or not bands[1:].any() or raster.full_scale != 255:
        return "first_band"
    for name in WEB_TILES:
        heights = _decoded(bands, name)
        # In a picture of colours, red would step at places of its own, each step a cliff.
        steps = np.abs(np.diff(heights))[np.diff(bands[0]) != 0]
        is_smooth = not steps.size or np.median(steps) < WEB_TILES[name][0][0] / 2
        if EARTH[0] < heights.min() and heights.max() < EARTH[1] and is_smooth:
            return name
    raise ShapewrightError(
        f"{path} is in colour, and its colours are not heights in a known code. Set "
        "source_encoding to grey, first_band, terrain_rgb or terrarium."
    )


def _read_esri(path: str, units: str) -> Elevation:
    grid = parse_esri(path, read_text(path, MAX_BYTES), MAX_RESOLUTION)
    cell = _ground_cell(path, units, grid.heights, grid.cell, (grid.west, grid.south))
    return Elevation(grid.heights[::-1], cell)


def _ground_cell(
    path: str, units: str, heights: Floats, cell: tuple[float, float], corner: tuple[float, float]
) -> tuple[float, float]:
    """In metres, for a grid that does not say what its cell size is in."""
    latitude = corner[1] + cell[1] * (len(heights) - 1) / 2
    if units == "degrees" and abs(latitude) >= 90:
        raise ShapewrightError(f"{path} is not in degrees: its latitude would be {latitude:g}.")
    if units == "degrees" or (units == "auto" and _in_degrees(path, heights, cell, *corner)):
        return degrees_in_metres(cell, latitude)
    return cell


def _in_degrees(
    path: str, heights: Floats, cell: tuple[float, float], west: float, south: float
) -> bool:
    rows, columns = heights.shape
    north, east = south + cell[1] * (rows - 1), west + cell[0] * (columns - 1)
    if not (south > -90.5 and north < 90.5 and west > -180.5 and east < 360.5):
        return False
    rises = np.abs(np.concatenate([np.diff(heights, axis=axis).ravel() for axis in (0, 1)]))
    rises = rises[rises > 0]
    slope = float(rises.mean()) / min(cell) if len(rises) else 0
    # Nobody surveys land every few millimetres, and few work in cells of half a degree.
    if min(cell) >= 0.5 and (slope < SURELY_DEGREES or west == south == 0):
        return False
    if min(cell) < 0.5 and slope > SURELY_DEGREES:
        return True
    if slope < SURELY_METRES and (min(cell) >= 0.01 or west == south == 0):
        return False
    raise ShapewrightError(
        f"{path}: a cell size of {cell[0]:g} could be metres or degrees. "
        "Set source_units to say which."
    )
