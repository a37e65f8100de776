"""Randomness as a hash of the seed and integer coordinates.

Unlike a stream, a hash gives the same value for the same place whatever else is asked for, and on
every version of numpy.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The constants of Chris Wellons's lowbias32. numpy takes arrays faster than it does scalars.
_16, _15, _FIRST, _SECOND = (np.array(n, np.uint32) for n in (16, 15, 0x7FEB352D, 0x846CA68B))


def _mix(bits: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Scramble in place, one to one."""
    bits ^= bits >> _16
    bits *= _FIRST
    bits ^= bits >> _15
    bits *= _SECOND
    bits ^= bits >> _16
    return bits


def hashed(*coordinates: ArrayLike) -> NDArray[np.uint32]:
    """32 random bits for each combination of the coordinates, which broadcast together.

    Put the largest array last. Values that differ in the last coordinate alone never collide.
    """
    leading = tuple(takewhile(lambda each: isinstance(each, int), coordinates))
    return _stirred(_start(leading).copy(), coordinates[len(leading) :])


@lru_cache(maxsize=256)  # mixing one number takes numpy as long as mixing thousands
def _start(numbers: tuple[ArrayLike, ...]) -> NDArray[np.uint32]:
    return _stirred(np.full(1, 0x9E3779B9, np.uint32), numbers)


def _stirred(bits: NDArray[np.uint32], coordinates: Sequence[ArrayLike]) -> NDArray[np.uint32]:
    for coordinate in coordinates:
        bits = _mix(bits + _mix(np.atleast_1d(coordinate).astype(np.uint32) + np.uint32(1)))
    return bits


def noise(*coordinates: ArrayLike) -> NDArray[np.float32]:
    """Random values, uniform in -1 to 1."""
    values = hashed(*coordinates).view(np.int32).astype(np.float32)
    values *= np.float32(2.0**-31)
    return values
