"""The part of one or several elevation files that a terrain shows, on one grid."""

import os
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...heightfield import places
from ...heightfield.grids import bordered, voids_filled
from ...io.geodata import read_border
from ...map_grid import Box, MapGrid, Patch, box_around, overlap
from .location import degrees_for
from .place_settings import MAX_RESOLUTION
from .settings import TerrainSettings
from .sources import Elevation, ElevationFile, opened

MAX_SAMPLES = 50_000**2
READ_WHOLE = 4097  # samples a side; a larger raster is read at the resolution asked for


def read_elevation(terrain: TerrainSettings) -> Elevation:
    with opened(terrain, terrain.source) as first:
        if terrain.mosaic_files:
            found = _mosaic(terrain, first)
        else:
            patch = _cropped(terrain, first.grid, first.path)
            found = first.read(patch, _shape_to_read(first.path, patch, terrain.source_side))
    if np.isnan(found.heights).all():
        part = " in the crop" if terrain.crop or terrain.outline_file else ""
        raise ShapewrightError(
            f"{terrain.source} holds no heights{part}: every sample is marked as missing."
        )
    return replace(found, heights=voids_filled(np.ascontiguousarray(found.heights)))


def source_grid(terrain: TerrainSettings) -> MapGrid:
    """That of the cropped source, at its own resolution."""
    with opened(terrain, terrain.source) as first:
        if terrain.mosaic_files:
            return _laid_out(terrain, first)[0]
        return first.grid.within(_cropped(terrain, first.grid, first.path))


def _cropped(terrain: TerrainSettings, grid: MapGrid, name: str) -> Patch:
    if terrain.crop and terrain.crop_units == "map":
        west, south, east, north = terrain.crop
        what, box, crs, margin = "The crop", (west, south, east, north), grid.crs, 0
    elif terrain.crop:
        west, south, east, north = terrain.crop
        what, box, margin = "The crop", (west, south, east + 360 * (east < west), north), 0
        crs = degrees_for("A crop in degrees", grid.crs, name)
    elif terrain.outline_file:
        crs = degrees_for("An outline file", grid.crs, name)
        points = np.concatenate(read_border(terrain.outline_file))
        what, box, margin = terrain.outline_file, box_around(points), 1
    else:
        return grid.whole
    on_map = places.box_on_map(box, crs, grid)
    if on_map is None or not overlap(on_map, grid.box):
        raise ShapewrightError(
            f"{what} ({places.described(box, crs)}) is outside {name}, which covers "
            f"{places.described(grid.box, grid.crs)}."
        )
    patch = grid.clipped(grid.patch(on_map, margin))
    if min(map(len, patch)) < 2:
        raise ShapewrightError(f"{what} covers less than one cell of {name}.")
    return patch


def _shape_to_read(name: str, patch: Patch, side: int | None) -> tuple[int, int]:
    """`side` is how many samples are wanted along the longer side; with None, all."""
    shape = rows, columns = len(patch[0]), len(patch[1])
    size = f"{name} is {columns:,} × {rows:,} pixels"
    if rows * columns > MAX_SAMPLES:
        raise ShapewrightError(f"{size}; the limit is {MAX_SAMPLES:,} in all. Set a crop.")
    longer = max(shape) if side is None or max(shape) <= READ_WHOLE else min(side, max(shape))
    if longer > MAX_RESOLUTION:
        raise ShapewrightError(
            f"{size}; the limit is {MAX_RESOLUTION:,} a side. Set a resolution to read it at, "
            "or a crop."
        )
    rows, columns = (
        max(round((each - 1) * (longer - 1) / (max(shape) - 1)), 1) + 1 for each in shape
    )
    return rows, columns


def _laid_out(
    terrain: TerrainSettings, first: ElevationFile
) -> tuple[MapGrid, list[ElevationFile]]:
    """A mosaic's grid, and the files that it shows, now closed. The first and finest gives it its
    projection and its cells."""
    files = {first.path: first}
    for path in terrain.mosaic_files:
        with opened(terrain, path) as file:
            files[path] = file
    for path, file in files.items():
        if not file.is_mapped or bool(file.grid.crs) != bool(first.grid.crs):
            culprit = first.path if file.grid.crs else path
            raise ShapewrightError(f"{culprit} does not say where it is, which a mosaic needs.")
    grids = {path: file.grid for path, file in files.items()}
    # Rounded, since a degree's length varies a little from one tile to the next.
    finest = sorted(grids, key=lambda path: float(f"{places.ground_cell(grids[path])[1]:.2g}"))
    _require_adjoining(grids, first.grid)

    shown = _covering(terrain, grids, first.grid)
    finest = [path for path in finest if overlap(_box_on(grids[path], first.grid, 0.5), shown.box)]
    if not finest:
        where = places.described(shown.box, shown.crs)
        raise ShapewrightError(f"The crop ({where}) is outside every file of the mosaic.")
    return _covering(terrain, grids, grids[finest[0]]), [files[path] for path in finest]


def _mosaic(terrain: TerrainSettings, first: ElevationFile) -> Elevation:
    shown, files = _laid_out(terrain, first)
    shown = shown.resampled(_shape_to_read("The mosaic", shown.whole, terrain.source_side))
    heights = np.full(shown.shape, np.nan, np.float32)
    for each in files:
        patch = shown.clipped(shown.patch(_box_on(each.grid, shown, 0.5), 1))
        part = heights[patch[0].start : patch[0].stop, patch[1].start : patch[1].stop]
        if (is_missing := np.isnan(part)).any():
            with opened(terrain, each.path) as file:
                onto = shown.within(patch)
                if wanted := patch_for(file.grid, onto):
                    read = file.grid.within(wanted[0]).averaged(wanted[1])
                    found = _resampled(file.read(*wanted).heights, read, onto)
                    np.copyto(part, found, where=is_missing)
    unit = files[0].height_unit
    return Elevation(heights, shown, places.ground_cell(shown), is_mapped=True, height_unit=unit)


def _resampled(heights: Floats, grid: MapGrid, onto: MapGrid) -> Floats:
    """The slope runs on to the outer edge of the cells, or each seam would be a step."""
    found = places.warped(heights[None], grid, onto)[0]
    rows, columns = (range(-1, count + 1) for count in grid.shape)
    sloping = places.warped(bordered(heights)[None], grid.within((rows, columns)), onto)[0]
    return np.where(np.isnan(found) | np.isnan(sloping), found, sloping)


def patch_for(grid: MapGrid, onto: MapGrid) -> tuple[Patch, tuple[int, int]] | None:
    """The part of a grid to warp onto another, and the shape to average it down to first."""
    if (box := places.box_on_map(onto.box, onto.crs, grid)) is None:
        return None
    wanted = grid.patch(box, 2)
    patch = grid.clipped(wanted)
    if min(map(len, patch)) < 2:
        return None
    finer = min(len(each) / (count + 4) for each, count in zip(wanted, onto.shape, strict=True))
    rows, columns = (max(round(len(each) / (finer if finer > 1.5 else 1)), 2) for each in patch)
    return patch, (rows, columns)


def _box_on(grid: MapGrid, other: MapGrid, cells: float = 0) -> Box:
    """A grid's box, grown by so many of its cells, in the other's system."""
    (west, south, east, north), (across, up) = grid.box, np.multiply(grid.cell, cells).tolist()
    grown = west - across, south - up, east + across, north + up
    if (box := places.box_on_map(grown, grid.crs, other)) is None:
        raise ShapewrightError(
            f"The mosaic's files do not adjoin: one covers {places.described(grid.box, grid.crs)}"
            f", and another {places.described(other.box, other.crs)}."
        )
    return box


def _covering(terrain: TerrainSettings, grids: dict[str, MapGrid], lattice: MapGrid) -> MapGrid:
    corners = np.array([_box_on(each, lattice) for each in grids.values()]).reshape(-1, 2)
    whole = lattice.within(lattice.patch(box_around(corners)))
    return whole.within(_cropped(terrain, whole, "the mosaic"))


def _require_adjoining(grids: dict[str, MapGrid], first: MapGrid) -> None:
    apart = {path: _box_on(grid, first, 0.75) for path, grid in grids.items()}
    joined = [apart.pop(next(iter(apart)))]
    for box in joined:
        joined += [apart.pop(path) for path in list(apart) if overlap(box, apart[path])]
    for path in apart:
        (name, start), other = next(iter(grids.items())), grids[path]
        raise ShapewrightError(
            f"{os.path.basename(path)} ({places.described(other.box, other.crs)}) does not adjoin "
            f"{os.path.basename(name)} ({places.described(start.box, start.crs)}) or its "
            "neighbours. Add the files that lie between them."
        )
