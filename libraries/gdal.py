"""Pictures and georeferenced rasters, read by GDAL through rasterio. It opens only local files."""

import math
import os
import re
import sys
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.enums import ColorInterp, MaskFlags, Resampling
from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader, MemoryFile
from rasterio.vrt import WarpedVRT
from rasterio.warp import transform as reproject

from ..core.arrays import Floats
from ..core.errors import ShapewrightError
from ..core.heightfield.geodesy import degrees_in_metres
from ..core.io.files import read_bytes, require_file
from ..core.libraries import Georeference, Raster

# None of these can refer to another file or to a server.
DRIVERS = ["GTiff", "PNG", "JPEG", "WEBP", "BMP", "TGA", "SRTMHGT", "USGSDEM", "XYZ"]
OPTIONS = {
    "GDAL_CACHEMAX": 64_000_000,
    "GTIFF_REPORT_COMPD_CS": True,  # the vertical unit too
    "GDAL_ERROR_ON_LIBJPEG_WARNING": True,  # or a file that is cut off would be filled out
    "GDAL_PNG_WHOLE_IMAGE_OPTIM": False,  # the same
    "CPL_VSIL_CURL_ALLOWED_FILENAME": os.devnull,
}
SRTM_SIZES = (2 * 1201**2, 2 * 3601**2)
HEIGHT_UNITS = {"us survey foot": 1200 / 3937, "us-ft": 1200 / 3937, "ft": 0.3048, "foot": 0.3048}
HEIGHT_UNITS |= {
    "feet": 0.3048,
    "m": 1,
    "metre": 1,
    "meter": 1,
    "metres": 1,
    "meters": 1,
    "cm": 0.01,
}
# A map whose scale is this near true, as UTM's is, keeps its round cell size.
TRUE_SCALE = 0.001


@contextmanager
def open_raster(path: str) -> Iterator[Raster]:
    require_file(path, sys.maxsize)
    with ExitStack() as stack:
        stack.enter_context(
            warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning)
        )
        stack.enter_context(rasterio.Env(**OPTIONS))
        try:
            if path.lower().endswith((".hgt", ".zip")):
                name = stack.enter_context(_srtm_tile(path)).name
            else:
                name = Path(_without_foreign_sidecars(path))
            yield GdalRaster(stack.enter_context(DatasetReader(name, driver=DRIVERS)), stack)
        except (RasterioError, CPLE_BaseError, CRSError, zipfile.BadZipFile) as error:
            cause = str(error.__cause__ or error).strip().rstrip(".")
            raise ShapewrightError(
                f"Cannot read {path}: it is cut off, or not what its suffix says ({cause})."
            ) from None


def _without_foreign_sidecars(path: str) -> str:
    """GDAL opens the overviews and masks beside a file with any driver, even one that fetches."""
    folder, name = os.path.split(path)
    for other in os.listdir(folder or "."):
        suffix = other.lower().removeprefix(name.lower())
        if suffix in (".ovr", ".msk", ".aux.xml"):
            with open(os.path.join(folder, other), "rb") as file:
                start = file.read(1 << 24 if suffix == ".aux.xml" else 2)
            if (
                b"OVERVIEW_FILE" in start.upper()
                if suffix == ".aux.xml"
                else start not in (b"II", b"MM")
            ):
                raise ShapewrightError(f"Cannot read {path}: {other} may refer to other files.")
    return path


def _srtm_tile(path: str) -> MemoryFile:
    """Under the one name that GDAL takes, whatever a download has added to it."""
    name, limit = os.path.basename(path), max(SRTM_SIZES) + 1
    if path.lower().endswith(".zip"):
        with zipfile.ZipFile(path) as archive:
            tiles = [each for each in archive.namelist() if each.lower().endswith(".hgt")]
            tiles = [each for each in tiles if not each.startswith("__MACOSX")]
            if len(tiles) != 1:
                raise ShapewrightError(f"{path} must hold one .hgt file, and has {len(tiles)}.")
            with archive.open(tiles[0]) as member:
                name, data = f"{tiles[0]} {name}", member.read(limit)
    else:
        data = read_bytes(path, 2 * limit)
    if len(data) not in SRTM_SIZES:
        sizes = " or ".join(f"{size:,}" for size in SRTM_SIZES)
        raise ShapewrightError(
            f"{path} has {len(data):,} bytes, but an SRTM tile has {sizes}. Is it cut off?"
        )
    if not (corner := re.search(r"[NS][0-8]\d[EW][01]\d\d", name.upper())):
        raise ShapewrightError(
            f"{path}: an SRTM tile's width depends on its latitude, which only its name gives. "
            "Keep the corner in the name, as in N44W072.hgt."
        )
    return MemoryFile(data, filename=f"{corner[0]}.hgt")


class GdalRaster:
    def __init__(self, source: Any, stack: ExitStack) -> None:
        self.source = self.grid = source
        kind, bits = np.dtype(source.dtypes[0]), source.tags(1, "IMAGE_STRUCTURE").get("NBITS")
        self.has_palette = source.colorinterp[0] == ColorInterp.palette
        self.full_scale = None
        if kind.kind in "ui":
            is_narrow = bits and not self.has_palette
            self.full_scale = 2 ** int(bits) - 1 if is_narrow else int(np.iinfo(kind).max)
        self.is_colour = self.has_palette or (source.count >= 3 and self.full_scale is not None)
        self.has_void_value = source.nodata is not None
        self.tags = source.tags()
        if source.transform.b or source.transform.d:
            # Turned north up. Any map will do for one that names none.
            crs = source.crs or "EPSG:3857"
            void: dict[str, Any] = (
                {} if self.has_void_value else {"nodata": math.nan, "dtype": "float32"}
            )
            turned = WarpedVRT(source, src_crs=crs, crs=crs, resampling=Resampling.bilinear, **void)
            self.grid = stack.enter_context(turned)
        self.shape = self.grid.shape
        self.georeference = None if source.transform.is_identity else self._georeference()

    def _georeference(self) -> Georeference:
        crs, step, bounds = self.source.crs, self.grid.transform, self.grid.bounds
        cell, corner = (abs(step.a), abs(step.e)), (min(bounds[::2]), min(bounds[1::2]))
        stated = HEIGHT_UNITS.get((self.source.units[0] or "").lower())
        if not crs:
            return Georeference(cell, False, corner, stated or 1)
        text, unit = crs.to_wkt(), crs.units_factor[1]
        if vertical := re.search(r'VERT_CS\[.*?UNIT\["[^"]*",([\d.]+)', text):
            stated = stated or float(vertical[1])
        body = re.search(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([\d.e+]+),([\d.]+)', text)
        if body is None:  # a site's own grid
            return Georeference((cell[0] * unit, cell[1] * unit), True, corner, stated or unit)
        radius, flattening = float(body[1]), 1 / float(body[2]) if float(body[2]) else 0
        x, y = sum(bounds[::2]) / 2, sum(bounds[1::2]) / 2
        if crs.is_geographic:
            east, north, latitude = np.degrees(np.array([*cell, y]) * unit)
            true = degrees_in_metres((east, north), latitude, radius, flattening)
            return Georeference(true, True, corner, stated or 1)
        ground = _ground_steps(crs, (x, y), cell, radius, flattening)
        east, north = (
            side * unit if abs(real / (side * unit) - 1) < TRUE_SCALE else real
            for side, real in zip(cell, ground, strict=True)
        )
        return Georeference((east, north), True, corner, stated or unit)

    def read(self, shape: tuple[int, int], colour: bool) -> tuple[Floats, Floats]:
        grid = self.grid
        # Colours may encode heights, and then cannot be averaged.
        method = Resampling.nearest if self.is_colour else Resampling.average
        bands = [1, 2, 3] if colour and self.is_colour and not self.has_palette else [1]
        samples = grid.read(bands, out_shape=shape, out_dtype="float32", resampling=method)
        if MaskFlags.all_valid in grid.mask_flag_enums[0]:
            opacity = np.broadcast_to(np.float32(1), shape)
        else:
            opacity = grid.read_masks(1, out_shape=shape, resampling=method) / np.float32(255)
        if self.has_palette:
            table = np.zeros((65536, 4), np.float32)
            for index, entry in self.source.colormap(1).items():
                table[index] = entry
            painted = table[samples[0].astype(np.uint16)]
            samples, opacity = np.moveaxis(painted[..., :3], 2, 0), painted[..., 3] / 255
        scale, offset = self.source.scales[0], self.source.offsets[0]
        if (scale, offset) != (1, 0):
            samples = (samples * np.float64(scale) + offset).astype(np.float32)
        is_south_first = self.georeference and grid.transform.e > 0
        order = (
            ...,
            np.s_[:: 1 if is_south_first else -1],
            np.s_[:: 1 if grid.transform.a > 0 else -1],
        )
        return samples[order], opacity[order]


def _ground_steps(
    crs: Any,
    centre: tuple[float, float],
    cell: tuple[float, float],
    radius: float,
    flattening: float,
) -> Floats:
    """The straight distances to the next cell along each of a map's axes."""
    (x, y), (east, north) = centre, cell
    globe = f"+proj=longlat +a={radius} +b={radius * (1 - flattening)}"
    longitude, latitude = np.radians(reproject(crs, globe, [x, x + east, x], [y, y, y + north]))
    squared = flattening * (2 - flattening)
    normal = radius / np.sqrt(1 - squared * np.sin(latitude) ** 2)
    level = normal * np.cos(latitude) * np.exp(1j * longitude)
    up = normal * (1 - squared) * np.sin(latitude)
    return np.hypot(np.abs(level[1:] - level[0]), up[1:] - up[0])
