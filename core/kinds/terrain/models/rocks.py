"""Rocks as a few convex blocks, each cut by random planes and worn at its edges."""

import numpy as np

from ....arrays import Floats
from ....geometry.attribute_names import COLOUR
from ....geometry.mesh import Attribute, Mesh
from ....geometry.primitives import joined_indices, sphere_rings
from ....geometry.topology import Faces, Tube
from ....geometry.vectors import normalized
from .growth import UP, Dice

STONE = (0.2, 0.19, 0.175, 1)
SHARPNESS = 26  # the exponent of the norm that stands in for the nearest plane
BOX = np.concatenate([np.eye(3), -np.eye(3)]).astype(np.float32)


def _block(
    dice: Dice, size: Floats, tilt: float, cuts: int, rings: tuple[int, ...]
) -> list[Floats]:
    """The vertices of a `Tube` for each number of rings."""
    normals = normalized(np.concatenate([BOX + dice.vectors(6) * tilt, dice.vectors(cuts)]))
    planes = normals / np.concatenate([dice(6, 0.8, 1), dice(cuts, 0.78, 1.15)])[:, None]
    waves, phases = dice.vectors(10) * np.linspace(3, 14, 10)[:, None], dice(10) * np.pi
    found = []
    for count in rings:
        rays = np.concatenate([sphere_rings(count, count * 3 // 2).reshape(-1, 3), [-UP, UP]])
        nearness = ((rays @ planes.T).clip(0) ** SHARPNESS).sum(axis=1) ** (1 / SHARPNESS)
        lumps = 1 + np.sin(rays @ waves.T + phases) @ np.linspace(0.018, 0.006, 10)
        found.append(rays * (lumps / nearness)[:, None] * size)
    return found


def _mesh(blocks: list[Floats], rings: int) -> Mesh:
    tube = Tube(rings, rings * 3 // 2)
    quads, fans = np.split(tube.corner_verts(), [4 * tube.bands * tube.segments])
    faces = (
        np.concatenate(joined_indices(blocks, [each.reshape(-1, size)] * len(blocks)))
        for each, size in ((quads, 4), (fans, 3))
    )
    positions = np.concatenate(blocks).astype(np.float32)
    colours = np.tile(np.float32(STONE), (len(positions), 1))
    return Mesh(positions, Faces(*faces), {COLOUR: Attribute.of("POINT", colours)}, solid=True)


def boulder(dice: Dice, variant: int, rings: tuple[int, ...] = (30, 10, 4)) -> list[Mesh]:
    """About 2 m across, and a third buried."""
    size = np.float32([(1.1, 0.85, 0.7), (1.25, 0.9, 0.5), (0.9, 0.8, 0.85)][variant % 3])
    blocks = _block(dice, size, 0.45, 16, rings)
    return [_mesh([each + UP * 0.15], count) for each, count in zip(blocks, rings, strict=True)]


def stone(dice: Dice, variant: int) -> list[Mesh]:
    """About 0.2 m across."""
    models = boulder(dice, variant, (8, 4))
    for model in models:
        model.positions[:] *= 0.1
    return models


def outcrop(dice: Dice, _variant: int) -> list[Mesh]:
    """A stack of jointed beds, about 5 m each way, to stand half within a cliff."""
    rings, beds = (16, 8, 4), []
    for level in range(4):
        size = np.float32([2.5, 2.1, 0.85]) * dice(3, 0.7, 1.15) * (1 - 0.13 * level)
        place = dice.vectors(1) * np.float32([0.45, 0.45, 0.1]) + UP * (1.05 * level - 2.3)
        beds.append([each + place for each in _block(dice, size, 0.14, 5, rings)])
    return [_mesh([bed[index] for bed in beds], count) for index, count in enumerate(rings)]
