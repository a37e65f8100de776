"""A handle's mass and shape.

Its scale is the mass and its delta scale the size, so that both come back exactly as they were
given. Whatever else stretches or turns the handle counts too: the ball is what the handle shows.
"""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from bpy import props
from mathutils import Euler, Vector

from ....core.arrays import Floats
from ....core.geometry import euler
from ....core.kinds.metaballs import shapes
from ....core.kinds.metaballs.shapes import (
    BOX,
    COLUMNS,
    KEYS,
    OPTIONS,
    ROTATION,
    SHAPE,
    SIZE,
    SPHERE,
    Shapes,
)
from ....core.settings.specs import Number
from ...bpy_types import Object
from ...live import events, stored
from ...live.handles import handle_index, poses
from ...live.handles.rows import Poses

FORM = "shapewright_shape"  # its default is the sphere, as all were in format 1
NUMBERS = {name: f"shapewright_{name}" for name in ("softness", "strength", "taper", "rounding")}
ROUNDING_ERROR = 1e-5


def define_properties(cleanup: ExitStack) -> None:
    items = [(each.name, each.label, each.help, each.number) for each in OPTIONS]
    declared = {
        FORM: props.EnumProperty(
            name="Shape", description=KEYS["shape"].help, items=items, update=_shape_changed
        )
    }
    for name, stored_name in NUMBERS.items():
        spec = KEYS[name].spec
        assert isinstance(spec, Number)
        declared[stored_name] = props.FloatProperty(
            name=name.title(),
            description=KEYS[name].help,
            default=spec.default,
            min=spec.low,
            max=spec.high,
            soft_max=spec.slider[1] if spec.slider else spec.high,
            update=lambda _handle, _context: None,  # only then does Blender report a change
        )
    events.define(cleanup, bpy.types.Object, **declared)


def _shape_changed(handle: Object, _context: Any) -> None:
    handle.empty_display_type = "CUBE" if getattr(handle, FORM) == "box" else "SPHERE"


def read(obj: Object, now: Poses) -> tuple[Floats, Shapes]:
    members, masses = handle_index.of(obj), np.abs(now.sizes)
    rows = shapes.default_rows(len(masses))
    rows[:, SHAPE] = poses.choices(members, FORM, [each.name for each in OPTIONS])
    is_shaped = (rows[:, SHAPE] != SPHERE) & (masses > 0)
    for name, stored_name in NUMBERS.items():
        if name in ("softness", "strength") or (rows[:, SHAPE] > shapes.ELLIPSOID).any():
            rows[:, COLUMNS[name]] = poses.animated(members, stored_name)
    if is_shaped.any():
        scales, deltas = (
            np.abs(poses.animated(members, name, (3,))[is_shaped]).astype(np.float64)
            for name in ("scale", "delta_scale")
        )
        frames = now.frames[is_shaped]
        lengths = np.linalg.norm(frames, axis=1)
        own = np.cbrt(scales.prod(axis=1)) * np.float32(stored.unit(obj))
        masses[is_shaped] = mass = _exactly(own, masses[is_shaped] / np.cbrt(deltas.prod(axis=1)))
        rows[is_shaped, SIZE] = _exactly(deltas, lengths / mass[:, None]).clip(*shapes.SIZE_RANGE)
        if np.not_equal(rows[:, SIZE], 1).any() or BOX in rows[:, SHAPE]:
            given = poses.animated(members, "rotation_euler", (3,))[is_shaped]
            rows[is_shaped, ROTATION] = _degrees(frames / lengths[:, None], lengths, given)
    return np.copysign(masses, now.sizes), Shapes(rows)


def _exactly(given: Floats, found: Floats) -> Floats:
    return np.where(np.abs(given - found) <= ROUNDING_ERROR * found, given, found)


def _degrees(axes: Floats, lengths: Floats, given: Floats) -> Floats:
    """The handles' own angles where those are what turns them."""
    # A mirrored handle. Every shape is symmetric along its shortest axis.
    shortest = 2 - lengths[:, ::-1].argmin(axis=1)
    axes[np.arange(len(axes)), :, shortest] *= np.sign(np.linalg.det(axes))[:, None]
    is_own = np.abs(euler.to_matrices(given) - axes).max(axis=(1, 2)) < ROUNDING_ERROR
    return np.degrees(np.where(is_own[:, None], given, euler.from_matrices(axes)).astype(float))


def write(obj: Object, now: Poses, masses: Floats, wanted: Shapes) -> None:
    """Only handles that differ are touched, so the others keep the scales that the user gave."""
    handles, count = handle_index.of(obj).handles, len(masses)
    had_masses, had = read(obj, now)
    old, new = np.column_stack([had.rows(count), had_masses]), wanted.rows(count)
    for index in poses.differing(old, np.column_stack([new, masses])):
        pose(handles[index], float(masses[index]), new[index])


def pose(handle: Object, mass: float, row: Floats) -> None:
    poses.resize(handle, mass)
    poses.assign(handle, "delta_scale", Vector(row[SIZE].tolist()))
    form = OPTIONS[int(row[SHAPE])].name
    if form != "sphere":
        _turn(handle, Euler(np.radians(row[ROTATION]).tolist()))
    elif getattr(handle, FORM) != "sphere":
        form = "ellipsoid"  # so that it can be stretched
    numbers = {stored_name: row[COLUMNS[name]] for name, stored_name in NUMBERS.items()}
    for name, value in {FORM: form, **numbers}.items():
        if getattr(handle, name) != value:
            setattr(handle, name, value)


def _turn(handle: Object, angles: Euler) -> None:
    inherited = handle.matrix_parent_inverse.to_quaternion()
    if inherited.angle > ROUNDING_ERROR:
        angles = (inherited.inverted() @ angles.to_quaternion()).to_euler()
    if handle.rotation_mode != "XYZ":
        handle.rotation_mode = "XYZ"
    poses.assign(handle, "rotation_euler", Vector(angles[:]))


def draw(layout: Any, handle: Object) -> None:
    form = getattr(handle, FORM)
    layout.prop(handle, FORM)
    layout.prop(handle, "scale", text="Mass")
    if form != "sphere":
        layout.prop(handle, "delta_scale", text="Size")
        layout.prop(handle, "rotation_euler", text="Rotation")
    own = {"capsule": ["taper"], "box": ["rounding"]}.get(form, [])
    for name in (*own, "softness", "strength"):
        layout.prop(handle, NUMBERS[name], slider=True)
