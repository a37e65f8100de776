"""Headerless heightmaps. Their type, width and byte order show in how smooth the land is."""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..errors import ShapewrightError
from .files import read_bytes

RAW_SUFFIXES = (".raw", ".r16", ".r32")
MAX_BYTES = 1_000_000_000
RAW_TYPES = {"uint8": "u1", "uint16": "u2", "int16": "i2", "float32": "f4"}
PROBES = 20_000
CLEARLY = 0.7  # times as rough


def read_raw(path: str, kind: str | None, columns: int | None, max_side: int) -> tuple[Floats, str]:
    """As `parse_raw`, with the south row first."""
    kind = kind or ("float32" if path.lower().endswith(".r32") else None)
    samples, kind = parse_raw(path, read_bytes(path, MAX_BYTES), kind, columns, max_side)
    return samples if path.lower().endswith(".unity.raw") else samples[::-1], kind


def parse_raw(
    path: str, data: bytes, kind: str | None, columns: int | None, max_side: int
) -> tuple[Floats, str]:
    """The samples, in the file's own order of rows, and which of RAW_TYPES they are."""
    kinds = [kind] if kind else _likely_types(path, data)
    if len(data) % np.dtype(RAW_TYPES[kinds[0]]).itemsize:
        raise ShapewrightError(
            f"{path} has an odd number of bytes for {kinds[0]} samples. Is it cut off? If not, "
            "set source_encoding."
        )
    readings = [
        (np.frombuffer(data, order + RAW_TYPES[name]), name) for order in "<>" for name in kinds
    ]
    readings = [each for each in readings if not _is_vanishing(each[0])] or readings
    samples, kind = readings[0]
    for other, name in readings[1:]:
        # The wrong byte order is noise; the wrong sign only adds a cliff along one contour.
        is_swapped = other.dtype.byteorder != samples.dtype.byteorder
        margin = CLEARLY**4 if is_swapped else CLEARLY
        if _roughness(other, 1) < margin * _roughness(samples, 1) and not (
            is_swapped and _is_only_smaller(other, samples)
        ):
            samples, kind = other, name
    if kind == "uint16" and len(kinds) > 1:
        kind, samples = _with_its_sign(samples)
    count = len(samples)
    widths = [w for w in range(2, max_side + 1) if count % w == 0 and 2 <= count // w <= max_side]
    if columns is None:
        columns = _likely_width(path, samples, widths)
    elif columns not in widths:
        raise ShapewrightError(f"{path} has {count:,} samples, which make no rows of {columns:,}.")
    return samples.reshape(-1, columns).astype(np.float32), kind


def _is_only_smaller(swapped: Floats | Ints, samples: Floats | Ints) -> bool:
    """A ramp in steps of 256 has steps of one in the wrong byte order, but is no smoother."""
    if samples.dtype.kind == "f":
        return False
    wide = swapped.astype(np.int16).astype(np.int32), samples.astype(np.int32)
    if np.ptp(wide[0]) > 256:
        return False
    new, old = (np.abs(np.diff(each)).mean() / (np.ptp(each) + 1) for each in wide)
    return bool(new > 0.99 * old)


def _is_vanishing(samples: Floats | Ints) -> bool:
    """Whole numbers as floats, in the wrong byte order, are nearly 0 and so pass for smooth."""
    with np.errstate(invalid="ignore"):  # a mark for a void becomes NaN
        return samples.dtype.kind == "f" and not (np.abs(samples) > 1e-30).any()


def _with_its_sign(unsigned: Ints) -> tuple[str, Ints]:
    """A few samples below zero leave a gap in the middle of the unsigned range, as no land does."""
    top_bits = np.bincount(unsigned >> 12, minlength=16)
    if top_bits[0] and top_bits[15] and not top_bits[7:9].any():
        signed = unsigned.view(unsigned.dtype.str.replace("u", "i"))
        is_stepped = len(np.unique(unsigned[:: len(unsigned) // PROBES + 1])) <= 4  # as a mask is
        if not is_stepped:
            return "int16", signed
    return "uint16", unsigned


def _likely_types(path: str, data: bytes) -> list[str]:
    """Bytes are most like those that lie one whole sample on."""
    single = np.frombuffer(data, np.uint8)
    whole = single[: len(single) // 4 * 4].reshape(-1, 4)
    rough = {size: _roughness(single, size) for size in (1, 2, 4)}
    if path.lower().endswith((".r16", ".unity.raw")) or np.array_equal(whole[:, 0], whole[:, 1]):
        return ["uint16", "int16"]
    if rough[1] < 0.8 * rough[2]:
        return ["uint8"]
    if rough[4] < 0.8 * rough[2] and not len(data) % 4:
        return ["float32"]
    return ["uint16", "int16"]


def _likely_width(path: str, samples: Floats | Ints, widths: list[int]) -> int:
    side = math.isqrt(len(samples))
    fitting = [width for width in widths if _lines_up(samples, width)]
    if side * side == len(samples) and side in widths and (side in fitting or not fitting):
        fitting = [side, *fitting]
    if not fitting:
        raise ShapewrightError(
            f"{path} has {len(samples):,} samples, and no width makes them look like land. "
            "Is it cut off? If not, set source_columns and source_encoding."
        )
    smoothest = min(fitting, key=lambda width: _roughness(samples, width))
    is_clear = _roughness(samples, smoothest) < CLEARLY * _roughness(samples, fitting[0])
    return smoothest if is_clear else fitting[0]


def _lines_up(samples: Floats | Ints, width: int) -> bool:
    """At the true width, the sample a row on is nearer than those a few to either side of it."""
    aside = max(min(width // 4, 8), 1)
    others = min(_roughness(samples, width + step) for step in (-aside, aside))
    own = _roughness(samples, width)
    sheared = min(_roughness(samples, width + step) for step in (-1, 1))
    return own < CLEARLY * others and own < 1.15 * sheared


def _roughness(samples: Floats | Ints, apart: int) -> float:
    if apart >= len(samples):
        return math.inf
    places = np.unique(np.linspace(0, len(samples) - apart - 1, PROBES).astype(np.intp))
    with np.errstate(invalid="ignore", over="ignore"):
        steps = np.abs(samples[places + apart].astype(np.float64) - samples[places])
    # A mark for a void counts as no more than a 16-bit cliff.
    return float(np.fmin(steps, 65535).mean())
