"""Read real elevation (docs/heightmaps.md)."""

import math
import os
import re
from dataclasses import dataclass, replace

import numpy as np

from .. import images
from ..errors import ShapewrightError, unknown
from ..files import read_bytes, read_text
from ..mesh import Floats
from ..tiff import geo_tags
from . import MOST_RESOLUTION
from .esri import MOST_HEIGHT, EsriGrid, parse_esri
from .grids import voids_filled
from .raw import parse_raw

MOST_BYTES = 1_000_000_000
SRTM_SIDES = (1201, 3601)
SRTM_VOID = -32768
USUAL_VOIDS = (SRTM_VOID, -32767, -9999, -99999)
# Read as metres, a grid in degrees would have a mean slope in the thousands.
SURELY_METRES, SURELY_DEGREES = 3, 20


@dataclass(frozen=True, eq=False)
class Elevation:
    """Float32 samples, south row first, and the (east, north) metres between them, if known."""

    heights: Floats
    spacing: tuple[float, float] | None = None
    in_metres: bool = True  # otherwise the samples give only the shape


def read_elevation(path: str, units: str, columns: int | None) -> Elevation:
    readers = {
        ".hgt": lambda: _read_srtm(path),
        ".asc": lambda: _read_esri(path, units),
        **dict.fromkeys((".png", ".exr", ".tif", ".tiff"), lambda: _read_picture(path)),
        **dict.fromkeys((".r16", ".raw"), lambda: _read_raw(path, columns)),
    }
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in readers:
        raise unknown("elevation format", suffix or path, readers)
    found = readers[suffix]()
    if np.isnan(found.heights).all():
        raise ShapewrightError(f"{path} holds no heights: every sample is marked as missing.")
    return replace(found, heights=voids_filled(np.ascontiguousarray(found.heights)))


def _read_raw(path: str, columns: int | None) -> Elevation:
    samples = parse_raw(path, read_bytes(path, MOST_BYTES), columns, MOST_RESOLUTION)
    is_south_first = path.lower().endswith(".unity.raw")
    return Elevation(samples if is_south_first else samples[::-1], in_metres=False)


def _read_picture(path: str) -> Elevation:
    (samples, alpha), tags = images.read(path), geo_tags(path)
    if min(samples.shape) < 2:
        raise ShapewrightError(f"{path} is a single line of pixels; land needs at least 2 × 2.")
    if alpha.any():
        samples[alpha == 0] = np.nan
    if tags is None:
        samples[~(np.abs(samples) < MOST_HEIGHT) | np.isin(samples, USUAL_VOIDS)] = np.nan
        return Elevation(samples, in_metres=bool((np.abs(samples) > 1.5).any()))

    if tags.full_scale > 1:
        samples = np.rint(samples * np.float64(tags.full_scale)).astype(np.float32)
        # The lowest signed number is read as the one above it.
        samples[samples <= -tags.full_scale] = np.nan
    voids = USUAL_VOIDS if tags.void is None else np.float32(tags.void)
    samples[~(np.abs(samples) < MOST_HEIGHT) | np.isin(samples, voids)] = np.nan
    cell = tags.cell
    if tags.north is not None:
        cell = _in_metres(cell, tags.north - cell[1] * (len(samples) - 1) / 2)
    if not all(0 < side < math.inf for side in cell):
        raise ShapewrightError(f"{path}: the cell size must be above zero, not {min(cell):g}.")
    return Elevation(samples * np.float32(tags.height_unit), cell)


def _read_srtm(path: str) -> Elevation:
    data = read_bytes(path, MOST_BYTES)
    side = math.isqrt(len(data) // 2)
    if side not in SRTM_SIDES or len(data) != 2 * side * side:
        sizes = " or ".join(f"{2 * side * side:,}" for side in SRTM_SIDES)
        raise ShapewrightError(
            f"{path} has {len(data):,} bytes, but an SRTM tile has {sizes}. Is it cut off?"
        )
    corner = re.search(r"([NS])([0-8]\d)[EW][01]\d\d", os.path.basename(path).upper())
    if not corner:
        raise ShapewrightError(
            f"{path}: an SRTM tile's width depends on its latitude, which only its name gives. "
            "Keep the corner in the name, as in N44W072.hgt."
        )
    south = int(corner[2]) * (1 if corner[1] == "N" else -1)
    samples = np.frombuffer(data, ">i2").reshape(side, side)
    heights = np.where(samples == SRTM_VOID, np.float32("nan"), samples.astype(np.float32))
    return Elevation(heights[::-1], _in_metres((1 / (side - 1),) * 2, south + 0.5))


def _read_esri(path: str, units: str) -> Elevation:
    grid = parse_esri(path, read_text(path, MOST_BYTES), MOST_RESOLUTION)
    latitude = grid.south + grid.cell[1] * (len(grid.heights) - 1) / 2
    if units == "degrees" and abs(latitude) >= 90:
        raise ShapewrightError(f"{path} is not in degrees: its latitude would be {latitude:g}.")
    if units == "degrees" or (units == "auto" and _in_degrees(path, grid)):
        return Elevation(grid.heights[::-1], _in_metres(grid.cell, latitude))
    return Elevation(grid.heights[::-1], grid.cell)


def _in_degrees(path: str, grid: EsriGrid) -> bool:
    rows, columns = grid.heights.shape
    north = grid.south + grid.cell[1] * (rows - 1)
    east = grid.west + grid.cell[0] * (columns - 1)
    if not (grid.south > -90.5 and north < 90.5 and grid.west > -180.5 and east < 360.5):
        return False
    rises = np.abs(np.concatenate([np.diff(grid.heights, axis=axis).ravel() for axis in (0, 1)]))
    rises = rises[rises > 0]
    slope = float(rises.mean()) / min(grid.cell) if len(rises) else 0
    # Nobody surveys land every few millimetres, and few work in cells of half a degree.
    if min(grid.cell) >= 0.5 and (slope < SURELY_DEGREES or grid.west == grid.south == 0):
        return False
    if min(grid.cell) < 0.5 and slope > SURELY_DEGREES:
        return True
    if slope < SURELY_METRES and (min(grid.cell) >= 0.01 or grid.west == grid.south == 0):
        return False
    raise ShapewrightError(
        f"{path}: a cell size of {grid.cell[0]:g} could be metres or degrees. "
        "Set source_units to say which."
    )


def _in_metres(degrees: tuple[float, ...], latitude: float) -> tuple[float, float]:
    """The length of (east, north) steps on the WGS 84 ellipsoid."""
    equator, eccentricity_squared = 6_378_137.0, 0.00669437999014
    angle = math.radians(latitude)
    bulge = 1 - eccentricity_squared * math.sin(angle) ** 2
    east = equator * math.cos(angle) / math.sqrt(bulge)
    north = equator * (1 - eccentricity_squared) / bulge**1.5
    return math.radians(degrees[0]) * east, math.radians(degrees[1]) * north
