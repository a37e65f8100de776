"""The solid of a maze whose walls cross in the hollows of its mesh, as a union of convex parts."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import ShapewrightError
from ...geometry.intersections import clean_union
from ...geometry.polygons import Polygons
from ...steps import Steps
from .layout import Layout
from .solid import Sizes, VertexLayer, lifted, raised_posts
from .tiling import Tiling

MAX_CELLS = 20_000


def mended(
    tiling: Tiling, layout: Layout, standing: Bools, sizes: Sizes
) -> Steps[tuple[Floats, Ints, Bools]]:
    """Positions, triangles, and which of those belong to walls."""
    if tiling.count > MAX_CELLS:
        raise ShapewrightError(
            f"Walls cross in the hollows of this mesh, which can be mended for {MAX_CELLS:,} "
            f"cells; it has {tiling.count:,}. Lower the walls, or smooth the mesh."
        )
    outline = tiling.outline
    gates = layout.gates[standing[outline.walls]]
    is_raised = raised_posts(layout, gates, len(outline.points))
    blocks = [gates, *(block[is_raised[block[:, 0]]] for block in layout.posts)]
    # Walls reach into the floor, which follows the mesh and not their own inset corners.
    sunk = -min(sizes.floor_thickness * 0.9, sizes.wall_thickness)
    feet, heads = (
        lifted(tiling, sizes.cell, VertexLayer(layout.points, layout.origins, height))
        for height in (sunk, sizes.wall_height)
    )
    walls = [
        each for block in blocks for each in np.concatenate([feet[block], heads[block]], axis=1)
    ]
    floor, solids = [], []
    if sizes.floor_thickness:
        every = np.arange(len(outline.points))
        top, under = (
            lifted(tiling, sizes.cell, VertexLayer(outline.points, every, height))
            for height in (0, -sizes.floor_thickness)
        )
        triangles = Polygons(outline.cells.corners, outline.cells.starts).fans()[0]
        floor = list(np.concatenate([top[triangles], under[triangles]], axis=1))
        if not len(layout.beyond):  # a closed surface is solid all through
            solids = [(top - (top - under) / 2, triangles)]
    hulls = [each.astype(np.float64) for each in (*walls, *floor)]
    positions, triangles, origins = yield from clean_union(hulls, solids)
    return positions, triangles, origins < len(walls)
