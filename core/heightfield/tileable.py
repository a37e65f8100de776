"""Square patterns whose opposite edges match: spectral noise and Voronoi cells."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..hashing import noise
from .grids import sampled

TILE_PIXELS, TILE_WAVES = 256, 16


def fractal_noise(seed: int, size: int, waves: float, falloff: float, stretch: float = 1) -> Floats:
    """By spectral synthesis, with a standard deviation of 1.

    Its largest features repeat `waves` times across, and are `stretch` times as wide as tall.
    """
    down = np.fft.fftfreq(size, 1 / size).astype(np.float32)[:, None]
    across = np.arange(size // 2 + 1, dtype=np.float32) * stretch
    frequency = np.maximum(np.sqrt(down * down + across * across) / waves, 1e-6)
    amplitude = np.minimum(frequency * frequency, frequency**-falloff)
    phase = noise(seed, 31, np.arange(amplitude.size)).reshape(amplitude.shape) * np.float32(np.pi)
    values = np.fft.irfft2(amplitude * (np.cos(phase) + 1j * np.sin(phase)), (size, size))
    return (values / values.std()).astype(np.float32)


def noise_at(
    seed: int, x: Floats, y: Floats, wavelength: float, stream: int, falloff: float = 1.7
) -> Floats:
    """`fractal_noise` at any places, whose coordinates broadcast together."""
    pixels = TILE_PIXELS / TILE_WAVES / wavelength
    rows, columns = ((each * pixels + 37 * stream) % TILE_PIXELS for each in (y, x))
    return sampled(_tile(seed, falloff), rows, columns)


@lru_cache(maxsize=4)
def _tile(seed: int, falloff: float) -> Floats:
    return np.pad(fractal_noise(seed, TILE_PIXELS, TILE_WAVES, falloff), (0, 1), mode="wrap")


class Cells(NamedTuple):
    """For each pixel. Lengths are in cells."""

    number: Ints  # of the nearest cell
    x: Floats  # from its centre
    y: Floats
    edge: Floats  # how much further the second nearest is


def voronoi(seed: int, size: int, columns: int, rows: int) -> Cells:
    """Worley's cellular pattern. `columns` and `rows` divide the size."""
    numbers = np.arange(rows * columns, dtype=np.int32).reshape(rows, 1, columns, 1)
    x = ((np.arange(size // columns) + 0.5) * columns / size - 0.5).astype(np.float32)
    y = ((np.arange(size // rows) + 0.5) * rows / size - 0.5).astype(np.float32)[:, None, None]
    shape = rows, len(y), columns, len(x)
    nearest, second = np.full(shape, 9, np.float32), np.full(shape, 9, np.float32)
    number, from_x, from_y = np.zeros(shape, np.int32), 0 * nearest, 0 * nearest
    for down, across in np.ndindex(3, 3):
        other = np.roll(numbers, (1 - down, 1 - across), (0, 2))
        dx = x - (across - 1) - 0.48 * noise(seed, 0, other)
        dy = y - (down - 1) - 0.48 * noise(seed, 1, other)
        squared = dx * dx + dy * dy
        is_nearer = squared < nearest
        np.minimum(second, np.maximum(nearest, squared), out=second)
        np.minimum(nearest, squared, out=nearest)
        for kept, value in ((number, other), (from_x, dx), (from_y, dy)):
            np.copyto(kept, value, where=is_nearer)
    found: tuple[Any, ...] = number, from_x, from_y, np.sqrt(second) - np.sqrt(nearest)
    return Cells(*(each.reshape(size, size) for each in found))


def warped(values: Floats, down: Floats, across: Floats) -> Floats:
    """Each pixel takes the value that lies so many pixels away. The size is a power of two."""
    size = len(values)
    places = np.arange(size, dtype=np.int32)
    rows = (places[:, None] + np.rint(down).astype(np.int32)) & (size - 1)
    columns = (places + np.rint(across).astype(np.int32)) & (size - 1)
    return values.ravel().take(rows * size + columns)
