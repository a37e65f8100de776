"""Whether a file was written to its end. Blender's writers report success on a full disk."""

import os
import re
import struct
from collections.abc import Callable

HEAD, TAIL, PROBE = 4096, 16, 1 << 16  # bytes
PLY_SIZES = {b"uchar": 1, b"float": 4, b"int": 4, b"uint": 4, b"double": 8}


def require_complete(path: str) -> None:
    """Raises OSError. A write that ran out of room leaves none for more, in any format."""
    size = os.path.getsize(path)
    with open(path, "r+b") as file:
        head = file.read(HEAD)
        file.seek(max(size - TAIL, 0))
        tail = file.read()
        file.write(bytes(PROBE))
        file.flush()
        file.truncate(size)
    check = CHECKS.get(os.path.splitext(path)[1].lower())
    if check and not (len(head) >= TAIL and check(head, tail, size)):
        raise OSError("it was cut short. Is the disk full?")


def _stl(head: bytes, _tail: bytes, size: int) -> bool:
    return size == 84 + 50 * int.from_bytes(head[80:84], "little")


def _ply(head: bytes, _tail: bytes, size: int) -> bool:
    """Its faces are triangles."""
    header, end, _ = head.partition(b"end_header\n")
    expected = len(header + end)
    for count, properties in re.findall(rb"element \w+ (\d+)\n((?:property .*\n)*)", header):
        types = re.findall(rb"property (\w+)", properties)
        expected += int(count) * sum(PLY_SIZES.get(each, 1 + 3 * 4) for each in types)
    return bool(end) and size == expected


def _ends(ending: bytes) -> Callable[[bytes, bytes, int], bool]:
    return lambda _head, tail, _size: tail.endswith(ending)


CHECKS: dict[str, Callable[[bytes, bytes, int], bool]] = {
    ".stl": _stl,
    ".ply": _ply,
    ".glb": lambda head, _tail, size: struct.unpack_from("<I", head, 8) == (size,),
    ".webp": lambda head, _tail, size: struct.unpack_from("<I", head, 4) == (size - 8,),
    ".png": _ends(b"IEND\xaeB`\x82"),
    ".jpg": _ends(b"\xff\xd9"),
    ".jpeg": _ends(b"\xff\xd9"),
    ".obj": _ends(b"\n"),
}
