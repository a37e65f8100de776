"""The Solve tool's state machine."""

from collections import deque

import numpy as np
import pytest

import shapewright as sw
from shapewright.core.kinds.maze.playback import Playback
from shapewright.core.steps import finish


def ready(maze):
    finish((playback := Playback(maze)).prepare())
    return playback


def visited(playback):
    return playback.visited(playback.results[0])


def state(playback):
    return playback.status(playback.results[0])[-1]


def test_it_plays_the_same_at_any_frame_rate_and_ends_solved():
    smooth, jerky = ready(sw.Maze()), ready(sw.Maze())
    for _ in range(64):
        smooth.tick(1 / 64)
    jerky.tick(1)
    assert visited(smooth) == visited(jerky) == int(smooth.speed)
    jerky.tick(1000)
    assert state(jerky) == f"Found a route of {sw.Maze().mesh().facts['solution_steps']} moves"
    assert jerky.results[0].step_of_drawing(np.ones(1)) <= jerky.clock


def test_keys():
    playback = ready(sw.Maze())
    speed = playback.speed
    for action in ("back", "step", "step", "step", "back", "faster", "faster", "slower"):
        playback.press(action)
    playback.tick(5)
    assert (visited(playback), playback.speed, state(playback)) == (2, 2 * speed, "Paused")
    playback.press("pause")
    playback.tick(0.5)
    assert visited(playback) == 2 + int(speed)
    playback.press("solver")
    assert (playback.maze.solver, playback.results) == ("dfs", [])
    finish(playback.prepare())
    assert visited(playback) == 0


@pytest.mark.parametrize("preset", ["puzzle", "honeycomb", "labyrinth", "triangles", "globe"])
def test_a_click_picks_the_cell_under_it(preset):
    playback = ready(sw.Maze.preset(preset))
    tiling = playback.plan.tiling
    for cell in range(0, tiling.count, 23):
        up = tiling.normals_of(np.array([cell]))[0]
        playback.click("goal", (tiling.centres[cell] + 9 * up) * playback.plan.cell_size, -up)
        finish(playback.prepare())
        assert playback.results[0].route.cells[-1] == cell
    before = playback.maze
    playback.click("start", np.array([99.0, 99, 9]), np.array([0.0, 0, -1]))
    assert playback.maze is before


@pytest.mark.parametrize("solver", ["bfs", "dfs", "astar"])
@pytest.mark.parametrize("values", [{"braid": 1}, {"weave": 1}, {"grid": "hex", "braid": 0.6}])
def test_the_queue_or_stack_is_what_the_textbook_keeps(solver, values):
    playback = ready(sw.Maze(solver=solver, **values))
    (result,), (offsets, _, targets, _) = playback.results, playback.plan.passages
    start = playback.plan.journeys[0].start
    held, seen = deque([start]), {start}
    for step in range(solver == "dfs", result.trace.steps):
        shown = result.frontier.at(step).tolist()
        if solver == "astar":
            assert (set(shown), result.trace.visited[shown[0]]) == (set(held), step + 1)
        else:
            assert shown == list(held)
        cell = shown[0]
        new = [each for each in targets[offsets[cell] : offsets[cell + 1]] if each not in seen]
        if solver == "dfs" and new:
            held.appendleft(new[0])
            seen.add(new[0])
        else:
            held.remove(cell)
            held.extend(new)
            seen.update(new)


def test_a_race_runs_on_one_clock_and_names_the_winner():
    playback = ready(sw.Maze(braid=1))
    for action in ("race", "rival"):
        playback.press(action)
    finish(playback.prepare())
    playback.tick(1)
    assert [playback.visited(each) for each in playback.results] == [int(playback.speed)] * 2
    playback.tick(1000)
    titles = [playback.status(each)[0] for each in playback.results]
    assert titles == ["Breadth First", "A* finishes first"]
