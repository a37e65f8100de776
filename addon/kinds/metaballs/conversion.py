"""Convert Blender's own metaballs. Their kernel is the smooth one, so the surface is the same."""

import re
from typing import Any

import numpy as np
from mathutils import Matrix

from ....core.arrays import Floats
from ....core.errors import ShapewrightError
from ....core.geometry import euler
from ....core.kinds.metaballs import shapes
from ....core.kinds.metaballs.field import SMOOTH_PEAK
from ....core.kinds.metaballs.kind import Metaballs
from ....core.kinds.metaballs.shapes import ROTATION, ROUNDING, SHAPE, SIZE, STRENGTH, Shapes
from ... import versions
from ...bpy_types import Object
from ...live import editing, stored
from ...live.handles import handle_index, handover, poses
from ...live.handles.rows import MAX_HANDLES, NEGATIVE
from ...preview import viewport
from ...ui.base import Action
from . import handle_shapes

MAX_POSES = 200_000  # elements × frames
GREY = (0.8, 0.8, 0.8)  # as Blender shows what has no material
# By Blender's type: our shape, and the axes along which its size adds to its radius.
FORMS = {
    "BALL": (shapes.ELLIPSOID, (0, 0, 0)),
    "ELLIPSOID": (shapes.ELLIPSOID, (0, 0, 0)),
    "CAPSULE": (shapes.CAPSULE, (1, 0, 0)),
    "PLANE": (shapes.BOX, (1, 1, 0)),
    "CUBE": (shapes.BOX, (1, 1, 1)),
}
PLACE, MASS, ROW = slice(0, 3), 3, slice(4, None)  # the columns of a ball and its shape
KEYED = {
    "location": PLACE,
    "scale": MASS,
    "delta_scale": slice(4 + SIZE.start, 4 + SIZE.stop),
    "rotation_euler": slice(4 + ROTATION.start, 4 + ROTATION.stop),
    handle_shapes.NUMBERS["strength"]: 4 + STRENGTH,
    handle_shapes.NUMBERS["rounding"]: 4 + ROUNDING,
}


def family(obj: Object, scene: Any) -> list[Object]:
    """Those that melt together, as their names differ only by a number. The first leads them."""

    def stem(each: Object) -> str:
        return re.sub(r"\.\d+$", "", each.name)

    found = (each for each in scene.objects if each.type == "META" and stem(each) == stem(obj))
    return sorted(found, key=lambda each: each.name)


def _element(element: Any, to_world: Matrix, threshold: float) -> list[float]:
    """A ball, in the scene's units, and its shape."""
    form, grows = FORMS[element.type]
    matrix = to_world @ Matrix.LocRotScale(element.co, element.rotation.normalized(), None)
    place, turn, scale = matrix.decompose()
    radius, sizes = max(element.radius / 2, 1e-9), [element.size_x, element.size_y, element.size_z]
    stretch = np.abs(scale[:]) * (sizes if element.type == "ELLIPSOID" else 1)
    mean = max(float(np.cbrt(np.abs(scale[:]).prod())), 1e-9)
    grown = 1 + np.multiply(sizes, grows) / radius
    row = shapes.default_rows(1)[0]
    row[SHAPE], row[SIZE] = form, (grown * stretch / mean).round(5).clip(*shapes.SIZE_RANGE)
    row[ROTATION] = np.degrees(euler.from_matrices(np.array([turn.to_matrix()]))[0])
    row[STRENGTH] = np.clip(element.stiffness / max(threshold, 1e-6) / SMOOTH_PEAK, 0.01, 1000)
    row[ROUNDING] = max(1 / grown.min(), 0.05)
    sign = 0 if element.hide else -1 if element.use_negative else 1
    return [*place[:], radius * mean * sign, *row]


def _elements(members: list[Object]) -> Floats:
    threshold = members[0].data.threshold
    return np.array(
        [
            _element(element, each.matrix_world, threshold)
            for each in members
            for element in each.data.elements
        ]
    ).reshape(-1, ROW.start + shapes.default_rows(0).shape[1])


def _instancer(members: list[Object], scene: Any) -> Object | None:
    """What shows copies of them in their place. Blender does not say where those are."""
    for each in scene.objects:
        copied = list(each.children) if each.instance_type in ("VERTS", "FACES") else []
        collections = [each.instance_collection] if each.instance_type == "COLLECTION" else []
        for settings in (system.settings for system in each.particle_systems):
            if settings.render_type == "OBJECT":
                copied.append(settings.instance_object)
            elif settings.render_type == "COLLECTION":
                collections.append(settings.instance_collection)
        copied += [obj for one in filter(None, collections) for obj in one.all_objects]
        if set(copied) & set(members):
            return each
    return None


def _may_move(obj: Object | None) -> bool:
    if obj is None:
        return False
    is_keyed = any(each and handle_index.is_animated(each) for each in (obj, obj.data))
    return is_keyed or bool(obj.constraints or obj.rigid_body) or _may_move(obj.parent)


def _animation(members: list[Object], scene: Any, frames: range) -> Floats:
    """(frames, elements, columns), whose angles never jump by a turn."""
    now, found = scene.frame_current, []
    try:
        for frame in frames:
            scene.frame_set(frame)
            found.append(_elements(members))
    finally:
        scene.frame_set(now)
    table, angles = np.array(found), KEYED["rotation_euler"]
    table[:, :, angles] = np.unwrap(table[:, :, angles], period=360, axis=0)
    return table


def _can_share_keys(obj: Object, values: Floats) -> bool:
    """Whether its action alone moves it, and would move a handle in just the same way."""
    animation, (element, *others) = obj.animation_data, obj.data.elements
    if not (animation and animation.action) or animation.drivers or animation.nla_tracks:
        return False
    if others or obj.parent or obj.constraints or obj.rigid_body or obj.data.animation_data:
        return False
    offsets = (
        element.co[:],
        element.rotation[1:],
        obj.delta_location[:],
        obj.delta_rotation_euler[:],
    )
    return (
        {curve.data_path for curve in versions.fcurves(obj)} <= {"location", "rotation_euler"}
        and obj.rotation_mode == "XYZ"
        and min(obj.scale[:] + obj.delta_scale[:]) > 0
        and not np.any(offsets)
        and not np.ptp(values[:, KEYED[handle_shapes.NUMBERS["strength"]]])
    )


def _copy_keys(handle: Object, obj: Object) -> None:
    handle.rotation_euler = obj.rotation_euler
    versions.copy_action(obj, handle)


def _key(handle: Object, frames: range, values: Floats) -> None:
    moving = [name for name, part in KEYED.items() if np.ptp(values[:, part], axis=0).max() > 1e-6]
    moving += [NEGATIVE] if len(set(values[:, MASS] < 0)) > 1 else []
    for frame, each in zip(frames, values, strict=True) if moving else ():
        poses.place(handle, each[PLACE])
        handle_shapes.pose(handle, float(each[MASS]), each[ROW])
        for name in moving:
            handle.keyframe_insert(name, frame=frame)


class SHAPEWRIGHT_OT_convert_metaballs(Action):
    """Make live metaballs from Blender's own, with their animation, and hide the originals"""

    bl_idname = "shapewright.convert_metaballs"
    bl_label = "Shapewright Metaballs"

    @classmethod
    def poll_reason(cls, context: Any) -> str:
        is_meta = context.active_object and context.active_object.type == "META"
        return super().poll_reason(context) if is_meta else "Select a Blender metaball first"

    def act(self, context: Any) -> None:
        scene, members = context.scene, family(context.active_object, context.scene)
        context.view_layer.update()
        now, lead = _elements(members), members[0]
        if instancer := _instancer(members, scene):
            raise ShapewrightError(
                f"{lead.name} is instanced by {instancer.name}. Add Metaballs and use Balls from "
                "Mesh to follow its vertices or particles, or make the instances real first."
            )
        is_moving = any(map(_may_move, members))
        frames = range(scene.frame_start, scene.frame_end + 1) if is_moving else range(0)
        if frames and (len(now) > MAX_HANDLES or len(now) * len(frames) > MAX_POSES):
            raise ShapewrightError(
                f"{lead.name} has {len(now):,} elements over {len(frames):,} frames; the limits "
                f"are {MAX_HANDLES:,} and {MAX_POSES:,} elements × frames."
            )
        table = _animation(members, scene, frames) if frames else now[None]
        rows = np.flatnonzero(table[:, :, MASS].any(axis=0))
        if not len(rows):
            raise ShapewrightError(f"{lead.name} has no elements to convert.")
        now, table = now[rows], table[:, rows]
        for each in (now, table):
            each[..., : MASS + 1] *= stored.scene_unit()
        sources = [each for each in members for _ in each.data.elements]
        settings = Metaballs(falloff="smooth").replace(
            balls=now[:, : MASS + 1],
            shapes=Shapes(now[:, ROW]),
            colours=[GREY],
        )
        obj = editing.add(settings, f"{lead.name} live")
        if material := next(filter(None, lead.data.materials), None):
            obj.data.materials[0] = material
        else:
            viewport.reveal(obj, frame=False)
        with handover.changing(obj):
            for index, handle in enumerate(handle_index.of(obj).handles if frames else ()):
                source, values = sources[rows[index]], table[:, index]
                if _can_share_keys(source, values):
                    _copy_keys(handle, source)
                else:
                    _key(handle, frames, values)
        for each in members:
            each.hide_viewport = each.hide_render = True
        handle_index.forget()
        scene.frame_set(scene.frame_current)


def draw_menu_entry(menu: Any, context: Any) -> None:
    if context.active_object and context.active_object.type == "META":
        menu.layout.operator(SHAPEWRIGHT_OT_convert_metaballs.bl_idname, icon="META_BALL")
