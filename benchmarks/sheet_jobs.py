from collections.abc import Iterator
from functools import partial

import bpy
import node_peers
from timing import Row, after, beside, fresh_scene

import shapewright as sw

NODES = "Geometry Nodes Grid"


def rows() -> Iterator[Row]:
    for side in (129, 1025):
        quads, job = side - 1, f"Sheet with UVs, {side}²"
        by_operator = partial(bpy.ops.shapewright.add_sheet, columns=quads, rows=quads)
        grid = partial(bpy.ops.mesh.primitive_grid_add, x_subdivisions=quads, y_subdivisions=quads)
        options = {"before": fresh_scene, "runs": 7}
        target = "4×" if side == 1025 else ""
        yield beside(f"{job}, operator", by_operator, "Add > Grid", grid, target, **options)
        by_python = partial(sw.add, sw.Sheet(columns=quads, rows=quads))
        nodes = partial(node_peers.add, "sheet", side)
        yield beside(f"{job}, Python", by_python, NODES, nodes, target and "0.8×", **options)
        if target:
            later = f"{job}, the next of its size"
            yield beside(later, by_python, NODES, nodes, "2×", before=after(by_python))
