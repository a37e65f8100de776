"""Operations on grids of heights."""

import numpy as np

from ..mesh import Floats


def resampled(grid: Floats, rows: int, columns: int) -> Floats:
    """Bilinear, with the corners kept in place."""
    return _along_rows(_along_rows(grid, rows).T, columns).T.copy()


def _along_rows(grid: Floats, count: int) -> Floats:
    if count == len(grid):
        return grid
    places = np.linspace(0, len(grid) - 1, count)
    below = places.astype(np.intp)
    above = np.minimum(below + 1, len(grid) - 1)
    share = (places - below).astype(np.float32)[:, None]
    return grid[below] + (grid[above] - grid[below]) * share


def voids_filled(grid: Floats) -> Floats:
    """Replace each NaN with a smooth blend of the heights around it, never a pit or a peak.

    A grid of half the size, filled the same way, gives the first guess for large voids.
    """
    void = np.isnan(grid)
    if not void.any():
        return grid
    rows, columns = grid.shape
    fours = np.pad(grid, ((0, rows % 2), (0, columns % 2)), constant_values=np.nan)
    fours = fours.reshape(-(-rows // 2), 2, -(-columns // 2), 2)
    known = (~np.isnan(fours)).sum(axis=(1, 3), dtype=np.float32)
    with np.errstate(invalid="ignore"):
        coarse = voids_filled(np.nansum(fours, axis=(1, 3)) / known)
    filled = np.where(void, resampled(coarse, rows, columns), grid)

    row, column = np.nonzero(void)
    sides = [
        np.clip(row + down, 0, rows - 1) * columns + np.clip(column + across, 0, columns - 1)
        for down, across in ((-1, 0), (1, 0), (0, -1), (0, 1))
    ]
    flat = filled.ravel()
    halves = [np.flatnonzero((row + column) % 2 == parity) for parity in (0, 1)]
    sweeps = [((row * columns + column)[half], [side[half] for side in sides]) for half in halves]
    for _ in range(24):
        for cells, around in sweeps:
            flat[cells] = sum(flat.take(side) for side in around) * np.float32(0.25)
    return flat.reshape(rows, columns)


def steepness(heights: Floats, spacing: tuple[float, float], rows: slice) -> Floats:
    """The sine of the slope's angle, for a band of rows. `spacing` is (east, north)."""
    first = max(rows.start - 1, 0)
    north = np.gradient(heights[first : rows.stop + 1], axis=0)[
        rows.start - first : rows.stop - first
    ]
    east = np.gradient(heights[rows], axis=1)
    squared = np.square(east * np.float32(1 / spacing[0])) + np.square(
        north * np.float32(1 / spacing[1])
    )
    return np.sqrt(squared / (squared + np.float32(1)))
