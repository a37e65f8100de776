"""Connected regions of marked cells."""

import numpy as np

from ..arrays import AnyArray, Bools, Ints
from ..graph.spanning_forest import random_forest
from ..hashing import hashed
from ..steps import Steps


def labelled(marked: Bools) -> Steps[tuple[Ints, int]]:
    """Each cell's region, from 1, or 0; and their number. Cells that meet at a corner are joined.

    Runs of cells along the rows are joined, of which there are far fewer than cells.
    """
    padded = np.pad(marked, 1)
    flat, width = padded.ravel(), padded.shape[1]
    starts = np.flatnonzero(flat[1:] & ~flat[:-1]) + 1
    stops = np.flatnonzero(flat[:-1] & ~flat[1:]) + 1
    # Of two runs that touch, one starts over or beside the other.
    touched = np.concatenate([starts + step for step in (-width - 1, -width, width - 1, width)])
    meets = flat.take(touched)
    first = np.tile(np.arange(len(starts)), 4)[meets]
    second = np.searchsorted(starts, touched[meets], side="right") - 1
    forest = yield from random_forest(len(starts), first, second, hashed(np.arange(len(first))))
    labels = np.zeros(marked.shape, np.int32)
    labels[marked] = np.repeat(forest.trees() + 1, stops - starts)
    return labels, forest.count


def dilated(grid: AnyArray) -> AnyArray:
    """The greatest of each three by three."""
    wide = np.pad(grid, 1, mode="edge")
    wide = np.maximum(np.maximum(wide[:-2], wide[2:]), wide[1:-1])
    return np.maximum(np.maximum(wide[:, :-2], wide[:, 2:]), wide[:, 1:-1])
