"""A sheet's vertex in a given column and row lies at offset + u·column/columns + v·row/rows."""

import math

import numpy as np

from ...geometry.attribute_names import UV
from ...geometry.mesh import Attribute, Mesh, require_resolved
from ...geometry.topology import Grid
from ...steps import Steps, chunks
from .settings import SheetFacts, SheetSettings


def build(sheet: SheetSettings) -> Steps[Mesh]:
    u, v, offset = np.array([sheet.u, sheet.v, sheet.offset])
    # A slanted quad is narrower than its edges are long.
    narrowest = sheet.area() / max(math.hypot(*v) * sheet.columns, math.hypot(*u) * sheet.rows)
    varies = (u != 0) | (v != 0)
    reach = np.abs([offset, offset + u, offset + v, offset + u + v])[:, varies].max()
    require_resolved(narrowest, reach, "The quads are too narrow")

    first_row = (offset + np.linspace(0, 1, sheet.columns + 1)[:, None] * u).ravel()
    row_shifts = np.linspace(0, 1, sheet.rows + 1)[:, None] * v
    positions = np.empty((sheet.rows + 1, len(first_row)), np.float32)
    for rows in chunks(len(positions), 100_000 // len(first_row)):
        positions[rows] = np.tile(row_shifts[rows], sheet.columns + 1) + first_row
        yield rows.stop / len(positions)

    grid = Grid(sheet.columns, sheet.rows, sheet.triangles)
    uvs = Attribute("CORNER", grid.fitted_uvs if sheet.uv == "fit" else grid.cell_uvs, key=sheet.uv)
    return Mesh(positions.reshape(-1, 3), grid, {UV: uvs}, SheetFacts(area=sheet.area()))
