"""What the player touches and hears: keys, mouse, hands, sounds and best times."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import shapewright as sw
from shapewright.core.kinds.explorer import records, sounds, steering
from shapewright.core.kinds.explorer.game import Event
from shapewright.core.kinds.explorer.ship import Sticks
from shapewright.core.kinds.explorer.steering import FULL_TILT, STICK_BASES, Desk, Hand, Hands
from shapewright.core.tools.controls import Controls

LEFT, RIGHT = 0, 1
IDLE = Hand((0, 0, 0), 0)


def at(stick, right=0.0, forward=0.0, trigger=1.0, height=steering.STICK_LENGTH):
    """A hand that leans by these angles about a stick's base."""
    lean = height * np.array([math.tan(right), math.tan(forward), 1])
    return Hand(lean + STICK_BASES[stick], trigger)


def holding():
    hands = Hands()
    assert hands.sticks(at(LEFT), at(RIGHT)) == Sticks()
    assert hands.is_holding == [True, True]
    return hands


def test_keys():
    assert Desk().sticks(Controls({"up", "left", "also_left", "forward"}), 0.01) == (1, -1, 1)
    assert Desk().sticks(Controls({"down", "also_right", "back"}), 0) == (-1, 1, -1)
    assert Desk().sticks(Controls({"left", "right"}), 0.01) == Sticks()


def test_the_mouse_steers_alike_at_any_frame_rate_and_springs_back():
    ends = []
    for rate in (5, 60, 500):
        desk = Desk()
        for _ in range(rate // 5):
            sticks = desk.sticks(Controls(motion=(300 / rate, -200 / rate)), 1 / rate)
        ends.append(sticks)
        assert desk.sticks(Controls(), 2) == pytest.approx((0, 0, 0), abs=1e-3)
    assert ends[0].yaw > 0.1 > -0.1 > ends[0].pitch
    np.testing.assert_allclose(ends, [ends[0]] * 3)


@given(st.floats(-1.2, 1.2), st.floats(-1.2, 1.2), st.floats(0.1, 0.5))
def test_the_angle_about_the_base_steers_however_high_the_hand(right, forward, height):
    def share(angle):
        slack = steering.SLACK * FULL_TILT
        return np.interp(angle, (-FULL_TILT, -slack, slack, FULL_TILT), (-1, 0, 0, 1))

    left_hand, right_hand = (at(side, right, forward, height=height) for side in (LEFT, RIGHT))
    assert holding().sticks(left_hand, at(RIGHT)) == pytest.approx(
        (-share(forward), 0, 0), abs=1e-9
    )
    expected = 0, share(right), share(forward)
    assert holding().sticks(at(LEFT), right_hand) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("lean", [(FULL_TILT, 0), (0, FULL_TILT), (0, -FULL_TILT)])
def test_a_stick_tilts_to_the_hand(lean):
    hands = at(LEFT, 0, lean[1]), at(RIGHT, *lean)
    angles = steering.stick_angles(holding().sticks(*hands))
    for hand, base, tilt in zip(hands, STICK_BASES, angles, strict=True):
        to_hand = (hand.position - base) / math.dist(hand.position, base)
        np.testing.assert_allclose(
            Rotation.from_euler("xyz", tilt).apply((0, 0, 1)), to_hand, atol=1e-9
        )


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (at(LEFT, 0, 0.3, trigger=0), at(RIGHT, 0.3, 0.3, trigger=0.4)),
        (at(LEFT, 0, 0.3, height=0.5), at(RIGHT, 1, 0)),
        (at(RIGHT, 0, 0.3), at(LEFT, 0.3, 0.3)),
    ],
    ids=["no trigger", "too far", "hands crossed"],
)
def test_what_grabs_nothing(left, right):
    hands = Hands()
    assert hands.sticks(left, right) == Sticks()
    assert not any(hands.is_holding)


def test_letting_go_recentres_that_stick_alone():
    hands = holding()
    assert hands.sticks(at(LEFT, 0, -1), at(RIGHT, 1, 1, trigger=0.45)) == (1, 1, 1)
    assert hands.sticks(at(LEFT, 0, -1), at(RIGHT, 1, 1, trigger=0)) == (1, 0, 0)
    assert hands.sticks(IDLE, at(RIGHT, 1, 1)) == Sticks()


def test_the_ambience_is_quiet_and_loops_without_a_click():
    samples = sounds.ambience(44100)
    assert 0.01 < samples.std() < 0.1
    assert abs(samples[0] - samples[-1]) <= np.abs(np.diff(samples)).max() < 0.01


@pytest.mark.parametrize("event", Event)
def test_effects_neither_clip_nor_click(event):
    samples = sounds.effect(event, 44100)
    assert 0.2 < np.abs(samples).max() < 1
    assert np.abs(samples[[0, -1]]).max() < 1e-6


def test_each_level_keeps_its_best_time(tmp_path):
    folder, level = str(tmp_path / "times"), sw.Explorer()
    assert records.best_time(folder, level) is None
    for seconds in (50.5, 41.25, 60):
        records.keep_time(folder, level, seconds)
    assert records.best_time(folder, level.replace(seat_height=1.2, volume=0)) == 41.25
    for change in ({"seed": 2}, {"coins": 3}, {"asteroids": 0}):
        assert records.best_time(folder, level.replace(**change)) is None


@pytest.mark.parametrize("damage", [b"", b"\xff\xfe", b"nan", b"-3", b"inf", b"soon"])
def test_a_damaged_record_is_replaced(tmp_path, damage):
    records.keep_time(str(tmp_path), sw.Explorer(), 10)
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage)
    assert records.best_time(str(tmp_path), sw.Explorer()) is None
    records.keep_time(str(tmp_path), sw.Explorer(), 99)
    assert records.best_time(str(tmp_path), sw.Explorer()) == 99


def test_a_time_that_cannot_be_saved_says_so(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(sw.ShapewrightError, match="Cannot save the best time"):
        records.keep_time(str(tmp_path / "taken"), sw.Explorer(), 10)


def test_clock_text():
    assert [records.clock_text(each) for each in (5.04, 59.96, 754.3)] == [
        "0:05.0",
        "1:00.0",
        "12:34.3",
    ]
