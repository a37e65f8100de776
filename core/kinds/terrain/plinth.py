"""A grid closed into a solid, by walls down from its edge to a flat bottom."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Bools, Floats, Ints
from ...geometry.topology import Grid, RegularTopology


@dataclass(frozen=True)
class Plinth(RegularTopology):
    """The grid comes first; then a vertex below each one of its rim, and the bottom's centre."""

    top: Grid

    @property
    def key(self) -> str:
        return f"plinth {self.top.key}"

    @property
    def face_count(self) -> int:
        return self.top.face_count + 2 * len(self.rim())

    def _rim_corners(self) -> Ints:
        """The corners of the top that start each edge of its rim, anticlockwise from above."""
        cell = 4 * np.arange(self.top.face_count).reshape(self.top.rows, self.top.columns)
        return np.concatenate([cell[0], cell[:, -1] + 1, cell[-1, ::-1] + 2, cell[::-1, 0] + 3])

    def rim(self) -> Ints:
        columns, rows = self.top.columns, self.top.rows
        steps = np.repeat([1, columns + 1, -1, -columns - 1], [columns, rows, columns, rows])
        return np.cumsum(steps) - steps

    def _rings(self) -> tuple[Ints, Ints, Ints]:
        """The rim, the vertices below it, and the centre for each."""
        rim = self.rim()
        below = (self.top.columns + 1) * (self.top.rows + 1) + np.arange(len(rim))
        return rim, below, np.full(len(rim), below[-1] + 1)

    def corner_verts(self) -> Ints:
        rim, below, centre = self._rings()
        walls = [rim, below, _next(below), _next(rim)]
        return _after(self.top.corner_verts(), walls, [centre, _next(below), below])

    def face_starts(self) -> Ints:
        count = len(self.rim())
        sizes = np.repeat(np.int32([4, 3]), [self.top.face_count + count, count])
        return np.cumsum(sizes, dtype=np.int32) - sizes

    def edge_verts(self) -> Ints:
        rim, below, centre = self._rings()
        ends = [rim, below], [below, _next(below)], [below, centre]
        return _after(self.top.edge_verts().ravel(), *ends).reshape(-1, 2)

    def _own_edges(self) -> Ints:
        """Those down the walls, round the bottom, and in to the centre."""
        first = 2 * self.top.face_count + self.top.columns + self.top.rows
        return first + np.arange(3 * len(self.rim())).reshape(3, -1)

    def corner_edges(self) -> Ints:
        top = self.top.corner_edges()
        down, round_, spoke = self._own_edges()
        walls = [down, round_, _next(down), top[self._rim_corners()]]
        return _after(top, walls, [_next(spoke), round_, spoke])

    def sharp_edges(self) -> Bools:
        down, round_, spoke = self._own_edges()
        sharp = np.zeros(spoke[-1] + 1, bool)
        columns, rows = self.top.columns, self.top.rows
        sharp[self.top.corner_edges()[self._rim_corners()]] = sharp[round_] = True
        sharp[down[np.cumsum([0, columns, rows, columns])]] = True
        return sharp

    def is_base(self) -> Ints:
        """1 for the walls and the bottom, 0 for the top."""
        return (np.arange(self.face_count) >= self.top.face_count).astype(np.int32)

    def positions(self, top: Floats, floor: float) -> Floats:
        below = np.vstack([top[self.rim()], (top[0] + top[-1]) / 2])
        below[:, 2] = floor
        return np.concatenate([top, below])

    def extended(self, values: Floats) -> Floats:
        """Values on the top's vertices, carried down the walls."""
        return np.concatenate([values, values[self.rim()], values[:1]])

    def uvs(self, positions: Floats) -> Floats:
        """The top covers 0 to 1, the walls fold out from its sides, and the bottom lies beside."""
        rim, below, _ = self._rings()
        size = positions[rim].max(axis=0) - positions[0]
        flat = (positions[rim, :2] - positions[0, :2]) / size[:2] @ np.array([1, 1j])
        drop = (positions[rim, 2] - positions[below, 2]) / size[:2].max()
        outwards = -1j * (_next(flat) - flat) / np.abs(_next(flat) - flat)
        walls = [flat, flat + outwards * drop, _next(flat) + outwards * _next(drop), _next(flat)]
        under = 2 + drop.max() - flat.conj()
        bottom = [np.full(len(rim), 1.5 + drop.max() + 0.5j), _next(under), under]
        top = self.top.fitted_uvs().view(np.complex64).ravel()
        return _after(top, walls, bottom).view(np.float32).reshape(-1, 2)


def _next(ring: NDArray[Any]) -> NDArray[Any]:
    return np.roll(ring, -1)


def _after(top: NDArray[Any], *blocks: list[NDArray[Any]]) -> NDArray[Any]:
    return np.concatenate(
        [top, *(np.stack(each, axis=1).ravel().astype(top.dtype) for each in blocks)]
    )
