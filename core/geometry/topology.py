"""Which vertices make which faces. Every array is flat or (n, 2) int32, as Blender takes it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, checksum


class Topology:
    @property
    def key(self) -> str:
        """Equal for equal topologies."""
        raise NotImplementedError

    @property
    def face_count(self) -> int:
        raise NotImplementedError

    def corner_verts(self) -> Ints:
        """The vertices of every face, one face after another."""
        raise NotImplementedError

    def face_starts(self) -> Ints:
        """Each face's first corner."""
        raise NotImplementedError


class RegularTopology(Topology):
    """One whose edges follow a formula, which is several times faster than searching for them."""

    def edge_verts(self) -> Ints:
        raise NotImplementedError

    def corner_edges(self) -> Ints:
        """The edge from each corner to the next one of its face."""
        raise NotImplementedError


class Faces(Topology):
    """Any faces, as blocks of shape (faces, corners of each)."""

    def __init__(self, *blocks: Ints) -> None:
        self.blocks = [np.ascontiguousarray(block, np.int32) for block in blocks]

    @cached_property
    def key(self) -> str:
        return "faces " + " ".join(f"{block.shape} {checksum(block)}" for block in self.blocks)

    @property
    def face_count(self) -> int:
        return sum(len(block) for block in self.blocks)

    def corner_verts(self) -> Ints:
        return np.concatenate([block.ravel() for block in self.blocks])

    def face_starts(self) -> Ints:
        return _starts(*(block.shape for block in self.blocks))


def _starts(*shapes: tuple[int, ...]) -> Ints:
    runs, corner = [], 0
    for count, size in shapes:
        runs.append(np.arange(corner, corner + count * size, size, dtype=np.int32))
        corner += count * size
    return np.concatenate(runs)


@dataclass(frozen=True)
class Grid(RegularTopology):
    """columns × rows quads, or twice as many triangles. Vertices run along each row in turn."""

    columns: int
    rows: int
    triangles: bool = False

    @property
    def key(self) -> str:
        return f"grid {self.columns} {self.rows} {self.triangles}"

    @property
    def face_count(self) -> int:
        return self.columns * self.rows * (2 if self.triangles else 1)

    @property
    def _corner_places(self) -> Ints:
        """The (column, row) step from a cell's first vertex to each of its corners."""
        quad = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.int32)
        return quad[[0, 1, 2, 0, 2, 3]] if self.triangles else quad

    def corner_verts(self) -> Ints:
        width = self.columns + 1
        first_row = _count(self.columns)[:, None] + self._corner_places @ np.int32([1, width])
        return _stacked(first_row, width, self.rows).ravel()

    def face_starts(self) -> Ints:
        size = 3 if self.triangles else 4
        return np.arange(0, self.face_count * size, size, dtype=np.int32)

    # Each row of cells owns the edges below it, those up its sides, then its diagonals. The edges
    # above the last row come at the end, as if one more row had begun.

    def _edges_of_first_row(self) -> Ints:
        width = self.columns + 1
        along, up = _count(self.columns), _count(width)
        ends = [(along, along + 1), (up, up + width)]
        if self.triangles:
            ends.append((along, along + width + 1))
        return np.concatenate([np.stack(pair, axis=1) for pair in ends])

    def edge_verts(self) -> Ints:
        first_row = self._edges_of_first_row()
        edges = _stacked(first_row, self.columns + 1, self.rows + 1).reshape(-1, 2)
        return edges[: len(first_row) * self.rows + self.columns]

    def corner_edges(self) -> Ints:
        above = len(self._edges_of_first_row())
        below, left, diagonal = 0, self.columns, 2 * self.columns + 1
        if self.triangles:
            cell = [below, left + 1, diagonal, diagonal, above, left]
        else:
            cell = [below, left + 1, above, left]
        return _stacked(_count(self.columns)[:, None] + np.int32(cell), above, self.rows).ravel()

    def fitted_uvs(self) -> Floats:
        """The whole grid covers 0 to 1."""
        places = self._corner_places
        u = np.linspace(0, 1, self.columns + 1, dtype=np.float32)
        v = np.linspace(0, 1, self.rows + 1, dtype=np.float32)
        row_u = u[_count(self.columns)[:, None] + places[:, 0]].ravel()
        # As complex numbers, each (u, v) pair is one sum, and the loops stay long.
        row_v = (v[_count(self.rows)[:, None] + places[:, 1]] * np.complex64(1j))[:, None, :]
        uvs = np.repeat(row_v, self.columns, axis=1).reshape(self.rows, -1)
        uvs += row_u.astype(np.complex64)
        return uvs.view(np.float32).reshape(-1, 2)

    def cell_uvs(self) -> Floats:
        """Each quad covers 0 to 1."""
        return np.tile(self._corner_places.astype(np.float32), (self.columns * self.rows, 1))


def _count(stop: int) -> Ints:
    return np.arange(stop, dtype=np.int32)


def _stacked(first_row: Ints, step: int, rows: int) -> Ints:
    """Rows that each add `step` to the one before, made in one pass of long, flat runs."""
    return (_count(rows) * np.int32(step))[:, None] + first_row.astype(np.int32).ravel()


@dataclass(frozen=True)
class Tube(RegularTopology):
    """Rings joined by quads, and closed by a fan at each end or else bent round into a loop.

    Vertices run round each ring in turn, anticlockwise seen from the far end; the centres of the
    near and far caps come last. Edges round the rings come first, in the same order.
    """

    rings: int
    segments: int
    loop: bool = False

    @property
    def key(self) -> str:
        return f"tube {self.rings} {self.segments} {self.loop}"

    @property
    def bands(self) -> int:
        return self.rings if self.loop else self.rings - 1

    @property
    def face_count(self) -> int:
        return self.segments * (self.bands + (0 if self.loop else 2))

    def _neighbours(self) -> tuple[Ints, Ints, Ints]:
        """Each ring vertex, the next one round its ring, and the next one along the tube."""
        here = _count(self.rings * self.segments).reshape(self.rings, self.segments)
        return here, np.roll(here, -1, axis=1), np.roll(here, -1, axis=0)

    def _join(self, quads: list[Ints], near: list[Ints], far: list[Ints]) -> Ints:
        parts = [np.stack([column[: self.bands] for column in quads], axis=-1)]
        if not self.loop:
            parts += [np.stack(np.broadcast_arrays(*cap), axis=-1) for cap in (near, far)]
        return np.concatenate([part.ravel() for part in parts], dtype=np.int32)

    def corner_verts(self) -> Ints:
        here, round_, along = self._neighbours()
        centre = np.full(1, here.size)
        return self._join(
            [here, round_, np.roll(round_, -1, axis=0), along],
            [centre, round_[0], here[0]],
            [centre + 1, here[-1], round_[-1]],
        )

    def face_starts(self) -> Ints:
        quads = self.bands * self.segments
        return _starts((quads, 4), (self.face_count - quads, 3))

    def edge_verts(self) -> Ints:
        here, round_, along = self._neighbours()
        ends = [(here, round_), (here[: self.bands], along[: self.bands])]
        if not self.loop:
            centre = np.full(self.segments, here.size)
            ends += [(here[0], centre), (here[-1], centre + 1)]
        return np.concatenate(
            [np.stack(pair, axis=-1).reshape(-1, 2) for pair in ends], dtype=np.int32
        )

    def corner_edges(self) -> Ints:
        here, round_, along = self._neighbours()
        near_spokes = here.size + self.bands * self.segments
        far_spokes = near_spokes + self.segments
        return self._join(
            [here, here.size + round_, along, here.size + here],
            [near_spokes + round_[0], here[0], near_spokes + here[0]],
            [far_spokes + here[0], here[-1], far_spokes + round_[0]],
        )


class FilledTube(RegularTopology):
    """A `Tube` whose caps are these anticlockwise triangles between a ring's own vertices.

    The edges across the near cap, and then the far one, take the place of the spokes.
    """

    def __init__(self, tube: Tube, cap: Ints) -> None:
        self.tube, self.cap, self.quads = tube, cap, tube.bands * tube.segments
        self.last = self.quads  # the far ring's first vertex, and its first edge
        self.side_edges = 2 * self.quads + tube.segments

    @property
    def key(self) -> str:
        return f"{self.tube.key} filled {checksum(self.cap)}"

    @property
    def face_count(self) -> int:
        return self.quads + 2 * len(self.cap)

    def _join(self, side: Ints, near: Ints, far: Ints) -> Ints:
        return np.concatenate([side[: 4 * self.quads], near.ravel(), far.ravel()], dtype=np.int32)

    def corner_verts(self) -> Ints:
        return self._join(self.tube.corner_verts(), self.cap[:, ::-1], self.cap + self.last)

    def face_starts(self) -> Ints:
        return _starts((self.quads, 4), (2 * len(self.cap), 3))

    def _diagonals(self) -> tuple[Ints, Ints]:
        """Their ends; and for each corner of the cap, which of them it starts, or else -1."""
        onward = np.roll(self.cap, -1, axis=1)
        is_inner = onward != (self.cap + 1) % self.tube.segments
        pairs = np.sort(np.column_stack([self.cap[is_inner], onward[is_inner]]), axis=1)
        ends, which = np.unique(pairs, axis=0, return_inverse=True)
        numbers = np.full(self.cap.shape, -1)
        numbers[is_inner] = which.ravel()
        return ends, numbers

    def edge_verts(self) -> Ints:
        side, (ends, _) = self.tube.edge_verts()[: self.side_edges], self._diagonals()
        return np.concatenate([side, ends, ends + self.last], dtype=np.int32)

    def corner_edges(self) -> Ints:
        ends, numbers = self._diagonals()
        near = np.where(numbers < 0, self.cap, numbers + self.side_edges)
        far = np.where(numbers < 0, near + self.last, near + len(ends))
        return self._join(self.tube.corner_edges(), near[:, [1, 0, 2]], far)
