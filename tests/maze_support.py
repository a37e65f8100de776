"""What the tests of mazes share."""

import networkx as nx
import numpy as np
import pytest
import trimesh
from hypothesis import settings
from hypothesis import strategies as st

import shapewright as sw
from shapewright.core.kinds.maze import plan
from shapewright.core.kinds.maze.surface import globe
from shapewright.core.steps import finish


def plan_of(maze):
    return finish(plan.plan_of(maze))


def graph_of(plan, every_wall=False):
    walls = plan.carving.broken | every_wall
    graph = nx.empty_graph(plan.tiling.count, nx.MultiGraph)
    ends = plan.tiling.first[walls].tolist(), plan.tiling.second[walls].tolist()
    graph.add_edges_from(zip(*ends, strict=True))
    return graph


def mask_of(seed):
    """Noise with islands, holes and cells that touch at a corner, round a solid middle."""
    dark = np.random.default_rng(seed).random((9, 10)) < 0.55
    dark[3:6, 3:7] = True
    return dark


def surface_of(mesh, faces=slice(None)):
    return {"points": mesh.vertices, "faces": mesh.faces[faces]}


SURFACES = {
    "globe": globe(3, 1),
    "cube": globe(1, 1),
    "torus": surface_of(trimesh.creation.torus(2, 0.8, 10, 6)),
    "poles": surface_of(trimesh.creation.uv_sphere(count=(6, 4))),
    "open": globe(3, 1) | {"faces": globe(3, 1)["faces"][:27]},
}
GRIDS = ["square", "hex", "triangle", "polar"]
EVERY_SHAPE = pytest.mark.parametrize("shape", [*GRIDS, *SURFACES])
SEEDS = st.integers(0, 2**31 - 1)
ALGORITHMS = st.sampled_from(["kruskal", "backtracker", "wilson"])
SOLVERS = ["bfs", "dfs", "astar"]
CARVED = st.fixed_dictionaries(
    {"columns": st.integers(1, 9), "rows": st.integers(1, 6), "seed": SEEDS}
)
FEW = settings(max_examples=8)


def shaped(shape, **values):
    return sw.Maze(**{"grid": shape} if shape in GRIDS else {"surface": SURFACES[shape]}, **values)


def assert_edges_match(faces):
    edges, used = faces.edge_verts(), faces.corner_edges()
    sides = np.stack([faces.corners, faces.corners[faces.following]], axis=1)
    np.testing.assert_array_equal(np.sort(edges[used]), np.sort(sides))
    assert np.bincount(used).tolist() == [2] * len(edges)
