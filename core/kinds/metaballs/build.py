"""From the balls to their field, and from that to a solid or an outline."""

import dataclasses

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.attribute_names import COLOUR, NORMAL, UV
from ...geometry.mesh import Attribute, Mesh, require_resolved
from ...geometry.topology import Faces
from ...geometry.uvs import box_uvs
from ...settings.specs import Table, unpack
from ...steps import Steps, stage
from . import cells, outline, radial
from .field import BallField, InverseField, SmoothField
from .incremental import surface
from .settings import MetaballsFacts, MetaballsSettings


def build(metaballs: MetaballsSettings) -> Steps[Mesh]:
    centres, radii, colours, rays = _balls(metaballs)
    if not (radii > 0).any():
        return _empty_mesh("add a ball of positive mass")
    is_radial = metaballs.flat and metaballs.outline == "radial"
    field = (SmoothField if metaballs.falloff == "smooth" else InverseField)(centres, radii)
    blobs = yield from stage(cells.blob_radii(field), 0, 0.05)
    # In steps, so that a texture keeps its size while the balls change a little.
    uv_scale = 2.0 ** -round(float(np.log2(2 * radii.max())))
    if is_radial:
        mesh = yield from stage(_radial(field, colours, rays, blobs, uv_scale), 0.05, 1)
        return mesh if len(mesh.positions) else _empty_mesh("negative balls cancel the others")

    cell = cells.cell_size(metaballs.cell_size, field, blobs, metaballs.flat)
    if metaballs.flat:
        steps = _flat(field, colours, cell, uv_scale, metaballs.thickness)
    else:
        steps = _solid(field, colours, cell, uv_scale, metaballs.field_normals)
    mesh = yield from stage(steps, 0.05, 1)
    too_small = int((blobs < cell * 3**0.5 / 2).sum())
    facts = MetaballsFacts(cell_size=cell)
    if not len(mesh.positions):
        cause = (
            "the balls are smaller than a cell" if too_small else "negative balls cancel the others"
        )
        facts["hint"] = f"No surface: {cause}"
    elif too_small:
        facts["hint"] = f"Smaller than a cell, and may not show: {too_small:,} of the balls"
    return dataclasses.replace(mesh, facts=facts)


def as_array(rows: Table, width: int) -> Floats:
    return np.frombuffer(unpack(rows.packed), "<f4").reshape(-1, width).astype(np.float64)


def colours_and_rays(count: int, colours: Table, ball_rays: Table) -> tuple[Floats, Ints]:
    """Each ball's colour, and its own number of rays or else 0."""
    palette = as_array(colours, 3)
    rays = np.zeros(count, np.int64)
    rays[: len(ball_rays)] = as_array(ball_rays, 1)[:count, 0]
    return palette.take(np.arange(count) % len(palette), axis=0), rays


def _balls(metaballs: MetaballsSettings) -> tuple[Floats, Floats, Floats, Ints]:
    """The centre, signed radius, colour and number of rays of each ball that has any effect."""
    balls = as_array(metaballs.balls, 4)
    centres, radii = balls[:, :3], balls[:, 3] / metaballs.threshold
    colours, rays = colours_and_rays(len(balls), metaballs.colours, metaballs.ball_rays)
    rays = np.where(rays > 0, np.maximum(rays, 3), metaballs.rays)
    if metaballs.flat:
        centres[:, 2] = 0
    if metaballs.falloff == "inverse" and (radii < 0).any():
        radii = _cancelled(centres, radii)
    extent = max(np.abs(centres).max(initial=0), np.abs(radii).max(initial=0), 1e-3)
    kept = np.abs(radii) > 1e-9 * extent  # float32 could not hold the distance from a smaller one
    return centres[kept], radii[kept], colours[kept], rays[kept]


def _cancelled(centres: Floats, radii: Floats) -> Floats:
    """Opposite masses in one place would fight as infinities, so the lesser is taken off first."""
    place = np.unique(centres, axis=0, return_inverse=True)[1].ravel()
    net = np.bincount(place, radii)[place]
    winning = np.where(radii * net > 0, radii, 0)
    return np.divide(
        winning * net, np.bincount(place, winning)[place], out=winning, where=winning != 0
    )


def _empty_mesh(cause: str) -> Mesh:
    faces = Faces(np.empty((0, 3), np.int32))
    return Mesh(
        np.empty((0, 3), np.float32), faces, facts=MetaballsFacts(hint=f"No surface: {cause}")
    )


def _solid(
    field: BallField, colours: Floats, cell: float, uv_scale: float, with_normals: bool
) -> Steps[Mesh]:
    made = yield from surface(field, colours, cell, uv_scale)
    attributes = {
        UV: Attribute.of("CORNER", made.uvs.reshape(-1, 2)),
        COLOUR: Attribute.of("POINT", made.colours),
    }
    if with_normals:
        attributes[NORMAL] = Attribute.of("POINT", made.normals)
    return Mesh(made.positions.copy(), Faces(made.triangles), attributes, solid=True)


def _flat(
    field: BallField, colours: Floats, cell: float, uv_scale: float, thickness: float
) -> Steps[Mesh]:
    require_resolved(thickness or 1, 0, "thickness is too small")
    positions, faces, rim = yield from stage(outline.filled(field, cell), 0, 0.7)
    _, blends = yield from stage(field.shading(positions, colours), 0.7, 1)
    if thickness:
        positions, faces = outline.extruded(positions, faces, rim, thickness)
        blends = np.concatenate([blends, blends])
    return _faceted(positions, faces, blends, uv_scale, solid=thickness > 0)


def _radial(
    field: BallField, colours: Floats, rays: Ints, blobs: Floats, uv_scale: float
) -> Steps[Mesh]:
    positions, triangles, owners = yield from radial.fans(field, rays, blobs)
    rgba = np.column_stack([colours * (field.radii > 0)[:, None], np.ones(len(colours))])
    return _faceted(positions, [triangles], rgba[owners].astype(np.float32), uv_scale, False)


def _faceted(
    positions: Floats, blocks: list[Ints], colours: Floats, uv_scale: float, solid: bool
) -> Mesh:
    faces = Faces(*blocks)
    attributes = {
        UV: Attribute("CORNER", lambda: box_uvs(positions, faces.blocks, uv_scale)),
        COLOUR: Attribute.of("POINT", colours),
    }
    return Mesh(positions, faces, attributes, smooth=False, solid=solid)
