"""The outlines of letters, by Blender's text objects."""

import os
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Floats
from ..core.errors import ShapewrightError
from ..core.io.files import require_file

MAX_FONT_BYTES = 100_000_000
CURVE_STEPS = 4


def outlines(text: str, font: str) -> list[Floats]:
    if font:
        require_file(font, MAX_FONT_BYTES)
    return _outlines(text, font, os.stat(font).st_mtime_ns if font else 0)


@lru_cache(maxsize=32)
def _outlines(text: str, font: str, _modified: int) -> list[Floats]:
    data: Any = bpy.data
    with ExitStack() as cleanup:
        fonts = set(data.fonts)
        cleanup.callback(lambda: data.batch_remove(set(data.fonts) - fonts))
        curve = data.curves.new("Shapewright", "FONT")
        cleanup.callback(data.curves.remove, curve)
        curve.body, curve.fill_mode, curve.resolution_u = text, "NONE", CURVE_STEPS
        if font:
            try:
                curve.font = data.fonts.load(font)
            except RuntimeError:
                raise ShapewrightError(f"Cannot read {font} as a font.") from None
        obj = data.objects.new("Shapewright", curve)
        cleanup.callback(data.objects.remove, obj)
        mesh = obj.to_mesh()
        if mesh is None or not len(mesh.edges):
            return []
        points = np.array([vertex.co[:2] for vertex in mesh.vertices])
        edges = np.sort([edge.vertices[:] for edge in mesh.edges])
    # Each contour's vertices come in order, and one edge leads from its last back to its first.
    contours = [points[first : last + 1] for first, last in edges if last - first > 1]
    area = sum(x @ np.roll(y, -1) - y @ np.roll(x, -1) for x, y in (each.T for each in contours))
    return [each[::-1] for each in contours] if area < 0 else contours
