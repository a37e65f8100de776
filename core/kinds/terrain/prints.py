"""A terrain as an STL or a 3MF: whole, or in parts that fit the printer's bed."""

import os
from dataclasses import replace
from typing import Any

import numpy as np

from ... import libraries
from ...errors import ShapewrightError
from ...geometry import bed_split
from ...geometry.attribute_names import COLOUR
from ...geometry.bed_split import Piece, Split
from ...geometry.intersections import is_closed
from ...io import three_mf
from ...io.export_item import ExportItem, Request, SceneFormat
from ...io.three_mf import PrintPart
from ...model import Model
from .maps import TerrainMaps
from .selection import other_surfaces, terrain_item

GAP = 10  # millimetres between the parts of a 3MF
CUT_COLOUR = (0.3, 0.27, 0.24)


def write_print(request: Request, scene_format: SceneFormat) -> str | None:
    item = terrain_item(request)
    terrain: Any = item.settings
    if not (terrain.bed and (terrain.solid or terrain.blocks)):
        return request.export_scene(scene_format, request)
    whole, bed = _in_millimetres(item, request.print_size), 1000 * terrain.bed
    columns, rows = bed_split.part_counts(np.ptp(whole.positions, axis=0), bed)
    if columns * rows == 1 or not is_closed(whole.triangles):
        return request.export_scene(scene_format, request)
    if others := other_surfaces(request):
        raise ShapewrightError(
            f"Only a terrain can be split to fit the bed, not {others}. Export it alone, add the "
            "rest to it with a Boolean modifier, or turn Bed off."
        )
    split = bed_split.split(whole.positions, whole.triangles, bed, 1000 * terrain.key_clearance)
    east, north, _ = np.ptp(whole.positions, axis=0) / (columns, rows, 1)
    stem, suffix = os.path.splitext(request.path)
    name = os.path.basename(stem)
    parts = [_part(whole, piece, name) for piece in split.pieces]
    keys = _keys(split, name)
    if scene_format is SceneFormat.THREE_MF:
        apart = [
            replace(
                part, positions=part.positions + np.array([piece.column, piece.row, 0], float) * GAP
            )
            for part, piece in zip(parts, split.pieces, strict=True)
        ]
        beside = (
            whole.positions.min(axis=0) - (0, GAP + np.ptp(keys.positions[:, 1]), 0) if keys else 0
        )
        apart += [replace(keys, positions=keys.positions + beside)] if keys else []
        three_mf.write(request.path, [[each] for each in apart])
        first = f"the object {parts[0].name}"
    else:
        for part in [*parts, keys] if keys else parts:
            path = os.path.join(os.path.dirname(stem), part.name + suffix)
            model = Model(part.name, part.positions, part.triangles)
            libraries.provided().write_models(path, [model])
        first = parts[0].name + suffix
    return (
        f"{len(parts)} parts of up to {east:.4g} × {north:.4g} mm, from {first} in the south-west, "
        f"and {split.keys} keys. Lay the parts face down, and press a key into each pocket."
    )


def _in_millimetres(item: ExportItem, print_size: float | None) -> PrintPart:
    """In its own axes, with its scale, and with its lowest corner at the origin."""
    maps = item.snapshot()
    if not (part := maps.printed() if isinstance(maps, TerrainMaps) else None):
        mesh, colours = item.mesh, item.mesh.layers[COLOUR]
        triangles = mesh.triangles()
        corners = triangles if colours.domain == "POINT" else np.arange(0, 2 * len(triangles), 2)
        values = colours.values()[corners, :3].reshape(len(triangles), -1, 3)
        scale = np.array(item.placement.scale)
        order = np.s_[:, :: -1 if scale.prod() < 0 else 1]
        part = PrintPart("", mesh.positions * scale, triangles[order], values[order])
    points = part.positions.astype(float) - part.positions.min(axis=0)
    return replace(part, positions=points * (print_size / points.max() if print_size else 1000))


def _part(whole: PrintPart, piece: Piece, name: str) -> PrintPart:
    """Each corner takes the colour of the nearest corner of the triangle that it came from."""
    old = whole.positions[whole.triangles[piece.origins]][:, None]
    nearest = np.square(piece.positions[piece.triangles][:, :, None] - old).sum(axis=3).argmin(2)
    colours = whole.colours[piece.origins[:, None], nearest % whole.colours.shape[1]]
    colours[piece.origins < 0] = CUT_COLOUR
    name = f"{name}_x{piece.column}_y{piece.row}"
    return PrintPart(name, piece.positions, piece.triangles, colours)


def _keys(split: Split, name: str) -> PrintPart | None:
    """All of them, in rows of six."""
    (points, triangles), number = split.key, np.arange(split.keys)
    size = np.ptp(points, axis=0) + 3
    places = np.column_stack([number % 6, number // 6, 0 * number]) * size - points.min(axis=0)
    faces = (triangles + len(points) * number[:, None, None]).reshape(-1, 3)
    colours = np.full((len(faces), 1, 3), CUT_COLOUR, np.float32)
    positions = (points + places[:, None]).reshape(-1, 3)
    return PrintPart(f"{name}_keys", positions, faces, colours) if split.keys else None
