"""Write a terrain's heightmaps and maps, one file for each tile."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ... import libraries
from ...arrays import Floats
from ...errors import ShapewrightError
from ...heightfield.grids import resampled
from ...io.completeness import require_complete
from ...io.export_item import Request
from ...io.formats import Format, Purpose
from ...io.image_tags import add_tag
from .maps import UNITY_SIZES, UNREAL_SIZES, TerrainMaps, engine_side
from .place_settings import MAX_RESOLUTION
from .sources import SCALE_TAG, scale_tag

MAX_TILE_FILES = 64  # a side


@dataclass(frozen=True, eq=False)
class TileWriter:
    """A grid over all the land, how to save each tile in turn, and what to tell the user."""

    grid: Floats
    save: Callable[[str, Floats], None]
    note: str = ""
    south_first: bool = False  # whether tiles are counted from the south, as the rows are


def write_tiles(
    request: Request, suffix: str, plan_for: Callable[[TerrainMaps], TileWriter]
) -> str:
    (item,) = request.items
    terrain: Any = item.settings
    if not terrain.tile and terrain.tiles > MAX_TILE_FILES:
        raise ShapewrightError(
            f"{terrain.tiles**2:,} tiles would each get a file; the limit is {MAX_TILE_FILES} a "
            "side. Choose one tile, or sweep those that you need."
        )
    maps = item.snapshot()
    if not isinstance(maps, TerrainMaps):
        maps = TerrainMaps.of(terrain)
    plan, count = plan_for(maps), maps.tiles_a_side
    if count == 1:
        plan.save(request.path, plan.grid)
        return plan.note

    stem, ending = request.path[: -len(suffix)], request.path[-len(suffix) :]
    # Unreal looks for the tile's numbers just before the last suffix.
    if suffix.startswith(".unreal"):
        stem, ending = os.path.splitext(request.path)
    for column, row in maps.tiles():
        number = row if plan.south_first else count - 1 - row
        plan.save(f"{stem}_x{column}_y{number}{ending}", maps.tile_of(plan.grid, column, row))
    corner = "south-west" if plan.south_first else "north-west"
    first = f"{os.path.basename(stem)}_x0_y0{ending}"
    return f"{count} × {count} tiles, from {first} in the {corner}.\n{plan.note}".strip()


def _picture(depth: int, tag: str = "") -> Callable[[str, Floats], None]:
    def save(path: str, samples: Floats) -> None:
        libraries.provided().write_image(path, samples, depth)
        if tag:
            require_complete(path)
            add_tag(path, SCALE_TAG, tag)

    return save


def _save_steps(maps: TerrainMaps, path: str, heights: Floats, full_scale: int = 65535) -> None:
    steps = maps.sixteen_bits(heights, full_scale)
    if path.lower().endswith(".png"):
        steps /= np.float32(65535)
        top = maps.lowest + maps.relief * 65535 / full_scale
        _picture(16, scale_tag(maps.tile_size, (maps.lowest, top)))(path, steps)
    else:
        Path(path).write_bytes(steps[::-1].astype("<u2").tobytes())


def _extent(maps: TerrainMaps) -> str:
    (rows, columns), (east, north) = maps.tile_shape, maps.tile_size
    return f"{columns} × {rows} samples over {east:.7g} × {north:.7g} m"


def sixteen_bits(maps: TerrainMaps) -> TileWriter:
    top = maps.lowest + maps.relief
    note = f"{_extent(maps)}, north row first. 0 is {maps.lowest:.8g} m; 65535 is {top:.8g} m."
    return TileWriter(maps.land.heights, partial(_save_steps, maps), note)


def metres(maps: TerrainMaps) -> TileWriter:
    return TileWriter(
        maps.land.heights,
        _picture(32, scale_tag(maps.tile_size)),
        f"{_extent(maps)}, in metres.",
    )


def unity(maps: TerrainMaps) -> TileWriter:
    side, (east, north) = engine_side(maps.tile_shape, UNITY_SIZES), maps.tile_size

    def save(path: str, tile: Floats) -> None:
        _save_steps(maps, path, resampled(tile, side, side)[::-1], 65536)

    note = (
        f"In Unity's Import Raw: Depth 16 bit, Resolution {side}, Byte Order Windows, "
        f"Flip Vertically off,\nTerrain Size X {east:.7g}, Y {maps.relief or 1:.8g}, "
        f"Z {north:.7g}. Set the terrain's Position Y to {maps.lowest:.8g}."
    )
    return TileWriter(maps.land.heights, save, note, south_first=True)


def unreal(maps: TerrainMaps) -> TileWriter:
    side = engine_side(maps.tile_shape, UNREAL_SIZES)
    east, north = (100 * length / (side - 1) for length in maps.tile_size)

    def save(path: str, tile: Floats) -> None:
        _save_steps(maps, path, resampled(tile, side, side), 65536)

    relief = maps.relief or 1
    note = (
        f"In Unreal's Landscape import, for {side} × {side}: Scale X {east:.7g}, Y {north:.7g}, "
        f"Z {relief * 100 / 512:.10g};\nLocation Z {100 * (maps.lowest + relief / 2):.8g}."
    )
    return TileWriter(maps.land.heights, save, note)


def godot(maps: TerrainMaps) -> TileWriter:
    # Terrain3D has one spacing for both axes.
    spacing = min(maps.land.spacing)
    columns, rows = (max(round(length / spacing), 1) + 1 for length in maps.tile_size)
    if max(columns, rows) > 2 * MAX_RESOLUTION:
        raise ShapewrightError(
            f"With square cells, Godot's heightmap would be {columns:,} × {rows:,}; the limit is "
            f"{2 * MAX_RESOLUTION:,} a side. The cells of this land are too far from square."
        )
    note = (
        f"In Godot's Terrain3D importer, for {columns} × {rows}: Vertex Spacing {spacing:.7g}, "
        "Import Scale 1, Height Offset 0."
    )
    return TileWriter(
        maps.land.heights,
        lambda path, tile: _picture(32, scale_tag(maps.tile_size))(
            path, resampled(tile, rows, columns)
        ),
        note,
    )


def esri(maps: TerrainMaps) -> TileWriter:
    (west, south), (east, north) = maps.facts["south_west"], maps.land.spacing
    cell = f"cellsize {east!r}" if east == north else f"dx {east!r}\ndy {north!r}"

    corners = (
        (west + column * maps.tile_size[0], south + row * maps.tile_size[1])
        for column, row in maps.tiles()
    )

    def save(path: str, tile: Floats) -> None:
        x, y = next(corners)
        header = (
            f"ncols {tile.shape[1]}\nnrows {len(tile)}\nxllcenter {x!r}\nyllcenter {y!r}\n{cell}"
        )
        np.savetxt(path, tile[::-1], "%.9g", header=header, comments="")

    return TileWriter(maps.land.heights, save)


def normal_map(maps: TerrainMaps) -> TileWriter:
    return TileWriter(maps.normal_map(), _picture(8), "Red is east and green is north (OpenGL).")


def colour_map(maps: TerrainMaps) -> TileWriter:
    return TileWriter(maps.colour_map(), _picture(8))


def splat_map(maps: TerrainMaps) -> TileWriter:
    return TileWriter(
        maps.splat_map(), _picture(8), "Red is sand, green grass, blue rock, alpha snow."
    )


def flow_map(maps: TerrainMaps) -> TileWriter:
    return TileWriter(maps.flow(), _picture(16))


def road_map(maps: TerrainMaps) -> TileWriter:
    return TileWriter(maps.road_map(), _picture(8))


FORMATS = {
    suffix: Format(
        label, partial(write_tiles, suffix=suffix, plan_for=writer), purpose=Purpose.ENGINE
    )
    for suffix, label, writer in (
        (".unity.raw", "Heightmap for Unity", unity),
        (".unreal.png", "Heightmap for Unreal", unreal),
        (".unreal.r16", "Raw Heightmap for Unreal", unreal),
        (".godot.exr", "Heightmap for Godot", godot),
        (".png", "16-bit Heightmap", sixteen_bits),
        (".r16", "Raw Heightmap", sixteen_bits),
        (".raw", "Raw Heightmap", sixteen_bits),
        (".exr", "Heights in Metres", metres),
        (".asc", "ESRI Grid", esri),
        (".normal.png", "Normal Map", normal_map),
        (".colour.png", "Colour Map", colour_map),
        (".color.png", "Colour Map", colour_map),
        (".splat.png", "Splat Map", splat_map),
        (".flow.png", "Flow Map", flow_map),
        (".road.png", "Road Mask", road_map),
    )
}
