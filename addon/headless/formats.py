"""Which suffix writes what."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from ...core.errors import ShapewrightError, unknown
from ...core.settings import Settings
from ..kinds import extras
from .subject import Subject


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


def _by_blender(exporter: str) -> Callable[[Request], None]:
    def write(request: Request) -> None:
        objects = request.objects()
        from . import exporters

        with ExitStack() as undo:
            for each in request.subjects:
                if each.kind and exporter != "blend" and each.obj in objects:
                    objects[objects.index(each.obj)] = extras(each.kind).as_polygons(each.obj, undo)
            getattr(exporters, exporter)(objects, request)

    return write


def _report(request: Request) -> None:
    reports = [
        {"kind": each.settings.kind, "settings": each.settings.plain(), **each.facts()}
        for each in request.subjects
    ]
    with open(request.path, "w", encoding="utf-8") as file:
        json.dump(reports[0] if len(reports) == 1 else {"objects": reports}, file, indent=2)
        file.write("\n")


def _recipe(request: Request) -> str:
    from .recipe_writer import write_recipe

    return write_recipe(request)


FORMATS = {
    ".glb": Format("glTF Binary", _by_blender("gltf")),
    ".gltf": Format("glTF", _by_blender("gltf")),
    ".stl": Format("STL in Millimetres", _by_blender("stl")),
    ".obj": Format("Wavefront", _by_blender("wavefront")),
    ".ply": Format("Stanford", _by_blender("ply")),
    ".fbx": Format("FBX", _by_blender("fbx")),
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
        return formats[max(matches, key=len)]
    if suffix := os.path.splitext(name)[1]:
        raise ShapewrightError(f"Cannot write {target}. {unknown('format', suffix, formats)}")
    raise ShapewrightError(f"Cannot write {target!r}: give it a suffix, such as .glb or .stl.")
