"""Fractal value noise on the map, the same at a place whatever grid asks for it."""

import numpy as np

from ..arrays import Floats, smoothstep
from ..hashing import noise


def value_noise(seed: int, x: Floats, y: Floats, wavelength: float, octaves: int) -> Floats:
    """Roughly within ±1, for a rising row `x` and a rising column `y`."""
    total = np.zeros((len(y), len(x)), np.float32)
    for octave in range(octaves):
        # An uneven ratio, so that the octaves' lattices never line up.
        places = [each.ravel() * (1.93**octave / wavelength) + 0.37 * octave for each in (y, x)]
        cells = [np.floor(each).astype(np.int64) for each in places]
        rows, columns = (np.union1d(each, each + 1) for each in cells)
        grid = noise(seed, 77, octave, rows[:, None], columns)
        for axis, lines in enumerate((rows, columns)):
            t = smoothstep(places[axis] - cells[axis]).astype(np.float32)
            index = np.searchsorted(lines, cells[axis])
            low = grid.take(index, axis)
            grid = low + (grid.take(index + 1, axis) - low) * np.expand_dims(t, 1 - axis)
        total += grid * np.float32(0.55**octave)
    return total
