"""The edges of a solid with a floor, on a regular grid, numbered without a search.

Blender takes longer to find the edges of a large maze than all the rest takes to build. They come
in runs, in each of which an edge's number follows from a vertex's or from its place in a run of
faces. Only the underside's are searched for, which on a whole square grid are few.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...arrays import CHUNK, Ints, gathered
from ...geometry.polygons import Polygons
from ...geometry.topology import RegularTopology
from ...steps import chunks
from .layout import Layout
from .solid import Solid, post_edges


class MazeTopology(Polygons, RegularTopology):
    """The edges, run after run:

    on the floor, from each point to the next round its cell or the outside;
    on the floor, across both ends of each gap;
    along both sides of each wall's top;
    from each raised vertex to the next round its post's top;
    down from each raised vertex;
    those of the rim and the underside that are left.
    """

    def __init__(self, solid: Solid, layout: Layout) -> None:
        super().__init__(solid.faces.corners, solid.faces.starts)
        self.runs, self.raised = solid.runs, solid.raised
        self.beyond, self.creases, self.points = layout.beyond, layout.creases, len(layout.points)
        gap_ends, wall_sides = (len(self._corners(run)) // 2 for run in ("gaps", "wall tops"))
        sizes = [self.points, gap_ends, wall_sides, len(self.raised), len(self.raised)]
        self.firsts = np.cumsum(sizes).tolist()

    def _corners(self, run: str) -> Ints:
        return self.corners[self.runs[run]]

    def _faces(self, run: str) -> Polygons:
        start, stop = self.runs[run].start, self.runs[run].stop
        first, last = np.searchsorted(self.starts, np.array([start, stop], np.int32))
        return Polygons(self._corners(run), self.starts[first : last + 1] - np.int32(start))

    @cached_property
    def _below(self) -> tuple[Ints, Ints]:
        """The last run of edges, and the edge at each corner of the rim and the underside."""
        faces = Polygons.joined([self._faces("rim"), self._faces("underside")])
        here, onward, keys = faces.corners, faces.next_vertices(), faces.edge_keys()
        is_new = (here >= self.points) | (onward >= self.points)
        # The solid is closed, so each of these edges comes up once in each direction.
        rising, falling = (np.flatnonzero(is_new & way) for way in (here < onward, here > onward))
        rising, falling = (each[keys[each].argsort(kind="stable")] for each in (rising, falling))
        numbers = here.copy()
        numbers[rising] = numbers[falling] = self.firsts[-1] + np.arange(len(rising))
        return np.stack([here[rising], onward[rising]], axis=1), numbers

    def edge_verts(self) -> Ints:
        edges = np.empty((self.firsts[-1] + len(self._below[0]), 2), np.int32)
        rounds, gap_ends, wall_sides, post_tops, uprights, below = np.split(edges, self.firsts)
        rounds[:, 0] = np.arange(self.points, dtype=np.int32)
        rounds[:, 1] = np.concatenate([self._faces("cells").next_vertices(), self.beyond])
        gap_ends[:] = post_edges(self._corners("gaps").reshape(-1, 4), self.creases[:0])
        wall_sides[:] = self._corners("wall tops").reshape(-1, 2)
        tops = np.arange(self.points, self.points + len(self.raised), dtype=np.int32)
        turn = np.empty(self.points + len(tops), np.int32)
        turn[self._corners("post tops")] = self._faces("post tops").next_vertices()
        post_tops[:, 0], post_tops[:, 1] = tops, turn[self.points :]
        uprights[:, 0], uprights[:, 1] = self.raised, tops
        below[:] = self._below[0]
        return edges

    def corner_edges(self) -> Ints:
        gap_ends, wall_sides, post_tops, uprights = self.firsts[:4]
        on_post, upright = np.int32(post_tops - self.points), np.int32(uprights - self.points)
        edges = np.empty_like(self.corners)
        edges[self.runs["cells"]] = self._corners("cells")
        np.add(self._corners("post tops"), on_post, out=edges[self.runs["post tops"]])
        rim, numbers = len(self._corners("rim")), self._below[1]
        edges[self.runs["rim"]], edges[self.runs["underside"]] = numbers[:rim], numbers[rim:]

        # By the point that it starts from: each edge of a post that lies on the floor.
        on_floor = np.empty(self.points, np.int32)
        on_floor[self.creases + 1] = self.creases
        for (end, start, far_end, far_start), out, number in self._quads("gaps", edges):
            on_floor[far_end] = out[1] = gap_ends + 2 * number
            on_floor[end] = out[3] = gap_ends + 2 * number + 1
            out[0], out[2] = start, far_start
        edges[self.runs["level posts"]] = gathered(on_floor, self._corners("level posts"))
        for (end, _, far_end, _), out, number in self._quads("wall tops", edges):
            out[0], out[2] = wall_sides + 2 * number, wall_sides + 2 * number + 1
            out[1], out[3] = far_end + on_post, end + on_post
        for (_, foot, right, left), out, number in self._quads("wall sides", edges):
            out[0], out[2] = foot, wall_sides + number
            out[1], out[3] = right + upright, left + upright
        for (foot, _, right, left), out, _ in self._quads("post sides", edges):
            out[0], out[2] = on_floor.take(foot), left + on_post
            out[1], out[3] = right + upright, left + upright
        return edges

    def _quads(self, run: str, edges: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
        """A run of quads, a few at a time: (4, n) vertices, their edges to fill, their numbers."""
        quads, out = (each[self.runs[run]].reshape(-1, 4) for each in (self.corners, edges))
        for part in chunks(len(quads), CHUNK // 4):
            yield quads[part].T, out[part].T, np.arange(part.start, part.stop, dtype=np.int32)
