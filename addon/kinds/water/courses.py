"""Where an object goes, from keyframes and paths alone: a handler cannot step through frames."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ....core.arrays import Floats
from ....core.geometry.sweep import distances_along
from ....core.geometry.vectors import transformed
from ... import versions
from ...bpy_types import Object
from ...live import attributes


class Move(NamedTuple):
    """One of those that add up to the course."""

    frames: tuple[float, float]  # the first and the last
    at: Callable[[Floats], np.ndarray]  # from frames to x + iy in the world


def moves(obj: Object | None, scene: Any) -> Iterator[Move]:
    """Its own and its parents' keyframes of location, and their Follow Path constraints."""
    while obj:
        space = obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else np.eye(4)
        for curve in _curves(obj, "location"):
            way = complex(*np.array(space)[:2, curve.array_index])
            yield Move(tuple(curve.range()), partial(_along_axis, curve, way))
        for each in obj.constraints:
            is_on = each.type == "FOLLOW_PATH" and each.enabled and each.target
            if is_on and len(points := _path(each.target)) > 1:
                yield Move((scene.frame_start, scene.frame_end), partial(_along_path, each, points))
        obj = obj.parent


def _curves(block: Any, path: str) -> list[Any]:
    is_keyed = block.animation_data and block.animation_data.action
    return [each for each in versions.fcurves(block) if each.data_path == path] if is_keyed else []


def _values(owner: Any, name: str, frames: Floats) -> Floats:
    for curve in _curves(owner.id_data, owner.path_from_id(name)):
        return np.array([curve.evaluate(each) for each in frames])
    return np.full(len(frames), getattr(owner, name))


def _along_axis(curve: Any, way: complex, frames: Floats) -> np.ndarray:
    return way * np.array([curve.evaluate(each) for each in frames])


def _path(curve: Object) -> Floats:
    with attributes.centre_line(curve) as line:
        points = attributes.positions(line)
    if _is_ring(curve):
        # Blender's path round a closed Bézier curve starts at its last control point.
        for last in curve.data.splines[0].bezier_points[-1:]:
            points = np.roll(points, -np.square(points - last.co).sum(axis=1).argmin(), axis=0)
        points = np.concatenate([points, points[:1]])
    return transformed(points, np.array(curve.matrix_world))


def _is_ring(curve: Any) -> bool:
    return any(each.use_cyclic_u for each in curve.data.splines[:1])


def _along_path(constraint: Any, points: Floats, frames: Floats) -> np.ndarray:
    if constraint.use_fixed_location:
        share = _values(constraint, "offset_factor", frames)
    else:
        data = constraint.target.data
        time = _values(data, "eval_time", frames) - _values(constraint, "offset", frames)
        share = time / data.path_duration
    distances = distances_along(points)
    gone = (share % 1 if _is_ring(constraint.target) else share) * distances[-1]
    return np.interp(gone, distances, points[:, 0] + 1j * points[:, 1])
