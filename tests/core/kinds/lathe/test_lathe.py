import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import cKDTree

import shapewright as sw
from shapewright.core import cache
from shapewright.core.kinds.lathe import build
from shapewright.core.kinds.lathe.blades import Blade
from shapewright.core.kinds.lathe.cutting import cut
from shapewright.core.kinds.lathe.settings import MIN_RADIUS, TEMPLATES
from shapewright.core.kinds.lathe.strokes import TOOLS
from shapewright.core.steps import finish
from support import assert_clean_solid, uv_areas

TOOL_NAMES = [tool.name for tool in TOOLS]
KNIVES = TOOL_NAMES[:3]


def block(*strokes, **values):
    """Rings are 0.02 apart, and segments 5 degrees."""
    size = {"radius": 1, "length": 4, "rings": 201, "segments": 72}
    return sw.Lathe(**size | values, strokes=strokes)


def radii(lathe):
    points = lathe.mesh().positions[: lathe.rings * lathe.segments]
    return np.hypot(points[:, 0], points[:, 1]).reshape(lathe.rings, lathe.segments)


def held(height, radius, **knife):
    return {"path": [(0, height, radius), (1, height, radius)], **knife}


def hard_edges(mesh):
    return mesh.positions[mesh.topology.edge_verts()[mesh.layers["sharp_edge"].values()]]


@st.composite
def strokes(draw):
    rows = st.tuples(st.floats(0.001, 0.4), st.floats(-1, 5), st.floats(-0.5, 1.2))
    path = np.array(draw(st.lists(rows, min_size=2, max_size=6)))
    path[:, 0] = path[:, 0].cumsum()
    return {
        "path": path.tolist(),
        "tool": draw(st.sampled_from(TOOL_NAMES)),
        "width": draw(st.floats(0.001, 6)),
        "spin": draw(st.floats(0.1, 20)),
        "angle": draw(st.floats(-360, 360)),
        "round_cuts": draw(st.booleans()),
    }


def test_blank_is_a_prism_with_hard_rims():
    mesh = sw.Lathe(radius=2, length=3, rings=5, segments=12).mesh()
    surface = assert_clean_solid(mesh)
    assert surface.volume == pytest.approx(3 * 6 * 4 * math.sin(math.pi / 6))
    hard = hard_edges(mesh)
    assert len(hard) == 24
    assert set(hard[..., 2].ravel()) == {0, 3}
    np.testing.assert_allclose(np.hypot(hard[..., 0], hard[..., 1]), 2, rtol=1e-6)


@given(
    st.lists(strokes(), max_size=4),
    st.sampled_from([each.name for each in TEMPLATES]),
    st.integers(2, 50),
    st.integers(3, 16),
    st.fixed_dictionaries(
        {
            "turned": st.booleans(),
            "hollow": st.booleans(),
            "wall": st.floats(0.001, 1.2),
            "floor": st.floats(0.001, 4.5),
        }
    ),
)
def test_any_strokes_leave_a_watertight_solid(made, template, rings, segments, more):
    lathe = block(*made, template=template, rings=rings, segments=segments, **more)
    mesh, outside = lathe.mesh(), radii(lathe)
    assert assert_clean_solid(mesh).bounds[:, 2].tolist() == [0, 4]
    assert (uv_areas(mesh) > 0).all()
    assert uv_areas(mesh).sum() < 1
    assert 0 <= mesh.uvs.min() <= mesh.uvs.max() <= 1
    assert outside.min() >= MIN_RADIUS * 0.999
    assert (outside <= radii(lathe.replace(strokes=made[:-1]))).all()
    # The cavity never breaks through.
    inside = mesh.positions[rings * segments : -2 : segments]
    walls = np.interp(inside[:, 2], np.linspace(0, 4, rings), outside.min(axis=1)) - inside[:, 0]
    assert (walls > (0.999 * lathe.wall - 1e-6 if mesh.facts["capacity"] else 0)).all()


@pytest.mark.parametrize("tool", KNIVES)
def test_a_held_knife_leaves_a_true_circle_of_its_own_shape(tool):
    cut_to = radii(block(held(2, 0.3, tool=tool, width=0.8), rings=801))
    assert np.ptp(cut_to, axis=1).max() < 1e-6
    away = np.abs(np.linspace(-2, 2, 801))
    under = away < 0.36
    shape = {
        "flat": 0 * away[under],
        "pointed": 1.5 * away[under],
        "round": 0.4 - np.sqrt(0.4**2 - away[under] ** 2),
    }
    np.testing.assert_allclose(cut_to[under, 0], 0.3 + shape[tool], atol=0.005)
    np.testing.assert_allclose(cut_to[away > 0.411], 1, rtol=1e-6)


def test_a_jab_leaves_a_notch_unless_cuts_are_round():
    jab = {"path": [(0, 2, 0.5), (0.1, 2, 0.5)], "spin": 2, "angle": 32}
    notch = radii(block(jab))[100] < 0.99
    degrees = 5 * np.arange(72)
    np.testing.assert_array_equal(notch, (degrees >= 32) & (degrees <= 32 + 72))
    np.testing.assert_allclose(radii(block(jab | {"round_cuts": True}))[100], 0.5, rtol=1e-6)


def test_a_fast_pass_leaves_a_helix_unless_cuts_are_round():
    sweep = {"path": [(0, 1, 0.8), (1, 3, 0.8)], "spin": 1, "tool": "pointed"}
    deepest = 0.02 * radii(block(sweep)).argmin(axis=0)
    np.testing.assert_allclose(deepest[1:], 1 + 2 * np.arange(1, 72) / 72, atol=0.0101)
    np.testing.assert_allclose(radii(block(sweep | {"round_cuts": True}))[50:151], 0.8, rtol=1e-6)


@given(strokes(), st.sampled_from([15, 240]))
def test_a_stroke_cuts_the_same_at_any_tick_rate(stroke, ticks_a_second):
    lathe = block(stroke, template="vase", rings=40, segments=24)
    path = np.array(stroke["path"])
    ticks = np.union1d(np.arange(path[0, 0], path[-1, 0], 1 / ticks_a_second), path[:, 0])
    ticked = np.column_stack([np.interp(ticks, path[:, 0], column) for column in path.T])
    piece = finish(build.replay(lathe.replace(strokes=())))
    blade = Blade(lathe.strokes[0].knife, lathe)
    for row in range(len(ticked) - 1):
        list(cut(piece, blade, ticked[row : row + 2]))
    whole = radii(lathe)
    # Round cuts are sampled every half ring, and ticks fall between those samples.
    deepest = whole
    if stroke["round_cuts"]:
        padded = np.pad(whole, ((1, 1), (0, 0)), mode="edge")
        deepest = np.minimum.reduce([padded[:-2], whole, padded[2:]]) - 4 / 39
    assert (piece <= whole + 1e-4).all()
    assert (piece >= deepest - 1e-4).all()


def test_strokes_replay_at_any_resolution_and_stretch_with_the_piece():
    stroke = {"path": [(0, 0, 0.9), (2, 4, 0.7)], "width": 0.9, "block": (1, 4)}
    coarse = radii(block(stroke))
    np.testing.assert_allclose(
        radii(block(stroke, rings=801, segments=288))[::4, ::4], coarse, atol=0.02
    )
    np.testing.assert_allclose(radii(block(stroke, radius=3, length=2)), 3 * coarse, atol=1e-4)


def test_going_on_from_the_last_replay_changes_nothing():
    first, second = held(1, 0.5), {"path": [(0, 0, 0), (1, 2, 0)], "tool": "sand"}
    for before in (
        block(first),
        block(second),
        block(first, radius=2),
        block(first, second, first),
    ):
        cache.clear()
        afresh = radii(block(first, second))
        cache.clear()
        before.mesh()
        np.testing.assert_array_equal(radii(block(first, second)), afresh)


def test_sanding_wears_down_ridges_and_spares_what_is_smooth():
    thread = {"path": [(0, 0, 0.9), (6, 2, 0.9)], "tool": "pointed"}
    sanding = {"path": [(0, 0, 0), (15, 4, 0)], "tool": "sand", "width": 0.8}
    rough, smooth = radii(block(thread)), radii(block(thread, sanding))
    assert smooth[20:80].std() < rough[20:80].std() / 10
    assert smooth.min() > rough.min() - 0.005
    np.testing.assert_allclose(smooth[170:], 1, atol=1e-3)


def test_a_hollow_cylinder_is_a_cup():
    mesh = block(hollow=True, wall=0.25, floor=0.51, segments=12).mesh()
    cavity = 3 * 0.75**2 * 3.49  # a dodecagon's area is 3r²
    assert assert_clean_solid(mesh).volume == pytest.approx(3 * 4 - cavity)
    assert mesh.facts["capacity"] == pytest.approx(cavity)


@pytest.mark.parametrize("preset", ["vase", "goblet", "bowl"])
def test_vessels_are_hollow_with_a_wall_measured_square_to_the_surface(preset):
    lathe = sw.Lathe.preset(preset, segments=32)
    mesh = lathe.mesh()
    rings = mesh.facts.get("detail", [lathe.rings])[0]
    outside, inside = np.split(mesh.positions[: 2 * rings * 32 : 32, ::2], 2)
    steps = np.linspace(0, rings - 1, 20_000)
    surface = np.column_stack([np.interp(steps, range(rings), each) for each in outside.T])
    side = inside[inside[:, 1] > inside[-1, 1]]
    assert len(side) > lathe.rings / 3
    np.testing.assert_allclose(cKDTree(surface).query(side)[0], lathe.radius / 20, rtol=0.03)


def test_the_cavity_ends_above_the_first_thin_ring():
    necks = [held(height, 0.1, tool="flat", width=0.2) for height in (1, 2.5)]
    lathe = block(*necks, hollow=True, wall=0.15, floor=0.3)
    assert lathe.mesh().positions[-1, 2] == pytest.approx(2.6 + 0.3)
    closed = block(held(4, 0.1), hollow=True, wall=0.15).mesh()
    assert (closed.facts["capacity"], closed.positions[-1, 2]) == (0, 4)
    assert "no space" in sw.Lathe.summary(closed.facts)[0]


def test_crisp_cuts_shade_hard_and_v_follows_the_profile():
    mesh = block(held(2, 0.5, tool="flat", width=1), segments=8).mesh()
    heights = np.unique(hard_edges(mesh)[..., 2].round(3))
    np.testing.assert_allclose(heights, [0, 1.46, 1.5, 2.5, 2.54, 4], atol=1e-6)
    spiral = {"path": [(0, -1, 0.8), (2, 5, 0.8)], "tool": "flat"}
    assert set(hard_edges(block(spiral).mesh())[..., 2].ravel()) == {0, 4}
    notch = {"path": [(0, 2, 0.5), (0.1, 2, 0.5)], "tool": "flat", "width": 1}
    rises = np.ptp(hard_edges(block(notch).mesh())[..., 2], axis=1)
    assert (rises > 0).sum() >= 4 * 50  # both corners of both ends
    assert (rises == 0).sum() >= 2 * 72 + 4 * 20
    profile = mesh.positions[:-2:8].astype(float)
    lengths = np.linalg.norm(np.diff(profile, axis=0), axis=1)
    quads = mesh.uvs[: 200 * 8 * 4].reshape(200, 8, 4, 2)
    rises = quads[:, 0, 3, 1] - quads[:, 0, 0, 1]
    np.testing.assert_allclose(rises / rises.sum(), lengths / lengths.sum(), rtol=1e-3)
    np.testing.assert_allclose(quads[0, :, 0, 0], np.arange(8) / 8)


def test_flutes_wind_by_the_twist():
    fluted = radii(block(flutes=6, flute_depth=0.2, twist=40))
    assert np.abs(np.fft.rfft(fluted[100]))[1:].argmax() + 1 == 6
    assert (fluted.min(), fluted.max()) == pytest.approx((0.8, 1))
    np.testing.assert_allclose(fluted[150], np.roll(fluted[50], 4), atol=1e-5)


def test_match_runs_from_the_block_to_the_template():
    cone = {"template": "curve", "outline": [(10, 4), (30, 2)]}
    np.testing.assert_allclose(radii(block(**cone))[:, 0], np.linspace(1, 0.5, 201), rtol=1e-6)
    for end, match in ((1, 0), (0.75, 0.5), (0.5, 1), (0.25, 0.5)):
        taper = {"path": [(0, 0, 1), (1, 4, end)], "round_cuts": True, "width": 0.01}
        assert block(taper, **cone, turned=False).mesh().facts["match"] == pytest.approx(
            match, abs=0.01
        )


@pytest.mark.parametrize("tool", TOOL_NAMES)
@pytest.mark.parametrize("round_cuts", [False, True])
def test_the_guard_stops_the_knife_at_the_template(tool, round_cuts):
    lathe = block(template="pawn", turned=tool == "sand")
    knife = {"tool": tool, "round_cuts": round_cuts, "guard": True}
    stroke = build.stroke_on(lathe, [(0, 0, 0), (30, 4, 0)], knife)
    carved = lathe.replace(strokes=[stroke])
    assert (radii(lathe.replace(turned=True)) - radii(carved)).max() < 1e-4
    assert carved.mesh().facts["match"] > 0.85


def test_strokes_come_back_from_json():
    lathe = block(held(2, 0.5, tool="Flat", width=0.1), {"path": np.array([[0, 1, 1], [1, 2, 0]])})
    assert sw.Lathe(**json.loads(json.dumps(lathe.plain()))) == lathe
    assert tuple(lathe.replace(strokes=lathe.strokes.text).strokes) == tuple(lathe.strokes)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"strokes": [held(1, math.nan)]}, "stroke 1: Row 1"),
        ({"strokes": [held(1, "1")]}, "Row 1"),
        ({"strokes": [{"path": [(0, 1, 1), (1, 1)]}]}, "Row 2"),
        ({"strokes": [{"path": [(1, 1, 1), (0, 1, 1)]}]}, "back in time"),
        ({"strokes": [{"path": [(0, 1, 1)]}]}, "takes no time"),
        ({"strokes": [{"path": []}]}, "rows"),
        ({"strokes": [{"path": [(0, 1, 1), (1e6, 1, 1)]}]}, "at most"),
        ({"strokes": [held(1, 1, widht=1)]}, "Did you mean 'width'"),
        ({"strokes": [held(1, 1, tool="rund")]}, "Did you mean 'round'"),
        ({"strokes": [held(1, 1, spin=0)]}, "spin"),
        ({"strokes": "[{"}, "JSON"),
        ({"flutes": 40}, "160 segments"),
        ({"rings": 4096, "segments": 4096}, "limit"),
        ({"outline": [(1, 1), (1, 2)]}, "one height"),
        ({"outline": [(0, 1), (1, -2)]}, "radius"),
    ],
)
def test_bad_input_is_named(values, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Lathe(**values)
