"""A terrain's own files: heightmaps and maps for each tile, engine packages, LODs and prints."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ... import libraries
from ...errors import ShapewrightError
from ...io.export_item import Request, SceneFormat
from ...io.formats import FORMATS as SHARED
from ...io.formats import Format, Purpose
from . import packages
from .baking import baked_levels
from .engines import Godot, Layout, Metres, Unity, Unreal
from .gis_files import Esri, GeoTiff
from .map_files import MAPS, SPLAT_MAP, WEIGHTS, MapKind
from .maps import TerrainMaps
from .prints import write_print
from .selection import other_surfaces, terrain_item

MAX_TILE_FILES = 64  # a side
ADAPTIVE = ("max_error", "max_triangles")
UNLISTED = Purpose(0)


def _maps_of(request: Request) -> TerrainMaps:
    item = terrain_item(request)
    terrain: Any = item.settings
    if not terrain.tile and terrain.tiles > MAX_TILE_FILES:
        raise ShapewrightError(
            f"{terrain.tiles**2:,} tiles would each get a file; the limit is {MAX_TILE_FILES} a "
            "side. Choose one tile, or sweep those that you need."
        )
    maps = item.snapshot()
    return maps if isinstance(maps, TerrainMaps) else TerrainMaps.of(terrain)


def _write_heights(request: Request, suffix: str, layout_type: type[Layout]) -> str:
    layout = layout_type(_maps_of(request))
    return f"{layout.write(request.path, suffix, layout.maps.land.heights)}\n{layout.note}".strip()


def _write_map(request: Request, suffix: str, layout_type: type[Layout], kind: MapKind) -> str:
    layout = layout_type(_maps_of(request))
    grid, save, note = kind.make(layout)
    return f"{layout.write(request.path, suffix, grid, save)}\n{note}".strip()


def _write_package(request: Request, write: Callable[[TerrainMaps, str], str]) -> str:
    return write(_maps_of(request), request.path)


def _write_alone(request: Request, write: Callable[[Request], str | None]) -> str:
    others = other_surfaces(request)
    is_package = request.target.lower().endswith(".zip")
    held = "the terrain, with its own level sea and cover" if is_package else "the terrain alone"
    left_out = others and f"This holds {held}. Left out: {others}."
    return f"{write(request) or ''}\n{left_out}".strip()


def _write_glb(request: Request) -> str | None:
    """The first level of detail is the scene's own export. Each other is a file beside it."""
    item = terrain_item(request)
    terrain: Any = item.settings
    if terrain.lods > 1 and (terrain.solid or terrain.blocks or not terrain.bake_textures):
        raise ShapewrightError("LODs need bake_textures, and land that is not solid or blocks.")
    note = request.export_scene(SceneFormat.GLTF, request)
    if terrain.lods == 1:
        return note
    stem, suffix = os.path.splitext(request.path)
    place, notes = vars(item.placement) | {"name": item.placement.name or "Terrain"}, [note]
    with tempfile.TemporaryDirectory() as folder:
        levels = baked_levels(_maps_of(request).unscaled, folder, range(1, terrain.lods))
        for number, level in enumerate(levels, start=1):
            path = f"{stem}_lod{number}{suffix}"
            libraries.provided().write_models(path, [replace(level.model, **place)])
            notes.append(f"{os.path.basename(path)}: {level.description}.")
    return "\n".join(filter(None, notes))


def _formats() -> dict[str, Format]:
    formats = {
        f".{name}.zip": Format(
            f"{name.title()} Package",
            partial(_write_package, write=write),
            purpose=Purpose.ENGINE,
            options=(*ADAPTIVE, "lods", "texture_size") if name == "godot" else (),
        )
        for name, write in packages.WRITERS.items()
    }
    options = (*ADAPTIVE, "lods", "bake_textures", "texture_size")
    formats[".glb"] = replace(SHARED[".glb"], write=_write_glb, options=options)
    for suffix, scene_format in ((".3mf", SceneFormat.THREE_MF), (".stl", SceneFormat.STL)):
        formats[suffix] = replace(
            SHARED[suffix],
            write=partial(write_print, scene_format=scene_format),
            options=("solid", "flat_water", "map_scale", "bed", "max_error"),
        )
    for suffix, label, layout, purpose in (
        (".unity.raw", "Heightmap for Unity", Unity, Purpose.ENGINE),
        (".unreal.png", "Heightmap for Unreal", Unreal, Purpose.ENGINE),
        (".unreal.r16", "Raw Heightmap for Unreal", Unreal, UNLISTED),
        (".godot.exr", "Heightmap for Godot", Godot, Purpose.ENGINE),
        (".png", "16-bit Heightmap", Layout, Purpose.ENGINE),
        (".r16", "Raw Heightmap", Layout, Purpose.ENGINE),
        (".raw", "Raw Heightmap", Layout, UNLISTED),
        (".exr", "Heights in Metres", Metres, Purpose.ENGINE),
        (".geo.tif", "GeoTIFF", GeoTiff, Purpose.DATA),
        (".asc", "ESRI Grid", Esri, Purpose.DATA),
    ):
        write = partial(_write_heights, suffix=suffix, layout_type=layout)
        formats[suffix] = Format(label, write, purpose=purpose)
    kinds = {**MAPS, "color": MAPS["colour"], "splat": SPLAT_MAP, **WEIGHTS}
    for engine, layout in (("", Layout), (".unreal", Unreal), (".unity", Unity), (".godot", Godot)):
        for name, kind in kinds.items():
            suffix = f"{engine}.{name}.png"
            write = partial(_write_map, suffix=suffix, layout_type=layout, kind=kind)
            is_listed = not engine and (name in MAPS or name == "splat")
            formats[suffix] = Format(
                kind.label, write, purpose=Purpose.ENGINE if is_listed else UNLISTED
            )
    return {
        suffix: replace(
            each,
            write=each.write if suffix in SHARED else partial(_write_alone, write=each.write),
            picks_its_own=True,
        )
        for suffix, each in formats.items()
    }


FORMATS = _formats()
