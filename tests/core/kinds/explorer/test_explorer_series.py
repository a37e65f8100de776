"""The courses, and what came with them: the boost, the ghost, the radar and the music."""

import math
from dataclasses import replace

import explorer_pilots
import numpy as np
import pytest
from explorer_flights import begun, fly

import shapewright as sw
from shapewright.core.kinds.explorer import radar, records, ship, steering
from shapewright.core.kinds.explorer.asteroids import Asteroids
from shapewright.core.kinds.explorer.courses import COURSES
from shapewright.core.kinds.explorer.game import Event, Game
from shapewright.core.kinds.explorer.music import music
from shapewright.core.kinds.explorer.ship import STEP, Sticks


@pytest.mark.parametrize("course", COURSES)
def test_a_pilot_who_only_follows_the_arrow_finishes(course):
    game = begun(course=course)
    events = fly(game, explorer_pilots.follower, until=Event.WON)
    assert events.count(Event.COIN) == len(game.level.coins)
    assert Event.WRECKED not in events
    assert game.place == COURSES[course].places[-1].name


@pytest.mark.parametrize("course", COURSES)
def test_the_lanes_stay_wide_and_the_start_safe(course):
    level = sw.Explorer(course=course).level()
    lanes = np.linspace(level.stops[:-1], level.stops[1:], 80)
    assert len(level.asteroids.radii) == COURSES[course].asteroids
    for seconds in range(0, 64, 2):
        assert level.surroundings.distance(lanes, seconds).min() > 2.5 * ship.RADIUS
        gaps = np.linalg.norm(level.asteroids.positions(seconds) - level.start, axis=1)
        assert (gaps - level.asteroids.radii).min() > 2 * ship.RADIUS


def test_the_last_course_changes_shape_and_never_swallows_a_ship():
    game = begun(course="kaleidoscope")
    world, points = game.level.surroundings, np.random.default_rng(0).uniform(-220, 220, (4000, 3))
    before, after = world.distance(points), world.distance(points, 12)
    assert np.abs(world.distance(points, STEP) - before).max() < ship.WALL_SPEED * STEP
    game.ship.position = points[(before > 2.5) & (after < 0)][0]
    for _ in range(120):
        game.advance(0.1, Sticks())
        assert game.distance(game.ship.position) > 0.9 * ship.RADIUS


def test_a_level_from_a_seed_is_as_it_was_released(tmp_path):
    level = sw.Explorer().level()
    np.testing.assert_allclose(
        level.stops.sum(axis=0), (192.051269, 74.272331, -78.962157), atol=1e-5
    )
    (tmp_path / "seed-1-coins-10-asteroids-100.txt").write_text("41.5\n")
    assert records.best_time(str(tmp_path), sw.Explorer()) == 41.5


def test_a_boost_is_faster_and_runs_out():
    game, speeds, events = begun(asteroids=0), [], []
    game.ship.field = lambda points: np.full(points.shape[:-1], 1e3)
    for _ in range(60):
        events += game.advance(0.1, Sticks(thrust=1), boost=True)
        speeds.append(game.ship.speed)
    assert events.count(Event.BOOST) == 1
    assert max(speeds) == pytest.approx(ship.BOOST, rel=0.02)
    assert speeds[-1] == pytest.approx(ship.CRUISE, rel=0.02)


def test_a_hand_far_forward_boosts():
    hands, idle = steering.Hands(), steering.Hand((0, 0, 0), 0)
    for degrees, is_boosting in ((0, False), (30, False), (45, True)):
        lean = np.array([0, math.tan(math.radians(degrees)), 1]) * steering.STICK_LENGTH
        hands.sticks(idle, steering.Hand(lean + steering.STICK_BASES[1], 1))
        assert hands.is_boosting == is_boosting


def test_the_stored_ghost_flies_the_best_run(tmp_path):
    folder, explorer = str(tmp_path), sw.Explorer(course="halls")
    game, path = begun(course="halls"), {}

    def pilot(game):
        path[game.seconds] = game.ship.position
        return explorer_pilots.follower(game)

    fly(game, pilot, until=Event.WON)
    records.keep_time(folder, explorer, game.seconds)
    records.keep_ghost(folder, explorer, game.ghost)
    records.keep_ghost(folder, explorer, replace(game.ghost, poses=game.ghost.poses.repeat(2, 0)))
    ghost = records.best_ghost(folder, explorer)
    for seconds in list(path)[:-2]:
        assert math.dist(ghost.pose(seconds)[0], path[seconds]) < 0.01
    assert ghost.pose(game.seconds + 1) is None
    assert records.first_unfinished(folder) == "vaults"
    for damage in (b"", b"short", bytes(56), b"\xff" * 56):
        (tmp_path / "halls.ghost").write_bytes(damage)
        assert records.best_ghost(folder, explorer) is None


@pytest.mark.parametrize("metres", [6.5, 12, 40])
def test_an_asteroid_behind_a_wall_hurts_only_after_a_warning(metres):
    angle, orbit = metres / 80, 80
    outward, onward = orbit * np.array(
        [(math.cos(angle), -math.sin(angle), 0), (math.sin(angle), math.cos(angle), 0)]
    )
    rock = Asteroids(
        *(np.array([each]) for each in (3.0, (-orbit, 0, 0), outward, onward, [0] * 3))
    )
    game = Game(replace(sw.Explorer().level(), asteroids=rock))
    game.distance = game.ship.field = lambda points: np.abs(points[..., 1] + 3) - 0.7
    game.begin()
    times = {}
    while game.seconds < 7:
        times = dict.fromkeys(game.advance(STEP, Sticks()), game.seconds) | times
    if metres == 40:
        assert times[Event.HIT] - times[Event.WARNING] > 2.5
    assert times.get(Event.HIT, math.inf) - times[Event.WARNING] >= radar.FAIR_NOTICE


def test_the_music_is_in_its_key_and_loops_without_a_click():
    for key in (0, 5):
        samples = music(44100, key)
        assert abs(samples[0] - samples[-1]) < np.abs(np.diff(samples)).max()
        assert samples[:4410].std() > 0.02 and np.abs(samples).max() < 0.5
        hertz = np.abs(np.fft.rfft(samples[:176400])).argmax() / 4
        assert 12 * math.log2(hertz / 55) == pytest.approx(key, abs=0.5)
