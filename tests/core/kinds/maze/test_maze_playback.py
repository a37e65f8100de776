"""The Solve tool's state machine."""

import numpy as np
import pytest

import shapewright as sw
from shapewright.core.kinds.maze.playback import Playback
from shapewright.core.steps import finish


def ready(maze):
    finish((playback := Playback(maze)).prepare())
    return playback


def test_it_plays_the_same_at_any_frame_rate_and_ends_solved():
    smooth, jerky = ready(sw.Maze()), ready(sw.Maze())
    for _ in range(64):
        smooth.tick(1 / 64)
    jerky.tick(1)
    assert smooth.visited == jerky.visited == int(smooth.speed)
    jerky.tick(1000)
    assert jerky.status()[-1] == f"Solved in {sw.Maze().mesh().facts['solution_steps']} steps"
    assert jerky.step_of_drawing(np.ones(1)) <= jerky.clock


def test_keys():
    playback = ready(sw.Maze())
    speed = playback.speed
    for action in ("back", "step", "step", "step", "back", "faster", "faster", "slower"):
        playback.press(action)
    playback.tick(5)
    assert (playback.visited, playback.speed, playback.status()[-1]) == (2, 2 * speed, "Paused")
    playback.press("pause")
    playback.tick(0.5)
    assert playback.visited == 2 + int(speed)
    playback.press("solver")
    assert playback.status() == ["Depth First", "Searching…"]
    finish(playback.prepare())
    assert playback.visited == 0


@pytest.mark.parametrize("preset", ["puzzle", "honeycomb", "labyrinth", "triangles", "globe"])
def test_a_click_picks_the_cell_under_it(preset):
    playback = ready(sw.Maze.preset(preset))
    tiling = playback.plan.tiling
    for cell in range(0, tiling.count, 23):
        up = tiling.normals_of(np.array([cell]))[0]
        playback.click("goal", (tiling.centres[cell] + 9 * up) * playback.plan.cell_size, -up)
        finish(playback.prepare())
        assert playback.outcome.route.cells[-1] == cell
    before = playback.maze
    playback.click("start", np.array([99.0, 99, 9]), np.array([0.0, 0, -1]))
    assert playback.maze is before
