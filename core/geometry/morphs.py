"""Morph targets that blend into all of an animation's frames.

Each target is a frame's offsets from the rest shape, times a factor. Weights stay from 0 to 1,
since some readers, Blender's among them, clamp them.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats


class Morphs(NamedTuple):
    frames: list[int]  # for each target
    factors: list[float]
    weights: Floats  # (all frames, targets)


def key_shapes(offsets: Floats, tolerance: float) -> Morphs:
    """From (frames, coordinates) offsets, the frames between which linear interpolation is within
    the tolerance (Douglas-Peucker). Two at most play at once, and their normals blend well."""
    kept, spans = {0, len(offsets) - 1}, [(0, len(offsets) - 1)]
    while spans:
        first, last = spans.pop()
        line = np.linspace(offsets[first], offsets[last], last - first + 1)
        errors = np.abs(offsets[first : last + 1] - line).max(axis=1)
        if errors.max() > tolerance:
            kept.add(worst := first + int(errors.argmax()))
            spans += [(first, worst), (worst, last)]
    frames = sorted(kept)
    weights = [np.interp(range(len(offsets)), frames, one) for one in np.eye(len(frames))]
    return Morphs(frames, [1.0] * len(frames), np.transpose(weights))


def spanning_shapes(offsets: Floats, tolerance: float) -> Morphs:
    """The frames whose linear combinations give all the others: an interpolative decomposition, by
    Gram-Schmidt with pivoting. Each is a target twice, added and taken away. A sum of waves needs
    two frames for each frequency, however long it plays."""
    rows = offsets.astype(np.float64)
    left, kept = rows.copy(), []
    while len(kept) < len(rows) and np.abs(left).max() > tolerance:
        squares = np.einsum("ij,ij->i", left, left)
        kept.append(worst := int(squares.argmax()))
        left -= np.outer(left @ left[worst] / squares[worst], left[worst])
    amounts = np.linalg.lstsq(rows[kept].T, rows.T, rcond=None)[0].T
    factors = np.concatenate([amounts.max(axis=0), amounts.min(axis=0).clip(max=-1e-9)])
    return Morphs(kept * 2, factors.tolist(), (np.tile(amounts, 2) / factors).clip(0, 1))
