"""What the tests of mazes share."""

import networkx as nx
import numpy as np

from shapewright.core.kinds.maze import plan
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
