"""Graph work on whole arrays. A graph is a node count and the two ends of each edge."""

import numpy as np

from .mesh import Bools, Ints
from .steps import Steps


def roots(parent: Ints) -> Ints:
    """The root of each node in a forest where roots are their own parents, by pointer jumping."""
    while True:
        grandparent = parent.take(parent)
        if np.array_equal(grandparent, parent):
            return parent
        parent = grandparent


def spanning_forest(count: int, first: Ints, second: Ints) -> Steps[Bools]:
    """Which edges Kruskal's algorithm keeps when it takes them in the order given.

    Borůvka's rounds reach the same forest without a loop over edges: every region takes its
    earliest edge at once, which at least halves the number of regions.
    """
    kept = np.zeros(len(first), bool)
    edge = np.arange(len(first))
    while True:
        between = np.flatnonzero(first != second)
        if not len(between):
            return kept
        first, second, edge = first.take(between), second.take(between), edge.take(between)
        yield 1 - len(edge) / len(kept)

        earliest = np.minimum(_first_mention(count, first), _first_mention(count, second))
        joining = np.flatnonzero(earliest < len(edge))
        chosen = earliest.take(joining)
        kept[edge.take(chosen)] = True

        region = np.arange(count)
        parent = region.copy()
        parent[joining] = first.take(chosen) + second.take(chosen) - joining
        # Two regions that chose each other form the only cycles; the lower becomes the root.
        is_root = (parent.take(parent) == region) & (region <= parent)
        renumbered = np.cumsum(is_root) - 1
        merged = renumbered.take(roots(np.where(is_root, region, parent)))
        count, first, second = int(renumbered[-1]) + 1, merged.take(first), merged.take(second)


def _first_mention(count: int, nodes: Ints) -> Ints:
    """Where each node first appears in `nodes`, or len(nodes)."""
    place = np.full(count, len(nodes))
    # The last assignment to an index wins. ufunc.at would be far slower before numpy 1.25.
    place[nodes[::-1].copy()] = np.arange(len(nodes) - 1, -1, -1)
    return place
