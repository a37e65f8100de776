"""Flat metaballs as closed outlines for a laser cutter."""

from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...errors import ShapewrightError
from ...geometry.mesh import Mesh
from ...io.cut_svg import CUT, CutLayer, cut_svg
from ...io.export_item import Request
from ...io.formats import Format
from .settings import MetaballsSettings


def _contours(mesh: Mesh) -> list[Floats]:
    """The loops round the faces that look up, each with them on its left."""
    triangles = mesh.triangles().astype(np.int64)
    heights = mesh.positions[:, 2]
    top = triangles[(heights[triangles] == heights.max(initial=0)).all(axis=1)]
    starts, ends, count = top.ravel(), np.roll(top, -1, axis=1).ravel(), len(heights)
    is_rim = ~np.isin(starts * count + ends, ends * count + starts)
    onward: dict[int, list[int]] = {}
    for start, end in zip(starts[is_rim].tolist(), ends[is_rim].tolist(), strict=True):
        onward.setdefault(start, []).append(end)
    loops = []
    for point in onward:
        while onward[point]:
            loop = [point]
            while (following := onward[loop[-1]].pop()) != point:
                loop.append(following)
            loops.append(mesh.positions[loop, :2].astype(float))
    return loops


def laser_svg(metaballs: MetaballsSettings) -> str:
    if not metaballs.flat:
        raise ShapewrightError("A laser cuts flat sheets. Turn flat on for these metaballs.")
    if not (contours := _contours(metaballs.mesh())):
        raise ShapewrightError("These metaballs have no outline to cut.")
    layer = CutLayer("outline", CUT, [each * 1000 for each in contours])
    return cut_svg([layer], metaballs.kerf * 1000)


def _write(request: Request) -> None:
    (metaballs,) = [each.settings for each in request.items]
    assert isinstance(metaballs, MetaballsSettings)
    Path(request.path).write_text(laser_svg(metaballs), encoding="utf-8", newline="\n")


FORMATS = {".cut.svg": Format("Laser Cutting", _write)}
