"""Autopilots that look at the game and answer with the keys to hold, as a player does."""

import math

import numpy as np


def in_ship_space(ship, vector):
    real, imaginary = ship.turn[0], -np.array(ship.turn[1:])
    twisted = 2 * np.cross(imaginary, vector)
    return vector + real * twisted + np.cross(imaginary, twisted)


def keys_towards(ship, point):
    x, y, z = in_ship_space(ship, point - ship.position)
    # It lets go early, since the ship goes on turning for a moment.
    yaw = math.atan2(x, y) + 0.25 * ship.spin[2]
    pitch = math.atan2(z, math.hypot(x, y)) - 0.25 * ship.spin[0]
    wanted = {
        "right": yaw > 0.08,
        "left": yaw < -0.08,
        "up": pitch > 0.08,
        "down": pitch < -0.08,
        "forward": y > 0.93 * math.hypot(x, y, z),
    }
    return {action for action, is_held in wanted.items() if is_held}


def collector(game):
    """Takes the coins in their order, going back along the lanes where the course forks."""
    level, ship = game.level, game.ship
    goal = 1 + int(np.append(game.is_left, True).argmax())
    way_back = [goal]
    while way_back[-1]:
        way_back.append(level.parents[way_back[-1]])
    # Failing any stop on the way to the goal, the earliest in sight leads towards them.
    for stop in [*way_back, *range(goal)]:
        step = level.stops[stop] - ship.position
        line = ship.position + np.linspace(0, 1, 48)[:, None] * step
        room = level.world.distance(line)
        if room.min() > min(2.5, 0.9 * room[0]):
            return keys_towards(ship, level.stops[stop])
    ways = np.random.default_rng(round(game.seconds / 3)).normal(size=(40, 3))
    rooms = level.world.distance(ship.position + np.arange(1, 8)[:, None, None] * ways).min(axis=0)
    return keys_towards(ship, ship.position + ways[rooms.argmax()])


def follower(game):
    """Knows nothing but where the arrow points."""
    w, x, y, z = game.arrow
    ahead = np.array([2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)])
    return keys_towards(game.ship, game.ship.position + ahead)


def rammer(game):
    """Chases whichever asteroid is nearest, of those in the great hall."""
    places = game.level.asteroids.positions(game.seconds + 0.3)
    distances = np.linalg.norm(places - game.ship.position, axis=1)
    is_walled = game.level.world.distance(places) < 4
    return keys_towards(game.ship, places[(distances + 1000 * is_walled).argmin()])
