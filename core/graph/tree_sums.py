"""Sums along the branches of a forest, on whole arrays. A root is its own parent."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..steps import Steps, chunks


def root_and_depth(parent: Ints) -> Steps[tuple[Ints, Ints]]:
    """Each node's root and its number of steps from it, by pointer jumping."""
    # One number holds both the ancestor reached and, in its low half, the steps taken.
    reached = (parent.astype(np.int64) << 32) + (parent != np.arange(len(parent)))
    unfinished = list(chunks(len(parent), 32_768))
    while unfinished:
        for part in list(unfinished):
            own = reached[part]
            for _ in range(3):
                ancestor = own >> 32
                own += reached.take(ancestor) - (ancestor << 32)
            if not reached.take(own >> 32).astype(np.int32).any():
                unfinished.remove(part)
            yield 0.0
        unfinished.reverse()  # what one pass has finished then serves the next at once
    return reached >> 32, reached.astype(np.int32)


def towards_zero(count: int, first: Ints, second: Ints) -> Bools:
    """For the edges of a tree that spans the nodes: whether `second` is the end nearer node 0.

    A walk round the tree from node 0 goes down each edge before it comes back up.
    """
    edges = len(first)
    tails = np.concatenate([first, second])
    by_tail = np.sort(tails << 32 | np.arange(2 * edges)) & 0xFFFFFFFF
    ends = np.cumsum(np.bincount(tails, minlength=count))
    place_after = np.arange(1, 2 * edges + 1)
    place_after[ends - 1] = np.concatenate([[0], ends[:-1]])
    turn = np.empty(2 * edges, np.intp)
    turn[by_tail] = by_tail.take(place_after)

    onward = np.roll(turn, edges)  # arriving by one edge, leave by the next round that node
    last = int(np.flatnonzero(onward == by_tail[0])[0])
    onward[last] = last
    remaining = np.not_equal(np.arange(2 * edges), last).astype(np.int32)
    for _ in range((2 * edges).bit_length()):
        remaining += remaining.take(onward)
        onward = onward.take(onward)
    return remaining[:edges] < remaining[edges:]


@dataclass(frozen=True, eq=False)
class _Halving:
    """Nodes at odd depths set aside, which leaves a forest half as deep."""

    kept: Ints
    dropped: Ints
    above_kept: Ints  # parents, as numbered before
    above_dropped: Ints  # parents, as numbered among the kept


class ContractedForest:
    """Halved again and again, so that a sum costs about twice the nodes, however deep they lie."""

    def __init__(self, parent: Ints, depth: Ints) -> None:
        self.is_root = depth == 0
        self.halvings: list[_Halving] = []
        while depth.any():
            is_odd = (depth & 1).astype(bool)
            kept, dropped = np.flatnonzero(~is_odd), np.flatnonzero(is_odd)
            number = np.empty(len(parent), np.intp)
            number[kept] = np.arange(len(kept))
            halving = _Halving(kept, dropped, parent.take(kept), number.take(parent.take(dropped)))
            self.halvings.append(halving)
            number[dropped] = halving.above_dropped
            parent, depth = number.take(halving.above_kept), depth.take(kept) >> 1

    def accumulate(self, own: Floats, halved: int = 0) -> Floats:
        """Each node's value plus those of all its descendants."""
        if halved == len(self.halvings):
            return own
        step = self.halvings[halved]
        dropped = own.take(step.dropped)
        children = np.bincount(step.above_dropped, dropped, len(step.kept))
        kept = self.accumulate(own.take(step.kept) + children, halved + 1)
        totals = np.bincount(step.above_kept, kept, len(own))
        totals += own
        totals[step.kept] = kept
        return totals

    def solve_downstream(self, constant: Floats, gain: Floats, halved: int = 0) -> Floats:
        """x = constant + gain · (the parent's x), for every node. A root's gain must be zero."""
        if halved == len(self.halvings):
            return constant
        step = self.halvings[halved]
        own_gain = gain.take(step.kept)
        kept = self.solve_downstream(
            constant.take(step.kept) + own_gain * constant.take(step.above_kept),
            own_gain * gain.take(step.above_kept),
            halved + 1,
        )
        values = np.zeros_like(constant)
        values[step.dropped] = kept.take(step.above_dropped)
        values *= gain
        values += constant
        values[step.kept] = kept
        return values
