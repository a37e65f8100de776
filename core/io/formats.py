"""Which suffix writes what."""

import json
import math
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from typing import ClassVar

from ..errors import ShapewrightError, unknown
from ..geometry.mesh import Facts
from ..settings.base import Settings
from . import three_mf
from .export_item import ExportItem, Placement, Request, SceneFormat
from .recipe_writer import write_recipe

# Blender's exporters that are written in Python take over 500 bytes for each face.
MAX_SCRIPTED_FACES = 4096**2
PRINT_SUFFIXES = (".stl", ".3mf")
RASTER_SUFFIXES = (".png", ".exr", ".raw", ".r16", ".asc", ".svg", ".txt")
# Words that, before such a suffix, name what the file should hold.
QUALIFIERS = (
    "albedo|ao|basecolor|cavity|colou?r|curvature|deposit|deposition|diffuse|flow|godot|mask|"
    "metallic|moisture|normals?|occlusion|rivers?|roads?|roughness|sediment|slope|snow|solution|"
    "solved|splat|unity|unreal|water|wear|weights?"
)


class Purpose(Flag):
    """What a file is for. The Export dialog lists the formats under these."""

    ENGINE = auto()
    PRINT = auto()
    PAPER = auto()
    MESH = auto()
    ANIMATION = auto()
    DATA = auto()


@dataclass(frozen=True)
class Format:
    """`write` may return a note for the user, such as the numbers to type in elsewhere."""

    label: str
    write: Callable[[Request], str | None]
    max_faces: float = math.inf
    is_book: bool = False  # it holds any number of objects of its kind, such as a whole sweep
    picks_its_own: bool = False  # it takes one object of its kind from among those of others
    purpose: Purpose = Purpose.DATA
    options: tuple[str, ...] = ()  # the kind's settings that the Export dialog shows beside it


class HasFormats:
    """A kind that can also be written as files of its own, one object at a time."""

    formats: ClassVar[Mapping[str, Format]]


def _of_scene(
    label: str, scene_format: SceneFormat, purpose: Purpose, max_faces: float = math.inf
) -> Format:
    return Format(
        label,
        lambda request: request.export_scene(scene_format, request),
        max_faces,
        purpose=purpose,
    )


def _scale(placement: Placement) -> Facts:
    """How many metres one of the settings' stands for along each axis, where that is not 1."""
    return {} if placement.scale == (1, 1, 1) else {"scale": placement.scale}


def _report(request: Request) -> None:
    reports = [
        {
            "kind": each.settings.kind,
            "settings": each.settings.plain(),
            **each.facts(),
            **_scale(each.placement),
        }
        for each in request.items
    ]
    with open(request.path, "w", encoding="utf-8") as file:
        json.dump(reports[0] if len(reports) == 1 else {"objects": reports}, file, indent=2)
        file.write("\n")


FORMATS = {
    ".glb": _of_scene(
        "glTF Binary",
        SceneFormat.GLTF,
        Purpose.ENGINE | Purpose.MESH | Purpose.ANIMATION,
        MAX_SCRIPTED_FACES,
    ),
    ".gltf": _of_scene("glTF", SceneFormat.GLTF, Purpose.MESH, MAX_SCRIPTED_FACES),
    ".3mf": _of_scene("3MF with Colours", SceneFormat.THREE_MF, Purpose.PRINT, three_mf.MAX_FACES),
    ".stl": _of_scene("STL", SceneFormat.STL, Purpose.PRINT),
    ".obj": _of_scene("Wavefront", SceneFormat.OBJ, Purpose.MESH),
    ".ply": _of_scene("Stanford PLY", SceneFormat.PLY, Purpose.MESH),
    ".fbx": _of_scene("FBX", SceneFormat.FBX, Purpose.ENGINE | Purpose.MESH, MAX_SCRIPTED_FACES),
    ".abc": _of_scene("Alembic", SceneFormat.ALEMBIC, Purpose.ANIMATION),
    ".usdc": _of_scene("USD", SceneFormat.USD, Purpose.ANIMATION),
    ".blend": _of_scene("Copy of This File", SceneFormat.BLEND, Purpose.DATA),
    ".json": Format("Report", _report),
    ".toml": Format("Recipe", write_recipe),
}


def formats_for(kind: type[Settings] | None) -> dict[str, Format]:
    """The formats that anything can be written in, and those of this kind alone."""
    return {**FORMATS, **(kind.formats if kind and issubclass(kind, HasFormats) else {})}


def formats_of(kinds: Sequence[type[Settings] | None]) -> dict[str, Format]:
    """The formats that take some objects together, given the kind of each."""
    formats = formats_for(kinds[0] if len(set(kinds)) == 1 else None)
    if len(kinds) < 2:
        return formats
    books = {suffix: each for suffix, each in formats.items() if each.is_book}
    picking = {
        suffix: each
        for kind, count in Counter(kinds).items()
        for suffix, each in formats_for(kind).items()
        if each.picks_its_own and count == 1
    }
    return FORMATS | books | picking


def suffix_of(path: str, suffixes: Iterable[str]) -> str:
    """The longest of these that the path ends with, if any."""
    return max((each for each in suffixes if path.lower().endswith(each)), key=len, default="")


def format_of(target: str, items: Sequence[ExportItem]) -> Format:
    formats = formats_of([item.kind for item in items])
    name = os.path.basename(target).lower()
    if suffix := suffix_of(name, formats):
        _, dot, word = name.removesuffix(suffix).rpartition(".")
        if dot and re.fullmatch(QUALIFIERS, word) and suffix in RASTER_SUFFIXES:
            named = ", ".join(each for each in formats if each.count(".") == 2)
            raise ShapewrightError(
                f"Cannot write {target}: there is no .{word}{suffix}, and a plain {suffix} would "
                f"hold something else. There are {named}."
            )
        return formats[suffix]
    if suffix := os.path.splitext(name)[1]:
        raise ShapewrightError(f"Cannot write {target}. {unknown('format', suffix, formats)}")
    raise ShapewrightError(f"Cannot write {target!r}: give it a suffix, such as .glb or .stl.")
