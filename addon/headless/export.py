"""Write subjects to files: check every output first, then build, then put them all in place."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...core.errors import ShapewrightError
from ...core.settings import Setting
from ...core.specs import Number
from .formats import Format, Request, format_of
from .staging import Staging, writing
from .subject import SceneSubject, Subject

PRINT_SIZE = Setting(
    Number(100, 0.01, 1e6, "mm"), "The longest side of an STL", unset="the true size"
)


@dataclass(frozen=True)
class Output:
    """A file that has passed every check that can be made before building."""

    target: str
    format: Format
    request: Request

    def write(self) -> str | None:
        with writing(self.target):
            return self.format.write(self.request)


def prepare(
    subjects: Sequence[Subject], targets: Sequence[str], print_size: float | None, staging: Staging
) -> list[Output]:
    print_size = PRINT_SIZE.check("print_size", print_size)
    if print_size and not any(target.lower().endswith(".stl") for target in targets):
        raise ShapewrightError("print_size applies to .stl files, and none is being written.")
    outputs = []
    for target in targets:
        chosen = format_of(target, subjects)
        faces = sum(subject.face_estimate() for subject in subjects)
        if faces > chosen.max_faces:
            raise ShapewrightError(
                f"Cannot write {target}: it would have {faces:,} faces, and the limit for this "
                f"format is {chosen.max_faces:,}. Lower the resolution, or write .ply or .stl."
            )
        outputs.append(
            Output(target, chosen, Request(subjects, staging.path_for(target), target, print_size))
        )
    return outputs


def export_objects(objects: Any, path: Any, print_size: float | None) -> str | None:
    import bpy

    from ..scene import jobs, lifecycle, live, stored

    is_many = hasattr(objects, "__len__") and not isinstance(objects, str)
    chosen = list(objects) if is_many else [objects]
    if not chosen:
        raise ShapewrightError("There are no objects to export.")
    for obj in chosen:
        stored.require_object(obj)
        live.require_object_mode(obj)
    live.require_object_mode(bpy.context.view_layer.objects.active)
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise ShapewrightError(f"Expected a file's path, not {path!r}.")
    target = os.path.expanduser(bpy.path.abspath(os.fspath(path)))

    lifecycle.reconcile()
    jobs.catch_up(stored.editable_objects())
    subjects = [SceneSubject(obj) for obj in chosen]
    with Staging(path for subject in subjects for path in subject.sources()) as staging:
        (output,) = prepare(subjects, [target], print_size, staging)
        return output.write()
