"""Sample the curve, and sweep a circle or a rung along it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...errors import ShapewrightError
from ...geometry.attribute_names import UV
from ...geometry.bezier import evaluate, survey
from ...geometry.clearance import may_touch_itself
from ...geometry.frames import Frames, frames, is_loop
from ...geometry.intersections import crosses_itself
from ...geometry.mesh import Attribute, Mesh, require_resolved
from ...geometry.sweep import distances_along, tube_mesh, with_filled_caps
from ...geometry.topology import Grid, RegularTopology
from ...settings.specs import Table
from ...steps import Steps, stage
from .mending import folds, mended
from .profiles import section
from .settings import BezierFacts, BezierSettings

TIP = 0.01  # of the radius: what a full taper leaves, so that no face collapses
ALONG = "along"
WEIGHT = "extra_weight"  # less 1, so that a control polygon without it is not rational


@dataclass(frozen=True)
class Polyline(RegularTopology):
    """Each vertex joined to the next, with no faces."""

    vertices: int

    @property
    def key(self) -> str:
        return f"polyline {self.vertices}"

    @property
    def face_count(self) -> int:
        return 0

    def corner_verts(self) -> Ints:
        return np.empty(0, np.int32)

    face_starts = corner_edges = corner_verts

    def edge_verts(self) -> Ints:
        return np.arange(self.vertices - 1, dtype=np.int32)[:, None] + np.array([0, 1], np.int32)


def control_polygon(bezier: BezierSettings) -> Mesh:
    weights = weights_of(bezier)
    layers = (
        {} if weights is None else {WEIGHT: Attribute.of("POINT", (weights - 1).astype(np.float32))}
    )
    return Mesh(np.array(bezier.points, np.float32), Polyline(len(bezier.points)), layers)


def build(bezier: BezierSettings) -> Steps[Mesh]:
    samples = yield from stage(sampled(bezier), 0, 0.7)
    path = samples[:, :3]
    along = distances_along(path)
    facts = BezierFacts(degree=len(bezier.points) - 1, length=float(along[-1]))
    if bezier.form == "line":
        layers = {ALONG: Attribute.of("POINT", (along / along[-1]).astype(np.float32))}
        return Mesh(path.astype(np.float32), Polyline(len(path)), layers, facts)
    turned = oriented(bezier, path, along)
    yield 0.8
    if bezier.form == "ribbon":
        return _ribbon(bezier, samples, along, turned, facts)
    return (yield from stage(_tube(bezier, samples, along, turned, facts), 0.8, 1))


def with_ones(rows: Table, count: int) -> Floats:
    """A number for each control point."""
    values = np.ones(count)
    values[: len(rows)] = [value for (value,) in rows[:count]]
    return values


def weights_of(bezier: BezierSettings) -> Floats | None:
    return with_ones(bezier.weights, len(bezier.points)) if bezier.weights else None


def with_radii(bezier: BezierSettings) -> Floats:
    """(points, 4): the factor of the radius is blended as one more coordinate."""
    return np.column_stack([bezier.points, with_ones(bezier.radii, len(bezier.points))])


def sampled(bezier: BezierSettings) -> Steps[Floats]:
    """(samples, 4) points and factors of the radius, from the curve's very start to its end."""
    points, weights = with_radii(bezier), weights_of(bezier)
    times = np.linspace(0, 1, bezier.samples)
    if bezier.spacing == "length":
        fine = survey(len(points), min(8 * bezier.samples, 2_000_000))
        along = distances_along((yield from stage(evaluate(points[:, :3], fine, weights), 0, 0.8)))
        times[1:-1] = np.interp(times[1:-1] * along[-1], along, fine)
    start = 0.8 * (bezier.spacing == "length")
    samples = yield from stage(evaluate(points, times, weights), start, 1)
    reach = float(np.abs(samples[:, :3]).max()) + (0 if bezier.form == "line" else bezier.radius)
    return _spaced(samples, max(reach * 2.0**-19, 1e-12))


def oriented(bezier: BezierSettings, path: Floats, along: Floats) -> Frames:
    angles = np.radians(bezier.tilt + bezier.twist * along / along[-1])
    return frames(path, along, folds=bezier.form == "ribbon").turned(angles)


def _radii(bezier: BezierSettings, samples: Floats, along: Floats, detail: float) -> Floats:
    """`detail` is the shortest edge across the curve, as a fraction of the radius."""
    reach = float(np.abs(samples[:, :3]).max()) + bezier.radius
    require_resolved(bezier.radius * detail, reach, "The radius is too small")
    tip = min(max(TIP, reach * 2.0**-17 / (bezier.radius * detail)), 1)
    tapered = 1 + (max(1 - bezier.taper, tip) - 1) * along / along[-1]
    return bezier.radius * np.maximum(tapered * samples[:, 3], tip)


def _tube(
    bezier: BezierSettings, samples: Floats, along: Floats, turned: Frames, facts: BezierFacts
) -> Steps[Mesh]:
    path, shape = samples[:, :3], section(bezier)
    radii = _radii(bezier, samples, along, shape.detail)
    axes = np.stack([turned.across, turned.up], axis=1) * radii[:, None, None]
    rings = path[:, None] + shape.points @ axes
    radii *= np.linalg.norm(shape.points, axis=1).max()
    ends_meet = bezier.taper == 0 and radii[0] == radii[-1] and bezier.twist % 360 == 0
    if is_ring := ends_meet and is_loop(path):
        mesh = tube_mesh(rings[:-1], along, None, facts, ridges=shape.corners)
    else:
        # A curve may end where it starts, so the far cap's centre lies a little off the axis.
        centres = path[[0, -1]] + shape.hub @ axes[[0, -1]]
        centres[1] += axes[-1, 0] * shape.detail / 8
        mesh = tube_mesh(rings, along, centres, facts, ridges=shape.corners)
        if shape.cap is not None:
            mesh = with_filled_caps(mesh, shape.points, shape.cap)
    if folds(rings, turned.tangents).any() or (
        may_touch_itself(path, radii, is_ring)
        and (yield from crosses_itself(mesh.positions, mesh.triangles()))
    ):
        return (yield from mended(path, axes, along, shape, facts))
    return mesh


def _ribbon(
    bezier: BezierSettings, samples: Floats, along: Floats, turned: Frames, facts: BezierFacts
) -> Mesh:
    path = samples[:, :3]
    rung = turned.across * _radii(bezier, samples, along, 2)[:, None]
    positions = np.stack([path + rung, path - rung], axis=1).reshape(-1, 3).astype(np.float32)
    topology = Grid(1, len(path) - 1)

    def uvs() -> Floats:
        places = np.stack(np.broadcast_arrays([0, 1], along[:, None] / along[-1]), axis=-1)
        return places.reshape(-1, 2).astype(np.float32)[topology.corner_verts()]

    return Mesh(positions, topology, {UV: Attribute("CORNER", uvs)}, facts)


def _spaced(samples: Floats, gap: float) -> Floats:
    """The samples, less any so near the one before that float32 would merge their rings."""
    along = distances_along(samples[:, :3])
    if along[-1] < 2 * gap:
        raise ShapewrightError("The curve has no length: move its points apart, or add samples.")
    keep = np.ones(len(samples), bool)
    last = 0.0
    for index in np.flatnonzero(np.diff(along) < gap) + 1:
        last = along[index - 1] if keep[index - 1] else last
        keep[index] = along[index] - last >= gap
    path = samples[keep]
    path[-1] = samples[-1]
    return path
