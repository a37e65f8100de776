"""Headerless 16-bit heightmaps. Their width and byte order show in how smooth the land is."""

import math

import numpy as np

from ..errors import ShapewrightError
from ..mesh import Floats

PROBES = 20_000
CLEARLY = 0.7  # times as rough


def parse_raw(path: str, data: bytes, columns: int | None, most_side: int) -> Floats:
    """The samples, in the file's own order of rows."""
    if len(data) % 2:
        raise ShapewrightError(
            f"{path} has an odd number of bytes, so it is cut off or not of 16-bit samples."
        )
    little, big = (np.frombuffer(data, order) for order in ("<u2", ">u2"))
    samples = big if _roughness(big, 1) < CLEARLY**4 * _roughness(little, 1) else little
    count = len(samples)
    widths = [w for w in range(2, most_side + 1) if count % w == 0 and 2 <= count // w <= most_side]
    if columns is None:
        columns = _likely_width(path, samples, widths)
    elif columns not in widths:
        raise ShapewrightError(f"{path} has {count:,} samples, which make no rows of {columns:,}.")
    return samples.reshape(-1, columns).astype(np.float32)


def _likely_width(path: str, samples: Floats, widths: list[int]) -> int:
    side = math.isqrt(len(samples))
    fitting = [width for width in widths if _lines_up(samples, width)]
    if side * side == len(samples) and side in widths and (side in fitting or not fitting):
        fitting = [side, *fitting]
    if not fitting:
        raise ShapewrightError(
            f"{path} has {len(samples):,} samples, and no width makes them look like land. "
            "Is it cut off? If not, set source_columns."
        )
    smoothest = min(fitting, key=lambda width: _roughness(samples, width))
    is_clear = _roughness(samples, smoothest) < CLEARLY * _roughness(samples, fitting[0])
    return smoothest if is_clear else fitting[0]


def _lines_up(samples: Floats, width: int) -> bool:
    """At the true width, the sample a row on is nearer than those a few to either side of it."""
    aside = max(min(width // 4, 8), 1)
    others = min(_roughness(samples, width + step) for step in (-aside, aside))
    own = _roughness(samples, width)
    sheared = min(_roughness(samples, width + step) for step in (-1, 1))
    return own < CLEARLY * others and own < 1.15 * sheared


def _roughness(samples: Floats, apart: int) -> float:
    if apart >= len(samples):
        return math.inf
    places = np.unique(np.linspace(0, len(samples) - apart - 1, PROBES).astype(np.intp))
    return float(np.abs(samples[places + apart].astype(np.int32) - samples[places]).mean())
