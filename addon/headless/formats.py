"""Which suffix writes what."""

import json
import math
import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from ...core.errors import ShapewrightError, unknown
from ...core.settings import Settings
from ..kinds import extras
from .subject import Subject

# Blender's exporters that are written in Python take over 500 bytes for each face.
MAX_SCRIPTED_FACES = 4096**2
RASTER_SUFFIXES = (".png", ".exr", ".raw", ".r16", ".asc", ".svg", ".txt")
# Words that, before such a suffix, name what the file should hold.
QUALIFIERS = (
    "albedo|ao|basecolor|cavity|colou?r|curvature|deposit|deposition|diffuse|flow|godot|mask|"
    "metallic|moisture|normals?|occlusion|rivers?|roads?|roughness|sediment|slope|snow|solution|"
    "solved|splat|unity|unreal|water|wear|weights?"
)


@dataclass(frozen=True)
class Request:
    subjects: Sequence[Subject]
    path: str  # where to write, for now
    target: str  # where the file will end up
    print_size: float | None = None

    def objects(self) -> list[Any]:
        return [
            obj
            for each in self.subjects
            for obj in (extras(each.kind).exported(each.obj) if each.kind else [each.obj])
        ]


@dataclass(frozen=True)
class Format:
    """`write` may return a note for the user, such as the numbers to type in elsewhere."""

    label: str
    write: Callable[[Request], str | None]
    max_faces: float = math.inf


def _by_blender(exporter: str) -> Callable[[Request], None]:
    def write(request: Request) -> None:
        objects = request.objects()
        from . import exporters

        with ExitStack() as undo:
            for each in request.subjects:
                if (
                    each.kind
                    and exporter == "stl"
                    and (solid := extras(each.kind).as_solid(each.obj, undo))
                ):
                    parts = extras(each.kind).exported(each.obj)
                    objects = [*(obj for obj in objects if obj not in parts), solid]
                elif each.kind and exporter != "blend" and each.obj in objects:
                    objects[objects.index(each.obj)] = extras(each.kind).as_polygons(each.obj, undo)
            getattr(exporters, exporter)(objects, request)

    return write


def _report(request: Request) -> None:
    reports = [
        {
            "kind": each.settings.kind,
            "settings": each.settings.plain(),
            **each.facts(),
            **each.size(),
        }
        for each in request.subjects
    ]
    with open(request.path, "w", encoding="utf-8") as file:
        json.dump(reports[0] if len(reports) == 1 else {"objects": reports}, file, indent=2)
        file.write("\n")


def _recipe(request: Request) -> str:
    from .recipe_writer import write_recipe

    return write_recipe(request)


FORMATS = {
    ".glb": Format("glTF Binary", _by_blender("gltf"), MAX_SCRIPTED_FACES),
    ".gltf": Format("glTF", _by_blender("gltf"), MAX_SCRIPTED_FACES),
    ".stl": Format("STL in Millimetres", _by_blender("stl")),
    ".obj": Format("Wavefront", _by_blender("wavefront")),
    ".ply": Format("Stanford", _by_blender("ply")),
    ".fbx": Format("FBX", _by_blender("fbx"), MAX_SCRIPTED_FACES),
    ".blend": Format("Copy of This File", _by_blender("blend")),
    ".json": Format("Report", _report),
    ".toml": Format("Recipe", _recipe),
}


def formats_for(kind: type[Settings] | None) -> dict[str, Format]:
    """The formats that anything can be written in, and those of this kind alone."""
    return FORMATS | (extras(kind).formats() if kind else {})


def format_of(target: str, subjects: Sequence[Subject]) -> Format:
    formats = formats_for(subjects[0].kind if len(subjects) == 1 else None)
    name = os.path.basename(target).lower()
    matches = [suffix for suffix in formats if name.endswith(suffix)]
    if matches:
        suffix = max(matches, key=len)
        _, dot, word = name.removesuffix(suffix).rpartition(".")
        if dot and re.fullmatch(QUALIFIERS, word) and suffix in RASTER_SUFFIXES:
            named = ", ".join(each for each in formats if each.count(".") > 1)
            raise ShapewrightError(
                f"Cannot write {target}: there is no .{word}{suffix}, and a plain {suffix} would "
                f"hold something else. There are {named}."
            )
        return formats[suffix]
    if suffix := os.path.splitext(name)[1]:
        raise ShapewrightError(f"Cannot write {target}. {unknown('format', suffix, formats)}")
    raise ShapewrightError(f"Cannot write {target!r}: give it a suffix, such as .glb or .stl.")
