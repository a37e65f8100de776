"""The finished mesh of a piece with an even wall: its tube, with the fine cavity set into it."""

from dataclasses import replace

import numpy as np

from ... import libraries
from ...arrays import Bools, Floats, Ints
from ...geometry.attribute_names import SHARP_EDGE, UV
from ...geometry.mesh import Attribute, Mesh
from ...geometry.polygons import EdgedPolygons, Polygons
from ...geometry.topology import Tube
from ...steps import Steps, stage
from .fine_cavity import BENT, CELL, FineCavity, Samples, halved, halves_of, middles_of
from .piece import Piece
from .polylines import wedge


def with_fine_cavity(piece: Piece, mesh: Mesh) -> Steps[Mesh]:
    """The tube's vertices keep their numbers, and any more follow them."""
    cavity, tube, outer = FineCavity(piece), mesh.topology, piece.lathe.rings
    assert isinstance(tube, Tube)
    moved, levels = yield from stage(cavity.refine(), 0, 0.9)
    keys = np.concatenate([moved.keys[:0], *(each.keys for each in levels)])
    order, segments = np.argsort(keys), tube.segments

    def vertices(places: Ints) -> Ints:
        found = (outer + places[..., 0] // CELL) * segments + places[..., 1] // CELL % segments
        is_added = (places % CELL).any(axis=-1)
        added = np.searchsorted(keys, cavity.keys_of(places[is_added]), sorter=order)
        found[is_added] = len(mesh.positions) + order[added]
        return found

    positions = np.concatenate([mesh.positions, *(each.points * cavity.wall for each in levels)])
    positions[vertices(cavity.places_of(moved.keys)), :2] = moved.points[:, :2] * cavity.wall
    # The places round the rim and round the floor's edge, each with its first again at the end.
    rim, foot = (_ring(cavity, keys, row) for row in (0, cavity.rows - 1))
    _draw_floor_in(piece, positions, outer + cavity.rows, foot, positions[vertices(foot)])
    if not levels:
        return replace(mesh, positions=positions)

    is_split = cavity.doubtful_cells()
    is_split[tuple((cavity.places_of(levels[0].keys) // CELL).T)] = True
    places = _leaves(cavity, halves_of(np.argwhere(is_split)), levels)
    whole = Polygons.of_sizes(
        tube.corner_verts(), np.diff(tube.face_starts(), append=len(mesh.uvs))
    )
    uvs, is_kept = mesh.uvs, np.ones(len(whole), bool)
    is_kept[outer * segments + np.flatnonzero(is_split)] = False
    # V at each of the cavity's rings, from the far corner of a quad in the band before it.
    along = uvs[4 * segments * (outer - 1 + np.arange(cavity.rows)) + 3, 1]
    v = np.interp(places[..., 0] / CELL, np.arange(cavity.rows), along)
    parts = [(vertices(places), np.stack([places[..., 1] / (CELL * segments), v], axis=2))]

    # An exporter might cut a warped quad along the other diagonal.
    steps = np.diff(piece.radii, axis=0)
    warped = np.flatnonzero(np.abs(np.roll(steps, -1, axis=1) - steps) > 2 * BENT * cavity.wall)
    corners = (4 * warped[:, None] + np.array([0, 1, 2, 0, 2, 3])).reshape(-1, 3)
    is_kept[warped] = False
    parts.append((whole.corners[corners], uvs[corners]))

    has_floor_rings = outer + cavity.rows < tube.rings
    floor = (outer + cavity.rows - 1) * segments if has_floor_rings else len(whole) - segments
    borders = ((outer - 1) * segments, rim, 2), (floor, foot, int(not has_floor_rings))
    for first_face, ring, side in borders:
        stops = np.flatnonzero(ring[:, 1] % CELL == 0)
        for column in np.flatnonzero(np.diff(stops) > 1).tolist():
            face, chain = first_face + column, ring[stops[column] + 1 : stops[column + 1]]
            inserted = vertices(chain)[:: -1 if side == 2 else 1]
            own = slice(*whole.starts[face : face + 2])
            parts.append(_with_chain(positions, whole.corners[own], uvs[own], side, inserted))
            is_kept[face] = False
    faces = Polygons.joined([whole.chosen(is_kept), *(block for block, _ in parts)])
    topology = EdgedPolygons(faces.corners, faces.starts)

    def sharp_edges() -> Bools:
        rings = (vertices(each) for each in (rim, foot))
        ends = [np.stack([each[:-1], each[1:]], axis=1) for each in rings]
        return topology.has_edges(
            np.concatenate([tube.edge_verts()[mesh.layers[SHARP_EDGE].values()], *ends])
        )

    corner_uvs = [uvs[is_kept[whole.owners]], *(each.reshape(-1, 2) for _, each in parts)]
    layers = {
        UV: Attribute.of("CORNER", np.concatenate(corner_uvs, dtype=np.float32)),
        SHARP_EDGE: Attribute("EDGE", sharp_edges),
    }
    return replace(mesh, positions=positions, topology=topology, layers=layers)


def _leaves(cavity: FineCavity, triangles: Ints, levels: list[Samples]) -> Ints:
    found = []
    for level in levels:
        middles = middles_of(triangles)
        is_halved = np.isin(cavity.keys_of(middles), level.keys)
        found.append(triangles[~is_halved])
        triangles = halved(triangles[is_halved], middles[is_halved])
    return np.concatenate([*found, triangles])


def _ring(cavity: FineCavity, keys: Ints, row: int) -> Ints:
    places = cavity.places_of(keys)
    columns = np.union1d(
        places[places[:, 0] == row * CELL, 1], np.arange(cavity.segments + 1) * CELL
    )
    return np.stack([np.full_like(columns, row * CELL), columns], axis=1)


def _draw_floor_in(piece: Piece, positions: Floats, first: int, foot: Ints, edge: Floats) -> None:
    """Keep the floor's rings inside its edge, wherever that has moved inward."""
    segments, radii = piece.lathe.segments, np.hypot(edge[:, 0], edge[:, 1])
    stops = np.flatnonzero(foot[:, 1] % CELL == 0)
    least = np.minimum(np.minimum.reduceat(radii, stops[:-1]), radii[stops[1:]])
    least, hole = np.minimum(least, np.roll(least, 1)), piece.drain_radius
    was = piece.inner_radii[first - piece.lathe.rings - 1]
    is_moved = (np.diff(stops) > 1) | (radii[stops[:-1]] < was * 0.9999)
    is_moved |= np.roll(is_moved, 1)
    rings = positions[first * segments : 2 * piece.lathe.rings * segments].reshape(-1, segments, 3)
    plan = rings[:, is_moved, :2]
    scale = ((least - hole) / (was - hole))[is_moved, None].clip(0.01, 1)
    rings[:, is_moved, :2] = plan * (scale + (1 - scale) * hole / np.hypot(*plan.T).T[..., None])


def _with_chain(
    positions: Floats, corners: Ints, uvs: Floats, side: int, chain: Ints
) -> tuple[Ints, Floats]:
    """The triangles and UVs of a face that looks up, with more vertices along one side."""
    corners, uvs = np.roll(corners, -side), np.roll(uvs, -side, axis=0)
    affine = np.linalg.solve(np.column_stack([positions[corners[:3], :2], np.ones(3)]), uvs[:3])
    last = len(chain) + 1  # the far end of that side
    corners = np.insert(corners, 1, chain)
    plan = positions[corners, :2].astype(float)
    # Fans from the corners across the face leave no slivers along the side, if they can see it.
    hubs, steps = np.array([len(corners) - 1, last + 1]), np.arange(last)
    areas = wedge(plan[1 : last + 1] - plan[:last], plan[hubs, None] - plan[:last])
    worst = [np.append(areas[0, :k], areas[1, k:]).min() for k in range(last + 1)]
    middle = int(np.argmax(worst))
    triangles = np.stack([steps, steps + 1, hubs[(steps >= middle) * 1]], axis=1)
    if hubs[0] != hubs[1]:
        triangles = np.vstack([triangles, [middle, hubs[1], hubs[0]]])
    if worst[middle] <= 0:
        triangles = libraries.provided().triangulate(plan)
    return corners[triangles], (plan @ affine[:2] + affine[2])[triangles]
