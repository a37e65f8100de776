"""Where each part of a maze starts and ends, and the doors that lead there."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.vectors import lengths
from ...steps import Steps, stage
from .search import Journey, Passages, flood
from .tiling import Tiling

# Away from someone who looks down from the south. The lean to the east settles a row of equals.
ONWARDS = np.array([0.001, 1, -0.5])
EASTWARDS = np.array([1, 0.001, 0])


def _least(scores: Floats, groups: Ints) -> Ints:
    """The place of the least score in each group, by rising group. The first of equals wins."""
    # Rounding keeps the last bits, in which numpy's versions differ, from choosing.
    order = np.lexsort((scores.round(4), groups))
    return order[np.flatnonzero(np.diff(groups[order], prepend=-1))]


def sides(tiling: Tiling, part: Ints, from_west: bool) -> tuple[Ints, Ints]:
    """For each part, the southernmost or westernmost cell on its rim, and the farthest one."""
    has_rim = np.zeros(int(part.max()) + 1, bool)
    has_rim[part.take(tiling.rim)] = True
    cells = np.unique(tiling.rim)
    if not has_rim.all():
        cells = np.union1d(cells, np.flatnonzero(~has_rim.take(part)))
    places, groups = tiling.centres[cells].astype(float), part.take(cells)
    starts = _least(places @ (EASTWARDS if from_west else ONWARDS), groups)
    goals = _least(-lengths(places - places[starts[groups]]), groups)
    return cells[starts], cells[goals]


def middles(tiling: Tiling, part: Ints) -> Ints:
    """The cell nearest to the middle of each part."""
    means = np.stack([np.bincount(part, axis) for axis in tiling.centres.T], axis=1)
    means /= np.bincount(part)[:, None]
    distances = lengths(tiling.centres - means[part])
    # A corner of four cells is as near to each; a ball's middle is as near to every one.
    return _least(distances.round(2) - 1e-3 * tiling.centres[:, 2], part)


def farthest(tiling: Tiling, passages: Passages, starts: Ints) -> Steps[tuple[Ints, Ints]]:
    """The cell farthest from any other ends a longest route. With loops, it ends a long one."""
    found = [starts]
    for half in (0, 0.5):
        search = yield from stage(flood(tiling, passages, found[-1].tolist()), half, half + 0.5)
        order = search.order[: search.visits]
        found.append(np.roll(order, 1)[np.roll(np.flatnonzero(np.isin(order, found[-1])), -1)])
    return found[2], found[1]


def cell_at(tiling: Tiling, fractions: Sequence[float]) -> int:
    """The cell nearest to a place, given from 0 to 1 along each side of the maze."""
    low, size = tiling.box
    distances = lengths(tiling.centres - (low + size * fractions))
    return tiling.off_bridge(int(distances.round(4).argmin()))


def fractions_of(tiling: Tiling, cell: int) -> list[float]:
    low, size = tiling.box
    return ((tiling.centres[cell] - low) / np.where(size > 0, size, 1)).round(7).clip(0, 1).tolist()


def doors(tiling: Tiling, journeys: Sequence[Journey]) -> Ints:
    """An outer wall for each end that lies on the rim: the one farthest from the other end."""
    cells = np.array([(start, goals[0]) for start, goals in journeys])
    places = np.flatnonzero(np.isin(tiling.rim, cells))
    if tiling.sealed is not None:
        places = np.setdiff1d(places, tiling.sealed - len(tiling.first))
    middles, _ = tiling.outline.middles(len(tiling.first) + places)
    chosen = []
    for end, lean in enumerate((1e-3, -1e-3)):  # given the choice, south for a start
        other_end = np.full(tiling.count, -1, np.int32)
        other_end[cells[:, end]] = cells[:, 1 - end]
        own = other_end[tiling.rim[places]] >= 0
        behind = tiling.rim[places[own]]
        distances = lengths(middles[own] - tiling.centres[other_end[behind]])
        chosen.append(places[own][_least(lean * middles[own, 1] - distances, behind)])
    return len(tiling.first) + np.concatenate(chosen)
