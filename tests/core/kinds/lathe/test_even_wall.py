import bpy  # noqa: F401  mathutils comes with it
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils.bvhtree import BVHTree

import shapewright as sw
from shapewright.core import cache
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


def thicknesses(mesh, wall=1.6):
    """From the cavity's side to the outside, in walls: (at vertices, within faces)."""
    points, faces = mesh.positions * 1000, mesh.triangles()
    outer, heights = (len(points) - 2) // 2, points[faces[:, 0], 2]
    faces = faces[np.abs(heights - 80) < 15]
    used, corners = np.unique(faces[(faces < outer).all(axis=1)], return_inverse=True)
    tree = BVHTree.FromPolygons(points[used].tolist(), corners.reshape(-1, 3).tolist())
    inner = points[faces[(faces >= outer).all(axis=1)]]
    inner = inner[np.abs(inner[:, 0, 2] - 80) < 12]
    # The longest faces stray most, so they are all measured.
    lengths = np.linalg.norm(inner - np.roll(inner, 1, axis=1), axis=2).max(axis=1)
    inner = np.concatenate([inner[::29], inner[np.argsort(-lengths)[:1000]]])
    weights = np.random.default_rng(0).dirichlet([0.6] * 3, len(inner))
    return (
        np.array([tree.find_nearest(point)[3] for point in each.tolist()]) / wall
        for each in (inner[:-1000, 0], (inner * weights[..., None]).sum(axis=1))
    )


@pytest.mark.parametrize(
    "values",
    [
        {"flutes": 14, "twist": 140},
        {"flutes": 8, "flute_depth": 0.3, "twist": 120},
        {"cross_section": "star", "sides": 7, "twist": 100},
        {"strokes": [GROOVE]},
    ],
)
def test_the_wall_is_within_a_tenth_of_its_thickness_at_the_default_detail(values):
    vertices, faces = thicknesses(sw.Lathe(**VASE | values).mesh())
    assert 0.9 < vertices.min() < vertices.max() < 1.1
    assert 0.9 < faces.min() < np.quantile(faces, 0.99) < 1.1


@pytest.mark.parametrize("more", [{}, {"draft": 15}])
def test_the_wall_is_not_thin_at_the_corner_of_a_cut(more):
    vertices, faces = thicknesses(sw.Lathe(**VASE, strokes=[NOTCH | more, SPIRAL | more]).mesh())
    assert 0.88 < vertices.min() < np.quantile(vertices, 0.99) < 1.1
    assert 0.88 < faces.min() < faces.max() < 1.6
    assert np.quantile(faces[:-1000], 0.97) < 1.1


def test_a_round_piece_is_the_same_in_both_modes_and_a_fluted_one_holds_more():
    even = sw.Lathe(**VASE, rings=339, segments=48)
    np.testing.assert_allclose(
        even.mesh().positions, even.replace(wall_mode="round").mesh().positions, atol=1e-6
    )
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


def test_the_report_names_the_detail_that_was_added_and_what_was_past_the_limit():
    fluted = sw.Lathe(**VASE, flutes=12, twist=90)
    mesh = fluted.mesh()
    rings, segments = mesh.facts["detail"]
    assert "needed_detail" not in mesh.facts
    same = fluted.replace(rings=rings, segments=segments).mesh()
    assert "detail" not in same.facts
    np.testing.assert_array_equal(same.positions, mesh.positions)
    capped, _, needed = finish(refined(fluted.replace(wall="0.2mm")))
    assert 500_000 < capped.rings * capped.segments < 1_000_000 < needed[0] * needed[1]
    assert "detail" not in fluted.replace(wall_mode="round").mesh().facts
    for name in ("vase", "goblet", "bowl", "twisted_vase", "star_vase", "planter"):
        assert "needed_detail" not in sw.Lathe.preset(name).mesh().facts
