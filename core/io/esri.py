"""ESRI ASCII grids: a header of keys and values, then the heights, north row first."""

import io
import math
import os
import re
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import ShapewrightError

KEYS = "ncols|nrows|[xy]ll(?:corner|cent(?:er|re))|cellsize|dx|dy|nodata(?:_value)?"
HEADER_LINE = re.compile(
    rf"^[ \t]*({KEYS})\b[ \t,;:=]*(\S*?)[ \t,;]*$", re.IGNORECASE | re.MULTILINE
)
HEADER_WITHIN = 10_000  # characters
# The format's own mark for a missing height, where the header names none.
DEFAULT_VOID = -9999.0
# Larger values are marks for missing heights, such as -3.4028e+38 written to fewer digits.
MAX_HEIGHT = 1e30


@dataclass(frozen=True, eq=False)
class EsriGrid:
    """Float32 heights, north row first, with NaN for voids, and the south-west sample's place."""

    heights: Floats
    cell: tuple[float, float]
    west: float
    south: float
    is_corner: bool  # whether that is the place of its cell's corner, not of its centre


def prj_beside(path: str) -> str:
    """The file that names a grid's projection, if it has one."""
    names = (os.path.splitext(path)[0] + suffix for suffix in (".prj", ".PRJ"))
    return next(filter(os.path.isfile, names), "")


def parse_esri(path: str, text: str, max_side: int) -> EsriGrid:
    text = io.StringIO(text, newline=None).read()
    lines = list(HEADER_LINE.finditer(text, 0, HEADER_WITHIN))
    header = {line[1].lower().removesuffix("_value"): line[2] for line in lines}

    def number(*keys: str, default: float | None = None) -> float:
        key = next((key for key in keys if key in header), None)
        if key is None and default is not None:
            return default
        if key is None:
            raise ShapewrightError(f"{path} is not an ESRI grid: its header has no {keys[0]}.")
        try:
            return float(header[key].replace(",", "."))
        except ValueError:
            raise ShapewrightError(f"{path}: {key} is {header[key]!r}, not a number.") from None

    shape = number("nrows"), number("ncols")
    if not all(side.is_integer() and 2 <= side <= max_side for side in shape):
        raise ShapewrightError(
            f"{path}: ncols and nrows must be whole numbers from 2 to {max_side:,}, "
            f"not {shape[1]:g} and {shape[0]:g}."
        )
    cell = number("cellsize", "dx"), number("cellsize", "dy")
    if not all(0 < side < math.inf for side in cell):
        raise ShapewrightError(f"{path}: the cell size must be above zero, not {min(cell):g}.")
    west, south = (
        number(f"{axis}llcorner", f"{axis}llcenter", f"{axis}llcentre", default=0) for axis in "xy"
    )

    values = _values(path, text, lines[-1].end(), int(shape[0] * shape[1]))
    void = (values == number("nodata", default=DEFAULT_VOID)) | ~(np.abs(values) < MAX_HEIGHT)
    heights = np.where(void, np.nan, values).astype(np.float32)
    heights = heights.reshape(int(shape[0]), int(shape[1]))
    return EsriGrid(heights, cell, west, south, "xllcorner" in header)


def _values(path: str, text: str, start: int, count: int) -> Floats:
    body = text[start:].replace(";", " ")
    # Between spaces, a comma within a number is a decimal one; any other comma separates.
    decimal_commas = "." not in body and re.search(r"\d[ \t]+-?\d", body)
    body = re.sub(r"(?<=\d),(?=\d)", ".", body) if decimal_commas and "," in body else body
    values = np.empty(count)
    found = 0
    for number, line in enumerate(
        body.replace(",", " ").split("\n"), text.count("\n", 0, start) + 1
    ):
        try:
            row = np.array(line.split(), np.float64)
        except ValueError as error:
            culprit = str(error).rpartition(": ")[2]
            raise ShapewrightError(f"{path}, line {number}: {culprit} is not a number.") from None
        if found + len(row) <= count:
            values[found : found + len(row)] = row
        found += len(row)
    if found != count:
        hint = " Is it cut off?" if found < count else ""
        raise ShapewrightError(
            f"{path} has {found:,} heights, but ncols × nrows is {count:,}.{hint}"
        )
    return values
