"""Diamond-square on an endless lattice.

Each level halves the spacing: the square step fills the middle of each square, the diamond step
the middle of each side, and both add noise. Two things remove the usual creases and spikes. New
points come from cubic rather than linear interpolation, and the lattice runs on past the edges,
so that an edge is land like any other. Noise is a hash of the place, so any window of a level
can be made alone, and a finer level keeps every point of the coarser ones.
"""

from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints
from ...hashing import noise
from ...heightfield.grids import midway
from ...parallel import in_threads
from ...steps import Steps, chunks, stage

# Level k has 2^k cells across the terrain. The largest hills come from this one.
FIRST_LEVEL = 2
# A new point depends on the coarser level this many cells away.
REACH = 3


def noise_strength(roughness: float, level: float) -> float:
    return (0.36 + 0.28 * roughness) ** (level - FIRST_LEVEL - 0.25)


def diamond_square(
    seed: int, roughness: float, level: int, columns: range, rows: range, wrap: bool = False
) -> Steps[Floats]:
    """The values, roughly within ±1.5, at these points of a level."""
    period = (1 << max(level, FIRST_LEVEL)) - 1 if wrap else -1

    def random(y: Ints, x: Ints) -> Floats:
        return noise(seed, level if level > FIRST_LEVEL else 0, y[:, None] & period, x & period)

    if level <= FIRST_LEVEL:
        apart = 1 << FIRST_LEVEL - level
        return random(apart * np.array(rows), apart * np.array(columns))
    coarse_columns, coarse_rows = _coarser(columns), _coarser(rows)
    coarse = yield from diamond_square(
        seed, roughness, level - 1, coarse_columns, coarse_rows, wrap
    )

    # The diamond step's points are √2 closer together, which is half a level.
    strengths = np.float32([noise_strength(roughness, level + half) for half in (0, 0.5)])
    x = 2 * np.arange(coarse_columns.start + REACH, coarse_columns.stop - REACH)
    y = 2 * np.arange(coarse_rows.start + REACH, coarse_rows.stop - REACH)
    fine = np.empty((2 * len(y), 2 * len(x)), np.float32)

    def refine(band: slice) -> None:
        source = coarse[band.start : band.stop + 2 * REACH]
        _refine(source, fine[2 * band.start : 2 * band.stop], x, y[band], random, strengths)

    bands = chunks(len(y), max(16, 60_000 // len(x)))
    yield from stage(in_threads(refine, bands, is_worth=fine.size > 500_000), 0, 0)
    top, left = rows.start - y[0], columns.start - x[0]
    return fine[top : top + len(rows), left : left + len(columns)]


def _coarser(window: range) -> range:
    return range(window.start // 2 - REACH, (window.stop - 1) // 2 + REACH + 1)


def _refine(
    coarse: Floats,
    fine: Floats,
    x: Ints,
    y: Ints,
    random: Callable[[Ints, Ints], Floats],
    strengths: Floats,
) -> None:
    """Fill `fine`, whose even points are `coarse` less its margin and lie at `x` and `y`."""
    between_columns = midway(coarse.T).T
    wide_x, wide_y = (np.arange(along[0] - 3, along[-1] + 4, 2) for along in (x, y))
    centres = midway(between_columns)
    centres += random(wide_y, wide_x) * strengths[0]

    inner = slice(REACH, -REACH)
    east = between_columns[inner, 2:-1] + midway(centres[:, 2:-1])
    north = midway(coarse[2:-1, inner]) + midway(centres[2:-1].T).T
    fine[::2, ::2] = coarse[inner, inner]
    fine[1::2, 1::2] = centres[2:-1, 2:-1]
    fine[::2, 1::2] = east * np.float32(0.5) + random(y, x + 1) * strengths[1]
    fine[1::2, ::2] = north * np.float32(0.5) + random(y + 1, x) * strengths[1]
