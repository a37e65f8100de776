import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import shapewright as sw
from support import assert_clean_surface, uv_areas

VECTORS = st.tuples(*[st.integers(-5, 5)] * 3)


@given(st.integers(1, 9), st.integers(1, 9), VECTORS, VECTORS, VECTORS, st.booleans())
def test_sheet_is_the_parallelogram(columns, rows, u, v, offset, triangles):
    normal = np.cross(u, v)
    assume(normal.any())
    mesh = sw.Sheet(columns=columns, rows=rows, u=u, v=v, offset=offset, triangles=triangles).mesh()
    surface = assert_clean_surface(mesh)
    assert mesh.topology.face_count == columns * rows * (1 + triangles)
    assert surface.area == pytest.approx(np.linalg.norm(normal), rel=1e-5)
    np.testing.assert_allclose(surface.face_normals @ normal, np.linalg.norm(normal), rtol=1e-4)
    from_uvs = offset + mesh.uvs @ np.array([u, v])
    np.testing.assert_allclose(mesh.positions[mesh.topology.corner_verts()], from_uvs, atol=1e-5)


@pytest.mark.parametrize("triangles", [False, True])
def test_uvs_per_quad(triangles):
    mesh = sw.Sheet(columns=3, rows=2, uv="per_quad", triangles=triangles).mesh()
    np.testing.assert_array_equal(uv_areas(mesh), 0.5 if triangles else 1)


@pytest.mark.parametrize(
    "values",
    [{"u": (0, 0, 0)}, {"u": (1, 2, 3), "v": (2, 4, 6)}, {"offset": (1e7, 0, 0), "columns": 1000}],
)
def test_collapsed_sheets_are_refused(values):
    with pytest.raises(sw.ShapewrightError):
        sw.Sheet(**values).mesh()
