"""Tags in the headers of pictures, which the libraries can neither write nor show."""

import struct
import zlib
from pathlib import Path

import numpy as np

PNG_HEADER = 33  # bytes, to the end of the first chunk
PIXEL_SCALE, GEO_KEYS = 33550, 34735  # TIFF tags
EXR_MAGIC = b"\x76\x2f\x31\x01"


def exr_attributes(data: bytes) -> tuple[dict[str, bytes], int]:
    """By name, and the place of the zero that ends them. Raises ValueError."""
    if not data.startswith(EXR_MAGIC):
        raise ValueError
    found, place = {}, 8
    while (name_end := data.index(0, place)) > place:
        start = data.index(0, name_end + 1) + 5
        size = int.from_bytes(data[start - 4 : start], "little")
        found[data[place:name_end].decode()] = data[start : start + size]
        place = start + size
    return found, place


def geo_keys(path: str) -> dict[int, int] | None:
    """The keys of a sound GeoTIFF; None unless it gives its cell size as a pixel scale."""
    with open(path, "rb") as file:
        header = file.read(16)
        order = "<" if header.startswith(b"II") else ">"
        is_big = struct.unpack_from(order + "H", header, 2) == (43,)
        place, counter = (struct.Struct(order + each) for each in ("QQ" if is_big else "IH"))
        file.seek(place.unpack_from(header, place.size)[0])
        entry = struct.Struct(f"{order}HH2{place.format[1]}")
        (count,) = counter.unpack(file.read(counter.size))
        tags = {each[0]: each[2:] for each in entry.iter_unpack(file.read(count * entry.size))}
        length, start = tags.get(GEO_KEYS, (0, 0))
        file.seek(start)
        listed = np.frombuffer(file.read(2 * min(length, 4096)), order + "u2")[4:].tolist()
    return dict(zip(listed[::4], listed[3::4], strict=False)) if PIXEL_SCALE in tags else None


def add_tag(path: str, name: str, text: str) -> None:
    data, key, value = Path(path).read_bytes(), name.encode() + b"\0", text.encode()
    if data.startswith(EXR_MAGIC):
        end = exr_attributes(data)[1]
        attribute = key + b"string\0" + struct.pack("<I", len(value)) + value
        # A table follows of where each block of rows starts; the first is just past the table.
        first_block = int.from_bytes(data[end + 1 : end + 9], "little")
        table = np.frombuffer(data[end + 1 : first_block], "<u8") + np.uint64(len(attribute))
        parts = data[:end], attribute, b"\0", table.tobytes(), data[first_block:]
    else:
        body = b"tEXt" + key + value
        chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
        parts = data[:PNG_HEADER], chunk, data[PNG_HEADER:]
    with open(path, "wb") as file:
        file.writelines(parts)
