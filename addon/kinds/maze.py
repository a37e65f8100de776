"""A maze's materials: the floor, the walls and the route, in that order."""

from ...core.maze import Maze
from . import Extras, Paint

FLOOR = Paint("Maze Floor", (0.07, 0.13, 0.17), roughness=0.7)
WALL = Paint("Maze Wall", (0.72, 0.66, 0.55), roughness=0.6)
ROUTE = Paint("Maze Route", (0.95, 0.27, 0.03), roughness=0.5)


class MazeExtras(Extras):
    def paints(self, settings: Maze) -> list[Paint]:
        return [FLOOR, WALL, ROUTE if settings.show_solution else FLOOR]


EXTRAS = MazeExtras()
