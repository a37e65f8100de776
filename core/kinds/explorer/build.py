"""A level's map: all that the game puts in the fractal, in its place, with a rod for each lane."""

import numpy as np

from ...geometry import quaternion
from ...geometry.mesh import Mesh
from ...steps import Steps, stage
from . import models
from .level import lay_out
from .parts import joined, rod
from .settings import ExplorerFacts, ExplorerSettings

LANE_COLOUR, LANE_RADIUS = (0.03, 0.4, 0.8), 0.55
# At their true sizes, the ship and the coins would be specks on a map of the whole course.
SHIP_SCALE, COIN_SCALE = 6, 2.5


def build(explorer: ExplorerSettings) -> Steps[Mesh]:
    level = yield from stage(lay_out(explorer), 0, 0.7)
    parts = [
        models.hull().placed(level.start, quaternion.to_matrix(level.start_turn) * SHIP_SCALE),
        models.gate().placed(level.exit, quaternion.to_matrix(level.exit_turn)),
    ]
    coin = models.coin()
    for place, lane in zip(level.coins, level.lanes, strict=False):
        parts.append(coin.placed(place, quaternion.to_matrix(quaternion.facing(lane)) * COIN_SCALE))
    yield 0.8
    for end, lane in zip(level.stops[1:], level.lanes, strict=True):
        parts.append(rod(end - lane, end, LANE_RADIUS, LANE_COLOUR))
    yield 0.9
    rocks, asteroids = [models.rock(shape) for shape in range(models.ROCK_SHAPES)], level.asteroids
    for index, (place, radius) in enumerate(
        zip(asteroids.positions(0), asteroids.radii, strict=True)
    ):
        parts.append(rocks[index % len(rocks)].placed(place, np.identity(3) * radius))
    facts: ExplorerFacts = {
        "course_length": round(float(np.linalg.norm(level.lanes, axis=1).sum()), 3),
        "coin_positions": level.coins.round(3).tolist(),
        "exit": level.exit.round(3).tolist(),
    }
    return joined(parts).mesh(facts)
