"""What decides whether a triangle mesh will print: its volume, parts, walls and overhangs."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..hashing import noise
from .intersections import shell_numbers
from .vectors import cross, dot, lengths, normalized

# From (n, 3) origins and directions: the triangle that each ray hits or -1, and how far away.
CastRays = Callable[[Floats, Floats], tuple[Ints, Floats]]

BED_TOLERANCE = 0.05  # millimetres: less than any layer
# Two faces make a wall if they are within 30° of back to back. Otherwise they make an edge.
MAX_WALL_COSINE = -np.cos(np.radians(30))


class Printability:
    """Measures of a mesh in millimetres, printed upwards along Z."""

    def __init__(self, positions: Floats, triangles: Ints) -> None:
        self.triangles, self._vertex_count = triangles, len(positions)
        self.corners = positions.astype(np.float64)[triangles]
        self.low, self.high = self.corners.min(axis=(0, 1)), self.corners.max(axis=(0, 1))
        first, second, third = self.corners.swapaxes(0, 1)
        doubled = cross(second - first, third - first)
        self.areas, self.normals = lengths(doubled) / 2, normalized(doubled)
        self._volumes = dot(first - self.low, doubled) / 6  # the divergence theorem

    @property
    def size(self) -> Floats:
        return self.high - self.low

    @property
    def volume(self) -> float:
        return float(self._volumes.sum())

    @cached_property
    def _shells(self) -> tuple[Ints, Floats]:
        """Each triangle's connected shell, and each shell's volume, which is below 0 for a void."""
        shell = np.unique(shell_numbers(self._vertex_count, self.triangles), return_inverse=True)[1]
        return shell, np.bincount(shell, self._volumes)

    @property
    def part_count(self) -> int:
        return int(np.count_nonzero(self._shells[1] > 0))

    @property
    def void_count(self) -> int:
        """Sealed cavities, which trap resin or powder."""
        return int(np.count_nonzero(self._shells[1] < 0))

    def loose(self) -> Bools:
        """The triangles of every part but the largest."""
        shell, volumes = self._shells
        return np.not_equal(shell, volumes.argmax()) & (volumes[shell] > 0)

    def largest_shell(self) -> Bools:
        """The triangles of the largest part's outside."""
        shell, volumes = self._shells
        return np.equal(shell, volumes.argmax())

    def overhanging(self, degrees: float) -> Bools:
        """The triangles, clear of the bed, that lean out from upright by more than this."""
        is_clear = self.corners[:, :, 2].max(axis=1) > self.low[2] + BED_TOLERANCE
        return is_clear & (-self.normals[:, 2] > np.sin(np.radians(degrees)) + 1e-5)

    def thicknesses(self, cast: CastRays, max_rays: int) -> Floats:
        """The wall behind the middle of each triangle, by a ray cast square into the solid.

        It is infinite where there is none, or where the triangle is not among those sampled.
        """
        chosen = np.flatnonzero(self.areas > 0)
        if len(chosen) > max_rays:
            chosen = np.sort(chosen[np.argpartition(noise(chosen), max_rays)[:max_rays]])
        inward, lead = -self.normals[chosen], float(self.size.max()) * 2.0**-18
        hits, distances = cast(self.corners[chosen].mean(axis=1) + lead * inward, inward)
        is_wall = (hits >= 0) & (-dot(inward, self.normals[hits]) < MAX_WALL_COSINE)
        found = np.full(len(self.triangles), np.inf)
        found[chosen[is_wall]] = distances[is_wall] + lead
        return found
