"""Operations on grids of heights."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats


def lattice_sampled(
    grid: Floats, start: Sequence[int], own: Sequence[int], cells: Sequence[int], *wanted: range
) -> Floats:
    """Bilinear: the wanted rows and columns of a lattice of `cells`, from one of `own` cells over
    the same ground, of which the grid is the part from `start`. Beyond that its edge runs on.

    Places are found in whole numbers, so every tile gets the very same values.
    """
    for axis, places in enumerate(wanted):
        scaled = np.arange(places.start, places.stop, dtype=np.int64) * own[axis]
        below, remainder = np.divmod(scaled, max(cells[axis], 1))
        low = grid.take(below - start[axis], axis, mode="clip")
        if remainder.any():
            others = [each for each in range(grid.ndim) if each != axis]
            t = np.expand_dims((remainder / cells[axis]).astype(np.float32), others)
            low += (grid.take(below - start[axis] + 1, axis, mode="clip") - low) * t
        grid = low
    return grid


def diagonal_gain(grid: Floats, cells: Sequence[int], *wanted: range) -> Floats:
    """What to add to `lattice_sampled`, so that a line across a cell's diagonal does not sag.

    The sum is the higher of the two ways to split each cell into triangles.
    """
    twist = grid[:-1, :-1] + grid[1:, 1:] - grid[:-1, 1:] - grid[1:, :-1]
    parts = []
    for axis, (places, own) in enumerate(zip(wanted, twist.shape, strict=True)):
        scaled = np.arange(places.start, places.stop, dtype=np.int64).clip(0, cells[axis]) * own
        below, remainder = np.divmod(scaled, cells[axis])
        twist = twist.take(below, axis, mode="clip")
        parts.append((remainder / cells[axis]).astype(np.float32))
    up, across = parts[0][:, None], parts[1]
    rising = np.minimum(up, across) - up * across
    falling = np.maximum(up + across - 1, 0) - up * across
    return np.maximum(twist * rising, twist * falling)


def resampled(grid: Floats, rows: int, columns: int, *, band: slice = slice(None)) -> Floats:
    """Bilinear, with the corners kept in place. `band` picks some of the rows."""
    own, cells = (len(grid) - 1, grid.shape[1] - 1), (rows - 1, columns - 1)
    return lattice_sampled(grid, (0, 0), own, cells, range(rows)[band], range(columns))


def shrunk(grid: Floats, side: int) -> Floats:
    """With at most this many samples a side, and no detail too fine for them."""
    while max(grid.shape) > side:
        factor = max(side / max(grid.shape), 0.5)
        shape = (max(round(count * factor), 2) for count in grid.shape)
        grid = resampled(blurred(grid) if factor < 0.7 else grid, *shape)
    return grid


def midway(rows: Floats) -> Floats:
    """The cubic through each four rows, midway between the inner two."""
    inner, outer = rows[1:-2] + rows[2:-1], rows[:-3] + rows[3:]
    return inner * np.float32(9 / 16) - outer * np.float32(1 / 16)


def doubled(grid: Floats) -> Floats:
    """Cubic, at half the spacing. It lacks the outermost row and column on each side."""
    tall = np.empty((2 * len(grid) - 5, grid.shape[1]), np.float32)
    tall[::2], tall[1::2] = grid[1:-1], midway(grid)
    fine = np.empty((len(tall), 2 * grid.shape[1] - 5), np.float32)
    fine[:, ::2], fine[:, 1::2] = tall[:, 1:-1], midway(tall.T).T
    return fine


def cubic_resampled(grid: Floats, rows: int, columns: int) -> Floats:
    """Without the creases that bilinear leaves in a coarse grid."""
    while len(grid) < rows and grid.shape[1] < columns:
        grid = doubled(bordered(grid))
    return resampled(grid, rows, columns)


def dilated(grid: Floats, reach: int) -> Floats:
    """The largest value within so many cells along both axes."""
    for _ in range(2):
        done = 0
        while done < reach:
            step = min(2 * done + 1, reach - done)
            wide = np.pad(grid, ((step, step), (0, 0)), mode="edge")
            grid = np.maximum(np.maximum(wide[: -2 * step], wide[2 * step :]), grid)
            done += step
        grid = grid.T
    return grid


def sampled(grid: Floats, rows: Floats, columns: Floats) -> Floats:
    """Bilinear, at places within the grid whose float32 coordinates broadcast together."""
    below, left = (
        np.minimum(np.floor(places), np.float32(count - 2))
        for places, count in zip((rows, columns), grid.shape, strict=True)
    )
    flat, width = grid.ravel(), grid.shape[1]
    corner = below.astype(np.intp) * width + left.astype(np.intp)
    across, up = columns - left, rows - below
    south, north = flat.take(corner), flat[width:].take(corner)
    south += (flat[1:].take(corner) - south) * across
    north += (flat[width + 1 :].take(corner) - north) * across
    return south + (north - south) * up


def blurred(grid: Floats, reach: int = 1) -> Floats:
    """Each cell takes a quarter from `reach` cells away on either side, along both axes."""
    # Padded by hand, as np.pad takes longer than the blur on a small grid.
    wide = np.empty([count + 2 * reach for count in grid.shape], grid.dtype)
    inner = wide[reach:-reach]
    inner[:, :reach], inner[:, reach:-reach], inner[:, -reach:] = grid[:, :1], grid, grid[:, -1:]
    wide[:reach], wide[-reach:] = inner[0], inner[-1]
    wide = wide[: -2 * reach] + wide[2 * reach :] + wide[reach:-reach] * np.float32(2)
    sums = wide[:, : -2 * reach] + wide[:, 2 * reach :] + wide[:, reach:-reach] * np.float32(2)
    return sums * np.float32(1 / 16)


def gradient_size(grid: Floats) -> Floats:
    """How far the grid falls in one cell, along its steepest way."""
    north, east = np.gradient(grid)
    return np.sqrt(north * north + east * east)


def bordered(grid: Floats) -> Floats:
    """With one more cell all round, which carries the slope on."""
    return np.pad(grid, 1, mode="reflect", reflect_type="odd")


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


def rises(padded: Floats, spacing: tuple[float, float]) -> tuple[Floats, Floats]:
    """The gradient to the east and to the north, for all but the outermost cells."""
    east = (padded[1:-1, 2:] - padded[1:-1, :-2]) * np.float32(0.5 / spacing[0])
    north = (padded[2:, 1:-1] - padded[:-2, 1:-1]) * np.float32(0.5 / spacing[1])
    return east, north


def steepness(padded: Floats, spacing: tuple[float, float]) -> Floats:
    """The sine of the slope's angle, for all but the outermost cells."""
    east, north = rises(padded, spacing)
    squared = east * east + north * north
    return np.sqrt(squared / (squared + np.float32(1)))


def normals(padded: Floats, spacing: tuple[float, float]) -> Floats:
    east, north = rises(padded, spacing)
    up = 1 / np.sqrt(east * east + north * north + 1)
    return np.stack([-east * up, -north * up, up], axis=-1)
