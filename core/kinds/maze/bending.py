"""Bend a square grid's bridge to fit a polar grid or a cylinder.

A bridge's own X runs round the axis, its Y out from the middle or up the tube, and its Z away from
the floor. It is cut into short lengths along X, so that flat faces can follow the curve.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...libraries import Shell
from .layout import MAX_INSET
from .tiling import Tiling

SAG = 0.002  # in cells: how far a length's middle may lie from the curve
SNAP = 0.02  # a vertex this near a cut counts as on it


class Bends(NamedTuple):
    """For each bridge: its span's centre, the angle that a cell takes up, and which way it runs."""

    spans: Floats
    pitches: Floats
    runs_round: Bools
    is_tube: bool

    @staticmethod
    def of(tiling: Tiling) -> "Bends":
        assert tiling.crossings
        lines, mouths = tiling.crossings.lines, tiling.first[tiling.crossings.portals[:, 0]]
        spans = tiling.centres[lines[:, 2]].astype(float)
        along, across = (
            np.abs(angles_between(spans, tiling.centres[each])) for each in (lines[:, 3], mouths)
        )
        counts = np.round(math.tau / np.maximum(along, across))
        return Bends(spans, math.tau / counts, along > across, tiling.is_curved)

    def chosen(self, which: Ints) -> "Bends":
        return Bends(self.spans[which], self.pitches[which], self.runs_round[which], self.is_tube)

    def distances(self, points: Floats) -> Floats:
        """In cells along each bridge, from the middle of its span to one of these points each."""
        rise = (
            points[:, 2] - self.spans[:, 2] if self.is_tube else radii(points) - radii(self.spans)
        )
        turn = angles_between(self.spans, points) / self.pitches
        return np.abs(np.where(self.runs_round, turn, rise))

    def cuts_per_cell(self) -> Ints:
        return np.ceil(self.pitches / np.sqrt(8 * SAG / (radii(self.spans) + 1))).astype(int)

    def bent(self, points: Floats, thickness: float, floor: float) -> Floats:
        """(bridges, points, 3), among walls of this thickness, on a floor at this level."""
        (x, y, z), middle, pitch = points.T, radii(self.spans)[:, None], self.pitches[:, None]
        if self.is_tube:
            radius, turn, height = middle + z, x * pitch, self.spans[:, 2:] + y
        else:
            # A cell widens with its radius, but its walls do not.
            radius, cell, height = middle + y, np.round(x), floor + z
            wall = np.minimum(thickness / (radius * pitch), MAX_INSET)
            in_passage = np.minimum(np.abs(x - cell) / (1 - thickness), 0.5)
            in_wall = (np.abs(x - cell) - in_passage * (1 - thickness)) / thickness
            turn = -pitch * (cell + np.sign(x - cell) * (in_passage * (1 - wall) + in_wall * wall))
        angle = np.arctan2(self.spans[:, 1:2], self.spans[:, :1]) + turn
        axes = radius * np.cos(angle), radius * np.sin(angle), height
        return np.stack(np.broadcast_arrays(*axes), axis=2)


def radii(points: Floats) -> Floats:
    return np.hypot(points[:, 0], points[:, 1])


def angles_between(first: Floats, second: Floats) -> Floats:
    """Anticlockwise about the upright axis."""
    one, other = (each[:, 0].astype(float) + 1j * each[:, 1] for each in (first, second))
    return np.angle(other * one.conj())


def cut_across(shell: Shell, per_cell: int) -> tuple[Shell, Ints]:
    """The same surface with edges round it at even steps of X, and each triangle's old number."""
    points = list(shell[0])
    # Off the middle, so that no cut lies along a face of the walls.
    cuts = (np.arange(-2 * per_cell, 2 * per_cell) + 0.37) / per_cell

    def place(vertex: int) -> tuple[float, int]:
        return points[vertex][0], vertex

    @cache
    def between(west: int, east: int) -> tuple[int, ...]:
        start, end = points[west], points[east]
        xs = cuts[(cuts > start[0] + SNAP) & (cuts < end[0] - SNAP)]
        points.extend(start + (end - start) * ((x - start[0]) / (end[0] - start[0])) for x in xs)
        return tuple(range(len(points) - len(xs), len(points)))

    triangles, parents = [], []
    for parent, corners in enumerate(shell[1].tolist()):
        west, middle, east = sorted(corners, key=place)
        bent = [*between(west, middle), middle, *between(middle, east)]
        strip = [(west, middle, east)]
        if straight := between(west, east):
            # A strip between the triangle's long side and its other two, from west to east.
            last = [bent[0], straight[0]]
            strip = [(west, *last)]
            for vertex in sorted([*bent[1:], *straight[1:]], key=place):
                strip.append((last[0], vertex, last[1]))
                last[vertex in straight] = vertex
            strip.append((last[0], east, last[1]))
        way = 1 if corners[corners.index(middle) - 1] == west else -1
        triangles += [each[::way] for each in strip]
        parents += [parent] * len(strip)
    return (np.array(points), np.array(triangles)), np.array(parents)
