"""Make any object ride the waves, with no Python and no change to its own transform.

A constraint cannot ask where its own object is, so a hidden raft stands in for it: three vertices
with the same parent, transform and action. Geometry Nodes float those, and the object follows them.
"""

from typing import Any

import bpy
from mathutils import Vector

from ....core.kinds.water.kind import Water
from ....core.kinds.water.spectrum import spectrum
from ... import versions
from ...bpy_types import Object, all_objects, new_object, update_view_layer
from ...live.live_object import LiveObject
from ...preview import viewport
from . import wave_modifiers
from .timing import clock_of

RAFT = "shapewright_raft"  # on an object that floats
WATER, RADIUS, LIFT = "shapewright_water", "shapewright_radius", "shapewright_lift"  # on a raft
# The object sits at the keel, with its Z towards the mast and its X towards the bow.
CONSTRAINTS = {
    "Keel": ("COPY_LOCATION", {}),
    "Mast": ("DAMPED_TRACK", {"track_axis": "TRACK_Z"}),
    "Bow": ("LOCKED_TRACK", {"track_axis": "TRACK_X", "lock_axis": "LOCK_Z"}),
}
SHARED = (
    *("parent", "parent_type", "parent_bone", "matrix_parent_inverse", "rotation_mode"),
    *("location", "rotation_euler", "rotation_quaternion", "scale"),
    *("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale"),
)


def rafts_on(water: Object) -> list[Any]:
    return [each for each in all_objects() if each.get(WATER) == water and each.library is None]


def launch(obj: Object, water: Object, draft: float) -> None:
    """`draft` is the share of the object's height that lies under water."""
    stop_floating(obj)
    update_view_layer()
    low, high = viewport.bounds(obj)
    origin, size = obj.matrix_world.translation, high - low
    if size.length:
        lift = origin.z - low.z - draft * size.z
    else:  # a camera, lamp or empty has no hull, and keeps its height
        lift = max(origin.z - water.matrix_world.translation.z, 0)
    scale = water.matrix_world.median_scale or 1

    # Long arms keep the angles precise far from the origin.
    arm = 10 / (obj.matrix_world.median_scale or 1)
    data = bpy.data.meshes.new(f"{obj.name} Raft")
    data.from_pydata([Vector(), (0, 0, arm), (arm, 0, 0)], [], [])
    # It is in no collection, so it is never seen, and it goes when its object does.
    raft = obj[RAFT] = new_object(data.name, data)
    raft[WATER], raft[RADIUS], raft[LIFT] = water, (size.x + size.y) / 4 / scale, lift / scale
    for constraint in obj.constraints:
        raft.constraints.copy(constraint)
    for index, (name, (kind, options)) in enumerate(CONSTRAINTS.items()):
        raft.vertex_groups.new(name=name).add([index], 1, "REPLACE")
        constraint = obj.constraints.new(kind)
        for option, value in (options | {"target": raft, "subtarget": name}).items():
            setattr(constraint, option, value)
        constraint.name, constraint.show_expanded = f"Float {name}", False
    follow(obj)
    settings = LiveObject.of(water).built
    update_waves(raft, settings)
    wave_modifiers.keep_time(raft, wave_modifiers.RAFT, settings.wave_time(clock_of(water)))


def update_waves(raft: Object, settings: Water) -> None:
    waves = spectrum(settings).felt_by(raft[RADIUS])
    wave_modifiers.move_raft(raft, waves, raft[WATER], raft[LIFT])


def stop_floating(obj: Object) -> None:
    """Stop an object floating."""
    raft = obj.get(RAFT)
    for constraint in _ties(obj, raft) if raft else ():
        obj.constraints.remove(constraint)
    obj.pop(RAFT, None)
    if raft and not raft.users:
        bpy.data.batch_remove([raft, raft.data] if raft.data.users == 1 else [raft])


def follow(obj: Object) -> None:
    """Bring the raft to where its object has been moved, keyed or parented."""
    raft = obj[RAFT]
    if raft is None or raft.library:
        return
    if any(other != obj and other.get(RAFT) == raft for other in all_objects()):  # a duplicate
        ties, raft = _ties(obj, raft), raft.copy()
        obj[RAFT] = raft
        for constraint in ties:
            constraint.target = raft
    for name in SHARED:
        if getattr(raft, name) != getattr(obj, name):
            setattr(raft, name, getattr(obj, name))
    own, shared = obj.animation_data, raft.animation_data or raft.animation_data_create()
    for name in versions.ACTION_PROPERTIES:
        if getattr(shared, name) != (value := own and getattr(own, name)):
            setattr(shared, name, value)


def _ties(obj: Object, raft: Object) -> list[Any]:
    return [each for each in obj.constraints if getattr(each, "target", None) == raft]
