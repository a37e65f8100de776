"""The water at rest: a level grid, centred on the origin. Nodes move it."""

import math

import numpy as np

from ...arrays import Floats
from ...geometry.attribute_names import UV
from ...geometry.mesh import Attribute, Mesh
from ...geometry.topology import Grid
from ...steps import Steps, chunks
from .settings import WaterSettings

REST = "Rest"  # where each vertex lies in calm water, which a shader cannot ask once it has moved
HORIZON_RINGS = 24
HORIZON_SIZES = 60  # how far the horizon is, in sizes


def half_width(water: WaterSettings) -> float:
    return water.size * (HORIZON_SIZES if water.reaches_horizon else 0.5)


def build(water: WaterSettings) -> Steps[Mesh]:
    lines = _grid_lines(water).astype(np.float32)
    positions = np.zeros((len(lines), len(lines), 3), np.float32)
    for band in chunks(len(lines), 200_000 // len(lines)):
        positions[band, :, 0], positions[band, :, 1] = lines, lines[band, None]
        yield band.stop / len(lines)
    positions = positions.reshape(-1, 3)
    grid = Grid(len(lines) - 1, len(lines) - 1)

    def uvs() -> Floats:
        """The fine square covers 0 to 1, and the rest carries on at the same scale."""
        flat = positions[:, :2] / np.float32(water.size) + np.float32(0.5)
        return flat.view(np.complex64)[grid.corner_verts()].view(np.float32)

    layers = {
        UV: Attribute("CORNER", uvs, key=f"horizon {water.reaches_horizon}"),
        REST: Attribute.of("POINT", positions),
    }
    return Mesh(positions, grid, layers)


def _grid_lines(water: WaterSettings) -> Floats:
    half = water.size / 2
    fine = np.linspace(-half, half, water.resolution)
    if not water.reaches_horizon:
        return fine
    cell = fine[1] - fine[0]
    growth = math.log((half_width(water) - half) / cell + 1)
    outer = half + cell * np.expm1(np.linspace(0, growth, HORIZON_RINGS + 1)[1:])
    return np.concatenate([-outer[::-1], fine, outer])
