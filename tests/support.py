"""Checks that many tests share. They lean on trimesh, not on Shapewright's own code."""

import io
from pathlib import Path

import numpy as np
import pytest
import trimesh

ROOT = Path(__file__).resolve().parents[1]


def outside_file(name):
    """Real data that others made, which is kept outside the project."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{name}")
    return path


def source_files():
    paths = [ROOT / "__init__.py", *ROOT.glob("addon/**/*.py"), *ROOT.glob("core/**/*.py")]
    return {path.relative_to(ROOT).as_posix() for path in paths}


def as_trimesh(mesh):
    return trimesh.Trimesh(mesh.positions, mesh.triangles(), process=False)


def assert_clean_surface(mesh):
    surface = as_trimesh(mesh)
    assert mesh.positions.dtype == np.float32
    assert np.isfinite(mesh.positions).all()
    assert surface.referenced_vertices.all()
    assert (surface.area_faces > 0).all()
    assert surface.unique_faces().all()
    assert surface.is_winding_consistent
    assert np.isfinite(mesh.uvs).all()
    assert len(mesh.uvs) == len(mesh.topology.corner_verts())
    return surface


def assert_closed(surface):
    """Watertight, outward, and with one fan of faces round each vertex."""
    assert surface.is_watertight
    assert surface.is_winding_consistent
    assert surface.volume > 0
    # Join the corners that face each other across an edge; each vertex must end up as one group.
    pairs, edges = surface.face_adjacency, surface.face_adjacency_edges
    corners = [
        3 * pairs + (surface.faces[pairs] == edges[:, end, None, None]).argmax(axis=2)
        for end in (0, 1)
    ]
    fans = trimesh.graph.connected_component_labels(np.concatenate(corners), surface.faces.size)
    assert fans.max() + 1 == len(surface.vertices)


def welded(stl):
    """An STL as a slicer sees it: corners are one vertex just where their float32s are equal."""
    loose = trimesh.load_mesh(io.BytesIO(stl), file_type="stl", process=False)
    vertices, faces = np.unique(loose.triangles.reshape(-1, 3), axis=0, return_inverse=True)
    return trimesh.Trimesh(vertices, faces.reshape(-1, 3), process=False)


def assert_clean_solid(mesh):
    surface = assert_clean_surface(mesh)
    assert mesh.solid
    assert_closed(surface)
    assert len(welded(surface.export(file_type="stl")).vertices) == len(surface.vertices)
    return surface


def uv_areas(mesh):
    """Each face's signed area in UV space."""
    uvs, starts = mesh.uvs.astype(float), mesh.topology.face_starts()
    following = np.arange(len(uvs)) + 1
    following[np.concatenate([starts[1:], [len(uvs)]]) - 1] = starts
    twice = uvs[:, 0] * uvs[following, 1] - uvs[:, 1] * uvs[following, 0]
    return np.add.reduceat(twice, starts) / 2


def scene_positions(obj):
    points = np.empty((len(obj.data.vertices), 3), np.float32)
    obj.data.vertices.foreach_get("co", points.ravel())
    return points


def assert_matches_settings(obj):
    import shapewright as sw

    np.testing.assert_array_equal(scene_positions(obj), sw.settings(obj).mesh().positions)


def esri_text(heights, cell=10, header="xllcorner 500000\nyllcorner 4000000\n"):
    """An .asc file of heights given north row first."""
    rows = "\n".join(" ".join(str(value) for value in row) for row in heights)
    return f"ncols {len(heights[0])}\nnrows {len(heights)}\ncellsize {cell}\n{header}{rows}\n"
