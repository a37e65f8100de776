"""Check every output before anything is built."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..errors import ShapewrightError
from ..settings.base import Setting
from ..settings.specs import Number
from .atomic_write import AtomicWrite, writing
from .export_item import ExportItem, Request, SceneFormat
from .formats import PRINT_SUFFIXES, Format, format_of

MAX_LISTED = 5
PRINT_SIZE = Setting(
    Number(100, 0.01, 1e6, "mm"), "The longest side of an STL or a 3MF", unset="the true size"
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


def wrote(targets: Sequence[str], placed: Sequence[str], target: str) -> str:
    """A report's first line. A split print or a tiled map is written under other names."""
    folder, name = os.path.split(os.path.realpath(target))
    own = set(map(os.path.realpath, placed))
    if os.path.join(folder, name) in own:
        return f"Wrote {target}"
    stem, suffix = name.partition(".")[0], os.path.splitext(name)[1]
    start = os.path.join(folder, f"{stem}_")
    others = own - set(map(os.path.realpath, targets))
    parts = sorted(each for each in others if each.startswith(start) and each.endswith(suffix))
    names = [os.path.join(os.path.dirname(target), os.path.basename(each)) for each in parts]
    if len(names) > MAX_LISTED:
        return f"Wrote {len(names):,} files, from {names[0]} to {names[-1]}"
    return f"Wrote {', '.join(names) or target}"


def prepare(
    items: Sequence[ExportItem],
    targets: Sequence[str],
    print_size: float | None,
    atomic: AtomicWrite,
    export_scene: Callable[[SceneFormat, Request], str | None],
) -> list[Output]:
    print_size = PRINT_SIZE.check("print_size", print_size)
    if print_size and not any(target.lower().endswith(PRINT_SUFFIXES) for target in targets):
        raise ShapewrightError(
            "print_size applies to .stl and .3mf files, and none is being written."
        )
    outputs = []
    for target in targets:
        chosen = format_of(target, items)
        faces = sum(item.face_estimate() for item in items)
        if faces > chosen.max_faces:
            raise ShapewrightError(
                f"Cannot write {target}: it would have {faces:,} faces, and the limit for this "
                f"format is {chosen.max_faces:,}. Lower the resolution, or write .ply or .stl."
            )
        outputs.append(
            Output(
                target,
                chosen,
                Request(items, atomic.path_for(target), target, export_scene, print_size),
            )
        )
    return outputs
