"""Diamond-square on an endless lattice.

Each level halves the spacing: the square step fills the middle of each square, the diamond step
the middle of each side, and both add noise. Two things remove the usual creases and spikes. New
points come from cubic rather than linear interpolation, and the lattice runs on past the edges,
so that an edge is land like any other. Noise is a hash of the place, so any window of a level
can be made alone, and a finer level keeps every point of the coarser ones.
"""

import numpy as np

from ..hashing import noise
from ..mesh import Floats
from ..steps import Steps, chunks

# Level k has 2^k cells across the terrain. The largest hills come from this one.
FIRST_LEVEL = 2
# A new point depends on the coarser level this many cells away.
REACH = 3


def diamond_square(
    seed: int, roughness: float, level: int, columns: range, rows: range
) -> Steps[Floats]:
    """The values, roughly within ±1.5, at these points of a level."""
    if level <= FIRST_LEVEL:
        apart = 1 << FIRST_LEVEL - level
        return noise(seed, 0, apart * np.array(rows)[:, None], apart * np.array(columns))
    coarse_columns, coarse_rows = _coarser(columns), _coarser(rows)
    coarse = yield from diamond_square(seed, roughness, level - 1, coarse_columns, coarse_rows)

    decay = 0.36 + 0.28 * roughness
    strength = decay ** (level - FIRST_LEVEL - 0.25)
    x = 2 * np.arange(coarse_columns.start + REACH, coarse_columns.stop - REACH)
    y = 2 * np.arange(coarse_rows.start + REACH, coarse_rows.stop - REACH)
    fine = np.empty((2 * len(y), 2 * len(x)), np.float32)
    for band in chunks(len(y), max(16, 60_000 // len(x))):
        source = coarse[band.start : band.stop + 2 * REACH]
        _refine(
            source, fine[2 * band.start : 2 * band.stop], (seed, level), x, y[band], strength, decay
        )
        yield 0.0
    top, left = rows.start - y[0], columns.start - x[0]
    return fine[top : top + len(rows), left : left + len(columns)]


def _coarser(window: range) -> range:
    return range(window.start // 2 - REACH, (window.stop - 1) // 2 + REACH + 1)


def _refine(
    coarse: Floats,
    fine: Floats,
    key: tuple[int, int],
    x: Floats,
    y: Floats,
    strength: float,
    decay: float,
) -> None:
    """Fill `fine`, whose even points are `coarse` less its margin and lie at `x` and `y`."""
    between_columns = _midway(coarse.T).T
    wide_x, wide_y = (np.arange(along[0] - 3, along[-1] + 4, 2) for along in (x, y))
    centres = _midway(between_columns)
    centres += noise(*key, wide_y[:, None], wide_x) * np.float32(strength)

    # The diamond step's points are √2 closer together, which is half a level.
    side_strength = np.float32(strength * decay**0.5)
    inner = slice(REACH, -REACH)
    east = between_columns[inner, 2:-1] + _midway(centres[:, 2:-1])
    north = _midway(coarse[2:-1, inner]) + _midway(centres[2:-1].T).T
    fine[::2, ::2] = coarse[inner, inner]
    fine[1::2, 1::2] = centres[2:-1, 2:-1]
    fine[::2, 1::2] = east * np.float32(0.5) + noise(*key, y[:, None], x + 1) * side_strength
    fine[1::2, ::2] = north * np.float32(0.5) + noise(*key, y[:, None] + 1, x) * side_strength


def _midway(rows: Floats) -> Floats:
    """The cubic through each four rows, midway between the inner two."""
    return (rows[1:-2] + rows[2:-1]) * np.float32(9 / 16) - (rows[:-3] + rows[3:]) * np.float32(
        1 / 16
    )
