"""Where straight pieces cross evenly spaced lines, and the pixels that contours enclose."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints, ragged_ranges


def crossings(starts: Floats, ends: Floats, lowest: int, highest: int) -> tuple[Ints, Floats, Ints]:
    """For each whole number in range that a piece passes: the piece, how far along, the number."""
    first = np.maximum(np.ceil(np.minimum(starts, ends)), lowest)
    last = np.minimum(np.floor(np.maximum(starts, ends)), highest)
    counts = np.where(starts == ends, 0, np.maximum(last - first + 1, 0)).astype(np.intp)
    piece, rank = ragged_ranges(counts)
    number = np.where(np.less(starts, ends)[piece], first[piece] + rank, last[piece] - rank)
    return piece, (number - starts[piece]) / (ends - starts)[piece], number.astype(np.intp)


def filled(contours: Sequence[Floats], shape: tuple[int, int], even_odd: bool = False) -> Bools:
    """(rows, columns): the pixels whose centres are inside (points, 2) contours, in pixels."""
    starts = np.concatenate(contours) - 0.5
    ends = np.concatenate([np.roll(each, -1, axis=0) for each in contours]) - 0.5
    # Off the scanlines by a hair, so that a corner on one is not counted for both of its sides.
    first, last = (each[:, 1].round(4) + 5e-5 for each in (starts, ends))
    piece, t, row = crossings(first, last, 0, shape[0] - 1)
    step = (ends - starts)[piece]
    column = np.ceil(starts[piece, 0] + t * step[:, 0]).clip(0, shape[1]).astype(np.intp)
    changes = np.zeros((shape[0], shape[1] + 1), np.int16)
    np.add.at(changes, (row, column), np.sign(step[:, 1]).astype(np.int16))
    windings = changes[:, :-1].cumsum(axis=1, dtype=np.int16)
    return (windings & 1 if even_odd else windings).astype(bool)
