import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import RegularGridInterpolator

import shapewright as sw
from shapewright.core.hashing import noise
from shapewright.core.steps import finish
from shapewright.core.terrain.diamond_square import diamond_square
from support import assert_clean_surface


def test_diamond_square_point_by_point():
    window = range(-12, 21)
    field = finish(diamond_square(3, 0.5, 4, window, window)).astype(float)
    cubic, offsets = np.array([-1, 9, 9, -1]) / 16, np.array([-3, -1, 1, 3])
    strength = 0.5**1.75
    for row in range(3, 30):
        for column in range(3, 30):
            if row % 2 and column % 2:
                expected = cubic @ field[np.ix_(row + offsets, column + offsets)] @ cubic
                expected += strength * noise(3, 4, window[row], window[column])[0]
            elif row % 2 or column % 2:
                expected = cubic @ (field[row + offsets, column] + field[row, column + offsets]) / 2
                expected += strength * 0.5**0.5 * noise(3, 4, window[row], window[column])[0]
            else:
                continue
            assert field[row, column] == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 1000), st.integers(0, 6))
def test_finer_land_keeps_every_coarser_point(seed, level):
    coarse, fine = (sw.Terrain(seed=seed, resolution=2**n + 1).heights() for n in (level, 7))
    np.testing.assert_array_equal(fine[:: 2 ** (7 - level), :: 2 ** (7 - level)], coarse)


def test_other_resolutions_are_resampled():
    places = np.linspace(0, 64, 50)
    between = RegularGridInterpolator((np.arange(65),) * 2, sw.Terrain(resolution=65).heights())
    expected = between(np.stack(np.meshgrid(places, places, indexing="ij"), axis=-1))
    np.testing.assert_allclose(sw.Terrain(resolution=50).heights(), expected, atol=1e-3)


def test_mesh_has_the_size_and_the_bands():
    land = sw.Terrain(seed=7, resolution=257, size=800, height=120)
    mesh = land.mesh()
    surface = assert_clean_surface(mesh)
    assert surface.extents == pytest.approx((800, 800, 120))
    assert (surface.face_normals[:, 2] > 0).all()
    np.testing.assert_array_equal(mesh.positions[:, 2], land.heights().ravel())
    colours, z = mesh.layers["Colour"].values()[:, :3], mesh.positions[:, 2]
    assert colours[z.argmin()].argmax() == 2
    assert colours[(z > 68) & (z < 78)].mean(axis=0).argmax() == 1
    assert colours[z > 116].mean() > 0.7


def test_flat_land_stays_finite():
    mesh = sw.Terrain(resolution=2, height=0).mesh()
    assert not mesh.positions[:, 2].any()
    assert np.isfinite(mesh.layers["Colour"].values()).all()
