"""Write a terrain's heightmaps and maps, one file for each tile."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....core.mesh import Floats
from ....core.steps import finish
from ....core.terrain.grids import resampled
from ....core.terrain.land import shape_land
from ....core.terrain.maps import UNITY_SIZES, UNREAL_SIZES, Survey, engine_side
from ...headless.formats import Request
from ...headless.subject import SceneSubject


@dataclass(frozen=True, eq=False)
class Plan:
    """A grid over all the land, how to save each tile in turn, and what to tell the user."""

    grid: Floats
    save: Callable[[str, Floats], None]
    note: str = ""
    south_first: bool = False  # whether tiles are counted from the south, as the rows are


def write_tiles(request: Request, suffix: str, plan_for: Callable[[Survey], Plan]) -> str:
    (subject,) = request.subjects
    terrain: Any = subject.settings
    if isinstance(subject, SceneSubject):
        from .survey import scene_survey

        survey = scene_survey(subject.obj, terrain)
    else:
        survey = Survey(terrain, finish(shape_land(terrain)))
    plan, count = plan_for(survey), survey.tiles_a_side
    if count == 1:
        plan.save(request.path, plan.grid)
        return plan.note

    stem, ending = request.path[: -len(suffix)], request.path[-len(suffix) :]
    # Unreal looks for the tile's numbers just before the last suffix.
    if suffix.startswith(".unreal"):
        stem, ending = os.path.splitext(request.path)
    for column, row in survey.tiles():
        number = row if plan.south_first else count - 1 - row
        plan.save(f"{stem}_x{column}_y{number}{ending}", survey.tile_of(plan.grid, column, row))
    corner = "south-west" if plan.south_first else "north-west"
    first = f"{os.path.basename(stem)}_x0_y0{ending}"
    return f"{count} × {count} tiles, from {first} in the {corner}.\n{plan.note}".strip()


def _picture(depth: int) -> Callable[[str, Floats], None]:
    def save(path: str, samples: Floats) -> None:
        from ... import images

        images.write(path, samples, depth)

    return save


def _save_steps(path: str, steps: Floats) -> None:
    if path.lower().endswith(".png"):
        steps /= np.float32(65535)
        _picture(16)(path, steps)
    else:
        steps[::-1].astype("<u2").tofile(path)


def _extent(survey: Survey) -> str:
    (rows, columns), (east, north) = survey.tile_shape, survey.tile_size
    return f"{columns} × {rows} samples over {east:.7g} × {north:.7g} m"


def sixteen_bits(survey: Survey) -> Plan:
    top = survey.lowest + survey.relief
    note = f"{_extent(survey)}, north row first. 0 is {survey.lowest:.8g} m; 65535 is {top:.8g} m."
    return Plan(
        survey.land.heights, lambda path, tile: _save_steps(path, survey.sixteen_bits(tile)), note
    )


def metres(survey: Survey) -> Plan:
    return Plan(survey.land.heights, _picture(32), f"{_extent(survey)}, in metres.")


def unity(survey: Survey) -> Plan:
    side, (east, north) = engine_side(survey.tile_shape, UNITY_SIZES), survey.tile_size

    def save(path: str, tile: Floats) -> None:
        survey.sixteen_bits(resampled(tile, side, side), 65536).astype("<u2").tofile(path)

    note = (
        f"In Unity's Import Raw: Depth 16 bit, Resolution {side}, Byte Order Windows, "
        f"Flip Vertically off,\nTerrain Size X {east:.7g}, Y {survey.relief or 1:.8g}, "
        f"Z {north:.7g}. Set the terrain's Position Y to {survey.lowest:.8g}."
    )
    return Plan(survey.land.heights, save, note, south_first=True)


def unreal(survey: Survey) -> Plan:
    side = engine_side(survey.tile_shape, UNREAL_SIZES)
    east, north = (100 * length / (side - 1) for length in survey.tile_size)

    def save(path: str, tile: Floats) -> None:
        _save_steps(path, survey.sixteen_bits(resampled(tile, side, side), 65536))

    relief = survey.relief or 1
    note = (
        f"In Unreal's Landscape import, for {side} × {side}: Scale X {east:.7g}, Y {north:.7g}, "
        f"Z {relief * 100 / 512:.10g};\nLocation Z {100 * (survey.lowest + relief / 2):.8g}."
    )
    return Plan(survey.land.heights, save, note)


def godot(survey: Survey) -> Plan:
    # Terrain3D has one spacing for both axes.
    spacing = min(survey.land.spacing)
    columns, rows = (max(round(length / spacing), 1) + 1 for length in survey.tile_size)
    note = (
        f"In Godot's Terrain3D importer, for {columns} × {rows}: Vertex Spacing {spacing:.7g}, "
        "Import Scale 1, Height Offset 0."
    )
    return Plan(
        survey.land.heights,
        lambda path, tile: _picture(32)(path, resampled(tile, rows, columns)),
        note,
    )


def esri(survey: Survey) -> Plan:
    (west, south), (east, north) = survey.land.south_west, survey.land.spacing
    cell = f"cellsize {east!r}" if east == north else f"dx {east!r}\ndy {north!r}"

    corners = (
        (west + column * survey.tile_size[0], south + row * survey.tile_size[1])
        for column, row in survey.tiles()
    )

    def save(path: str, tile: Floats) -> None:
        x, y = next(corners)
        header = (
            f"ncols {tile.shape[1]}\nnrows {len(tile)}\nxllcenter {x!r}\nyllcenter {y!r}\n{cell}"
        )
        np.savetxt(path, tile[::-1], "%.9g", header=header, comments="")

    return Plan(survey.land.heights, save)


def normal_map(survey: Survey) -> Plan:
    return Plan(survey.normal_map(), _picture(8), "Red is east and green is north (OpenGL).")


def colour_map(survey: Survey) -> Plan:
    return Plan(survey.colour_map(), _picture(8))


def splat_map(survey: Survey) -> Plan:
    return Plan(survey.splat_map(), _picture(8), "Red is sand, green grass, blue rock, alpha snow.")


def flow_map(survey: Survey) -> Plan:
    return Plan(survey.flow(), _picture(16))
