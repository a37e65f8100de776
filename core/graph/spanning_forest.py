"""Graph work on whole arrays. A graph is a node count and the two ends of each edge.

Borůvka's rounds reach Kruskal's forest without a loop over edges: every region takes its lightest
edge at once, which at least halves the number of regions. An edge's key holds its weight above its
number, so the least key names the edge as well.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints
from ..steps import Steps, chunks, stage

NO_KEY = np.iinfo(np.int64).max
NUMBER_BITS = 31
CHUNK = 1 << 16
# With this many random edges for each node, most of a flat grid is already one region.
LIGHT_EDGES = 1.2


def roots(parent: Ints) -> Ints:
    """The root of each node in a forest where roots are their own parents, by pointer jumping."""
    while True:
        grandparent = parent.take(parent)
        if np.array_equal(grandparent, parent):
            return parent
        parent = grandparent


class Round(NamedTuple):
    """For each region: the one that it joined, by which edge, and its number in the next round."""

    parent: Ints
    edge: Ints
    merged: Ints


@dataclass(eq=False)
class Forest:
    """The edges that were kept, and the rounds that chose them."""

    count: int  # of trees
    first: Ints
    second: Ints
    kept: Bools
    rounds: list[Round] = field(default_factory=list)

    def trees(self) -> Ints:
        """The number of each node's tree."""
        tree = np.arange(self.count, dtype=np.int32)
        for each in reversed(self.rounds):
            tree = tree.take(each.merged)
        return tree

    def regions(self, nodes: Ints, rounds: int | None = None) -> Ints:
        """The regions that held these nodes after so many rounds."""
        for each in self.rounds[:rounds]:
            nodes = each.merged.take(nodes)
        return nodes

    def paths(self, ends: Ints) -> Ints:
        """The edges between pairs of nodes, one pair to a tree, in a time that suits their length.

        A path is what the climbs from its two ends to the root do not share. From the last round
        to the first, each edge so found gives two more ends, in the regions that it joined.
        """
        found = [np.empty(0, int)]
        for number, (parent, edge, _) in reversed(list(enumerate(self.rounds))):
            climbing, climbed = self.regions(ends, number), found[:1]
            while len(climbing := climbing[parent.take(climbing) != climbing]):
                climbed.append(edge.take(climbing))
                climbing = parent.take(climbing)
            edges, times = np.unique(np.concatenate(climbed), return_counts=True)
            found.append(edges := edges[times % 2 == 1])
            ends = np.concatenate([ends, self.first.take(edges), self.second.take(edges)])
        return np.concatenate(found)


def spanning_forest(count: int, first: Ints, second: Ints) -> Steps[Bools]:
    """Which edges Kruskal's algorithm keeps when it takes them in the order given."""
    forest = Forest(count, first, second, np.zeros(len(first), bool))
    yield from _grow(forest, [Edges(first, second, np.arange(len(first)))], _earliest)
    return forest.kept


def random_forest(count: int, first: Ints, second: Ints, weights: Ints) -> Steps[Forest]:
    """Kruskal's forest for edges taken in the order of their random uint32 weights, unsorted.

    The light edges go first, after which most of the heavy ones lie within a region.
    """
    forest = Forest(count, first, second, np.zeros(len(first), bool))
    limit = np.uint32(min(LIGHT_EDGES * count / max(len(first), 1), 1) * (2**32 - 1))

    def picked(part: slice, wanted: Bools) -> Edges:
        edge = np.flatnonzero(wanted)
        keys = weights[part].take(edge).astype(np.int64)
        keys <<= NUMBER_BITS
        keys += edge + part.start
        return Edges(first[part].take(edge), second[part].take(edge), keys)

    parts = list(chunks(len(first), CHUNK))
    light = [picked(part, weights[part] <= limit) for part in parts]
    yield from stage(_grow(forest, light, _lightest), 0, 0.8)
    tree = forest.trees()
    heavy = []
    for part in parts:
        edges = picked(part, tree.take(first[part]) != tree.take(second[part]))
        heavy.append(Edges(tree.take(edges.first), tree.take(edges.second), edges.keys))
    yield from stage(_grow(forest, heavy, _lightest), 0.8, 1)
    return forest


class Edges(NamedTuple):
    """Edges by the regions at their ends."""

    first: Ints
    second: Ints
    keys: Ints

    def between_regions(self) -> "Edges":
        between = np.flatnonzero(self.first != self.second)
        return self if len(between) == len(self.keys) else Edges(*(a.take(between) for a in self))


def _grow(forest: Forest, batches: list[Edges], least: Callable[..., Ints]) -> Steps[None]:
    """Join regions until none of these edges lies between two. Batches stay in the cache."""
    total = sum(len(each.keys) for each in batches)
    batches = [each.between_regions() for each in batches]
    while left := sum(len(each.keys) for each in batches):
        yield 1 - left / total
        if left < CHUNK and len(batches) > 1:
            batches = [Edges(*(np.concatenate(column) for column in zip(*batches, strict=True)))]
        merged = _join(forest, least(forest.count, batches))
        yield 1 - left / total
        batches = [
            Edges(merged.take(first), merged.take(second), keys).between_regions()
            for first, second, keys in batches
        ]


def _join(forest: Forest, keys: Ints) -> Ints:
    """One round, in which each region takes the edge with its key. Gives the new numbers."""
    parent, edge = np.empty(len(keys), np.intp), np.empty(len(keys), np.int32)
    is_root = np.empty(len(keys), bool)
    for part in chunks(len(keys), CHUNK):
        region, alone = np.arange(part.start, part.stop), keys[part] == NO_KEY
        chosen = keys[part] & (2**NUMBER_BITS - 1)
        chosen[alone] = 0
        one, other = (forest.regions(ends.take(chosen)) for ends in (forest.first, forest.second))
        across = one - region + other
        across[alone] = region[alone]
        # Two regions that chose each other form the only cycles; the lower becomes the root.
        is_root[part] = (keys.take(across) == keys[part]) & (region <= across)
        parent[part], edge[part] = across + (region - across) * is_root[part], chosen
        forest.kept[chosen[~alone]] = True
    leaders = np.flatnonzero(is_root)
    renumbered = np.empty(len(keys), np.int32)
    renumbered[leaders] = np.arange(len(leaders), dtype=np.int32)
    merged = renumbered.take(roots(parent))
    forest.rounds.append(Round(parent, edge, merged))
    forest.count = len(leaders)
    return merged


def _lightest(count: int, batches: list[Edges]) -> Ints:
    """The least key at each region."""
    least = np.full(count, NO_KEY)
    for first, second, keys in batches:
        np.minimum.at(least, first, keys)
        np.minimum.at(least, second, keys)
    return least


def _earliest(count: int, batches: list[Edges]) -> Ints:
    """The same for one batch of rising keys, without ufunc.at, which is slow before numpy 1.25."""
    ((first, second, keys),) = batches
    least, falling = np.full((2, count), NO_KEY), keys[::-1].copy()
    for side, regions in zip(least, (first, second), strict=True):
        side[regions[::-1].copy()] = falling  # the last assignment to an index wins
    return np.minimum(*least)
