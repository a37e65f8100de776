"""Steering the route, checked with networkx."""

import networkx as nx
import numpy as np
import pytest
from maze_support import graph_of, plan_of

import shapewright as sw
from shapewright.core.kinds.maze.surface import globe

SHAPES = [{"grid": grid} for grid in ("square", "hex", "triangle", "cylinder")]
SHAPES += [{"grid": "polar", "rows": 9}, {"surface": globe(5, 1)}, {"start": (0.5, 0.5, 0)}]


@pytest.mark.parametrize("shape", SHAPES, ids=range(len(SHAPES)))
@pytest.mark.parametrize("algorithm", ["kruskal", "backtracker"])
def test_the_route_lengthens_with_difficulty(shape, algorithm):
    steps, turns = [], []
    for difficulty in (0, 0.5, 1):
        maze = sw.Maze(difficulty=difficulty, algorithm=algorithm, seed=5, **shape)
        plan, facts = plan_of(maze), maze.mesh().facts
        graph, ((start, (goal,)),) = graph_of(plan), plan.journeys
        route = nx.shortest_path(graph, start, goal)
        assert nx.is_tree(graph)
        assert facts["solution_steps"] == len(route) - 1
        assert facts["false_turns"] == nx.cut_size(graph, route)
        assert facts["difficulty"] == pytest.approx(difficulty, abs=0.12)
        steps.append(len(route) - 1)
        turns.append(facts["false_turns"])
    assert steps[0] == nx.shortest_path_length(graph_of(plan, every_wall=True), start, goal)
    assert (np.diff(steps) > 0).all()
    assert steps[2] > 0.38 * len(graph)
    assert turns[2] > turns[0] or algorithm == "backtracker"


def test_mazes_with_nothing_to_steer():
    for values in ({"columns": 1, "rows": 1}, {"columns": 1}, {"braid": 1, "animate": True}):
        assert 0 <= sw.Maze(difficulty=1, **values).mesh().facts["difficulty"] < 1
    with pytest.raises(sw.ShapewrightError, match="up to 40,000 cells"):
        plan_of(sw.Maze(columns=201, rows=200, difficulty=0.5))
