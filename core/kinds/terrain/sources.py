"""Read real elevation (docs/heightmaps.md)."""

import json
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...errors import ShapewrightError, unknown
from ...heightfield.geodesy import degrees_in_metres
from ...heightfield.grids import resampled
from ...heightfield.places import ground_cell
from ...io import images
from ...io.esri import MAX_HEIGHT, parse_esri, prj_beside
from ...io.files import read_text
from ...io.raw import RAW_SUFFIXES, RAW_TYPES, read_raw
from ...libraries import Raster
from ...map_grid import WGS84, MapGrid, Patch
from .place_settings import MAX_RESOLUTION
from .settings import TerrainSettings

MAX_BYTES = 1_000_000_000
PROBE = 2049  # samples a side that tell metres from degrees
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


SUFFIXES = (*RASTER_SUFFIXES, ".asc", *RAW_SUFFIXES)


@dataclass(frozen=True, eq=False)
class Elevation:
    """Float32 samples, south row first, and the (east, north) metres between them, if known."""

    heights: Floats
    grid: MapGrid  # in pixels, unless it `is_mapped`
    spacing: tuple[float, float] | None = None
    in_metres: bool = True  # otherwise the samples give only the shape
    is_mapped: bool = False
    height_unit: float = 1  # the metres in one of the file's


@dataclass(frozen=True, eq=False)
class ElevationFile:
    """An open file. `samples` gives a patch at some shape, and whether that holds true heights."""

    path: str
    grid: MapGrid
    samples: Callable[[Patch, tuple[int, int]], tuple[Floats, bool]]
    spacing: tuple[float, float] | None = None  # where that is not to come from the map
    is_mapped: bool = False
    height_unit: float = 1

    def read(self, patch: Patch, shape: tuple[int, int]) -> Elevation:
        heights, in_metres = self.samples(patch, shape)
        if self.height_unit != 1:
            heights = heights * np.float32(self.height_unit)
        own = self.grid.within(patch)
        grid, spacing = own.resampled(shape), self.spacing
        # A degree of longitude has its own length at each latitude.
        if self.is_mapped and (not spacing or (own.crs == WGS84 and own != self.grid)):
            spacing = ground_cell(own)
        if spacing:
            east, north = (spacing * np.divide(grid.cell, own.cell)).tolist()
            spacing = east, north
        return Elevation(heights, grid, spacing, in_metres, self.is_mapped, self.height_unit)


@contextmanager
def opened(terrain: TerrainSettings, path: str) -> Iterator[ElevationFile]:
    def in_units(file: ElevationFile) -> ElevationFile:
        unit = HEIGHT_UNITS.get(terrain.source_height_units, file.height_unit)
        return replace(file, height_unit=unit)

    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".asc":
        yield in_units(_open_esri(path, terrain.source_units))
    elif suffix in RAW_SUFFIXES:
        yield in_units(_open_raw(terrain, path))
    elif suffix in RASTER_SUFFIXES:
        with libraries.provided().open_raster(path, terrain.source_units == "map") as raster:
            yield in_units(_open_raster(terrain, path, raster))
    else:
        raise unknown("elevation format", suffix or path, SUFFIXES)


def _in_pixels(shape: tuple[int, ...]) -> MapGrid:
    return MapGrid("", (0, 0), (1, 1), (shape[0], shape[1]))


def _part(
    samples: Floats, in_metres: bool, patch: Patch, shape: tuple[int, int]
) -> tuple[Floats, bool]:
    rows, columns = patch
    part = samples[rows.start : rows.stop, columns.start : columns.stop]
    return part if part.shape == shape else resampled(part, *shape), in_metres


def _open_raw(terrain: TerrainSettings, path: str) -> ElevationFile:
    named = terrain.source_encoding if terrain.source_encoding in RAW_TYPES else None
    samples, kind = read_raw(path, named, terrain.source_columns, MAX_RESOLUTION)
    in_metres = kind == "float32" and _unplaced(samples)[1]
    return ElevationFile(path, _in_pixels(samples.shape), partial(_part, samples, in_metres))


def _unplaced(samples: Floats) -> tuple[Floats, bool]:
    """Floats with no map to them, and whether they are metres."""
    samples[~(np.abs(samples) < MAX_HEIGHT) | np.isin(samples, DEFAULT_VOIDS)] = np.nan
    return samples, bool((np.abs(samples) > 1.5).any())


def _open_raster(terrain: TerrainSettings, path: str, raster: Raster) -> ElevationFile:
    if min(raster.shape) < 2:
        raise ShapewrightError(f"{path} is a single line of pixels; land needs at least 2 × 2.")
    place, own = raster.georeference, _own_scale(raster.tags.get(SCALE_TAG, ""))

    def read(patch: Patch, shape: tuple[int, int]) -> tuple[Floats, bool]:
        samples, encoding = _samples(path, raster, terrain.source_encoding, patch, shape)
        if own is not None:
            low, high = own[1]
            step = np.float32((high - low) / (raster.full_scale or 1))
            return samples * step + np.float32(low), True
        if place is None:
            return (samples, encoding in WEB_TILES) if raster.full_scale else _unplaced(samples)
        if place.cell and raster.full_scale:  # as stored, even the mean of colours is whole
            samples = np.rint(samples)
        voids = () if raster.has_void_value else DEFAULT_VOIDS
        samples[~(np.abs(samples) < MAX_HEIGHT) | np.isin(samples, voids)] = np.nan
        return samples, True

    if own is not None:
        east, north = (own[0] / np.subtract(raster.shape, 1)[::-1]).tolist()
        return ElevationFile(path, _in_pixels(raster.shape), read, (east, north))
    if place is None:
        return ElevationFile(path, _in_pixels(raster.shape), read)
    grid = place.grid
    if not all(0 < side < math.inf for side in grid.cell):
        raise ShapewrightError(f"{path}: the cell size must be above zero, not {min(grid.cell):g}.")
    if not grid.crs and not place.cell:
        rows, columns = (
            range(max(n - PROBE, 0) // 2, min((n + PROBE) // 2, n)) for n in grid.shape
        )
        corner = replace(grid, south_west=tuple(grid.south_west - np.divide(grid.cell, 2)))
        probe = read((rows, columns), (len(rows), len(columns)))[0]
        grid = replace(grid, crs=_guessed_crs(path, terrain.source_units, probe, corner))
    return ElevationFile(path, grid, read, place.cell, True, place.height_unit)


def _samples(
    path: str, raster: Raster, encoding: str, patch: Patch, shape: tuple[int, int]
) -> tuple[Floats, str]:
    """With NaN where the file is clear, and the encoding that they were in."""
    bands, opacity = raster.read(shape, raster.full_scale is not None or encoding == "grey", patch)
    encoding = _colour_encoding(path, bands, raster) if encoding == "auto" else encoding
    if encoding in WEB_TILES and len(bands) == 3:
        samples = _decoded(bands, encoding)
    else:
        is_mixed = encoding == "grey" and not images.is_grey(bands)
        samples = bands.mean(axis=0) if is_mixed else bands[0]
    # A picture that is wholly clear has an alpha channel by mistake.
    if opacity.any() or raster.georeference or raster.has_void_value:
        samples[opacity == 0] = np.nan
    return samples, encoding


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


def _open_esri(path: str, units: str) -> ElevationFile:
    found = parse_esri(path, read_text(path, MAX_BYTES), MAX_RESOLUTION)
    heights, (rows, columns) = found.heights[::-1], found.heights.shape
    stated = MapGrid("", (found.west, found.south), found.cell, (rows, columns))
    crs, spacing, unit = "", None, 1.0
    if units == "auto" and (prj := prj_beside(path)):
        projections = libraries.provided().projections()
        if crs := projections.from_prj(read_text(prj, 1 << 20)):
            unit = projections.unit(crs) or 1
    if not crs and (crs := _guessed_crs(path, units, heights, stated)):
        spacing = degrees_in_metres(stated.cell, stated.centre[1])
    west, south = (stated.south_west + np.divide(found.cell, 2) * found.is_corner).tolist()
    grid = replace(stated, crs=crs, south_west=(west, south))
    return ElevationFile(path, grid, partial(_part, heights, True), spacing, True, unit)


def _guessed_crs(path: str, units: str, heights: Floats, grid: MapGrid) -> str:
    """For a grid that does not say what its cell size is in: degrees, or else none."""
    if units == "degrees" and abs(latitude := grid.centre[1]) >= 90:
        raise ShapewrightError(f"{path} is not in degrees: its latitude would be {latitude:g}.")
    is_degrees = units == "degrees" or (units != "metres" and _in_degrees(path, heights, grid))
    return WGS84 if is_degrees else ""


def _in_degrees(path: str, heights: Floats, grid: MapGrid) -> bool:
    (west, south, east, north), cell = grid.box, grid.cell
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
