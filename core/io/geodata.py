"""GPX routes and GeoJSON borders, as (n, 2) arrays of longitude and latitude."""

import json
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ..arrays import Floats
from ..errors import ShapewrightError
from .files import read_bytes, read_text

MAX_BYTES = 100_000_000


def read_gpx(path: str) -> list[Floats]:
    """The segments of its tracks or, if it has none, its routes."""
    try:
        root = ElementTree.fromstring(read_bytes(path, MAX_BYTES).lstrip(b" \t\r\n"))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ShapewrightError(
            f"Cannot read {path}: it is cut off, or not GPX ({error})."
        ) from None
    for line, point in (("trkseg", "trkpt"), ("rte", "rtept")):
        found = [
            [(each.get("lon"), each.get("lat")) for each in segment.iterfind(f"{{*}}{point}")]
            for segment in root.iterfind(f".//{{*}}{line}")
        ]
        if lines := [_degrees(path, each) for each in found if len(each) > 1]:
            return lines
    raise ShapewrightError(f"{path} has no track or route of two or more points.")


def read_border(path: str) -> list[Floats]:
    """The rings of all its polygons: anticlockwise, and clockwise for a hole."""
    try:
        document = json.loads(read_text(path, MAX_BYTES))
        named = ((document.get("crs") or {}).get("properties") or {}).get("name", "CRS84")
        if not re.search("CRS84|4326|4269|4258", named):
            raise ShapewrightError(f"{path} is in {named}. Save it in WGS 84, as GeoJSON requires.")
        rings = [
            _wound(_degrees(path, [point[:2] for point in ring]), is_hole=number > 0)
            for polygon in _polygons(document)
            for number, ring in enumerate(polygon)
            if len(ring) > 2
        ]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ShapewrightError(
            f"Cannot read {path}: it is cut off, or not GeoJSON ({error})."
        ) from None
    if not rings:
        raise ShapewrightError(f"{path} has no polygon, which an outline needs.")
    return rings


def _polygons(member: dict[str, Any] | None) -> Iterator[Any]:
    if not member:
        return
    kind, coordinates = member["type"].lower(), member.get("coordinates", ())
    if kind == "polygon":
        yield coordinates
    elif kind == "multipolygon":
        yield from coordinates
    elif kind == "linestring" and coordinates and coordinates[0] == coordinates[-1]:
        yield [coordinates]
    for each in (
        *member.get("features", ()),
        *member.get("geometries", ()),
        member.get("geometry"),
    ):
        yield from _polygons(each)


def _wound(ring: Floats, is_hole: bool) -> Floats:
    x, y = (ring - ring[0]).T
    return ring[::-1] if (x @ np.roll(y, -1) > y @ np.roll(x, -1)) == is_hole else ring


def _degrees(path: str, pairs: list[Any]) -> Floats:
    try:
        points = np.array(pairs, float)
    except ValueError as error:
        raise ShapewrightError(f"{path} has a coordinate that is no number ({error}).") from None
    if not (is_fine := (np.abs(points) <= (360, 90)).all(axis=1)).all():
        raise ShapewrightError(
            f"{path}: {pairs[int(is_fine.argmin())]} is not a longitude and a latitude."
        )
    return points
