"""What Blender's TIFF reader leaves out: a GeoTIFF's scale and place, and whether it is whole."""

import struct
from dataclasses import dataclass
from typing import Any

from .errors import ShapewrightError
from .files import read_bytes

MOST_BYTES = 2_000_000_000
BITS, SAMPLE_FORMAT, PIXEL_SCALE, TIE_POINT, GEO_KEYS, NO_DATA = (
    258,
    339,
    33550,
    33922,
    34735,
    42113,
)
STRIPS, TILES = (273, 279), (324, 325)  # the tags of their offsets and their sizes
WANTED = (BITS, SAMPLE_FORMAT, PIXEL_SCALE, TIE_POINT, GEO_KEYS, NO_DATA, *STRIPS, *TILES)
MODEL_TYPE, GEOGRAPHIC, LINEAR_UNITS, VERTICAL_UNITS = 1024, 2, 3076, 4099
METRES_IN = {9001: 1.0, 9002: 0.3048, 9003: 1200 / 3937}  # the metre, the foot, the US survey foot
FIELD_TYPES = {2: "s", 3: "H", 4: "I", 12: "d", 16: "Q"}
UNSIGNED, SIGNED = 1, 2


@dataclass(frozen=True)
class GeoTags:
    full_scale: int  # the stored number that Blender reads as 1
    void: float | None
    cell: tuple[float, float]  # east, north: metres, or degrees where `north` is given
    north: float | None
    height_unit: float


def geo_tags(path: str) -> GeoTags | None:
    """None for a file that is only a picture."""
    if not path.lower().endswith((".tif", ".tiff")):
        return None
    data = read_bytes(path, MOST_BYTES)
    try:
        tags = _first_directory(data)
        starts, sizes = (tags[each] for each in (TILES if TILES[0] in tags else STRIPS))
        if max(start + size for start, size in zip(starts, sizes, strict=True)) > len(data):
            raise ShapewrightError(f"Cannot read {path}: it is cut off.")
        if PIXEL_SCALE not in tags:
            return None
        listed = tags.get(GEO_KEYS, ())[4:]
        keys = dict(zip(listed[::4], listed[3::4], strict=True))
        bits, sample_format = tags[BITS][0], tags.get(SAMPLE_FORMAT, [UNSIGNED])[0]
        unit = METRES_IN[keys.get(LINEAR_UNITS, 9001)]
        east, north = (abs(side) * unit for side in tags[PIXEL_SCALE][:2])
        is_geographic = keys.get(MODEL_TYPE) == GEOGRAPHIC
        return GeoTags(
            {UNSIGNED: 2**bits - 1, SIGNED: 2 ** (bits - 1) - 1}.get(sample_format, 1),
            float(tags[NO_DATA][0].strip(b"\0 ")) if NO_DATA in tags else None,
            (east, north),
            tags[TIE_POINT][4] + tags[TIE_POINT][1] * north if is_geographic else None,
            METRES_IN[keys.get(VERTICAL_UNITS, 9001)],
        )
    except (struct.error, LookupError, ValueError):
        raise ShapewrightError(f"{path} is cut off, or is not a TIFF.") from None


def _first_directory(data: bytes) -> dict[int, Any]:
    order = "<" if data.startswith(b"II") else ">"
    is_big = struct.unpack_from(order + "H", data, 2) == (43,)
    place, counter = ("Q", "Q") if is_big else ("I", "H")
    size = struct.calcsize(order + place)
    (start,) = struct.unpack_from(order + place, data, size)
    (count,) = struct.unpack_from(order + counter, data, start)
    tags = {}
    for index in range(count):
        entry = start + struct.calcsize(order + counter) + index * (4 + 2 * size)
        tag, field_type, length, far = struct.unpack_from(f"{order}HH2{place}", data, entry)
        if tag in WANTED:
            layout = f"{order}{length}{FIELD_TYPES[field_type]}"
            is_inline = struct.calcsize(layout) <= size
            tags[tag] = struct.unpack_from(layout, data, entry + 4 + size if is_inline else far)
    return tags
