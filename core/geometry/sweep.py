"""From rings of points to a closed mesh with UVs and hard edges: for swept and turned solids."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from .attribute_names import SHARP_EDGE, UV
from .mesh import Attribute, Facts, Mesh
from .topology import FilledTube, Tube

# The side fills the UV square below this line; the two caps lie above it as discs.
SIDE_SHARE = 0.75
CAP_RADIUS = 0.115


def tube_mesh(
    rings: Floats,
    along: Floats,
    centres: Floats | None,
    facts: Facts,
    creases: Bools | None = None,
    ridges: Bools | None = None,
) -> Mesh:
    """Close (rings, segments, 3) points with caps about the two `centres`, or with none as a loop.

    `along` is each ring's distance from the first; a loop has one more, for the way back to it.
    `creases` marks whole rings, or (rings, segments) edges round them, to shade hard as the rims
    of the caps do. `ridges` marks (bands, segments) edges from one ring to the next.
    """
    topology = Tube(rings.shape[0], rings.shape[1], loop=centres is None)
    points = [rings.reshape(-1, 3)] if centres is None else [rings.reshape(-1, 3), centres]

    def sharp_edges() -> Bools:
        # After the edges round the rings, every face brings one: along the tube, or a spoke.
        hard = np.zeros(topology.rings * topology.segments + topology.face_count, bool)
        rows = hard.reshape(-1, topology.segments)
        if creases is not None:
            rows[: topology.rings] = creases.reshape(topology.rings, -1)
        if ridges is not None:
            rows[topology.rings : topology.rings + topology.bands] = ridges
        if not topology.loop:
            rows[[0, topology.rings - 1]] = True
        return hard

    layers = {
        UV: Attribute("CORNER", lambda: _uvs(topology, along / along[-1])),
        SHARP_EDGE: Attribute("EDGE", sharp_edges),
    }
    return Mesh(np.concatenate(points, dtype=np.float32), topology, layers, facts, solid=True)


def with_filled_caps(tube: Mesh, outline: Floats, cap: Ints) -> Mesh:
    """For (segments, 2) outlines that no fan can cover: a `tube_mesh` capped by these triangles."""
    assert isinstance(tube.topology, Tube)
    topology = FilledTube(tube.topology, cap)

    def uvs() -> Floats:
        flat = (outline - outline.mean(axis=0))[cap]
        flat *= CAP_RADIUS / np.linalg.norm(flat, axis=2).max()
        middle = (1 + SIDE_SHARE) / 2
        caps = flat[:, ::-1] * (1, -1) + (0.25, middle), flat + np.array([0.75, middle])
        side = tube.uvs[: 4 * topology.quads]
        return np.concatenate([side, *(each.reshape(-1, 2) for each in caps)], dtype=np.float32)

    def sharp_edges() -> Bools:
        side = tube.layers[SHARP_EDGE].values()[: topology.side_edges]
        return np.pad(side, (0, 2 * (len(cap) - 1)))

    layers = {UV: Attribute("CORNER", uvs), SHARP_EDGE: Attribute("EDGE", sharp_edges)}
    return Mesh(tube.positions[:-2], topology, layers, tube.facts, solid=True)


def _uvs(tube: Tube, along: Floats) -> Floats:
    """U follows the angle and V the length. Each UV is built as the complex number u + iv."""
    u = np.linspace(0, 1, tube.segments + 1)
    side = (u + 1j * along[:, None] * (1 if tube.loop else SIDE_SHARE)).astype(np.complex64)
    parts = [np.stack([side[:-1, :-1], side[:-1, 1:], side[1:, 1:], side[1:, :-1]], axis=-1)]
    if not tube.loop:
        rim = CAP_RADIUS * np.exp(2j * np.pi * u)
        hub = np.zeros(tube.segments)
        middle = 1j * (1 + SIDE_SHARE) / 2
        parts.append(0.25 + middle + np.stack([hub, rim[1:], rim[:-1]], axis=-1).conj())
        parts.append(0.75 + middle + np.stack([hub, rim[:-1], rim[1:]], axis=-1))
    uvs = np.concatenate([part.ravel() for part in parts], dtype=np.complex64)
    return uvs.view(np.float32).reshape(-1, 2)


def distances_along(points: Floats) -> Floats:
    """The length of a polyline up to each of its points."""
    return np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
