import math
from itertools import pairwise

import explorer_pilots
import numpy as np
import pytest
import scipy.sparse.csgraph
import scipy.spatial
from explorer_flights import begun, fly, wait
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

import shapewright as sw
from shapewright.core.geometry import quaternion
from shapewright.core.kinds.explorer import game as rules
from shapewright.core.kinds.explorer import models, ship
from shapewright.core.kinds.explorer.game import Event, Game, Phase
from shapewright.core.kinds.explorer.level import LANE_RADIUS, PORTAL_RADIUS, SPACING, WORLD
from shapewright.core.kinds.explorer.ship import STEP, Ship, Sticks
from shapewright.core.kinds.explorer.steering import Desk
from shapewright.core.tools.controls import Controls
from support import assert_clean_surface, assert_closed

FORWARD = (0, 1, 0)
vectors = st.tuples(*[st.floats(-1.7, 1.7)] * 3)


def rotation(turn):
    return Rotation.from_quat([*turn[1:], turn[0]])


def in_the_open():
    return Ship(lambda points: np.full(points.shape[:-1], 1e3), np.zeros(3), (1, 0, 0, 0))


@given(vectors, vectors, st.floats(0, 1))
def test_turns_are_scipys(first, second, share):
    one, other = quaternion.from_rotvec(*first), quaternion.from_rotvec(*second)
    both = Rotation.from_rotvec([first, second])
    product = quaternion.to_matrix(quaternion.multiply(one, other))
    np.testing.assert_allclose(product, (both[0] * both[1]).as_matrix(), atol=1e-9)
    between = quaternion.to_matrix(quaternion.slerp(one, other, share))
    np.testing.assert_allclose(between, Slerp([0, 1], both)(share).as_matrix(), atol=1e-6)


@settings(max_examples=15)
@given(st.integers(0, 2**31 - 1), st.integers(0, 30))
def test_a_wide_lane_leads_to_every_coin_and_the_exit(seed, coins):
    level = sw.Explorer(seed=seed, coins=coins).level()
    assert level.world == sw.Fractal(formula="folded_menger", size=200, levels=2)
    assert level.coins.shape == (coins, 3)
    assert (level.parents[1:] < np.arange(1, coins + 2)).all()
    lanes = np.linspace(level.stops[level.parents], level.stops, 300)
    assert level.world.distance(lanes).min() >= LANE_RADIUS > ship.RADIUS
    assert scipy.spatial.distance.pdist(level.stops).min() >= SPACING
    frame = np.linalg.norm(models.gate().positions, axis=1).max()
    assert level.world.distance(level.exit) > frame


def test_a_level_comes_from_its_seed():
    first, again, other = (sw.Explorer(seed=seed).level() for seed in (4, 4, 5))
    np.testing.assert_array_equal(first.stops, again.stops)
    np.testing.assert_array_equal(first.asteroids.positions(3), again.asteroids.positions(3))
    assert not np.allclose(first.coins, other.coins)
    assert not np.allclose(first.asteroids.positions(0), other.asteroids.positions(0))


def test_asteroids_orbit_two_axes_and_the_far_ones_are_faster():
    level = sw.Explorer(asteroids=300).level()
    start, later = level.asteroids.positions(0), level.asteroids.positions(7)
    assert len(start) == 300
    np.testing.assert_allclose(np.linalg.norm(later, axis=1), np.linalg.norm(start, axis=1))
    about_x, about_y, about_z = np.isclose(start, later, rtol=0, atol=1e-9).T
    assert (about_x != about_z).all()
    assert not about_y.any()
    assert 100 < about_x.sum() < 200
    moved = (level.asteroids.positions(1e-6) - start) / 1e-6
    np.testing.assert_allclose(level.asteroids.velocities(0), moved, atol=1e-4)
    from_axis = np.hypot(start[:, 1], np.where(about_x, start[:, 2], start[:, 0]))
    assert (np.diff(np.linalg.norm(moved, axis=1)[from_axis.argsort()]) > -1e-5).all()
    gaps = np.linalg.norm(start - level.start, axis=1) - level.asteroids.radii
    assert gaps.min() > ship.RADIUS


@pytest.mark.parametrize(
    ("sticks", "axis", "sign"),
    [(Sticks(pitch=1), 2, 1), (Sticks(pitch=-1), 2, -1), (Sticks(yaw=1), 0, 1)],
)
def test_the_ship_turns_by_torque_and_steadies(sticks, axis, sign):
    flier, rates = in_the_open(), []
    for held in [sticks] * 30 + [Sticks()] * 150:
        flier.step(held)
        rates.append(np.linalg.norm(flier.spin))
    assert (np.diff(rates[:30]) > 0).all()
    assert rates[0] < rates[29] / 5 < rates[31]
    assert rates[-1] < 1e-3
    assert sign * rotation(flier.turn).apply(FORWARD)[axis] > 0.5
    assert not flier.position.any()


def test_the_wings_come_level():
    flier = in_the_open()
    flier.turn = quaternion.from_rotvec(0, 2, 0)
    for _ in range(600):
        flier.step(Sticks())
    np.testing.assert_allclose(rotation(flier.turn).apply((0, 0, 1)), (0, 0, 1), atol=0.01)


def test_the_hull_fits_the_sphere_that_collides():
    assert np.linalg.norm(models.hull().positions, axis=1).max() <= ship.RADIUS


@pytest.mark.parametrize(
    "field",
    [
        lambda points: np.abs(points[..., 1] - 5) - 1e-4,  # a foil, thinner than any step
        lambda points: 5 - points[..., 1],
    ],
)
def test_a_wall_stops_the_fastest_ship_and_pushes_it_back(field):
    flier = Ship(field, np.zeros(3), (1, 0, 0, 0))
    impacts = []
    for _ in range(60):
        flier.velocity[1] = 1000
        impacts.append(flier.step(Sticks(thrust=1)))
        assert flier.position[1] < 5
        assert not impacts[-1] or flier.velocity[1] < 0
    assert max(impacts) == pytest.approx(ship.FASTEST, rel=0.05)


def test_the_ship_slides_along_a_wall():
    flier = Ship(lambda points: 3 - points[..., 0], np.zeros(3), quaternion.from_rotvec(0, 0, -0.6))
    for _ in range(180):
        flier.step(Sticks(thrust=1))
    assert 3 - flier.position[0] == pytest.approx(ship.RADIUS, abs=0.2)
    assert flier.position[1] > 25


@pytest.mark.parametrize("seed", range(12))
def test_a_reckless_ship_never_tunnels_or_sticks(seed):
    rng = np.random.default_rng(seed)
    places = rng.uniform(-200, 200, (400, 3))
    rooms = WORLD.distance(places)
    flier = Ship(WORLD.distance, places[(rooms > 2) & (rooms < 3.5)][0], (1, 0, 0, 0))
    path, bumps = [flier.position], 0
    for _ in range(3):
        flier.turn = quaternion.facing(rng.normal(size=3))
        flier.velocity = rotation(flier.turn).apply(FORWARD) * ship.FASTEST
        for _ in range(90):
            bumps += flier.step(Sticks(thrust=1)) > 0
            path.append(flier.position)
    assert bumps
    assert WORLD.distance(np.linspace(path[:-1], path[1:], 12)).min() > 0.1

    ways = Rotation.random(200, random_state=seed).apply(FORWARD)
    rooms = WORLD.distance(flier.position + np.arange(1, 7)[:, None, None] * ways).sum(axis=0)
    flier.turn, flier.velocity = quaternion.facing(ways[rooms.argmax()]), np.zeros(3)
    for _ in range(60):
        flier.step(Sticks(thrust=1))
    assert math.dist(flier.position, path[-1]) > 3


def test_the_frame_rate_changes_nothing():
    ends = []
    for rate in (2, 7, 60, 144, 1000):
        game, events = begun(), []
        for sticks in (Sticks(0.3, -0.5, 1), Sticks(0, 0, 1)):
            for _ in range(3 * rate):
                events += game.advance(1 / rate, sticks)
        assert Event.BUMP in events
        ends.append((*game.ship.position, *game.ship.turn, game.health, game.seconds))
    assert len(set(ends)) == 1


def test_a_long_stall_loses_time():
    game = begun()
    game.advance(3600, Sticks(thrust=1))
    assert game.seconds == pytest.approx(rules.MAX_TICK)


def test_what_is_shown_moves_evenly_between_steps():
    game = begun(asteroids=0)
    wait(game, 1, Sticks(thrust=1))
    shown = []
    for _ in range(20):
        game.advance(1 / 144, Sticks(thrust=1))
        shown.append(game.shown()[0])
    strides = np.linalg.norm(np.diff(shown, axis=0), axis=1)
    assert strides.max() < 1.1 * strides.min()


def test_the_tutorial_holds_the_game():
    game = Game(sw.Explorer().level())
    wait(game, 1, Sticks(thrust=1))
    assert (game.seconds, game.ship.position.any()) == (0, False)
    assert game.sticks.thrust > 0.99
    game.begin()
    wait(game, 1, Sticks(thrust=1))
    game.show_tutorial()
    position = game.ship.position
    wait(game, 1, Sticks(thrust=1))
    assert game.seconds == pytest.approx(1)
    np.testing.assert_array_equal(game.ship.position, position)


def test_lane_distances_are_shortest_paths():
    level = sw.Explorer(coins=40, asteroids=0).level()
    ends = np.arange(1, 42), level.parents[1:]
    graph = scipy.sparse.csr_matrix((np.linalg.norm(level.lanes, axis=1), ends), shape=(42, 42))
    expected = scipy.sparse.csgraph.shortest_path(graph, directed=False)
    np.testing.assert_allclose(level.lane_distances, expected)


def test_the_arrow_leads_back_a_ship_that_has_strayed():
    game, desk = begun(asteroids=0), Desk()
    for seed in range(8):
        ways = np.random.default_rng(seed).normal(size=(60, 3)) + np.array([1.5, 0, 0])
        reached = game.ship.position + np.arange(1, 20)[:, None, None] * ways
        way = ways[(WORLD.distance(reached).min(axis=0) > 2).argmax()]
        for _ in range(40):
            keys = explorer_pilots.keys_towards(game.ship, game.ship.position + way)
            game.advance(0.1, desk.sticks(Controls(held=keys), 0.1))
    assert np.linalg.norm(game.level.stops - game.ship.position, axis=1).min() > 110
    fly(game, explorer_pilots.follower, until=Event.WON, seconds=200)


def test_the_arrow_swings_to_the_next_coin_and_then_to_the_exit():
    game = begun(coins=2, asteroids=0)
    for goal in game.level.stops[1:]:
        wanted = (goal - game.ship.position) / math.dist(goal, game.ship.position)
        arrows = [game.arrow]
        for _ in range(150):
            game.advance(STEP, Sticks())
            arrows.append(game.arrow)
        swings = [(rotation(a) * rotation(b).inv()).magnitude() for a, b in pairwise(arrows[:5])]
        assert max(swings) < 0.3
        np.testing.assert_allclose(rotation(game.arrow).apply(FORWARD), wanted, atol=1e-3)
        game.ship.position = goal
        game.advance(STEP, Sticks())
    assert game.phase is Phase.ENDING


def test_the_portal_is_shut_until_the_last_coin_and_has_a_rim():
    game = begun(coins=1, asteroids=0)
    beside = game.level.exit + rotation(game.level.exit_turn).apply((PORTAL_RADIUS + 0.5, 0, 0))
    for place, events in (
        (game.level.exit, []),
        (game.level.coins[0], [Event.COIN, Event.OPENED]),
        (beside, []),
        (game.level.exit, [Event.WON]),
    ):
        game.ship.position = place
        assert game.advance(STEP, Sticks()) == events


def test_a_slower_win_keeps_the_best_time():
    game = begun(coins=0, asteroids=0)
    for seconds, best, is_record in ((2, 2, True), (3, 2, False), (1, 1, True)):
        game.restart()
        wait(game, seconds)
        game.ship.position = game.level.exit
        game.advance(STEP, Sticks())
        assert (game.best, game.is_record) == (pytest.approx(best + STEP), is_record)


def test_an_asteroid_hurts_once_and_knocks_the_ship_away():
    game = begun(asteroids=1)
    asteroids = game.level.asteroids
    game.ship.field = in_the_open().field
    game.ship.position = asteroids.positions(0)[0] + (0, 0, asteroids.radii[0])
    assert wait(game, 1.9) == [Event.HIT]
    gap = math.dist(game.ship.position, asteroids.positions(game.seconds)[0])
    assert gap > asteroids.radii[0] + ship.RADIUS - 0.2
    assert game.health == rules.FULL_HEALTH - rules.DAMAGE


@pytest.mark.parametrize("seed", range(1, 11))
def test_an_autopilot_wins_by_the_arrow_with_the_players_keys(seed):
    game = begun(seed=seed)
    events = fly(game, explorer_pilots.follower, until=Event.WON)
    assert events.count(Event.COIN) == game.score == 10
    assert Event.WRECKED not in events
    best = game.seconds
    wait(game, rules.ENDING_SECONDS + 0.1)
    assert (game.phase, game.score, game.best) == (Phase.FLYING, 0, best)


def test_another_dies_and_the_level_restarts():
    game = begun(asteroids=200)
    events = fly(game, explorer_pilots.rammer, until=Event.WRECKED)
    assert events.count(Event.HIT) == rules.FULL_HEALTH / rules.DAMAGE
    assert game.health == 0
    wait(game, rules.WRECK_SECONDS + 0.1)
    assert (game.phase, game.health, game.score, game.best) == (Phase.FLYING, 100, 0, None)
    assert math.dist(game.ship.position, game.level.start) < 1e-3


@pytest.mark.parametrize("values", [{}, {"coins": 0, "asteroids": 0}])
def test_the_map_is_clean_and_shows_the_level(values):
    explorer = sw.Explorer(**values)
    surface = assert_clean_surface(explorer.mesh())
    assert_closed(surface)
    bodies = scipy.sparse.csgraph.connected_components(surface.edges_sparse)[1]
    volumes = np.bincount(bodies[surface.faces[:, 0]], np.linalg.det(surface.triangles))
    assert volumes.min() > 0
    middles = np.stack([np.bincount(bodies, axis) for axis in surface.vertices.T], axis=1)
    gaps = scipy.spatial.distance.cdist(
        explorer.level().stops[1:], middles / np.bincount(bodies)[:, None]
    )
    assert gaps.min(axis=1).max() < 1e-3
