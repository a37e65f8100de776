"""A bounding volume hierarchy, split at the median so that it needs no pointers.

It is a complete binary tree: the root is node 1, and the children of node k are 2k and 2k + 1.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints


class Bvh(NamedTuple):
    lows: Floats  # (nodes, 3); node 0 is unused
    highs: Floats
    axes: Ints  # (nodes,) along which the first child comes before the second
    leaves: Ints  # (nodes / 2, per leaf) the items of the last nodes; a few repeat, to fill them


def build(lows: Floats, highs: Floats, per_leaf: int) -> Bvh:
    """Over one or more boxes, with at most so many in each leaf."""
    depth = max(math.ceil(math.log2(len(lows) / per_leaf)), 0)
    slots = -(-len(lows) >> depth) << depth
    items = np.arange(slots) * len(lows) // slots
    centres = np.ascontiguousarray((lows + highs).T[:, items])
    axes = np.zeros(2 << depth, np.int64)
    for count in (1 << level for level in range(depth)):
        grouped = centres.reshape(3, count, -1)
        longest = axes[count : 2 * count] = np.ptp(grouped, axis=2).argmax(axis=0)
        size = slots // count
        order = np.argpartition(grouped[longest, np.arange(count)], size // 2, axis=1)
        order = (order + np.arange(0, slots, size)[:, None]).ravel()
        items, centres = items[order], centres.take(order, axis=1)
    leaves = items.reshape(1 << depth, -1)
    return Bvh(
        _up_to_root(lows[leaves].min(axis=1), np.minimum),
        _up_to_root(highs[leaves].max(axis=1), np.maximum),
        axes,
        leaves,
    )


def _up_to_root(of_leaves: Floats, combine: np.ufunc) -> Floats:
    levels = [of_leaves]
    while len(levels[-1]) > 1:
        levels.append(combine(levels[-1][::2], levels[-1][1::2]))
    return np.concatenate([levels[-1], *reversed(levels)])
