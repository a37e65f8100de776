import math

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st

import shapewright as sw
from shapewright.core.kinds.lathe import build
from support import as_trimesh, assert_clean_solid, crossing_pairs, uv_areas

PRISM = {"radius": 1, "length": 2, "rings": 11, "segments": 60, "rounding": 0}


@pytest.fixture(autouse=True, scope="module")
def little_refinement():
    """Coarse pieces are the hard ones to keep clean, and fine ones are slow to check."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "MAX_CELLS", 660)
        yield


@pytest.mark.parametrize(
    ("values", "area"),
    [
        ({"cross_section": "polygon", "sides": 5}, 2.5 * math.sin(math.tau / 5)),
        ({"cross_section": "star", "sides": 6, "star_depth": 0.4}, 6 * 0.6 * math.sin(math.pi / 6)),
        ({"cross_section": "curve", "section_outline": [(7, 5), (5, 4), (3, 5), (5, 6)]}, 1),
    ],
)
def test_a_section_has_its_exact_area(values, area):
    assert assert_clean_solid(sw.Lathe(**PRISM | values).mesh()).volume == pytest.approx(2 * area)


def test_a_section_winds_by_the_twist():
    rings = sw.Lathe(**PRISM, cross_section="star", twist=24).mesh().positions[:-2]
    radii = np.hypot(rings[:, 0], rings[:, 1]).reshape(11, 60)
    np.testing.assert_allclose(radii[-1], np.roll(radii[0], 4), atol=1e-6)


def test_a_square_pot_has_an_even_wall_and_a_round_hole():
    values = {"cross_section": "polygon", "sides": 4, "hollow": True, "wall_mode": "even"}
    mesh = sw.Lathe(**PRISM | values, wall=0.1, floor=0.3, drain=0.4).mesh()
    surface, cavity = assert_clean_solid(mesh), (2**0.5 - 0.2) ** 2 * 1.7
    hole = 30 * math.sin(math.tau / 60) * 0.2**2 * 0.3
    assert surface.euler_number == 0
    assert surface.volume == pytest.approx(4 - cavity - hole, rel=2e-3)
    assert mesh.facts["capacity"] == pytest.approx(cavity, rel=2e-3)


@settings(max_examples=25)
@given(
    st.fixed_dictionaries(
        {
            "template": st.sampled_from(["blank", "vase", "goblet", "bowl", "pawn"]),
            "cross_section": st.sampled_from(["circle", "polygon", "star", "curve"]),
            "wall_mode": st.sampled_from(["round", "even"]),
            "rings": st.integers(2, 40),
            "segments": st.integers(12, 40),
            "twist": st.floats(-200, 200),
            "wall": st.floats(0.0005, 0.01),
            "drain": st.none() | st.floats(0.0005, 0.001),
        }
    )
)
def test_any_vessel_and_its_lid_are_clean_solids(values):
    mesh = sw.Lathe(**values, hollow=True).mesh()
    assert_clean_solid(mesh)
    assert (uv_areas(mesh) > 0).all()
    try:
        parts = sw.Lathe(**values, hollow=True, lid=True).mesh().parts
    except sw.ShapewrightError as error:
        assert ("too narrow for a lid" if mesh.facts["capacity"] else "a cavity") in str(error)
    else:
        assert mesh.facts["capacity"] > 0
        assert assert_clean_solid(parts["lid"]).bounds[0, 2] == 0


@pytest.mark.parametrize("template", ["blank", "vase"])
def test_the_lid_lifts_straight_out_and_has_its_clearance(template):
    shape = {"cross_section": "star", "sides": 5, "twist": 50, "wall_mode": "even", "hollow": True}
    lathe = sw.Lathe(
        **shape, template=template, rings=48, segments=60, lid=True, lid_clearance="0.4mm"
    )
    mesh = lathe.mesh()
    pot, lid = as_trimesh(mesh), as_trimesh(mesh.parts["lid"])
    assert lid.bounds[0, 0] > pot.bounds[1, 0]
    lid.vertices = (lid.vertices - lid.vertices[-2]) * (1, -1, -1) + (0, 0, 0.24 + 0.003 + 1e-6)
    plug = lid.vertices[lid.vertices[:, 2] < 0.2399]
    assert 0.0003 < trimesh.proximity.closest_point_naive(pot, plug[::7])[1].min() < 0.00045
    for _ in range(3):
        assert crossing_pairs(pot + lid) == 0
        lid.apply_translation((0, 0, 0.002))


def test_a_lid_that_cannot_fit_never_blocks_a_carving():
    tight = sw.Lathe(**PRISM, hollow=True, wall=0.1, lid=True, lid_clearance=0.9)
    with pytest.raises(sw.ShapewrightError, match="too narrow"):
        tight.mesh()
    assert not tight.replace(strokes=[{"path": [(0, 1, 0.9), (1, 1, 0.9)]}]).mesh().parts


def test_a_drain_that_is_too_wide_names_one_that_fits_and_never_blocks_a_carving():
    goblet = {"template": "goblet", "rings": 60, "segments": 12, "wall": "8mm"}
    with pytest.raises(sw.ShapewrightError, match="mm would fit") as refused:
        sw.Lathe(**goblet, drain="30mm").mesh()
    fits = sw.Lathe(**goblet, drain=str(refused.value).split()[-4] + "mm").mesh()
    assert assert_clean_solid(fits).euler_number == 0
    neck = {"path": [(0, 0.05, 0.002)], "round_cuts": True}
    carved = sw.Lathe(**goblet, drain="30mm", strokes=[neck]).mesh()
    assert_clean_solid(carved)
    assert 0 < carved.facts["drain"] < 0.004


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"cross_section": "star", "sides": 40}, "80 segments"),
        ({"section_outline": [(0, 0), (1, 1), (2, 2)]}, "no area"),
        ({"section_outline": [(0, 0), (9, 0), (9, 1), (1, 1), (1, 9), (0, 9)]}, "its own middle"),
    ],
)
def test_a_section_that_cannot_be_made_is_named(values, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Lathe(**PRISM | {"cross_section": "curve"} | values).mesh()


def test_a_wall_that_leaves_no_cavity_names_the_thickest_that_would():
    solid = sw.Lathe(template="vase", wall="70mm", segments=12)
    facts = solid.mesh().facts
    assert "mm would leave one" in sw.Lathe.summary(facts)[1]
    assert solid.replace(wall=facts["largest_wall"]).mesh().facts["capacity"] > 0
    assert solid.replace(wall=1.02 * facts["largest_wall"]).mesh().facts["capacity"] == 0
