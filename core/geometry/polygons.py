"""Faces of any sizes, in any order."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints, checksum, gathered
from .topology import RegularTopology, Topology


class Polygons(Topology):
    """`corners` lists the faces' vertices. `starts` has each one's first corner, then the total."""

    def __init__(self, corners: Ints, starts: Ints) -> None:
        self.corners = corners.astype(np.int32, copy=False)
        self.starts = starts.astype(np.int32, copy=False)

    @staticmethod
    def of_sizes(corners: Ints, sizes: Ints) -> "Polygons":
        return Polygons(corners, np.concatenate([[0], np.cumsum(sizes)]))

    @staticmethod
    def of_block(block: Ints) -> "Polygons":
        """From (faces, corners of each) vertex numbers."""
        return Polygons(block.ravel(), np.arange(0, block.size + 1, block.shape[1], dtype=np.int32))

    @staticmethod
    def joined(parts: Sequence["Polygons | Ints"]) -> "Polygons":
        """One after another. A part may be a block."""
        pieces = [each if isinstance(each, Polygons) else Polygons.of_block(each) for each in parts]
        offsets = np.cumsum([0, *(len(each.corners) for each in pieces)], dtype=np.int32)
        starts, done = np.empty(sum(map(len, pieces)) + 1, np.int32), 0
        for piece, offset in zip(pieces, offsets, strict=False):
            np.add(piece.starts, offset, out=starts[done : done + len(piece) + 1])
            done += len(piece)
        return Polygons(np.concatenate([each.corners for each in pieces]), starts)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def key(self) -> str:
        return f"polygons {len(self)} {checksum(self.starts)} {checksum(self.corners)}"

    @property
    def face_count(self) -> int:
        return len(self)

    def corner_verts(self) -> Ints:
        return self.corners

    def face_starts(self) -> Ints:
        return self.starts[:-1]

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def owners(self) -> Ints:
        """The face of each corner."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    @cached_property
    def following(self) -> Ints:
        """The next corner round the face of each."""
        following = np.arange(1, len(self.corners) + 1, dtype=np.int32)
        following[self.starts[1:] - 1] = self.starts[:-1]
        return following

    def after(self, corners: Ints) -> Ints:
        """`following` for a few corners."""
        face = np.searchsorted(self.starts, corners, side="right")
        return np.where(corners + 1 < self.starts[face], corners + 1, self.starts[face - 1])

    def next_vertices(self) -> Ints:
        """The vertex that follows each corner."""
        onward = np.roll(self.corners, -1)
        onward[self.starts[1:] - 1] = self.corners.take(self.starts[:-1])
        return onward

    def edge_keys(self) -> Ints:
        """For the edge from each corner, a number that is the same in either direction."""
        start, end = self.corners.astype(np.int64), self.next_vertices()
        return (np.minimum(start, end) << 32) + np.maximum(start, end)

    def chosen(self, keep: Bools) -> "Polygons":
        return Polygons.of_sizes(self.corners[keep.take(self.owners)], self.sizes[keep])

    def flipped(self) -> "Polygons":
        """The faces turned over, each still from its first corner."""
        order = (self.starts[:-1] + self.starts[1:]).repeat(self.sizes)
        order -= np.arange(len(order), dtype=np.int32)
        order[self.starts[:-1]] = self.starts[:-1]
        return Polygons(gathered(self.corners, order), self.starts)

    def sums(self, values: Floats) -> Floats:
        """The total for each face of a value at each corner."""
        return np.add.reduceat(values, self.starts[:-1])

    def areas(self, points: Floats) -> Floats:
        """(faces, 3): each face's normal, as long as its area."""
        spokes = gathered(points, self.corners)
        spokes -= spokes.take(self.starts[:-1], axis=0).repeat(self.sizes, axis=0)
        return self.sums(np.cross(spokes, gathered(spokes, self.following))) / 2

    def fans(self) -> tuple[Ints, Ints]:
        """(triangles, 3) vertices that fan from each face's first corner, and the face of each."""
        hub = self.starts.take(self.owners)
        spoke = np.flatnonzero((np.arange(len(hub)) != hub) & (self.following != hub))
        return self.corners[np.stack([hub[spoke], spoke, spoke + 1], axis=1)], self.owners[spoke]


class EdgedPolygons(Polygons, RegularTopology):
    """With numbered edges, so that a layer can lie on them."""

    @cached_property
    def _edges(self) -> tuple[Ints, Ints]:
        return np.unique(self.edge_keys(), return_inverse=True)

    def edge_verts(self) -> Ints:
        return np.stack(np.divmod(self._edges[0], 1 << 32), axis=1).astype(np.int32)

    def corner_edges(self) -> Ints:
        return self._edges[1].astype(np.int32)

    def has_edges(self, ends: Ints) -> Bools:
        """For each edge, whether it is one of these (n, 2) pairs of vertices."""
        low, high = np.sort(ends.astype(np.int64), axis=1).T
        return np.isin(self._edges[0], (low << 32) + high)
