import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapewright as sw
from support import assert_clean_solid, uv_areas

CUP = [(0, 0), (0, 4), (5, 4), (5, 2), (4, 2), (4, 3), (1, 3), (1, 0)]  # with a lip turned in
DRAWN = {"template": "curve", "undercuts": True, "rings": 8, "segments": 12}


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "outline", [CUP, CUP[1:-1], [*CUP[3:], *CUP[:4]]], ids=["open", "short", "closed"]
)
def test_a_cup_is_the_same_however_it_is_drawn(outline, step):
    mesh = sw.Lathe(**DRAWN, outline=outline[::step], length=5, radius=4).mesh()
    # A dodecagon's area is 3r².
    assert assert_clean_solid(mesh).volume == pytest.approx(3 * (16 * 5 - 9 * 3 - 4))
    assert (uv_areas(mesh) > 0).all()


@settings(max_examples=20)
@given(st.lists(st.floats(0.3, 1), min_size=4, max_size=12), st.booleans())
def test_a_loop_makes_a_ring_with_the_volume_of_pappus(spokes, is_fluted):
    loop = np.exp(2j * np.pi * np.arange(len(spokes)) / len(spokes)) * spokes + 2j
    outline = np.column_stack([loop.real, loop.imag])[[*range(len(loop)), 0]]
    size = {"length": np.ptp(loop.real), "radius": loop.imag.max(), "flutes": 3 * is_fluted}
    surface = assert_clean_solid(sw.Lathe(**DRAWN | size, outline=outline, twist=10).mesh())
    following = np.roll(loop, -1)
    moment = ((loop.conj() * following).imag * (loop + following).imag).sum() / 6
    assert surface.euler_number == 0
    assert surface.volume == pytest.approx(6 * moment, rel=0.2 if is_fluted else 1e-3)
    assert math.isclose(surface.bounds[0, 2], 0, abs_tol=1e-4)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"outline": [(0, 1), (5, 1), (5, 2), (4, 2)]}, "crosses itself"),
        ({"outline": [(0, 1), (5, 1), (2, 1)]}, "crosses itself"),
        ({"outline": [(0, 1), (2, 0), (4, 2), (3, 1)]}, "touches the axis"),
        ({"outline": CUP, "strokes": [{"path": [(0, 0, 0), (1, 1, 1)]}]}, "Undercuts off"),
        ({"outline": CUP, "rings": 4096, "segments": 1024}, "limited"),
    ],
)
def test_what_cannot_be_revolved_is_named(values, message):
    with pytest.raises(sw.ShapewrightError, match=message):
        sw.Lathe(**DRAWN | values).mesh()
    assert sw.Lathe(**DRAWN | {"outline": values["outline"], "undercuts": False}).mesh().solid
