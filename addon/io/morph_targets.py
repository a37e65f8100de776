"""A mesh that moves, as shape keys with keyframes: glTF's morph targets."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Floats
from ...core.errors import ShapewrightError
from ...core.geometry.attribute_names import NORMAL
from ...core.geometry.morphs import Morphs, key_shapes, spanning_shapes
from ...core.geometry.vectors import lengths
from .. import versions
from ..bpy_types import Object, current_scene
from ..live import attributes, companions
from .export_scene import alone

MORPHS = "shapewright_morphs"  # marks a copy
MAX_FRAMES = 2000
# Vertices times targets, at 24 bytes each. Past the first limit, size matters more than normals.
FEW_OFFSETS, MAX_OFFSETS = 1_000_000, 20_000_000
SAMPLED_VERTICES = 2000  # from which the targets are chosen
# The error is within both: a fraction of a usual edge, and of the farthest move.
EDGE_TOLERANCE, MOVE_TOLERANCE = 0.05, 0.005


class UnfitError(ShapewrightError):
    """Morph targets cannot hold this motion."""


def morphing_copy(obj: Object, frames: range, cleanup: ExitStack) -> Object:
    """A copy with no modifiers that plays those frames, and lasts until cleanup."""
    if len(frames) > MAX_FRAMES:
        raise UnfitError(f"morph targets hold up to {MAX_FRAMES:,} frames")
    with alone([obj]):
        copy = obj.copy()
        cleanup.callback(companions.remove, [copy])
        copy.data = data = bpy.data.meshes.new_from_object(_evaluated(obj))
        copy.property_unset("shapewright")
        copy.modifiers.clear()
        copy[MORPHS] = True
        if NORMAL in data.attributes:  # they would stay as they are while the mesh moves
            data.attributes.remove(data.attributes[NORMAL])
        counts = attributes.counts(data)

        def shape_at(frame: int) -> Floats:
            current_scene().frame_set(frame)
            shown = _evaluated(obj).data
            if attributes.counts(shown) != counts:
                raise UnfitError(f"its faces change at frame {frame}")
            return attributes.positions(shown)

        rest, morphs = attributes.positions(data), _morphs(data, frames, shape_at)
        if len(morphs.frames) * len(rest) > MAX_OFFSETS:
            raise UnfitError(
                f"{len(morphs.frames)} morph targets of {len(rest):,} vertices are too many"
            )
        copy.shape_key_add(name="Basis")
        for index, factor in zip(morphs.frames, morphs.factors, strict=True):
            key = copy.shape_key_add(name=f"Frame {frames[index]}", from_mix=False)
            key.data.foreach_set("co", (rest + factor * (shape_at(frames[index]) - rest)).ravel())
        _animate(data.shape_keys, frames, morphs.weights, cleanup)
    return copy


def _evaluated(obj: Object) -> Any:
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def _morphs(data: Any, frames: range, shape_at: Callable[[int], Floats]) -> Morphs:
    rest = attributes.positions(data)
    ends: Any = attributes.read(data, ".edge_verts")
    # By the golden ratio, since a stride could fall in step with a grid's rows.
    sample = np.unique((np.arange(SAMPLED_VERTICES) * 0.618033989 % 1 * len(rest)).astype(int))
    offsets = np.array([(shape_at(frame)[sample] - rest[sample]).ravel() for frame in frames])
    edge = float(np.median(lengths(rest[ends[:, 0]] - rest[ends[:, 1]])))
    tolerance = min(EDGE_TOLERANCE * edge, MOVE_TOLERANCE * float(np.abs(offsets).max()))
    morphs = key_shapes(offsets, tolerance)
    if len(morphs.frames) * len(rest) <= FEW_OFFSETS or not offsets.any():
        return morphs
    return min(morphs, spanning_shapes(offsets, tolerance), key=lambda each: len(each.frames))


def _animate(keys: Any, frames: range, weights: Floats, cleanup: ExitStack) -> None:
    for key in keys.key_blocks[1:]:
        key.value = 0
        key.keyframe_insert("value", frame=frames[0])
    cleanup.callback(bpy.data.actions.remove, keys.animation_data.action)
    for curve, values in zip(versions.fcurves(keys), weights.T, strict=True):
        points = curve.keyframe_points
        points.add(len(frames) - 1)
        points.foreach_set("co", np.column_stack([frames, values]).astype(np.float32).ravel())
        for point in points:
            point.interpolation = "LINEAR"
        curve.update()
