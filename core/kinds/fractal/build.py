"""A fractal's mesh: the cube that carries its material, the exact sponge, or an isosurface."""

import math
from collections.abc import Callable

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import ShapewrightError
from ...fields import primitives, shading
from ...fields.formula import NUMPY
from ...fields.ifs import MENGER
from ...fields.isosurface import isosurface
from ...geometry.attribute_names import COLOUR, UV
from ...geometry.mesh import Attribute, Mesh, MeshView, require_resolved
from ...geometry.printability import Printability
from ...geometry.topology import Faces
from ...geometry.uvs import box_uvs
from ...steps import Steps, finish, stage
from . import sampling, sponge
from .sampling import distances
from .settings import FractalFacts, FractalSettings

MAX_FACES = 8_000_000
PROBES = 1 << 15


def build(fractal: FractalSettings) -> Steps[Mesh]:
    if fractal.is_ray_marched:
        return _proxy(fractal)
    return _sponge(fractal) if fractal.definition is MENGER else _sampled(fractal)


def repainted(fractal: FractalSettings, surface: MeshView) -> dict[str, Attribute]:
    if fractal.is_ray_marched:
        return {}
    if fractal.definition is MENGER and surface.intact():
        return {COLOUR: _face_colours(fractal, finish(sponge.squares(fractal.levels))[2])}
    return {COLOUR: _point_colours(fractal, surface.positions())}


def field_as_shown(fractal: FractalSettings) -> Callable[[Floats], Floats]:
    """Distances from (n, 3) points to what is there to see: a sampled mesh ends at its box."""
    if fractal.is_ray_marched or fractal.definition is MENGER:
        return lambda points: distances(fractal, points)
    field = BoxedField(fractal)
    return lambda points: field.at(np.reshape(points, (-1, 3)).T)


def _proxy(fractal: FractalSettings) -> Steps[Mesh]:
    points, faces, _ = yield from sponge.squares(0)
    positions = ((points - 0.5) * fractal.size).astype(np.float32)
    return _mesh(fractal, positions, faces, {}, {})


def _sponge(fractal: FractalSettings) -> Steps[Mesh]:
    if fractal.levels > sponge.MAX_LEVELS:
        raise ShapewrightError(
            f"levels {fractal.levels} would give {sponge.face_count(fractal.levels):,} faces, and "
            f"the limit is {MAX_FACES:,}. A sponge's mesh has at most {sponge.MAX_LEVELS} levels."
        )
    side = 3**fractal.levels
    require_resolved(fractal.size / side, fractal.size / 2, "size is too small")
    points, faces, bared_by = yield from sponge.squares(fractal.levels)
    ticks = ((np.arange(side + 1) / side - 0.5) * fractal.size).astype(np.float32)
    layers = {COLOUR: _face_colours(fractal, bared_by)}
    return _mesh(fractal, ticks[points], faces, layers, {})


class BoxedField:
    """The part of a fractal within a box, as the isosurface mesher wants it."""

    batch = 512  # so that each numpy call outlasts the handing over of Python's lock

    def __init__(self, fractal: FractalSettings) -> None:
        self.sides = sides = np.array(
            fractal.box_size or (fractal.size * max((fractal.bay + 1) / 3, 1),) * 3
        )
        self.cell = cell = float(sides.max()) / fractal.resolution
        self.shape, self.half = fractal.shape, fractal.size / 2
        self.centre, self.half_sides = np.array(fractal.box_centre)[:, None], sides[:, None] / 2
        formula = fractal.definition
        self.thickening = max(
            formula.thickening * cell, (fractal.min_feature or 0) / 2 * formula.slope
        )

    def at(self, points: Floats) -> Floats:
        """For (3, n) points."""
        inner = self.shape.sample(NUMPY, points / self.half).distance * self.half - self.thickening
        return np.maximum(inner, primitives.box(NUMPY, points - self.centre, self.half_sides))

    def may_cross(self, centres: Floats, half_side: float) -> Bools:
        if self.shape.formula.is_estimate:
            # Its field is only an estimate, so it may not rule any space out.
            outside = primitives.box(NUMPY, centres.T - self.centre, self.half_sides)
            return outside <= half_side * math.sqrt(3) * 1.001
        return np.abs(self.at(centres.T)) <= half_side * math.sqrt(3) * 1.001

    def sample(self, x: Floats, y: Floats, z: Floats) -> Floats:
        points = np.stack(np.broadcast_arrays(x, y, z)).astype(np.float64, copy=False)
        return self.at(points.reshape(3, -1)).reshape(points.shape[1:])


def _sampled(fractal: FractalSettings) -> Steps[Mesh]:
    field = BoxedField(fractal)
    sides, cell = field.sides, field.cell
    low, high = fractal.box_centre - sides / 2 - cell, fractal.box_centre + sides / 2 + cell
    require_resolved(cell / 64, np.abs([low, high]).max(), "The box is too small for resolution")
    if (expected := _expected_faces(field, low, high, cell)) > MAX_FACES:
        raise ShapewrightError(
            f"resolution {fractal.resolution} would give about {expected:,.0f} faces, and the "
            f"limit is {MAX_FACES:,}. Lower it, or mesh a smaller box."
        )
    positions, triangles = yield from stage(isosurface(field, low, high, cell), 0, 0.9)
    facts: FractalFacts = {"box_size": sides.tolist()}
    if not len(triangles):
        facts["hint"] = (
            "No surface: the box holds none of the fractal, or only parts thinner than a cell. "
            "Try fewer levels, a higher resolution or another box"
        )
    elif fractal.keep_largest:
        measures = Printability(positions, triangles)
        facts["islands_dropped"], facts["voids_filled"] = (
            measures.part_count - 1,
            measures.void_count,
        )
        yield 0.95
        used, corners = np.unique(triangles[measures.largest_shell()], return_inverse=True)
        positions, triangles = positions[used], corners.reshape(-1, 3).astype(np.int32)
    layers = {COLOUR: _point_colours(fractal, positions)}
    return _mesh(fractal, positions, triangles, layers, facts)


def _expected_faces(field: BoxedField, low: Floats, high: Floats, cell: float) -> float:
    """Two triangles for each crossed edge of the lattice, counted on an even sample of edges."""
    # Multiples of these, past the decimal point, spread evenly through a cube.
    spread = np.array([[0.8191725134], [0.6710436067], [0.5497004779]]) * np.arange(PROBES) % 1
    starts = np.rint((low[:, None] + spread * (high - low)[:, None]) / cell) * cell
    ends = starts + cell * np.eye(3)[:, np.arange(PROBES) % 3]
    crossed = np.mean((field.at(starts) < 0) != (field.at(ends) < 0))
    return float(crossed * 6 * np.prod((high - low) / cell))


def _mesh(
    fractal: FractalSettings,
    positions: Floats,
    corners: Ints,
    layers: dict[str, Attribute],
    facts: FractalFacts,
) -> Mesh:
    faces = Faces(corners)
    uvs = Attribute("CORNER", lambda: box_uvs(positions, faces.blocks, 1 / fractal.size))
    is_solid = fractal.output == "mesh"
    return Mesh(positions, faces, {UV: uvs} | layers, facts, smooth=False, solid=is_solid)


def _colours(fractal: FractalSettings, traps: Floats) -> Floats:
    colours = np.ones((len(traps), 4), np.float32)
    colours[:, :3] = shading.palette(NUMPY, fractal.operands(shading.PALETTE), traps).T
    return colours


def _face_colours(fractal: FractalSettings, bared_by: Ints) -> Attribute:
    by_level = _colours(fractal, np.linspace(0, 1, fractal.levels + 1))
    # Blender shows colours of corners or of vertices, but not of faces.
    return Attribute("CORNER", lambda: by_level.take(bared_by.repeat(4), axis=0))


def _point_colours(fractal: FractalSettings, positions: Floats) -> Attribute:
    return Attribute("POINT", lambda: _colours(fractal, sampling.traps(fractal, positions)))
