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
from rasterio.windows import Window

from ..core.arrays import Floats
from ..core.errors import ShapewrightError
from ..core.heightfield.geodesy import degrees_in_metres
from ..core.io.files import read_bytes, require_file
from ..core.io.image_tags import geo_keys
from ..core.libraries import Georeference, Raster
from ..core.map_grid import MapGrid, Patch
from .projections import ANY_MAP, crs_name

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
LINEAR_UNITS, VERTICAL_UNITS = 3076, 4099  # GeoTIFF keys
UNIT_CODES = {9002: 0.3048, 9003: 1200 / 3937}


@contextmanager
def open_raster(path: str, as_stored: bool) -> Iterator[Raster]:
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
            source = stack.enter_context(DatasetReader(name, driver=DRIVERS))
            yield GdalRaster(source, stack, as_stored and source.driver == "GTiff")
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
    is_photograph = is_unmasked = False

    def __init__(self, source: Any, stack: ExitStack, as_stored: bool) -> None:
        self.source = self.grid = source
        self.as_stored = as_stored
        kind, bits = np.dtype(source.dtypes[0]), source.tags(1, "IMAGE_STRUCTURE").get("NBITS")
        self.has_palette = source.colorinterp[0] == ColorInterp.palette
        self.full_scale = None
        if kind.kind in "ui":
            is_narrow = bits and not self.has_palette
            self.full_scale = 2 ** int(bits) - 1 if is_narrow else int(np.iinfo(kind).max)
        self.is_colour = self.has_palette or (source.count >= 3 and self.full_scale is not None)
        self.has_void_value = source.nodata is not None
        self.tags = source.tags()
        is_mapped = not source.transform.is_identity
        if as_stored:
            is_mapped = geo_keys(source.name) is not None
            self.is_unmasked = self.has_void_value and not is_mapped
        elif source.transform.b or source.transform.d:  # it is turned north up
            crs = source.crs or ANY_MAP
            void: dict[str, Any] = (
                {} if self.has_void_value else {"nodata": math.nan, "dtype": "float32"}
            )
            turned = WarpedVRT(source, src_crs=crs, crs=crs, resampling=Resampling.bilinear, **void)
            self.grid = stack.enter_context(turned)
        self.shape = self.grid.shape
        self.georeference = self._georeference() if is_mapped else None

    def _georeference(self) -> Georeference:
        crs, step, bounds = self.source.crs, self.grid.transform, self.grid.bounds
        cell = abs(step.a), abs(step.e)
        corner = min(bounds[::2]) + cell[0] / 2, min(bounds[1::2]) + cell[1] / 2
        grid = MapGrid(crs_name(crs) if crs else "", corner, cell, self.shape)
        if self.as_stored:
            keys = geo_keys(self.source.name) or {}
            across, up = (UNIT_CODES.get(keys.get(n, 0), 1) for n in (LINEAR_UNITS, VERTICAL_UNITS))
            if not (crs and crs.is_geographic):
                return Georeference(grid, up, (cell[0] * across, cell[1] * across))
            is_area = self.tags.get("AREA_OR_POINT") != "Point"
            latitude = grid.centre[1] + is_area * cell[1] / 2
            return Georeference(grid, up, degrees_in_metres(cell, latitude))
        unit = crs.units_factor[1] if crs and not crs.is_geographic else 1
        if vertical := crs and re.search(r'VERT_CS\[.*?UNIT\["[^"]*",([\d.]+)', crs.to_wkt()):
            unit = float(vertical[1])
        return Georeference(grid, HEIGHT_UNITS.get((self.source.units[0] or "").lower(), unit))

    def read(
        self, shape: tuple[int, int], colour: bool, patch: Patch | None = None
    ) -> tuple[Floats, Floats]:
        grid, (rows, columns) = self.grid, patch or map(range, self.shape)
        is_turned = self.georeference and not self.as_stored
        up = 1 if is_turned and grid.transform.e > 0 else -1
        across = -1 if is_turned and grid.transform.a < 0 else 1
        top = rows.start if up > 0 else self.shape[0] - rows.stop
        left = columns.start if across > 0 else self.shape[1] - columns.stop
        window = Window.from_slices((top, top + len(rows)), (left, left + len(columns)))
        # Colours may encode heights, and then cannot be averaged.
        is_coded = self.has_palette or (self.is_colour and not self.is_photograph)
        method = Resampling.nearest if is_coded else Resampling.average
        part = {"out_shape": shape, "window": window, "resampling": method}
        bands = [1, 2, 3] if colour and self.is_colour and not self.has_palette else [1]
        samples = grid.read(bands, out_dtype="float32", **part)
        if MaskFlags.all_valid in grid.mask_flag_enums[0] or self.is_unmasked:
            opacity = np.broadcast_to(np.float32(1), shape)
        else:
            opacity = grid.read_masks(bands, **part).max(axis=0) / np.float32(255)
        if self.has_palette:
            table = np.zeros((65536, 4), np.float32)
            for index, entry in self.source.colormap(1).items():
                table[index] = entry
            painted = table[samples[0].astype(np.uint16)]
            samples, opacity = np.moveaxis(painted[..., :3], 2, 0), painted[..., 3] / 255
        scale, offset = self.source.scales[0], self.source.offsets[0]
        if (scale, offset) != (1, 0) and not self.as_stored:
            samples = (samples * np.float64(scale) + offset).astype(np.float32)
        return samples[..., ::up, ::across], opacity[::up, ::across]
