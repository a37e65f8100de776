"""Read the shapes of an SVG file, by svgelements."""

import io
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from svgelements import SVG, Linear, Move, Shape

from ..core.arrays import Floats
from ..core.errors import ShapewrightError
from ..core.io.files import read_bytes
from ..core.libraries import VectorShape

MAX_BYTES = 10_000_000
PIXEL = 0.0254 / 96  # metres, as CSS defines it
CURVE_STEPS = 32


def shapes(path: str) -> list[VectorShape]:
    data = read_bytes(path, MAX_BYTES)
    try:
        page: Any = SVG.parse(io.BytesIO(data), reify=False, on_error="raise")
        elements = page.elements() if isinstance(page, SVG) else ()
        found = [_shape(each) for each in elements if _is_drawn(each)]
    except (ParseError, ValueError, TypeError, LookupError, RecursionError) as error:
        cause = f": {error}" if isinstance(error, ParseError) else ""
        raise ShapewrightError(f"Cannot read {path} as an SVG file{cause}.") from None
    if not (found := [each for each in found if each.contours]):
        raise ShapewrightError(f"{path} has no paths. Convert any text or picture to paths first.")
    if not all(np.isfinite(points).all() for each in found for points in each.contours):
        raise ShapewrightError(f"{path} has a coordinate that is not a finite number.")
    return found


def _is_drawn(element: Any) -> bool:
    return isinstance(element, Shape) and element.values.get("visibility") != "hidden"


def _shape(element: Any) -> VectorShape:
    runs: list[list[Floats]] = []
    for segment in element.segments(transformed=False):
        if isinstance(segment, Move) or not runs:
            runs.append([np.array([tuple(segment.end)])])
        else:
            if not isinstance(segment, Linear):
                runs[-1].append(np.array(segment.npoint(np.arange(1, CURVE_STEPS) / CURVE_STEPS)))
            runs[-1].append(np.array([tuple(segment.end)]))
    # Applied to the points, since a sheared arc is more than the library's arcs can hold.
    m = element.transform
    matrix = np.array([(m.a, m.b), (m.c, m.d), (m.e, m.f)], float) * (PIXEL, -PIXEL)
    contours = [np.concatenate(run) @ matrix[:2] + matrix[2] for run in runs if len(run) > 1]
    fill = element.fill
    is_filled = fill is not None and fill.value is not None and fill.alpha > 0
    grey = (fill.red + fill.green + fill.blue) / 765 if is_filled else None
    return VectorShape(contours, grey, element.values.get("fill-rule") == "evenodd")
