"""Faceted models, put together from closed bodies of one colour each."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, Ints
from ...geometry import quaternion
from ...geometry.attribute_names import COLOUR, UV
from ...geometry.mesh import Attribute, Facts, Mesh
from ...geometry.primitives import joined_indices
from ...geometry.topology import Faces, Tube
from ...geometry.uvs import box_uvs

Rgb = tuple[float, float, float]


class Part(NamedTuple):
    positions: Floats
    triangles: Ints
    colours: Floats  # RGBA, for each vertex

    def placed(self, position: ArrayLike, matrix: Floats | None = None) -> Part:
        turned = self.positions if matrix is None else self.positions @ matrix.T
        return self._replace(positions=turned + np.asarray(position))

    def with_mirror_image(self) -> Part:
        return joined(
            [self, Part(self.positions * (-1, 1, 1), self.triangles[:, ::-1], self.colours)]
        )

    def mesh(self, facts: Facts | None = None) -> Mesh:
        positions = self.positions.astype(np.float32)
        scale = 1 / float(np.ptp(positions, axis=0).max())
        layers = {
            UV: Attribute("CORNER", lambda: box_uvs(positions, [self.triangles], scale)),
            COLOUR: Attribute.of("POINT", self.colours.astype(np.float32)),
        }
        return Mesh(positions, Faces(self.triangles), layers, facts or {}, smooth=False)


def joined(parts: Iterable[Part]) -> Part:
    positions, triangles, colours = zip(*parts, strict=True)
    renumbered = joined_indices(positions, triangles)
    return Part(np.concatenate(positions), np.concatenate(renumbered), np.concatenate(colours))


def lofted(
    rings: ArrayLike, colour: Rgb, tips: ArrayLike | None = None, loop: bool = False
) -> Part:
    """A skin over (rings, corners, 3) points. Unless a loop, it closes flat or at two `tips`."""
    outlines = np.asarray(rings, float)
    positions = outlines.reshape(-1, 3)
    if not loop:
        positions = np.vstack([positions, outlines[[0, -1]].mean(axis=1) if tips is None else tips])
    triangles = Mesh(positions, Tube(outlines.shape[0], outlines.shape[1], loop)).triangles()
    if np.linalg.det(positions[triangles]).sum() < 0:  # the volume: it was inside out
        triangles = triangles[:, ::-1]
    return Part(positions, triangles, np.tile((*colour, 1.0), (len(positions), 1)))


def turned(
    profile: Sequence[tuple[float, float]], corners: int, colour: Rgb, loop: bool = False
) -> Part:
    """Rows of (radius, y), turned about the Y axis. Either end may have a radius of zero."""
    angles = (np.arange(corners) + 0.5) * (2 * np.pi / corners)
    circle = np.stack([np.cos(angles), np.zeros(corners), np.sin(angles)], axis=1)
    rings = [circle * radius + (0, y, 0) for radius, y in profile if radius]
    return lofted(rings, colour, [(0, profile[end][1], 0) for end in (0, -1)], loop)


def rod(start: ArrayLike, end: ArrayLike, radius: float, colour: Rgb, corners: int = 6) -> Part:
    step = np.asarray(end, float) - np.asarray(start, float)
    along_y = turned([(radius, 0), (radius, math.hypot(*step))], corners, colour)
    return along_y.placed(start, quaternion.to_matrix(quaternion.facing(step)))


def block(sections: Sequence[tuple[float, float, float, float, float]], colour: Rgb) -> Part:
    """Through upright rectangles, each given as y, left, right, bottom and top."""
    rings = [
        [(left, y, bottom), (right, y, bottom), (right, y, top), (left, y, top)]
        for y, left, right, bottom, top in sections
    ]
    return lofted(rings, colour)
