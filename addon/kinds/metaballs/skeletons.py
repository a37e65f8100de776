"""The points, and any edges between them, that another object offers to put balls on."""

from typing import Any, NamedTuple

import numpy as np

from ....core.arrays import Floats, Ints
from ....core.geometry.vectors import lengths, transformed
from ...bpy_types import Object
from ...live import attributes

# Of the usual edge: neighbouring spheres melt into a sheet, and capsules stay limbs.
SPHERE_RADIUS, LIMB_RADIUS = 0.6, 0.2


class Skeleton(NamedTuple):
    points: Floats
    sizes: Floats  # what the mass is multiplied by at each
    radius: float  # one that suits them, for a size of 1
    edges: Ints | None = None
    colours: Floats | None = None
    ids: Ints | None = None  # of points that come and go


def of(source: Object, owner: Object, graph: Any, parts: str) -> Skeleton:
    """As the source is evaluated, in the owner's space."""
    shown, to_owner = source.evaluated_get(graph), owner.matrix_world.inverted_safe()
    matrix = np.array(to_owner @ shown.matrix_world)
    if source.type == "ARMATURE":
        return _bones(shown, matrix)
    if parts == "points":
        return _points(source, graph, np.array(to_owner))
    with attributes.evaluated_mesh(shown) as data:
        return _mesh(data, matrix, parts == "edges")


def _scale(matrix: Floats) -> float:
    return float(np.cbrt(abs(np.linalg.det(matrix[:3, :3]))))


def _bones(armature: Any, matrix: Floats) -> Skeleton:
    """The deforming ones as they are posed, with the radii of their envelopes."""
    rows = []
    for posed in (each for each in armature.pose.bones if each.bone.use_deform):
        bone, scale = posed.bone, posed.matrix.to_scale()
        head = bone.parent.tail_radius if bone.use_connect else bone.head_radius
        width = abs(scale.x * scale.z) ** 0.5
        rows += [(*posed.head, head * width), (*posed.tail, bone.tail_radius * width)]
    ends = np.reshape(rows, (-1, 4))
    edges = np.arange(len(ends)).reshape(-1, 2)
    return Skeleton(transformed(ends[:, :3], matrix), ends[:, 3] * _scale(matrix), 1, edges)


def _points(source: Object, graph: Any, to_owner: Floats) -> Skeleton:
    """Live particles, and the point clouds that nodes make, with their own sizes."""
    points: list[Floats] = [np.empty((0, 3))]
    sizes: list[Floats] = [np.empty(0)]
    ids: list[Ints] = [np.empty(0, np.int64)]
    for system in source.evaluated_get(graph).particle_systems:
        numbered = enumerate(system.particles)
        alive = [(*each.location[:], each.size, k) for k, each in numbered if _is_alive(each)]
        rows = np.reshape(alive, (-1, 5))
        ids.append(rows[:, 4].astype(np.int64))
        points.append(transformed(rows[:, :3], to_owner))
        sizes.append(rows[:, 3] * _scale(to_owner))
    for each in graph.object_instances:
        if each.is_instance and each.parent.original == source and each.object.type == "POINTCLOUD":
            cloud, matrix = each.object.data, to_owner @ np.array(each.matrix_world)
            points.append(transformed(attributes.positions(cloud), matrix))
            ids.append(_point_ids(cloud, len(points[-1])))
            radii = _radius_attribute(cloud, len(points[-1]))
            sizes.append(
                (np.full(len(points[-1]), 0.01) if radii is None else radii) * _scale(matrix)
            )
    unique = np.concatenate([each + (group << 50) for group, each in enumerate(ids)])
    return Skeleton(np.concatenate(points), np.concatenate(sizes), 1, ids=unique)


def _point_ids(cloud: Any, count: int) -> Ints:
    """With no `id` attribute, the order counts only for as long as the number of points stays."""
    own = attributes.read(cloud, "id")
    if own is not None and own.shape == (count,):
        return own.astype(np.int64)
    return np.arange(count, dtype=np.int64) + (count << 32)


def _is_alive(particle: Any) -> bool:
    return particle.alive_state == "ALIVE" and particle.is_exist


def _radius_attribute(data: Any, count: int) -> Floats | None:
    radii = attributes.read(data, "radius")
    return np.abs(radii).astype(float) if radii is not None and radii.shape == (count,) else None


def _mesh(data: Any, matrix: Floats, uses_edges: bool) -> Skeleton:
    points = transformed(attributes.positions(data), matrix)
    edges = attributes.read(data, ".edge_verts")
    edges = np.empty((0, 2), np.int32) if edges is None else edges
    ones, spacing = np.ones(len(points)), _spacing(points, edges)
    if not uses_edges:
        return Skeleton(points, ones, SPHERE_RADIUS * spacing, None, _colours(data))
    radii = _radius_attribute(data, len(points))
    if radii is None and data.skin_vertices:
        pairs = np.empty((len(points), 2), np.float32)
        data.skin_vertices[0].data.foreach_get("radius", pairs.ravel())
        radii = np.abs(pairs).mean(axis=1)
    if radii is None:
        return Skeleton(points, ones, LIMB_RADIUS * spacing, edges, _colours(data))
    return Skeleton(points, radii * _scale(matrix), 1, edges, _colours(data))


def _spacing(points: Floats, edges: Ints) -> float:
    """The usual length of an edge or, for loose points, what it would be if they made a surface."""
    if len(edges):
        return float(lengths(points[edges[:, 0]] - points[edges[:, 1]]).mean()) or 1
    extent = float(np.linalg.norm(np.ptp(points, axis=0))) if len(points) else 0
    return extent / max(len(points), 1) ** 0.5 or 1


def _colours(data: Any) -> Floats | None:
    layer = data.color_attributes.active_color
    if layer is None or not len(layer.data):
        return None
    painted = np.empty((len(layer.data), 4), np.float32)
    layer.data.foreach_get("color", painted.ravel())
    if layer.domain == "CORNER":
        corners, painted = painted, np.ones((len(data.vertices), 4), np.float32)
        painted[attributes.read(data, ".corner_vert")] = corners
    return painted[:, :3].clip(0, 1)
