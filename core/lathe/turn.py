"""The piece is a radius for each ring and segment; its rings are evenly spaced up the axis."""

import numpy as np

from ..mesh import Floats, Mesh, require_resolved
from ..steps import Steps
from ..tubes import distances_along, tube_mesh
from . import Lathe
from .templates import outline

# A ring shades hard where the outline turns by more than this.
CREASE_ANGLE = np.radians(35)


def build(lathe: Lathe) -> Steps[Mesh]:
    profile = lathe.radius * outline(lathe.template, np.linspace(0, 1, lathe.rings))
    side = 2 * profile.min() * np.sin(np.pi / lathe.segments)
    require_resolved(side, profile.min(), "The radius is too small")
    yield 0.1
    return revolve(np.broadcast_to(profile[:, None], (lathe.rings, lathe.segments)), lathe.length)


def revolve(radii: Floats, length: float) -> Mesh:
    """The solid with these (rings, segments) radii."""
    heights = np.linspace(0, length, len(radii))
    angles = np.linspace(0, 2 * np.pi, radii.shape[1], endpoint=False)
    rings = np.empty((*radii.shape, 3), np.float32)
    rings[..., 0] = radii * np.cos(angles)
    rings[..., 1] = radii * np.sin(angles)
    rings[..., 2] = heights[:, None]

    profile = np.stack([heights, radii.mean(axis=1)], axis=1)
    leans = np.arctan2(*np.diff(profile, axis=0).T)
    creases = np.pad(np.abs(np.diff(leans)) > CREASE_ANGLE, 1)
    centres = np.array([(0, 0, 0), (0, 0, length)])
    return tube_mesh(rings, distances_along(profile), centres, {}, creases)
