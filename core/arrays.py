"""The array types, and small operations that every folder needs."""

import zlib
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .steps import chunks

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Complexes = NDArray[np.complexfloating[Any, Any]]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])

CHUNK = 1 << 16
# Odd, as is the height of a band, so that flipping every sign bit changes the sums.
CHECKSUM_WIDTH = 511


def checksum(array: NDArray[Any]) -> int:
    """A CRC, of the sums along the rows and columns of the bytes, which are quicker to take.

    Stored files hold these, so the method must not change.
    """
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    whole = len(data) - len(data) % (8 * CHECKSUM_WIDTH)
    table = data[:whole].view(np.uint64).reshape(-1, CHECKSUM_WIDTH)
    crc = zlib.crc32(data[whole:].data)
    for band in chunks(len(table), 63):
        for axis in (0, 1):
            crc = zlib.crc32(table[band].sum(axis=axis).data, crc)
    return crc


def keep_freed_memory() -> None:
    """glibc hands memory back to the system after each batch, and faults it in again for the next,
    until the process has freed one large block. That can double the time of a first build."""
    np.empty(30 << 20, np.uint8)


def ragged_ranges(counts: Ints) -> tuple[Ints, Ints]:
    """For ranges of these lengths, laid end to end: each element's range, and its place in that."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - np.repeat(np.cumsum(counts) - counts, counts)


def smoothstep(t: Floats) -> Floats:
    """Hermite easing of values that are clamped to 0 to 1."""
    t = np.clip(t, 0, 1)
    return t * t * (3 - 2 * t)


def ramp(values: Floats, middle: Floats | float, half_width: float) -> Floats:
    """From 0 to 1, easing through a half at the middle."""
    return smoothstep((values - middle) / (2 * half_width) + 0.5)


def gathered(values: AnyArray, places: Ints) -> AnyArray:
    """`values[places]`, in chunks, since numpy first copies int32 places to int64."""
    out: Any = np.empty((*places.shape, *values.shape[1:]), values.dtype)
    for part in chunks(len(places), CHUNK):
        values.take(places[part], axis=0, out=out[part], mode="clip")
    return out
