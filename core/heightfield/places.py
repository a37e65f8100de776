"""Between map grids, and latitude and longitude. Plain degrees need no library."""

from dataclasses import replace

import numpy as np

from .. import libraries
from ..arrays import Floats
from ..map_grid import WGS84, Box, MapGrid, box_around, round_box
from .geodesy import degrees_in_metres


def degrees_of(crs: str) -> str:
    """The system of longitude and latitude on a map's own planet; empty if it names none."""
    return crs if crs in ("", WGS84) else libraries.provided().projections().degrees(crs)


def is_geographic(crs: str) -> bool:
    return crs == WGS84 or (bool(crs) and libraries.provided().projections().unit(crs) is None)


def ground_cell(grid: MapGrid) -> tuple[float, float]:
    """The metres from the middle sample to the next, east and north."""
    if grid.crs == WGS84:
        return degrees_in_metres(grid.cell, grid.centre[1])
    return libraries.provided().projections().ground_cell(grid) if grid.crs else grid.cell


def _reprojected(points: Floats, crs: str, into: str) -> Floats:
    if crs == into:
        return points.astype(float)
    return libraries.provided().projections().reprojected(points, crs, into)


def onto_map(points: Floats, crs: str, grid: MapGrid) -> Floats:
    """(n, 2) points of another system, in the grid's; NaN for those that it cannot show."""
    found = _reprojected(points, crs, grid.crs)
    found[~np.isfinite(found).all(axis=1)] = np.nan
    if is_geographic(grid.crs):  # whose longitudes may run from 0 to 360, or across 180
        longitudes = found[:, 0]
        is_known = ~np.isnan(longitudes)
        if is_known.any() and np.ptp(longitudes[is_known]) < 360:
            longitudes[is_known] = np.unwrap(longitudes[is_known], period=360)
            middle = (np.nanmin(longitudes) + np.nanmax(longitudes)) / 2
            longitudes -= 360 * round((middle - grid.centre[0]) / 360)
    return found


def box_on_map(box: Box, crs: str, grid: MapGrid) -> Box | None:
    """The box of the grid's system that covers one of another."""
    points = onto_map(round_box(box), crs, grid)
    points = points[~np.isnan(points[:, 0])]
    return box_around(points) if len(points) else None


def in_degrees(points: Floats, crs: str) -> Floats:
    """(n, 2) longitudes, from -180 to 180, and latitudes."""
    found = _reprojected(points, crs, degrees_of(crs))
    found[:, 0] -= 360 * np.rint(found[:, 0] / 360)
    return found


def warped(bands: Floats, grid: MapGrid, onto: MapGrid) -> Floats:
    """(bands, rows, columns) on another grid, bilinear; NaN where they do not reach."""
    if is_geographic(grid.crs) and is_geographic(onto.crs):
        turns = round((grid.centre[0] - onto.centre[0]) / 360)
        grid = replace(grid, south_west=(grid.south_west[0] - 360 * turns, grid.south_west[1]))
    return libraries.provided().projections().warped(bands, grid, onto)


def described(box: Box, crs: str) -> str:
    """For a message."""
    if not degrees_of(crs):
        return "x {0:.9g} to {2:.9g}, y {1:.9g} to {3:.9g}".format(*box)
    degrees = box if crs == WGS84 else box_around(in_degrees(round_box(box), crs))
    return "longitude {0:.4f} to {2:.4f}, latitude {1:.4f} to {3:.4f}".format(*degrees)
