"""Choose a cell size for the balls, and mesh their field."""

import math

import numpy as np

from ..errors import ShapewrightError
from ..isosurface import isosurface
from ..layer_names import UV
from ..mesh import Facts, Floats, Layer, Mesh
from ..steps import Steps, stage
from ..topology import Faces
from ..uvs import box_uvs
from . import Metaballs
from .field import InverseField

# Surface area in square cells; each takes about three triangles.
USUAL_AREA = 16_000
MOST_AUTOMATIC_AREA = 1_000_000
MOST_AREA = 4_000_000
CELLS_IN_SMALLEST_RADIUS = 3


def build(metaballs: Metaballs) -> Steps[Mesh]:
    balls = np.array(metaballs.balls).reshape(-1, 4)
    # Balls in one place are one ball; opposite masses there would otherwise fight as infinities.
    centres, same = np.unique(balls[:, :3], axis=0, return_inverse=True)
    radii = np.bincount(same.ravel(), balls[:, 3], len(centres)) / metaballs.threshold
    if not (radii > 0).any():
        hint = "No surface: add a ball of positive mass"
        return Mesh(np.empty((0, 3), np.float32), Faces(np.empty((0, 3))), facts={"hint": hint})

    field = InverseField(centres[radii != 0], radii[radii != 0])
    own, blob = yield from stage(field.blob_radii(), 0, 0.1)
    cell = _cell_size(metaballs.cell_size, own, blob)
    positions, triangles = yield from stage(isosurface(field, *field.bounds(), cell), 0.1, 1)

    facts: Facts = {"cell_size": cell}
    if not len(triangles):
        facts["hint"] = "No surface: the balls are smaller than a cell"
    faces = Faces(triangles)
    uvs = Layer("CORNER", lambda: box_uvs(positions, faces.blocks, 0.5 / blob.max()))
    return Mesh(positions, faces, {UV: uvs}, facts, solid=True)


def _cell_size(chosen: float | None, own: Floats, blob: Floats) -> float:
    area = 4 * math.pi * float(own @ blob)  # each ball answers for its share of its blob
    if chosen is None:
        cell = min(math.sqrt(area / USUAL_AREA), float(blob.min()) / CELLS_IN_SMALLEST_RADIUS)
        cell = max(cell, math.sqrt(area / MOST_AUTOMATIC_AREA))
        # In steps, so that the lattice holds still while a ball is moved a little.
        return 2 ** (round(4 * math.log2(cell)) / 4)
    if chosen < (finest := math.sqrt(area / MOST_AREA)):
        raise ShapewrightError(
            f"cell_size {chosen:.3g} would give about {3 * area / chosen**2:,.0f} faces. "
            f"For these balls it must be at least {finest * 1.01:.3g}."
        )
    return chosen
