"""When each part of the animation happens, and the layers that hold its steps."""

from __future__ import annotations

from typing import NamedTuple

from .settings import MazeFacts, MazeSettings

# On the solution: the fraction of its route at which a face appears.
DRAWN = "maze_drawn"
# On the falling walls: the step at which a vertex sinks, and where to.
FALLS, SINK = "maze_falls", "maze_sink"
# On the cells: the step at which one takes the colour of which other, and its own colour.
JOINS, LEADER, HUE = "maze_joins", "maze_leader", "maze_hue"
# On the cells again: see search.Trace.
SEEN, VISITED, ABANDONED = "maze_seen", "maze_visited", "maze_abandoned"

HUES = 16
DRAWING = 1 / 3  # the time that the route takes to draw itself, for each second of searching
SINKING = 0.35  # seconds, for a wall, unless a step takes longer
INSTANT, FOREVER = 1e-9, 1e9
NEVER = 2**24  # a step later than any, which float32 still holds exactly

# Linear colours, which the materials and the viewport's overlay share.
COLOURS = {
    "Frontier": (1.0, 0.68, 0.04),
    "Visited": (0.05, 0.4, 0.85),
    "Abandoned": (0.3, 0.1, 0.27),
    "Route": (1.0, 0.22, 0.02),
    "Start": (0.04, 0.7, 0.15),
    "Goal": (0.85, 0.02, 0.06),
}


class Timeline(NamedTuple):
    """Moments in seconds on the scene's clock, and lengths in seconds."""

    build_start: float
    build_step: float
    sinking: float
    build_end: float
    search_start: float
    search_step: float
    draw_start: float
    drawing: float

    @property
    def end(self) -> float:
        return self.draw_start + self.drawing

    @staticmethod
    def of(maze: MazeSettings, facts: MazeFacts) -> Timeline:
        falls, visits = facts.get("build_steps", 0), facts.get("search_steps", 1)
        if maze.build_step:
            build_step, sinking = maze.build_step, max(SINKING, maze.build_step)
        else:
            even_step = maze.build_time / max(falls, 1)
            sinking = max(min(SINKING, maze.build_time / 2), even_step)
            build_step = (maze.build_time - sinking) / max(falls - 1, 1)
        building = build_step * max(falls - 1, 0) + sinking
        search_step = maze.solve_step or maze.solve_time / (visits * (1 + DRAWING))
        built, searching = maze.delay + building, search_step * visits
        # Building that is skipped is long over, and a search that is skipped never begins.
        return Timeline(
            maze.delay if building else -FOREVER,
            max(build_step, INSTANT),
            max(sinking, INSTANT),
            built if building else -FOREVER,
            built if searching else FOREVER,
            max(search_step, INSTANT),
            built + searching,
            max(searching * DRAWING, INSTANT),
        )
