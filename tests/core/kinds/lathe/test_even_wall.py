import bpy  # noqa: F401  mathutils comes with it
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils.bvhtree import BVHTree

import shapewright as sw
from shapewright.core import cache
from shapewright.core.kinds.lathe.carving import Carving, Point
from shapewright.core.kinds.lathe.strokes import ToolSettings
from support import as_trimesh, assert_clean_solid

VASE = {"template": "vase", "length": "180mm", "wall": "1.6mm", "wall_mode": "even"}
NOTCH = {"path": [(0, 0.08, 0.045), (0.06, 0.08, 0.045)], "tool": "flat", "width": 0.02}
SPIRAL = {"path": [(0, 0.04, 0.04), (1, 0.1, 0.05)], "tool": "pointed"}


def thicknesses(lathe):
    """From the cavity's side to the outside, as fractions of the wall: (vertices, face middles)."""
    mesh, outer = lathe.mesh(), lathe.rings * lathe.segments
    points, faces = mesh.positions * 1000, mesh.triangles()
    tree = BVHTree.FromPolygons(points.tolist(), faces[(faces < outer).all(axis=1)].tolist())
    is_side = (np.arange(len(points)) >= outer) & (points[:, 2] > points[-1, 2])
    is_side[-2:] = False
    middles = points[faces[is_side[faces].all(axis=1)]].mean(axis=1)
    return (
        np.array([tree.find_nearest(point)[3] for point in each[::29].tolist()]) / lathe.wall / 1000
        for each in (points[is_side], middles)
    )


@pytest.mark.parametrize(
    "values",
    [
        {"flutes": 14, "twist": 140, "segments": 448},
        {"flutes": 8, "flute_depth": 0.3, "twist": 120, "segments": 512},
        {"strokes": [NOTCH, SPIRAL], "rings": 320, "segments": 320},
    ],
)
def test_the_wall_is_within_a_tenth_of_its_thickness(values):
    vertices, middles = thicknesses(sw.Lathe(**VASE | values))
    assert 0.88 < vertices.min() < vertices.max() < 1.1
    assert 0.9 < np.quantile(middles, 0.01) < np.quantile(middles, 0.99) < 1.1


def test_a_round_piece_is_the_same_in_both_modes_and_a_fluted_one_holds_more():
    even = sw.Lathe(**VASE, rings=60, segments=48)
    np.testing.assert_allclose(
        even.mesh().positions, even.replace(wall_mode="round").mesh().positions, atol=1e-6
    )
    fluted = even.replace(flutes=6, twist=90)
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
    mesh = lathe.replace(strokes=carving.strokes).mesh()
    assert_clean_solid(mesh)
    np.testing.assert_array_equal(mesh.positions, carving.piece.positions)


def test_too_much_work_is_refused():
    with pytest.raises(sw.ShapewrightError, match="thinner wall"):
        sw.Lathe(**VASE | {"wall": "20mm"}, flutes=6, rings=1024, segments=1024).mesh()


def test_the_report_names_the_detail_that_a_coarse_wall_needs():
    coarse = sw.Lathe(**VASE, flutes=12, twist=90)
    rings, segments = coarse.mesh().facts["needed_detail"]
    fine = coarse.replace(rings=rings, segments=segments)
    assert "needed_detail" not in fine.mesh().facts
    (_, before), (_, after) = thicknesses(coarse), thicknesses(fine)
    assert 0.9 < after.min() < after.max() < 1.1 < before.max()
    for name in ("vase", "goblet", "bowl", "twisted_vase", "star_vase", "planter"):
        assert "needed_detail" not in sw.Lathe.preset(name).mesh().facts
