"""The outside of a tube that passes through itself: the union of its lengths from ring to ring.

The union's own faces are too uneven to shade by, so each takes its UVs and normals from the side
of the cross-section that it lies nearest.
"""

import numpy as np

from ... import libraries
from ...arrays import Bools, Floats, Ints
from ...geometry.attribute_names import NORMAL, UV
from ...geometry.intersections import clean_union
from ...geometry.mesh import Attribute, Facts, Mesh
from ...geometry.sweep import SIDE_SHARE
from ...geometry.topology import Faces, FilledTube, Tube
from ...geometry.vectors import normalized
from ...steps import Steps, chunks
from .profiles import Section, convex_pieces

MAX_VERTICES = 32_768  # more would take long, and add nothing that shows


def mended(path: Floats, axes: Floats, along: Floats, shape: Section, facts: Facts) -> Steps[Mesh]:
    """`axes` is (rings, 2, 3): those of the cross-section at each point of the path."""
    most = max(MAX_VERTICES // len(shape.points), 64)
    kept = np.unique(np.linspace(0, len(path) - 1, most).round()).astype(int)
    path, axes, along = path[kept], axes[kept], along[kept]
    rings, pieces = path[:, None] + shape.points @ axes, convex_pieces(shape.points)
    # A band that folds is no solid by itself, but the hull of each convex piece of it is.
    as_hulls = folds(rings, np.cross(axes[:, 0], axes[:, 1])) | (len(pieces) == 1)
    hull_bands, prism_bands = np.flatnonzero(as_hulls), np.flatnonzero(~as_hulls)
    hulls = [
        (path[k : k + 2, None] + piece @ axes[k : k + 2]).reshape(-1, 3)
        for k in hull_bands
        for piece in pieces
    ]
    faces = _prism(shape.points) if len(prism_bands) else None
    prisms = [(rings[k : k + 2].reshape(-1, 3), faces) for k in prism_bands if faces is not None]
    positions, triangles, origins = yield from clean_union(hulls, prisms)

    band = np.append(hull_bands.repeat(len(pieces)), prism_bands)[origins]
    corners = positions[triangles].astype(np.float64)
    t, frames, places = _in_band(corners, path, axes, band)
    side, fractions = _nearest_sides(shape.points @ np.array([1, 1j]), places)
    v = along[band, None] + t * np.diff(along)[band, None]
    uvs = np.stack([(side + fractions) / len(shape.points), v / along[-1] * SIDE_SHARE], axis=-1)
    turned = _side_normals(shape, side, fractions)[..., None]
    outward = normalized(turned.real * frames[:, :, 0] + turned.imag * frames[:, :, 1])
    flat = normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))[
        :, None
    ]
    is_side = ((outward * flat).sum(axis=2) > 0.5).all(axis=1)[:, None, None]
    normals = np.where(is_side, outward, flat)
    layers = {
        name: Attribute.of("CORNER", values.reshape(triangles.size, -1).astype(np.float32))
        for name, values in ((UV, uvs), (NORMAL, normals))
    }
    return Mesh(positions, Faces(triangles), layers, facts, solid=True)


def folds(rings: Floats, tangents: Floats) -> Bools:
    """The bands whose bend is so tight that a ring reaches back through the one before."""
    steps = rings[1:] - rings[:-1]
    first, second = (steps @ each[:, :, None] for each in (tangents[:-1], tangents[1:]))
    return np.minimum(first, second).min(axis=(1, 2)) < 0


def _prism(outline: Floats) -> Ints:
    """The triangles of a solid between two rings."""
    band = FilledTube(Tube(2, len(outline)), libraries.provided().triangulate(outline))
    return Mesh(outline, band).triangles()


def _in_band(
    corners: Floats, path: Floats, axes: Floats, band: Ints
) -> tuple[Floats, Floats, np.ndarray]:
    """How far each corner lies from its band's first ring to the next, the axes there, and its
    place in them as a complex number."""
    tangents = normalized(np.cross(axes[:, 0], axes[:, 1]))
    past, short = (
        np.abs(np.einsum("nij,nj->ni", corners - path[ring, None], tangents[ring]))
        for ring in (band, band + 1)
    )
    t = (past / np.maximum(past + short, 1e-60))[..., None]
    offsets = corners - path[band, None] - t * np.diff(path, axis=0)[band, None]
    frames = axes[band, None] + t[..., None] * np.diff(axes, axis=0)[band, None]
    places = np.einsum("nikj,nij->nik", frames, offsets)
    places /= np.maximum(np.square(frames).sum(axis=3), 1e-60)
    return t[..., 0], frames, places @ np.array([1, 1j])


def _nearest_sides(outline: np.ndarray, places: np.ndarray) -> tuple[Ints, Floats]:
    """The side nearest each face, and how far along it the face's corners lie."""
    edges, middles = np.roll(outline, -1) - outline, places.mean(axis=1, keepdims=True)
    side = np.empty((len(places), 1), np.intp)
    for part in chunks(len(places), 50_000 // len(outline)):
        offsets = middles[part] - outline
        side[part, 0] = np.abs(offsets - edges * (offsets / edges).real.clip(0, 1)).argmin(axis=1)
    return side, ((places - outline[side]) / edges[side]).real


def _side_normals(shape: Section, side: Ints, fractions: Floats) -> np.ndarray:
    outline = shape.points @ np.array([1, 1j])
    own = -1j * np.exp(1j * np.angle(np.roll(outline, -1) - outline))
    is_smooth = np.ones(len(own), bool) if shape.corners is None else ~shape.corners
    starts, ends = own + np.roll(own, 1) * is_smooth, own + np.roll(own * is_smooth, -1)
    starts, ends = (each[side] / np.abs(each[side]) for each in (starts, ends))
    return starts + (ends - starts) * fractions.clip(0, 1)
