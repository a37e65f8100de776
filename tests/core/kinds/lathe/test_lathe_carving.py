import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import shapewright as sw
from shapewright.core import cache
from shapewright.core.kinds.lathe import build
from shapewright.core.kinds.lathe import carving as rules
from shapewright.core.kinds.lathe.carving import Carving, Point
from shapewright.core.kinds.lathe.effects import GRAVITY, LIFE, Chips, rasp
from shapewright.core.kinds.lathe.materials import WORK_MATERIALS
from shapewright.core.kinds.lathe.strokes import TOOLS, ToolSettings

BLOCK = sw.Lathe(template="vase", turned=False, radius=1, length=4, rings=101, segments=36)


def play(carving, seconds, aim, ticks_a_second=60, pressure=1):
    """`aim` is a point, or gives one for each moment. Returns where the tip has been."""
    tips = []
    for tick in range(1, round(seconds * ticks_a_second) + 1):
        point = aim(tick / ticks_a_second) if callable(aim) else aim
        carving.advance(1 / ticks_a_second, Point(*point), pressure)
        tips.append(carving.tip)
    return np.array(tips)


def pressed(carving, seconds, height=2, **options):
    play(carving, 1, (height, 0))
    carving.press()
    play(carving, seconds, (height, 0), **options)
    carving.release()
    play(carving, 0.2, (height, 0))
    return carving.piece.radii[round(height * 25)]


@pytest.mark.parametrize("round_cuts", [False, True])
@pytest.mark.parametrize("tracing", [False, True])
def test_the_same_hand_cuts_the_same_shape_at_15_and_240_ticks_a_second(round_cuts, tracing):
    shapes = []
    for rate in (15, 240):
        carving = Carving(BLOCK, ToolSettings(round_cuts=round_cuts))
        play(carving, 0.4, (2, 0.7), rate)
        carving.press(tracing)
        play(carving, 3, lambda t: (2 + 1.5 * math.sin(t), 0.7 + 0.1 * math.sin(2 * t)), rate)
        carving.release()
        play(carving, 0.2, (2.2, 0.7), rate)
        shapes.append(carving.piece.radii)
    assert shapes[0].min() < 0.8
    assert np.abs(shapes[0] - shapes[1]).max() < 0.04  # the gap between rings


def test_the_knife_glides_over_the_surface_without_cutting():
    carving = Carving(BLOCK.replace(turned=True), ToolSettings(tool="pointed", width=0.005))
    before = carving.piece.radii.copy()
    tips = play(carving, 1.5, (3.2, 5), ticks_a_second=240)
    assert np.abs(np.diff(tips, axis=0)).max() <= rules.SLIDE * 4 / 240 + 1e-9
    assert tuple(tips[-1]) == pytest.approx((3.2, before[80, 0]), abs=1e-4)
    np.testing.assert_array_equal(carving.piece.radii, before)
    assert (carving.strokes, carving.seconds, carving.effort) == ([], 0, 0)


def test_a_click_leaves_a_notch_and_a_hold_a_circle():
    assert 0 < (pressed(Carving(BLOCK, ToolSettings(round_cuts=False)), 0) < 1).mean() < 0.25
    groove = pressed(Carving(BLOCK, ToolSettings(round_cuts=False)), 1)
    assert np.ptp(groove) == 0
    assert groove[0] == pytest.approx(1 - rules.FEED, abs=0.01)


def test_hardness_and_a_light_pen_slow_the_feed():
    for material, work_material in WORK_MATERIALS.items():
        groove = pressed(Carving(BLOCK.replace(material=material), ToolSettings()), 1, pressure=0.5)
        assert 1 - groove[0] == pytest.approx(rules.FEED / 2 / work_material.hardness, rel=0.06)


def test_the_guard_holds_a_knife_that_is_pressed_for_ever():
    groove = pressed(
        carving := Carving(BLOCK, ToolSettings(tool="pointed", guard=True)), 4, height=3.2
    )
    np.testing.assert_allclose(groove, carving.goal.profile[80], atol=1e-4)


def traced(rate, passes, margin=0.0, **choices):
    """A pawn, by a hand that follows its outline from end to end in four seconds."""
    carving = Carving(BLOCK.replace(template="pawn", length=3.5), ToolSettings(**choices))
    outline = carving.piece.heights, carving.goal.profile + margin

    def aim(seconds):
        height = 3.5 * (1 - seconds / 4)
        return height, np.interp(height, *outline)

    for _ in range(passes):
        play(carving, 1, aim(0), rate)
        carving.press(tracing=True)
        play(carving, 4, aim, rate)
        carving.release()
        carving.end_stroke()
    carving.refresh()
    return carving


@pytest.mark.parametrize("rate", [10, 120])
def test_one_trace_leaves_a_smooth_piece_with_no_fin(rate):
    carving = traced(rate, 1)
    assert np.ptp(carving.piece.radii, axis=1).max() == 0
    assert carving.piece.radii[-1, 0] < 0.15
    assert carving.goal.match > 0.88


def test_a_thorny_screw_scores_below_a_smooth_piece_that_is_further_off():
    screw, smooth = traced(30, 3, round_cuts=False), traced(30, 1, margin=0.15)
    errors = [np.abs(each.piece.radii - each.goal.target).mean() for each in (screw, smooth)]
    assert errors[0] < errors[1]
    assert screw.goal.match < smooth.goal.match


@pytest.mark.parametrize("tracing", [False, True])
def test_snapping_cuts_to_whole_steps(tracing):
    carving = Carving(BLOCK, ToolSettings(tool="pointed"))
    carving.grid = Point(0.4, 0.125)
    play(carving, 1, (2.13, 0.72))
    carving.press(tracing)
    play(carving, 1, (2.13, 0.72))
    assert carving.reading == pytest.approx((2, 0.75), abs=1e-4)
    assert carving.piece.radii[50].max() == pytest.approx(0.75, abs=1e-4)


def test_a_draft_takes_the_stairs_out_of_a_spiral():
    """A true helix is the same at every angle, so each column loses as much as the next."""
    spiral = {"path": [(0, -1, 0.7), (2, 5, 0.7)], "spin": 2, "tool": "flat", "width": 0.3}
    stairs = []
    for draft in (None, rules.SPIRAL_DRAFT):
        lathe = BLOCK.replace(rings=201, segments=360, strokes=[spiral | {"draft": draft}])
        groove = Carving(lathe, ToolSettings()).piece.radii[:, 100:200]
        assert groove.min() == pytest.approx(0.7)
        stairs.append(np.ptp(groove[55:130].sum(axis=0)))  # one whole pitch
    assert stairs[1] < stairs[0] / 10


CHOICES = st.builds(
    ToolSettings,
    tool=st.sampled_from([tool.name for tool in TOOLS]),
    width=st.floats(0.005, 0.4),
    spin=st.floats(0.1, 20),
    round_cuts=st.booleans(),
    guard=st.booleans(),
)
MOVES = st.tuples(
    CHOICES | st.sampled_from(["press", "press", "trace", "release", "undo", "redo"]),
    st.floats(0, 0.5),
    st.builds(Point, st.floats(-1, 5), st.floats(0, 1.5)),
)


POINTED = ToolSettings(tool="pointed", width=0.25, spin=1, round_cuts=False, guard=False)
# The guard lifts the knife just as a column passes under it.
GUARD_AT_A_COLUMN = [
    *((POINTED, seconds, Point(0, 0)) for seconds in (0, 0.25, 0.375)),
    (POINTED.replace(guard=True), 0.4375, Point(0, 0)),
    ("press", 0.5, Point(1.5, 0)),
]
GUARD_IN_A_TRACE = [
    *GUARD_AT_A_COLUMN[:3],
    (POINTED.replace(tool="round", guard=True), 0, Point(0, 0)),
    ("trace", 0.5, Point(2, 0)),
]


@settings(max_examples=30)
@example(POINTED, GUARD_AT_A_COLUMN)
@example(POINTED, GUARD_IN_A_TRACE)
@given(CHOICES, st.lists(MOVES, min_size=3, max_size=12))
def test_the_stored_strokes_give_just_what_the_hand_saw(choices, moves):
    carving = Carving(BLOCK, choices)
    carving.press()
    for action, seconds, aim in moves:
        carving.advance(seconds, aim)
        carving.refresh()
        if isinstance(action, ToolSettings):
            carving.choose(action)
        elif action == "trace":
            carving.press(tracing=True)
        else:
            getattr(carving, action)()
    carving.end_stroke()
    carving.refresh()
    cache.clear()
    mesh = BLOCK.replace(strokes=BLOCK.replace(strokes=carving.strokes).strokes.text).mesh()
    np.testing.assert_array_equal(mesh.positions, carving.piece.positions)
    assert mesh.facts["match"] == carving.goal.match


@settings(max_examples=15)
@given(CHOICES, st.lists(st.floats(0, 4), min_size=3, max_size=6), st.booleans())
def test_no_hand_gets_past_the_guard(choices, heights, tracing):
    carving = Carving(BLOCK.replace(template="pawn", turned=True), choices.replace(guard=True))
    carving.press(tracing)
    for height in heights:
        carving.advance(0.3, Point(height, 0))
    carving.end_stroke()
    assert (carving.goal.target - carving.piece.radii).max() < 1e-3


def test_the_knife_stops_before_the_carving_is_too_long_to_keep(monkeypatch):
    for module in (rules, build):
        monkeypatch.setattr(module, "MAX_WORK", 1e6)
    carving = Carving(BLOCK, ToolSettings(round_cuts=False, spin=4))
    carving.press()
    play(carving, 30, lambda t: (2 + 1.5 * math.sin(t), 0), ticks_a_second=10)
    carving.end_stroke()
    carving.refresh()
    assert carving.is_full
    cache.clear()
    kept = BLOCK.replace(strokes=carving.strokes).mesh()
    np.testing.assert_array_equal(kept.positions, carving.piece.positions)
    carving.undo()
    assert pressed(carving, 1).min() < 1


def test_undo_reaches_back_into_an_earlier_sitting():
    first = Carving(BLOCK, ToolSettings())
    shapes = [first.piece.radii.copy()]
    for height in (1, 3):
        pressed(first, 0.5, height)
        shapes.append(first.piece.radii.copy())
    resumed = Carving(BLOCK.replace(strokes=first.strokes), ToolSettings())
    pressed(resumed, 0.5, 2)
    assert resumed.strokes[2].path[0][0] >= first.strokes[1].path[-1][0] - 0.01
    for action, shape in (("undo", 2), ("undo", 1), ("undo", 0), ("undo", 0), ("redo", 1)):
        getattr(resumed, action)()
        np.testing.assert_array_equal(resumed.piece.radii, shapes[shape])
    pressed(resumed, 0.5, 2)
    resumed.redo()
    assert len(resumed.strokes) == 2


@pytest.mark.parametrize("work_material", WORK_MATERIALS.values())
def test_chips_come_at_their_rate_and_go(work_material):
    chips = Chips(work_material, size=1)
    for _ in range(30):
        chips.advance(1 / 60, effort=1, height=2, radius=1)
    corners, colours = chips.triangles()
    assert (
        len(corners) / 6
        == len(colours) / 6
        == pytest.approx(work_material.chips_per_second / 2, abs=1)
    )
    assert (
        np.linalg.norm(corners - (1, 0, 2), axis=1).max() < work_material.chip_speed + GRAVITY / 8
    )
    chips.advance(LIFE, effort=0, height=2, radius=1)
    assert len(chips.triangles()[0]) == 0


def test_the_cutting_sound_loops_without_a_click():
    samples = rasp(44100)
    assert (len(samples), np.abs(samples).max()) == (44100, 1)
    assert abs(samples[0] - samples[-1]) <= np.abs(np.diff(samples)).max()
