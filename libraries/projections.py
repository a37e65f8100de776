"""Map projections and georeferenced files, by PROJ and GDAL through rasterio."""

import math
import re
from typing import Any

import numpy as np
import rasterio
from rasterio import warp
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS
from rasterio.enums import Resampling
from rasterio.errors import CRSError

from ..core.arrays import Floats
from ..core.errors import ShapewrightError
from ..core.heightfield.geodesy import WGS84_RADIUS, degrees_in_metres
from ..core.map_grid import WGS84, MapGrid

ANY_MAP = "EPSG:3857"  # for grids that name none
# A map whose scale is this near true, as UTM's is, keeps its round cell size.
TRUE_SCALE = 0.001
UNIT_NAMES = {1: "metre", 0.3048: "foot", 1200 / 3937: "US survey foot", 0.01: "cm"}


def crs_name(crs: CRS) -> str:
    code = re.search(r'AUTHORITY\["EPSG","(\d+)"\]\]$', text := crs.to_wkt())
    return f"EPSG:{code[1]}" if code else text


def _ellipsoid(crs: CRS) -> tuple[float, float] | None:
    """Its radius and flattening. A site's own grid has none."""
    body = re.search(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([\d.e+]+),([\d.]+)', crs.to_wkt())
    return body and (float(body[1]), 1 / float(body[2]) if float(body[2]) else 0)


def _globe(radius: float, flattening: float) -> str:
    return f"+proj=longlat +a={radius} +b={radius * (1 - flattening)}"


def _affine(grid: MapGrid) -> rasterio.Affine:
    (west, _, _, north), (across, up) = grid.box, grid.cell
    return rasterio.Affine(across, 0, west - across / 2, 0, -up, north + up / 2)


class Proj:
    def from_prj(self, text: str) -> str:
        try:
            with rasterio.Env():
                crs = CRS.from_wkt(text.strip())
                code = crs.to_epsg(confidence_threshold=100)
        except CRSError:
            return ""
        return f"EPSG:{code}" if code else crs_name(crs)

    def to_prj(self, crs: str) -> str:
        return CRS.from_string(crs).to_wkt(version="WKT1_ESRI")

    def unit(self, crs: str) -> float | None:
        found = CRS.from_string(crs)
        return None if found.is_geographic else found.units_factor[1]

    def degrees(self, crs: str) -> str:
        if (body := _ellipsoid(CRS.from_string(crs))) is None:
            return ""
        return WGS84 if abs(body[0] / WGS84_RADIUS - 1) < 0.01 else _globe(*body)

    def reprojected(self, points: Floats, crs: str, into: str) -> Floats:
        try:
            with rasterio.Env(CHECK_WITH_INVERT_PROJ=False):
                return np.array(warp.transform(crs, into, *points.T.tolist())).T
        except CPLE_BaseError:  # some lie off the map
            if len(points) < 64:
                return np.full(points.shape, np.nan)
            return np.concatenate(
                [self.reprojected(x, crs, into) for x in np.array_split(points, 2)]
            )

    def ground_cell(self, grid: MapGrid) -> tuple[float, float]:
        crs, (x, y), cell = CRS.from_string(grid.crs), grid.centre, grid.cell
        unit, body = crs.units_factor[1], _ellipsoid(crs)
        if body is None:
            return cell[0] * unit, cell[1] * unit
        if crs.is_geographic:
            east, north, latitude = np.degrees(np.array([*cell, y]) * unit)
            return degrees_in_metres((east, north), latitude, *body)
        steps = np.array([(x, y), (x + cell[0], y), (x, y + cell[1])])
        longitude, latitude = np.radians(self.reprojected(steps, grid.crs, _globe(*body))).T
        if not np.isfinite(latitude).all():
            raise ShapewrightError(
                f"The middle of the map, {x:g}, {y:g}, is outside its projection."
            )
        squared = body[1] * (2 - body[1])
        normal = body[0] / np.sqrt(1 - squared * np.sin(latitude) ** 2)
        level = normal * np.cos(latitude) * np.exp(1j * longitude)
        up = normal * (1 - squared) * np.sin(latitude)
        ground = np.hypot(np.abs(level[1:] - level[0]), up[1:] - up[0]).tolist()
        east, north = (
            side * unit if abs(real / (side * unit) - 1) < TRUE_SCALE else real
            for side, real in zip(cell, ground, strict=True)
        )
        return east, north

    def warped(self, bands: Floats, grid: MapGrid, onto: MapGrid) -> Floats:
        result = np.full((len(bands), *onto.shape), np.nan, np.float32)
        warp.reproject(
            np.ascontiguousarray(bands[:, ::-1], np.float32),
            result,
            src_transform=_affine(grid),
            src_crs=grid.crs or ANY_MAP,
            src_nodata=math.nan,
            dst_transform=_affine(onto),
            dst_crs=onto.crs or ANY_MAP,
            dst_nodata=math.nan,
            resampling=Resampling.bilinear,
            XSCALE=1,  # or it would guess a scale for each block, and blur some more than others
            YSCALE=1,
        )
        return result[:, ::-1]

    def write_geotiff(self, path: str, heights: Floats, grid: MapGrid, unit: float) -> None:
        layout = {"height": grid.shape[0], "width": grid.shape[1], "count": 1, "dtype": "float32"}
        packing = {"compress": "deflate", "predictor": 3, "zlevel": 1, "tiled": True}
        place = {"crs": grid.crs or None, "transform": _affine(grid), "nodata": math.nan}
        with rasterio.MemoryFile() as memory:
            file: Any = memory.open(driver="GTiff", **layout, **packing, **place)
            with file:
                file.write(heights[::-1].astype(np.float32), 1)
                file.units = [next((v for k, v in UNIT_NAMES.items() if math.isclose(k, unit)), "")]
            with open(path, "wb") as written:
                written.write(memory.getbuffer())
