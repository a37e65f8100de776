"""Make any object ride the waves, with no Python and no change to its own transform.

A constraint cannot ask where its own object is, so a hidden buoy stands in for it: three vertices
with the same parent, transform and action. Geometry Nodes float those, and the object follows them.
"""

from typing import Any

import bpy
from mathutils import Vector

from ....core.kinds.water.kind import Water
from ....core.kinds.water.spectrum import spectrum
from ... import versions
from ...bpy_types import Object, all_objects, new_object, update_view_layer
from ...environment.scene import scene_of
from ...live.live_object import LiveObject
from ...preview import viewport
from . import swell, wave_modifiers
from .timing import clock_of

BUOY = "shapewright_raft"  # on an object that floats
WATER, RADIUS, LIFT = "shapewright_water", "shapewright_radius", "shapewright_lift"  # on a buoy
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


def buoys_on(water: Object) -> list[Object]:
    return [each for each in all_objects() if each.get(WATER) == water and each.library is None]


def afloat_on(water: Object) -> list[tuple[Object, Object]]:
    """The objects that are rendered, each with its buoy."""
    found = ((obj, obj.get(BUOY)) for obj in scene_of(water).objects if not obj.hide_render)
    return [(obj, buoy) for obj, buoy in found if buoy and buoy.get(WATER) == water]


def start_floating(obj: Object, water: Object, draft: float) -> None:
    """`draft` is the fraction of the object's height that lies under water."""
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
    data = bpy.data.meshes.new(f"{obj.name} Buoy")
    data.from_pydata([Vector(), (0, 0, arm), (arm, 0, 0)], [], [])
    # It is in no collection, so it is never seen, and it goes when its object does.
    buoy = obj[BUOY] = new_object(data.name, data)
    buoy[WATER], buoy[RADIUS], buoy[LIFT] = water, (size.x + size.y) / 4 / scale, lift / scale
    for constraint in obj.constraints:
        buoy.constraints.copy(constraint)
    for index, (name, (kind, options)) in enumerate(CONSTRAINTS.items()):
        buoy.vertex_groups.new(name=name).add([index], 1, "REPLACE")
        constraint = obj.constraints.new(kind)
        for option, value in (options | {"target": buoy, "subtarget": name}).items():
            setattr(constraint, option, value)
        constraint.name, constraint.show_expanded = f"Float {name}", False
    follow(obj)
    settings = LiveObject.of_kind(water, Water).built
    update_waves(buoy, swell.highest(water, settings))
    inputs = wave_modifiers.inputs(buoy, wave_modifiers.BUOY)
    swell.keep_time(inputs, settings.wave_time(clock_of(water)))


def update_waves(buoy: Object, settings: Water) -> None:
    waves = spectrum(settings).low_passed(buoy[RADIUS])
    wave_modifiers.move_buoy(buoy, buoy[WATER], settings, waves, buoy[LIFT])


def stop_floating(obj: Object) -> None:
    """Stop an object floating."""
    buoy = obj.get(BUOY)
    for constraint in _constraints_to(obj, buoy) if buoy else ():
        obj.constraints.remove(constraint)
    obj.pop(BUOY, None)
    if buoy and not buoy.users:
        bpy.data.batch_remove([buoy, buoy.data] if buoy.data.users == 1 else [buoy])


def follow(obj: Object) -> None:
    """Bring the buoy to where its object has been moved, keyed or parented."""
    buoy = obj[BUOY]
    if buoy is None or buoy.library:
        return
    if any(other != obj and other.get(BUOY) == buoy for other in all_objects()):  # a duplicate
        constraints, buoy = _constraints_to(obj, buoy), buoy.copy()
        obj[BUOY] = buoy
        for constraint in constraints:
            constraint.target = buoy
    for name in SHARED:
        if getattr(buoy, name) != getattr(obj, name):
            setattr(buoy, name, getattr(obj, name))
    own, shared = obj.animation_data, buoy.animation_data or buoy.animation_data_create()
    for name in versions.ACTION_PROPERTIES:
        if getattr(shared, name) != (value := own and getattr(own, name)):
            setattr(shared, name, value)


def _constraints_to(obj: Object, buoy: Object) -> list[Any]:
    return [each for each in obj.constraints if getattr(each, "target", None) == buoy]
