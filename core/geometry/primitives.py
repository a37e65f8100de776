"""Simple closed shapes, as the rings of a `Tube`, and the joining of meshes."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints


def sphere_rings(rings: int, segments: int, stagger: float = 0) -> Floats:
    """(rings, segments, 3) points of a unit UV sphere, from the south, without its poles.

    Each ring is turned `stagger` segments further than the one before.
    """
    polar = np.linspace(0, np.pi, rings + 2)[1:-1, None]
    steps = np.arange(segments) + stagger * np.arange(rings)[:, None]
    flat = np.sin(polar) * np.exp(2j * np.pi * steps / segments)
    return np.stack(np.broadcast_arrays(flat.real, flat.imag, -np.cos(polar)), axis=-1)


def joined_indices(positions: Sequence[Floats], indices: Sequence[Ints]) -> list[Ints]:
    """Each part's vertex indices, once the parts' positions have been laid end to end."""
    starts = np.cumsum([0, *map(len, positions[:-1])])
    return [each + start for each, start in zip(indices, starts, strict=True)]
