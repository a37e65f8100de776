import bpy  # noqa: F401  mathutils comes with it
import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils.bvhtree import BVHTree

import shapewright as sw
from shapewright.core import cache
from shapewright.core.kinds.lathe import build
from shapewright.core.kinds.lathe.build import refined, replay
from shapewright.core.kinds.lathe.carving import Carving, Point
from shapewright.core.kinds.lathe.piece import Piece
from shapewright.core.kinds.lathe.strokes import ToolSettings
from shapewright.core.steps import finish
from support import as_trimesh, assert_clean_solid

VASE = {"template": "vase", "length": "180mm", "wall": "1.6mm", "wall_mode": "even"}
NOTCH = {"path": [(0, 0.08, 0.045), (0.06, 0.08, 0.045)], "tool": "flat", "width": 0.02}
GROOVE = {"path": [(0, 0.08, 0.045), (1, 0.08, 0.045)], "tool": "flat", "round_cuts": True}
SPIRAL = {"path": [(0, 0.04, 0.04), (1, 0.1, 0.05)], "tool": "pointed"}
DEEP = {"path": [(0, 0.08, 0.015), (0.1, 0.09, 0.015)], "tool": "flat", "width": 0.02}
THROUGH_THE_ENDS = [
    {"path": [(0, height - 0.01, 0.02), (0.1, height + 0.01, 0.02)], "tool": "flat", "width": 0.02}
    for height in (0, 0.18)
]
HOOKED = [(0, 0), (3, 0), (3, 2.9), (2.4, 1), (2.4, 3), (0, 3)]


def sides(lathe):
    """The outside and the cavity's side, from the floor to the rim, in walls."""
    mesh = lathe.mesh()
    rings, segments = mesh.facts.get("detail", (lathe.rings, lathe.segments))
    points, faces = mesh.positions / lathe.wall, mesh.triangles()
    heights, is_outer = points[faces, 2], faces < rings * segments
    is_inner = ~is_outer.any(axis=1) & (heights.max(axis=1) > heights.min(axis=1))
    return points, faces[is_outer.all(axis=1)], faces[is_inner & (heights.min(axis=1) > 0)]


def scattered(points, faces, count):
    """Corners, and points within faces, of which the longest are likeliest: they stray most."""
    rng, corners = np.random.default_rng(0), points[faces]
    lengths = (
        np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1).astype(float)
    )
    chosen = corners[rng.choice(len(faces), count, p=lengths**2 / (lengths**2).sum())]
    within = (chosen * rng.dirichlet([0.6] * 3, count)[..., None]).sum(axis=1)
    return np.concatenate([within, chosen[::8, 0]])


@pytest.mark.parametrize(
    "values",
    [
        {"flutes": 14, "twist": 140, "wall": "2.4mm"},
        {"flutes": 8, "flute_depth": 0.3, "twist": 120, "wall": "3mm"},
        {"cross_section": "star", "sides": 7, "twist": 100, "wall": "3mm"},
        {"cross_section": "curve", "section_outline": HOOKED, "rounding": 0, "wall": "3mm"},
        {"strokes": [GROOVE]},
        {"strokes": [GROOVE], "segments": 3},
        {"strokes": [NOTCH, SPIRAL]},
        {"strokes": [NOTCH, SPIRAL], "rings": 320, "segments": 320, "wall": "6mm"},
        {"strokes": [NOTCH | {"draft": 15}, SPIRAL | {"draft": 15}], "wall": "3mm"},
        {"strokes": [DEEP, *THROUGH_THE_ENDS], "wall": "3mm", "drain": "8mm"},
    ],
)
def test_the_wall_is_within_a_tenth_of_its_thickness(values):
    assert_even(sw.Lathe(**VASE | values))


@pytest.mark.parametrize("seed", [5, 13, 32])
def test_so_it_is_under_cuts_that_cross_at_random(seed):
    rng, strokes = np.random.default_rng(seed), []
    for tool in ("flat", "round", "pointed", "flat"):
        path = rng.uniform((0.05, 0.06, 0.02), (1, 0.12, 0.05), (2, 3)) * [(0, 1, 1), (1, 1, 1)]
        width, draft = rng.uniform(0.003, 0.02), rng.choice([None, 15])
        strokes.append({"path": path.tolist(), "tool": tool, "width": width, "draft": draft})
    assert_even(sw.Lathe(**VASE | {"wall": "3mm"}, flutes=12, twist=90, strokes=strokes), 20_000)


def assert_even(lathe, count=5000):
    points, outer, inner = sides(lathe)
    tree = BVHTree.FromPolygons(points.tolist(), outer.tolist(), all_triangles=True)
    found = [tree.find_nearest(each)[3] for each in scattered(points, inner, count).tolist()]
    assert 0.9 < min(found) < max(found) < 1.1
    return points, outer, inner, tree


def test_the_cavity_reaches_all_of_the_outside_that_a_ball_can_touch_from_within():
    lathe = sw.Lathe(**VASE | {"wall": "3mm"}, strokes=[DEEP, SPIRAL])
    points, outer, inner, tree = assert_even(lathe)
    places = scattered(points, outer[points[outer[:, 0], 2] > 4], 3000)[:3000]
    centres = places - [tree.find_nearest(each)[1] for each in places.tolist()]
    # Elsewhere the ball would stick out, as behind a convex corner.
    fits = np.array([tree.find_nearest(each)[3] for each in centres.tolist()]) > 0.995
    fits &= centres[:, 2] < points[:, 2].max()
    cavity = BVHTree.FromPolygons(points.tolist(), inner.tolist(), all_triangles=True)
    faces = inner[[cavity.find_nearest(each)[2] for each in places[fits].tolist()]]
    touches = trimesh.triangles.closest_point(points[faces], places[fits])
    found = np.linalg.norm(touches - places[fits], axis=1)
    assert fits.mean() > 0.4
    assert 0.9 < found.min() < found.max() < 1.1


def test_a_wall_too_thin_for_the_grid_is_still_even(monkeypatch):
    monkeypatch.setattr(build, "MAX_CELLS", 0)
    lathe = sw.Lathe(**VASE | {"wall": "0.5mm"}, flutes=6, twist=90, strokes=[NOTCH])
    assert "detail" not in lathe.mesh().facts
    assert_even(lathe)


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.sampled_from([None, 0.008]), st.sampled_from([0.002, 0.012]))
def test_the_finished_cavity_is_a_clean_solid(seed, drain, floor):
    rng = np.random.default_rng(seed)
    rows = rng.uniform((0, -0.005, 0.015), (0.4, 0.045, 0.028), (3, 2, 3))
    rows[:, 0, 0] = 0
    strokes = [{"path": path, "tool": "flat", "width": 0.012} for path in rows.tolist()]
    size = {"radius": 0.03, "length": 0.04, "wall": 0.005, "rings": 25, "segments": 48}
    lathe = sw.Lathe(**size, hollow=True, wall_mode="even", floor=floor, drain=drain)
    assert_clean_solid(lathe.replace(strokes=strokes).mesh())


def test_a_round_piece_is_the_same_in_both_modes_and_a_fluted_one_holds_more():
    even = sw.Lathe(**VASE, rings=339, segments=48)
    plain = even.replace(wall_mode="round").mesh().positions
    np.testing.assert_allclose(even.mesh().positions[: len(plain)], plain, atol=1e-6)
    fluted = even.replace(flutes=6, twist=90, wall=0.005, rings=110, segments=192)
    cavity = (
        as_trimesh(fluted.replace(hollow=False).mesh()).volume - as_trimesh(fluted.mesh()).volume
    )
    assert fluted.mesh().facts["capacity"] == pytest.approx(cavity, rel=2e-3)
    assert cavity > 1.04 * fluted.replace(wall_mode="round").mesh().facts["capacity"]


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.floats(0, 4), st.floats(0.02, 0.4), st.booleans()), max_size=4),
    st.integers(2, 40),
    st.integers(3, 40),
    st.floats(0.005, 0.5),
    st.sampled_from(["blank", "vase", "goblet"]),
)
def test_carving_keeps_a_clean_solid_that_a_rebuild_matches(cuts, rings, segments, wall, template):
    size = {"radius": 1, "length": 4, "rings": rings, "segments": segments, "wall": wall}
    lathe = sw.Lathe(**size, template=template, hollow=True, wall_mode="even")
    carving = Carving(lathe, ToolSettings())
    for height, seconds, round_cuts in cuts:
        carving.choose(ToolSettings(tool="flat", width=0.2, spin=1, round_cuts=round_cuts))
        carving.press(tracing=True)
        for _ in range(3):
            carving.advance(seconds, Point(height, 0.3))
            carving.refresh()
    carving.undo() if len(cuts) > 3 else carving.end_stroke()
    carving.refresh()
    cache.clear()
    carved = lathe.replace(strokes=carving.strokes)
    mesh = finish(Piece.of(carved, finish(replay(carved)))).mesh({})
    assert_clean_solid(mesh)
    np.testing.assert_array_equal(mesh.positions, carving.piece.positions)


def test_too_much_work_is_refused():
    with pytest.raises(sw.ShapewrightError, match="thinner wall"):
        sw.Lathe(**VASE | {"wall": "20mm"}, flutes=6, rings=1024, segments=1024).mesh()


def test_the_report_names_the_detail_that_was_added():
    fluted = sw.Lathe(**VASE, flutes=12, twist=90)
    mesh = fluted.mesh()
    rings, segments = mesh.facts["detail"]
    same = fluted.replace(rings=rings, segments=segments).mesh()
    assert "detail" not in same.facts
    np.testing.assert_array_equal(same.positions, mesh.positions)
    capped, _ = finish(refined(fluted.replace(wall="0.2mm")))
    assert 500_000 < capped.rings * capped.segments < 1_000_000
    assert "detail" not in fluted.replace(wall_mode="round").mesh().facts
