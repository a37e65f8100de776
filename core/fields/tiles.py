"""Patterns that repeat without a seam, for shaders to read as a picture."""

import numpy as np

from ..arrays import Floats
from ..hashing import noise

SIDE = 256
NOISE_CELLS, VORONOI_CELLS = 16, 8  # along a side
DEVIATION = 0.15  # of the noise about 0.5, which fills a byte with little clipping


def fractal_noise(stream: int) -> Floats:
    """White noise, filtered to three octaves (spectral synthesis)."""
    lines = np.arange(SIDE)
    waves = np.hypot(np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE)) * SIDE / NOISE_CELLS
    gain = waves**2 / (0.12 + waves**3.75) * np.exp(-((waves / 4) ** 2))
    values = np.fft.irfft2(np.fft.rfft2(noise(stream, lines[:, None], lines)) * gain)
    return (0.5 + values * (DEVIATION / values.std())).clip(0, 1)


def voronoi_edges() -> Floats:
    """In cells: how much further the second nearest point is than the nearest (Worley)."""
    line = ((np.arange(SIDE) + 0.5) * VORONOI_CELLS / SIDE).astype(np.float32)
    cells, own = np.arange(VORONOI_CELLS), line.astype(int)
    points = 0.5 + 0.45 * noise(np.arange(2)[:, None, None], cells[:, None], cells)
    first, second = np.full((2, SIDE, SIDE), 9, np.float32)
    for row, column in np.ndindex(3, 3):
        rows, columns = own + row - 1, own + column - 1
        x, y = points.take(rows, axis=1, mode="wrap").take(columns, axis=2, mode="wrap")
        x += (columns - line).astype(np.float32)
        y += (rows - line).astype(np.float32)[:, None]
        squared = x * x + y * y
        first, second = np.minimum(first, squared), np.minimum(second, np.maximum(first, squared))
    return (np.sqrt(second) - np.sqrt(first)).clip(0, 1)
