"""From the balls to their field, and from that to a solid or an outline."""

import dataclasses

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.attribute_names import COLOUR, NORMAL, UV
from ...geometry.mesh import Attribute, Mesh, require_resolved
from ...geometry.topology import Faces
from ...geometry.uvs import box_uvs
from ...steps import Steps, stage
from . import cells, outline, radial
from .balls import balls_of
from .far_field import inverse_field
from .field import BallField, SmoothField
from .incremental import surface
from .settings import MetaballsFacts, MetaballsSettings


def build(metaballs: MetaballsSettings) -> Steps[Mesh]:
    balls = balls_of(metaballs)
    if not (balls.radii > 0).any():
        return _empty_mesh("add a ball of positive mass")
    is_radial = metaballs.flat and metaballs.outline == "radial"
    if metaballs.falloff == "smooth":
        field: BallField = SmoothField(balls)
    else:
        field = yield from stage(inverse_field(balls), 0, 0.03)
    blobs = yield from stage(cells.blob_radii(field), 0.03, 0.05)
    # In steps, so that a texture keeps its size while the balls change a little.
    uv_scale = 2.0 ** -round(float(np.log2(2 * balls.radii.max())))
    if is_radial:
        mesh = yield from stage(_radial(field, blobs, uv_scale), 0.05, 1)
        return mesh if len(mesh.positions) else _empty_mesh("negative balls cancel the others")

    cell = cells.cell_size(metaballs.cell_size, field, blobs, metaballs.flat)
    if metaballs.flat:
        steps = _flat(field, cell, uv_scale, metaballs.thickness)
    else:
        steps = _solid(field, cell, uv_scale, metaballs.field_normals)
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


def _empty_mesh(cause: str) -> Mesh:
    faces = Faces(np.empty((0, 3), np.int32))
    return Mesh(
        np.empty((0, 3), np.float32), faces, facts=MetaballsFacts(hint=f"No surface: {cause}")
    )


def _solid(field: BallField, cell: float, uv_scale: float, with_normals: bool) -> Steps[Mesh]:
    made = yield from surface(field, cell, uv_scale)
    attributes = {
        UV: Attribute.of("CORNER", made.uvs.reshape(-1, 2)),
        COLOUR: Attribute.of("POINT", made.colours),
    }
    if with_normals:
        attributes[NORMAL] = Attribute.of("POINT", made.normals)
    return Mesh(made.positions.copy(), Faces(made.triangles), attributes, solid=True)


def _flat(field: BallField, cell: float, uv_scale: float, thickness: float) -> Steps[Mesh]:
    require_resolved(thickness or 1, 0, "thickness is too small")
    positions, faces, rim = yield from stage(outline.filled(field, cell), 0, 0.7)
    _, blends = yield from stage(field.shading(positions), 0.7, 1)
    if thickness:
        positions, faces = outline.extruded(positions, faces, rim, thickness)
        blends = np.concatenate([blends, blends])
    return _faceted(positions, faces, blends, uv_scale, solid=thickness > 0)


def _radial(field: BallField, blobs: Floats, uv_scale: float) -> Steps[Mesh]:
    positions, triangles, owners = yield from radial.fans(field, field.balls.rays, blobs)
    colours = field.balls.colours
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
