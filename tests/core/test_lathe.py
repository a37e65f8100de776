import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapewright as sw
from shapewright.core.lathe.templates import OUTLINES
from support import assert_clean_solid, uv_areas


def test_blank_is_a_prism_with_hard_rims():
    mesh = sw.Lathe(radius=2, length=3, rings=5, segments=12).mesh()
    surface = assert_clean_solid(mesh)
    assert surface.volume == pytest.approx(3 * 6 * 4 * math.sin(math.pi / 6))
    hard = mesh.positions[mesh.topology.edge_verts()[mesh.layers["sharp_edge"].values()]]
    assert len(hard) == 24
    assert set(hard[..., 2].ravel()) == {0, 3}
    np.testing.assert_allclose(np.hypot(hard[..., 0], hard[..., 1]), 2, rtol=1e-6)


@given(st.sampled_from(list(OUTLINES)), st.integers(2, 60), st.integers(3, 20))
def test_every_template_is_a_clean_solid_with_unfolded_uvs(template, rings, segments):
    mesh = sw.Lathe(template=template, rings=rings, segments=segments, length=1).mesh()
    assert assert_clean_solid(mesh).bounds[:, 2].tolist() == [0, 1]
    assert (uv_areas(mesh) > 0).all()
    assert uv_areas(mesh).sum() < 1
    assert 0 <= mesh.uvs.min() <= mesh.uvs.max() <= 1
