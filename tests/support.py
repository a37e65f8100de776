"""Checks that many tests share. They lean on trimesh, not on Shapewright's own code."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
import rasterio
import trimesh
from rasterio import Affine

ROOT = Path(__file__).resolve().parents[1]


def outside_file(name):
    """Real data that others made, which is kept outside the project."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{name}")
    return path


def source_files():
    paths = [ROOT / "__init__.py", *ROOT.glob("addon/**/*.py"), *ROOT.glob("core/**/*.py")]
    paths += [*ROOT.glob("libraries/*.py"), *ROOT.glob("addon/ui/presets/*.jpg")]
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


def crossing_pairs(surface):
    """Pairs of triangles that pass through each other. Blender's BVH finds those that may."""
    import bpy  # noqa: F401  mathutils comes with it
    from mathutils.bvhtree import BVHTree

    size = np.abs(surface.vertices).max()
    points = np.asarray(surface.vertices) / size
    tree = BVHTree.FromPolygons((points * 64).tolist(), surface.faces.tolist(), all_triangles=True)
    one, other = points[surface.faces[np.array(tree.overlap(tree), int).reshape(-1, 2).T]]
    crossing = np.zeros(len(one), bool)
    # It also reports those that only touch, so solve for where each edge meets the other's plane.
    for face, edges in ((one, other), (other, one)):
        u, v = face[:, 1] - face[:, 0], face[:, 2] - face[:, 0]
        normal = trimesh.unitize(np.cross(u, v))
        x, y, z = np.linalg.solve(
            np.stack([u, v, normal], 2), (edges - face[:, :1]).swapaxes(1, 2)
        ).swapaxes(0, 1)
        for a, b in ((0, 1), (1, 2), (2, 0)):
            through = (z[:, a] * z[:, b] < 0) & (np.abs(z[:, [a, b]]).min(axis=1) > 1e-7)
            t = z[:, a] / np.where(through, z[:, a] - z[:, b], 1)
            p, q = (each[:, a] + (each[:, b] - each[:, a]) * t for each in (x, y))
            crossing |= through & (np.minimum(np.minimum(p, q), 1 - p - q) > 1e-4)
    return int(crossing.sum())


def assert_clean_solid(mesh):
    surface = assert_clean_surface(mesh)
    assert mesh.solid
    assert_closed(surface)
    assert len(welded(surface.export(file_type="stl")).vertices) == len(surface.vertices)
    assert crossing_pairs(surface) == 0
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


def ramp(rows=24, columns=32):
    """Heights of 400 to 921, north row first, highest in the north-east."""
    north, east = np.linspace(1, 0, rows)[:, None], np.linspace(0, 1, columns)
    return np.rint(400 + 200 * north + 321 * east).astype(np.float32)


UTM = Affine(30, 0, 500_000, 0, -30, 5_000_000)


def write_raster(path, bands, crs="EPSG:32632", transform=UTM, edit=lambda file: None, **options):
    bands = bands.reshape(-1, *bands.shape[-2:])
    count, height, width = bands.shape
    options = {"driver": "GTiff", "dtype": bands.dtype} | options
    with rasterio.open(
        path, "w", width=width, height=height, count=count, crs=crs, transform=transform, **options
    ) as file:
        file.write(bands)
        edit(file)
    return str(path)


def assert_real_sizes(command, folder):
    """Through an installed command line: a GeoTIFF, typed lengths and a union."""
    write_raster(folder / "dem.tif", ramp(), transform=Affine(36.2, 0, 5e5, 0, -36.2, 5e6))
    command("terrain", "--source", "dem.tif", "-o", "land.glb", "-o", "land.json")
    assert json.loads((folder / "land.json").read_text())["spacing"] == pytest.approx([36.2] * 2)
    assert trimesh.load(folder / "land.glb").extents == pytest.approx([31 * 36.2, 521, 23 * 36.2])
    command("lathe", "--length", "180mm", "--radius", "45mm", "--wall", "1.6mm", "-o", "vase.stl")
    assert welded((folder / "vase.stl").read_bytes()).extents == pytest.approx([90, 90, 180], 1e-3)
    command("bezier", "--points", "0,0,0", "3,2,0", "-2,2,0", "1,0,0", "-o", "loop.stl")
    assert crossing_pairs(welded((folder / "loop.stl").read_bytes())) == 0
